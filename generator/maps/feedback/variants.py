"""Which views a page holds: every single step on a region, then sub-regions, then the likeliest chains."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import count

import numpy as np

from generator.errors import UsageError
from generator.maps.feedback.chains import Chains
from generator.maps.view import Variants, View
from generator.steps import Kind, Step, fold

# A guess at how often a reader takes each kind of step, first and after another.
_HABITS: dict[Kind, float] = {"focus": 0.45, "delete": 0.35, "enlarge": 0.1}
_REPEAT_BONUS = 2.0
_TOO_FEW_TO_RESHAPE = 10


def single_steps(view: View) -> list[Step]:
    keywords = [region.keyword for region in view.regions]
    pairs = np.argwhere(np.triu(view.grid.adjacency(view.cell_region, len(keywords)))).tolist()
    merges = [Step("merge", tuple(sorted((keywords[a], keywords[b]), key=fold))) for a, b in pairs]
    return [Step(kind, (keyword,)) for keyword in keywords for kind in _HABITS] + merges


def _subregion_steps(view: View) -> Iterator[Step]:
    sizes = {
        part.keyword: np.count_nonzero((view.document_region == i) & (view.document_subregion == j))
        for i, region in enumerate(view.regions)
        for j, part in enumerate(region.subregions)
    }
    for keyword in sorted(sizes, key=lambda keyword: -sizes[keyword]):
        yield from (Step(kind, (keyword,)) for kind in _HABITS)


def _onward_steps(view: View, last: Step) -> Iterator[tuple[float, Step]]:
    """With how likely each is: readers go for large regions, and for the kind of step they just took."""
    if len(view.documents) >= _TOO_FEW_TO_RESHAPE and len(view.regions) > 1:
        shares = np.bincount(view.document_region, minlength=len(view.regions)) / len(view.documents)
        for region, share in zip(view.regions, np.sqrt(shares) / np.sqrt(shares).sum(), strict=True):
            for kind, habit in _HABITS.items():
                yield (
                    share * habit * (_REPEAT_BONUS if kind == last.kind else 1),
                    Step(kind, (region.keyword,)),
                )


class _Plan:
    def __init__(self, chains: Chains, first: View, advance: Callable[[int], None]) -> None:
        self.chains, self.advance = chains, advance
        self.views, self.numbers = [first], {first: 0}
        self.moves: dict[tuple[int, Step], int] = {}

    def take(self, origin: int, step: Step) -> int:
        view = self.chains.follow(self.views[origin], step)
        if view not in self.numbers:
            self.numbers[view] = len(self.views)
            self.views.append(view)
            self.advance(1)
        self.moves[origin, step] = self.numbers[view]
        return self.numbers[view]

    def attempt(self, origin: int, step: Step) -> int | None:
        try:
            return self.take(origin, step)
        except UsageError:  # such as deleting the only region
            return None


def precompute(
    chains: Chains,
    first: View,
    named: Sequence[tuple[str, tuple[Step, ...]]],
    total: int,
    advance: Callable[[int], None],
) -> Variants:
    plan = _Plan(chains, first, advance)
    for _, steps in named:
        reduce(plan.take, steps, 0)
    for step in single_steps(first):
        plan.attempt(0, step)
    # Only single steps on regions may cost a search, so that the cost is known beforehand.
    for step in _subregion_steps(first):
        if len(plan.views) < total and not chains.searches(first, step):
            plan.attempt(0, step)
    _add_chains(plan, total)
    return Variants(tuple(plan.views), plan.moves, tuple(named))


def _add_chains(plan: _Plan, total: int) -> None:
    order = count()
    queue: list[tuple[float, int, int, Step]] = []
    expanded = set()

    def offer(origin: int, likelihood: float, last: Step) -> None:
        expanded.add(origin)
        for chance, step in _onward_steps(plan.views[origin], last):
            if not plan.chains.searches(plan.views[origin], step):
                heapq.heappush(queue, (-likelihood * chance, next(order), origin, step))

    offer(0, 1.0, Step("merge", ()))
    while queue and len(plan.views) < total:
        unlikelihood, _, origin, step = heapq.heappop(queue)
        reached = plan.attempt(origin, step)
        if reached is not None and reached not in expanded:
            offer(reached, -unlikelihood, step)
    # The other orders of a chain that is there cost nothing.
    held = {frozenset(view.steps) for view in plan.views}
    for _, _, origin, step in queue:
        steps = (*plan.views[origin].steps, step)
        if (
            frozenset(steps) in held
            and (view := plan.chains.follow(plan.views[origin], step)) in plan.numbers
        ):
            plan.moves[origin, step] = plan.numbers[view]
