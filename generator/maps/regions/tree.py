"""Regions and sub-regions: communities of documents, whose number is found from the data."""

import numpy as np
from scipy import linalg

from generator.arrays import Floats, Ints
from generator.maps.labels import by_size, one_hot
from generator.maps.regions.partitions import consensus, leiden, spectral
from generator.maps.regions.similarity_graph import without_diagonal

_TOO_FEW_FOR_REGIONS = 10
_TOO_FEW_FOR_SUBREGIONS = 8
_MOST_SUBREGIONS = 7
_RESOLUTIONS = (1.0, 1.4, 2.0)
_FEWEST_BY_JOINING = 5
_ONE_TOPIC = 0.35  # groups that correlate more than this are always joined
_UNRELATED = 0.05
_CLEAR_CONTRAST = 0.21


def find_regions(graph: Floats, similarity: Floats, spectrum: Floats, most: int, seed: int) -> Ints:
    """A fine consensus of many partitions, joined up to a clear level if there is one, then corrected."""
    documents = len(graph)
    if documents < _TOO_FEW_FOR_REGIONS:
        return np.zeros(documents, np.int64)
    counts = range(3, min(documents // 8, 18 + documents // 120, spectrum.shape[1] - 4) + 1, 2)
    partitions = [spectral(spectrum, count) for count in counts] + leiden(graph, _RESOLUTIONS, seed)
    weights = [1 / len(counts) for _ in counts] + [1 / len(_RESOLUTIONS) for _ in _RESOLUTIONS]
    labels, together = consensus(partitions, weights)
    smallest = max(3, min(documents // 70, 12))
    predictor = _leave_one_out(similarity) + 0.2 * graph / (
        graph.sum(axis=1, keepdims=True) + np.float32(1e-9)
    )
    labels = _corrected(_absorb_small(labels, together, smallest, documents), predictor)
    labels = _corrected(_clearest_level(labels, similarity), predictor)
    return _absorb_small(labels, similarity, smallest, most)


def find_subregions(graph: Floats, similarity: Floats, seed: int) -> Ints:
    """All -1 where the documents do not divide."""
    if len(graph) < _TOO_FEW_FOR_SUBREGIONS:
        return np.full(len(graph), -1)
    # A large region holds more topics than modularity resolves by itself.
    finer = min(1 + len(graph) / 300, 1.4)
    for resolution in _RESOLUTIONS:
        labels = leiden(graph, [resolution * finer], seed)[0]
        labels = _absorb_small(labels, similarity, max(3, len(graph) // 20), _MOST_SUBREGIONS)
        if labels.max():
            return labels
    return labels - 1


def _absorb_small(labels: Ints, similarity: Floats, smallest: int, most: int) -> Ints:
    """Give each document of a stray group to the kept group that it is most like."""
    labels = by_size(labels)
    sizes = np.bincount(labels)
    kept = int(np.clip(np.count_nonzero(sizes >= smallest), 1, most))
    nearest = (similarity @ (labels[:, None] == np.arange(kept)).astype(np.float32) / sizes[:kept]).argmax(
        axis=1
    )
    return by_size(np.where(labels < kept, labels, nearest))


def _leave_one_out(similarity: Floats) -> Floats:
    """Times any labels, this gives each document's as ridge regression on all the others predicts it."""
    inverse = linalg.inv(similarity + np.eye(len(similarity), dtype=np.float32), assume_a="pos")
    predictor: Floats = -inverse / np.diag(inverse)[:, None]
    np.fill_diagonal(predictor, 0)
    return predictor


def _corrected(labels: Ints, predictor: Floats) -> Ints:
    for _ in range(3):
        membership = one_hot(labels)
        share = membership.mean(axis=0)
        labels = by_size((predictor @ (membership - share) / share**0.1).argmax(axis=1))
    return labels


def _clearest_level(labels: Ints, similarity: Floats) -> Ints:
    """Join the most alike groups until the rest are unrelated, if that level stands out from the joins."""
    excess = without_diagonal(similarity)
    totals = excess.sum(axis=1)
    excess -= np.outer(totals, totals) / (totals.sum() + np.float32(1e-9))
    np.fill_diagonal(excess, 0)
    fine = labels
    joins: list[float] = []
    while labels.max() + 1 >= _FEWEST_BY_JOINING:
        first, second, likeness = _most_alike(labels, excess)
        if likeness < _UNRELATED or labels.max() + 1 == _FEWEST_BY_JOINING:
            return labels if joins and np.mean(joins) - likeness > _CLEAR_CONTRAST else fine
        labels = by_size(np.where(labels == second, first, labels))
        joins.append(min(likeness, _ONE_TOPIC))
        if min(joins) == _ONE_TOPIC:
            fine = labels
    return fine


def _most_alike(labels: Ints, excess: Floats) -> tuple[int, int, float]:
    """The two groups whose centres correlate most. No document is paired with itself."""
    membership = one_hot(labels)
    sizes = membership.sum(axis=0)
    means = membership.T @ excess @ membership / np.maximum(np.outer(sizes, sizes) - np.diag(sizes), 1)
    spread = np.sqrt(np.maximum(np.diag(means), 1e-9))
    correlation = means / spread / spread[:, None]
    np.fill_diagonal(correlation, -np.inf)
    first, second = divmod(int(correlation.argmax()), len(sizes))
    return first, second, float(correlation[first, second])
