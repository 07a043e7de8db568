"""Tables of every format, as a header and rows."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from generator import limits
from generator.sources.formats.decoding import UnreadableError, decode_plain
from generator.sources.formats.json_records import Table, read_records
from generator.sources.formats.workbooks import read_sheets

Score = Callable[[Sequence[str]], int]

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_JSON = (".json", ".jsonl", ".ndjson")
TABLE_KINDS = (".csv", ".tsv", *_JSON, *_WORKBOOKS)
_CODE_FENCE = re.compile(r"```\w*\r?\n")  # around a table copied from a chat or a README
_SHOWN_KEYS = (
    *("rendered", "text", "plain_text", "plaintext", "html", "markdown", "value", "$t", "#text", "_"),
    *("name", "display_name", "title", "label", "content", "body", "children", "href", "url"),
)
_NAME_KEYS = ("given", "family")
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


def read_table(data: bytes, kind: str, score: Score, sheet: str | None, named: Sequence[str]) -> Table:
    """`named` are the spec's columns, which in JSON may lead into objects, as `content.raw` does."""
    if not data or data.isspace():
        raise UnreadableError("the file is empty")
    if kind in _WORKBOOKS:
        return _workbook(data, score, sheet)
    text = decode_plain(data)
    if fenced := _CODE_FENCE.match(text):
        text = "\n" + text[fenced.end() :].rstrip().removesuffix("```")
    return read_records(text, named) if kind in _JSON else _delimited(text, score)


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


def _workbook(data: bytes, score: Score, sheet: str | None) -> Table:
    tables: list[Table] = []
    for rows in read_sheets(data, sheet):
        found, number, header = _best_header(rows, score)
        tables.append((header, rows[number + 1 :]))
        if found:
            return tables[-1]
    return tables[0] if tables else ([], [])
