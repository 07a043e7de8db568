"""The graph of similar documents, and the documents' coordinates in it."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse

from generator.arrays import Floats, Sparse, keep_columns, unit_rows

# So many documents, and the neighbours of each. With fewer, a large topic would fall into its parts.
_NEIGHBOURS = ((12, 128, 576, 1008), (3, 32, 32, 56))
_LSA_DIMENSIONS, _DOCUMENTS_A_DIMENSION = 30, 5
_LSA_SHARPNESS = 0.6
_BORROWED = 0.8
_HUB_NEIGHBOURS, _HUB_PRIOR = 10, 0.1
_ENOUGH_TO_BORROW = 80
_DIMENSIONS = 32
_LEAST_SCALE = 0.05  # or a topic that shares no word with the others is one point, and fills one cell
_DENSE_SHARE = 1 / 30  # of the documents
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


@dataclass(frozen=True, eq=False)
class Graph:
    """In `near` and `wide` every document has one vote to share out, however long it is."""

    similarity: Floats
    near: Floats  # among its nearest neighbours; symmetric
    wide: Floats  # among all documents
    spectrum: Floats  # the documents' coordinates in `near`


def graph_of(similarity: Floats, solve: Eigensolver) -> Graph:
    """A document's own words are few, so it is compared a second time, blended with its neighbours."""
    wide, near = _links(similarity, solve)
    if len(near) >= _ENOUGH_TO_BORROW:
        blend = sparse.csr_array(_BORROWED * shares(near) + np.eye(len(near), dtype=np.float32))
        wide, near = _links(blend @ (blend @ without_diagonal(similarity)).T, solve)
    return Graph(similarity, near, wide, _coordinates(near, solve))


def shares(weights: Floats) -> Floats:
    """Each row divided by its sum."""
    result: Floats = weights / (weights.sum(axis=1, keepdims=True) + np.float32(1e-9))
    return result


def nearest_links(affinity: Floats, count: int) -> Floats:
    """Each document shares out one vote among its `count` nearest. The result is symmetric."""
    count = min(count, len(affinity))
    votes = shares(affinity * (affinity >= np.partition(affinity, -count, axis=1)[:, -count, None]))
    return votes + votes.T


def cosines(vectors: Sparse) -> Floats:
    """All pairs' dot products. Common terms go through a dense product, which is faster for them."""
    common = np.bincount(vectors.indices, minlength=vectors.shape[1]) > vectors.shape[0] * _DENSE_SHARE
    dense = keep_columns(vectors, np.flatnonzero(common)).toarray()
    rare = keep_columns(vectors, np.flatnonzero(~common))
    products: Floats = dense @ dense.T + (rare @ rare.T).toarray()
    return products


def latent(similarity: Floats, count: int, solve: Eigensolver) -> Floats:
    """Latent semantic analysis, from the documents' cosines."""
    values, vectors = solve(similarity, count)
    return np.ascontiguousarray(vectors * np.sqrt(values))


def without_diagonal(similarity: Floats) -> Floats:
    others = similarity.copy()
    np.fill_diagonal(others, 0)
    return others


def without_hubs(similarity: Floats) -> Floats:
    """Scales by how like its nearest neighbours each document is, or a bland one would be near to all."""
    count = min(_HUB_NEIGHBOURS, len(similarity))
    nearest = np.partition(without_diagonal(similarity), -count, axis=1)[:, -count:]
    usual = np.maximum(nearest.mean(axis=1), np.float32(1e-6))
    scale = np.sqrt((1 + _HUB_PRIOR) / (usual / usual.mean() + _HUB_PRIOR))
    return np.asarray(similarity * scale * scale[:, None])


def _links(similarity: Floats, solve: Eigensolver) -> tuple[Floats, Floats]:
    """The wide and the near ones, between documents that are alike both as they are and by latent topic."""
    others = without_diagonal(similarity)
    dimensions = min(_LSA_DIMENSIONS, len(others) // _DOCUMENTS_A_DIMENSION + 2)
    values, vectors = solve(others, dimensions)
    topics = unit_rows(vectors * values**_LSA_SHARPNESS)
    affinity = np.sqrt(np.maximum(others, 0)) * np.maximum(topics @ topics.T, 0)
    return shares(affinity), nearest_links(affinity, int(np.interp(len(others), *_NEIGHBOURS)))


def _coordinates(graph: Floats, solve: Eigensolver) -> Floats:
    """The graph's leading normalised eigenvectors, scaled by squared eigenvalue."""
    scale = 1 / np.sqrt(graph.sum(axis=1) + np.float32(1e-6))
    values, vectors = solve(graph * scale * scale[:, None], _DIMENSIONS)
    return np.ascontiguousarray(vectors * np.maximum(values**2, _LEAST_SCALE))
