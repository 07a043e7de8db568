"""Ways to divide the graph of documents, and their consensus."""

import random
import threading
from collections.abc import Sequence

import igraph
import numpy as np
from scipy import linalg
from scipy.cluster.hierarchy import fcluster, linkage

from generator.arrays import Floats, Ints, unit_rows
from generator.maps.labels import one_hot

_IGRAPH_RANDOMNESS = threading.Lock()  # igraph has one generator a process
_EXTRA_DIMENSIONS = 4
_KMEANS_ROUNDS = 5
_TOGETHER = 0.55


def leiden(graph: Floats, resolutions: Sequence[float], seed: int) -> list[Ints]:
    """Modularity communities at each resolution."""
    first, second = np.nonzero(np.triu(graph, 1))
    if not len(first):
        return [np.zeros(len(graph), np.int64) for _ in resolutions]
    network = igraph.Graph(len(graph), list(zip(first.tolist(), second.tolist(), strict=True)))
    weights = graph[first, second].tolist()
    with _IGRAPH_RANDOMNESS:
        igraph.set_random_number_generator(random.Random(seed))
        return [np.array(network.community_leiden("modularity", weights, r).membership) for r in resolutions]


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
