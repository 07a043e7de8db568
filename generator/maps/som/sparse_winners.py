"""Winners for sparse vectors that have had a cell before."""

from functools import cache

import numpy as np
from scipy import sparse

from generator.arrays import Flags, Floats, Ints, Sparse
from generator.maps.grid import Grid
from generator.maps.som.training import half_squares, winners

_TILE, _MARGIN = 8, 2  # rows and columns
_WINDOW = _TILE + 2 * _MARGIN
_WORTH_WINDOWS = 1000  # documents; with fewer, cutting the windows out costs more than they save


def next_winners(grid: Grid, vectors: Sparse, prototypes: Floats, cells: Ints, roaming: Flags) -> Ints:
    """On a large map only the `roaming` documents look everywhere, and the others around their cells."""
    if len(cells) < _WORTH_WINDOWS:
        return winners(vectors, prototypes)
    cells = _nearby(grid, vectors, prototypes, cells)
    if roaming.any():
        cells[roaming] = winners(vectors[roaming], prototypes)
    return cells


def _nearby(grid: Grid, vectors: Sparse, prototypes: Floats, cells: Ints) -> Ints:
    """One product serves all windows: each has components of its own, to which its documents' are moved."""
    window_of_cell, windows = _windows(grid)
    window, width = window_of_cell[cells], vectors.shape[1]
    components = vectors.indices + np.repeat((window * width).astype(np.int32), np.diff(vectors.indptr))
    moved = sparse.csr_array((vectors.data, components, vectors.indptr), (len(cells), len(windows) * width))
    scores = moved @ prototypes[windows].transpose(0, 2, 1).reshape(-1, windows.shape[1])
    scores -= half_squares(prototypes)[windows][window]
    return np.asarray(windows[window, scores.argmax(axis=1)])


@cache
def _windows(grid: Grid) -> tuple[Ints, Ints]:
    """The number of each cell's tile, and for each tile the cells of it and its margin."""
    rows, cols = (
        np.clip(np.arange(0, side, _TILE) - _MARGIN, 0, max(side - _WINDOW, 0))[:, None]
        + np.arange(min(_WINDOW, side))
        for side in (grid.rows, grid.cols)
    )
    windows = (rows[:, None, :, None] * grid.cols + cols[None, :, None, :]).reshape(len(rows) * len(cols), -1)
    row, col = np.divmod(np.arange(grid.size), grid.cols)
    return row // _TILE * len(cols) + col // _TILE, windows
