"""Gives a map's result as a data frame whose rows are those of the input."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

import narwhals.stable.v2 as nw
from narwhals.stable.v2.dependencies import is_pandas_dataframe, is_pandas_series

from generator.atlas import Atlas
from generator.documents import Document
from generator.errors import UsageError
from generator.maps.view import View

Row = Mapping[str, Any]

_COLUMNS = {
    "region": nw.String(),
    "subregion": nw.String(),
    "cell": nw.Int64(),
    "confidence": nw.Float64(),
    "mixed": nw.Boolean(),
    "skipped": nw.String(),
}
_NOT_SHOWN = "left out by the query, the limit, a step or a hidden topic"
_NO_DOCUMENT = "marked as unpublished, or else a header or a total"


@dataclass(frozen=True, eq=False)
class Shape:
    """What `to_frame` needs to know of a program's input. The input itself may change in the meantime."""

    length: int
    library: Any = None  # of a frame or series
    index: Any = None  # in pandas

    @classmethod
    def of(cls, given: Any) -> "Shape":
        if is_pandas_dataframe(given) or is_pandas_series(given):
            return cls(len(given), "pandas", given.index)
        wrapped = nw.from_native(given, pass_through=True, allow_series=True)
        is_known = isinstance(wrapped, nw.DataFrame | nw.Series)
        return cls(len(given), wrapped.implementation if is_known else None)


def result_frame(atlas: Atlas, view: View, read: Sequence[Document], shape: Shape | None) -> Any:
    """Without a `shape`, there is a row for each document and each skipped one.

    `read` are the source's documents, also those that the query or the limit left out.
    """
    documents, placed = view.corpus.documents, {}
    columns = view.documents.tolist(), view.document_cell.tolist(), atlas.confidence(view).tolist()
    for index, cell, confidence in zip(*columns, strict=True):
        region, part = view.regions[view.cell_region[cell]], view.cell_subregion[cell]
        placed[index] = {
            "region": region.keyword,
            "subregion": region.subregions[part].keyword if part >= 0 else None,
            "cell": cell,
            "confidence": round(confidence, 4),
            "mixed": region.mixed,
        }
    if shape is None:
        rows = [{"id": one.id, **placed.get(i, {"skipped": _NOT_SHOWN})} for i, one in enumerate(documents)]
        rows += [{"id": one.id, "skipped": one.reason} for one in atlas.skipped]
        return _frame(rows, {"id": nw.String(), **_COLUMNS}, Shape(len(rows)))
    reasons = {row: _NOT_SHOWN for one in read for row in _rows_of(one)}
    reasons |= {row: one.reason for one in atlas.skipped if one.document for row in _rows_of(one.document)}
    parts = defaultdict(list)
    for index, place in placed.items():
        for row in _rows_of(documents[index]):
            parts[row].append((len(documents[index].text), place))
    rows = [
        _of_most_text(parts[row]) if row in parts else {"skipped": reasons.get(row, _NO_DOCUMENT)}
        for row in range(shape.length)
    ]
    return _frame(rows, _COLUMNS, shape)


def _rows_of(document: Document) -> list[int]:
    return [one.row for one in document.members or [document]]


def _of_most_text(parts: Sequence[tuple[int, dict[str, Any]]]) -> dict[str, Any]:
    """A row that was split stands where most of its text does."""
    lengths: Counter[str] = Counter()
    for length, place in parts:
        lengths[place["region"]] += length
    return max(parts, key=lambda part: (lengths[part[1]["region"]], part[0]))[1]


def _frame(rows: Sequence[Row], kinds: Mapping[str, Any], shape: Shape) -> Any:
    columns = {name: [row.get(name) for row in rows] for name in kinds}
    library: Any = shape.library or next(filter(find_spec, ("pandas", "polars")), None)
    if library is None:
        raise UsageError("to_frame needs pandas or Polars; without them, use rows()")
    if library != "pandas":
        return nw.from_dict(columns, kinds, backend=library).to_native()
    import pandas

    # pandas's plain integers and booleans cannot be missing.
    frame = pandas.DataFrame(columns, index=shape.index)
    return frame.astype({"cell": "Int64", "confidence": "float64", "mixed": "boolean"})
