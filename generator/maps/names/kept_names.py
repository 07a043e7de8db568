"""Regions keep the names that they had in an earlier build, as long as those are true of them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from generator.arrays import Ints
from generator.maps.labels import Groups
from generator.maps.names.choice import first_free
from generator.maps.view import Region
from generator.maps.warm_start import Names, Place, Tree, successors
from generator.steps import fold
from generator.text.corpus import Corpus

_STILL_COVERS = 0.08  # of the documents must have a word of the name


def with_kept_names(
    regions: Sequence[Region], groups: Groups, earlier: Tree, corpus: Corpus, hidden: tuple[str, ...]
) -> list[Region]:
    """`groups` and `earlier` are about the same documents."""
    banned = set(map(fold, hidden))

    def is_true(name: str, place: Place) -> bool:
        part = _at(regions, place)
        if not name or fold(name) in banned or place[0] == groups.strays:
            return False
        inside = (groups.region == place[0]) & ((groups.subregion == place[1]) | (place[1] < 0))
        return name in (part.keyword, *part.terms) or _covers(corpus, name, earlier.documents[inside])

    former = successors(earlier.groups, groups)
    keywords = {place: earlier.names[region].of(part) for place, (region, part) in former.items()}
    keywords = {place: name for place, name in keywords.items() if is_true(name, place)}
    taken = banned | set(map(fold, keywords.values()))

    def keyword_of(place: Place) -> str:
        if place not in keywords:
            part = _at(regions, place)
            keywords[place] = first_free((part.keyword, *part.terms), taken)
            taken.add(fold(keywords[place]))
        return keywords[place]

    def renamed(place: Place) -> Region:
        fresh, keyword = _at(regions, place), keyword_of(place)
        companion = fresh.keyword if fresh.companion == keyword else fresh.companion
        region, part = former.get(place, (0, 0))
        kept = earlier.names[region] if part < 0 and place[1] < 0 else Names("")
        if kept.keyword == keyword and (not kept.companion or is_true(kept.companion, place)):
            companion = kept.companion
        terms = fresh.terms if keyword == fresh.keyword else tuple(dict.fromkeys((keyword, *fresh.terms)))
        return replace(fresh, keyword=keyword, companion=companion, terms=terms[: len(fresh.terms)])

    # Regions have the first choice of the names that are free.
    named = [renamed((i, -1)) for i in range(len(regions))]
    return [
        replace(region, subregions=tuple(renamed((i, j)) for j in range(len(region.subregions))))
        for i, region in enumerate(named)
    ]


def _at(regions: Sequence[Region], place: Place) -> Region:
    region, subregion = place
    return regions[region] if subregion < 0 else regions[region].subregions[subregion]


def _covers(corpus: Corpus, name: str, documents: Ints) -> bool:
    """Not if it has become a stop word, or the documents that gave it are gone."""
    terms = corpus.terms_named([name]).tolist()
    if not terms:
        return False
    holders = np.bincount(corpus.counts[documents].indices, minlength=len(corpus.names))
    return bool(
        holders[terms[0]] and holders[list(corpus.stems_of(terms[0]))].max() >= _STILL_COVERS * len(documents)
    )
