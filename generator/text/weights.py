"""Term weights: the vectors of a set of documents."""

import numpy as np

from generator.arrays import Floats, Ints, Sparse, keep_columns, row_of_entries, unit_sparse_rows
from generator.text.corpus import Corpus

_SATURATION, _LENGTH_EFFECT = 1.3, 0.75
_MOST_SPREAD = 0.5  # of the documents
_FEW_DOCUMENTS = 5  # a term of no more is never too common


def saturated(counts: Floats, lengths: Floats, k: float = _SATURATION, b: float = _LENGTH_EFFECT) -> Floats:
    """BM25's term frequency, from 0 toward 1. `lengths` are the documents', as shares of the mean."""
    return counts / (counts + k * (1 - b + b * lengths))


def most_frequent(counts: Sparse, size: int | None, banned: Ints) -> Ints:
    """The `size` terms with the most uses, in ascending order."""
    uses = np.bincount(counts.indices, counts.data, counts.shape[1])
    uses[banned] = 0
    present = np.flatnonzero(uses)
    return np.sort(present[np.argsort(-uses[present], kind="stable")[:size]])


def term_frequencies(corpus: Corpus, documents: Ints, terms: Ints, *, idf: bool) -> Sparse:
    """The papers' vectors: f / N, and with `idf` times log(M / df)."""
    vectors = keep_columns(corpus.counts[documents], terms)
    vectors.data /= corpus.lengths[documents][row_of_entries(vectors)]
    if idf:
        vectors.data *= np.log(len(documents) / np.bincount(vectors.indices)[vectors.indices])
    return vectors


def saturated_tfidf(
    counts: Sparse, banned: Ints, known: Sparse | None = None, k: float = _SATURATION, idf_power: float = 1
) -> Sparse:
    """Unit vectors with BM25's term frequency, over the terms that two documents share and that most lack.

    If the counts of `known` documents are given, only those decide the terms and their weights.
    """
    known = counts if known is None else known
    documents = known.shape[0]
    spread = np.bincount(known.indices, minlength=counts.shape[1])
    spread[banned] = 0
    terms = np.flatnonzero((spread >= 2) & (spread <= max(documents * _MOST_SPREAD, _FEW_DOCUMENTS)))
    weights = (np.log((1 + documents) / (1 + spread[terms])) + 1) ** idf_power
    sizes = np.bincount(row_of_entries(counts), counts.data, counts.shape[0])
    lengths = (sizes / max(known.data.sum(dtype=float) / documents, 1)).astype(np.float32)
    vectors = keep_columns(counts, terms)
    frequencies = saturated(vectors.data, lengths[row_of_entries(vectors)], k)
    vectors.data = frequencies * weights.astype(np.float32)[vectors.indices]
    return unit_sparse_rows(vectors)
