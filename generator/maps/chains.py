"""Follows chains of steps, computing each view once. Chains that mean the same end in one view."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from generator.errors import UsageError
from generator.maps.feedback import next_view, refilled_view, spelt_as_in
from generator.maps.view import View
from generator.steps import Step, fold
from generator.text.corpus import Corpus

Refill = Callable[[tuple[str, ...]], Corpus | None]  # the search again, without some keywords


class Chains:
    def __init__(self, root: View, refill: Refill | None = None) -> None:
        self._views: dict[tuple[Step, ...], View] = {(): root}
        self._refill = refill

    def follow(self, view: View, step: Step) -> View:
        step = spelt_as_in(view, step)
        chain = (*view.steps, step)
        if chain not in self._views:
            self._views[chain] = (
                self._reordered(view, step) or self._searched(view, step) or next_view(view, step)
            )
        return self._views[chain]

    def searches(self, view: View, step: Step) -> bool:
        """Whether this step sends a NOT query. A focused map is no longer a search's result."""
        return bool(self._refill) and step.kind == "delete" and all(s.kind != "focus" for s in view.steps)

    def _reordered(self, view: View, step: Step) -> View | None:
        """Deleting, or enlarging, two regions is done in alphabetical order, whichever came first."""
        if not view.steps or step.kind not in ("delete", "enlarge") or self.searches(view, step):
            return None
        last, before = view.steps[-1], self._views[view.steps[:-1]]
        both_regions = {last.keyword, step.keyword} <= {region.keyword for region in before.regions}
        if last.kind == step.kind and fold(step.keyword) < fold(last.keyword) and both_regions:
            with suppress(UsageError):
                return self.follow(self.follow(before, step), last)
        return None

    def _searched(self, view: View, step: Step) -> View | None:
        if not (self._refill and self.searches(view, step)):
            return None
        chain = (*view.steps, step)
        deleted = tuple(earlier.keyword for earlier in chain if earlier.kind == "delete")
        # A merge's name is no word of the pages, so a search cannot exclude it.
        if not len(view.corpus.terms_named(deleted[-1:])) or not (corpus := self._refill(deleted)):
            return None
        fresh = refilled_view(view, corpus, deleted)
        for earlier in chain:
            if earlier.kind != "delete":
                with suppress(UsageError):  # Its keyword may have gone with the old pages.
                    fresh = next_view(fresh, earlier)
        return replace(fresh, steps=chain)
