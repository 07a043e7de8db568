"""Which rows of a table are unpublished. Its columns may be about anything, so fewer marks count."""

from collections.abc import Mapping, Sequence
from typing import Any

from generator.sources.formats.tables.hidden_cells import HiddenRow
from generator.sources.formats.values import cell_text, folded
from generator.sources.unpublished import marks

_PASSWORD = "postpassword"
_KEYS = {*marks.STATUS_KEYS, *marks.IF_YES, *marks.IF_NO, _PASSWORD}


class RowMarks:
    """Sees every row before it judges any, since what a column means shows in all its values."""

    def __init__(self, header: Sequence[str]) -> None:
        self._keys = {place: key for place, name in enumerate(header) if (key := folded(name)) in _KEYS}
        self._values: dict[int, list[str]] = {place: [] for place in self._keys}
        self._hidden: list[str] = []

    def add(self, row: Sequence[Any]) -> None:
        self._hidden.append("hidden row" if isinstance(row, HiddenRow) else "")
        for place, values in self._values.items():
            values.append(cell_text(row[place]).strip().casefold() if place < len(row) else "")

    def reasons(self) -> list[str]:
        """For each row; empty for a published one."""
        reasons = self._hidden
        for place, values in self._values.items():
            meanings = _meanings(self._keys[place], set(values) - {""})
            reasons = [old or meanings.get(value, "") for old, value in zip(reasons, values, strict=True)]
        return reasons


def _meanings(key: str, values: set[str]) -> Mapping[str, str]:
    if key == _PASSWORD:
        return dict.fromkeys(values, marks.PRIVATE)
    if key in marks.STATUS_KEYS:
        is_wordpress = key == "poststatus" or "publish" in values
        return marks.POST_STATUSES if is_wordpress else marks.STATUSES
    # Among other numbers, a 1 under `draft` is a count and not a yes.
    counts = {"0", "1"} if any(value.isdigit() for value in values - {"0", "1"}) else set()
    if key in marks.IF_YES:
        return dict.fromkeys((marks.YES | {"x", "y", "✓", key}) - counts, marks.IF_YES[key])
    return dict.fromkeys((marks.NO | {"n"}) - counts, marks.IF_NO[key])
