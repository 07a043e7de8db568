"""Tables of every format. All their readers return a `Table`, and find its header in the same way."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple

from generator.sources.formats.values import cell_text

Score = Callable[[Sequence[str]], int]  # how much a row is like the header

_HEADER_WITHIN = 30  # rows
_UNKNOWN_HEADER_WITHIN = 5  # rows, where none has a known name


class Table(NamedTuple):
    header: list[str]
    rows: Iterable[Sequence[Any]]
    unread_sheets: Sequence[str] = ()
    hidden_columns: frozenset[int] = frozenset()
    is_grid: bool = False  # Unlike a list of records, it may have further headers and totals.
    keeps_empty_rows: bool = False  # In a data frame such a row is a blank document, and not a gap.


def best_header(rows: Iterable[Sequence[Any]], score: Score) -> tuple[int, int, list[str]]:
    """The score, number and names of the best header. If no name is known, it is the first wide row."""
    headers = [[cell_text(cell).strip() for cell in row] for row in islice(rows, _HEADER_WITHIN)] or [[]]
    widths = [sum(map(bool, header)) for header in headers]
    scores = [score(header) for header in headers]
    # One known word under a row as wide as its own is only a cell that happens to say "summary".
    scores = [
        0 if n == 1 and max(widths[:i], default=0) >= max(2, widths[i]) else n for i, n in enumerate(scores)
    ]
    best = max(
        range(len(headers)), key=lambda i: (scores[i], widths[i] > 1 and i < _UNKNOWN_HEADER_WITHIN, -i)
    )
    return scores[best], best, headers[best]
