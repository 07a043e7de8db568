import datetime
import gzip
import io
import json
import os
import zipfile

import openpyxl
import pytest

from generator import limits
from generator.documents import Document, Skipped
from generator.errors import SomsiteError

CLEAN = 'id,title,text\n007,Café,"Crème, sugar; and ""more"""\nb,Tea,Leaves steeped in hot water\n'
EXPECTED = (
    Document("007", "Café", 'Crème, sugar; and "more"'),
    Document("b", "Tea", "Leaves steeped in hot water"),
)
RECORDS = [{"id": d.id, "title": d.title, "text": d.text} for d in EXPECTED]


def delimited(mark):
    return CLEAN.replace(",", mark).replace(f"Crème{mark}", "Crème,")


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


SAVED = {
    "clean.csv": CLEAN,
    "UPPER.CSV": CLEAN,
    "semicolons.csv": delimited(";"),
    "hinted.csv": "sep=;\n" + delimited(";"),
    "tabs.txt": delimited("\t"),
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "utf16.csv": delimited("\t").encode("utf-16"),
    "windows.csv": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "fenced.csv": f"```csv\n{CLEAN}```\n",
    "pasted.csv": CLEAN.replace("Tea", "\x1b[32mTea\x1b[0m\0").replace("hot ", "hot\xa0"),
    "mac.csv": CLEAN.replace("\n", "\r"),
    "titled.csv": "Title\nDrinks, by kind\n\n" + CLEAN,
    "gaps.csv": CLEAN.replace("\nb", "\n\n,,\nb") + ",,\n",
    "capitals.csv": CLEAN.replace("id,title,text", "ID, Title ,ＴＥＸＴ"),
    "repeated.csv": CLEAN.replace("\nb", "\nid,title,text\nb"),
    "decomposed.csv": CLEAN.replace("é", "e\u0301"),
    "entities.csv": CLEAN.replace("é", "&amp;eacute;"),
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
    "lines.jsonl": "\n\n".join(map(json.dumps, RECORDS)),
    "list.json": json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"title": "Drinks", "items": RECORDS}),
    "book.xlsx": workbook(
        Notes=[["Read me"]], Data=[["Drinks"], [], list(RECORDS[0]), *(list(r.values()) for r in RECORDS)]
    ),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_people_save_it_reads_as_the_clean_one(read, name):
    assert read.table(name, SAVED[name]).documents == EXPECTED


def test_shift_jis_with_japanese_column_names(read):
    text = "タイトル,本文\n野菜の育て方,春に種をまき、毎朝水をやります。①から順に進めてください。\n"
    [document] = read.table("ja.csv", text.encode("cp932")).documents
    assert (document.title, document.text[-16:]) == ("野菜の育て方", "ます。①から順に進めてください。")


def test_a_charset_quoted_in_a_cell_does_not_decide_the_encoding(read):
    [document] = read.table("t.csv", "title,text\nCafé,<meta charset=shift_jis>\n").documents
    assert document.title == "Café"


def test_scopus_has_a_phrase_for_no_abstract(read):
    scopus = "Title,Link,Abstract,EID\nGrids,https://example.org/g,[No abstract available],2-s2\n"
    assert read.table("s.csv", scopus).documents == (Document("2-s2", "Grids", "", "https://example.org/g"),)


def test_only_named_columns_are_published(read):
    table = 'title,Tags,born,salary\nA,"x; y",2020,99\n'
    [document] = read.table("t.csv", table, facets=["tags"]).documents
    assert document == Document("1", "A", "", facets={"tags": ("x", "y")})


def test_the_spec_names_other_columns(read):
    columns = {"text": ["Good", "Bad"], "title": "Who", "date": "When"}
    [document] = read.table("t.csv", "Who;Good;Bad;When\nAl;warm;slow;2020\n", columns=columns).documents
    assert document == Document("1", "Al", "warm\n\nslow", date="2020")


