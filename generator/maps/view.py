"""A view: the map after a list of steps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic

from typing_extensions import TypeVar

from generator.arrays import Ints, Strings
from generator.maps.grid import Grid
from generator.maps.labels import Groups
from generator.maps.warm_start import Names, Tree
from generator.steps import Step, fold
from generator.text.corpus import Corpus

State = TypeVar("State", default=Any)

FEATURE_TERMS = 10
SUBREGION_TERMS = 5
TYPICAL_DOCUMENTS = 5
CELL_KEYWORDS = 3


@dataclass(frozen=True, slots=True)
class Region:
    """A region or a sub-region. A step that leaves one alone passes the same value on."""

    keyword: str  # no other region of the view has it, in any letter case
    companion: str = ""  # a second name, for the documents that the keyword misses
    terms: tuple[str, ...] = ()  # feature terms, best first
    typical: tuple[int, ...] = ()  # its most typical documents, as indexes into the corpus's documents
    by_query: tuple[tuple[str, tuple[str, ...]], ...] = ()  # with several queries, each one's feature terms
    subregions: tuple["Region", ...] = ()  # none, or at least two; a sub-region has none
    colour: int = 0  # an index into the palette
    enlarged: bool = False
    aliases: tuple[str, ...] = ()  # other names by which steps may address it
    coverage: float = 1.0  # the share of its documents that the keyword fits
    mixed: bool = False  # No name is true of it, so the keyword only serves to address it.


def names_of(regions: Sequence[Region]) -> tuple[Names, ...]:
    return tuple(Names(r.keyword, r.companion, tuple(part.keyword for part in r.subregions)) for r in regions)


@dataclass(frozen=True, eq=False)
class View(Generic[State]):
    steps: tuple[Step, ...]
    corpus: Corpus  # its parent's, unless the step searched again
    grid: Grid
    documents: Ints  # the documents on the map, as ascending indexes into the corpus's documents
    document_cell: Ints  # for each of `documents`
    document_also: Ints  # for each of `documents`, a second region that it belongs to, or -1
    cell_region: Ints  # for each cell, an index into `regions`; a document's region is its cell's
    cell_subregion: Ints  # for each cell, an index into its region's `subregions`, or -1 if there are none
    cell_keywords: Strings  # (cells, CELL_KEYWORDS); "" only where the vocabulary is too small
    regions: tuple[Region, ...]
    state: State = field(repr=False)  # the method's own, which its next step starts from
    # Where regions are terms: the names that merges have given, each with its terms.
    sums: tuple[tuple[str, tuple[int, ...]], ...] = ()
    tree: Tree | None = field(default=None, repr=False)  # to remember, where its regions were found for it

    @property
    def document_region(self) -> Ints:
        return self.cell_region[self.document_cell]

    @property
    def document_subregion(self) -> Ints:
        return self.cell_subregion[self.document_cell]

    @property
    def names(self) -> tuple[Names, ...]:
        return names_of(self.regions)

    @cached_property
    def folded_names(self) -> frozenset[str]:
        """Every name by which a step can address a place, or the terms that a merge has joined."""
        parts = (part for region in self.regions for part in (region, *region.subregions))
        names = [name for part in parts for name in (part.keyword, *part.aliases)]
        return frozenset(map(fold, [*names, *dict(self.sums)]))

    @property
    def groups(self) -> Groups:
        return Groups(self.document_region, self.document_subregion)


@dataclass(frozen=True, eq=False)
class Variants:
    """The precomputed views and the steps between them. The first is the reader's first view."""

    views: tuple[View, ...]
    # (from, step) → to. Keywords are spelt as in the view; a merge's are sorted by `fold`.
    moves: Mapping[tuple[int, Step], int]
    focuses: tuple[int, ...]  # the views that a focus finds by their documents, whatever came before
    named: tuple[tuple[str, tuple[Step, ...]], ...] = ()  # the spec's `views`: title, and a path in `moves`
