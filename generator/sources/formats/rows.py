"""Tables of every format, as a header and rows."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from generator import limits
from generator.sources.formats.decoding import UnreadableError, decode_plain
from generator.sources.formats.workbooks import read_sheets

Score = Callable[[Sequence[str]], int]
Table = tuple[list[str], Iterable[Sequence[Any]]]

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_JSON = (".json", ".jsonl", ".ndjson")
TABLE_KINDS = (".csv", ".tsv", *_JSON, *_WORKBOOKS)
_CODE_FENCE = re.compile(r"```\w*\r?\n")  # around a table copied from a chat or a README
_HEADER_WITHIN = 30  # rows
# The first stands for a table of one column, whose commas are only commas.
_DELIMITERS = "\x1f,\t;|"
_UNKNOWN_HEADER_WITHIN = 5  # rows, where none has a known name
_SNIFFED_CHARACTERS = 200_000


def cell_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return "; ".join(filter(None, map(cell_text, value)))
    if isinstance(value, dict):
        return " ".join(filter(None, map(cell_text, value.values())))
    if value is None or value != value:
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def read_table(data: bytes, kind: str, score: Score, sheet: str | None = None) -> Table:
    if not data or data.isspace():
        raise UnreadableError("the file is empty")
    if kind in _WORKBOOKS:
        return _workbook(data, score, sheet)
    text = decode_plain(data)
    if fenced := _CODE_FENCE.match(text):
        text = "\n" + text[fenced.end() :].rstrip().removesuffix("```")
    return _records(text) if kind in _JSON else _delimited(text, score)


def _best_header(rows: Iterable[Sequence[Any]], score: Score) -> tuple[int, int, list[str]]:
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


def _delimited(text: str, score: Score) -> Table:
    csv.field_size_limit(limits.TABLE_BYTES)
    start = text[:_SNIFFED_CHARACTERS]
    headers = {mark: _best_header(_split(start, mark), score) for mark in _DELIMITERS}
    mark = max(headers, key=lambda mark: (headers[mark][0], len(headers[mark][2])))
    _, number, header = headers[mark]
    if mark == "\t":
        # Many programs write TSV without quoting, so a quotation mark may be only text.
        with suppress(UnreadableError):
            return header, list(_checked_rows(text, mark, number + 1))
        return header, islice(_split(text, mark, quoting=csv.QUOTE_NONE), number + 1, None)
    return header, _checked_rows(text, mark, number + 1)


def _split(text: str, delimiter: str, **dialect: Any) -> Any:
    # StringIO would take four bytes a character.
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8", newline="")
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, **dialect)


def _checked_rows(text: str, delimiter: str, first: int) -> Iterator[list[str]]:
    reader = _split(text, delimiter, strict=True)
    line = 1
    try:
        for number, row in enumerate(reader):
            line = reader.line_num + 1
            if number >= first:
                yield row
    except csv.Error:
        raise UnreadableError(
            f'line {line}: a cell opens with " but does not end with one; '
            'put the whole cell in quotes, and write each quotation mark inside it as ""'
        ) from None


def _records(text: str) -> Table:
    values = list(islice(_json_values(text), limits.DOCUMENTS + 1))
    if len(values) == 1:
        values = _unwrapped(values[0])
    if len(values) > limits.DOCUMENTS:
        raise UnreadableError(f"holds more than {limits.DOCUMENTS:,} documents, the limit for one map")
    for number, value in enumerate(values, 1):
        if not isinstance(value, dict):
            raise UnreadableError(f'record {number} is not an object such as {{"title": …, "text": …}}')
    return _aligned(values) if values else (["text"], [])


def _aligned(records: list[dict[str, Any]]) -> Table:
    header = list(dict.fromkeys(key for record in records for key in record))
    if len(header) > limits.COLUMNS:
        raise UnreadableError(f"more than {limits.COLUMNS:,} different keys, the limit")
    return header, (list(map(record.get, header)) for record in records)


def _json_values(text: str) -> Iterator[Any]:
    """One value, or any number of them in a row."""
    decoder = json.JSONDecoder(strict=False)
    position = 0
    while True:
        while position < len(text) and (text[position].isspace() or text[position] == "\ufeff"):
            position += 1
        if position == len(text):
            return
        try:
            value, position = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            raise UnreadableError(
                f"line {error.lineno}, column {error.colno}: not JSON ({error.msg}); "
                "JSON takes no comments, and no comma before a closing bracket"
            ) from None
        except (RecursionError, ValueError):
            raise UnreadableError("JSON that is nested too deeply, or holds an endless number") from None
        yield value


def _unwrapped(value: Any) -> list[Any]:
    """The records of a list, or of the longest list in a wrapper such as {"items": [...]}."""
    if not isinstance(value, dict) or "text" in value:
        return value if isinstance(value, list) else [value]
    lists = [item for item in value.values() if isinstance(item, list) and item and isinstance(item[0], dict)]
    return max(lists, key=len, default=[value])


def _workbook(data: bytes, score: Score, sheet: str | None) -> Table:
    tables: list[Table] = []
    for rows in read_sheets(data, sheet):
        found, number, header = _best_header(rows, score)
        tables.append((header, rows[number + 1 :]))
        if found:
            return tables[-1]
    return tables[0] if tables else ([], [])
