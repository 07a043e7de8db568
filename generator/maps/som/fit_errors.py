"""How well a SOM fits its documents."""

import numpy as np

from generator.arrays import Floats, Ints
from generator.maps.grid import Grid
from generator.maps.som import training


def som_errors(grid: Grid, vectors: Floats, prototypes: Floats) -> tuple[float, float]:
    """Quantization error (mean distance to the winner) and topographic error (runner-up not beside it)."""
    best, second = training.choose(vectors, prototypes, _best_two).T
    quantization = np.linalg.norm(vectors - prototypes[best], axis=1).mean()
    return float(quantization), float((grid.distance(best, second) > 1).mean())


def _best_two(scores: Floats) -> Ints:
    best = scores.argmax(axis=1)
    scores[np.arange(len(scores)), best] = -np.inf
    return np.column_stack([best, scores.argmax(axis=1)])
