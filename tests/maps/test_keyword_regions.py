"""How many regions `sano` finds, and which terms may not name them."""

from dataclasses import replace

import numpy as np
import pytest

from generator.errors import UsageError
from generator.steps import parse_step
from tests.records.rebuilds import Rebuilds
from tests.topics import after, atlas_of, ids_by_region, loose_documents, topic_documents


def assert_about_the_papers_regions(view):
    sizes = np.bincount(view.document_region, minlength=len(view.regions))
    assert 15 <= len(sizes) <= 35
    assert sizes.min() > 0
    assert np.count_nonzero(sizes == 1) <= 0.02 * sizes.sum()


@pytest.mark.parametrize("training", ["batch", "online"])
def test_400_documents_give_about_the_papers_regions_also_after_steps(training):
    atlas = atlas_of(loose_documents(), method="sano", language="en", map={"training": training})
    assert_about_the_papers_regions(atlas.view())
    a, b, *_ = sorted(regions := ids_by_region(atlas.view()), key=lambda keyword: -len(regions[keyword]))
    for step in (f"enlarge:{a}", f"delete:{a}", f"merge:{a},{b}"):
        assert_about_the_papers_regions(atlas.authored_view([parse_step(step)]))


@pytest.mark.parametrize("new", [20, 120])
def test_so_does_a_rebuild(new):
    site = Rebuilds(method="sano", language="en", feedback={"variants": 0})
    site.build(loose_documents(520)[:400])
    assert_about_the_papers_regions(site.build(loose_documents(520)[new : 400 + new]).view())


def with_film(documents, chosen):
    return [replace(d, text=d.text + " the film" * 12) if chosen(i) else d for i, d in enumerate(documents)]


def test_a_term_that_leads_most_documents_names_no_cell():
    atlas = atlas_of(with_film(topic_documents(), lambda i: i % 3), method="sano")
    assert "film" not in atlas.view().cell_keywords
    assert len(atlas.view().regions) >= 6
    with pytest.raises(UsageError, match="subject that most of its documents share"):
        atlas.authored_view([parse_step("enlarge:film")])


@pytest.mark.parametrize("steps", [["focus:film"], ["merge:cinema=film,rocket", "focus:cinema"]])
def test_a_focus_is_divided_by_other_terms_than_its_keyword(steps):
    atlas = atlas_of(with_film(topic_documents(), lambda i: i < 48), method="sano")
    assert len(ids_by_region(atlas.view())["film"]) == 48
    view = atlas.authored_view([parse_step(step) for step in steps])
    assert not np.isin(view.cell_keywords, ["film", "cinema"]).any()
    assert all(len({id.split("-")[0] for id in ids}) == 1 for ids in ids_by_region(view).values())


def test_a_focus_on_documents_that_hold_only_the_keyword_keeps_it():
    atlas = atlas_of(["the film", "a film", "rocket launch", "rocket orbit"], method="sano")
    assert ids_by_region(after(atlas, "focus:film")) == {"film": {"0", "1"}}
