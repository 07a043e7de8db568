"""Ways to divide the graph of documents, and to correct a division."""

from collections.abc import Sequence

import numpy as np
from graspologic_native import leiden_csr
from scipy import linalg, sparse

from generator.arrays import Floats, Ints
from generator.maps.labels import by_size, one_hot
from generator.maps.regions.similarity_graph import Graph

_LEIDEN_ROUNDS = 2
_CORRECTIONS = 8


def leiden(graph: Floats, resolutions: Sequence[float], seed: int) -> list[Ints]:
    """Modularity communities at each resolution."""
    links = sparse.csr_array(graph, dtype=np.float64)
    if not links.nnz:
        return [np.zeros(graph.shape[0], np.int64) for _ in resolutions]
    network = links.indptr.astype(np.int64), links.indices.astype(np.int32), links.data, graph.shape[0]
    found = (leiden_csr(*network, r, iterations=_LEIDEN_ROUNDS, seed=seed)[1] for r in resolutions)
    return [np.array([community[node] for node in range(graph.shape[0])]) for community in found]


def spectral(spectrum: Floats, count: int) -> Ints:
    """Spectral clustering by pivoted QR (Damle, Minden and Ying 2019), which needs no restarts."""
    leading = spectrum[:, :count]
    pivots = linalg.qr(leading.T, mode="r", pivoting=True, check_finite=False)[1][:count]
    left, _, right = np.linalg.svd(leading[pivots].T)
    labels: Ints = abs(leading @ (left @ right)).argmax(axis=1)
    return labels


def leave_one_out(graph: Graph) -> Floats:
    """Times any labels, this gives each document's as all the other documents predict it.

    That is ridge regression in closed form.
    """
    inverse = linalg.inv(graph.similarity + np.eye(len(graph.near), dtype=np.float32), assume_a="pos")
    predictor: Floats = -inverse / np.diag(inverse)[:, None]
    np.fill_diagonal(predictor, 0)
    return predictor


def corrected(labels: Ints, predictor: Floats) -> Ints:
    """Each document goes to the group that the others predict for it."""
    labels = by_size(labels)
    for _ in range(_CORRECTIONS):
        membership = one_hot(labels)
        labels, before = by_size((predictor @ (membership - membership.mean(axis=0))).argmax(axis=1)), labels
        if np.array_equal(labels, before):
            break
    return labels


def absorb_small(labels: Ints, similarity: Floats, smallest: int, most: int) -> Ints:
    """Give each document of a small group to the kept group that it is most like."""
    labels = by_size(labels)
    sizes = np.bincount(labels)
    kept = int(np.clip(np.count_nonzero(sizes >= smallest), 1, most))
    if kept == len(sizes):
        return labels
    likeness = similarity @ one_hot(labels)[:, :kept] / sizes[:kept]
    return by_size(np.where(labels < kept, labels, likeness.argmax(axis=1)))
