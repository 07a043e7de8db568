"""From a set of pages to their vectors, regions and sub-regions."""

import numpy as np

from generator.arrays import Flags, Floats, Ints, Sparse, keep_columns, unit_rows, unit_sparse_rows
from generator.maps.communities import find_regions, find_subregions
from generator.maps.graph import coordinates, cosines, latent, neighbour_graph
from generator.maps.partitions import by_size
from generator.maps.pinned import Groups, members
from generator.method import Method
from generator.text.corpus import Corpus
from generator.text.weights import most_frequent, saturated_tfidf, term_frequencies

MOST_REGIONS = 25

_SAMPLE = 2000  # the graph is dense, so beyond this many pages it is built on a sample
_TERM_DIRECTIONS = 128
_ENOUGH_TO_TELL_SERIES = 100
_SERIES_LIKENESS = 1.5
_MEANING = 0.35


def group_pages(
    corpus: Corpus, pages: Ints, hidden: Ints, method: Method, cells: int
) -> tuple[Floats, Groups]:
    # A part of the corpus holds fewer topics, and there are many parts to map.
    size = _SAMPLE if len(pages) > len(corpus.documents) / 2 else _SAMPLE // 2
    sample = np.sort(np.random.default_rng(method.seed).permutation(len(pages))[:size])
    terms = _term_vectors(corpus, pages, sample, hidden, method)
    kernel = cosines(terms[sample] if len(sample) < len(pages) else terms)
    similarity = (
        kernel if corpus.embeddings is None else _with_meaning(kernel, corpus.embeddings[pages[sample]])
    )
    graph = neighbour_graph(similarity, method.seed)
    spectrum = coordinates(graph, method.seed)
    vectors = (
        unit_rows(spectrum) if method.weighting == "graph" else latent(kernel, _TERM_DIRECTIONS, method.seed)
    )
    region = find_regions(graph, similarity, spectrum, min(MOST_REGIONS, cells), method.seed)
    subregion = np.empty_like(region)
    for inside in members(region, 1):
        block = np.ix_(inside, inside)
        subregion[inside] = find_subregions(graph[block], similarity[block], method.seed)
    groups = Groups(region, subregion)
    return _extend(terms, sample, kernel, vectors, groups) if len(sample) < len(pages) else (vectors, groups)


def _term_vectors(corpus: Corpus, pages: Ints, sample: Ints, hidden: Ints, method: Method) -> Sparse:
    counts = corpus.counts[pages]
    if method.weighting != "graph":
        terms = most_frequent(counts, method.vocabulary, hidden)
        return unit_sparse_rows(term_frequencies(corpus, pages, terms, idf=method.weighting == "tfidf"))
    if len(pages) >= _ENOUGH_TO_TELL_SERIES and (boilerplate := corpus.boilerplate[pages]).nnz:
        own = cosines(saturated_tfidf(corpus, counts[sample], hidden))
        counts = counts + boilerplate.multiply(_marks_a_series(boilerplate[sample], own)).tocsr()
        counts.eliminate_zeros()
    return saturated_tfidf(corpus, counts, hidden)


def _marks_a_series(boilerplate: Sparse, similarity: Floats) -> Flags:
    """The repeated terms whose pages are alike even without them, as a column's or a thread's are.

    A notice that stands on pages of every topic fails this, and so cannot draw them together.
    """
    np.fill_diagonal(similarity, 0)
    holders = np.bincount(boilerplate.indices, minlength=boilerplate.shape[1])
    terms = np.flatnonzero(holders > 2)
    holding = keep_columns(boilerplate, terms).T.sign()
    among_holders = holding.multiply(holding @ similarity).sum(axis=1)
    by_chance = (holding @ similarity.sum(axis=1)) ** 2 / (similarity.sum() + 1e-9)
    flags = np.zeros(len(holders), bool)
    flags[terms] = among_holders > _SERIES_LIKENESS * by_chance
    return flags


def _with_meaning(similarity: Floats, embeddings: Floats) -> Floats:
    centred = unit_rows(embeddings - embeddings.mean(axis=0))
    mixed: Floats = (1 - _MEANING) * similarity + _MEANING * (centred @ centred.T)
    return mixed


def _extend(
    terms: Sparse, sample: Ints, kernel: Floats, vectors: Floats, groups: Groups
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
