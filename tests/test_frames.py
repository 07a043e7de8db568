"""Data frames in and out, and the user's own vectors."""

import json

import numpy as np
import pandas
import polars
import pytest

from generator import Document, UsageError, map_spec, map_table, map_texts
from tests.projects import SOURCE, articles
from tests.test_api import THIRDS, UNRELATED

ROWS = [{"Said": row["text"], "desk": row["id"].partition("-")[0]} for row in articles()]
SAID = {"text": "Said"}


def groups(labels):
    return {frozenset(i for i, own in enumerate(labels) if own == label) for label in labels}


@pytest.mark.parametrize("library", [pandas, polars])
def test_a_frame_is_mapped_as_its_csv_file_is(project, library):
    project.write_articles(
        [row | {"stars": i % 3, "date": f"{i % 28 + 1}/03/2024"} for i, row in enumerate(articles())]
    )
    project.write("queries/news.toml", SOURCE + "facets = 'stars'")
    found = map_table(library.read_csv(project.root / "articles.csv"), facets="stars")
    assert json.loads(json.dumps(found.rows())) == project.export()["documents"]
    frame = found.to_frame()
    assert isinstance(frame, library.DataFrame)
    assert list(frame["region"]) == [row["id"].partition("-")[0] for row in articles()]


def test_every_row_comes_back_on_the_frames_own_index():
    extra = [{"Said": None}, {"Said": "?!"}, {"Said": ROWS[0]["Said"], "status": "draft"}, ROWS[0]]
    table = pandas.DataFrame([*extra, *ROWS], index=[f"k{i // 2}" for i in range(64, 0, -1)])
    found = map_table(table, columns=SAID)
    frame = found.delete("violin").to_frame()
    assert frame.index.equals(table.index)
    assert list(frame.skipped[:3].str[:9]) == ["no title ", "no words", "marked as"]
    assert frame[:3].drop(columns="skipped").isna().all(axis=None)
    assert list(frame.region[3:49]) == list(table.desk[3:49])
    assert set(frame.skipped[49:]) == {"left out by the query, the limit, a step or a hidden topic"}
    assert frame.cell.dtype == "Int64"
    assert frame.confidence[3:49].between(0.5, 1).all()


