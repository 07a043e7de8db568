"""Tables as services export them, and ordinary tables that only look so."""

import json

import pyarrow
import pyarrow.parquet
import pytest

from generator import limits
from generator.errors import SomsiteError
from generator.facets.ordered_values import in_order

ANSWERS = "".join(f"R_{i},2024-03-0{i} 09:00,{i},Answer {i}\n" for i in range(1, 6))
TEXTS = [f"Answer {i}" for i in range(1, 6)]


def texts(found):
    return [document.text for document in found.documents]


@pytest.mark.parametrize(
    "table",
    [
        "id,date,Q1,text\nResponse ID,Recorded,How happy are you?,What else?\n"
        + ",".join(['"{""ImportId"":""Q""}"'] * 4)
        + "\n"
        + ANSWERS,
        "id,date,Q1,text\n回答者,回答日,満足度,ご意見\n" + ANSWERS,
        "id,date,Q1,text\n,,Response,Open-Ended Response\n" + ANSWERS,
        "id,date,Q1,text\n,-,(points),\n" + ANSWERS,
        "id,date,Q1,text\n" + ANSWERS + "Total,,15,\n",
        "id,date,Q1,text\n" + ANSWERS + "\nGrand total (5 rows):,,15,\nAverage,,3.0,\n",
        "id,date,Q1,text\n" + ANSWERS.replace("R_3", "小計,,3,\nR_3") + ",,,合計\n",
    ],
)
def test_further_headers_and_totals_are_no_documents(read, table):
    found = read.table("t.csv", table)
    assert (texts(found), found.skipped) == (TEXTS, ())
    assert "and not documents" in read.said


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("R_0,unknown,n/a,Why is it so?\n", ""),
        ("R_0,last week,five,Good\n", ""),
        (",,,Good\n", ""),
        (",last week,five,It was good.\n", ""),
        ("", ",,,Average\n"),
        ("", "Total,2024-03-09,3,\n"),
        ("", "Total,,3,The best fuel\n"),
        (",,,Total\n", ""),
        ("Total,,5,5 stars\n", ""),
    ],
)
def test_an_unusual_row_of_data_stays(read, before, after):
    found = read.table("t.csv", f"id,date,Q1,text\n{before}{ANSWERS}{after}")
    assert len(found.documents) + len(found.skipped) == 6


@pytest.mark.parametrize(
    "first",
    [
        "last week,five,many,The seats were broken",
        "last week,five,many,Bad.",
        "pending,pending,pending,Bad",
        "先週,五つ,多数,座席が壊れていて座れなかった",
    ],
)
def test_words_in_every_column_of_figures_do_not_make_a_header(read, first):
    rows = "".join(f"2024-03-0{i},{i},{i}0,Answer {i}\n" for i in range(1, 6))
    assert len(read.table("t.csv", f"date,stars,votes,text\n{first}\n{rows}").documents) == 6


def test_a_second_header_may_name_the_options_that_its_cells_repeat(read):
    rows = "".join(f"{i},7,2024-03-0{i},2024-03-09,{'Email' * (i % 2)},Answer {i}\n" for i in range(1, 6))
    table = "Respondent,Collector,Start,End,How?,text\n,,,,Email,Open-Ended Response\n" + rows
    assert texts(read.table("t.csv", table)) == TEXTS


def test_repeated_columns_hold_several_values(read):
    table = "text,Labels,Labels,text,Created\nOne,billing,urgent,Two,01/Mar/24 9:15 AM\nThree,,login,,\n"
    first, second = read.table("t.csv", table, facets="Labels").documents
    assert (first.text, first.date) == ("One\n\nTwo", "2024-03-01")
    assert (first.facets, second.facets) == ({"Labels": ("billing", "urgent")}, {"Labels": ("login",)})


def test_the_day_of_a_records_creation_is_only_a_last_resort(read):
    assert read.table("a.csv", "text,created_at\nOne,1709283600\n").documents[0].date == "2024-03-01"
    assert read.table("b.csv", "text,year,created_at\nOne,,1709283600\n").documents[0].date == ""


