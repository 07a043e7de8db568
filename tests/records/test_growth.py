"""A map that is built again keeps to its record."""

import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generator.page.payload import page_data
from tests.records.rebuilds import Rebuilds, cells_of, places_of, topics_of
from tests.topics import TOPICS, after, ids_by_region, topic_documents

METHODS = ["auto", "sano", "yasukawa"]
DOCUMENTS = random.Random(0).sample(topic_documents(), 144)


def median_move(before, now):
    old, new = cells_of(before), cells_of(now)
    return np.median(
        [
            now.grid.distance(*(np.dot(at[i], [now.grid.cols, 1]) for at in (old, new)))
            for i in old
            if i in new
        ]
    )


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("sizes", [(137, 144), (130, 136), (144, 137)])
def test_a_few_more_or_fewer_leave_the_others_as_they_were(method, sizes):
    site = Rebuilds(method=method)
    before, now = (site.build(DOCUMENTS[:size]).view() for size in sizes)
    old, new = places_of(before), places_of(now)
    assert len(new) == sizes[1]
    assert all(old[i] == new[i] for i in old.keys() & new.keys())
    assert median_move(before, now) == 0
    assert method == "sano" or all(len(topics) == 1 for topics in topics_of(now).values())


def test_a_build_with_no_change_keeps_weak_names_and_hidden_subregions_as_they_were():
    chooser, words = random.Random(0), [f"{a}{b}ox" for a in "bcdfghjklm" for b in "aeiou"]
    vague = [" and the ".join(chooser.sample(words, 4)) for _ in range(120)]
    site = Rebuilds(feedback={"variants": 10})
    regions = site.build([*vague, *DOCUMENTS]).view().regions
    assert any(part.mixed for region in regions for part in (region, *region.subregions))
    site.settings["feedback"]["start"] = f"delete:{regions[-1].keyword}"
    for texts in (vague[:110], vague):
        assert site.build([*texts, *DOCUMENTS]).record == site.build([*texts, *DOCUMENTS]).record


def test_a_focus_keeps_its_names():
    site = Rebuilds()
    before, now = site.build(DOCUMENTS[:137]), site.build(DOCUMENTS)
    for region in before.view().regions:
        old, new = (places_of(after(atlas, f"focus:{region.keyword}")) for atlas in (before, now))
        assert all(old[i][0] == new[i][0] for i in old)


def test_the_grid_grows_by_one_at_a_time():
    documents, site = random.Random(0).sample(topic_documents(40), 240), Rebuilds()
    views = [site.build(documents[:size]).view() for size in range(120, 241, 12)]
    assert (views[0].grid.rows, views[-1].grid.rows) == (11, 14)
    assert max(map(median_move, views, views[1:])) <= 1
    assert all(view.grid.patches(view.cell_region)[0] == 6 for view in views)


@pytest.mark.parametrize("at_a_time", [12, 1])
def test_a_new_topic_gets_a_region_while_the_others_stay(at_a_time):
    old, new, site = topic_documents(30, list(TOPICS)[:4]), topic_documents(12, ["ocean"]), Rebuilds()
    before = places_of(site.build(old).view())
    for count in range(at_a_time, 13, at_a_time):
        view = site.build(old + new[:count]).view()
    assert before.items() <= places_of(view).items()
    assert {document.id for document in new} in ids_by_region(view).values()


def test_a_map_that_outgrows_its_regions_is_reorganised_and_says_so():
    site = Rebuilds()
    site.build(DOCUMENTS[:8])
    grown = site.build(DOCUMENTS)
    assert sorted(map(len, ids_by_region(grown.view()).values())) == [24] * 6
    assert "reorganised" in grown.changes[0]


def test_a_changed_setting_takes_effect_and_carries_the_rest_over():
    site = Rebuilds()
    before = site.build(DOCUMENTS).view()
    dropped = before.regions[0].keyword
    atlas = site.build(DOCUMENTS, text={"stop_words": [dropped]})
    kept = {(region.keyword, region.colour) for region in atlas.view().regions}
    assert kept >= {(region.keyword, region.colour) for region in before.regions[1:]}
    assert dropped not in dict(kept)
    assert median_move(before, atlas.view()) <= 2
    assert "a setting has changed" in atlas.changes[0]
    assert len(site.build(DOCUMENTS, map={"region_count": 3}).view().regions) == 3
    assert site.build(DOCUMENTS, map={"rows": 7, "cols": 9}).view().grid.size == 63


