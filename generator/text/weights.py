"""Term weights: the vectors of a set of documents."""

import numpy as np

from generator.arrays import Ints, Sparse, keep_columns, row_of_entries, unit_sparse_rows
from generator.text.corpus import Corpus

_SATURATION = 1.3
_PHRASE_WEIGHT = 0.85
_PROPER_NAME_WEIGHT = 1.25
_NOUN_BIAS = 0.4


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


def saturated_tfidf(corpus: Corpus, counts: Sparse, banned: Ints) -> Sparse:
    """Unit vectors with BM25's term frequency, over the terms that two documents share and that most lack."""
    documents = counts.shape[0]
    spread = np.bincount(counts.indices, minlength=counts.shape[1])
    spread[banned] = 0
    terms = np.flatnonzero((spread >= 2) & (spread <= max(documents / 2, 5)))
    weights = (np.log((1 + documents) / (1 + spread[terms])) + 1) * np.where(
        corpus.is_phrase[terms], _PHRASE_WEIGHT, 1
    )
    weights *= np.where(corpus.is_capitalised[terms], _PROPER_NAME_WEIGHT, 1)
    if corpus.language == "en":  # Elsewhere a poor name is often a telling verb.
        weights *= 1 - _NOUN_BIAS + _NOUN_BIAS * corpus.merit[terms]
    lengths = np.bincount(row_of_entries(counts), counts.data, documents)
    damping = (_SATURATION * (0.25 + 0.75 * lengths / max(lengths.mean(), 1))).astype(np.float32)
    vectors = keep_columns(counts, terms)
    vectors.data *= weights.astype(np.float32)[vectors.indices] / (
        vectors.data + damping[row_of_entries(vectors)]
    )
    return unit_sparse_rows(vectors)
