from contextlib import suppress
from functools import cache
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generator.errors import UsageError
from generator.maps.feedback.plan import region_steps
from generator.steps import KINDS, Step, fold, parse_step
from tests.topics import (
    COMMON,
    after,
    atlas_of,
    cells_by_region,
    ids_by_region,
    loose_documents,
    topic_documents,
)


@cache
def atlas(method="auto", side=None):
    return atlas_of(topic_documents(), method=method, map={"rows": side, "cols": side})


def authored(*steps):
    return atlas("sano").authored_view([parse_step(step) for step in steps])


def assert_bearings_kept(view, *changed):
    first = atlas().view()
    others = {(r.keyword, r.colour) for r in first.regions if r.keyword not in changed}
    assert others <= {(r.keyword, r.colour) for r in view.regions}
    still = np.array([view.regions[i].keyword in dict(others) for i in view.document_region])
    assert np.median(view.grid.distance(first.document_cell[view.documents], view.document_cell)[still]) <= 2


def test_enlarge_gives_a_region_cells_and_keeps_its_pages():
    first = atlas().view()
    for keyword, cells in cells_by_region(first).items():
        view = after(atlas(), f"enlarge:{keyword.upper()}")
        assert cells_by_region(view)[keyword] > 1.3 * cells
        assert ids_by_region(view) == ids_by_region(first)
        assert_bearings_kept(view, keyword)


def test_delete_removes_exactly_the_regions_pages_and_its_name():
    before = ids_by_region(atlas().view())
    for keyword in before:
        view = after(atlas(), f"delete:{keyword}")
        assert ids_by_region(view) == {other: ids for other, ids in before.items() if other != keyword}
        assert keyword not in view.cell_keywords
        assert_bearings_kept(view, keyword)


def test_merge_makes_one_patch_even_of_distant_regions():
    before = ids_by_region(atlas().view())
    for a, b in combinations(before, 2):
        view = after(atlas(), f"merge:Both={a},{b}")
        assert ids_by_region(view)["Both"] == before[a] | before[b]
        assert view.grid.patches(view.cell_region)[0] == len(before) - 1
        assert_bearings_kept(view, a, b)


def test_a_merge_of_one_keyword_renames():
    first = atlas().view()
    view = after(atlas(), f"merge:Mine={first.regions[0].keyword}")
    assert view.regions[0].keyword == "Mine"
    assert (view.document_cell == first.document_cell).all()
    with pytest.raises(UsageError, match="already called"):
        after(atlas(), f"merge:{first.regions[1].keyword}={first.regions[0].keyword}")


def test_focus_maps_exactly_the_regions_pages_anew():
    for keyword, ids in ids_by_region(atlas().view()).items():
        view = after(atlas(), f"focus:{keyword}")
        assert set.union(*ids_by_region(view).values()) == ids
        assert view.grid.size == 25
        assert len(view.regions) > 1
        assert keyword not in ids_by_region(view)


def test_a_focus_is_never_coarser_than_the_subregions_that_were_seen():
    whole = atlas_of(loose_documents())
    for seen in whole.view().regions[:8]:  # These are the eight topics; small regions may follow.
        assert len(after(whole, f"focus:{seen.keyword}").regions) >= len(seen.subregions) > 3


@pytest.mark.parametrize("method", ["auto", "sano"])
def test_a_plain_term_stands_for_the_pages_that_contain_it(method):
    view = after(atlas(method), "delete:Window")
    assert {view.corpus.documents[page].id for page in view.documents} == {
        document.id for document in topic_documents() if "window" not in document.text
    }
    assert "window" not in view.cell_keywords


def test_a_word_between_dots_is_contained():
    view = after(atlas_of(["tea in the UK", "see locale.uk", "coffee"], method="sano"), "delete:uk")
    assert view.documents.tolist() == [2]


def test_two_spellings_of_one_keyword_are_no_merge():
    with pytest.raises(UsageError, match="nothing to merge"):
        after(atlas_of(["the rocket", "two rockets"]), "merge:rocket,rockets")


