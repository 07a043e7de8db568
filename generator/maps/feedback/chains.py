"""Follows chains of steps with every one trained in full, computing each view once."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from generator.errors import UsageError
from generator.maps.feedback.next_view import next_view, refilled_view
from generator.maps.feedback.targets import spelt_as_in
from generator.maps.memory import EarlierTree
from generator.maps.methods.protocol import Method, Target
from generator.maps.view import View
from generator.steps import Step
from generator.text.corpus import Corpus


class Chains:
    """With `requery`, the caller asks `exclusions`, searches, and hands the result to `follow`."""

    def __init__(
        self, method: Method, focuses: Mapping[Corpus, Sequence[EarlierTree]], *, requery: bool = False
    ) -> None:
        self.method, self._focuses, self._requery = method, focuses, requery
        self._views: dict[tuple[View, Step], View] = {}

    def follow(self, view: View, step: Step, found: Corpus | None = None) -> View:
        step = spelt_as_in(self.method, view, step)
        if (view, step) not in self._views:
            self._views[view, step] = (
                self._refilled(view, (*view.steps, step), found) if found else self.take(view, step)
            )
        return self._views[view, step]

    def take(self, view: View, step: Step, targets: Sequence[Target] = ()) -> View:
        return next_view(self.method, view, step, self._focuses.get(view.corpus, ()), targets)

    def searches(self, view: View, step: Step) -> bool:
        """Whether this step sends a NOT query. A focused map is no longer a search's result."""
        return self._requery and step.kind == "delete" and all(s.kind != "focus" for s in view.steps)

    def exclusions(self, view: View, step: Step) -> tuple[str, ...]:
        """The keywords to search without, if this step still needs its search."""
        chain = (*view.steps, spelt_as_in(self.method, view, step))
        if (view, chain[-1]) in self._views or not self.searches(view, step):
            return ()
        # A merge's name is no word of the documents, so a search cannot exclude it.
        return _deleted(chain) if len(view.corpus.terms_named(chain[-1].keywords)) else ()

    def _refilled(self, view: View, chain: tuple[Step, ...], found: Corpus) -> View:
        fresh = refilled_view(self.method, view, found, _deleted(chain))
        for earlier in chain:
            if earlier.kind != "delete":
                with suppress(UsageError):  # Its keyword may have gone with the old documents.
                    fresh = next_view(self.method, fresh, earlier)
        return replace(fresh, steps=chain)


def _deleted(chain: tuple[Step, ...]) -> tuple[str, ...]:
    return tuple(step.keyword for step in chain if step.kind == "delete")
