import numpy as np
import pytest
from scipy import sparse

from generator import Document, UsageError, map_spec, map_texts
from tests.projects import TOPICS, articles

TEXTS = [row["text"] for row in articles()]


def keywords(view):
    return {region.keyword for region in view.regions}


def test_steps_give_new_maps_and_leave_the_old_one():
    first = map_texts(iter(TEXTS))
    last = first.delete("Violin").merge("bread", "football", name="a,b=c").enlarge("a,b=c")
    assert keywords(first) == TOPICS.keys()
    assert {region.keyword: len(region.documents) for region in last.regions} == {
        "a,b=c": 30,
        "telescope": 15,
    }
    assert first.apply(*last.steps).rows() == last.rows()
    assert {row["id"] for row in first.focus("bread").rows()} == set(map(str, range(15, 30)))


def test_a_spec_gives_the_view_that_export_prints(project):
    view = map_spec(project.root / "queries" / "news.toml").delete("bread")
    assert view.rows() == project.export("delete:bread")["documents"]


def test_a_saved_page_opens_at_its_view(tmp_path, page):
    path = (
        map_texts(TEXTS, title="Mine", feedback={"variants": 0})
        .merge("bread", name="Baking")
        .save(tmp_path / "a.html")
    )
    page.goto(path.as_uri())
    page.wait_for_selector("html[data-ready]")
    assert "Mine" in page.title()
    assert "Baking" in page.inner_text("body")


@pytest.mark.parametrize(
    ("texts", "settings", "told"),
    [
        ("one text", {}, "list of texts"),
        (["a", float("nan")], {}, "item 1 is nan"),
        ([Document("a", "", "x")] * 2, {}, "two documents have the id 'a'"),
        (TEXTS, {"metod": "sano"}, "did you mean 'method'"),
    ],
)
def test_bad_input_is_refused(texts, settings, told):
    with pytest.raises(UsageError, match=told):
        map_texts(texts, **settings)


def crosswise(texts):
    """Vectors that put football with bread, and the other articles together."""
    return [[3.0, 0.0] if "football" in text or "bread" in text else [0.0, 3.0] for text in texts]


UNRELATED = [f"{first}{second}ing" for first in ("bal", "cor", "dum", "fen") for second in "bdgklmnprtvz"]
THIRDS = np.eye(3)[np.arange(len(UNRELATED)) % 3]


@pytest.mark.parametrize("form", [np.asarray, np.ndarray.tolist, sparse.csr_array, lambda rows: rows * 1e-30])
def test_ready_vectors_decide_the_regions_whatever_the_order_of_the_ids(form):
    documents = [Document(str(100 - i), "", text) for i, text in enumerate(["", *UNRELATED])]
    found = map_texts(iter(documents), embeddings=form(np.vstack([np.zeros(3), THIRDS])))
    regions = {frozenset(document.text for document in region.documents) for region in found.regions}
    assert regions == {frozenset(UNRELATED[start::3]) for start in range(3)}
    assert found.view.corpus.name_vectors is None


def test_an_embedder_sees_each_whole_masked_text_once_and_also_candidate_names(tmp_path):
    seen, long = [], TEXTS[0] * 50
    found = map_texts(
        [*TEXTS, TEXTS[0], Document("long", "Title", long), "Write to ann@example.org about bread."],
        embedder=lambda texts: seen.extend(texts) or crosswise(texts),
        feedback={"variants": 0},
    )
    found.delete("violin").save(tmp_path / "map.html")
    assert len(seen) == len(set(seen))
    assert {*TEXTS, f"Title\n{long}", "telescope"} <= set(seen)
    assert not any("ann@" in text for text in seen)
    assert found.view.corpus.embeddings[0].tolist() == [1, 0]


def test_an_embedder_neither_reads_nor_fills_the_sites_cache_and_record(project, tmp_path):
    project.write_articles([{"id": i, "text": text} for i, text in enumerate(UNRELATED)])
    path, by_text = project.root / "queries" / "news.toml", dict(zip(UNRELATED, THIRDS, strict=True))
    project.run("build")
    usual = map_spec(path).save(tmp_path / "map.html").read_bytes()
    own = map_spec(path, embedder=lambda texts: [by_text.get(text, [1, 1, 1]) for text in texts])
    assert [len(region.documents) for region in own.regions] == [16, 16, 16]
    assert own.save(tmp_path / "map.html").read_bytes() != usual
    assert map_spec(path).save(tmp_path / "map.html").read_bytes() == usual


def with_row(number, row):
    return [row if i == number else [1, 2] for i in range(len(TEXTS))]


@pytest.mark.parametrize(
    ("settings", "told"),
    [
        ({"embeddings": np.ones((59, 2))}, "embeddings: there are 59 vectors for 60 texts"),
        ({"embeddings": np.ones(60)}, r"the shape is \(60,\)"),
        ({"embeddings": with_row(7, [1, np.nan])}, "the vector of '7' holds NaN"),
        ({"embeddings": with_row(7, [1, np.inf])}, "the vector of '7' holds NaN or infinity"),
        ({"embeddings": with_row(7, [0, 0])}, "document '7' is all zeros"),
        ({"embeddings": with_row(7, [1])}, "all of one length"),
        ({"embeddings": TEXTS}, "rows of numbers"),
        ({"embeddings": np.ones((60, 2)), "method": "sano"}, "keyword regions take no embeddings"),
        ({"embeddings": np.ones((60, 3)), "embedder": crosswise}, "has 2 numbers, and the others 3"),
        ({"embedder": lambda texts: crosswise(texts[1:])}, "embedder: there are 59 vectors for 60 texts"),
        (
            {"embedder": lambda texts: np.full((len(texts), 2), np.nan)},
            "embedder: the vector of .* holds NaN",
        ),
        ({"embedder": "all-MiniLM-L6-v2"}, "is not a function"),
    ],
)
def test_bad_vectors_are_refused(settings, told):
    with pytest.raises(UsageError, match=told):
        map_texts(TEXTS, **settings)


def test_the_promised_members_of_the_view_agree_with_the_rows():
    found = map_texts(TEXTS).delete("bread")
    view, rows = found.view, found.rows()
    assert [view.corpus.documents[i].id for i in view.documents] == [row["id"] for row in rows]
    assert view.document_cell.tolist() == [row["cell"] for row in rows]
    assert [found.regions[i].keyword for i in view.document_region] == [row["region"] for row in rows]
    assert view.document_subregion.tolist() == view.cell_subregion[view.document_cell].tolist()
    assert len(view.document_also) == len(rows)
    assert len(view.cell_region) == len(view.cell_keywords) == view.grid.rows * view.grid.cols
