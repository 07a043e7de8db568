"""How well a SOM fits its pages."""

import numpy as np

from generator.arrays import Floats, Ints
from generator.maps import som
from generator.maps.grid import Grid
from generator.maps.view import View


def som_errors(grid: Grid, vectors: Floats, prototypes: Floats) -> tuple[float, float]:
    """Quantization error (mean distance to the winner) and topographic error (runner-up not beside it)."""
    best, second = som.choose(vectors, prototypes, _best_two).T
    quantization = np.linalg.norm(vectors - prototypes[best], axis=1).mean()
    return float(quantization), float((grid.distance(best, second) > 1).mean())


def _best_two(scores: Floats) -> Ints:
    best = scores.argmax(axis=1)
    scores[np.arange(len(scores)), best] = -np.inf
    return np.column_stack([best, scores.argmax(axis=1)])


def errors(view: View) -> tuple[float, float]:
    basis = view.basis
    vectors, sigma = basis.vectors, som.FINAL_SIGMA
    if basis.terms is not None:
        vectors, sigma = vectors.toarray(), som.final_sigma(view.grid, len(view.pages))
    prototypes = basis.prototypes
    if prototypes is None:
        prototypes = som.update(view.grid, vectors, basis.weights, view.page_cell, sigma)
    return som_errors(view.grid, vectors, prototypes)
