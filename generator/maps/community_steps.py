"""Enlarge, delete and merge where regions are communities: they act on pages, and names are inherited."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from typing import TypeVar

import numpy as np

from generator.arrays import Flags
from generator.errors import UsageError
from generator.maps.community_maps import retrained
from generator.maps.naming import FEATURE_TERMS, SUBREGION_TERMS, TYPICAL_PAGES, first_free
from generator.maps.pinned import Groups
from generator.maps.targets import Target
from generator.maps.view import Region, View
from generator.steps import fold

T = TypeVar("T")

_ENLARGED_WEIGHT = np.float32(2.2)


def enlarge(view: View, target: Target) -> View:
    chosen = target.pages(view)
    regions = list(view.regions)
    if target.region >= 0:
        region = regions[target.region]
        parts = tuple(
            replace(p, enlarged=True) if j == target.subregion else p for j, p in enumerate(region.subregions)
        )
        regions[target.region] = replace(region, subregions=parts, enlarged=True)
    basis = replace(
        view.basis, weights=np.where(chosen, view.basis.weights * _ENLARGED_WEIGHT, view.basis.weights)
    )
    return retrained(view, np.ones_like(chosen), chosen, _groups(view), regions, basis)


def delete(view: View, target: Target, going: Flags) -> View:
    gone = set(view.pages[going].tolist())
    basis = replace(view.basis, hidden=(*view.basis.hidden, target.keyword))
    regions = [_without(region, target.keyword, gone) for region in view.regions]
    return retrained(view, ~going, going, _groups(view), regions, basis)


def merge(view: View, targets: Sequence[Target], name: str) -> View:
    """The parts become the new region's sub-regions."""
    _check_name(view, targets, name)
    if len(targets) == 1 and targets[0].region >= 0:
        return _renamed(replace(view, regions=_freeing(name, view.regions)), targets[0], name)
    part_of = np.full(len(view.pages), -1)
    for j, target in reversed(list(enumerate(targets))):
        part_of[target.pages(view)] = j
    chosen = part_of >= 0
    parts = [target.described(view) for target in targets]
    colours = [(int(t.pages(view).sum()), view.regions[t.region].colour) for t in targets if t.is_region]
    merged = _combined(name, parts, max(colours)[1] if colours else -1)
    place = min((target.region for target in targets if target.is_region), default=len(view.regions))
    gone = set(view.pages[chosen].tolist())
    regions = [_without(region, "", gone) for region in view.regions]
    regions.insert(place, merged)
    region = np.where(chosen, place, view.page_region + (view.page_region >= place))
    groups = Groups(region, np.where(chosen, part_of, view.page_subregion))
    if len(groups_left := np.unique(region)) > view.grid.size:
        raise UsageError(f"the grid has too few cells for {len(groups_left)} regions")
    return retrained(view, np.ones_like(chosen), chosen, groups, _freeing(name, regions), view.basis)


def _groups(view: View) -> Groups:
    return Groups(view.page_region, view.page_subregion)


def _check_name(view: View, targets: Sequence[Target], name: str) -> None:
    for i, region in enumerate(view.regions):
        if fold(region.keyword) == fold(name) and not any(t.region == i and t.is_region for t in targets):
            raise UsageError(
                f"another region is already called {region.keyword!r}; merge it too, or choose a new name"
            )


def _freeing(name: str, regions: Sequence[Region]) -> tuple[Region, ...]:
    """A sub-region that has this name takes its next best, so that every keyword means one thing."""
    taken = {fold(name), *(fold(part.keyword) for region in regions for part in (region, *region.subregions))}

    def freed(part: Region) -> Region:
        return (
            replace(part, keyword=first_free(part.terms, taken)) if fold(part.keyword) == fold(name) else part
        )

    return tuple(replace(region, subregions=tuple(map(freed, region.subregions))) for region in regions)


def _renamed(view: View, target: Target, name: str) -> View:
    regions = list(view.regions)
    region = regions[target.region]
    if target.is_region:
        regions[target.region] = replace(region, keyword=name, companion="")
    else:
        parts = (
            replace(p, keyword=name) if j == target.subregion else p for j, p in enumerate(region.subregions)
        )
        regions[target.region] = replace(region, subregions=tuple(parts))
    return replace(view, regions=tuple(regions))


def _without(region: Region, keyword: str, gone: set[int]) -> Region:
    """The region with no mention of a keyword or of some pages."""
    return replace(
        region,
        companion="" if region.companion == keyword else region.companion,
        terms=tuple(term for term in region.terms if term != keyword),
        typical=tuple(page for page in region.typical if page not in gone),
        by_query=tuple((query, tuple(t for t in terms if t != keyword)) for query, terms in region.by_query),
        subregions=tuple(_without(part, keyword, gone) for part in region.subregions),
    )


def _combined(name: str, parts: Sequence[Region], colour: int) -> Region:
    by_query = [dict(part.by_query) for part in parts]
    return Region(
        name,
        terms=_in_turn((part.terms for part in parts), FEATURE_TERMS),
        typical=_in_turn((part.typical for part in parts), TYPICAL_PAGES),
        by_query=tuple(
            (query, _in_turn((terms.get(query, ()) for terms in by_query), SUBREGION_TERMS))
            for query in dict.fromkeys(chain(*by_query))
        ),
        subregions=tuple(Region(p.keyword, "", p.terms[:SUBREGION_TERMS], p.typical) for p in parts),
        colour=colour,
    )


def _in_turn(rankings: Iterable[Sequence[T]], count: int) -> tuple[T, ...]:
    items = (item for rank in zip_longest(*rankings) for item in rank if item is not None)
    return tuple(dict.fromkeys(items))[:count]
