"""From a set of documents to their vectors, regions and sub-regions."""

import numpy as np

from generator.arrays import Flags, Floats, Ints, Sparse, keep_columns, unit_rows, unit_sparse_rows
from generator.maps.labels import Groups, by_size, members
from generator.maps.regions.similarity_graph import coordinates, cosines, latent, neighbour_graph
from generator.maps.regions.tree import find_regions, find_subregions
from generator.presets import Settings
from generator.text.corpus import Corpus
from generator.text.weights import most_frequent, saturated_tfidf, term_frequencies

MOST_REGIONS = 25

_SAMPLE = 2000  # the graph is dense, so beyond this many documents it is built on a sample
_TERM_DIRECTIONS = 128
_ENOUGH_TO_TELL_SERIES = 100
_SERIES_LIKENESS = 1.5
_MEANING = 0.35


def group_documents(
    corpus: Corpus, documents: Ints, hidden: Ints, settings: Settings, cells: int
) -> tuple[Floats, Groups]:
    # A part of the corpus holds fewer topics, and there are many parts to map.
    size = _SAMPLE if len(documents) > len(corpus.documents) / 2 else _SAMPLE // 2
    sample = np.sort(np.random.default_rng(settings.seed).permutation(len(documents))[:size])
    terms = _term_vectors(corpus, documents, sample, hidden, settings)
    kernel = cosines(terms[sample] if len(sample) < len(documents) else terms)
    similarity = (
        kernel if corpus.embeddings is None else _with_meaning(kernel, corpus.embeddings[documents[sample]])
    )
    graph = neighbour_graph(similarity, settings.seed)
    spectrum = coordinates(graph, settings.seed)
    vectors = (
        unit_rows(spectrum)
        if settings.weighting == "graph"
        else latent(kernel, _TERM_DIRECTIONS, settings.seed)
    )
    region = find_regions(graph, similarity, spectrum, min(MOST_REGIONS, cells), settings.seed)
    subregion = np.empty_like(region)
    for inside in members(region):
        block = np.ix_(inside, inside)
        subregion[inside] = find_subregions(graph[block], similarity[block], settings.seed)
    groups = Groups(region, subregion)
    return (
        _extend(terms, sample, kernel, vectors, groups) if len(sample) < len(documents) else (vectors, groups)
    )


def _term_vectors(corpus: Corpus, documents: Ints, sample: Ints, hidden: Ints, settings: Settings) -> Sparse:
    counts = corpus.counts[documents]
    if settings.weighting != "graph":
        terms = most_frequent(counts, settings.vocabulary, hidden)
        return unit_sparse_rows(term_frequencies(corpus, documents, terms, idf=settings.weighting == "tfidf"))
    if len(documents) >= _ENOUGH_TO_TELL_SERIES and (boilerplate := corpus.boilerplate[documents]).nnz:
        own = cosines(saturated_tfidf(corpus, counts[sample], hidden))
        counts = counts + boilerplate.multiply(_marks_a_series(boilerplate[sample], own)).tocsr()
        counts.eliminate_zeros()
    return saturated_tfidf(corpus, counts, hidden)


def _marks_a_series(boilerplate: Sparse, similarity: Floats) -> Flags:
    """The repeated terms whose documents are alike even without them, as a column's or a thread's are.

    A notice that stands on documents of every topic fails this, and so cannot draw them together.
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
    """Place all documents by ridge regression from their terms to the sample's vectors and groups."""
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
