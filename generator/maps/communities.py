"""Regions and sub-regions, as communities of the graph of similar pages."""

import random
import threading

import igraph
import numpy as np

from generator.arrays import Floats, Ints

_IGRAPH_RANDOMNESS = threading.Lock()  # igraph has one generator a process


def leiden(graph: Floats, resolution: float, seed: int) -> Ints:
    first, second = np.nonzero(np.triu(graph, 1))
    if not len(first):
        return np.zeros(len(graph), np.int64)
    network = igraph.Graph(len(graph), list(zip(first.tolist(), second.tolist(), strict=True)))
    with _IGRAPH_RANDOMNESS:
        igraph.set_random_number_generator(random.Random(seed))
        found = network.community_leiden("modularity", graph[first, second].tolist(), resolution)
    return np.array(found.membership)


def by_size(labels: Ints) -> Ints:
    """Renumber without gaps, the largest first."""
    return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]


def absorb_small(labels: Ints, similarity: Floats, smallest: int, most: int) -> Ints:
    labels = by_size(labels)
    sizes = np.bincount(labels)
    kept = int(np.clip(np.count_nonzero(sizes >= smallest), 1, most))
    nearest = (similarity @ ((labels[:, None] == np.arange(kept)) / sizes[:kept])).argmax(axis=1)
    return by_size(np.where(labels < kept, labels, nearest))


def find_regions(graph: Floats, similarity: Floats, most: int, seed: int) -> Ints:
    if len(graph) < 10:
        return np.zeros(len(graph), np.int64)
    return absorb_small(leiden(graph, 1.0, seed), similarity, max(3, len(graph) // 70), most)


def find_subregions(graph: Floats, similarity: Floats, seed: int) -> Ints:
    if len(graph) < 8:
        return np.full(len(graph), -1)
    labels = absorb_small(leiden(graph, 1.0, seed), similarity, max(3, len(graph) // 20), 6)
    return labels if labels.max() else labels - 1
