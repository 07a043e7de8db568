"""Whole maps of real or natural texts, which notice when regions or names get worse."""

import random
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from generator.maps.labels import Groups
from generator.maps.names.description import describe_regions
from generator.runtime import Runtime
from generator.sources import collect
from tests.records.rebuilds import Rebuilds, ids_of
from tests.topics import after, atlas_of, ids_by_region, spec_of

MODULES = ("cluster", "datasets", "linear_model", "metrics", "model_selection", "preprocessing")


def test_the_regions_of_scikit_learns_documentation_follow_its_modules(tmp_path):
    spec = spec_of(source={"type": "python", "packages": [f"sklearn.{name}" for name in MODULES]})
    view = atlas_of(collect(spec, Runtime(tmp_path)).documents, language="en").view()
    modules = [id_.split(".")[1] for id_ in ids_of(view)]
    assert adjusted_rand_score(modules, view.document_region) > 0.38
    assert np.mean([view.regions[region].mixed for region in view.document_region]) < 0.1


SENTENCES = {
    "sport": (
        ["The striker", "The goalkeeper", "The sprinter", "The batsman", "The tennis ace", "The golfer"],
        ["won the match", "lost the final", "broke the record", "lifted the trophy", "beat the champion"],
    ),
    "food": (
        ["The chef", "My aunt", "The baker", "A waiter", "The cook", "Our host"],
        ["roasted a chicken", "stirred the soup", "fried some onions", "served a salad", "boiled the pasta"],
    ),
    "haskell": (
        [
            "Haskell monads",
            "Haskell functors",
            "Haskell lists",
            "Haskell types",
            "Haskell folds",
            "Haskell IO",
        ],
        ["do not compile", "give a type error", "run slowly", "need recursion", "leak memory"],
    ),
    "parish": (
        ["The vicar", "The bishop", "The choir", "A priest", "The congregation", "A monk"],
        ["prayed at the altar", "read the gospel", "sang a hymn", "praised the Lord", "blessed the chapel"],
    ),
}
PLACES = ["on Monday", "last week", "once again", "this morning", "at last", "yesterday", "in June"]
TOPICS = [topic for topic in SENTENCES for _ in range(30)]
TEXTS = [
    f"{who} {what} {random.Random(who + what).choice(PLACES)}"
    for whos, whats in SENTENCES.values()
    for who in whos
    for what in whats
]


def names(view):
    return {TOPICS[min(map(int, ids))]: name for name, ids in ids_by_region(view).items()}


@pytest.fixture
def site(english_model):
    return Rebuilds(map={"region_count": 4})


def test_a_heading_names_what_the_documents_do_not_say_and_their_own_term_stays(site):
    found = names(site.build(TEXTS).view())
    assert (found["sport"], found["haskell"]) == ("sports", "Haskell")
    assert found["food"] in ("food", "cooking")


def test_a_religion_is_no_heading_for_documents_that_do_not_say_so(site, monkeypatch):
    assert site.build(TEXTS).view().corpus.name_vectors.must_be_said >= {"religion", "crime"}
    # These texts never say "sports" either, and that heading is otherwise sure to be chosen.
    monkeypatch.setattr("generator.text.meaning.names._MUST_BE_SAID", ("sports",))
    assert names(site.build(TEXTS, remap=True).view())["sport"] != "sports"


def test_outside_english_a_subregion_takes_no_heading_that_none_of_it_says(site):
    corpus = site.build(TEXTS).view().corpus
    topic = np.array([list(SENTENCES).index(TOPICS[int(document.id)]) for document in corpus.documents])
    rows, groups = np.arange(len(topic)), Groups(topic // 2, topic % 2)

    def keywords(language):
        _, regions = describe_regions(
            replace(corpus, language=language), rows, np.eye(4)[topic], groups, (), by_documents=True
        )
        return {part.keyword for region in regions for part in region.subregions}

    assert "sports" in keywords("en") - keywords("de")


def test_headings_are_shown_in_the_language_of_the_page(site):
    assert names(site.build(TEXTS, page={"language": "ja"}).view())["sport"] == "スポーツ"


def test_a_region_under_a_heading_still_answers_to_its_terms(site):
    view = site.build(TEXTS).view()
    region = next(region for region in view.regions if region.keyword == "sports")
    for term in (*region.aliases, next(term for term in region.terms if term not in view.folded_names)):
        curated = Rebuilds(map={"region_count": 4}, feedback={"start": f"delete:{term}", "variants": 0})
        assert {TOPICS[int(i)] for i in ids_of(curated.build(TEXTS).view())} == {"food", "haskell", "parish"}


def test_a_name_that_is_no_longer_true_gives_way_and_still_leads_to_its_region(site):
    former = names(site.build(TEXTS, text={"semantic": False}).view())["sport"]
    atlas = site.build(TEXTS)
    assert names(atlas.view())["sport"] == "sports" != former
    assert {TOPICS[int(i)] for i in ids_of(after(atlas, f"focus:{former}"))} == {"sport"}
