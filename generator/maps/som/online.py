"""The first paper's online rule."""

import numpy as np

from generator.arrays import Floats, Ints
from generator.maps.grid import Grid
from generator.maps.som.training import schedule, winners

_EPOCHS = 20
_FIRST_ALPHA, _LAST_ALPHA = 0.5, 0.05
_ROUNDING = 1e-3  # a cell exactly at the radius is inside it


def online_update(
    grid: Grid, prototypes: Floats, vector: Floats, alpha: float, sigma: float, radius: float
) -> None:
    """m_i += α exp(−‖r_c − r_i‖² / σ²) (x − m_i), for each cell i within `radius` of the winner c."""
    differences = vector - prototypes
    winner = np.einsum("ij,ij->i", differences, differences).argmin()
    squared = ((grid.positions - grid.positions[winner]) ** 2).sum(axis=1)
    near = np.flatnonzero(squared <= radius**2 + _ROUNDING)
    prototypes[near] += (alpha * np.exp(-squared[near] / sigma**2))[:, None] * differences[near]


def fit_online(grid: Grid, vectors: Floats, seed: int, epochs: int | None = None) -> tuple[Floats, Ints]:
    """The paper's rule, from zero weights; α falls linearly, σ and the radius exponentially."""
    prototypes = np.zeros((grid.size, vectors.shape[1]), np.float32)
    sigmas = schedule(max(grid.rows, grid.cols) / 2, 1.0, epochs or _EPOCHS)
    random = np.random.default_rng(seed)
    for alpha, sigma in zip(
        np.linspace(_FIRST_ALPHA, _LAST_ALPHA, len(sigmas)).tolist(), sigmas, strict=True
    ):
        for document in random.permutation(len(vectors)):
            online_update(grid, prototypes, vectors[document], alpha, sigma, radius=2 * sigma)
    return prototypes, winners(vectors, prototypes)