def test_dates_in_no_certain_order_are_reported_until_the_spec_settles_them(read):
    table = "text,date\nOne,01/03/2024\nTwo,02/03/2024\n"
    assert read.table("t.csv", table).documents[0].date == "2024"
    assert 'cannot be told apart, such as "01/03/2024": 2' in read.said
    assert read.table("t.csv", table, day_first=True).documents[0].date == "2024-03-01"
    assert read.table("t.csv", table + "Three,25/03/2024\n").documents[0].date == "2024-03-01"
    assert "Dates" not in read.said
    assert in_order({"01/03/2024": 1, "25/03/2024": 1}) == {"dates": ["2024-03-01", "2024-03-25"]}


@pytest.mark.parametrize(
    ("name", "cells", "first"),
    [
        ("Way", ["Email, Phone", "Email", "Phone, Chat", "Chat"], ("Email", "Phone")),
        (
            "Way",
            ["Fees, tax, Mail (post, air)", "Fees, tax", "Mail (post, air)"],
            ("Fees, tax", "Mail (post, air)"),
        ),
        ("Way", ["価格、品質", "品質", "価格"], ("価格", "品質")),
        ("Way", ["['a', 'b, c']", "[]"], ("a", "b, c")),
        ("Tags", ["billing, customer", "login, customer"], ("billing", "customer")),
        ("Name", ["Doe, Jane", "Doe, John", "Roe, Jane"], ("Doe, Jane",)),
        ("Place", ["Paris, France", "Lyon, France", "France"], ("Paris, France",)),
        ("Answer", ["Yes, often", "Yes, rarely", "Yes", "No"], ("Yes, often",)),
        ("Amount", ["1,5", "1", "5"], ("1,5",)),
        ("Way", ["a, b; c", "a", "b"], ("a, b", "c")),
    ],
)
def test_commas_separate_answers_and_not_the_parts_of_a_name(read, name, cells, first):
    table = f"text,{name}\n" + "".join(f'Words,"{cell}"\n' for cell in cells)
    assert read.table("t.csv", table, facets=name).documents[0].facets[name] == first


@pytest.mark.parametrize(
    ("pieces", "text"),
    [
        (["I was ", {"type": "bold", "text": "charged"}, ", twice."], "I was charged, twice."),
        ([{"type": "plain", "text": "二重に"}, {"type": "bold", "text": "請求"}], "二重に請求"),
        (["One paragraph.", "Another."], "One paragraph.\nAnother."),
        (
            [{"children": [{"text": "A "}, {"text": "line"}]}, {"children": [{"text": "Next"}]}],
            "A line\nNext",
        ),
    ],
)
def test_text_in_pieces(read, pieces, text):
    [document] = read.table("t.json", json.dumps([{"title": pieces, "text": pieces}])).documents
    assert (document.title, document.text) == (text.replace("\n", " "), text)


def parquet(**columns):
    sink = pyarrow.BufferOutputStream()
    pyarrow.parquet.write_table(pyarrow.table(columns), sink)
    return sink.getvalue().to_pybytes()


def test_parquet_with_typed_and_nested_columns(read):
    data = parquet(
        id=[7, 8],
        body=[{"en": "Owls"}, None],
        created_at=pyarrow.array([1709283600, None], pyarrow.timestamp("s", "UTC")),
        tags=[["a", "b, c"], None],
        stars=pyarrow.array([4.1, None], pyarrow.float32()),
        picture=[b"\xff", None],
    )
    found = read.table("t.parquet", data, columns={"text": "body.en"}, facets=["tags", "stars"])
    [one] = found.documents
    assert (one.id, one.text, one.date) == ("7", "Owls", "2024-03-01")
    assert one.facets == {"tags": ("a", "b, c"), "stars": ("4.1",)}
    assert [skip.id for skip in found.skipped] == ["8"]


def test_parquet_that_cannot_be_read_names_the_cause(read, monkeypatch):
    data = parquet(text=["a" * 1000] * 100)
    with pytest.raises(SomsiteError, match="damaged"):
        read.table("t.parquet", data[:-20])
    monkeypatch.setattr(limits, "TABLE_BYTES", 50_000)
    with pytest.raises(SomsiteError, match="once unpacked"):
        read.table("t.parquet", data)
    monkeypatch.setattr("generator.sources.formats.tables.frames.find_spec", lambda _: None)
    with pytest.raises(SomsiteError, match="`parquet` extra"):
        read.table("t.parquet", data)
