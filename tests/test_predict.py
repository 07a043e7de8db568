"""New texts on a map that is already made."""

import numpy as np
import pandas
import pytest

from generator import Document, Prediction, UsageError, map_spec, map_table, map_texts
from tests.projects import articles
from tests.topics import topic_documents

KNOWN = [row["text"] for row in articles(20) if int(row["id"].partition("-")[2]) < 15]
NEW = {row["text"]: row["id"].partition("-")[0] for row in articles(20) if row["text"] not in KNOWN}
NOWHERE = Prediction(None, None, 0)
ODD = ["", "?!", "Renew your passport by post.", "東京の天気は晴れです。"]


def regions(predictions):
    return [one.region for one in predictions]


@pytest.fixture(scope="module")
def found():
    return map_texts(KNOWN, text={"semantic": False, "synonyms": {"violin": ["fiddle"]}})


def test_new_texts_find_their_region_or_none(found):
    before = found.rows()
    assert regions(found.predict(pandas.Series(list(NEW)))) == list(NEW.values())
    assert found.predict(ODD) == [NOWHERE] * 4
    assert found.predict(["Embassies renew passports, visas and permits at the corner counter daily."]) == [
        NOWHERE
    ]
    assert regions(found.predict([Document("a", "My fiddle", "")])) == ["violin"]
    assert (found.predict([]), found.rows()) == ([], before)


def test_a_text_between_two_regions_is_less_sure_and_none_depends_on_the_others(found):
    texts = ["flour yeast oven dough", "flour yeast galaxy orbit", *ODD]
    together = found.predict(texts)
    assert 1 >= together[0].confidence > together[1].confidence + 0.2
    assert together == [found.predict([text])[0] for text in texts]


def test_steps_decide_what_is_predicted(found):
    curated = found.delete("violin").merge("bread", "football", name="leisure")
    expected = {"violin": None, "telescope": "telescope"}
    assert regions(curated.predict(list(NEW))) == [expected.get(topic, "leisure") for topic in NEW.values()]
    assert curated.predict(["flour yeast oven"])[0].subregion == "bread"
    assert curated.predict(["bow sonata concert rosin and flour"]) == [NOWHERE]


@pytest.mark.parametrize("method", ["auto", "sano", "yasukawa"])
def test_a_maps_own_documents_are_predicted_where_they_are(method):
    documents = topic_documents()
    own = map_texts(documents, method=method)
    assert np.mean(own.to_frame().region == regions(own.predict(documents))) > 0.9


def test_a_built_map_keeps_its_names_and_its_files(project):
    project.run("build")
    files = {path: path.read_bytes() for path in project.root.glob("[mo]*/*") if path.is_file()}
    assert regions(map_spec(project.root / "queries/news.toml").predict(list(NEW))) == list(NEW.values())
    assert files
    assert all(path.read_bytes() == content for path, content in files.items())


def test_ready_vectors_overrule_the_words_in_the_map_and_for_new_texts():
    chance, side = np.random.default_rng(0), np.arange(len(KNOWN)) % 2
    vectors = np.eye(16)[side] + chance.normal(0, 0.18, (len(KNOWN), 16))
    own = map_table(pandas.DataFrame({"text": KNOWN}), embeddings=vectors)
    names = own.to_frame().region.tolist()
    assert names == names[:2] * 30
    assert regions(own.predict([KNOWN[0]] * 3, embeddings=[*np.eye(16)[:2], -np.ones(16)])) == [
        *names[:2],
        None,
    ]
    with pytest.raises(UsageError, match="has 2 numbers, and the others 16"):
        own.predict(["a"], embeddings=[[1, 0]])


def test_an_embedder_is_shown_new_texts_without_their_secrets():
    seen = []

    def embedder(texts):
        seen.extend(texts)
        return [
            [float("bread" in text or "bun" in text), float("bread" not in text and "bun" not in text)]
            for text in texts
        ]

    own = map_texts(KNOWN, embedder=embedder)
    assert regions(own.predict(["A bun for ann@example.org", ""])) == ["bread", None]
    assert not any("ann@" in text for text in seen)


@pytest.mark.parametrize("texts", ["one text", pandas.DataFrame({"text": ["a"]}), [3]])
def test_what_is_no_list_of_texts_is_refused(found, texts):
    with pytest.raises(UsageError, match="predict"):
        found.predict(texts)


def test_the_words_of_topics_count_as_on_the_map():
    topics = [
        {"name": "Sky", "words": ["comet", "drone"]},
        {"name": "Strings", "words": ["rosin", "payslip"], "hide": True},
    ]
    rows = [{"text": text, "side": "ab"[i % 2]} for i, text in enumerate(KNOWN)]
    own = map_table(rows, facets="side", topics=topics, text={"semantic": False})
    texts = ["flour yeast oven", "flour yeast oven drone", "drone", "flour yeast oven payslip"]
    assert regions(own.predict(texts)) == ["bread", "Sky", "Sky", None]
    assert own.apply("map:,.side,a").predict(["bow sonata concert melody and flour"]) == [NOWHERE]


def test_a_column_of_numbers_serves_as_examples():
    table = pandas.DataFrame({"id": range(len(KNOWN)), "text": KNOWN})
    own = map_table(table, topics=[{"name": "Sport", "examples": table.id[:3]}], text={"semantic": False})
    assert regions(own.predict(["goal striker referee"])) == ["Sport"]