def test_rows_that_are_grouped_or_split_stand_where_their_text_does():
    table = pandas.DataFrame(ROWS).assign(thread=[i // 3 for i in range(60)])
    assert list(map_table(table, columns=SAID, group="thread").to_frame().region) == list(table.desk)
    books = [
        "".join(f"<h2>Part {i}</h2><p>{ROWS[i]['Said'] * 3}</p>" for i in range(at, 60, 5)) for at in range(5)
    ]
    frame = map_table([{"text": book} for book in books], split="sections").to_frame()
    assert (len(frame), frame.region.notna().all()) == (5, True)


def test_a_repeated_row_and_a_reused_id_keep_their_places():
    table = polars.DataFrame([{"id": 1, **row} for row in [ROWS[0], *ROWS]])
    frame = map_table(table.lazy(), columns=SAID).to_frame()
    assert frame["region"].to_list() == ["football", None, *table["desk"][2:]]
    assert frame["skipped"][1] == "a repeat of an earlier one"


def test_what_pandas_holds_becomes_text():
    table = pandas.DataFrame(ROWS).rename_axis("id")
    table["when"] = pandas.to_datetime(["2024-03-01 23:00", None] * 30).tz_localize("Asia/Tokyo")
    table["stars"] = pandas.array([5, None] * 30, "Int64")
    table["tags"], table["tags.1"] = [np.array(["a", "b"]), None] * 30, pandas.Categorical(["c", None] * 30)
    table[7] = [True, pandas.NA] * 30
    found = map_table(table, columns={**SAID, "date": "when"}, facets=["stars", "tags", "7"])
    first, second = found.rows()[:2]
    unnamed = pandas.DataFrame([[row["Said"], "a", "b"] for row in ROWS], columns=[0, 1, 1])
    assert map_table(unnamed, columns={"text": 0}, facets=[1]).rows()[0]["facets"] == {"1": ("a", "b")}
    assert (first["id"], first["date"], second["date"], second["facets"]) == ("0", "2024-03-01", "", {})
    assert first["facets"] == {"stars": ("5",), "tags": ("a", "b", "c"), "7": ("True",)}


def test_a_series_keeps_its_index_and_a_spec_gives_ids(project):
    series = pandas.Series([None, *(row["Said"] for row in ROWS)], index=range(100, 161))
    frame = map_texts(series).to_frame()
    assert (frame.skipped[100], frame.region[101]) == ("no words", "football")
    assert map_table(ROWS, columns=SAID).to_frame().region.tolist() == [row["desk"] for row in ROWS]
    frame = map_spec(project.root / "queries" / "news.toml").to_frame()
    assert frame.set_index("id").region["bread-3"] == "bread"


def test_a_documents_numbers_and_times_become_text(tmp_path):
    facets = {"code": "abc", "stars": np.int64(5), "none": float("nan")}
    day = pandas.Timestamp("2024-01-02")
    found = map_texts([Document(i, None, row["Said"], date=day, facets=facets) for i, row in enumerate(ROWS)])
    first = found.rows()[0]
    assert (first["id"], first["date"]) == ("0", "2024-01-02")
    assert first["facets"] == {"code": ("abc",), "stars": ("5",), "none": ()}


@pytest.mark.parametrize(
    ("call", "told"),
    [
        (lambda: map_texts(pandas.DataFrame(ROWS)), "use map_table"),
        (lambda: map_texts(polars.DataFrame(ROWS)), "use map_table"),
        (lambda: map_texts({"text": ["a"]}), "pass one column"),
        (lambda: map_texts(ROWS), "for rows, use map_table"),
        (lambda: map_texts({"a", "b"}), "not a set"),
        (lambda: map_texts([Document("a", "", "b", date="soon")]), "date of item 0"),
        (lambda: map_table(pandas.DataFrame(ROWS)), "the columns are: Said, desk"),
        (lambda: map_table(pandas.DataFrame(ROWS), text="Said"), "by its role"),
        (lambda: map_table(pandas.DataFrame(ROWS), columns=SAID, facets="dusk"), 'column "dusk"'),
        (lambda: map_table(pandas.Series(["a"])), "Series is no table"),
        (lambda: map_table("table.csv"), "use map_spec"),
        (lambda: map_texts(["a b", "c"], query="😡"), "no word to search for"),
    ],
)
def test_what_is_no_table_or_text_is_refused(call, told):
    with pytest.raises(UsageError, match=told):
        call()


def test_an_emoji_beside_a_word_narrows_a_query():
    found = map_texts(["late refund😡", "late refund", "lost bag 😡", "no refund 😡"], query="refund & 😡")
    assert [row["id"] for row in found.rows()] == ["0", "3"]


WORDS = [None, *UNRELATED]
VECTORS = np.vstack([np.full(3, np.nan), THIRDS])  # A blank row needs no vector.


@pytest.mark.parametrize(
    "call",
    [
        lambda: map_table(pandas.DataFrame({"text": WORDS}), embeddings=VECTORS),
        lambda: map_table(pandas.DataFrame({"text": WORDS}), embeddings=pandas.Series(list(VECTORS))),
        lambda: map_table(pandas.DataFrame({"v": list(VECTORS), "text": WORDS}), embeddings="v"),
        lambda: map_table(polars.DataFrame({"v": VECTORS, "text": WORDS}), embeddings="v"),
        lambda: map_table(polars.DataFrame({"text": WORDS, "v": [None, *THIRDS.tolist()]}), embeddings="v"),
    ],
)
def test_a_frames_vectors_decide_the_regions(call):
    assert groups(list(call().to_frame()["region"])[1:]) == groups(THIRDS.argmax(axis=1))


@pytest.mark.parametrize(
    "key", ["embeddings = '../v.npy'", "columns.embedding = 'json'", "columns.embedding = 'printed'"]
)
def test_a_specs_vectors_follow_their_rows_past_a_draft(project, key):
    def write(vectors):
        np.save(project.root / "v.npy", vectors)
        rows = zip(["", *UNRELATED[1:]], vectors, ["draft", *[""] * 47], strict=True)
        project.write_articles(
            [{"text": t, "json": v.tolist(), "printed": v, "status": s} for t, v, s in rows]
        )

    project.write("queries/news.toml", f"{SOURCE}{key}\n[feedback]\nvariants = 0")
    write(THIRDS)
    assert groups([one["region"] for one in project.export()["documents"]]) == groups(
        THIRDS[1:].argmax(axis=1)
    )
    project.run("build")
    write(THIRDS[::-1])
    assert "unchanged" not in project.run("build").stderr
    write(np.where(np.arange(48)[:, None] == 5, np.nan, THIRDS))
    assert "the vector of '6' holds NaN" in project.run("build", status=2).stderr


@pytest.mark.parametrize(
    ("vectors", "told"),
    [
        (THIRDS[1:], "47 vectors for 48 rows"),
        (np.ones(48), r"shape is (48,)"),
        (np.array([{}] * 48), "not an array of numbers"),
    ],
)
def test_a_bad_npy_file_is_refused(project, vectors, told):
    project.write_articles([{"text": text} for text in UNRELATED])
    np.save(project.root / "v.npy", vectors)
    project.write("queries/news.toml", SOURCE + "embeddings = '../v.npy'")
    assert told in project.run("build", status=2).stderr
