"""Regions and sub-regions: communities of documents, whose number is found from the data."""

from collections.abc import Iterator

import numpy as np

from generator.arrays import Floats, Ints
from generator.maps.labels import by_size, members, one_hot
from generator.maps.regions.partitions import absorb_small, corrected, leave_one_out, leiden, spectral
from generator.maps.regions.similarity_graph import Graph

MOST_REGIONS = 25  # unless the author asks for more

_TOO_FEW_FOR_REGIONS = 10
_TOO_FEW_FOR_SUBREGIONS = 8
MOST_SUBREGIONS = 7
_COUNTS = (2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 16, 18, 20, 22, 25)
_DOCUMENTS_A_REGION = 6  # at the least, on average
_RESOLUTIONS = (0.3, 0.5, 0.8, 1.3)
_NEAR_WEIGHT = 0.65
_SMALLEST, _SMALLEST_SHARE, _ALWAYS_ENOUGH = 3, 1 / 70, 12  # documents of a region
_SUBREGION_RESOLUTIONS = (1.0, 1.4, 2.0)
_SMALLEST_SUBREGION_SHARE = 1 / 20
# A large region holds more topics than modularity resolves by itself: its documents, and a finer resolution.
_FINER = ((0, 120), (1, 1.4))


def clarity(graph: Graph, labels: Ints, detail: float) -> float:
    """How much of the graph stays within the groups, beyond chance, with a reward for telling more apart.

    The first is Cohen's kappa, as a geometric mean of the near links' and the wide links'. Either alone
    misleads: near links stay within any small group, and wide ones only within the largest.
    """
    membership = one_hot(labels)
    (near, chance), (wide, _) = (_kappa(links, membership) for links in (graph.near, graph.wide))
    return float(near**_NEAR_WEIGHT * wide ** (1 - _NEAR_WEIGHT) / chance**detail)


def _kappa(links: Floats, membership: Floats) -> tuple[float, float]:
    """Also the share of the links that would stay within the groups by chance."""
    between = membership.T @ (links @ membership)
    between /= between.sum() + 1e-9
    chance = max(float(between.sum(axis=0) @ between.sum(axis=1)), 1e-9)
    return (
        max(np.trace(between) - chance, 0) / (1 - chance) if len(between) > 1 and chance < 1 else 0
    ), chance


def smallest_region(documents: int) -> int:
    return max(_SMALLEST, min(int(documents * _SMALLEST_SHARE), _ALWAYS_ENOUGH))


def smallest_subregion(documents: int) -> int:
    return max(_SMALLEST, int(documents * _SMALLEST_SUBREGION_SHARE))


def find_regions(graph: Graph, least: int, most: int, detail: float, seed: int) -> Ints:
    """The clearest of many partitions that have between `least` and `most` groups."""
    whole = np.zeros(len(graph.near), np.int64)
    if len(whole) < _TOO_FEW_FOR_REGIONS or not graph.near.any():
        return whole
    predictor, smallest = leave_one_out(graph), smallest_region(len(whole))
    least = min(least, most)
    candidates = (
        absorb_small(corrected(labels, predictor), graph.similarity, smallest, most)
        for labels in _partitions(graph, seed)
    )
    fine_enough = [labels for labels in candidates if labels.max() + 1 >= least]
    if not fine_enough:
        return exact_regions(graph, least)
    return max(fine_enough, key=lambda labels: clarity(graph, labels, detail))


def _partitions(graph: Graph, seed: int) -> Iterator[Ints]:
    """Spectral ones have groups of like sizes; Leiden's may be very unequal."""
    most = max(len(graph.near) // _DOCUMENTS_A_REGION, 2)
    yield from (spectral(graph.spectrum, count) for count in _COUNTS if count <= most)
    yield from leiden(graph.near, _RESOLUTIONS, seed)


def exact_regions(graph: Graph, count: int) -> Ints:
    """Where correction empties a group, the largest is halved along its main direction."""
    count = min(count, len(graph.near))
    labels = corrected(spectral(graph.spectrum, min(count, graph.spectrum.shape[1])), leave_one_out(graph))
    while labels.max() + 1 < count:
        largest = np.flatnonzero(labels == 0)
        points = graph.spectrum[largest] - graph.spectrum[largest].mean(axis=0)
        along = np.linalg.svd(points, full_matrices=False)[0][:, 0]
        labels[largest[np.argsort(along, kind="stable")[: len(largest) // 2]]] = labels.max() + 1
        labels = by_size(labels)
    return labels


def find_subregions(graph: Graph, regions: Ints, seed: int) -> Ints:
    """For each document, its sub-region within its region; -1 where that does not divide."""
    subregions = np.full(len(regions), -1)
    for inside in members(regions):
        if len(inside) >= _TOO_FEW_FOR_SUBREGIONS:
            block = np.ix_(inside, inside)
            subregions[inside] = _parts(graph.near[block], graph.similarity[block], seed)
    return subregions


def _parts(links: Floats, similarity: Floats, seed: int) -> Ints:
    finer = float(np.interp(len(links), *_FINER))
    smallest = smallest_subregion(len(links))
    for resolution in _SUBREGION_RESOLUTIONS:
        labels = absorb_small(
            leiden(links, [resolution * finer], seed)[0], similarity, smallest, MOST_SUBREGIONS
        )
        if labels.max():
            return labels
    return labels - 1
