"""The self-organizing map: the batch rule, and the first paper's online rule."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from generator.arrays import Floats, Ints, sum_by_label
from generator.maps.grid import Grid

FINAL_SIGMA = 0.6

_SCORES_AT_ONCE = 500_000  # stays in the processor's cache
_SKETCH_DIMENSIONS = 48


def schedule(first: float, last: float, epochs: int) -> list[float]:
    """The neighbourhood's width in each epoch."""
    ratio = last / max(first, last)
    return [last / ratio ** (left / max(epochs - 1, 1)) for left in reversed(range(epochs))]


def update(grid: Grid, vectors: Floats, weights: Floats, cells: Ints, sigma: float) -> Floats:
    """The batch rule: each prototype is the mean of the pages, weighted by their cells' nearness."""
    mass = np.bincount(cells, weights, grid.size).astype(np.float32)
    prototypes = grid.smooth(sum_by_label(vectors, weights, cells, grid.size), sigma)
    prototypes /= grid.smooth(mass[:, None], sigma)
    return prototypes


def half_squares(prototypes: Floats) -> Floats:
    """|m|²/2 for each prototype."""
    halves: Floats = np.einsum("ij,ij->i", prototypes, prototypes) / 2
    return halves


def choose(vectors: Floats, prototypes: Floats, pick: Callable[[Floats], Ints]) -> Ints:
    """`pick` from x·m − |m|²/2, which is largest where ‖x − m‖ is least, for a block of pages at a time.

    The blocks are fixed, so the result does not depend on how many threads share them.
    """
    offset = half_squares(prototypes)
    block = max(_SCORES_AT_ONCE // len(prototypes), 256)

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
    """Batch epochs from an assignment of pages to cells. Returns the prototypes and the new assignment."""
    for sigma in sigmas:
        prototypes = update(grid, vectors, weights, cells, sigma)
        cells = winners(vectors, prototypes)
    return prototypes, cells


def final_sigma(grid: Grid, pages: int) -> float:
    """With many pages a cell, a narrow neighbourhood gains little precision and breaks the map's order."""
    return float(np.interp(pages / grid.size, [1, 6], [FINAL_SIGMA, 1.15]))


def fit(
    grid: Grid, vectors: Floats, weights: Floats, seed: int, epochs: int | None, last: float
) -> tuple[Floats, Ints]:
    """A cold start. A wide neighbourhood sees only the main directions, so early epochs use only those."""
    sketch = principal_components(vectors, _SKETCH_DIMENSIONS, seed)
    full_epochs = int(np.clip(len(vectors) // grid.size, 2, 5))
    sigmas = schedule(max(grid.rows, grid.cols) / 5, last, epochs or full_epochs + 6)
    cells = _ranked_cells(grid, sketch)
    if early := sigmas[:-full_epochs]:
        _, cells = train(grid, sketch, weights, cells, early)
    return train(grid, vectors, weights, cells, sigmas[-full_epochs:])


def place_beside(grid: Grid, vectors: Floats, known: Ints) -> Ints:
    """Cells for all pages, where those with a known cell keep it and the rest are -1."""
    old = known >= 0
    prototypes = update(grid, vectors[old], np.ones(old.sum(), np.float32), known[old], sigma=1.5)
    return np.where(old, known, winners(vectors, prototypes))


def principal_components(vectors: Floats, count: int, seed: int) -> Floats:
    """The pages along their leading directions, which a sample and one power iteration find well enough."""
    sample = vectors[:: len(vectors) // 2000 + 1]
    sample = sample - sample.mean(axis=0)
    basis = sample.T @ np.random.default_rng(seed).standard_normal((len(sample), count), np.float32)
    basis = np.linalg.qr(sample.T @ (sample @ basis))[0]
    reduced = sample @ basis
    projected: Floats = vectors @ (basis @ np.linalg.eigh(reduced.T @ reduced)[1][:, ::-1])
    projected -= projected.mean(axis=0)
    return projected


def _ranked_cells(grid: Grid, components: Floats) -> Ints:
    """Columns by rank along the first component, then rows by rank along the second within each."""
    pages = len(components)
    col = np.argsort(np.argsort(components[:, 0], kind="stable")) * grid.cols // pages
    order = np.lexsort((components[:, min(1, components.shape[1] - 1)], col))
    sizes = np.bincount(col)
    rank = np.argsort(order) - (np.cumsum(sizes) - sizes)[col]
    return np.asarray(rank * grid.rows // sizes[col] * grid.cols + col)


def online_update(
    grid: Grid, prototypes: Floats, vector: Floats, alpha: float, sigma: float, radius: float
) -> None:
    """m_i += α exp(−‖r_c − r_i‖² / σ²) (x − m_i), for each cell i within `radius` of the winner c."""
    differences = vector - prototypes
    winner = np.einsum("ij,ij->i", differences, differences).argmin()
    squared = ((grid.positions - grid.positions[winner]) ** 2).sum(axis=1)
    near = np.flatnonzero(squared <= radius**2 + 1e-3)
    prototypes[near] += (alpha * np.exp(-squared[near] / sigma**2))[:, None] * differences[near]


def fit_online(grid: Grid, vectors: Floats, seed: int, epochs: int | None = None) -> tuple[Floats, Ints]:
    """The paper's rule, from zero weights; α falls linearly, σ and the radius exponentially."""
    prototypes = np.zeros((grid.size, vectors.shape[1]), np.float32)
    sigmas = schedule(max(grid.rows, grid.cols) / 2, 1.0, epochs or 20)
    random = np.random.default_rng(seed)
    for alpha, sigma in zip(np.linspace(0.5, 0.05, len(sigmas)).tolist(), sigmas, strict=True):
        for page in random.permutation(len(vectors)):
            online_update(grid, prototypes, vectors[page], alpha, sigma, radius=2 * sigma)
    return prototypes, winners(vectors, prototypes)
