"""What every method must do, checked through the protocol alone."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from generator.errors import UsageError
from generator.maps.feedback.next_view import first_view, next_view
from generator.maps.labels import Groups
from generator.maps.methods import METHODS, method_for
from generator.maps.warm_start import EarlierLayout
from generator.presets import PRESETS
from generator.steps import fold, parse_step
from tests.topics import corpus_of, topic_documents


@cache
def mapped(preset):
    method = method_for(PRESETS[preset])
    return method, first_view(method, corpus_of(topic_documents(), method=preset))


class Steps:
    def __init__(self, preset):
        self.method, self.first = mapped(preset)
        largest = np.argsort(-np.bincount(self.first.document_region), kind="stable")
        self.a, self.b = (self.first.regions[i].keyword for i in largest[:2])

    def take(self, step):
        return next_view(self.method, self.first, parse_step(step))

    def cells(self, view, keyword):
        return np.count_nonzero(
            view.cell_region == self.method.target(view, fold(keyword), in_quotes=False).region
        )

    def documents(self, keyword):
        return set(
            self.first.documents[
                self.method.target(self.first, fold(keyword), in_quotes=False).documents(self.first)
            ]
        )


@pytest.fixture(params=PRESETS)
def steps(request):
    return Steps(request.param)


def test_the_presets_reach_every_method():
    assert {settings.regions for settings in PRESETS.values()} == METHODS.keys()


def test_a_new_map_holds_every_document_and_fits_them(steps):
    view = steps.first
    assert view.documents.tolist() == list(range(144))
    assert set(view.cell_region) == set(range(len(view.regions)))
    quantization, topographic = steps.method.errors(view)
    shuffled = replace(view, document_cell=np.random.default_rng(0).permutation(view.document_cell))
    assert quantization < 0.8 * steps.method.errors(shuffled)[0]
    assert topographic < 0.5


def test_a_hidden_keyword_names_nothing(steps):
    first = steps.first
    view = steps.method.new_map(first.corpus, first.documents, first.grid, (steps.a,), None)
    assert steps.method.target(view, fold(steps.a), in_quotes=False) is None
    assert steps.a not in view.cell_keywords


def test_an_earlier_layout_decides_the_orientation(steps):
    first = steps.first
    turned = first.grid.size - 1 - first.document_cell
    cells = Groups(first.cell_region[::-1], first.cell_subregion[::-1])
    colours = tuple(region.colour for region in first.regions)
    earlier = EarlierLayout(first.grid, turned, cells, first.names, colours, changed=True, reshaped=True)
    view = steps.method.with_stable_layout(first, earlier)
    assert np.median(first.grid.distance(turned, view.document_cell)) <= 2


def test_enlarge_gains_cells_and_loses_no_document(steps):
    view = steps.take(f"enlarge:{steps.a}")
    assert steps.cells(view, steps.a) > steps.cells(steps.first, steps.a)
    assert np.array_equal(view.documents, steps.first.documents)


def test_delete_takes_the_region_and_spares_other_topics(steps):
    view, going = steps.take(f"delete:{steps.a}"), steps.documents(steps.a)
    if steps.method.takes_holders(parse_step(f"delete:{steps.a}"), ()):
        going = {i for i, document in enumerate(view.corpus.documents) if steps.a in document.text}
    assert going.isdisjoint(view.documents)
    assert len(view.documents) >= 120
    with pytest.raises(UsageError, match="no region or term"):
        next_view(steps.method, view, parse_step(f"focus:{steps.a}"))


def test_merge_leaves_one_region_under_the_new_name(steps):
    view = steps.take(f"merge:Both={steps.a},{steps.b}")
    keywords = {region.keyword for region in view.regions}
    assert keywords & {"Both", steps.a, steps.b} == {"Both"}
    assert np.array_equal(view.documents, steps.first.documents)


def test_focus_maps_just_the_region_on_a_smaller_grid(steps):
    view = steps.take(f"focus:{steps.a}")
    assert set(view.documents) == steps.documents(steps.a)
    assert view.grid.size < steps.first.grid.size


def test_a_step_leaves_its_view_as_it_was(steps):
    before = steps.method.errors(steps.first), steps.first.document_cell.tolist()
    for kind in ("enlarge", "delete", "focus"):
        steps.take(f"{kind}:{steps.a}")
    steps.take(f"merge:{steps.a},{steps.b}")
    assert (steps.method.errors(steps.first), steps.first.document_cell.tolist()) == before
