"""The leading eigenvectors of a symmetric matrix."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from generator.arrays import Floats

# Beyond the first size the randomized way is faster, but only from the second does that pay for its import.
_EXACT_UP_TO, _SMALL_CORPUS = 220, 600
_POWER_ITERATIONS = 5


@dataclass(frozen=True)
class Eigensolver:
    seed: int
    corpus_size: int

    def __call__(self, matrix: Floats, count: int) -> tuple[Floats, Floats]:
        """The largest eigenvalues, descending, and their vectors as columns."""
        if len(matrix) <= _EXACT_UP_TO or self.corpus_size <= _SMALL_CORPUS:
            values, vectors = linalg.eigh(matrix, driver="evd", check_finite=False)
            return np.maximum(values[::-1][:count], 0), vectors[:, ::-1][:, :count]
        from sklearn.utils.extmath import randomized_svd

        vectors, values, _ = randomized_svd(matrix, count, n_iter=_POWER_ITERATIONS, random_state=self.seed)
        return values, vectors