def test_workbook_numbers_and_dates(read):
    book = workbook(Data=[["id", "title", "date"], [12, 1984, datetime.datetime(2024, 2, 1)]])
    assert read.table("t.xlsx", book).documents == (Document("12", "1984", "", date="2024-02-01"),)


def test_links_are_web_addresses_or_nothing(read):
    table = "title,url\nA,file:///home/me/a\nB,C:\\me\\b\nC,javascript:x()\nD,https://me:pw@example.org/d\nE,e.html\n"
    documents = read.table("t.csv", table, base_url="https://example.org/docs/").documents
    assert [d.url for d in documents] == [
        "",
        "",
        "",
        "https://example.org/d",
        "https://example.org/docs/e.html",
    ]


def test_a_repeated_row_pools_its_queries_and_a_reused_id_loses_nothing(read):
    documents = read.table("t.csv", "id,text,query\na,one,x\na,one,y\na,two,x\na (2),three,\n").documents
    assert [(d.id, d.text, d.queries) for d in documents] == [
        ("a", "one", ("x", "y")),
        ("a (3)", "two", ("x",)),
        ("a (2)", "three", ()),
    ]


def test_a_repeated_row_is_counted_and_the_same_words_from_two_people_are_two_documents(read):
    found = read.table("a.csv", "id,text\na,lost bag\nb,lost bag\na,lost bag\n")
    assert [d.id for d in found.documents] == ["a", "b"]
    assert found.skipped == (Skipped("a", "a repeat of an earlier one"),)
    reviews = "url,text,date\n" + "".join(
        f"https://shop.test/lamp,Great,{year}\n" for year in (2020, 2021, 2020)
    )
    found = read.table("b.csv", reviews)
    assert ([d.date for d in found.documents], len(found.skipped)) == (["2020", "2021"], 1)


