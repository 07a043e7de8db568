import io
import json

import pytest
import xlwt

from generator.errors import SomsiteError
from tests.sources.types.test_table import sheet_of, workbook

FRAME = {"title": ["Owls", "Wrens"], "text": ["They hoot", "They sing"]}
ROWS = [dict(zip(FRAME, row, strict=True)) for row in zip(*FRAME.values(), strict=True)]


def texts(collection):
    return [document.text for document in collection.documents]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("The loaf costs £5 at the market.", "cp1252"),
        ("Die Größe der Häuser überrascht.", "cp1252"),
        ("春に種をまき、毎朝水をやります。", "euc_jp"),
        ("Совы охотятся ночью и слышат мышей под снегом.", "cp1251"),
    ],
)
def test_older_encodings_however_late_they_show(read, text, encoding):
    content = "text\n" + "plain words " * 20_000 + f"\n{text}\n"
    assert texts(read.table("t.csv", content.encode(encoding)))[-1] == text


def test_damaged_utf8_is_refused_until_the_spec_names_it(read):
    content = "text\nCafé\n日本".encode()[:-1] + b"\n"
    with pytest.raises(SomsiteError, match=r'line 3: a broken character.*encoding = "utf-8"'):
        read.table("t.csv", content)
    assert texts(read.table("t.csv", content, encoding="utf-8")) == ["Café", "日\ufffd"]
    source = {"type": "files", "path": read.write("a.md", content)}
    assert "broken character" in read(source).skipped[0].reason
    assert texts(read({**source, "encoding": "utf-8"})) == ["text Café 日\ufffd"]


def test_quotation_marks_in_tsv(read):
    cells = ['"We won, she said', "Nothing here", 'A pipe of 5"']
    assert texts(read.table("a.tsv", "title\ttext\n" + "".join(f"T\t{cell}\n" for cell in cells))) == cells
    assert texts(read.table("b.tsv", 'title\ttext\nT\t"Two\nlines"\nU\t"a ""b"""\n')) == [
        "Two\nlines",
        'a "b"',
    ]


@pytest.mark.parametrize(
    "frame",
    [
        {name: dict(enumerate(column)) for name, column in FRAME.items()},
        dict(enumerate(ROWS)),
        {"columns": list(FRAME), "index": [0, 1], "data": [list(row.values()) for row in ROWS]},
        {"schema": {"fields": []}, "data": ROWS},
        FRAME,
    ],
)
def test_data_frames_in_json(read, frame):
    assert texts(read.table("t.json", json.dumps(frame))) == FRAME["text"]


def test_other_sheets_are_named(read):
    sheets = {name: [["text"], [name]] for name in ("Spring", "Summer", "Autumn")}
    assert texts(read.table("t.xlsx", workbook(**sheets))) == ["Spring"]
    assert "Sheets not read: Summer, Autumn." in read.said


def test_short_years_are_read_and_unclear_dates_are_counted(read):
    dates = {
        "31-Jul-18": "2018-07-31",
        "7/31/18": "2018-07-31",
        "1532995200000": "2018-07-31",
        "1/2/3": "",
    }
    documents = read.table("t.csv", "text,date\n" + "".join(f"a,{date}\n" for date in dates)).documents
    assert [document.date for document in documents] == list(dates.values())
    assert 'unclear, such as "1/2/3": 1' in read.said


def test_a_small_workbook_with_a_stray_cell_is_refused(read):
    old, file = xlwt.Workbook(), io.BytesIO()
    old.add_sheet("A").write(65_000, 250, "x")
    old.save(file)
    for name, book in {
        "t.xlsx": sheet_of({"A1": "title", "ALL29999": "x"}),
        "t.xls": file.getvalue(),
    }.items():
        with pytest.raises(SomsiteError, match="stray cell"):
            read.table(name, book)