@pytest.mark.parametrize("method", ["auto", "sano"])
def test_remap_and_another_seed_start_the_layout_afresh(method):
    site = Rebuilds(method=method)
    site.build(DOCUMENTS[:100])
    assert cells_of(site.build(DOCUMENTS, remap=True).view()) == cells_of(
        Rebuilds(method=method).build(DOCUMENTS).view()
    )
    before = site.build(DOCUMENTS).view()
    assert (
        median_move(before, site.build(DOCUMENTS, map={"seed": 5, "training": "online", "epochs": 2}).view())
        > 1
    )


def test_a_corrected_document_stays_and_a_rewritten_one_moves():
    documents, site = topic_documents(), Rebuilds()
    before = site.build(documents).view()
    documents[0] = replace(documents[0], text=documents[0].text + " window")
    documents[1] = replace(documents[1], text=topic_documents(seed=1)[-1].text)
    atlas = site.build(documents)
    old, new = cells_of(before), cells_of(atlas.view())
    assert {i for i in old if old[i] != new[i]} == {documents[1].id}
    assert places_of(atlas.view())[documents[1].id][0] == places_of(before)[documents[-1].id][0]
    assert atlas.edition.new == {documents[1].id}


def test_a_table_that_is_replaced_inherits_nothing_by_its_row_numbers():
    site = Rebuilds()
    site.build([document.text for document in DOCUMENTS])
    others = random.Random(1).sample(topic_documents(seed=1), 144)
    regions = ids_by_region(site.build([document.text for document in others]).view()).values()
    assert [len({others[int(row)].id.split("-")[0] for row in rows}) for rows in regions] == [1] * 6


def test_rows_that_shift_are_still_the_same_documents():
    texts, site = [document.text for document in DOCUMENTS], Rebuilds()
    before, atlas = cells_of(site.build(texts[1:]).view()), site.build(texts)
    assert all(cells_of(atlas.view())[str(int(i) + 1)] == cell for i, cell in before.items())
    assert atlas.edition.new == {"0"}


def test_what_is_new_stays_so_until_more_comes():
    site = Rebuilds()
    assert not site.build(DOCUMENTS[:140]).edition.new
    for documents in (DOCUMENTS[:142], DOCUMENTS[:142], DOCUMENTS[1:142]):
        assert site.build(documents).edition.new == {document.id for document in DOCUMENTS[140:142]}
    assert site.build(DOCUMENTS[1:143]).edition.new == {DOCUMENTS[142].id}


@settings(derandomize=True, database=None, max_examples=8, deadline=None)
@given(
    st.sampled_from(METHODS),
    st.sampled_from([None, 3]),
    st.sampled_from(["delete", "enlarge", "focus", "merge:Mine=", None]),
    st.lists(st.tuples(st.integers(0, 20), st.integers(40, 144)), min_size=1, max_size=3),
)
def test_a_build_with_no_change_gives_the_same_page_and_record(method, side, kind, spans):
    site = Rebuilds(method=method, map={"rows": side, "cols": side}, feedback={"variants": 10})
    for number, (start, end) in enumerate(spans):
        documents = [*DOCUMENTS[start:end], "n/a"]
        if kind and not number:
            view = site.build(documents).view()
            keyword = view.regions[np.bincount(view.document_region).argmax()].keyword
            site.settings["feedback"]["start"] = f"{kind}{':' * kind.isalpha()}{keyword}"
        first, again = site.build(documents), site.build(documents)
        assert again.record == first.record
        assert page_data(again) == page_data(first)


def test_newcomers_that_do_not_belong_together_cost_no_fresh_map(monkeypatch):
    documents, site = topic_documents(40), Rebuilds()
    site.build([one for i, one in enumerate(documents) if i % 20]).view()
    monkeypatch.delattr("generator.maps.regions.discovery.Survey.fresh_leaves")
    view = site.build(documents).view()
    assert len(view.documents) == len(documents)
    assert all(len(topics) == 1 for topics in topics_of(view).values())
