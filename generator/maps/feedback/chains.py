"""Follows chains of steps, computing each view once. Chains that mean the same end in one view."""

from contextlib import suppress
from dataclasses import replace

from generator.errors import UsageError
from generator.maps.feedback.next_view import next_view, refilled_view
from generator.maps.feedback.targets import spelt_as_in
from generator.maps.methods.protocol import Method
from generator.maps.view import View
from generator.steps import Step, fold
from generator.text.corpus import Corpus


class Chains:
    """With `requery`, the caller asks `exclusions`, searches, and hands the result to `follow`."""

    def __init__(self, method: Method, root: View, *, requery: bool = False) -> None:
        self._method, self._requery = method, requery
        self._views: dict[tuple[Step, ...], View] = {(): root}

    def follow(self, view: View, step: Step, found: Corpus | None = None) -> View:
        step = spelt_as_in(self._method, view, step)
        chain = (*view.steps, step)
        if chain not in self._views:
            self._views[chain] = (
                self._refilled(view, chain, found)
                if found
                else self._reordered(view, step) or next_view(self._method, view, step)
            )
        return self._views[chain]

    def searches(self, view: View, step: Step) -> bool:
        """Whether this step sends a NOT query. A focused map is no longer a search's result."""
        return self._requery and step.kind == "delete" and all(s.kind != "focus" for s in view.steps)

    def exclusions(self, view: View, step: Step) -> tuple[str, ...]:
        """The keywords to search without, if this step still needs its search."""
        chain = (*view.steps, spelt_as_in(self._method, view, step))
        if chain in self._views or not self.searches(view, step):
            return ()
        # A merge's name is no word of the documents, so a search cannot exclude it.
        return _deleted(chain) if len(view.corpus.terms_named(chain[-1].keywords)) else ()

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

    def _refilled(self, view: View, chain: tuple[Step, ...], found: Corpus) -> View:
        fresh = refilled_view(self._method, view, found, _deleted(chain))
        for earlier in chain:
            if earlier.kind != "delete":
                with suppress(UsageError):  # Its keyword may have gone with the old documents.
                    fresh = next_view(self._method, fresh, earlier)
        return replace(fresh, steps=chain)


def _deleted(chain: tuple[Step, ...]) -> tuple[str, ...]:
    return tuple(step.keyword for step in chain if step.kind == "delete")
