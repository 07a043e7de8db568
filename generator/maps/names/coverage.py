"""Whether a name is true of some documents: how many say it, or are near it in meaning."""

import numpy as np

from generator.arrays import Flags, Floats, Ints
from generator.steps import fold
from generator.text.corpus import Corpus

# Documents often mean a word without saying it. So where meaning cannot be measured, a third is enough.
_MOST, _ENOUGH_BY_WORDS = 1 / 2, 1 / 3
_ONE_SERIES = 0.1
AND = " & "  # joins two names that fit a cluster only together


def least_coverage(corpus: Corpus, name: str) -> float:
    """The share of some documents that a name must fit, to be true of them."""
    return _MOST if corpus.name_vectors or AND in name else _ENOUGH_BY_WORDS


def fitting(corpus: Corpus, name: str, documents: Ints) -> Flags:
    """Which of these documents the name fits. It does not depend on the view."""
    return fit(corpus, name, documents) > 1 / 2


def fit(corpus: Corpus, name: str, documents: Ints, *, by_meaning: bool = True) -> Floats:
    """From 0 to 1 for each document. Those that say the name only in one and the same sentence share a 1."""
    if AND in name:
        parts = [fit(corpus, part, documents, by_meaning=by_meaning) for part in name.split(AND)]
        return np.asarray(np.max(parts, axis=0))
    values = np.zeros(len(corpus.documents), np.float32)
    if (term := corpus.spellings.get(fold(name))) is not None:
        mentions = corpus.mentions_by_term
        entries = slice(*mentions.indptr[term : term + 2])
        values[mentions.indices[entries]] = mentions.data[entries]
    vectors = corpus.name_vectors
    if by_meaning and vectors and (row := vectors.rows.get(fold(name))) is not None:
        values[vectors.near.indices[slice(*vectors.near.indptr[row : row + 2])]] = 1
    return values[documents]


def voices(corpus: Corpus, documents: Ints) -> Floats:
    """How much each of these documents counts. One thread or author must not outvote all the others.

    A series counts once, or as a tenth of the documents if that is more, so that it still names a region
    that holds little else.
    """
    _, series, sizes = np.unique(corpus.series[documents], return_inverse=True, return_counts=True)
    weights = np.minimum(max(_ONE_SERIES * len(series), 1) / sizes, 1)
    return np.asarray(weights[series] / weights.max(initial=0), np.float32)


def coverage(values: Floats, weights: Floats) -> float:
    """From some documents' `fit` and `voices`. A name must hold by both ways of counting."""
    if not len(values):
        return 0
    return min(float(values @ weights / weights.sum()), int(np.count_nonzero(values > 1 / 2)) / len(values))
