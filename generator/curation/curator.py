"""Takes the author's steps, and notes the documents that each is then bound to."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches

import numpy as np
from scipy import sparse

from generator.arrays import Flags, Ints
from generator.curation import deleted_topics
from generator.curation.topics import Topics
from generator.errors import UsageError
from generator.maps.feedback.next_view import focused_documents, next_view
from generator.maps.feedback.targets import find_target, spelt_as_in, suggestions
from generator.maps.methods.communities import region_edits
from generator.maps.methods.communities.steps import moved
from generator.maps.methods.protocol import Method, Target
from generator.maps.view import View
from generator.maps.warm_start import overlaps, places_of
from generator.records.identity import binding_keys, short_digest
from generator.records.reading import Binding, PreviousBuild
from generator.spec.model import Feedback
from generator.steps import Step, fold, is_quoted, parse_step, quoted, unquoted
from generator.text.corpus import Corpus

_LISTED = 1000  # Only one build lists a document, and a pin needs its id.
_SLIP = 0.8  # A keyword that is this like a name, by difflib's ratio, is taken to be misspelt.
_FORMER_NAME = 0.15  # the least share of a region's documents that hold a term that may have named it


class Curator:
    def __init__(
        self,
        method: Method,
        corpus: Corpus,
        feedback: Feedback,
        topics: Topics,
        previous: Callable[[Corpus], PreviousBuild],
    ) -> None:
        self._method, self._previous, self._topics, self._pins = method, previous, topics, topics.pins
        self._pinned_to: dict[str, frozenset[str]] = {}  # for each keyword of a pin, the ids in its place
        self._refusals: dict[str, UsageError] = {}  # why a pin's keyword has found no place
        self.start = [parse_step(step) for step in feedback.start]
        self.bindings: dict[str, frozenset[str]] = {}  # the ids of each keyword's documents
        self.profiles: dict[str, str] = {}
        self._left_out: dict[Step, list[str]] = {}  # the new documents that each delete has taken
        self._deleted: dict[tuple[Corpus, str], Flags] = {}
        # For each document, the number of the step that deletes it with its topic, or -1.
        self.deleted_by: Ints = np.full(len(corpus.documents), -1)
        given_names = {fold(step.name) for step in self.start}
        for number, (step, keys) in enumerate(zip(self.start, binding_keys(self.start), strict=True)):
            binding = previous(corpus).binding(keys[0])
            if binding and step.kind == "delete" and not method.takes_holders(step, given_names):
                self.deleted_by[self._topic(corpus, keys[0], binding) & (self.deleted_by < 0)] = number
        self.focus_trees = {corpus: previous(corpus).focus_trees(self.deleted_by)}

    def take(self, view: View, step: Step, keys: Sequence[str]) -> View:
        """Takes a step of `start`."""
        if step.kind == "map":  # A filter says which documents it means, so it needs no binding.
            return self._next(view, step, ())
        if step.kind in ("delete", "focus"):
            target = self._selection(view, step, keys[0])
            if step.kind == "delete" and not target.documents(view).any():
                return view
            return self._next(view, step, [target])
        targets = self._followed(view, step, keys)
        if step.kind == "merge" and len(targets) == 1 and not step.name:
            return view  # Its regions have become one.
        is_own_name = any(target.is_region and fold(target.keyword) == fold(step.name) for target in targets)
        if step.name and self._previous(view.corpus).binding(keys[0]) and not is_own_name:
            # Another region may since have been given the author's name, and must give it up.
            view = region_edits.with_regions(view, region_edits.retiring(step.name, view.regions))
        return self._next(view, replace(step, keywords=tuple(t.keyword for t in targets)), targets)

    def after_requery(self, before: View, refilled: View, step: Step, key: str) -> View:
        """The search may have found some of the deleted documents again."""
        self._selection(before, step, key)
        if binding := self._previous(refilled.corpus).binding(key):
            self.bindings[key] |= _ids(refilled.corpus, np.flatnonzero(binding.bound))
        going = np.array([refilled.corpus.documents[i].id in self.bindings[key] for i in refilled.documents])
        if not going.any():
            return refilled
        target = Target(unquoted(step.keyword, before.folded_names), bound=going)
        return replace(self._next(refilled, step, [target]), steps=refilled.steps)

    def respelt(self, view: View, step: Step, keys: Sequence[str]) -> Step:
        """A step of a named view, with the names that its regions have now."""
        if step.kind == "map":
            return step
        targets = self._followed(view, step, keys)
        name = step.name or (targets[0].keyword if step.kind == "merge" and len(targets) == 1 else "")
        keywords = tuple(self._method.written(target, view.folded_names) for target in targets)
        return spelt_as_in(self._method, view, Step(step.kind, keywords, name))

    def pinned(self, view: View, step: Step | None = None, key: str = "") -> View:
        """Applies the pins whose region is there after this step, whose key is given, or before any step.

        So a later step acts on the map that the author saw. A focus has new regions, and pins apply again.
        """
        if not self._pins:
            return view
        rows, originals, targets = _rows_by_id(view), view.corpus.originals(view.documents), {}
        for keyword in dict.fromkeys(self._pins.values()):
            if keyword not in self._pinned_to or (step and step.kind in ("focus", "map")):
                try:
                    targets[keyword] = target = self._pin_target(view, keyword, key)
                except UsageError as error:
                    self._refusals[keyword] = error
                    continue
                self._pinned_to[keyword] = _ids(view.corpus, view.documents[target.documents(view)])
        moves = [
            (originals == originals[rows[id_]], targets[keyword])
            for id_, keyword in self._pins.items()
            if id_ in rows and keyword in targets
        ]
        return moved(view, moves)

    def check_pins(self) -> None:
        if unplaced := self._unplaced():
            raise self._refusals[unplaced[0]]

    def new_topics(self, view: View) -> list[str]:
        """The pins' keywords that have found no place, unless they look like a slip for one of the view's."""
        return [
            keyword
            for keyword in self._unplaced()
            if not is_quoted(keyword) and not get_close_matches(fold(keyword), view.folded_names, 1, _SLIP)
        ]

    def _unplaced(self) -> list[str]:
        return [k for k in self._refusals if k not in self._pinned_to and not self._topics.has(k)]

    def _pin_target(self, view: View, keyword: str, key: str) -> Target:
        if self._topics.has(keyword):  # A topic keeps its name, so the pin needs no binding.
            target = self._named(view, keyword)
        else:
            target = self._place(view, keyword, f"pin-{short_digest(fold(keyword), *filter(None, [key]))}")
        if target.region < 0:
            raise UsageError(f"a pin needs a region, and {keyword} is a plain term")
        return target

    def _with_pins(self, view: View, step: Step, chosen: Flags) -> Flags:
        """A pinned document goes with the place that it is pinned to. Until that is there, it stays."""
        rows, result = _rows_by_id(view), chosen.copy()
        for keyword in set(self._pins.values()):
            own = [rows[id_] for id_, name in self._pins.items() if name == keyword and id_ in rows]
            place = self._pinned_to.get(keyword, frozenset())
            others = chosen[[rows[id_] for id_ in place if id_ in rows and id_ not in self._pins]]
            if not len(others):
                result[own] = chosen[own] if place else step.kind == "focus"
            elif step.kind == "delete":
                result[own] = others.all()
            else:
                result[own] = others.mean() > 1 / 2 or (chosen[own] & others.any())
        return result

    def notes(self, first: View) -> Iterator[str]:
        for step, documents in self._left_out.items():
            yield from (f"new, and left out by {step}: {document}" for document in documents[:_LISTED])
            if len(documents) > _LISTED:
                yield f"new, and left out by {step}: {len(documents) - _LISTED:,} more"
        for id_ in sorted(self._pins.keys() - {document.id for document in first.corpus.documents}):
            yield f"feedback.pins: no document of the map has the id {id_!r}"

    def _next(self, view: View, step: Step, targets: Sequence[Target]) -> View:
        return next_view(self._method, view, step, self.focus_trees.get(view.corpus, ()), targets)

    def _followed(self, view: View, step: Step, keys: Sequence[str]) -> list[Target]:
        targets = (self._place(view, keyword, key) for keyword, key in zip(step.keywords, keys, strict=True))
        distinct = {fold(target.keyword): target for target in targets}
        return [distinct[keyword] for keyword in sorted(distinct)]

    def _place(self, view: View, keyword: str, key: str) -> Target:
        """The region most like the one that the keyword named before, or else the one that it names."""
        if self._method.is_term(keyword, view.folded_names):
            return find_target(self._method, view, keyword)
        previous = self._previous(view.corpus)
        if binding := self._still_bound(view, keyword, previous.binding(key)):
            # New documents say nothing of which place it was.
            known = previous.known[view.documents]
            places, holding = places_of(view.groups.take(known))
            bound = sparse.csr_array(binding.bound[view.documents][known][None].astype(float))
            region, part = places[int(overlaps(bound, holding).argmax())]
            target = Target(view.names[region].of(part), region, part)
        else:
            target = self._named(view, keyword)
        self.bindings[key] = _ids(view.corpus, view.documents[target.documents(view)])
        return target

    def _still_bound(self, view: View, keyword: str, binding: Binding | None) -> Binding | None:
        """A step that returns to the spec means the region that now has its name, if there is one."""
        if not binding or not binding.bound[view.documents].any():
            return None
        return None if binding.suspended and self._named_if_any(view, keyword).any() else binding

    def _named(self, view: View, keyword: str) -> Target:
        """A bare keyword must name a place. As a term it would take other documents than the author saw."""
        problem = f"no region is called {keyword!r}; {suggestions(view, keyword)}"
        try:
            target = find_target(self._method, view, keyword)
        except UsageError:
            raise UsageError(problem) from None
        if target.region >= 0 or self._method.is_term(keyword, view.folded_names):
            return target
        # A region under a subject heading or a longer phrase also answers to a term that could have named it.
        holders = np.bincount(view.document_region, target.holders(view), len(view.regions))
        number = int(holders.argmax())
        region = view.regions[number]
        is_own = (
            holders[number] > holders.sum() / 2
            and holders[number] >= _FORMER_NAME * (view.document_region == number).sum()
        )
        is_heading = view.corpus.name_vectors and view.corpus.name_vectors.is_heading(region.keyword)
        if is_own and (is_heading or fold(keyword) in fold(region.keyword).split()):
            return Target(region.keyword, number)
        raise UsageError(
            f"{problem}. For the documents that contain the word, write it in quotes: {quoted(keyword)}"
        )

    def _named_if_any(self, view: View, keyword: str) -> Flags:
        with suppress(UsageError):
            return self._named(view, keyword).documents(view)
        return np.zeros(len(view.documents), bool)

    def _selection(self, view: View, step: Step, key: str) -> Target:
        """The documents that a delete or a focus takes."""
        corpus, binding = view.corpus, self._previous(view.corpus).binding(key)
        if self._method.takes_holders(step, view.folded_names):
            chosen = self._holders(view, step.keyword, binding)
        elif step.kind == "focus":
            chosen = self._focused(view, step, binding)
        else:
            chosen = self._deleted_from(view, step, key, binding)
        chosen = self._with_pins(view, step, chosen) if self._pins else chosen
        taken = np.isin(np.arange(len(corpus.documents)), view.documents[chosen])
        if binding and step.kind == "delete":
            new = (corpus.documents[i] for i in np.flatnonzero(taken & binding.undecided).tolist())
            self._left_out[step] = [f"{d.title or d.text[:60]!r} (id {d.id})" for d in new]
            # An earlier step may have taken some of its documents first. They must stay out without that one.
            taken |= binding.bound & ~np.isin(np.arange(len(taken)), view.documents)
        self.bindings[key] = _ids(corpus, np.flatnonzero(taken))
        if step.kind == "delete" and not self._method.takes_holders(step, view.folded_names):
            self.profiles[key] = deleted_topics.profile_of(corpus, taken, binding.profile if binding else "")
        keyword = unquoted(step.keyword, view.folded_names)
        terms = corpus.terms_named([keyword])
        return Target(corpus.names[terms[0]] if len(terms) else keyword, bound=chosen)

    def _holders(self, view: View, keyword: str, binding: Binding | None) -> Flags:
        if not binding:
            return find_target(self._method, view, keyword).holders(view)
        # The word may since have left the documents, or become a stop word.
        term = Target(unquoted(keyword, view.folded_names))
        return np.asarray(binding.bound[view.documents] | term.holders(view))

    def _focused(self, view: View, step: Step, binding: Binding | None) -> Flags:
        if kept := self._still_bound(view, step.keyword, binding):
            # A new document joins if it lands in a sub-region that the focus mostly holds.
            bound, undecided = kept.bound[view.documents], kept.undecided[view.documents]
            _, leaf = np.unique(view.groups.leaves, return_inverse=True)
            among = 2 * np.bincount(leaf, bound) > np.bincount(leaf, ~undecided)
            return np.asarray(bound | (undecided & among[leaf]))
        named = np.isin(view.documents, focused_documents(view, self._named(view, step.keyword)))
        # While its own documents are away, a focus must not publish those that it has hidden so far.
        is_away = binding and not binding.suspended and not binding.bound.any()
        return named & binding.undecided[view.documents] if binding and is_away else named

    def _deleted_from(self, view: View, step: Step, key: str, binding: Binding | None) -> Flags:
        if not binding:
            return self._named(view, step.keyword).documents(view)
        chosen: Flags = self._topic(view.corpus, key, binding)[view.documents]
        undecided = binding.undecided[view.documents]
        if binding.suspended:
            return chosen | self._named_if_any(view, step.keyword)
        if deleted_topics.has_examples(binding) or not undecided.any():
            return chosen
        named = self._named_if_any(view, step.keyword)
        if not (binding.profile or named.any()):
            raise UsageError(
                "most of its documents have left the source, so it cannot tell which new ones to leave out; "
                f"remove the step, or name a region of today's map: {suggestions(view, step.keyword)}"
            )
        return np.asarray(chosen | (named & undecided))

    def _topic(self, corpus: Corpus, key: str, binding: Binding) -> Flags:
        if (corpus, key) not in self._deleted:
            joining = deleted_topics.newcomers(corpus, binding, self._method.settings)
            self._deleted[corpus, key] = binding.bound | joining
        return self._deleted[corpus, key]


def _ids(corpus: Corpus, documents: Ints) -> frozenset[str]:
    return frozenset(corpus.documents[document].id for document in documents.tolist())


def _rows_by_id(view: View) -> dict[str, int]:
    return {view.corpus.documents[document].id: row for row, document in enumerate(view.documents.tolist())}
