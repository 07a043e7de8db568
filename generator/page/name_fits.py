"""Which documents each name fits, so that the page can check it on fewer. `data/fits.ts` reads this.

A step can only take documents away from under a name. So each name lists only documents that some view has
under it, however many views there are.
"""

import numpy as np

from generator.arrays import Ints
from generator.maps.methods.checking import fitted, least_fitted
from generator.maps.view import Region, Variants, places_in
from generator.page.packet import pack
from generator.page.published import PublishedDocuments

_BYTES_AN_ENTRY = 1.2
NO_FITS = pack([], [np.zeros(0, int)] * 3)


def fit_block(variants: Variants, published: PublishedDocuments, allowance: float) -> str:
    """The names of the earlier views are kept if not all fit. Plain terms have a table of their own."""
    first = variants.views[0]
    corpus, numbers = first.corpus, published.numbers(first)
    names: dict[str, tuple[Region, Ints]] = {}
    seen: set[tuple[str, int]] = set()
    for view in (view for view in variants.views if view.corpus is corpus):
        for _, place, rows in places_in(view.regions, view.groups):
            documents = view.documents[rows]
            key = place.keyword, hash(documents.tobytes())
            if place.basis in ("meaning", "parts") and key not in seen:
                seen.add(key)
                _, known = names.get(place.keyword, (place, documents[:0]))
                names[place.keyword] = place, np.union1d(known, documents[fitted(view, place, documents)])
    head, gaps = [], [np.zeros(0, int)]
    for name, (place, documents) in names.items():
        if (allowance := allowance - len(name) - _BYTES_AN_ENTRY * len(documents)) < 0:
            break
        head.append((name, least_fitted(corpus, place), len(documents)))
        gaps.append(np.diff(np.sort(numbers[documents]), prepend=0))
    twins = corpus.twins[first.documents[published.introduced[0][1]]]
    return pack(head, [np.concatenate(gaps), _back(twins), _back(corpus.series[twins])])


def _back(groups: Ints) -> Ints:
    """For each document, how far back the first of its group is. That is 0 for nearly all."""
    _, firsts, group = np.unique(groups, return_index=True, return_inverse=True)
    return np.arange(len(groups)) - firsts[group]
