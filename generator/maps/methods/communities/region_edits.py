"""How a step changes what is said of the regions: their names, terms and typical documents."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from typing import Any, TypeVar

import numpy as np

from generator.arrays import Ints
from generator.errors import UsageError
from generator.maps.methods.checking import checked, fitted
from generator.maps.methods.protocol import Target
from generator.maps.names.choice import first_free
from generator.maps.view import (
    FEATURE_TERMS,
    JOINED,
    SUBREGION_TERMS,
    TYPICAL_DOCUMENTS,
    Region,
    View,
    places_in,
)
from generator.steps import fold

T = TypeVar("T")
Regions = Sequence[Region]

_AS_SUBREGION: dict[str, Any] = {"by_query": (), "subregions": (), "colour": 0, "enlarged": False}
_SAME_DOCUMENTS = 0.4  # From this Jaccard overlap, a place of a focus takes a name that was given.


def with_regions(view: View, regions: Regions) -> View:
    """The view with the same places under other names."""
    return replace(view, regions=checked(view, view.documents, view.groups, regions))


def enlarged(regions: Regions, target: Target) -> Regions:
    if target.region < 0:
        return regions
    return _changed(_changed(regions, target, enlarged=True), Target("", target.region), enlarged=True)


def renamed(regions: Regions, target: Target, name: str, **fields: Any) -> tuple[Region, ...]:
    given = {"keyword": name, "companion": "", "basis": "given", "coverage": 1.0, "mixed": False}
    return _changed(freeing(name, regions), target, **given, **fields)


def with_given_names(before: View, focus: View) -> View:
    """Each name that was given goes to the place of the focus that has much the same documents."""
    claims = []
    for _, given, rows in places_in(before.regions, before.groups):
        if given.basis == "given":
            inside = np.isin(focus.documents, before.documents[rows])
            for at, heir, own in places_in(focus.regions, focus.groups):
                overlap = inside[own].sum() / (len(rows) + len(own) - inside[own].sum())
                # A name for the whole focus is not one for its largest part.
                if overlap >= _SAME_DOCUMENTS and (overlap == 1 or not inside.all()):
                    claims.append((-overlap, at, fold(given.keyword), given.keyword, heir))
    settled: set[object] = set()
    for _, at, _, name, heir in sorted(claims, key=lambda claim: claim[:3]):
        if settled.isdisjoint((at, name)):
            settled |= {at, name}
            regions, aliases = retiring(name, focus.regions), (*heir.aliases, heir.keyword)
            focus = with_regions(focus, renamed(regions, Target("", *at), name, aliases=aliases))
    return focus


def without_deleted(view: View, keywords: Sequence[str]) -> View:
    """A view that was trained without a reader's deletes must not bring their keywords back."""
    regions: Regions = view.regions
    for keyword in keywords:
        regions = without(regions, keyword, view.documents[:0])
    for keyword in keywords:
        regions = retiring(keyword, regions)
    return view if regions == view.regions else with_regions(view, regions)


def with_spare_terms(regions: Regions) -> tuple[Region, ...]:
    return tuple(replace(r, spare=_choices(r), subregions=with_spare_terms(r.subregions)) for r in regions)


def _choices(place: Region) -> tuple[str, ...]:
    return place.spare or place.terms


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
            _unless_called(name, part, (*_choices(part), *_choices(region)), taken)
            for part in region.subregions
        )
        return replace(region, subregions=tuple(parts))

    return tuple(map(freed, regions))


def retiring(name: str, regions: Regions) -> tuple[Region, ...]:
    """Where regions are terms, one may outlive its deleted keyword, in the documents that lack it."""
    taken = {fold(name), *(fold(region.keyword) for region in regions)}
    return freeing(name, [_unless_called(name, region, _choices(region), taken) for region in regions])


def _unless_called(name: str, part: Region, choices: Sequence[str], taken: set[str]) -> Region:
    is_called = fold(part.keyword) == fold(name)
    return replace(part, keyword=first_free(choices, taken), basis="word") if is_called else part


def without(regions: Regions, keyword: str, documents: Ints) -> Regions:
    """The regions with no mention of a keyword or of some documents."""
    gone = set(documents.tolist())

    def cleared(region: Region) -> Region:
        return replace(
            region,
            companion="" if region.companion == keyword else region.companion,
            terms=tuple(term for term in region.terms if term != keyword),
            spare=tuple(term for term in region.spare if term != keyword),
            aliases=tuple(alias for alias in region.aliases if fold(alias) != fold(keyword)),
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
    fits = np.zeros(len(view.corpus.documents), bool)
    for j, part in enumerate(parts):
        documents = view.documents[part_of == j]
        fits[documents] = fitted(view, part, documents) & (not part.mixed)
    return Region(
        name,
        basis="parts" if name == JOINED.join(part.keyword for part in parts) else "given",
        fitted=np.packbits(fits).tobytes(),
        spare=_in_turn((part.spare for part in parts), FEATURE_TERMS),
        terms=_in_turn((part.terms for part in parts), FEATURE_TERMS),
        typical=_in_turn((part.typical for part in parts), TYPICAL_DOCUMENTS),
        by_query=tuple(
            (query, _in_turn((terms.get(query, ()) for terms in by_query), SUBREGION_TERMS))
            for query in dict.fromkeys(chain(*by_query))
        ),
        subregions=tuple(
            replace(part, companion="", terms=part.terms[:SUBREGION_TERMS], **_AS_SUBREGION) for part in parts
        ),
        colour=max(colours)[1] if colours else -1,
    )


def _in_turn(rankings: Iterable[Sequence[T]], count: int) -> tuple[T, ...]:
    items = (item for rank in zip_longest(*rankings) for item in rank if item is not None)
    return tuple(dict.fromkeys(items))[:count]
