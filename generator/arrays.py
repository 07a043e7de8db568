"""The array types that pass between stages, and the few operations on them that scipy lacks."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Flags: TypeAlias = NDArray[np.bool_]
Strings: TypeAlias = NDArray[np.object_]
Sparse: TypeAlias = Any  # scipy's csr_array, which has no types of its own


def row_of_entries(matrix: Sparse) -> Ints:
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def row_places(bounds: Ints, rows: Ints) -> Ints:
    """The places of these rows' items, where row r spans `bounds[r]` to `bounds[r + 1]`."""
    lengths = bounds[rows + 1] - bounds[rows]
    return np.asarray(
        np.repeat(bounds[rows] - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())
    )


def sum_by_label(vectors: Floats, weights: Floats, labels: Ints, count: int) -> Floats:
    """For each of `count` labels, the weighted sum of its rows."""
    sums: Floats = (
        sparse.csc_array((weights, labels, np.arange(len(labels) + 1)), (count, len(labels))) @ vectors
    )
    return sums


def keep_columns(matrix: Sparse, columns: Ints) -> Sparse:
    """`matrix[:, columns]` for ascending columns, several times as fast."""
    renumbered = np.full(matrix.shape[1], -1, matrix.indices.dtype)
    renumbered[columns] = np.arange(len(columns))
    indices = renumbered[matrix.indices]
    kept = np.flatnonzero(indices >= 0)
    indptr = np.searchsorted(kept, matrix.indptr).astype(indices.dtype)
    return sparse.csr_array((matrix.data[kept], indices[kept], indptr), (matrix.shape[0], len(columns)))


def best_in_rows(matrix: Sparse, scores: Floats, count: int) -> tuple[Ints, Floats]:
    """Given a score for each stored entry, each row's best columns, padded with -1, and their scores."""
    rows = row_of_entries(matrix)
    # Positive floats sort as their bits do, so one integer sort orders by row, then by falling score.
    order = np.argsort(rows << 32 | ~scores.astype(np.float32).view(np.uint32), kind="stable")
    rank = np.arange(len(order)) - matrix.indptr[rows]
    kept = np.flatnonzero((rank < count) & (scores[order] > 0))
    columns = np.full((matrix.shape[0], count), -1, np.int32)
    best = np.zeros(columns.shape, np.float32)
    columns[rows[kept], rank[kept]], best[rows[kept], rank[kept]] = (
        matrix.indices[order[kept]],
        scores[order[kept]],
    )
    return columns, best


def unit_sparse_rows(vectors: Sparse) -> Sparse:
    rows = row_of_entries(vectors)
    norms = np.sqrt(np.bincount(rows, vectors.data**2)) + 1e-12
    data = (vectors.data / norms[rows]).astype(np.float32)
    return sparse.csr_array((data, vectors.indices, vectors.indptr), vectors.shape)


def unit_rows(vectors: Floats) -> Floats:
    units: Floats = vectors / (np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None] + np.float32(1e-12))
    return units
