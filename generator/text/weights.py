"""Term weights: the vectors of a set of pages."""

import numpy as np

from generator.arrays import Ints, Sparse, keep_columns, row_of_entries, unit_sparse_rows
from generator.text.corpus import Corpus


def most_frequent(counts: Sparse, size: int | None, banned: Ints) -> Ints:
    """The `size` terms with the most uses, in ascending order."""
    uses = np.bincount(counts.indices, counts.data, counts.shape[1])
    uses[banned] = 0
    present = np.flatnonzero(uses)
    return np.sort(present[np.argsort(-uses[present], kind="stable")[:size]])


def term_frequencies(corpus: Corpus, pages: Ints, terms: Ints, *, idf: bool) -> Sparse:
    """The papers' vectors: f / N, and with `idf` times log(M / df)."""
    vectors = keep_columns(corpus.counts[pages], terms)
    vectors.data /= corpus.lengths[pages][row_of_entries(vectors)]
    if idf:
        vectors.data *= np.log(len(pages) / np.bincount(vectors.indices)[vectors.indices])
    return vectors


def sublinear_tfidf(corpus: Corpus, pages: Ints, banned: Ints) -> Sparse:
    """Unit vectors over the terms that two pages share and that do not stand on most."""
    counts = corpus.counts[pages]
    spread = np.bincount(counts.indices, minlength=counts.shape[1])
    spread[banned] = 0
    terms = np.flatnonzero((spread >= 2) & (spread <= max(len(pages) / 2, 5)))
    weights = (np.log((1 + len(pages)) / (1 + spread[terms])) + 1) * np.where(corpus.is_phrase[terms], 0.5, 1)
    vectors = keep_columns(counts, terms)
    vectors.data = ((1 + np.log(vectors.data)) * weights[vectors.indices]).astype(np.float32)
    return unit_sparse_rows(vectors)
