"""The batch rule of the self-organizing map."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from scipy import sparse

from generator.arrays import Floats, Ints, Sparse, sum_by_label
from generator.maps.grid import Grid

FINAL_SIGMA = 0.6

_SCORES_AT_ONCE = 500_000  # stays in the processor's cache
_SKETCH_DIMENSIONS = 48
_SKETCH_SAMPLE = 2000
_SKETCH_EPOCHS = 6
_SMALLEST_BLOCK = 256
_FIRST_SIGMAS_A_SIDE = 5
# Documents a cell, and for each the epochs on whole vectors. A crowded map settles only slowly.
_CROWDING, _FULL_EPOCHS = (1, 3, 6), (2, 9, 10)
_PLACING_SIGMA = 1.5
_EPOCHS = 20
_FIRST_ALPHA, _LAST_ALPHA = 0.5, 0.05
_ROUNDING = 1e-3  # a cell exactly at the radius is inside it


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


def choose(vectors: Floats | Sparse, prototypes: Floats, pick: Callable[[Floats], Ints]) -> Ints:
    """`pick` from x·m − |m|²/2, which is largest where ‖x − m‖ is least, a block of documents at a time.

    The blocks are fixed, so the result does not depend on how many threads share them.
    """
    offset, count = half_squares(prototypes), vectors.shape[0]
    columns = np.ascontiguousarray(prototypes.T) if sparse.issparse(vectors) else prototypes.T
    block = max(_SCORES_AT_ONCE // len(prototypes), _SMALLEST_BLOCK)

    def in_block(start: int) -> Ints:
        scores = (vectors if count <= block else vectors[start : start + block]) @ columns
        scores -= offset
        return pick(scores)

    if count <= block:
        return in_block(0)
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        return np.concatenate(list(threads.map(in_block, range(0, count, block))))


def winners(vectors: Floats | Sparse, prototypes: Floats) -> Ints:
    return choose(vectors, prototypes, lambda scores: scores.argmax(axis=1))


def train(
    grid: Grid, vectors: Floats | Sparse, weights: Floats, cells: Ints, sigmas: Sequence[float]
) -> tuple[Floats, Ints]:
    """Batch epochs from an assignment of documents to cells. Returns the prototypes and new cells."""
    for sigma in sigmas:
        prototypes = update(grid, vectors, weights, cells, sigma)
        cells = winners(vectors, prototypes)
    return prototypes, cells


def fit(
    grid: Grid, vectors: Floats | Sparse, weights: Floats, seed: int, epochs: int | None, last: float
) -> tuple[Floats, Ints]:
    """A cold start. A wide neighbourhood sees only the main directions, so early epochs use only those."""
    sketch = principal_components(vectors, _SKETCH_DIMENSIONS, seed)
    full = int(np.interp(len(sketch) / grid.size, _CROWDING, _FULL_EPOCHS))
    sigmas = schedule(max(grid.rows, grid.cols) / _FIRST_SIGMAS_A_SIDE, last, epochs or _SKETCH_EPOCHS + full)
    cells = _ranked_cells(grid, sketch)
    if early := sigmas[:-full]:
        _, cells = train(grid, sketch, weights, cells, early)
    return train(grid, vectors, weights, cells, sigmas[-full:])


def place_beside(grid: Grid, vectors: Floats, known: Ints) -> Ints:
    """Cells for all documents, where those with a known cell keep it and the rest are -1."""
    old = known >= 0
    prototypes = update(grid, vectors[old], np.ones(old.sum(), np.float32), known[old], _PLACING_SIGMA)
    return np.where(old, known, winners(vectors, prototypes))


def principal_components(vectors: Floats | Sparse, count: int, seed: int) -> Floats:
    """The documents along their leading directions, which a sample and one power iteration find closely."""
    sample: Any = vectors[:: vectors.shape[0] // _SKETCH_SAMPLE + 1]
    sample = sample.toarray() if sparse.issparse(sample) else sample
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


def som_errors(grid: Grid, vectors: Floats, prototypes: Floats) -> tuple[float, float]:
    """Quantization error (mean distance to the winner) and topographic error (runner-up not beside it)."""
    best, second = choose(vectors, prototypes, _best_two).T
    quantization = np.linalg.norm(vectors - prototypes[best], axis=1).mean()
    return float(quantization), float((grid.distance(best, second) > 1).mean())


def _best_two(scores: Floats) -> Ints:
    best = scores.argmax(axis=1)
    scores[np.arange(len(scores)), best] = -np.inf
    return np.column_stack([best, scores.argmax(axis=1)])


def online_update(
    grid: Grid, prototypes: Floats, vector: Floats, alpha: float, sigma: float, radius: float
) -> None:
    """m_i += α exp(−‖r_c − r_i‖² / σ²) (x − m_i), for each cell i within `radius` of the winner c."""
    differences = vector - prototypes
    winner = np.einsum("ij,ij->i", differences, differences).argmin()
    squared = ((grid.positions - grid.positions[winner]) ** 2).sum(axis=1)
    near = np.flatnonzero(squared <= radius**2 + _ROUNDING)
    prototypes[near] += (alpha * np.exp(-squared[near] / sigma**2))[:, None] * differences[near]


def fit_online(
    grid: Grid, vectors: Floats, seed: int, epochs: int | None, last: float = 1.0
) -> tuple[Floats, Ints]:
    """The paper's rule, from zero weights; α falls linearly, σ and the radius exponentially."""
    prototypes = np.zeros((grid.size, vectors.shape[1]), np.float32)
    sigmas = schedule(max(grid.rows, grid.cols) / 2, last, epochs or _EPOCHS)
    random = np.random.default_rng(seed)
    for alpha, sigma in zip(
        np.linspace(_FIRST_ALPHA, _LAST_ALPHA, len(sigmas)).tolist(), sigmas, strict=True
    ):
        for document in random.permutation(len(vectors)):
            online_update(grid, prototypes, vectors[document], alpha, sigma, radius=2 * sigma)
    return prototypes, winners(vectors, prototypes)
