"""Training from nothing, or from the cells that the documents had in the last view or the last build."""

import math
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

_SETTLING_EPOCHS, _STEP_EPOCHS = 4, 2
_MOSTLY_KNOWN = 0.85


def last_sigma(grid: Grid) -> float:
    """The neighbourhood's last width, which decides how many regions there are.

    Under a narrow one, each cell takes the keyword of its own document. This one gives about as many regions
    as the paper has on its grid of 20 by 20, and grows more slowly than the grid, so a larger map has more.
    """
    return math.sqrt(math.sqrt(grid.size)) / 2


def prototypes_of(grid: Grid, state: KeywordState, cells: Ints) -> Floats:
    return training.update(grid, state.vectors, state.weights, cells, last_sigma(grid))


def cold_trained(grid: Grid, state: KeywordState, settings: Settings) -> tuple[Floats, Ints]:
    """The map is left to settle, or the next step would also move documents that it has not changed."""
    vectors, last = state.vectors, last_sigma(grid)
    if settings.training == "online":
        # The paper's neighbourhood is exp(−d² / σ²), without the 2 of a Gaussian.
        originals, last = vectors[state.weights > 0].toarray(), last * math.sqrt(2)
        prototypes, _ = training.fit_online(grid, originals, settings.seed, settings.epochs, last)
        return prototypes, training.winners(vectors, prototypes)
    _, cells = training.fit(grid, vectors, state.weights, settings.seed, settings.epochs, last)
    return warm_trained(grid, state, cells, np.zeros(len(cells), bool), _SETTLING_EPOCHS)


def warm_trained(
    grid: Grid, state: KeywordState, cells: Ints, changed: Flags, epochs: int = _STEP_EPOCHS
) -> tuple[Floats, Ints]:
    """Documents whose vectors have `changed` may go anywhere in the first epoch."""
    for epoch in range(epochs):
        prototypes = prototypes_of(grid, state, cells)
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
    state = replace(view.state, prototypes=None)
    is_small = grid == earlier.grid and np.mean(cells >= 0) > _MOSTLY_KNOWN and not earlier.reshaped
    cells = training.place_beside(grid, state.vectors.toarray(), cells)
    if not is_small:
        cells, leading = warm_trained(grid, state, cells, np.ones(len(cells), bool), _SETTLING_EPOCHS)[1], []
    cells = cells[view.corpus.originals(view.documents)]
    prototypes = prototypes_of(grid, state, cells)
    kept = view_of(view.corpus, view.documents, grid, state, (prototypes, cells), painted, leading)
    return replace(kept, steps=view.steps)


def _painted(earlier: EarlierLayout) -> list[Region]:
    return [Region(names.keyword, colour=c) for names, c in zip(earlier.names, earlier.colours, strict=True)]


def _leading_keywords(names: tuple[Names, ...], cells: Groups) -> list[tuple[str, ...]]:
    places = zip(cells.region.tolist(), cells.subregion.tolist(), strict=True)
    return [(names[r].keyword, *names[r].subregions[s : s + 1]) for r, s in places]
