"""Views as packets. The viewer's `data/views.ts` reads them.

The views of a packet are much alike, and regions come and go between them. So a region goes by its keyword,
not by its place in a list, and each of its fields is stored once for each value that it takes.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import count
from typing import Any

import numpy as np

from generator.arrays import Ints
from generator.maps.view import CELL_KEYWORDS, Region, View
from generator.page.packet import pack
from generator.page.published import PublishedDocuments
from generator.records.identity import name_digest

Versions = list[defaultdict[Hashable, int]]  # for each field of a region, its values by number


def pack_views(views: Sequence[View], published: PublishedDocuments, text: str) -> str:
    """`text` is the spec's `page.text`. With `none`, a coverage could tell that every document has a word."""
    words: defaultdict[str, int] = _numbering()
    names = [_numbered(words, (region.keyword for region in view.regions)) for view in views]
    tables: dict[str, Versions] = {}  # in the order of `words`
    versions, arrays = [], []
    for view, own in zip(views, names, strict=True):
        numbers = published.numbers(view)
        versions += [_versions(tables, _row(region, numbers, text)) for region in view.regions]
        documents = numbers[view.documents]
        arrays.append(
            (
                _by_document(documents, view.document_cell),
                _by_document(documents, np.append(own, -1)[view.document_also]),
                own[view.cell_region],
                view.cell_subregion + 1,
                *_cell_keywords(view, words),
                own,
            )
        )
    head = {
        "words": list(words),
        "fields": [[list(values) for values in field] for field in zip(*tables.values(), strict=True)],
        "sums": [
            [(name, list(view.corpus.names[list(terms)])) for name, terms in view.sums] for view in views
        ],
        "views": [
            (view.grid.rows, view.grid.cols, len(document_cells), len(view.regions))
            for view, (document_cells, *_) in zip(views, arrays, strict=True)
        ],
    }
    return pack(head, [*map(np.concatenate, zip(*arrays, strict=True)), *np.array(versions).T])


def pack_members(views: Sequence[View], published: PublishedDocuments) -> str:
    """For each view, the gaps between the numbers of its documents."""
    numbers = (np.sort(published.numbers(view)[view.documents]) for view in views)
    gaps = [np.diff(each, prepend=0) for each in numbers]
    return pack(
        None, [np.array([len(each) for each in gaps], int), np.concatenate([np.zeros(0, int), *gaps])]
    )


def _numbering() -> defaultdict[Any, int]:
    return defaultdict(count().__next__)


def _numbered(words: defaultdict[str, int], some: Iterable[str]) -> Ints:
    return np.fromiter(map(words.__getitem__, some), np.int32)


def _versions(tables: dict[str, Versions], row: tuple[Any, ...]) -> list[int]:
    keyword, *fields = row
    if keyword not in tables:
        tables[keyword] = [_numbering() for _ in fields]
    return [values[value] for values, value in zip(tables[keyword], fields, strict=True)]


def _row(region: Region, numbers: Ints, text: str) -> tuple[Any, ...]:
    return (
        region.keyword,
        region.companion,
        region.terms,
        region.typical and tuple(map(numbers.item, region.typical)),
        region.by_query,
        region.subregions and tuple(_row(subregion, numbers, text) for subregion in region.subregions),
        region.colour,
        region.enlarged,
        # An alias may have come from a document that is not published, so only its checksum is.
        region.aliases and tuple(sorted(set(map(name_digest, region.aliases)))),
        region.basis,
        int(region.mixed),
        None if text == "none" else round(100 * region.coverage),
    )


def _cell_keywords(view: View, words: defaultdict[str, int]) -> Ints:
    """By rank and cell: 0 is the region's keyword, 1 the sub-region's, and the rest a word's number + 2."""
    ids = _numbered(words, view.cell_keywords.T.ravel().tolist()).reshape(CELL_KEYWORDS, -1)
    parts = _numbered(words, (part.keyword for each in view.regions for part in (each, *each.subregions)))
    region = np.cumsum([0, *(1 + len(each.subregions) for each in view.regions)])[view.cell_region]
    return np.select([ids == parts[region], ids == parts[region + 1 + view.cell_subregion]], [0, 1], ids + 2)


def _by_document(documents: Ints, values: Ints) -> Ints:
    """Each value plus one at its document's number, and 0 for the documents that the view lacks."""
    spread = np.zeros(documents.max(initial=-1) + 1, np.int32)
    spread[documents] = values + 1
    return spread
