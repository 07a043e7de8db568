"""From an earlier grid to today's."""

import numpy as np

from generator.arrays import Ints
from generator.maps.grid import Grid, grid_of
from generator.maps.warm_start import EarlierLayout
from generator.presets import Settings

_LAG = 1  # rows and columns by which a grid may differ from the best, so that it changes by one at a time
_ENOUGH_KNOWN = 0.02  # of the documents, for their old cells to guide the layout


def steady_grid(earlier: Grid, best: Grid, settings: Settings, least_cells: int) -> Grid:
    rows, cols = (
        int(np.clip(a, b - _LAG, b + _LAG)) for a, b in ((earlier.rows, best.rows), (earlier.cols, best.cols))
    )
    return best if settings.rows or settings.cols or rows * cols < least_cells else grid_of(rows, cols)


def known_cells(earlier: EarlierLayout, documents: Ints, grid: Grid) -> Ints | None:
    """Each document's old cell, in the same part of this grid, or -1. None if they are no guide."""
    cells = earlier.document_cell[documents]
    if earlier.colours_only or np.mean(cells >= 0) < _ENOUGH_KNOWN:
        return None
    row, col = np.divmod(cells, earlier.grid.cols)
    row, col = (
        (2 * row + 1) * grid.rows // (2 * earlier.grid.rows),
        (2 * col + 1) * grid.cols // (2 * earlier.grid.cols),
    )
    return np.where(cells < 0, -1, row * grid.cols + col)
