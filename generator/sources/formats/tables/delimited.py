"""Reads CSV and TSV, also where a program has quoted its cells wrongly."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from generator import limits
from generator.sources.formats.decoding import UnreadableError
from generator.sources.formats.tables import Score, Table, best_header

# The first stands for a table of one column, whose commas are only commas.
_DELIMITERS = "\x1f,\t;|"
_SNIFFED_CHARACTERS = 200_000


def read_delimited(text: str, score: Score) -> Table:
    csv.field_size_limit(limits.TABLE_BYTES)
    start = text[:_SNIFFED_CHARACTERS]
    headers = {mark: best_header(_split(_lines(start), mark), score) for mark in _DELIMITERS}
    mark = max(headers, key=lambda mark: (headers[mark][0], len(headers[mark][2])))
    _, number, header = headers[mark]
    rows = _tab_separated(text, len(header)) if mark == "\t" else _checked_rows(text, mark, len(header))
    return Table(header, islice(rows, number + 1, None), is_grid=True)


def _lines(text: str) -> Iterator[str]:
    # StringIO would take four bytes a character.
    return io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8", newline="")


def _split(lines: Iterator[str], delimiter: str, **dialect: Any) -> Any:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, **dialect)


def _tab_separated(text: str, width: int) -> list[list[str]]:
    """Many programs write TSV without quoting. Two stray quotation marks then swallow the rows between."""

    def misfits(rows: Sequence[Sequence[str]]) -> int:
        return sum(len(row) not in (0, width) for row in rows)

    unquoted = list(_split(_lines(text), "\t", quoting=csv.QUOTE_NONE))
    with suppress(csv.Error):
        quoted = list(_split(_lines(text), "\t", strict=True)) if '"' in text else unquoted
        swallowed = sum(cell.count("\t") for row in quoted for cell in row if "\n" in cell)
        lost = len(unquoted) - len(quoted)
        return unquoted if lost and (misfits(unquoted) <= misfits(quoted) or swallowed >= lost) else quoted
    return unquoted


def _checked_rows(text: str, delimiter: str, width: int) -> Iterator[list[str]]:
    taken: list[str] = []  # the lines of the current row

    def noted(line: str) -> str:
        taken.append(line)
        return line

    reader = _split(map(noted, _lines(text)), delimiter, strict=True)
    while True:
        try:
            row = next(reader, None)
        except csv.Error:
            row, line = _with_inner_quotes(taken[0], delimiter), reader.line_num - len(taken) + 1
            if len(taken) > 1 or len(row) != width:
                raise UnreadableError(
                    f'line {line}: a cell opens with " but does not end with one; '
                    'put the whole cell in quotes, and write each quotation mark inside it as ""'
                ) from None
        if row is None:
            return
        yield row
        taken.clear()


def _with_inner_quotes(line: str, delimiter: str) -> list[str]:
    """Splits a line whose inner quotes are not doubled, as IEEE Xplore's. It fails with an empty list."""
    mark = re.escape(delimiter)
    cell, line = re.compile(rf'"(.*?)"{mark}(?! )|((?!")[^{mark}]*){mark}'), line.rstrip("\r\n") + delimiter
    cells, position = [], 0
    while found := cell.match(line, position):
        cells.append(found[1] or found[2] or "")
        position = found.end()
    return cells if position == len(line) else []