def test_rows_that_cannot_be_mapped_are_skipped_with_their_reason(read, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_CHARACTERS", 200_000)
    found = read.table(
        "t.csv", f"id,title,text\na, ,\nb,B,{'x' * 150_000}\nc,C,{'x' * 200_001}\nd,D,one, two\n"
    )
    assert [d.id for d in found.documents] == ["b"]
    assert Skipped("a", "no title and no text") in found.skipped
    assert {entry.id: entry.reason.split()[0] for entry in found.skipped} == {
        "a": "no",
        "c": "longer",
        "d": "more",
    }


def test_commas_in_a_single_column_and_quotes_in_plain_tsv_are_text(read):
    assert read.table("a.csv", "text\nOne, two; three\n").documents[0].text == "One, two; three"
    assert read.table("b.tsv", 'title\ttext\n"Yes" he said\tfine\n').documents[0].title == '"Yes" he said'


def test_html_in_a_text_is_dropped_and_half_a_surrogate_is_mended(read):
    [document] = read.table("t.jsonl", '{"text": "<p>One &amp; two</p><p>\\ud83d</p>"}').documents
    assert document.text == "One & two\n?"


@pytest.mark.parametrize(
    ("name", "content", "keys", "message"),
    [
        ("t.csv", "who;what\na;b\n", {}, "the columns are: who, what"),
        ("t.csv", "kind,said\nsummary,b\n", {}, "the columns are: kind, said"),
        ("t.csv", "", {}, "the file is empty"),
        ("t.csv", CLEAN, {"facets": ["year"]}, 'names a column "year"'),
        ("t.csv", 'title,text\nA,fine\nB,"open\nC,lost\n', {}, "line 3"),
        ("t.jsonl", '{"text": "a"}\n{"text": oops}\n', {}, "line 2"),
        ("t.json", "[1, 2]", {}, "record 1 is not an object"),
        ("t.json", "[" * 100_000, {}, "nested too deeply"),
        ("t.xlsx", "not a workbook", {}, "not a workbook"),
        ("t.xlsx", SAVED["book.xlsx"], {"sheet": "Date"}, "the sheets are: Sheet, Notes, Data"),
        ("t.csv.gz", SAVED["packed.csv.gz"][:-12], {}, "damaged gzip"),
    ],
    ids=range(11),
)
def test_bad_tables_name_the_cause(read, name, content, keys, message):
    with pytest.raises(SomsiteError, match=message):
        read.table(name, content, **keys)


def test_limits_on_size_and_count(read, monkeypatch):
    monkeypatch.setattr(limits, "TABLE_BYTES", 10_000)
    monkeypatch.setattr(limits, "DOCUMENTS", 2)
    with pytest.raises(SomsiteError, match="once unpacked"):
        read.table("t.csv.gz", gzip.compress(b"text\n" + b"a" * 20_000))
    with pytest.raises(SomsiteError, match="more than 2 documents"):
        read.table("t.csv", "text\na\nb\nc\n")


@pytest.mark.parametrize("name", ["Article text", "post_body", "Main Content", "記事本文"])
def test_a_usual_name_may_be_qualified(read, name):
    [document] = read.table("t.csv", f"Source title,Paper title,{name}\nNature,Owls,They hoot\n").documents
    assert (document.title, document.text) == ("Owls", "They hoot")
    assert f"text = {name}; title = Paper title. Not read: Source title" in read.said
    assert "only titles" not in read.said


def test_mapping_only_titles_is_said(read):
    read.table("t.csv", "Title,Write-up\nOwls,They hoot\n")
    assert "Not read: Write-up\n  No text column, so only titles are mapped" in read.said


def sheet_of(cells, links=()):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for place, value in cells.items():
        book.active[place] = value
    for place, target in links:
        book.active[place].hyperlink = target
    book.save(file)
    return file.getvalue()


def test_links_behind_cells(read):
    cells = {"B2": "Title", "C2": "Link", "B3": "Owls", "C3": "here", "B4": "Wrens", "B5": "Mine"}
    links = [("B3", "https://a.test/no"), ("C3", "https://a.test/1"), ("B4", "https://a.test/2")]
    book = sheet_of(cells, [*links, ("B5", "file:///home/me/notes.pdf")])
    assert [d.url for d in read.table("t.xlsx", book).documents] == [
        "https://a.test/1",
        "https://a.test/2",
        "",
    ]
    assert not any(d.url for d in read.table("t.xlsx", book, columns={"url": ""}).documents)


def test_a_stray_cell_in_the_far_corner_is_refused(read):
    with pytest.raises(SomsiteError, match="row 1,048,576 and column 16,384"):
        read.table("t.xlsx", sheet_of({"A1": "title", "A2": "Owls", "XFD1048576": "x"}))
    assert read.table("t.xlsx", sheet_of({"A1": "title", "A2": "Owls", "XFD1048576": None})).documents


def test_json_lines_past_the_limit_are_not_parsed(read, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENTS", 2)
    with pytest.raises(SomsiteError, match="more than 2 documents"):
        read.table("t.jsonl", '{"title": "a"}\n' * 3 + "broken")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_refused_and_not_waited_for(read):
    os.mkfifo(read.root / "t.csv")
    with pytest.raises(SomsiteError, match="not a regular file"):
        read({"type": "table", "path": "t.csv"})


def test_an_ods_sheet_is_measured_by_its_filled_cells(read):
    def ods(last):
        cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'.format
        gap = '<table:table-cell table:number-columns-repeated="1000"/>'
        rows = [(1, cell("title")), (1, cell("Owls")), (1_000_000, gap), (1, gap + (last and cell(last)))]
        table = "".join(
            f'<table:table-row table:number-rows-repeated="{n}">{cells}</table:table-row>'
            for n, cells in rows
        )
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
            archive.writestr("META-INF/manifest.xml", "<manifest:manifest></manifest:manifest>")
            archive.writestr("content.xml", f'<table:table table:name="a">{table}</table:table>')
        return file.getvalue()

    assert [document.title for document in read.table("t.ods", ods("")).documents] == ["Owls"]
    with pytest.raises(SomsiteError, match="row 1,000,003 and column 1,001"):
        read.table("t.ods", ods("x"))
