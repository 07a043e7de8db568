import io
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from generator.documents import Collection
from generator.errors import SomsiteError, UsageError
from generator.runtime import Runtime
from generator.runtime.progress import Reporter
from generator.steps import Step
from tests.topics import after, atlas_of, ids_by_region, topic_documents


def test_single_steps_are_always_precomputed():
    variants = atlas_of(topic_documents(), feedback={"variants": 0}).variants()
    first = variants.views[0]
    steps = {step for _, step in variants.moves}
    assert {
        Step(kind, (r.keyword,)) for r in first.regions for kind in ("enlarge", "delete", "focus")
    } <= steps
    touching = first.grid.adjacency(first.cell_region, len(first.regions))
    assert sum(step.kind == "merge" for step in steps) == touching.sum() / 2
    assert len(variants.views) == len(steps) + 1


def test_subregions_and_then_deeper_focuses_fill_the_total():
    variants = atlas_of(topic_documents(60), feedback={"variants": 110}).variants()
    parts = [part for region in variants.views[0].regions for part in region.subregions]
    assert all((0, Step("focus", (part.keyword,))) in variants.moves for part in parts)
    chains = {tuple(step.kind for step in view.steps) for view in variants.views if len(view.steps) > 1}
    assert ("focus", "focus") in chains
    assert {kind for chain in chains for kind in chain} == {"focus"}
    assert len(variants.views) <= 110


def test_a_focus_depends_only_on_its_documents_and_not_on_what_was_asked_before():
    built, fresh = atlas_of(topic_documents(60)), atlas_of(topic_documents(60))
    deepest = max(built.variants().views, key=lambda view: len(view.steps))
    other = next(r.keyword for r in fresh.view().regions if r.keyword != deepest.steps[0].keyword)
    view = fresh.view([Step("delete", (other,)), *deepest.steps])
    assert view.regions == deepest.regions
    assert np.array_equal(view.document_cell, deepest.document_cell)


def test_a_named_view_does_not_repeat_the_end_of_start():
    a, b, *_ = ids_by_region(atlas_of(topic_documents()).view())
    views = [{"title": "Mine", "steps": [f"delete:{a}", f"delete:{b}"]}]
    atlas = atlas_of(topic_documents(), feedback={"start": f"delete:{a}", "views": views, "variants": 0})
    assert atlas.variants().named == (("Mine", (Step("delete", (b,)),)),)


def test_start_comes_before_the_first_view_and_named_views_after_it():
    a, b, *_ = ids_by_region(atlas_of(topic_documents()).view())
    feedback = {"start": [f"delete:{a}"], "views": [{"title": "Mine", "steps": [f"merge:x={b.upper()}"]}]}
    variants = atlas_of(topic_documents(), feedback={**feedback, "variants": 0}).variants()
    assert len(variants.views[0].documents) == 120
    ((title, (step,)),) = variants.named
    assert title == "Mine"
    assert "x" in ids_by_region(variants.views[variants.moves[0, step]])


def test_a_kept_step_that_no_longer_fits_names_its_key():
    with pytest.raises(UsageError, match=r"feedback\.start: delete:zeppelin"):
        atlas_of(topic_documents(), feedback={"start": ["delete:zeppelin"]}).view()


@pytest.mark.parametrize("method", ["auto", "sano"])
def test_pages_that_a_requery_finds_again_stay_near_their_cells(method):
    found = tuple(replace(document, queries=("q",)) for document in topic_documents())
    settings = {"source": {"type": "wikipedia"}, "query": "q", "feedback": {"requery": True}}
    atlas = atlas_of(found, lambda _excluded: Collection(found), method=method, **settings)
    first, view = atlas.view(), after(atlas, "delete:rocket")
    assert view.corpus is not first.corpus
    assert np.median(view.grid.distance(first.document_cell[view.documents], view.document_cell)) <= 2


def searching_atlas(search_again, stream):
    found = [replace(document, queries=("q",)) for document in topic_documents(10)]
    settings = {"source": {"type": "wikipedia"}, "query": "q", "feedback": {"requery": True}}
    return atlas_of(found, search_again, Runtime(Path(), reporter=Reporter(stream)), **settings)


def test_requery_refills_the_map_at_the_announced_cost():
    asked, stream = [], io.StringIO()

    def search_again(excluded):
        asked.append(excluded)
        return Collection(
            tuple(replace(d, id=f"new-{d.id}", queries=("q",)) for d in topic_documents(12, seed=1))
        )

    atlas = searching_atlas(search_again, stream)
    atlas.variants()
    keywords = list(ids_by_region(atlas.view()))
    assert sorted(asked) == sorted((keyword,) for keyword in keywords)
    assert f"up to {len(asked)} searches" in stream.getvalue()
    view = after(atlas, f"delete:{keywords[0]}")
    left = [view.corpus.documents[page] for page in view.documents]
    assert len(left) >= 60
    assert all(d.id.startswith("new-") and keywords[0] not in d.text.split() for d in left)


def test_a_failed_requery_still_deletes():
    def search_again(_excluded):
        raise SomsiteError("the service is down")

    atlas = searching_atlas(search_again, stream := io.StringIO())
    assert len(after(atlas, f"delete:{atlas.view().regions[0].keyword}").documents) == 50
    assert "the service is down" in stream.getvalue()
