"""Finds the rows and columns of a sheet that are hidden or filtered out, which calamine does not report."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any, NamedTuple

from generator.sources.formats.decoding import UnreadableError

_XLSX_ROW = re.compile(rb"<(?:\w+:)?row(?=[\s/>])[^<>]*>")
_XLSX_COLUMNS = re.compile(rb"<(?:\w+:)?col\s[^<>]*>")
_XLSX_HIDDEN = re.compile(rb"""\s(?:hidden=["'](?:1|true)|(?:ht|width)=["']0(?:\.0*)?)["']""")
_XLSX_NUMBER = re.compile(rb"""\s(?:r|min|max)=["'](\d{1,9})""")
_ODS_ROW = re.compile(rb"<table:table-row(?![\w-])[^<>]*>")
_ODS_COLUMN = re.compile(rb"<table:table-column(?![\w-])[^<>]*>")
_ODS_HIDDEN = re.compile(rb""":visibility=["'](?:collapse|filter)""")
_ODS_REPEATS = re.compile(rb"""-repeated=["'](\d{1,12})""")


class HiddenRow(list[Any]):
    """The cells of a row that the spreadsheet does not show."""


class Hidden(NamedTuple):
    """The hidden rows and columns of one sheet, counted from 0."""

    rows: list[range]
    columns: list[range]


def hidden_in_archive(data: bytes) -> list[Hidden]:
    """What is hidden in each sheet of an .xlsx or .ods file."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "content.xml" in archive.namelist():
            tables = ods_tables(archive.read("content.xml"))
            return [Hidden(list(_of_ods(_ODS_ROW, one)), list(_of_ods(_ODS_COLUMN, one))) for one in tables]
        sheets = (archive.read(part) if part else b"" for part in _xlsx_parts(archive))
        return [Hidden(list(_xlsx_rows(sheet)), list(_xlsx_columns(sheet))) for sheet in sheets]


def hidden_in_xls(sheet: Any) -> Hidden:
    def spans(places: dict[int, Any]) -> list[range]:
        return [range(place, place + 1) for place, about in places.items() if about.hidden]

    return Hidden(spans(sheet.rowinfo_map), spans(sheet.colinfo_map))


def ods_tables(content: bytes) -> list[bytes]:
    return re.split(rb"<table:table[\s>]", content)[1:]


def ods_repeats(tag: bytes) -> int:
    return int(repeated[1]) if (repeated := _ODS_REPEATS.search(tag)) else 1


def _of_ods(tags: re.Pattern[bytes], table: bytes) -> Iterator[range]:
    span = range(0)
    for tag in tags.findall(table):
        span = range(span.stop, span.stop + ods_repeats(tag))
        if _ODS_HIDDEN.search(tag):
            yield span


def _xlsx_parts(archive: zipfile.ZipFile) -> list[str]:
    """The name of each sheet's file in the archive. It is empty for a macro module, which has none."""
    from lxml import etree

    parts = {name.lower().replace("\\", "/"): name for name in archive.namelist()}

    def elements(part: str, tag: str) -> list[Any]:
        root = etree.fromstring(archive.read(parts[part]), etree.XMLParser(resolve_entities=False))
        return list(root.iter(f"{{*}}{tag}"))

    try:
        keys = [one.xpath("string(@*[local-name()='id'])") for one in elements("xl/workbook.xml", "sheet")]
        targets = {one.get("Id"): one.get("Target") for one in elements("xl/_rels/workbook.xml.rels", "*")}
        return [key and parts["xl/" + targets[key].lower().lstrip("/").removeprefix("xl/")] for key in keys]
    except (LookupError, ValueError, SyntaxError):
        raise unopened("its list of sheets is malformed") from None


def _xlsx_rows(sheet: bytes) -> Iterator[range]:
    number = 0
    for tag in _XLSX_ROW.findall(sheet):
        number = int(given[1]) if (given := _XLSX_NUMBER.search(tag)) else number + 1
        if _XLSX_HIDDEN.search(tag):
            yield range(number - 1, number)


def _xlsx_columns(sheet: bytes) -> Iterator[range]:
    for tag in filter(_XLSX_HIDDEN.search, _XLSX_COLUMNS.findall(sheet.partition(b"sheetData")[0])):
        if ends := list(map(int, _XLSX_NUMBER.findall(tag))):
            yield range(min(ends) - 1, max(ends))


def unopened(cause: object) -> UnreadableError:
    return UnreadableError(
        f"not a workbook that can be opened ({cause}); save it again, as .xlsx or CSV and without a password"
    )
