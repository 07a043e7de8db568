"""Takes the author's steps, and notes the documents that each is then bound to."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from generator.curation.bindings import ids_of, named_place, place_most_like, selection
from generator.errors import UsageError
from generator.maps.feedback.chains import Chains
from generator.maps.feedback.targets import find_target, spelt_as_in
from generator.maps.methods.communities import region_edits
from generator.maps.methods.communities.steps import moved
from generator.maps.methods.protocol import Target
from generator.maps.view import View
from generator.records.identities import short_digest
from generator.records.recall import Recall
from generator.steps import Step, fold, is_quoted, quoted, unquoted
from generator.text.corpus import Corpus


class Curator:
    def __init__(
        self, chains: Chains, recall_of: Callable[[Corpus], Recall], pins: Mapping[str, str]
    ) -> None:
        self._chains, self._method, self._recall_of, self.pins = chains, chains.method, recall_of, pins
        self.bindings: dict[str, frozenset[str]] = {}  # the ids of each keyword's documents
        self.kept_out: dict[Step, list[str]] = {}  # new documents that a delete has taken

    def take(self, view: View, step: Step, keys: Sequence[str]) -> View:
        """A step of `start`."""
        if step.kind in ("delete", "focus"):
            target = self._selection(view, step, keys[0])
            if step.kind == "delete" and not target.documents(view).any():
                return view
            return self._chains.take(view, step, [target])
        targets = self._followed(view, step, keys)
        if step.kind == "merge" and len(targets) == 1 and not step.name:
            return view  # Its regions have become one.
        if step.name and self._recall_of(view.corpus).bound(keys[0]) is not None:
            view = _leaving_name(view, step.name, targets)
        return self._chains.take(view, replace(step, keywords=tuple(t.keyword for t in targets)), targets)

    def after_requery(self, before: View, refilled: View, step: Step, key: str) -> View:
        """The search may have found some of the deleted documents again."""
        self._selection(before, step, key)
        bound = self._recall_of(refilled.corpus).bound(key)
        ids = self.bindings[key] | ids_of(refilled.corpus, np.flatnonzero(bound if bound is not None else []))
        self.bindings[key] = ids
        going = np.array([refilled.corpus.documents[i].id in ids for i in refilled.documents])
        target = Target(unquoted(step.keyword), bound=going)
        return (
            replace(self._chains.take(refilled, step, [target]), steps=refilled.steps)
            if going.any()
            else refilled
        )

    def respelt(self, view: View, step: Step, keys: Sequence[str]) -> Step:
        """A step of a named view, with the names that its regions have now."""
        targets = self._followed(view, step, keys)
        keywords = [
            t.keyword if t.region >= 0 or self._method.regions_are_terms else quoted(t.keyword)
            for t in targets
        ]
        name = step.name or (targets[0].keyword if step.kind == "merge" and len(targets) == 1 else "")
        return spelt_as_in(self._method, view, Step(step.kind, tuple(keywords), name))

    def pinned(self, view: View) -> View:
        rows = {
            view.corpus.documents[document].id: row for row, document in enumerate(view.documents.tolist())
        }
        originals = view.corpus.originals(view.documents) if self.pins else view.documents
        moves = []
        for id_, keyword in self.pins.items():
            key = f"pin-{short_digest(fold(keyword))}"
            target = self._place(view, keyword, key)
            if target.region < 0:
                raise UsageError(f"{id_!r} needs a region, and {keyword} is a plain term")
            if id_ in rows:
                moves.append((originals == originals[rows[id_]], target))
        return moved(view, moves) if moves else view

    def _followed(self, view: View, step: Step, keys: Sequence[str]) -> list[Target]:
        targets = (self._place(view, keyword, key) for keyword, key in zip(step.keywords, keys, strict=True))
        distinct = {fold(target.keyword): target for target in targets}
        return [distinct[keyword] for keyword in sorted(distinct)]

    def _place(self, view: View, keyword: str, key: str) -> Target:
        """The region most like the one that the keyword named before, or else the one that it names."""
        if is_quoted(keyword) or self._method.regions_are_terms:
            return find_target(self._method, view, keyword)
        recall = self._recall_of(view.corpus)
        bound, known = recall.bound(key), recall.known[view.documents]
        if bound is None or not bound[view.documents].any():
            target = named_place(self._method, view, keyword)
        else:
            target = place_most_like(view, bound[view.documents], known)
        self.bindings[key] = ids_of(view.corpus, view.documents[target.documents(view)])
        return target

    def _selection(self, view: View, step: Step, key: str) -> Target:
        recall, corpus, is_delete = self._recall_of(view.corpus), view.corpus, step.kind == "delete"
        bound, known = recall.bound(key), recall.known[view.documents]
        # Unless another step has taken them first, documents that are gone leave a delete nothing to do.
        holds = bound is not None and (bound[view.documents].any() or (is_delete and not bound.any()))
        chosen = selection(
            self._method, view, step, bound[view.documents] if bound is not None and holds else None, known
        )
        pinned = np.array([corpus.documents[i].id in self.pins for i in view.documents.tolist()])
        chosen = chosen & ~pinned if is_delete else chosen | pinned
        self.bindings[key] = ids_of(corpus, view.documents[chosen])
        if is_delete and holds:
            self.kept_out[step] = sorted(ids_of(corpus, view.documents[chosen & ~known]))
        terms = corpus.terms_named([unquoted(step.keyword)])
        return Target(corpus.names[terms[0]] if len(terms) else unquoted(step.keyword), bound=chosen)


def _leaving_name(view: View, name: str, targets: Sequence[Target]) -> View:
    """A region that has since come to be called as the author calls another takes its next best name."""
    if any(target.is_region and fold(target.keyword) == fold(name) for target in targets):
        return view
    return replace(view, regions=region_edits.retiring(name, view.regions))
