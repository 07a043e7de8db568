"""A table, and the text of its cells and names."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple

Score = Callable[[Sequence[str]], int]  # how much a row is like the header

_SHOWN_KEYS = (
    *("rendered", "text", "plain_text", "plaintext", "html", "markdown", "value", "$t", "#text", "_"),
    *("name", "display_name", "title", "label", "content", "body", "children", "href", "url"),
)
_NAME_KEYS = ("given", "family")
_HEADER_WITHIN = 30  # rows
_UNKNOWN_HEADER_WITHIN = 5  # rows, where none has a known name


class Table(NamedTuple):
    header: list[str]
    rows: Iterable[Sequence[Any]]
    unread_sheets: Sequence[str] = ()
    hidden_columns: frozenset[int] = frozenset()


def folded(name: str) -> str:
    return re.sub(r"[\s_\-\ufeff]", "", unicodedata.normalize("NFKC", name).casefold())


def unaccented(text: str) -> str:
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text)))


def cell_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return "; ".join(filter(None, map(cell_text, value)))
    if isinstance(value, dict):
        return _shown(value)
    if value is None or value != value:
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _shown(nested: dict[str, Any]) -> str:
    """An object may hold far more than it shows, such as an editor's notes or an author's address."""
    texts = (cell_text(nested[key]) for key in _SHOWN_KEYS if key in nested)
    return next(filter(None, texts), "") or " ".join(
        cell_text(nested[key]) for key in _NAME_KEYS if key in nested
    )


def best_header(rows: Iterable[Sequence[Any]], score: Score) -> tuple[int, int, list[str]]:
    """The score, number and names of the row that is most like a header; else of the widest."""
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
