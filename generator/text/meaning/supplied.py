"""Checks the embeddings that a program supplies through the Python API, ready or from a function."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from generator.arrays import Floats
from generator.errors import UsageError

Embedder = Callable[[list[str]], Any]  # It gives one vector for each text, in any form that numpy reads.


def checked_vectors(vectors: Any, labels: Sequence[str], origin: str) -> Floats:
    """Gives a matrix with one row for each of `labels`, by which errors name the rows."""
    try:
        matrix = np.asarray(vectors.toarray() if sparse.issparse(vectors) else vectors, np.float64)
    except (TypeError, ValueError, RuntimeError) as error:
        raise UsageError(
            f"{origin}: the vectors must be rows of numbers, all of one length: {error}"
        ) from None
    if matrix.ndim != 2 or not matrix.shape[1]:
        raise UsageError(
            f"{origin}: there must be a row of numbers for each text, but the shape is {matrix.shape}"
        )
    if len(matrix) != len(labels):
        raise UsageError(f"{origin}: there are {len(matrix):,} vectors for {len(labels):,} texts")
    if not (is_finite := np.isfinite(matrix).all(axis=1)).all():
        raise UsageError(
            f"{origin}: the vector of {labels[int(is_finite.argmin())]!r:.60} holds NaN or infinity"
        )
    # Only directions count. Scaling first keeps very large or small numbers within single precision.
    lengths = np.linalg.norm(matrix, axis=1, keepdims=True)
    return (matrix / np.where(lengths, lengths, 1)).astype(np.float32)


class CheckedEmbedder:
    """Calls a program's embedder, and never twice for one text, since each call may cost time or money."""

    def __init__(self, embedder: Embedder, width: int = 0) -> None:
        if not callable(embedder):
            raise UsageError(
                f"embedder: {embedder!r:.60} is not a function from a list of texts to their vectors; "
                'name a model as text={"semantic": NAME}'
            )
        self._embedder, self._width = embedder, width
        self._known: dict[str, Floats] = {}

    def __call__(self, texts: list[str]) -> Floats:
        if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
            vectors = checked_vectors(self._embedder(list(new)), new, "embedder")
            self._width = self._width or vectors.shape[1]
            if vectors.shape[1] != self._width:
                raise UsageError(
                    f"embedder: its vectors have {vectors.shape[1]:,} numbers, and the others {self._width:,}"
                )
            self._known.update(zip(new, vectors, strict=True))
        return np.array([self._known[text] for text in texts])
