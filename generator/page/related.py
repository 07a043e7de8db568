"""How documents relate: which are similar, which link to which, and which are typical of a place.

The viewer's `data/related.ts` reads the links and the orders. Similar documents travel with the texts.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from generator.arrays import Ints
from generator.atlas import Atlas
from generator.documents import Document, safe_link
from generator.maps.methods.protocol import Method
from generator.maps.similar import SIMILAR
from generator.maps.view import Variants, View, places_in
from generator.page.packet import pack
from generator.page.published import PublishedDocuments, addresses_of, listing

_BYTES_AN_ENTRY = 3


def related_documents(atlas: Atlas, view: View) -> Iterator[dict[str, Any]]:
    """Each document's `similar` ids and its `address` in the page."""
    everyone = view.corpus.documents
    addresses = addresses_of([everyone[index] for index in view.documents.tolist()], atlas.spec.page.text)
    for similar, address in zip(atlas.similar(view).tolist(), addresses, strict=True):
        yield {"similar": [everyone[index].id for index in similar if index >= 0], "address": address}


def related_table(atlas: Atlas, view: View) -> list[dict[str, Any]]:
    """What the pages of a site show of the map. It holds only what the page lists of the view's documents."""
    documents = [view.corpus.documents[index] for index in view.documents.tolist()]
    rows, text = {one.id: row for row, one in enumerate(documents)}, atlas.spec.page.text
    table = [
        {**entry, **own, "similar": [rows[one] for one in own["similar"]]}
        for entry, own in zip(_entries(documents, text), related_documents(atlas, view), strict=True)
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
            near = (member + side * step for step in range(1, SIMILAR + 1) for side in (1, -1))
            table[member]["similar"] = [*(one for one in near if one in fellows), *others][:SIMILAR]
    return table


def _entries(documents: list[Document], text: str) -> list[dict[str, Any]]:
    listed = listing(documents, text)
    columns = zip(listed["ids"], listed["titles"], listed["urls"], strict=True)
    return [{"id": name or url, "title": title, "url": url} for name, title, url in columns]


def similar_numbers(atlas: Atlas, published: PublishedDocuments) -> Ints:
    """For each document, the numbers of its most similar ones plus one, padded with 0."""
    parts = []
    for view, positions in list(published.introduced):
        similar = atlas.similar(view)[positions]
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
