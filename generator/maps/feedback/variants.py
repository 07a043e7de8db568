"""Trains all the views that a plan has."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from generator.errors import UsageError
from generator.maps.feedback.chains import Chains
from generator.maps.feedback.plan import Chain, Plan
from generator.maps.view import Variants, View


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
