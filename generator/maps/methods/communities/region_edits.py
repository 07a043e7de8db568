"""How a step changes what is said of the regions: their names, terms and typical documents."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from typing import Any, TypeVar

from generator.arrays import Ints
from generator.errors import UsageError
from generator.maps.methods.protocol import Target
from generator.maps.names.choice import first_free
from generator.maps.view import FEATURE_TERMS, SUBREGION_TERMS, TYPICAL_DOCUMENTS, Region, View
from generator.steps import fold

T = TypeVar("T")
Regions = Sequence[Region]


def enlarged(regions: Regions, target: Target) -> Regions:
    if target.region < 0:
        return regions
    return _changed(_changed(regions, target, enlarged=True), Target("", target.region), enlarged=True)


def renamed(regions: Regions, target: Target, name: str) -> tuple[Region, ...]:
    return _changed(freeing(name, regions), target, keyword=name, companion="")


def _changed(regions: Regions, target: Target, **fields: Any) -> tuple[Region, ...]:
    region = regions[target.region]
    if not target.is_region:
        fields = {"subregions": _changed(region.subregions, Target("", target.subregion), **fields)}
    return (*regions[: target.region], replace(region, **fields), *regions[target.region + 1 :])


def check_name(regions: Regions, targets: Sequence[Target], name: str) -> None:
    for i, region in enumerate(regions):
        if fold(region.keyword) == fold(name) and not any(t.region == i and t.is_region for t in targets):
            raise UsageError(
                f"another region is already called {region.keyword!r}; merge it too, or choose a new name"
            )


def freeing(name: str, regions: Regions) -> tuple[Region, ...]:
    """A sub-region that has this name takes its next best, so that every keyword means one thing."""
    taken = {fold(name), *(fold(part.keyword) for region in regions for part in (region, *region.subregions))}

    def freed(region: Region) -> Region:
        parts = (
            _unless_called(name, part, (*part.terms, *region.terms), taken) for part in region.subregions
        )
        return replace(region, subregions=tuple(parts))

    return tuple(map(freed, regions))


def retiring(name: str, regions: Regions) -> tuple[Region, ...]:
    """Where regions are terms, one may outlive its deleted keyword, in the documents that lack it."""
    taken = {fold(name), *(fold(region.keyword) for region in regions)}
    return freeing(name, [_unless_called(name, region, region.terms, taken) for region in regions])


def _unless_called(name: str, part: Region, choices: Sequence[str], taken: set[str]) -> Region:
    return replace(part, keyword=first_free(choices, taken)) if fold(part.keyword) == fold(name) else part


def without(regions: Regions, keyword: str, documents: Ints) -> Regions:
    """The regions with no mention of a keyword or of some documents."""
    gone = set(documents.tolist())

    def cleared(region: Region) -> Region:
        return replace(
            region,
            companion="" if region.companion == keyword else region.companion,
            terms=tuple(term for term in region.terms if term != keyword),
            typical=tuple(document for document in region.typical if document not in gone),
            by_query=tuple((q, tuple(t for t in terms if t != keyword)) for q, terms in region.by_query),
            subregions=tuple(map(cleared, region.subregions)),
        )

    return tuple(map(cleared, regions))


def combined(view: View, targets: Sequence[Target], name: str, part_of: Ints) -> Region:
    """One region of the targets, in the colour of the largest. `part_of` says which gets each document."""
    parts = [
        without([target.described(view)], "", view.documents[target.documents(view) & (part_of != j)])[0]
        for j, target in enumerate(targets)
    ]
    colours = [(int(t.documents(view).sum()), view.regions[t.region].colour) for t in targets if t.is_region]
    by_query = [dict(part.by_query) for part in parts]
    return Region(
        name,
        terms=_in_turn((part.terms for part in parts), FEATURE_TERMS),
        typical=_in_turn((part.typical for part in parts), TYPICAL_DOCUMENTS),
        by_query=tuple(
            (query, _in_turn((terms.get(query, ()) for terms in by_query), SUBREGION_TERMS))
            for query in dict.fromkeys(chain(*by_query))
        ),
        subregions=tuple(Region(p.keyword, "", p.terms[:SUBREGION_TERMS], p.typical) for p in parts),
        colour=max(colours)[1] if colours else -1,
    )


def _in_turn(rankings: Iterable[Sequence[T]], count: int) -> tuple[T, ...]:
    items = (item for rank in zip_longest(*rankings) for item in rank if item is not None)
    return tuple(dict.fromkeys(items))[:count]
