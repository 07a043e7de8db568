"""What a page holds, and what gives way."""

import base64
import json
import zlib
from pathlib import Path

import pytest

from generator import limits
from generator.documents import excerpt
from generator.page import overview, payload
from generator.page.data import Card, PageData
from generator.page.payload import page_data
from tests.projects import SOURCE, articles
from tests.topics import atlas_of, topic_documents

BBC = Path(__file__).parents[3] / "shared" / "corpora" / "quality" / "bbc-0.jsonl.gz"


def unpacked(data):
    return data.to_bytes() + b"".join(
        zlib.decompress(base64.b64decode(block)) for block in data.blocks.values()
    )


def test_page_data_survives_the_cache(project, atlas_of):
    data = page_data(atlas_of(project))
    assert (data.pages, data.regions, data.notices) == (60, 4, ())
    assert PageData.from_bytes(data.to_bytes()) == data == page_data(atlas_of(project))
    assert Card.from_bytes(data.card.to_bytes()) == data.card


def test_unnamed_columns_and_deleted_pages_stay_unpublished(project, atlas_of):
    rows = [row | {"desk": "harbour", "salary": "confidential"} for row in articles()]
    rows[18]["text"] += " Account 4012888888881881."
    rows[0]["id"] = "ada@example.org"
    project.write_articles(rows)
    project.write(
        "queries/news.toml", SOURCE + "facets = 'desk'\n[feedback]\nvariants = 0\nstart = 'delete:bread'"
    )
    published = unpacked(page_data(atlas_of(project)))
    assert b"harbour" in published
    assert b"violin 3" in published
    assert b"violin-3" in published
    assert b"ada@" not in published
    for secret in (b"confidential", b"bread 3", b"/bread/", b"4012888888881881", project.root.name.encode()):
        assert secret not in published


def skipped_in_page(project, atlas_of, settings=""):
    rows = [row | {"stars": 1 + i % 2, "desk": "north", "status": ""} for i, row in enumerate(articles())]
    blank = rows[0] | {"title": "", "text": ""}
    rows += [blank | {"id": "a"}, blank | {"id": "b", "text": "?!"}, blank | {"id": "c", "status": "draft"}]
    rows += [blank | {"id": "d", "stars": 5, "desk": "attic"}, rows[1], rows[20]]
    project.write_articles(rows)
    project.write(
        "queries/news.toml", f"{SOURCE}facets = ['stars', 'desk']\n[feedback]\nvariants = 0\n{settings}"
    )
    data = page_data(atlas_of(project))
    assert b"attic" not in unpacked(data)
    packet = zlib.decompress(base64.b64decode(data.blocks["core"]))
    core, _ = json.loads(packet[4 : 4 + int.from_bytes(packet[:4], "little")])
    desks = core["facets"][0]["values"]
    return sorted(
        (one["reason"], one["readings"][1], [desks[i] for i in one["ids"][0]], one["count"])
        for one in core["skipped"]
    )


def test_skipped_rows_are_counted_by_their_facets_and_withheld_ones_are_not(project, atlas_of):
    blanks = [("blank", 1, ["north"], 2), ("blank", 5, [], 1)]
    football, bread = ("repeated", 2, ["north"], 1), ("repeated", 1, ["north"], 1)
    assert skipped_in_page(project, atlas_of) == [*blanks, bread, football]
    assert skipped_in_page(project, atlas_of, "start = 'delete:bread'") == [*blanks, football]
    assert skipped_in_page(project, atlas_of, "start = 'focus:bread'") == [bread]


@pytest.mark.parametrize(("text", "opening", "ending"), [("none", 0, 0), ("excerpt", 1, 0), ("full", 1, 1)])
def test_how_much_text_is_published(project, atlas_of, text, opening, ending):
    rows = articles()
    rows[0] |= {"text": f"It so begins. {rows[0]['text'] * 3} It so ends."}
    project.write_articles(rows)
    project.write("queries/news.toml", f"{SOURCE}[feedback]\nvariants = 0\n[page]\ntext = '{text}'")
    published = unpacked(page_data(atlas_of(project)))
    assert (published.count(b"It so begins"), published.count(b"It so ends")) == (opening, ending)


@pytest.mark.parametrize("method", ["auto", "sano"])
@pytest.mark.parametrize("text", ["excerpt", "none"])
def test_the_table_of_terms_gives_no_unpublished_word_away(project, atlas_of, method, text):
    rows = articles()
    for row in rows[15:30]:
        row["text"] += " marzipan lanterns"
    for row in rows[::16]:
        row["text"] += " lantern"
    project.write_articles(rows)
    settings = f"[feedback]\nvariants = 0\nstart = 'delete:\"marzipan\"'\n[page]\ntext = '{text}'"
    project.write("queries/news.toml", f"method = '{method}'\n{SOURCE}{settings}")
    data = page_data(atlas_of(project))
    terms = zlib.decompress(base64.b64decode(data.blocks.pop("terms")))
    assert b"marzipan" not in terms
    assert b"lanterns" not in terms or b"lanterns" in unpacked(data)
    assert text != "none" or b"lantern" not in terms


def test_a_tight_budget_is_met_and_reported(project, atlas_of, monkeypatch):
    project.write_articles(articles(250))
    atlas = atlas_of(project)
    whole = page_data(atlas).blocks
    budget = sum(map(len, whole.values())) - len(whole["texts-0"]) // 2
    monkeypatch.setattr(limits, "published_bytes", lambda _pages: payload.VIEWER_BYTES + budget)
    monkeypatch.setattr(overview, "OUTLINE_LINKS", 100)
    data = page_data(atlas)
    assert sum(map(len, data.blocks.values())) <= budget
    assert data.notices[-1].startswith("excerpts are cut to")
    assert 90 < sum(len(section.links) for section in data.outline) <= 100

    project.write("queries/news.toml", SOURCE)
    data = page_data(atlas_of(project))
    assert data.variants < 200
    assert data.notices[0].startswith("chains of steps")


def test_excerpts_end_between_words():
    assert excerpt("one  two,\nthree four", 11) == "one two…"
    assert excerpt("東京の天気は晴れ", 5) == "東京の天気…"
    assert excerpt(" " * 50 + "short", 11) == "short"


@pytest.mark.skipif(not BBC.exists(), reason="needs ../shared")
@pytest.mark.parametrize("method", ["auto", "sano"])
def test_four_hundred_articles_fit_the_size_promised(project, method):
    project.write("queries/news.toml", f"method = '{method}'\n[source]\ntype = 'table'\npath = '{BBC}'")
    project.run("build")
    assert len(project.output()["news.html"]) <= 1_250_000


def test_a_draft_trains_no_variant(monkeypatch):
    monkeypatch.setattr("generator.atlas.precompute", lambda *_: pytest.fail("variants were trained"))
    assert page_data(atlas_of(topic_documents()), draft=True).variants == 1
