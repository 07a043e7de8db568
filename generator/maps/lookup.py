"""What the page looks up: the words of each document, and its most similar pages."""

import numpy as np
from scipy import sparse

from generator.arrays import Ints, Sparse, best_in_rows, keep_columns
from generator.maps.graph import cosines
from generator.maps.view import View
from generator.steps import fold
from generator.text.corpus import Corpus
from generator.text.tokens import Role
from generator.text.weights import saturated_tfidf

_COMPARED_AT_ONCE = 1000


def search_words(corpus: Corpus, per_document: int) -> tuple[list[str], Sparse]:
    """Sorted, folded words as written, and the counts of each document's most telling ones."""
    stream = corpus.stream
    searchable = stream.form_role >= Role.PREFIX
    spellings = [
        fold(entry.written) if keep else "" for entry, keep in zip(stream.entries, searchable, strict=True)
    ]
    words = sorted(set(spellings))
    number = {word: i for i, word in enumerate(words)}
    places = np.flatnonzero(searchable[stream.forms])
    columns = np.array([number[spelling] for spelling in spellings], np.int32)[stream.forms[places]]
    shape = (len(corpus.documents), len(words))
    counts = sparse.csr_array((np.ones(len(places), np.float32), (stream.owners[places], columns)), shape)
    longest = int(np.diff(counts.indptr).max())
    if longest > per_document:
        rarity = np.log1p(shape[0] / np.maximum(np.bincount(counts.indices), 1)).astype(np.float32)
        best, scores = best_in_rows(counts, counts.data * rarity[counts.indices], per_document)
        rows, ranks = np.nonzero(best >= 0)
        kept = best[rows, ranks]
        counts = sparse.csr_array((np.rint(scores[rows, ranks] / rarity[kept]), (rows, kept)), shape)
    used = np.flatnonzero(np.bincount(counts.indices, minlength=len(words)))
    return [words[i] for i in used.tolist()], keep_columns(counts, used)


def similar_pages(view: View, count: int) -> Ints:
    """For each page, the most similar ones as indexes into the corpus, padded with -1.

    A large map compares only pages that lie near each other, which keeps the cost linear.
    """
    terms = saturated_tfidf(view.corpus, view.corpus.counts[view.pages], np.zeros(0, int))
    order = np.lexsort((view.page_cell, view.page_subregion, view.page_region))
    similar = np.full((len(order), count), -1)
    for block in np.array_split(order, -(-len(order) // _COMPARED_AT_ONCE)):
        likeness = cosines(terms[block])
        np.fill_diagonal(likeness, 0)
        rows = np.arange(len(block))
        for place in range(count):
            best = likeness.argmax(axis=1)
            similar[block, place] = np.where(likeness[rows, best] > 0, view.pages[block[best]], -1)
            likeness[rows, best] = 0
    return similar
