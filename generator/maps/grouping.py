"""From a set of pages to their vectors, regions and sub-regions."""

from typing import Any

import numpy as np

from generator.arrays import Floats, Ints, Sparse, unit_rows, unit_sparse_rows
from generator.maps.communities import by_size, find_regions, find_subregions
from generator.maps.graph import coordinates, cosines, latent, neighbour_graph
from generator.maps.pinned import Groups, members
from generator.method import Method
from generator.text.corpus import Corpus
from generator.text.weights import most_frequent, sublinear_tfidf, term_frequencies

MOST_REGIONS = 25

_SAMPLE = 2000  # the graph is dense, so beyond this many pages it is built on a sample
_TERM_DIRECTIONS = 128


def group_pages(
    corpus: Corpus, pages: Ints, hidden: Ints, method: Method, cells: int
) -> tuple[Floats, Groups]:
    terms = _term_vectors(corpus, pages, hidden, method)
    sampled = len(pages) > _SAMPLE
    sample = (
        np.sort(np.random.default_rng(method.seed).choice(len(pages), _SAMPLE, False))
        if sampled
        else slice(None)
    )
    sample_terms = terms[sample] if sampled else terms
    kernel = similarity = cosines(sample_terms)
    graph = neighbour_graph(similarity, method.seed)
    if method.weighting == "graph":
        vectors = coordinates(graph, method.seed)
    else:
        vectors = latent(kernel, _TERM_DIRECTIONS, method.seed)
    region = find_regions(graph, similarity, min(MOST_REGIONS, cells), method.seed)
    subregion = np.empty_like(region)
    for inside in members(region, 1):
        block = np.ix_(inside, inside)
        subregion[inside] = find_subregions(graph[block], similarity[block], method.seed)
    groups = Groups(region, subregion)
    return _extend(terms, sample, kernel, vectors, groups) if sampled else (vectors, groups)


def _term_vectors(corpus: Corpus, pages: Ints, hidden: Ints, method: Method) -> Sparse:
    if method.weighting == "graph":
        return sublinear_tfidf(corpus, pages, hidden)
    terms = most_frequent(corpus.counts[pages], method.vocabulary, hidden)
    return unit_sparse_rows(term_frequencies(corpus, pages, terms, idf=method.weighting == "tfidf"))


def _extend(
    terms: Sparse, sample: Any, kernel: Floats, vectors: Floats, groups: Groups
) -> tuple[Floats, Groups]:
    """Place all pages by ridge regression from their terms to the sample's vectors and groups."""
    from sklearn.kernel_ridge import KernelRidge

    leaves, leaf = np.unique(np.column_stack([groups.region, groups.subregion]), axis=0, return_inverse=True)
    targets = np.hstack([vectors, np.eye(len(leaves), dtype=np.float32)[leaf]])
    dual = KernelRidge(alpha=0.5, kernel="precomputed").fit(kernel, targets).dual_coef_.astype(np.float32)
    predicted = terms @ (terms[sample].T @ dual)
    all_vectors, leaf_scores = predicted[:, : vectors.shape[1]], predicted[:, vectors.shape[1] :]
    region = (leaf_scores @ np.eye(leaves[-1, 0] + 1, dtype=np.float32)[leaves[:, 0]]).argmax(axis=1)
    all_leaves = np.where(leaves[:, 0] == region[:, None], leaf_scores, -np.inf).argmax(axis=1)
    all_leaves[sample] = leaf
    return unit_rows(all_vectors), Groups(by_size(leaves[all_leaves, 0]), leaves[all_leaves, 1])
