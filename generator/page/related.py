"""How documents relate: which are similar, which link to which, and which are typical of a place.

The viewer's `data/related.ts` reads the links and the orders. Similar documents travel with the texts.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from generator.arrays import Floats, Ints, Sparse, Strings, row_of_entries, unit_rows
from generator.documents import Document, safe_link
from generator.maps.methods.protocol import Method
from generator.maps.regions.similarity_graph import cosines
from generator.maps.view import Variants, View, places_in
from generator.page.packet import pack
from generator.page.published import PublishedDocuments, addresses_of, listing
from generator.text.weights import saturated_tfidf

_ALL_PAIRS, _COMPARED_AT_ONCE = 3000, 1000  # documents
_SIMILAR = 5
# Repeated and rare words count for more between two documents than they do for a region.
_SATURATION, _RARITY = 3, 1.5
_MEANING = 0.3  # against the words, where a sentence model groups the documents
_NAMES, _IS_NAMED = 3, 1.5  # what it adds that a document says the other's whole title, or the reverse
_TITLE_PRIOR = 2  # keeps a title of common words from counting as said
_PERIOD = 0.05  # Closeness in time falls to a third over this share of the documents.
_FEWEST_DATES, _MOST_FOR_TIME = 20, 2
_BYTES_AN_ENTRY = 3


def similar_documents(view: View, count: int = _SIMILAR) -> Ints:
    """For each document, the most similar ones as indexes into the corpus, padded with -1.

    A large map compares only documents that lie near each other, which keeps the cost linear.
    """
    corpus, documents = view.corpus, view.documents
    counts = corpus.counts[documents]
    terms = saturated_tfidf(counts, np.zeros(0, int), k=_SATURATION, idf_power=_RARITY)
    said, titles = _mentions(counts, corpus.titles[documents])
    dates = np.array([corpus.documents[index].date for index in documents.tolist()])
    order = np.lexsort((view.document_cell, view.document_subregion, view.document_region))
    similar = np.full((len(order), count), -1)
    for block in np.array_split(
        order, 1 if len(order) <= _ALL_PAIRS else -(-len(order) // _COMPARED_AT_ONCE)
    ):
        likeness = cosines(terms[block])
        if corpus.embeddings is not None:
            likeness += _MEANING * _closeness_in_meaning(corpus.embeddings[documents[block]])
        np.fill_diagonal(likeness, 0)
        named = (said[block] @ titles[block].T).toarray()
        likeness *= 1 + _NAMES * named + _IS_NAMED * named.T
        likeness *= _closeness_in_time(dates[block], _best(likeness.copy(), count))
        best = _best(likeness, count)
        similar[block] = np.where(best < 0, -1, documents[block[best]])
    return similar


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


def related_documents(view: View, text: str) -> Iterator[dict[str, Any]]:
    """Each document's `similar` ids and its `address` in the page. `text` is the spec's `page.text`."""
    everyone = view.corpus.documents
    addresses = addresses_of([everyone[index] for index in view.documents.tolist()], text)
    for similar, address in zip(similar_documents(view).tolist(), addresses, strict=True):
        yield {"similar": [everyone[index].id for index in similar if index >= 0], "address": address}


def related_table(view: View, text: str) -> list[dict[str, Any]]:
    """What the pages of a site show of the map. It holds only what the page lists of the view's documents."""
    documents = [view.corpus.documents[index] for index in view.documents.tolist()]
    rows = {one.id: row for row, one in enumerate(documents)}
    table = [
        {**entry, **own, "similar": [rows[one] for one in own["similar"]]}
        for entry, own in zip(_entries(documents, text), related_documents(view, text), strict=True)
    ]
    members: list[range] = []  # for each document, the rows of those members that are pages
    for row, document in enumerate(documents):
        pages = _entries([one for one in document.members if safe_link(one.url)], text)
        members.append(range(len(table), len(table) + len(pages)))
        table += [{**page, "address": table[row]["address"]} for page in pages]
    # The map does not compare members, so each gets its neighbours in its group, and then the similar groups.
    for row, fellows in enumerate(members):
        others = [members[other][-1] if members[other] else other for other in table[row]["similar"]]
        for member in fellows:
            near = (member + side * step for step in range(1, _SIMILAR + 1) for side in (1, -1))
            table[member]["similar"] = [*(one for one in near if one in fellows), *others][:_SIMILAR]
    return table


def _entries(documents: list[Document], text: str) -> list[dict[str, Any]]:
    listed = listing(documents, text)
    columns = zip(listed["ids"], listed["titles"], listed["urls"], strict=True)
    return [{"id": name or url, "title": title, "url": url} for name, title, url in columns]


def similar_numbers(published: PublishedDocuments) -> Ints:
    """For each document, the numbers of its most similar ones plus one, padded with 0."""
    parts = []
    for view, positions in list(published.introduced):
        similar = similar_documents(view)[positions]
        parts.append(np.where(similar < 0, 0, published.numbers(view)[similar] + 1))
    return np.concatenate(parts)


def link_blocks(published: PublishedDocuments, allowance: float) -> tuple[dict[str, str], list[str]]:
    """Packs each document's links. If they do not fit, it returns a notice in their place."""
    numbers = {document.id: number for number, document in enumerate(published.documents)}
    rows = [[numbers[link] for link in one.links if link in numbers] for one in published.documents]
    if not any(rows):
        return {}, []
    block = pack(None, [np.array(list(map(len, rows))), np.array([target for row in rows for target in row])])
    return ({"links": block}, []) if len(block) <= allowance else ({}, ["the links are left out"])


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
