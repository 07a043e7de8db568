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


def test_subregions_and_then_chains_fill_the_total():
    variants = atlas_of(topic_documents(), feedback={"variants": 150}).variants()
    assert len(variants.views) == 150
    parts = [part for region in variants.views[0].regions for part in region.subregions]
    assert all((0, Step("focus", (part.keyword,))) in variants.moves for part in parts)
    kinds = {tuple(step.kind for step in view.steps) for view in variants.views}
    assert {("focus", "focus"), ("delete", "delete")} <= kinds


def test_chains_that_mean_the_same_are_one_variant():
    atlas = atlas_of(topic_documents())
    moves = atlas.variants().moves
    a, b = (Step("delete", (region.keyword,)) for region in atlas.view().regions[:2])
    assert moves[moves[0, a], b] == moves[moves[0, b], a]
    fresh = atlas_of(topic_documents())
    assert np.array_equal(fresh.view([b, a]).document_cell, atlas.view([a, b]).document_cell)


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


def test_a_kept_step_that_falls_back_to_a_plain_term_says_which_region_has_it():
    region = atlas_of(topic_documents()).view().regions[0]
    runtime = Runtime(Path(), reporter=Reporter(stream := io.StringIO()))
    atlas_of(topic_documents(), runtime=runtime, feedback={"start": f"delete:{region.companion}"}).view()
    assert f"the nearest are {region.keyword}" in stream.getvalue()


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
