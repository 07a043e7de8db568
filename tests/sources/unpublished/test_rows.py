import io
import json
import zipfile

import openpyxl
import pytest
import xlwt

from generator.errors import SomsiteError


def kept(read, column, *values, **keys):
    rows = "".join(f"{number},Words,{value}\n" for number, value in enumerate(values))
    found = read.table("t.csv", f"id,text,{column}\n{rows}", **keys)
    return [values[int(document.id)] for document in found.documents]


@pytest.mark.parametrize(
    ("column", "published", "withheld"),
    [
        ("Status", ["open", "pending", "scheduled", "draft standard", ""], ["Draft", " private"]),
        ("status", ["publish"], ["pending", "future", "trash"]),
        ("post_password", [""], ["x"]),
        ("Is Draft", ["FALSE", "0", ""], ["TRUE", "1", "yes"]),
        ("published", ["true", "2999-01-01", ""], ["false"]),
        ("draft", ["1", "2", "3"], []),
        ("date", ["2999-01-01"], []),
    ],
)
def test_rows_by_their_status(read, column, published, withheld):
    assert kept(read, column, *published, *withheld) == published
    assert ("Left out" in read.said) == bool(withheld)
    assert kept(read, column, *published, *withheld, unpublished=True) == published + withheld


CELLS = ["text", "shown", "hidden", "last"]  # from the third row on, in the second sheet


def xlsx():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.row_dimensions[4].hidden = True
    sheet = book.create_sheet()
    for row, cell in enumerate(CELLS, 3):
        sheet.cell(row, 2, cell)
    sheet.row_dimensions[5].hidden = True
    book.save(file)
    return file.getvalue()


def xls():
    book, file = xlwt.Workbook(), io.BytesIO()
    book.add_sheet("a").row(3).hidden = True
    sheet = book.add_sheet("b")
    for row, cell in enumerate(CELLS, 2):
        sheet.write(row, 1, cell)
    sheet.row(4).hidden = True
    book.save(file)
    return file.getvalue()


def ods():
    rows = "".join(
        f'<table:table-row table:visibility="{"filter" if cell == "hidden" else "visible"}">'
        f'<table:table-cell office:value-type="string"><text:p>{cell}</text:p></table:table-cell>'
        "</table:table-row>"
        for cell in CELLS
    )
    gap = '<table:table-row table:number-rows-repeated="2"><table:table-cell/></table:table-row>'
    return ods_of("".join(f'<table:table table:name="{n}">{gap}{rows * n}</table:table>' for n in (0, 1)))


def ods_of(tables):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f"<office:document-content>{tables}</office:document-content>")
    return file.getvalue()


@pytest.mark.parametrize("write", [xlsx, xls, ods])
def test_hidden_and_filtered_rows(read, write):
    found = read.table(f"t.{write.__name__}", write())
    assert [(document.id, document.text) for document in found.documents] == [("1", "shown"), ("3", "last")]
    assert "hidden row (1)" in read.said


# From the second column on. The first three are hidden.
WIDE = [
    ["text", "status", "title", "summary"],
    ["My note", "", "Mine", "Shown"],
    ["My note", "draft", "Mine", "Not yet"],
]


def wide_xlsx(last="D"):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in WIDE:
        book.active.append([None, *row])
    book.active.column_dimensions.group("B", last, hidden=True)
    book.save(file)
    return file.getvalue()


def wide_xls():
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("a")
    for column, cells in enumerate(zip(*WIDE, strict=True), 1):
        sheet.col(column).hidden = column <= 3
        for row, cell in enumerate(cells):
            sheet.write(row, column, cell)
    sheet.write(60_000, 250, "", xlwt.easyxf("font: bold on"))  # A format alone is no stray cell.
    book.save(file)
    return file.getvalue()


def wide_ods():
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'.format
    rows = "".join(
        f"<table:table-row><table:table-cell/>{''.join(map(cell, row))}</table:table-row>" for row in WIDE
    )
    hidden = '<table:table-column table:visibility="collapse" table:number-columns-repeated="3"/>'
    return ods_of(f'<table:table table:name="a"><table:table-column/>{hidden}{rows}</table:table>')


@pytest.mark.parametrize("write", [wide_xlsx, wide_xls, wide_ods])
def test_hidden_columns_are_read_only_by_name_and_still_mark_drafts(read, write):
    def texts(**keys):
        found = read.table(write.__name__.replace("_", "."), write(), **keys)
        return [(document.title, document.text) for document in found.documents]

    assert texts() == [("", "Shown")]
    assert "Not read: text (hidden), status (hidden), title (hidden)" in read.said
    assert texts(columns={"title": "title"}) == [("Mine", "Shown")]
    assert texts(unpublished=True) == [("Mine", "My note")] * 2


def test_a_workbook_whose_texts_are_all_hidden_says_so(read):
    with pytest.raises(SomsiteError, match=r"summary \(hidden\)"):
        read.table("t.xlsx", wide_xlsx("E"))


def test_nested_json_gives_only_what_it_shows(read):
    record = {
        "title": {"raw": "Mine", "rendered": "Owls"},
        "content": {"raw": "A note", "rendered": "<p>They hunt.</p>", "protected": False},
        "authors": [{"name": "Ann", "email": "ann@example.org"}],
    }
    [document] = read.table("t.json", json.dumps([record]), facets="authors").documents
    assert (document.title, document.text, document.facets) == ("Owls", "They hunt.", {"authors": ("Ann",)})
    [document] = read.table("t.json", json.dumps([record]), columns={"text": "content.raw"}).documents
    assert document.text == "A note"
    read.table("t.json", json.dumps([{"title": "Owls", "body": {"en": "They hunt."}}]))
    assert 'columns.text = "body.KEY"' in read.said


def test_a_pattern_withholds_what_its_folder_would(read):
    for name in ("a", "more/b", "Drafts/c", "ignored"):
        read.write(f"tables/{name}.csv", f"text\n{name}")
    read.write("tables/.gitignore", "ignored.csv")
    found = read({"type": "table", "path": "tables/**/*.csv"})
    assert [document.text for document in found.documents] == ["a", "more/b"]


def test_json_that_nests_without_end_is_refused(read):
    with pytest.raises(SomsiteError, match="nested too deeply"):
        read.table("t.json", f'[{{"text": {"[" * 1200}{"]" * 1200}}}]')
