"""Ways to divide the graph of documents, and their consensus."""

from collections.abc import Sequence

import numpy as np
from graspologic_native import leiden_csr
from scipy import linalg, sparse
from scipy.cluster.hierarchy import fcluster, linkage

from generator.arrays import Floats, Ints, unit_rows
from generator.maps.labels import one_hot

_LEIDEN_ROUNDS = 2
_EXTRA_DIMENSIONS = 4
_KMEANS_ROUNDS = 5
_TOGETHER = 0.55


def leiden(graph: Floats, resolutions: Sequence[float], seed: int) -> list[Ints]:
    """Modularity communities at each resolution."""
    links = sparse.csr_array(graph, dtype=np.float64)
    if not links.nnz:
        return [np.zeros(len(graph), np.int64) for _ in resolutions]
    network = links.indptr.astype(np.int64), links.indices.astype(np.int32), links.data, len(graph)
    found = (leiden_csr(*network, r, iterations=_LEIDEN_ROUNDS, seed=seed)[1] for r in resolutions)
    return [np.array([community[node] for node in range(len(graph))]) for community in found]


def spectral(spectrum: Floats, count: int) -> Ints:
    """Spherical k-means on the leading eigenvectors, started by pivoted QR, which needs no restarts."""
    leading = spectrum[:, :count]
    pivots = linalg.qr(leading.T, mode="r", pivoting=True, check_finite=False)[1][:count]
    left, _, right = np.linalg.svd(leading[pivots].T)
    labels: Ints = abs(leading @ (left @ right)).argmax(axis=1)
    points = unit_rows(spectrum[:, : count + _EXTRA_DIMENSIONS])
    for _ in range(_KMEANS_ROUNDS):
        labels = (points @ unit_rows(one_hot(labels).T @ points).T).argmax(axis=1)
    return labels


def consensus(partitions: Sequence[Ints], weights: Sequence[float]) -> tuple[Ints, Floats]:
    """Groups whose documents are together in most partitions, and that share for every pair."""
    votes = np.hstack(
        [one_hot(p) * (w / sum(weights)) ** 0.5 for p, w in zip(partitions, weights, strict=True)]
    )
    together = votes @ votes.T
    apart = np.maximum(1 - together[np.triu_indices(len(together), 1)], 0)
    return fcluster(linkage(apart, "average"), 1 - _TOGETHER, "distance") - 1, together
