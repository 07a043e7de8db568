"""Small topics, which the clearest partition lumps together and which a sample misses."""

import numpy as np
from scipy import sparse

from generator.arrays import Floats, Ints, Sparse, best_in_rows, keep_columns, row_of_entries, sum_by_label
from generator.maps.labels import STRAY_LEAF, by_size, members, one_hot, region_of
from generator.maps.regions.partitions import leiden
from generator.maps.regions.similarity_graph import Graph, nearest_links, shares, without_diagonal
from generator.maps.regions.tree import smallest_region

_FINE_NEIGHBOURS, _DOCUMENTS_A_FINE_RESOLUTION = 10, 45  # This gives communities of about 15 documents.
_APART = 0.2  # of the way from the mean similarity between regions to that within them
_SMALLEST_TOPIC = 6
_SMALLEST_MISSED, _MISSED_SHARE = 15, 1 / 50  # A topic with a larger share is in the sample.
_CLEAR = 0.7  # This share of a missed topic's links to nearest neighbours stays within it.
_PAIRS = 10_000_000
_NEIGHBOURS, _VOTERS, _VOTES = 10, 5, 3
_DOCUMENTS_A_RESOLUTION = 600  # This gives communities of about 25 documents.
_OUT_OF_PLACE = 0.6  # A topic that fits its places this badly may take documents from several regions.


def with_small_topics(regions: Ints, graph: Graph, similarity: Floats, most: int, seed: int) -> Ints:
    """Makes a region of each small topic that is hardly nearer to the rest of its region than regions are.

    Clarity would rather cut up a large topic than spend a region on a small one, so small ones get lumped.
    The parts of the large one are much alike, and this is what shows that the small ones stand apart.
    """
    smallest = smallest_region(len(regions))
    if not regions.max() or not len(topics := _fine_topics(graph, max(smallest, _SMALLEST_TOPIC), seed)):
        return regions
    others, membership, sizes = without_diagonal(similarity), one_hot(regions), np.bincount(regions)
    sums = membership.T @ others @ membership
    within = np.trace(sums) / max(sizes @ (sizes - 1), 1)
    between = (sums.sum() - np.trace(sums)) / (sizes @ (len(regions) - sizes))
    regions = regions.copy()
    while regions.max() + 1 < most:
        # A topic may lie in several regions, and each of its documents is compared with its own.
        inside = topics @ one_hot(regions)
        left = np.bincount(regions) - inside
        likeness = (topics @ (others * (regions == regions[:, None])) * (1 - topics)).sum(axis=1)
        pairs = np.maximum((inside * left).sum(axis=1), 1)
        to_rest = np.where((left >= smallest).all(axis=1), likeness / pairs, np.inf)
        if to_rest.min() > between + _APART * (within - between):
            break
        regions[topics[to_rest.argmin()] > 0] = regions.max() + 1
    return by_size(regions)


def _fine_topics(graph: Graph, smallest: int, seed: int) -> Floats:
    """Topics × documents. They have too few documents to show among the graph's own many neighbours."""
    links = nearest_links(graph.wide, _FINE_NEIGHBOURS)
    groups = one_hot(leiden(links, [max(len(links) / _DOCUMENTS_A_FINE_RESOLUTION, 1)], seed)[0]).T
    return np.asarray(groups[groups.sum(axis=1) >= smallest])


def with_missed_topics(leaves: Ints, terms: Sparse, series: Ints) -> Ints:
    """Makes sub-regions of the clearest small topics among all the documents, as many as there are regions.

    A topic is clear if its documents' nearest neighbours are mostly each other.
    """
    most = _MISSED_SHARE * len(leaves)
    # A longer series is no thread, but titles such as "Ticket 17".
    series = np.where(np.bincount(series)[series] < most, series, -1 - np.arange(len(series)))
    nearest, weights = _nearest(terms, series)
    linked = nearest >= 0
    ends = np.nonzero(linked)[0], nearest[linked]
    links = sparse.csr_array((shares(weights)[linked], ends), (len(leaves),) * 2)
    topic = leiden(links + links.T, [len(leaves) / _DOCUMENTS_A_RESOLUTION], 0)[0]
    voters = nearest[:, :_VOTERS]
    # Each document joins the commonest topic among its nearest neighbours, if two of them have it.
    for _ in range(_VOTES):
        votes = np.where(voters >= 0, topic[voters], -1)
        support = (votes[:, :, None] == votes[:, None]).sum(axis=2) * (votes >= 0)
        topic = np.where(support.max(axis=1) > 1, votes[np.arange(len(votes)), support.argmax(axis=1)], -1)
    closure = ((topic[voters] == topic[:, None]) & (voters >= 0)).mean(axis=1)
    groups = [rows for rows in members(topic + 1)[1:] if len(np.unique(series[rows])) >= _SMALLEST_MISSED]
    at_home = _at_home(terms, leaves)
    leaves, room = leaves.copy(), len(np.unique(region_of(leaves)))
    for group in sorted(groups, key=lambda group: -closure[group].mean()):
        clearness, host = closure[group].mean(), np.bincount(region_of(leaves[group])).argmax()
        if not room or clearness < _CLEAR:
            break
        rows = group[(region_of(leaves[group]) == host) | (np.median(at_home[group]) < _OUT_OF_PLACE)]
        found, counts = np.unique(leaves[rows], return_counts=True)
        commonest = found[counts.argmax()]
        is_missed = commonest != STRAY_LEAF and 2 * counts.max() <= np.count_nonzero(leaves == commonest)
        if is_missed and _SMALLEST_MISSED <= len(rows) < most:
            leaves[rows] = leaves[region_of(leaves) == host].max() + 1
            room -= 1
    return leaves


def _at_home(terms: Sparse, leaves: Ints) -> Floats:
    """How much like the others of its leaf each document is, where 1 is usual."""
    _, leaf, sizes = np.unique(leaves, return_inverse=True, return_counts=True)
    sums, rows = sum_by_label(terms, np.ones(len(leaf), np.float32), leaf, len(sizes)), row_of_entries(terms)
    products = np.bincount(rows, terms.data * (sums[leaf[rows], terms.indices] - terms.data), len(leaf))
    means = products / sizes[leaf]
    return np.asarray(means / max(np.median(means), 1e-9))


def _nearest(terms: Sparse, series: Ints) -> tuple[Ints, Floats]:
    """Each document's neighbours outside its own thread, by as many of the rarer terms as time allows."""
    spread = np.bincount(terms.indices, minlength=terms.shape[1])
    rarest_first = np.argsort(spread, kind="stable")
    rare = keep_columns(terms, np.sort(rarest_first[np.cumsum(spread[rarest_first] ** 2) <= _PAIRS]))
    pairs = sparse.csr_array(rare @ rare.T)
    across = series[row_of_entries(pairs)] != series[pairs.indices]
    return best_in_rows(pairs, pairs.data * across, _NEIGHBOURS)
