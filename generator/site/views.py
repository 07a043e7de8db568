"""Views as packets. The viewer's `data/views.ts` reads them."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import Any

import numpy as np

from generator.arrays import Ints
from generator.maps.view import Region, View
from generator.site.packet import pack
from generator.site.shelf import Shelf


def pack_views(views: Sequence[View], shelf: Shelf) -> str:
    """Views of one packet share their words, and the regions that no step has touched."""
    words: defaultdict[str, int] = defaultdict(count().__next__)
    region_ids: dict[tuple[int, int], int] = {}
    regions: list[list[Any]] = []
    heads, arrays = [], []
    for view in views:
        numbers = shelf.numbers(view)
        keys = [(id(region), id(numbers)) for region in view.regions]
        for key, region in zip(keys, view.regions, strict=True):
            if region_ids.setdefault(key, len(regions)) == len(regions):
                regions.append(_region(region, numbers))
        heads.append([view.grid.rows, view.grid.cols, [region_ids[key] for key in keys]])
        keywords = view.cell_keywords.T.ravel().tolist()
        pages = numbers[view.pages]
        arrays.append(
            (
                _by_document(pages, view.page_cell),
                _by_document(pages, view.page_also),
                view.cell_region,
                view.cell_subregion + 1,
                np.fromiter(map(words.__getitem__, keywords), np.int32, len(keywords)),
            )
        )
    head = {"words": list(words), "regions": regions, "views": heads}
    sizes = np.array([len(page_cells) for page_cells, *_ in arrays])
    return pack(head, [sizes, *(np.concatenate(column) for column in zip(*arrays, strict=True))])


def _by_document(pages: Ints, values: Ints) -> Ints:
    """Each value plus one at its document's number, and 0 for the documents that the view lacks."""
    spread = np.zeros(pages.max(initial=-1) + 1, np.int32)
    spread[pages] = values + 1
    return spread


def _region(region: Region, numbers: Ints) -> list[Any]:
    return [
        region.keyword,
        region.companion,
        region.terms,
        [numbers.item(page) for page in region.typical],
        region.by_query,
        [_region(subregion, numbers) for subregion in region.subregions],
        region.colour,
        int(region.enlarged),
    ]
