"""The graph of similar documents, and the documents' coordinates in it."""

import numpy as np
from scipy import linalg, sparse

from generator.arrays import Floats, Sparse, keep_columns, unit_rows

_NEIGHBOURS = 32
_LSA_DIMENSIONS = 30
_LSA_SHARPNESS = 0.6
_BORROWED = 0.8
_ENOUGH_TO_BORROW = 80
_DIMENSIONS = 32
_EXACT_UP_TO = 600


def cosines(vectors: Sparse) -> Floats:
    """All pairs' dot products. Common terms go through a dense product, which is faster for them."""
    common = np.bincount(vectors.indices, minlength=vectors.shape[1]) > vectors.shape[0] / 30
    dense = keep_columns(vectors, np.flatnonzero(common)).toarray()
    rare = keep_columns(vectors, np.flatnonzero(~common))
    products: Floats = dense @ dense.T + (rare @ rare.T).toarray()
    return products


def leading_eigenvectors(matrix: Floats, count: int, seed: int) -> tuple[Floats, Floats]:
    """Of a symmetric matrix: the largest eigenvalues, descending, and their vectors as columns."""
    if len(matrix) > _EXACT_UP_TO:
        from sklearn.utils.extmath import randomized_svd

        vectors, values, _ = randomized_svd(matrix, count, n_iter=5, random_state=seed)
        return values, vectors
    values, vectors = linalg.eigh(matrix, driver="evd", check_finite=False)
    return np.maximum(values[::-1][:count], 0), vectors[:, ::-1][:, :count]


def latent(similarity: Floats, count: int, seed: int) -> Floats:
    """Latent semantic analysis, from the documents' cosines."""
    values, vectors = leading_eigenvectors(similarity, count, seed)
    return np.ascontiguousarray(vectors * np.sqrt(values))


def neighbour_graph(similarity: Floats, seed: int) -> Floats:
    """Links each document to those most like it. Its own words are few, so it borrows its neighbours'."""
    graph = _nearest(similarity, seed)
    if len(graph) < _ENOUGH_TO_BORROW:
        return graph
    borrowing = _BORROWED * graph / (graph.sum(axis=1, keepdims=True) + np.float32(1e-9))
    blend = sparse.csr_array(borrowing + np.eye(len(graph), dtype=np.float32))
    return _nearest(blend @ (blend @ without_diagonal(similarity)).T, seed)


def without_diagonal(similarity: Floats) -> Floats:
    others = similarity.copy()
    np.fill_diagonal(others, 0)
    return others


def _nearest(similarity: Floats, seed: int) -> Floats:
    """Nearest both word for word and by latent topic."""
    others = without_diagonal(similarity)
    values, vectors = leading_eigenvectors(others, min(_LSA_DIMENSIONS, len(others) // 5 + 2), seed)
    topics = unit_rows(vectors * values**_LSA_SHARPNESS)
    affinity = np.sqrt(np.maximum(others, 0)) * np.maximum(topics @ topics.T, 0)
    count = min(_NEIGHBOURS, max(len(affinity) // 4, 3), len(affinity))
    affinity *= affinity >= np.partition(affinity, -count, axis=1)[:, -count, None]
    # Every document has one vote, however long it is.
    affinity /= affinity.sum(axis=1, keepdims=True) + np.float32(1e-9)
    graph: Floats = affinity + affinity.T
    return graph


def coordinates(graph: Floats, seed: int) -> Floats:
    """The graph's leading normalised eigenvectors, scaled by squared eigenvalue."""
    scale = 1 / np.sqrt(graph.sum(axis=1) + np.float32(1e-6))
    values, vectors = leading_eigenvectors(graph * scale * scale[:, None], _DIMENSIONS, seed)
    return np.ascontiguousarray(vectors * values**2)
