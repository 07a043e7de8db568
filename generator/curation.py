"""The author's own steps and pins. Each is bound to documents, and follows them through later builds."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from generator.arrays import Flags, Ints
from generator.errors import UsageError
from generator.maps.feedback.chains import Chains
from generator.maps.feedback.targets import find_target, spelt_as_in, suggestions
from generator.maps.memory import overlaps, places_of
from generator.maps.methods.communities import region_edits
from generator.maps.methods.communities.steps import moved
from generator.maps.methods.protocol import Target
from generator.maps.view import View
from generator.records.identities import short_digest
from generator.records.recall import Recall
from generator.steps import Step, fold, is_quoted, quoted, unquoted
from generator.text.corpus import Corpus

_LISTED = 50


def binding_keys(steps: Iterable[Step], scope: str = "") -> list[list[str]]:
    """For each keyword of each step. They outlast changes to the other steps."""
    seen: Counter[tuple[str, str]] = Counter()

    def key(kind: str, keyword: str) -> str:
        seen[kind, keyword] += 1
        return f"{'view' if scope else kind}-{short_digest(scope, kind, keyword, seen[kind, keyword])}"

    return [[key(step.kind, fold(keyword)) for keyword in step.keywords] for step in steps]


def deleted_by(steps: Sequence[Step], recall: Recall) -> Ints:
    """For each document, which step deleted its region in the last build, or -1."""
    numbers = np.full(len(recall.known), -1)
    for number, (step, keys) in enumerate(zip(steps, binding_keys(steps), strict=True)):
        if (
            step.kind == "delete"
            and not is_quoted(step.keyword)
            and (bound := recall.bound(keys[0])) is not None
        ):
            numbers[bound] = number
    return numbers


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
        ids = self.bindings[key] | _ids(refilled.corpus, np.flatnonzero(bound if bound is not None else []))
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
            target = self._named(view, keyword)
        else:
            places, holding = places_of(view.groups.take(known))
            wanted = sparse.csr_array(bound[view.documents][known][None].astype(float))
            region, part = places[int(overlaps(wanted, holding).argmax())]
            target = Target(view.names[region].of(part), region, part)
        self.bindings[key] = _ids(view.corpus, view.documents[target.documents(view)])
        return target

    def _named(self, view: View, keyword: str) -> Target:
        try:
            target = find_target(self._method, view, keyword)
        except UsageError:
            raise UsageError(f"no region is called {keyword!r}; {suggestions(view, keyword)}") from None
        if target.region < 0:
            advice = f"For the pages that contain the word, write it in quotes: {quoted(keyword)}"
            raise UsageError(f"no region is called {keyword!r}; {suggestions(view, keyword)}. {advice}")
        return target

    def _selection(self, view: View, step: Step, key: str) -> Target:
        """What a delete or focus took before, and the new documents that have landed among that."""
        recall, corpus, is_delete = self._recall_of(view.corpus), view.corpus, step.kind == "delete"
        bound, known = recall.bound(key), recall.known[view.documents]
        # Unless another step has taken them first, documents that are gone leave a delete nothing to do.
        is_bound = bound is not None and (bound[view.documents].any() or (is_delete and not bound.any()))
        is_term = is_quoted(step.keyword) or (self._method.regions_are_terms and (is_delete or not is_bound))
        if bound is not None and is_bound:
            chosen = bound[view.documents]
            joining = (
                Target(unquoted(step.keyword)).holders(view)
                if is_term
                else _landed_among(view, chosen, known)
            )
            chosen = chosen | joining
        else:
            target = (
                find_target(self._method, view, step.keyword) if is_term else self._named(view, step.keyword)
            )
            chosen = target.holders(view) if is_term and is_delete else target.documents(view)
            chosen = chosen if chosen.any() else target.holders(view)
        pinned = np.array([corpus.documents[i].id in self.pins for i in view.documents.tolist()])
        chosen = chosen & ~pinned if is_delete else chosen | pinned
        self.bindings[key] = _ids(corpus, view.documents[chosen])
        if is_delete and is_bound:
            self.kept_out[step] = sorted(_ids(corpus, view.documents[chosen & ~known]))
        terms = corpus.terms_named([unquoted(step.keyword)])
        return Target(corpus.names[terms[0]] if len(terms) else unquoted(step.keyword), bound=chosen)


def change_notes(whole: View, first: View, recall: Recall, curator: Curator) -> list[str]:
    notes = []
    if whole.tree and whole.tree.reorganised and recall.layout:
        cause = "a setting has changed" if recall.is_outdated else "its regions no longer fitted its pages"
        notes.append(f"the map is reorganised, since {cause}; names, colours and places are carried over")
    for step, ids in curator.kept_out.items():
        notes += [f"new, and left out by {step}: {id_}" for id_ in ids[:_LISTED]]
        notes += [f"new, and left out by {step}: {len(ids) - _LISTED:,} more"] * (len(ids) > _LISTED)
    shown = _ids(first.corpus, first.documents)
    return notes + [
        f"feedback.pins: no page of the map has the id {id_!r}" for id_ in curator.pins if id_ not in shown
    ]


def _landed_among(view: View, chosen: Flags, known: Flags) -> Flags:
    """The new documents of sub-regions whose old ones are mostly chosen."""
    _, leaf = np.unique(view.groups.leaves, return_inverse=True)
    return np.asarray(~known & (2 * np.bincount(leaf, chosen) > np.bincount(leaf, known))[leaf])


def _leaving_name(view: View, name: str, targets: Sequence[Target]) -> View:
    """A region that has since come to be called as the author calls another takes its next best name."""
    if any(target.is_region and fold(target.keyword) == fold(name) for target in targets):
        return view
    return replace(view, regions=region_edits.retiring(name, view.regions))


def _ids(corpus: Corpus, documents: Ints) -> frozenset[str]:
    return frozenset(corpus.documents[document].id for document in documents.tolist())
