"""Training from cells that the documents had before: in the last view, or in the last build."""

from dataclasses import replace

import numpy as np

from generator.arrays import Flags, Floats, Ints
from generator.maps.grid import Grid
from generator.maps.labels import Groups
from generator.maps.methods.assembly import coloured_like
from generator.maps.methods.keywords.components import KeywordState
from generator.maps.methods.keywords.first_keywords import KeywordView, view_of
from generator.maps.som import training
from generator.maps.som.sparse_winners import next_winners
from generator.maps.view import Region
from generator.maps.warm_start import EarlierLayout, Names, known_cells, steady_grid
from generator.presets import Settings

_SIGMA = 1.5
_NARROW_SIGMA = 0.75  # a last sigma under this takes one more epoch to reach
_EPOCHS = 2
_MOSTLY_KNOWN = 0.85


def warm_trained(grid: Grid, state: KeywordState, cells: Ints, changed: Flags) -> tuple[Floats, Ints]:
    """Documents whose vectors have `changed` may go anywhere in the first epoch."""
    last = training.final_sigma(grid, len(cells))
    for epoch, sigma in enumerate(training.schedule(_SIGMA, last, _EPOCHS + (last < _NARROW_SIGMA))):
        prototypes = training.update(grid, state.vectors, state.weights, cells, sigma)
        cells = next_winners(grid, state.vectors, prototypes, cells, changed & (epoch == 0))
    return prototypes, cells


def with_stable_layout(view: KeywordView, earlier: EarlierLayout, settings: Settings) -> KeywordView:
    """After a small change cells keep their keywords. Otherwise the map is trained from the old cells."""
    grid = steady_grid(earlier.grid, view.grid, settings, 1)
    cells, painted = known_cells(earlier, view.documents, grid), _painted(earlier)
    leading = _leading_keywords(earlier.names, earlier.cells)
    as_before = leading == _leading_keywords(view.names, Groups(view.cell_region, view.cell_subregion))
    if cells is None or (as_before and grid == view.grid and np.array_equal(cells, view.document_cell)):
        return replace(view, regions=coloured_like(painted, view.grid, view.cell_region, view.regions))
    state, vectors = replace(view.state, prototypes=None), view.state.vectors.toarray()
    is_small = grid == earlier.grid and np.mean(cells >= 0) > _MOSTLY_KNOWN and not earlier.reshaped
    cells = training.place_beside(grid, vectors, cells)
    if not is_small:
        cells, leading = warm_trained(grid, state, cells, np.ones(len(cells), bool))[1], []
    cells = cells[view.corpus.originals(view.documents)]
    prototypes = training.update(grid, vectors, state.weights, cells, training.final_sigma(grid, len(cells)))
    kept = view_of(view.corpus, view.documents, grid, state, (prototypes, cells), painted, leading)
    return replace(kept, steps=view.steps)


def _painted(earlier: EarlierLayout) -> list[Region]:
    return [Region(names.keyword, colour=c) for names, c in zip(earlier.names, earlier.colours, strict=True)]


def _leading_keywords(names: tuple[Names, ...], cells: Groups) -> list[tuple[str, ...]]:
    places = zip(cells.region.tolist(), cells.subregion.tolist(), strict=True)
    return [(names[r].keyword, *names[r].subregions[s : s + 1]) for r, s in places]
