"""Each place's documents, the most typical first. The viewer's `data/orders.ts` reads them."""

from collections.abc import Iterator

import numpy as np

from generator.arrays import Ints
from generator.maps.methods.protocol import Method
from generator.maps.view import Region, Variants, View
from generator.page.catalogue import Catalogue
from generator.page.packet import pack

_BYTES_AN_ENTRY = 3


def order_block(method: Method, variants: Variants, catalogue: Catalogue, allowance: float) -> str:
    """Of the first view and, as far as they fit, the focuses. Other steps make their places out of these."""
    orders: dict[bytes, Ints] = {}  # by their documents
    for view in (variants.views[i] for i in (0, *variants.focuses)):
        numbers = catalogue.numbers(view)[view.documents]
        for place, rows in _places(view):
            if len(rows) > 1 and (key := np.sort(numbers[rows]).tobytes()) not in orders:
                typicality = method.typicality(view, rows, place.keyword)
                orders[key] = numbers[rows[np.argsort(-typicality, kind="stable")]]
                allowance -= _BYTES_AN_ENTRY * len(rows)
        if allowance < 0:
            break
    lengths = np.array(list(map(len, orders.values())), int)
    return pack(None, [lengths, np.concatenate([np.zeros(0, int), *orders.values()])])


def _places(view: View) -> Iterator[tuple[Region, Ints]]:
    """Each with its rows of `view.documents`; a region comes before its parts."""
    groups = view.groups
    for number, region in enumerate(view.regions):
        rows = np.flatnonzero(groups.region == number)
        yield region, rows
        for part, subregion in enumerate(region.subregions):
            yield subregion, rows[groups.subregion[rows] == part]
