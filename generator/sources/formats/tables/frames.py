"""Reads data frames, through narwhals, and Parquet files as a header and rows."""

import io
import re
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from typing import Any

import narwhals.stable.v2 as nw
from narwhals.stable.v2.dependencies import is_pandas_dataframe

from generator import limits
from generator.sources.formats.decoding import UnreadableError, too_large
from generator.sources.formats.tables import Table
from generator.sources.formats.tables.json_records import aligned, inner_columns
from generator.sources.formats.values import folded

# pandas and Polars number a column whose name is taken, as in "Labels.1" and "Labels_duplicated_0".
_NUMBERED = re.compile(r"(.+)(?:\.[1-9]\d{0,2}|_duplicated_\d+)")
_ROWS_A_BATCH = 256


def read_frame(frame: Any, named: Sequence[str]) -> Table:
    """Takes any frame that narwhals reads, or a list of dictionaries. `named` are the spec's columns."""
    if isinstance(frame, list | tuple) and all(isinstance(record, Mapping) for record in frame):
        return aligned(frame, named)._replace(keeps_empty_rows=True)
    names = None
    if is_pandas_dataframe(frame):
        names, frame = _with_plain_names(frame)
    if not isinstance(table := nw.from_native(frame, pass_through=True), nw.DataFrame):
        raise UnreadableError(
            f"a {type(frame).__name__} is no table; pass a DataFrame, or a list of dictionaries"
        )
    if len(table) > limits.DOCUMENTS:
        raise _too_many_rows()
    asked = {folded(part) for name in named for part in (name, name.partition(".")[0])}
    header = _unnumbered(names or table.columns, asked)
    columns = [
        _cells(column, is_named=folded(name) in asked)
        for name, column in zip(header, table.iter_columns(), strict=True)
    ]
    inner = inner_columns(header, lambda name: columns[header.index(name)], named)
    rows = map(list, zip(*columns, *inner.values(), strict=True))
    return Table([*header, *inner], rows, is_grid=True, keeps_empty_rows=True)


def _too_many_rows() -> UnreadableError:
    return UnreadableError(f"holds more than {limits.DOCUMENTS:,} documents, the limit for one map")


def _with_plain_names(frame: Any) -> tuple[list[str], Any]:
    """In pandas a name may be repeated or be no string, and a named index is a column in all but name."""
    if levels := [name for name in frame.index.names if name is not None and name not in frame.columns]:
        frame = frame.reset_index(levels)
    names = [" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in frame.columns]
    return [name.strip() for name in names], frame.set_axis(list(map(str, range(len(names)))), axis="columns")


def _unnumbered(names: Sequence[str], asked: set[str]) -> list[str]:
    present = set(names)
    return [
        match[1]
        if (match := _NUMBERED.fullmatch(name)) and match[1] in present and folded(name) not in asked
        else name
        for name in names
    ]


def _cells(column: Any, *, is_named: bool) -> list[Any]:
    """Vectors stay arrays, since they would take eight times the memory as lists."""
    kind = column.dtype
    holds_vectors = isinstance(kind, nw.List | nw.Array) and kind.inner.is_float()
    if (holds_vectors or kind == nw.Binary) and not is_named:
        return [None] * len(column)
    if holds_vectors:
        return list(column.to_numpy())
    cells = [
        None if is_null else cell
        for cell, is_null in zip(column.to_list(), column.is_null().to_list(), strict=True)
    ]
    # Widened to 64 bits, a rating of 4.1 would become 4.099999904632568.
    return [cell and float(f"{cell:.7g}") for cell in cells] if kind == nw.Float32 else cells


def read_parquet(data: bytes, named: Sequence[str]) -> Table:
    if not find_spec("pyarrow"):
        raise UnreadableError("Parquet needs somsite's `parquet` extra; or save the table as CSV")
    import pyarrow
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(io.BytesIO(data))
        if file.metadata.num_rows > limits.DOCUMENTS:
            raise _too_many_rows()
        batches, size = [], 0
        for batch in file.iter_batches(_ROWS_A_BATCH):
            if (size := size + batch.nbytes) > limits.TABLE_BYTES:
                raise UnreadableError(f"{too_large(limits.TABLE_BYTES)} once unpacked")
            batches.append(batch)
        return read_frame(pyarrow.Table.from_batches(batches, file.schema_arrow), named)
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        raise UnreadableError(f"not a Parquet file, or a damaged one ({error})") from None
