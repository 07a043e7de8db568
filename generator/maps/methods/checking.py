"""A name is a claim about the documents that it stands over, so it is checked whenever those change.

The viewer's `model/checking.ts` does the same.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from generator.arrays import Flags, Ints
from generator.maps.labels import Groups
from generator.maps.names.coverage import coverage, fitting, least_coverage, voices
from generator.maps.view import Region, View, places_in
from generator.text.corpus import Corpus

LEAST_SHARE = 1 / 3  # of a place's documents that a plain term, or the names of a merge's parts, must fit
LEAST_HOLDERS = 0.05  # of a place's documents that must hold a term, for it to be shown


def fitted(view: View, place: Region, documents: Ints) -> Flags:
    """Which of these documents of the corpus the name of one of the view's places fits."""
    corpus = view.corpus
    match place.basis:
        case "given":
            return np.ones(len(documents), bool)
        case "parts":
            return np.unpackbits(np.frombuffer(place.fitted, np.uint8))[documents] > 0
        case "word":
            return view.holding(view.terms_under(place.keyword))[documents]
    return fitting(corpus, place.keyword, corpus.twins[documents])


def least_fitted(corpus: Corpus, place: Region) -> float:
    return least_coverage(corpus, place.keyword) if place.basis == "meaning" else LEAST_SHARE


def checked(before: View, documents: Ints, groups: Groups, regions: Sequence[Region]) -> tuple[Region, ...]:
    """The regions of these documents, which follow those of `before`. Unchanged places are left alone."""
    known = {
        (place.keyword, place.basis, before.documents[rows].tobytes())
        for _, place, rows in places_in(before.regions, before.groups)
    }
    changed = {
        at: _checked(before, place, documents[rows])
        for at, place, rows in places_in(regions, groups)
        if (place.keyword, place.basis, documents[rows].tobytes()) not in known
    }

    def with_parts(i: int, region: Region) -> Region:
        parts = tuple(changed.get((i, j), part) for j, part in enumerate(region.subregions))
        return region if parts == region.subregions else replace(region, subregions=parts)

    return tuple(with_parts(i, changed.get((i, -1), region)) for i, region in enumerate(regions))


def _checked(view: View, place: Region, documents: Ints) -> Region:
    corpus = view.corpus
    if not len(documents):
        return place
    if place.basis == "meaning":
        distinct = np.unique(corpus.twins[documents])
        share = coverage(fitted(view, place, distinct).astype(float), voices(corpus, distinct).astype(float))
    else:
        share = float(fitted(view, place, documents).mean())

    def held(terms: Sequence[str]) -> tuple[str, ...]:
        shares = (view.holding(view.terms_under(term))[documents].mean() for term in terms)
        return tuple(term for term, own in zip(terms, shares, strict=True) if own >= LEAST_HOLDERS)

    return replace(
        place,
        coverage=share,
        mixed=is_mixed(share, least_fitted(corpus, place)),
        companion="".join(held([place.companion])),
        terms=held(place.terms),
        by_query=tuple((query, held(terms)) for query, terms in place.by_query),
    )


def is_mixed(share: float, least: float) -> bool:
    """A share that is just enough must not fail by a rounding error, which the page would not repeat."""
    return share < least - 1e-6
