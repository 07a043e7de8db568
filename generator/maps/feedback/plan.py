"""Which views a page holds: single steps, the spec's own chains, facets' values, and then focuses."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import reduce
from itertools import count
from math import ceil
from typing import NamedTuple

import numpy as np

from generator import limits
from generator.arrays import Ints
from generator.errors import UsageError
from generator.maps.feedback.chains import Chains
from generator.maps.feedback.filters import filter_steps
from generator.maps.feedback.next_view import focused_documents
from generator.maps.feedback.targets import targets_of
from generator.maps.view import Variants, View
from generator.steps import Kind, Step, fold

Chain = tuple[Step, ...]

_SINGLE_KINDS: tuple[Kind, ...] = ("focus", "delete", "enlarge")
_MERGES = 100  # or half the variants asked for; 25 connected regions have at most 69 borders
_MERGES_SHARE = 0.25  # at most, of the views that a page has room for
_FILTERS_SHARE = 0.25  # of the total, at most, for facets' values; and as many again for focuses within them
_VIEWS_SHARE = 0.4  # of a page's bytes
_BYTES_A_DOCUMENT, _BYTES_A_CELL = 1.0, 3
_MUST_DIVIDE = 40  # documents; a focus on so many is precomputed before any smaller one
_MOST_LARGE_FOCUSES = 2  # times the total
_DOCUMENTS_A_FOCUS = 1000  # A larger focus takes longer, and so counts as several.
_WORTH_TRAINING = 10  # documents
_TRAINED_TOGETHER = 0.5  # focuses down to this share of the largest; few of its parts are larger


def affordable(first: View) -> int:
    """How many views of this size a page has room for."""
    each = _BYTES_A_DOCUMENT * len(first.documents) + _BYTES_A_CELL * first.grid.size
    return int(_VIEWS_SHARE * limits.published_bytes(len(first.documents)) / each)


def region_steps(view: View, most_merges: int) -> list[Step]:
    """Of the merges of neighbours, those whose smaller region is largest."""
    keywords = [region.keyword for region in view.regions]
    pairs = np.argwhere(np.triu(view.grid.adjacency(view.cell_region, len(keywords))))
    sizes = np.bincount(view.document_region, minlength=len(keywords))[pairs]
    pairs = pairs[np.sort(np.lexsort((-sizes.max(axis=1), -sizes.min(axis=1)))[:most_merges])]
    merges = [Step("merge", tuple(sorted((keywords[a], keywords[b]), key=fold))) for a, b in pairs.tolist()]
    return [Step(kind, (keyword,)) for keyword in keywords for kind in _SINGLE_KINDS] + merges


def _subregion_steps(view: View) -> list[Step]:
    sizes = {
        part.keyword: np.count_nonzero((view.document_region == i) & (view.document_subregion == j))
        for i, region in enumerate(view.regions)
        for j, part in enumerate(region.subregions)
    }
    keywords = sorted(filter(None, sizes), key=lambda keyword: -sizes[keyword])
    return [Step(kind, (keyword,)) for kind in _SINGLE_KINDS for keyword in keywords]


class _Focus(NamedTuple):
    """One that may be precomputed. The largest sorts first."""

    negative_size: int
    order: int
    parent: View
    path: Chain  # from the first view to the parent
    step: Step
    documents: bytes
    planned: bool  # as a step of its own

    @property
    def size(self) -> int:
        return -self.negative_size

    @property
    def cost(self) -> int:
        """How much of the allowance for further focuses it takes."""
        return 0 if self.planned else ceil(self.size / _DOCUMENTS_A_FOCUS)

    @property
    def is_filtered(self) -> bool:
        return self.step.kind == "map" or any(step.kind == "map" for step in self.path)


class Plan:
    """Trains only what it is asked for, so that one view costs far less than a build."""

    def __init__(self, chains: Chains, first: View, named: Sequence[Chain], wanted: int) -> None:
        room = affordable(first)
        self.first, self.total, self._chains = first, min(wanted, room), chains
        merges = min(max(wanted // 2, _MERGES), int(_MERGES_SHARE * room))
        planned: list[Chain] = [(step,) for step in region_steps(first, merges)]
        planned += [path[: i + 1] for path in named for i in range(len(path))]
        self._most_filtered = ceil(_FILTERS_SHARE * self.total)
        planned += [(step,) for step in filter_steps(first, _MUST_DIVIDE)[: self._most_filtered]]
        # Only single steps on regions may cost a search, so that the cost is known beforehand.
        optional = [(step,) for step in _subregion_steps(first) if not chains.searches(first, step)]
        most = max(self.total - 1 - len(first.documents) // _MUST_DIVIDE, len(set(planned)))
        self.paths = list(dict.fromkeys(planned + optional))[:most]  # each after its own beginning
        self._trained = {(*first.steps, *path) for path in self.paths}
        self._focuses: list[View] = []
        self._waiting: list[_Focus] = []
        self._order, self._sets = count(), set[bytes]()
        self._added = Counter[bool]()  # the focuses beyond `paths`, by whether they lie within a filter
        self._offer_planned()

    def trains(self, view: View, step: Step) -> bool:
        """Whether the page holds this very chain."""
        return (*view.steps, step) in self._trained

    def focuses(self, least: int = 0) -> Iterator[View]:
        """The precomputed focus views of at least so many documents."""
        yield from (view for view in self._focuses if len(view.documents) >= least)
        while self._waiting and (focus := self._waiting[0]).size >= least:
            if self._is_wanted(focus) and not self._chains.knows(focus.parent, focus.step):
                self._prepare_down_to(max(least, focus.size * _TRAINED_TOGETHER))
            heapq.heappop(self._waiting)
            if self._is_wanted(focus):
                with suppress(UsageError):  # such as documents that hold no term
                    view = self._chains.follow(focus.parent, focus.step)
                    self._sets.add(focus.documents)
                    self._focuses.append(view)
                    self._added[focus.is_filtered] += focus.cost
                    self._offer_parts(view)
                    yield view

    def smallest_holding(self, documents: Ints) -> View:
        views = (self.first, *self.focuses(len(documents)))
        holding = (view for view in views if np.isin(documents, view.documents).all())
        return min(holding, key=lambda view: len(view.documents))

    def _is_wanted(self, focus: _Focus, added_before: int = 0) -> bool:
        if focus.documents in self._sets:
            return False
        if focus.planned:
            return True
        added = self._added[focus.is_filtered] + added_before
        if focus.is_filtered:
            return focus.size >= _MUST_DIVIDE and added < self._most_filtered
        if focus.size >= _MUST_DIVIDE:
            return added < _MOST_LARGE_FOCUSES * self.total
        return focus.size >= _WORTH_TRAINING and 1 + len(self.paths) + added < self.total

    def _prepare_down_to(self, size: float) -> None:
        """Those that would come next, if no part of them took their turn."""
        coming: dict[bytes, _Focus] = {}
        added = Counter[bool]()
        for focus in sorted(focus for focus in self._waiting if focus.size >= size):
            if focus.documents not in coming and self._is_wanted(focus, added[focus.is_filtered]):
                coming[focus.documents] = focus
                added[focus.is_filtered] += focus.cost
        self._chains.prepare((focus.parent, focus.step) for focus in coming.values())

    def _offer_planned(self) -> None:
        for path in self.paths:
            if (step := path[-1]).kind in ("focus", "map"):
                parent = reduce(self._chains.follow, path[:-1], self.first)
                if parent.corpus is self.first.corpus:
                    self._offer(parent, step, planned=True)
        self._offer_parts(self.first)

    def _offer_parts(self, view: View) -> None:
        is_term = self._chains.method.is_term
        for region in view.regions:
            places = (part for part in region.subregions if not is_term(part.keyword, view.folded_names))
            for part in (region, *places):
                self._offer(view, Step("focus", (part.keyword,)), planned=False)

    def _offer(self, parent: View, step: Step, *, planned: bool) -> None:
        with suppress(UsageError):  # a second keyword that no document holds
            documents = focused_documents(parent, targets_of(self._chains.method, parent, step)[0])
            path = parent.steps[len(self.first.steps) :]
            focus = _Focus(
                -len(documents), next(self._order), parent, path, step, documents.tobytes(), planned
            )
            heapq.heappush(self._waiting, focus)


def precompute(
    chains: Chains, plan: Plan, named: Sequence[tuple[str, Chain]], advance: Callable[[int], None]
) -> Variants:
    numbers: dict[View, int] = {}
    reached: dict[Chain, View] = {(): plan.first}
    done: set[View] = set()

    def report(view: View) -> None:
        advance(view not in done and len(done) < plan.total)
        done.add(view)

    def number(view: View) -> int:
        report(view)
        return numbers.setdefault(view, len(numbers))

    chains.prepare(((plan.first, path[0]) for path in plan.paths), report)
    moves = {}
    for path in plan.paths:
        origin = number(reached[path[:-1]])
        with suppress(UsageError):  # such as deleting the only region
            reached[path] = chains.follow(reached[path[:-1]], path[-1])
            moves[origin, path[-1]] = number(reached[path])
    focuses = tuple(map(number, plan.focuses()))
    return Variants(tuple(numbers), moves, focuses, tuple(named))
