"""Each document's most similar ones, by words, meaning, titles and time."""

import numpy as np

from generator.arrays import Floats, Ints, Sparse, Strings, row_of_entries, unit_rows
from generator.maps.regions.similarity_graph import cosines
from generator.maps.view import View
from generator.runtime.forks import NO_FORKS, Forks
from generator.text.weights import saturated_tfidf

_ALL_PAIRS, _COMPARED_AT_ONCE = 3000, 1000  # documents
SIMILAR = 5
# Repeated and rare words count for more between two documents than they do for a region.
_SATURATION, _RARITY = 3, 1.5
_MEANING = 0.3  # against the words, where a sentence model groups the documents
_NAMES, _IS_NAMED = 3, 1.5  # what it adds that a document says the other's whole title, or the reverse
_TITLE_PRIOR = 2  # keeps a title of common words from counting as said
_PERIOD = 0.05  # Closeness in time falls to a third over this share of the documents.
_FEWEST_DATES, _MOST_FOR_TIME = 20, 2
_SECONDS_A_DOCUMENT = 5e-5


def similar_documents(view: View, count: int = SIMILAR, forks: Forks = NO_FORKS) -> Ints:
    """For each document, the most similar ones as indexes into the corpus, padded with -1.

    A large map compares only documents that lie near each other, which keeps the cost linear.
    """
    corpus, documents = view.corpus, view.documents
    counts = corpus.counts[documents]
    terms = saturated_tfidf(counts, np.zeros(0, int), k=_SATURATION, idf_power=_RARITY)
    said, titles = _mentions(counts, corpus.titles[documents])
    dates = np.array([corpus.documents[index].date for index in documents.tolist()])

    def within(block: Ints) -> Ints:
        likeness = cosines(terms[block])
        if corpus.embeddings is not None:
            likeness += _MEANING * _closeness_in_meaning(corpus.embeddings[documents[block]])
        np.fill_diagonal(likeness, 0)
        named = (said[block] @ titles[block].T).toarray()
        likeness *= 1 + _NAMES * named + _IS_NAMED * named.T
        likeness *= _closeness_in_time(dates[block], _best(likeness.copy(), count))
        best = _best(likeness, count)
        return np.where(best < 0, -1, documents[block[best]])

    order = np.lexsort((view.document_cell, view.document_subregion, view.document_region))
    blocks = np.array_split(order, 1 if len(order) <= _ALL_PAIRS else -(-len(order) // _COMPARED_AT_ONCE))
    return np.vstack(forks.each(within, blocks, _SECONDS_A_DOCUMENT * len(order)))[np.argsort(order)]


def _best(likeness: Floats, count: int) -> Ints:
    """The columns of each row's greatest positive values, padded with -1. It overwrites those values."""
    rows, best = np.arange(len(likeness)), np.empty((len(likeness), count), int)
    for place in range(count):
        columns = likeness.argmax(axis=1)
        best[:, place] = np.where(likeness[rows, columns] > 0, columns, -1)
        likeness[rows, columns] = 0
    return best


def _mentions(counts: Sparse, titles: Sparse) -> tuple[Sparse, Sparse]:
    """Two matrices whose product is the share of one document's title that another one says."""
    spread = np.bincount(counts.indices, minlength=counts.shape[1])
    rarity = np.log((1 + counts.shape[0]) / (1 + spread)) * (spread > 1)
    said, titles = counts.astype(np.float32), titles.astype(np.float32)
    said.data /= said.data + 1
    weights, rows = rarity[titles.indices], row_of_entries(titles)
    titles.data[:] = weights / (np.bincount(rows, weights)[rows] + _TITLE_PRIOR)
    return said, titles


def _closeness_in_meaning(embeddings: Floats) -> Floats:
    """It is zero for a document that the model has not read."""
    is_read = embeddings.any(axis=1, keepdims=True)
    centred = unit_rows((embeddings - embeddings.sum(axis=0) / max(int(is_read.sum()), 1)) * is_read)
    return centred @ centred.T


def _closeness_in_time(dates: Strings, alike: Ints) -> Floats:
    """A factor for each pair. Time counts only as far as the documents that are `alike` are close in it."""
    known = np.sort(dates[dates != ""])
    if len(known) < _FEWEST_DATES or not (alike >= 0).any():
        return np.ones((1, 1), np.float32)
    ranks = (known.searchsorted(dates) + known.searchsorted(dates, "right")) / (2 * len(known))
    times = (ranks / _PERIOD).astype(np.float32)
    closeness = np.exp(-np.abs(times[:, None] - times)) * np.outer(dates != "", dates != "")
    lift = np.take_along_axis(closeness, alike, axis=1)[alike >= 0].mean() / closeness.mean()
    factors: Floats = 1 + np.float32(np.clip(lift - 1, 0, _MOST_FOR_TIME)) * closeness
    return factors
