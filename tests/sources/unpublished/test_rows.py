import io
import json
import zipfile

import openpyxl
import pytest
import xlwt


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
    tables = "".join(f'<table:table table:name="{n}">{gap}{rows * n}</table:table>' for n in (0, 1))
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
