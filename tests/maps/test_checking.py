"""A name is checked whenever its documents change, and the names that people gave or deleted are kept so."""

import csv
from dataclasses import replace

import numpy as np
import pytest

from generator.export import as_csv, table_of
from generator.maps.names.coverage import coverage
from generator.steps import parse_step
from tests.topics import after, atlas_of, ids_by_region, reviews, topic_documents


def documents():
    """The third kind of bread never says "bread" or "oven", and only it says "ghost"."""
    made = topic_documents(45)
    for i in range(0, 45, 3):
        text = made[i].text.replace("bread", "the").replace("oven", "the")
        made[i] = replace(made[i], text=f"{text} ghost", facets={"kind": ("third",)})
    made[50] = replace(made[50], text=f"{made[50].text} ghost", facets={"kind": ("third",)})
    return [replace(one, text=one.text.replace("yeast", "bread")) for one in made]


@pytest.fixture(scope="module")
def atlas():
    return atlas_of(documents(), feedback={"variants": 0})


def places(view):
    return {place.keyword: place for region in view.regions for place in (region, *region.subregions)}


def region_of(view, id_):
    return places(view)[next(name for name, ids in ids_by_region(view).items() if id_ in ids)]


def test_a_name_is_mixed_for_as_long_as_it_is_untrue():
    texts = [row["text"] for row in reviews()]
    gifts = [i for i, text in enumerate(texts) if "gift" in text]
    for i in gifts[:6]:
        texts[i] = texts[i].replace("gift", "the") + " ghost and phantom"
    for i in (gifts[6], 0):
        texts[i] += " ghost"
    atlas, focus = atlas_of(texts, feedback={"variants": 0}), 'focus:"ghost"'

    def gift(*steps, name="gift"):
        place = places(after(atlas, *steps))[name]
        return place.mixed, place.coverage

    assert gift() == (False, pytest.approx(1 - 6 / len(gifts), abs=0.02))  # Near copies count once.
    assert gift(focus) == (True, pytest.approx(1 / 7, abs=0.03))
    assert gift(focus, 'delete:"phantom"') == (False, 1)
    assert gift("merge:Mine=gift", focus, name="Mine") == (False, 1)


@pytest.mark.parametrize(
    "steps", [['focus:"ghost"'], ["map:,.kind,third"], ['delete:"oven"', 'delete:"loaf"']]
)
def test_a_subset_shows_only_terms_that_its_documents_hold(atlas, steps):
    view = after(atlas, *steps)
    assert "oven" in region_of(after(atlas), "bread-0").terms
    for i, region in enumerate(view.regions):
        words = {
            w
            for d in view.documents[view.document_region == i]
            for w in view.corpus.documents[d].text.split()
        }
        shown = {region.companion, *region.terms, *view.cell_keywords[view.cell_region == i].ravel()}
        assert {word for term in shown for word in term.split()} <= words | {"Note", "note"}


def test_the_authors_steps_and_pins_count_coverage_again(atlas):
    before = region_of(after(atlas), "music-0")
    pins = {f"ocean-{i}": before.keyword for i in range(15)}
    pinned = places(after(atlas_of(documents(), feedback={"pins": pins})))[before.keyword]
    assert pinned.coverage == pytest.approx(before.coverage * 45 / 60)
    start = f'delete:"{before.keyword}"'
    assert before.keyword not in places(after(atlas_of(documents(), feedback={"start": start})))


def test_an_unnamed_merge_has_the_coverage_of_its_parts(atlas):
    a, b, c = (region_of(after(atlas), f"{topic}-1") for topic in ("bread", "music", "ocean"))
    merged = region_of(after(atlas, step := f"merge:{a.keyword},{b.keyword}"), "music-1")
    assert merged.coverage == pytest.approx((a.coverage + b.coverage) / 2) != 1
    nested = region_of(after(atlas, step, f"merge:{merged.keyword},{c.keyword}"), "music-1")
    assert nested.coverage == pytest.approx((a.coverage + b.coverage + c.coverage) / 3)


def test_a_merge_keeps_the_quotes_of_a_regions_name(atlas):
    a, b = (region_of(after(atlas), f"{topic}-1").keyword for topic in ("bread", "music"))
    assert f"{b} + 「天気」" in places(after(atlas, f"merge:「天気」={a}", f"merge:「天気」,{b}"))


def test_a_focus_keeps_the_names_that_were_given_and_those_that_were_deleted(atlas):
    region = region_of(after(atlas), "music-0")
    focus = f"focus:{region.keyword}"
    part = region.subregions[0].keyword
    ids = {atlas.view().corpus.documents[i].id for i in after(atlas, f"focus:{part}").documents}
    for follow in (atlas.view, atlas.authored_view):
        view = follow([parse_step(f"merge:Mine={part}"), parse_step(focus)])
        assert ids_by_region(view)["Mine"] == ids
    assert "Mine" not in places(after(atlas, f"merge:Mine={region.keyword}", "focus:Mine"))
    for name in places(after(atlas, focus)).keys() - {region.keyword}:
        view = after(atlas, f'delete:"{name}"', focus)
        assert name not in places(view)


def test_sano_counts_the_documents_that_hold_a_keyword():
    view = after(atlas_of(documents(), method="sano", map={"rows": 2, "cols": 2}, feedback={"variants": 0}))
    shares = set()
    for i, region in enumerate(view.regions):
        for j, place in [(None, region), *enumerate(region.subregions)]:
            inside = (view.document_region == i) & (j is None or view.document_subregion == j)
            texts = [view.corpus.documents[document].text.split() for document in view.documents[inside]]
            if texts and place.keyword.lower() != "note":
                shares.add(share := sum(place.keyword in text for text in texts) / len(texts))
                assert (place.coverage, place.mixed) == (pytest.approx(share), share < 1 / 3)
    assert len(shares) > 1


def test_csv_says_how_well_each_name_fits(atlas):
    view = after(atlas)
    [row] = [
        row
        for row in csv.DictReader(as_csv(table_of(atlas, view), view.corpus.documents).decode().splitlines())
        if row["id"] == "bread-1"
    ]
    assert (float(row["coverage"]), row["mixed"]) == (round(region_of(view, "bread-1").coverage, 4), "False")


def test_a_coverage_is_a_plain_number_whichever_way_of_counting_decides_it():
    for values in ([0.5, 0.5, 1], [1, 0, 0]):
        share = coverage(np.array(values, np.float32), np.array([0.1, 1, 1], np.float32))
        assert type(share) is float