def test_sano_enlarge_multiplies_the_component_by_w():
    first, view = atlas("sano").view(), authored("enlarge:rocket")
    column = list(first.corpus.names[first.state.terms]).index("rocket")
    before, now = first.state.vectors.toarray(), view.state.vectors.toarray()
    r = first.grid.distance(first.document_cell, first.document_cell[before[:, column].argmax()])
    before[:, column] *= [[5, 3, 2, 1.5][d] if d < 4 else 1 + 0.5 ** (d - 2) for d in r]
    np.testing.assert_allclose(now, before, rtol=1e-6)


def test_sano_merge_sums_components_and_outlives_later_steps():
    first, view = atlas("sano").view(), authored("merge:baking=flour,dough,yeast")
    assert view.state.vectors.shape[1] == first.state.vectors.shape[1] - 2
    np.testing.assert_allclose(view.state.vectors.sum(axis=1), first.state.vectors.sum(axis=1), rtol=1e-5)
    later = ids_by_region(authored("merge:baking=flour,dough,yeast", "delete:rocket"))
    assert len(later["baking"]) > 20


def test_an_unknown_keyword_names_the_nearest():
    keyword = atlas().view().regions[0].keyword
    with pytest.raises(UsageError, match=f"nearest are {keyword}"):
        after(atlas(), f"delete:{keyword}xx")


@pytest.mark.parametrize("method", ["auto", "sano"])
def test_a_step_that_would_leave_nothing_says_so(method):
    with pytest.raises(UsageError, match="leave no document"):
        after(atlas_of(["bread and butter", "bread and jam"], method=method), "delete:bread")


@settings(derandomize=True, database=None, max_examples=150, deadline=None)
@given(st.sampled_from(["auto", "sano", "yasukawa"]), st.sampled_from([None, None, 2, 4]), st.data())
def test_any_chain_keeps_each_page_in_one_cell_and_region(method, side, data):
    steps, view = [], atlas(method, side).view()
    for _ in range(4):
        parts = [part for region in view.regions for part in (region, *region.subregions)]
        names = st.sampled_from(sorted({name for p in parts for name in (p.keyword, *p.terms[:2]) if name}))
        kind = data.draw(st.sampled_from(KINDS))
        keywords = data.draw(st.lists(names, min_size=1, max_size=3 if kind == "merge" else 1))
        step = Step(kind, tuple(keywords), data.draw(names | st.just("new")) if kind == "merge" else "")
        with suppress(UsageError):
            view = atlas(method, side).view([*steps, step])
            steps.append(step)
        assert len(set(view.documents)) == len(view.document_cell) == len(view.document_also) > 0
        assert set(view.document_cell) <= set(range(view.grid.size))
        assert set(view.cell_region) == set(range(len({fold(region.keyword) for region in view.regions})))
        for i, region in enumerate(view.regions):
            assert set(view.cell_subregion[view.cell_region == i]) == (
                set(range(len(region.subregions))) or {-1}
            )
            assert set(region.typical) <= set(view.documents[view.document_region == i])
        if method != "sano":
            keywords = [
                fold(part.keyword) for region in view.regions for part in (region, *region.subregions)
            ]
            assert len(set(keywords)) == len(keywords)
            assert (
                view.grid.patches(view.cell_region)[0] == len(view.regions) == len(set(view.document_region))
            )


def test_a_word_that_two_languages_stem_differently_is_one_keyword():
    english = [f"The phone and the {word} are what you need with this phone." for word in COMMON * 3]
    german = "Das Phone ist nicht mehr mit dem Netz verbunden, und wir wissen auch nicht, warum das so ist. "
    mixed = atlas_of([*english, german * 2, *topic_documents(6)], method="sano")
    view = mixed.view()
    assert [name.lower() for name in view.corpus.names[view.corpus.spread > 0]].count("phone") == 2
    assert len(after(mixed, "delete:phone").documents) == len(view.documents) - len(english) - 1
    assert len(mixed.authored_view([parse_step("enlarge:phone")]).documents) == len(view.documents)


def test_of_many_merges_those_of_the_largest_regions_are_planned():
    view = atlas("sano").view()
    size = {keyword: len(ids) for keyword, ids in ids_by_region(view).items()}
    every, few = ({step for step in region_steps(view, most) if step.kind == "merge"} for most in (999, 5))
    smaller = {step: min(map(size.get, step.keywords)) for step in every}
    assert len(few) == 5 < len(every)
    assert min(map(smaller.get, few)) >= max(map(smaller.get, every - few))
