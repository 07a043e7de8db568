"""The rows of a sheet that are hidden or filtered out, which calamine does not tell."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from generator.sources.formats.decoding import UnreadableError

_XLSX_ROW = re.compile(rb"<(?:\w+:)?row(?=[\s/>])[^<>]*>")
_XLSX_HIDDEN = re.compile(rb"""\s(?:hidden=["'](?:1|true)|ht=["']0(?:\.0*)?)["']""")
_XLSX_NUMBER = re.compile(rb"""\sr=["'](\d{1,9})""")
_ODS_ROW = re.compile(rb"<table:table-row(?![\w-])[^<>]*>")
_ODS_HIDDEN = re.compile(rb""":visibility=["'](?:collapse|filter)""")
_ODS_REPEATS = re.compile(rb"""-repeated=["'](\d{1,12})""")


class HiddenRow(list[Any]):
    """The cells of a row that the spreadsheet does not show."""


def hidden_rows(data: bytes, sheet: int) -> list[range]:
    """Sheets and rows are counted from 0."""
    if not data.startswith(b"PK"):
        return _of_xls(data, sheet)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "content.xml" in archive.namelist():
            return list(_of_ods(ods_tables(archive.read("content.xml"))[sheet]))
        return list(_of_xlsx(archive.read(_xlsx_part(archive, sheet))))


def ods_tables(content: bytes) -> list[bytes]:
    return re.split(rb"<table:table[\s>]", content)[1:]


def ods_repeats(tag: bytes) -> int:
    return int(repeated[1]) if (repeated := _ODS_REPEATS.search(tag)) else 1


def _of_ods(table: bytes) -> Iterator[range]:
    rows = range(0)
    for tag in _ODS_ROW.findall(table):
        rows = range(rows.stop, rows.stop + ods_repeats(tag))
        if _ODS_HIDDEN.search(tag):
            yield rows


def _xlsx_part(archive: zipfile.ZipFile, sheet: int) -> str:
    from lxml import etree

    parts = {name.lower().replace("\\", "/"): name for name in archive.namelist()}

    def elements(part: str, tag: str) -> list[Any]:
        root = etree.fromstring(archive.read(parts[part]), etree.XMLParser(resolve_entities=False))
        return list(root.iter(f"{{*}}{tag}"))

    try:
        [key] = elements("xl/workbook.xml", "sheet")[sheet].xpath("@*[local-name()='id']")
        targets = {one.get("Id"): one.get("Target") for one in elements("xl/_rels/workbook.xml.rels", "*")}
        return parts["xl/" + targets[key].lower().lstrip("/").removeprefix("xl/")]
    except (LookupError, ValueError, SyntaxError):
        raise _untold("its list of sheets is malformed") from None


def _of_xlsx(sheet: bytes) -> Iterator[range]:
    number = 0
    for tag in _XLSX_ROW.findall(sheet):
        number = int(given[1]) if (given := _XLSX_NUMBER.search(tag)) else number + 1
        if _XLSX_HIDDEN.search(tag):
            yield range(number - 1, number)


def _of_xls(data: bytes, sheet: int) -> list[range]:
    rows = xls_sheets(data, with_formats=True)[sheet].rowinfo_map
    return [range(row, row + 1) for row, about in rows.items() if about.hidden]


def xls_sheets(data: bytes, *, with_formats: bool) -> list[Any]:
    import xlrd

    try:
        options = {"formatting_info": with_formats, "ragged_rows": True, "logfile": io.StringIO()}
        return list(xlrd.open_workbook(file_contents=data, **options).sheets())
    except Exception as error:  # xlrd raises many kinds, its assertions among them
        raise _untold(str(error)) from None


def _untold(cause: str) -> UnreadableError:
    return UnreadableError(f"cannot tell which rows are hidden ({cause}); save it again, as .xlsx or CSV")
