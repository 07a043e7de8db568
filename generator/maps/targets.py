"""What a step's keyword stands for in a view: a region, a sub-region or a plain term."""

from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np

from generator.arrays import Flags, Ints
from generator.errors import UsageError
from generator.maps.view import Region, View
from generator.steps import fold


@dataclass(frozen=True, eq=False)
class Target:
    keyword: str  # as the view spells it
    region: int = -1
    subregion: int = -1

    @property
    def is_region(self) -> bool:
        return self.region >= 0 > self.subregion

    def described(self, view: View) -> Region:
        if self.region < 0:
            return Region(self.keyword, terms=(self.keyword,))
        region = view.regions[self.region]
        return region if self.is_region else region.subregions[self.subregion]

    def terms(self, view: View) -> Ints:
        summed = dict(view.basis.merged).get(self.keyword)
        return np.array(summed) if summed else view.corpus.terms_named([self.keyword])

    def holders(self, view: View) -> Flags:
        """Which of the view's pages contain the keyword. Near copies stay together."""
        originals = view.corpus.originals(view.pages)
        holding = view.corpus.holders(self.terms(view))[view.pages]
        return np.bincount(originals, holding, len(originals))[originals] > 0

    def pages(self, view: View) -> Flags:
        if self.region < 0:
            return self.holders(view)
        inside: Flags = view.page_region == self.region
        return inside if self.is_region else inside & (view.page_subregion == self.subregion)


def find_target(view: View, keyword: str) -> Target:
    wanted = fold(keyword)
    term = view.corpus.spellings.get(wanted)
    # "elections" finds the region "election".
    for key in (wanted,) if term is None else (wanted, fold(view.corpus.names[term])):
        if target := _named(view, key):
            return target
    if term is not None and (plain := Target(view.corpus.names[term])).holders(view).any():
        return plain
    raise UsageError(f"no region or term of this view is called {keyword!r}; {suggestions(view, keyword)}")


def _named(view: View, key: str) -> Target | None:
    for i, region in enumerate(view.regions):
        if fold(region.keyword) == key:
            return Target(region.keyword, i)
    # The first paper's sub-regions are second keywords, which recur: there a keyword is a plain term.
    if view.basis.method.regions == "keyword":
        return next((Target(name) for name, _ in view.basis.merged if fold(name) == key), None)
    for i, region in enumerate(view.regions):
        for j, subregion in enumerate(region.subregions):
            if fold(subregion.keyword) == key:
                return Target(subregion.keyword, i, j)
    return None


def suggestions(view: View, keyword: str) -> str:
    parts = [part for region in view.regions for part in (region, *region.subregions)]
    # A region that has the keyword among its terms is the likeliest to have been renamed from it.
    nearest = [part.keyword for part in parts if fold(keyword) in map(fold, (part.companion, *part.terms))][
        :3
    ]
    known = {fold(name): name for part in parts for name in (*part.terms, part.keyword)}
    nearest = nearest or [known[key] for key in get_close_matches(fold(keyword), known, 3, 0.6)]
    regions = "its regions are " + ", ".join(region.keyword for region in view.regions[:25])
    return f"the nearest are {', '.join(nearest)}; {regions}" if nearest else regions
