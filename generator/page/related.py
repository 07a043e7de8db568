"""How documents relate: which are similar, which link to which, and which are typical of a place.

The viewer's `data/related.ts` reads the links and the orders. Similar documents travel with the texts.
"""

import numpy as np

from generator.arrays import Ints
from generator.maps.methods.protocol import Method
from generator.maps.regions.similarity_graph import cosines
from generator.maps.view import Variants, View, places_in
from generator.page.packet import pack
from generator.page.published import PublishedDocuments
from generator.text.weights import saturated_tfidf

_COMPARED_AT_ONCE = 1000
_SIMILAR = 5
_BYTES_AN_ENTRY = 3


def similar_documents(view: View, count: int) -> Ints:
    """For each document, the most similar ones as indexes into the corpus, padded with -1.

    A large map compares only documents that lie near each other, which keeps the cost linear.
    """
    terms = saturated_tfidf(view.corpus.counts[view.documents], np.zeros(0, int))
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


def similar_numbers(published: PublishedDocuments) -> Ints:
    """For each document, the numbers of its most similar ones plus one, padded with 0."""
    parts = []
    for view, positions in list(published.introduced):
        similar = similar_documents(view, _SIMILAR)[positions]
        parts.append(np.where(similar < 0, 0, published.numbers(view)[similar] + 1))
    return np.concatenate(parts)


def link_blocks(published: PublishedDocuments, allowance: float) -> tuple[dict[str, str], list[str]]:
    """Packs each document's links. If they do not fit, it returns a notice in their place."""
    numbers = {document.id: number for number, document in enumerate(published.documents)}
    rows = [[numbers[link] for link in one.links if link in numbers] for one in published.documents]
    if not any(rows):
        return {}, []
    block = pack(None, [np.array(list(map(len, rows))), np.array([target for row in rows for target in row])])
    return ({"links": block}, []) if len(block) <= allowance else ({}, ["links between pages are left out"])


def order_block(method: Method, variants: Variants, published: PublishedDocuments, allowance: float) -> str:
    """Each place's documents, the most typical first, for the first view and as many focuses as fit.

    The viewer derives the order of any other place from these.
    """
    orders: dict[bytes, Ints] = {}  # by their documents
    for view in (variants.views[i] for i in (0, *variants.focuses)):
        numbers = published.numbers(view)[view.documents]
        for _, place, rows in places_in(view.regions, view.groups):
            if len(rows) > 1 and (key := np.sort(numbers[rows]).tobytes()) not in orders:
                typicality = method.typicality(view, rows, place.keyword)
                orders[key] = numbers[rows[np.argsort(-typicality, kind="stable")]]
                allowance -= _BYTES_AN_ENTRY * len(rows)
        if allowance < 0:
            break
    lengths = np.array(list(map(len, orders.values())), int)
    return pack(None, [lengths, np.concatenate([np.zeros(0, int), *orders.values()])])
