"""The array types that pass between stages, and the few operations on them that scipy lacks."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Flags: TypeAlias = NDArray[np.bool_]
Strings: TypeAlias = NDArray[np.object_]
Sparse: TypeAlias = Any  # scipy's csr_array, which has no types of its own

HASH_FACTOR = np.uint32(2654435761)  # Knuth's. The sketches in stored records depend on it.
_BLOCK = 2**20  # items; far larger temporary arrays come as fresh memory, which is slow


def row_of_entries(matrix: Sparse) -> Ints:
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def row_places(bounds: Ints, rows: Ints) -> Ints:
    """The places of these rows' items, where row r spans `bounds[r]` to `bounds[r + 1]`."""
    lengths = bounds[rows + 1] - bounds[rows]
    return np.asarray(
        np.repeat(bounds[rows] - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())
    )


def tally(labels: Ints, count: int, weights: Ints | None = None) -> Ints:
    """`np.bincount` for every token of a corpus, of which it would first make a copy of eight bytes each."""
    totals, size = np.zeros(count, np.int64), max(_BLOCK, count)
    for block in (slice(start, start + size) for start in range(0, len(labels), size)):
        totals += np.bincount(labels[block], None if weights is None else weights[block], count).astype(int)
    return totals


def by_runs(reduce: Callable[[Any, Ints], Ints], values: Ints | Flags, bounds: Ints) -> Ints:
    """`reduce(values, starts)` for the runs from each of `bounds` to the next, a block of runs at a time."""
    cuts = np.searchsorted(bounds, np.arange(_BLOCK, len(values), _BLOCK))
    blocks = (bounds[a : b + 1] for a, b in pairwise(distinct(np.array([0, *cuts, len(bounds) - 1]))))
    return np.concatenate([reduce(values[at[0] : at[-1]], at[:-1] - at[0]) for at in blocks])


def count_in_runs(flags: Flags, bounds: Ints) -> Ints:
    """No run may be empty."""
    return by_runs(partial(np.add.reduceat, dtype=np.int32), flags, bounds)


def sum_by_label(vectors: Floats | Sparse, weights: Floats, labels: Ints, count: int) -> Floats:
    """For each of `count` labels, the weighted sum of its rows."""
    if sparse.issparse(vectors):
        return _summed_entries(vectors, weights, labels, count)
    sums: Floats = (
        sparse.csc_array((weights, labels, np.arange(len(labels) + 1)), (count, len(labels))) @ vectors
    )
    return sums


def _summed_entries(vectors: Sparse, weights: Floats, labels: Ints, count: int) -> Floats:
    sums, lengths = np.zeros((count, vectors.shape[1]), np.float32), np.diff(vectors.indptr)
    slots = np.repeat(labels * vectors.shape[1], lengths) + vectors.indices
    np.add.at(sums.ravel(), slots, vectors.data * np.repeat(weights, lengths))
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
    lengths = np.diff(matrix.indptr)
    rows, ranks = np.nonzero(lengths[:, None] > np.arange(count))
    starts = matrix.indptr[rows]
    entries = starts + _places_by_score(lengths, scores)[starts + ranks]
    scored = scores[entries] > 0
    slots, entries = (rows[scored], ranks[scored]), entries[scored]
    columns = np.full((matrix.shape[0], count), -1, np.int32)
    best = np.zeros(columns.shape, np.float32)
    columns[slots], best[slots] = matrix.indices[entries], scores[entries]
    return columns, best


def _places_by_score(lengths: Ints, scores: Floats) -> Ints:
    """For rows of these lengths, the places within each by falling score.

    Positive floats sort as their bits do, so row, score and place fit one integer. Sorting those is ten times
    as fast as an indirect sort.
    """
    row_bits, place_bits = len(lengths).bit_length(), int(lengths.max(initial=0)).bit_length()
    score_bits = min(63 - row_bits - place_bits, 31)
    falling = (2**31 - 1 - np.maximum(scores.astype(np.float32).view(np.int32), 0)) >> (31 - score_bits)
    keys: Ints = falling.astype(np.int64) << place_bits
    keys += np.repeat(
        (np.arange(len(lengths)) << score_bits + place_bits) - np.cumsum(lengths) + lengths, lengths
    )
    keys += np.arange(len(keys))
    keys.sort()
    keys &= (1 << place_bits) - 1
    return keys


def distinct(values: Ints) -> Ints:
    """`np.unique`, whose hashing is several times as slow on many different values."""
    ordered: Ints = np.sort(values)
    is_first = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_first[1:])
    return ordered[is_first]


def unit_sparse_rows(vectors: Sparse) -> Sparse:
    rows = row_of_entries(vectors)
    norms = np.sqrt(np.bincount(rows, vectors.data**2)) + 1e-12
    data = (vectors.data / norms[rows]).astype(np.float32)
    return sparse.csr_array((data, vectors.indices, vectors.indptr), vectors.shape)


def unit_rows(vectors: Floats) -> Floats:
    units: Floats = vectors / (np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None] + np.float32(1e-12))
    return units
