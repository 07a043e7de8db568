"""Follows chains of steps with every one trained in full, computing each view once."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from generator.errors import UsageError
from generator.maps.feedback.next_view import next_view, refilled_view
from generator.maps.feedback.targets import spelt_as_in
from generator.maps.methods.protocol import Method
from generator.maps.view import View
from generator.maps.warm_start import EarlierTree
from generator.runtime.forks import Forks
from generator.steps import Step
from generator.text.corpus import Corpus

Move = tuple[View, Step]

_SECONDS_A_VIEW, _SECONDS_A_DOCUMENT = 0.003, 3e-6


class Chains:
    """With `requery`, the caller asks `exclusions`, searches, and hands the result to `follow`."""

    def __init__(
        self,
        method: Method,
        focuses: Mapping[Corpus, Sequence[EarlierTree]],
        forks: Forks,
        with_topics: Callable[[View], View],
        *,
        requery: bool,
    ) -> None:
        self.method, self._focuses, self._forks, self._requery = method, focuses, forks, requery
        self._with_topics = with_topics  # for the map of a new search
        self._views: dict[Move, View] = {}

    def follow(self, view: View, step: Step, found: Corpus | None = None) -> View:
        step = spelt_as_in(self.method, view, step)
        if (view, step) not in self._views:
            self._views[view, step] = (
                self._refilled(view, (*view.steps, step), found) if found else self.take(view, step)
            )
        return self._views[view, step]

    def knows(self, view: View, step: Step) -> bool:
        return (view, spelt_as_in(self.method, view, step)) in self._views

    def prepare(self, moves: Iterable[Move], on_trained: Callable[[View], object] = lambda _: None) -> None:
        """Trains side by side the views that `follow` will be asked for."""
        due = [
            move
            for move in dict.fromkeys(self._spelt(moves))
            if move not in self._views and not self.searches(*move)
        ]
        parents = {view for view, _ in due}
        shared = [part for view in parents for part in (view.corpus, view.tree, *view.regions) if part]
        seconds = sum(_SECONDS_A_VIEW + _SECONDS_A_DOCUMENT * len(view.documents) for view, _ in due)
        for move, view in self._forks.map(self._take_if_possible, due, seconds, shared):
            if view:
                self._views[move] = view
                on_trained(view)

    def take(self, view: View, step: Step) -> View:
        return next_view(self.method, view, step, self._focuses.get(view.corpus, ()))

    def searches(self, view: View, step: Step) -> bool:
        """Whether this step sends a NOT query. A focused map is no longer a search's result."""
        is_whole = all(taken.kind not in ("focus", "map") for taken in view.steps)
        return self._requery and step.kind == "delete" and is_whole

    def exclusions(self, view: View, step: Step) -> tuple[str, ...]:
        """The keywords to search without, if this step still needs its search."""
        chain = (*view.steps, spelt_as_in(self.method, view, step))
        if (view, chain[-1]) in self._views or not self.searches(view, step):
            return ()
        # A merge's name is no word of the documents, so a search cannot exclude it.
        return _deleted(chain) if len(view.corpus.terms_named(chain[-1].keywords)) else ()

    def _spelt(self, moves: Iterable[Move]) -> Iterator[Move]:
        for view, step in moves:
            with suppress(UsageError):
                yield view, spelt_as_in(self.method, view, step)

    def _take_if_possible(self, move: Move) -> View | None:
        with suppress(UsageError):
            return self.take(*move)
        return None

    def _refilled(self, view: View, chain: tuple[Step, ...], found: Corpus) -> View:
        fresh = refilled_view(self.method, view, found, _deleted(chain), self._with_topics)
        for earlier in chain:
            if earlier.kind != "delete":
                with suppress(UsageError):  # Its keyword may have gone with the old documents.
                    fresh = next_view(self.method, fresh, earlier)
        return replace(fresh, steps=chain)


def _deleted(chain: tuple[Step, ...]) -> tuple[str, ...]:
    return tuple(step.keyword for step in chain if step.kind == "delete")
