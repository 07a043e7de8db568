"""The batch rule of the self-organizing map."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from generator.arrays import Floats, Ints, Sparse, sum_by_label
from generator.maps.grid import Grid

FINAL_SIGMA = 0.6

_SCORES_AT_ONCE = 500_000  # stays in the processor's cache
_SKETCH_DIMENSIONS = 48
_SKETCH_SAMPLE = 2000
_SKETCH_EPOCHS = 6
_SMALLEST_BLOCK = 256
_FULL_EPOCHS = (2, 5)  # the fewest and the most; between them, one for each document of a cell
_FIRST_SIGMAS_A_SIDE = 5
_CROWDING = (1, 6)  # documents a cell, over which the last sigma rises to the next value
_CROWDED_SIGMA = 1.15
_PLACING_SIGMA = 1.5


def schedule(first: float, last: float, epochs: int) -> list[float]:
    """The neighbourhood's width in each epoch."""
    ratio = last / max(first, last)
    return [last / ratio ** (left / max(epochs - 1, 1)) for left in reversed(range(epochs))]


def update(grid: Grid, vectors: Floats | Sparse, weights: Floats, cells: Ints, sigma: float) -> Floats:
    """The batch rule: each prototype is the mean of the documents, weighted by their cells' nearness."""
    mass = np.bincount(cells, weights, grid.size).astype(np.float32)
    prototypes = grid.smooth(sum_by_label(vectors, weights, cells, grid.size), sigma)
    prototypes /= grid.smooth(mass[:, None], sigma)
    return prototypes


def half_squares(prototypes: Floats) -> Floats:
    """|m|²/2 for each prototype."""
    halves: Floats = np.einsum("ij,ij->i", prototypes, prototypes) / 2
    return halves


def choose(vectors: Floats, prototypes: Floats, pick: Callable[[Floats], Ints]) -> Ints:
    """`pick` from x·m − |m|²/2, which is largest where ‖x − m‖ is least, a block of documents at a time.

    The blocks are fixed, so the result does not depend on how many threads share them.
    """
    offset = half_squares(prototypes)
    block = max(_SCORES_AT_ONCE // len(prototypes), _SMALLEST_BLOCK)

    def in_block(start: int) -> Ints:
        scores = vectors[start : start + block] @ prototypes.T
        scores -= offset
        return pick(scores)

    if len(vectors) <= block:
        return in_block(0)
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        return np.concatenate(list(threads.map(in_block, range(0, len(vectors), block))))


def winners(vectors: Floats, prototypes: Floats) -> Ints:
    return choose(vectors, prototypes, lambda scores: scores.argmax(axis=1))


def train(
    grid: Grid, vectors: Floats, weights: Floats, cells: Ints, sigmas: Sequence[float]
) -> tuple[Floats, Ints]:
    """Batch epochs from an assignment of documents to cells. Returns the prototypes and new cells."""
    for sigma in sigmas:
        prototypes = update(grid, vectors, weights, cells, sigma)
        cells = winners(vectors, prototypes)
    return prototypes, cells


def final_sigma(grid: Grid, documents: int) -> float:
    """With many documents a cell, a narrow neighbourhood gains little and breaks the map's order."""
    return float(np.interp(documents / grid.size, _CROWDING, (FINAL_SIGMA, _CROWDED_SIGMA)))


def fit(
    grid: Grid, vectors: Floats, weights: Floats, seed: int, epochs: int | None, last: float
) -> tuple[Floats, Ints]:
    """A cold start. A wide neighbourhood sees only the main directions, so early epochs use only those."""
    sketch = principal_components(vectors, _SKETCH_DIMENSIONS, seed)
    full_epochs = int(np.clip(len(vectors) // grid.size, *_FULL_EPOCHS))
    sigmas = schedule(
        max(grid.rows, grid.cols) / _FIRST_SIGMAS_A_SIDE, last, epochs or full_epochs + _SKETCH_EPOCHS
    )
    cells = _ranked_cells(grid, sketch)
    if early := sigmas[:-full_epochs]:
        _, cells = train(grid, sketch, weights, cells, early)
    return train(grid, vectors, weights, cells, sigmas[-full_epochs:])


def place_beside(grid: Grid, vectors: Floats, known: Ints) -> Ints:
    """Cells for all documents, where those with a known cell keep it and the rest are -1."""
    old = known >= 0
    prototypes = update(grid, vectors[old], np.ones(old.sum(), np.float32), known[old], _PLACING_SIGMA)
    return np.where(old, known, winners(vectors, prototypes))


def principal_components(vectors: Floats, count: int, seed: int) -> Floats:
    """The documents along their leading directions, which a sample and one power iteration find closely."""
    sample = vectors[:: len(vectors) // _SKETCH_SAMPLE + 1]
    sample = sample - sample.mean(axis=0)
    basis = sample.T @ np.random.default_rng(seed).standard_normal((len(sample), count), np.float32)
    basis = np.linalg.qr(sample.T @ (sample @ basis))[0]
    reduced = sample @ basis
    projected: Floats = vectors @ (basis @ np.linalg.eigh(reduced.T @ reduced)[1][:, ::-1])
    projected -= projected.mean(axis=0)
    return projected


def _ranked_cells(grid: Grid, components: Floats) -> Ints:
    """Columns by rank along the first component, then rows by rank along the second within each."""
    documents = len(components)
    col = np.argsort(np.argsort(components[:, 0], kind="stable")) * grid.cols // documents
    order = np.lexsort((components[:, min(1, components.shape[1] - 1)], col))
    sizes = np.bincount(col)
    rank = np.argsort(order) - (np.cumsum(sizes) - sizes)[col]
    return np.asarray(rank * grid.rows // sizes[col] * grid.cols + col)
