"""Reads the sheets of a workbook as rows of cells."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import reduce
from typing import Any, NamedTuple

from generator import limits
from generator.sources.formats.decoding import UnreadableError, too_large
from generator.sources.formats.tables.hidden_cells import (
    Hidden,
    HiddenRow,
    hidden_in_archive,
    hidden_in_xls,
    ods_repeats,
    ods_tables,
    unopened,
)

_XLSX_CELL = re.compile(rb"""<(?:\w+:)?c\s(?:[^<>]*?\s)?r=["']([A-Z]{1,3})(\d{1,9})["'][^<>]*(?<!/)>(?!</)""")
_ODS_TAG = re.compile(rb"<table:(?:covered-)?table-(row|cell)(?![\w-])([^<>]*)>")
_XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
_XLS_NO_VALUE = (0, 6)  # xlrd's kinds of an empty cell, and of one that has only a format

Extent = tuple[int, int, int]  # the last row and column, and how many cells are filled


class LinkedText(str):
    """A cell's text, with the link behind it."""

    target: str


class Sheet(NamedTuple):
    name: str
    rows: list[list[Any]]
    hidden_columns: frozenset[int]


def read_sheets(data: bytes, only: str | None) -> Iterator[Sheet]:
    """Yields the visible sheets, or the one that `only` names."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        is_xlsx = data.startswith(b"PK") and _checked_is_xlsx(data)
        by_name = _checked_xls(data) if data.startswith(_XLS_SIGNATURE) else None
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        if only is not None and only not in book.sheet_names:
            raise UnreadableError(f'no sheet "{only}"; the sheets are: {", ".join(book.sheet_names)}')
        hidden = by_name or dict(zip(book.sheet_names, hidden_in_archive(data), strict=False))
        visible = [about.name for about in book.sheets_metadata if about.visible == SheetVisibleEnum.Visible]
        for name in filter(hidden.__contains__, visible if only is None else [only]):
            sheet = book.get_sheet_by_name(name, load_merged_cells=False, load_hyperlinks=is_xlsx)
            rows = _with_links(sheet) if is_xlsx else sheet.to_python()
            yield _marked(name, rows, sheet.start or (0, 0), hidden[name])
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise unopened(error) from None


def _marked(name: str, rows: list[list[Any]], corner: tuple[int, int], hidden: Hidden) -> Sheet:
    def places(spans: list[range], first: int, count: int) -> Iterator[int]:
        for span in spans:
            yield from range(max(span.start - first, 0), min(span.stop - first, count))

    for place in places(hidden.rows, corner[0], len(rows)):
        rows[place] = HiddenRow(rows[place])
    return Sheet(name, rows, frozenset(places(hidden.columns, corner[1], len(rows[0]) if rows else 0)))


def _checked_is_xlsx(data: bytes) -> bool:
    """Tells .xlsx from .ods, and refuses an archive that is past a limit."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.TABLE_BYTES:
            raise UnreadableError(f"{too_large(limits.TABLE_BYTES)} once unpacked")
        for name in archive.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                _check_extent(*_xlsx_extent(archive.read(name)))
            elif name == "content.xml":
                for table in ods_tables(archive.read(name)):
                    _check_extent(*_ods_extent(table))
        return "xl/workbook.xml" in archive.namelist()


def _check_extent(rows: int, columns: int, filled: int) -> None:
    """calamine allocates the whole rectangle of filled cells, and aborts the process if it cannot."""
    limit = min(limits.SHEET_CELLS, limits.SPARSE_SHEET_CELLS + limits.CELLS_A_FILLED_ONE * filled)
    if rows * columns > limit:
        raise UnreadableError(
            f"a sheet reaches row {rows:,} and column {columns:,}, which is more than {limit:,} cells, "
            f"the limit with {filled:,} of them filled; clear any stray cell far from the table"
        )


def _xlsx_extent(sheet: bytes) -> Extent:
    rows, columns, filled = 0, {b"A"}, 0
    for place in _XLSX_CELL.finditer(sheet):
        columns.add(place[1])
        rows, filled = max(rows, int(place[2])), filled + 1
    return rows, max(map(_column_number, columns)), filled


def _ods_extent(table: bytes) -> Extent:
    row = column = rows = columns = filled = 0
    for tag in _ODS_TAG.finditer(table):
        count = ods_repeats(tag[2])
        row, column = (row + count, 0) if tag[1] == b"row" else (row, column + count)
        if b":value-type" in tag[2]:
            rows, columns, filled = row, max(columns, column), filled + count
    return rows, columns, filled


def _checked_xls(data: bytes) -> dict[str, Hidden]:
    """What is hidden in each sheet. They go by name, since xlrd does not count charts and calamine does."""
    import xlrd

    try:
        options = {"formatting_info": True, "ragged_rows": True, "logfile": io.StringIO()}
        sheets = xlrd.open_workbook(file_contents=data, **options).sheets()
    except Exception as error:  # xlrd raises many kinds, its assertions among them
        raise unopened(error) from None
    for sheet in sheets:
        kinds = map(sheet.row_types, range(sheet.nrows))
        filled = [[at for at, kind in enumerate(row, 1) if kind not in _XLS_NO_VALUE] for row in kinds]
        last_row = max((number for number, row in enumerate(filled, 1) if row), default=0)
        _check_extent(last_row, max((row[-1] for row in filled if row), default=0), sum(map(len, filled)))
    return {sheet.name: hidden_in_xls(sheet) for sheet in sheets}


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters, 0)


def _with_links(sheet: Any) -> list[list[Any]]:
    rows: list[list[Any]] = sheet.to_python()
    top, left = sheet.start or (0, 0)
    for link in sheet.hyperlinks:
        row, column = link.range[0][0] - top, link.range[0][1] - left
        is_inside = 0 <= row < len(rows) and 0 <= column < len(rows[row])
        if link.target and is_inside and isinstance(rows[row][column], str):
            cell = rows[row][column] = LinkedText(rows[row][column])
            cell.target = link.target + (f"#{link.location}" if link.location else "")
    return rows
