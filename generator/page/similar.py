"""The documents that are most like each one."""

import numpy as np

from generator.arrays import Ints
from generator.maps.regions.similarity_graph import cosines
from generator.maps.view import View
from generator.page.catalogue import Catalogue
from generator.text.weights import saturated_tfidf

_COMPARED_AT_ONCE = 1000
_SIMILAR = 5


def similar_documents(view: View, count: int) -> Ints:
    """For each document, the most similar ones as indexes into the corpus, padded with -1.

    A large map compares only documents that lie near each other, which keeps the cost linear.
    """
    terms = saturated_tfidf(view.corpus, view.corpus.counts[view.documents], np.zeros(0, int))
    order = np.lexsort((view.document_cell, view.document_subregion, view.document_region))
    similar = np.full((len(order), count), -1)
    for block in np.array_split(order, -(-len(order) // _COMPARED_AT_ONCE)):
        likeness = cosines(terms[block])
        np.fill_diagonal(likeness, 0)
        rows = np.arange(len(block))
        for place in range(count):
            best = likeness.argmax(axis=1)
            similar[block, place] = np.where(likeness[rows, best] > 0, view.documents[block[best]], -1)
            likeness[rows, best] = 0
    return similar


def similar_numbers(catalogue: Catalogue) -> Ints:
    """For each document, the numbers of its most similar ones plus one, padded with 0."""
    parts = []
    for view, positions in list(catalogue.introduced):
        similar = similar_documents(view, _SIMILAR)[positions]
        parts.append(np.where(similar < 0, 0, catalogue.numbers(view)[similar] + 1))
    return np.concatenate(parts)
