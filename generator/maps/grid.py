"""All hexagonal geometry. Cells are numbered row by row, and odd rows sit half a cell right."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import numpy as np
from scipy import ndimage

from generator.arrays import Flags, Floats, Ints

ROW_HEIGHT = math.sqrt(3) / 2
LEGIBLE_SIDE = 40

_AXIAL_NEIGHBOURS = np.array([[0, 1, 1], [1, 1, 1], [1, 1, 0]], bool)
_SIGMA_DIGITS = 3  # near widths share their kernels
_LEAST_EXPONENT = -30  # keeps float32 products out of the denormal range, where they are slow


@dataclass(frozen=True)
class Grid:
    rows: int
    cols: int

    @property
    def size(self) -> int:
        return self.rows * self.cols

    def __reduce__(self) -> tuple[Callable[[int, int], "Grid"], tuple[int, int]]:
        return grid_of, (self.rows, self.cols)

    @cached_property
    def positions(self) -> Floats:
        """(x, y) of each cell's centre; neighbours are 1 apart."""
        row, col = np.divmod(np.arange(self.size), self.cols)
        return np.column_stack([col + row % 2 / 2, row * ROW_HEIGHT]).astype(np.float32)

    @cached_property
    def neighbours(self) -> Ints:
        """Six for each cell; past the edge, the cell itself."""
        cell = np.arange(self.size)[:, None]
        row, col = np.divmod(cell, self.cols)
        to_row = row + np.array([0, 0, -1, -1, 1, 1])
        to_col = col + np.array([-1, 1, -1, 0, -1, 0]) + row % 2 * np.array([0, 0, 1, 1, 1, 1])
        inside = (to_row >= 0) & (to_row < self.rows) & (to_col >= 0) & (to_col < self.cols)
        return np.where(inside, to_row * self.cols + to_col, cell)

    def distance(self, a: Ints | int, b: Ints | int) -> Ints:
        """How many steps from cell to neighbouring cell lead from a to b."""
        (row_a, col_a), (row_b, col_b) = np.divmod(a, self.cols), np.divmod(b, self.cols)
        down = row_a - row_b
        across = (col_a - row_a // 2) - (col_b - row_b // 2)
        return np.asarray((abs(down) + abs(across) + abs(down + across)) // 2)

    def adjacency(self, labels: Ints, count: int) -> Flags:
        """Which of `count` labels, one to a cell, touch each other."""
        touching = np.zeros((count, count), bool)
        touching[labels[:, None], labels[self.neighbours]] = True
        np.fill_diagonal(touching, False)
        return touching

    def patches(self, labels: Ints) -> tuple[int, Ints]:
        """The number of connected patches of one label, and each cell's patch."""
        pixels, between, shape = self._picture
        image = np.zeros(shape, bool)
        image.ravel()[between] = labels[self.neighbours] == labels[:, None]
        image.ravel()[pixels] = True
        numbered, count = ndimage.label(image, _AXIAL_NEIGHBOURS, np.int32)
        return count, numbered.ravel()[pixels] - 1

    @cached_property
    def _picture(self) -> tuple[Ints, Ints, tuple[int, int]]:
        """The grid as an image in axial coordinates: a pixel for each cell, and one between neighbours."""
        row, col = np.divmod(np.arange(self.size), self.cols)
        width = 2 * self.cols + self.rows
        pixels = 2 * (row * width + col - row // 2 + self.rows // 2)
        return pixels, (pixels[:, None] + pixels[self.neighbours]) // 2, (2 * self.rows, width)

    def smooth(self, values: Floats, sigma: float) -> Floats:
        """For each cell, the Gaussian-weighted sum of all cells' rows of `values`.

        The Gaussian is separable once even and odd rows are taken apart, so this costs
        (rows + cols) products a cell, not rows × cols.
        """
        down, across = _kernels(self.rows, self.cols, round(sigma, _SIGMA_DIGITS))
        # Each row gets two sums down the columns: over the even rows, and over the odd ones.
        summed = (down @ values.reshape(self.rows, -1)).reshape(self.rows, 2 * self.cols, -1)
        result: Floats = (across @ summed).reshape(values.shape)
        return result


@lru_cache(maxsize=512)
def _kernels(rows: int, cols: int, sigma: float) -> tuple[Floats, Floats]:
    def gaussian(offsets: Floats) -> Floats:
        return np.asarray(np.exp(np.maximum(-(offsets**2) / (2 * sigma**2), _LEAST_EXPONENT)), np.float32)

    row, col = np.arange(rows, dtype=float), np.arange(cols, dtype=float)
    vertical = gaussian((row[:, None] - row) * ROW_HEIGHT)
    down = np.stack([vertical * (row % 2 == parity) for parity in (0, 1)], axis=1).reshape(2 * rows, rows)
    sources = np.concatenate([col, col + 0.5])
    targets = col + row[:, None] % 2 / 2
    return down, gaussian(targets[:, :, None] - sources)


@cache
def grid_of(rows: int, cols: int) -> Grid:
    """One object a shape, so that its geometry is computed once."""
    return Grid(rows, cols)


def grid_for(documents: int, rows: int | None = None, cols: int | None = None) -> Grid:
    """About one cell a document, up to a legible maximum; a side that is given is kept."""
    cells = min(max(documents, 1), LEGIBLE_SIDE**2)
    given = rows or cols or round(math.sqrt(cells))
    other = min(max(round(cells / given), 1), 2 * LEGIBLE_SIDE)
    return grid_of(rows or (other if cols else given), cols or other)
