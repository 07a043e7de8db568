"""Small topics, which the clearest partition lumps together and which a sample misses."""

import numpy as np
from scipy import sparse

from generator.arrays import Floats, Ints, Sparse, best_in_rows, keep_columns, row_of_entries, sum_by_label
from generator.maps.labels import STRAY_LEAF, by_size, leaf_of, members, one_hot, region_of
from generator.maps.regions.partitions import leiden
from generator.maps.regions.similarity_graph import shares, without_diagonal

_UNRELATED = 0.2  # This share of all pairs of sub-regions is taken to have no topic in common.
_APART = 0.17  # Below this correlation, two groups are on different topics.
_SMALLEST_TOPIC = 6
_SMALLEST_MISSED, _MISSED_SHARE = 15, 1 / 50  # A topic with a larger share is in the sample.
_PAIRS = 10_000_000
_NEIGHBOURS, _VOTERS, _VOTES = 10, 5, 3
_DOCUMENTS_A_RESOLUTION = 600  # This gives communities of about 25 documents.
_CLEAR = 0.7
_OUT_OF_PLACE = 0.6  # A topic that fits its places this badly may take documents from several regions.


def with_small_topics(regions: Ints, subregions: Ints, similarity: Floats, most: int) -> Ints:
    """Makes a region of each sub-region that has little in common with the rest of its own.

    Clarity would rather cut up a large topic than spend a region on a small one, so small ones get lumped.
    """
    _, first, leaf = np.unique(leaf_of(regions, subregions), return_index=True, return_inverse=True)
    membership, region = one_hot(leaf), regions[first]
    sums, sizes = membership.T @ without_diagonal(similarity) @ membership, membership.sum(axis=0)

    def means(groups: Floats) -> Floats:
        counts = sizes @ groups
        return np.asarray(
            groups.T @ sums @ groups / np.maximum(np.outer(counts, counts) - np.diag(counts), 1)
        )

    # Even unrelated topics share some words, and how many differs from one collection to the next.
    each = np.eye(len(sizes))
    unrelated = np.quantile(means(each)[each == 0], _UNRELATED) if len(sizes) > 1 else 0

    def correlation(first: Floats, second: Floats) -> float:
        above = means(np.column_stack([first, second])) - unrelated
        return float(above[0, 1] / np.sqrt(np.maximum(np.diag(above), 1e-9).prod()))

    while region.max() + 1 < most:
        rests = (region == region[:, None]) - each
        parts = np.flatnonzero(rests.any(axis=1) & (sizes >= _SMALLEST_TOPIC)).tolist()
        likeness = {i: correlation(each[i], rests[i]) for i in parts}
        if not (apart := [i for i in parts if likeness[i] < _APART]):
            break
        region[min(apart, key=likeness.__getitem__)] = region.max() + 1
    return by_size(region[leaf])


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
