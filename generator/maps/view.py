"""A view: the map after a list of steps."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any, Generic, Literal
from weakref import WeakKeyDictionary

import numpy as np
from typing_extensions import TypeVar

from generator.arrays import Flags, Ints, Sparse, Strings
from generator.maps.grid import Grid
from generator.maps.labels import Groups, members
from generator.maps.warm_start import EarlierLayout, Names, Place, Tree
from generator.steps import Step, fold
from generator.text.corpus import Corpus

State = TypeVar("State", default=Any)

FEATURE_TERMS = 10
SUBREGION_TERMS = 5
TYPICAL_DOCUMENTS = 5
CELL_KEYWORDS = 3
MIXED_TERMS = 3  # are shown beside the word "Mixed"
JOINED = " + "  # stands between the parts' names in that of a merge

# What a name rests on. It fits the documents that say or mean it; those that hold it as a plain term; those
# that the names of a merge's parts fitted; or all, since a person or a language model gave it.
Basis = Literal["meaning", "word", "parts", "given"]

_counts_by_term: WeakKeyDictionary[Corpus, Sparse] = WeakKeyDictionary()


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
    basis: Basis = "meaning"
    fitted: bytes = field(default=b"", repr=False)  # for "parts": a bit for each document of the corpus
    # In a reader's chain, the terms that it had before any check. A page without texts can check none of
    # them, and must still come to the same name if this place has to give up its keyword.
    spare: tuple[str, ...] = field(default=(), repr=False, compare=False)


def places_in(regions: Sequence[Region], groups: Groups) -> Iterator[tuple[Place, Region, Ints]]:
    """Each region and then its sub-regions, with their rows of `groups`."""
    for i, (region, rows) in enumerate(zip(regions, members(groups.region, len(regions)), strict=True)):
        yield (i, -1), region, rows
        subregion = groups.subregion[rows]
        yield from (((i, j), part, rows[subregion == j]) for j, part in enumerate(region.subregions))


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

    @property
    def layout(self) -> EarlierLayout:
        """For a later view of the same corpus to keep to."""
        cells = np.full(len(self.corpus.documents), -1)
        cells[self.documents] = self.document_cell
        territories, colours = Groups(self.cell_region, self.cell_subregion), (r.colour for r in self.regions)
        return EarlierLayout(self.grid, cells, territories, self.names, tuple(colours), changed=False)

    @property
    def stray_names(self) -> list[str]:
        """Such as "Other". These claim nothing, so they are shown although their region is mixed."""
        return list(map(str, self.corpus.interface.table("regions").values()))

    def label(self, place: Region) -> str:
        """The name to show, as in the viewer's `model/names.ts`. The keyword of a mixed place is none."""
        if place.mixed and place.keyword not in self.stray_names:
            return self.corpus.interface.say("viewer.mixed")
        parts = {part.keyword: self.label(part) for part in place.subregions if place.basis == "parts"}
        return JOINED.join(parts.get(name, name) for name in place.keyword.split(JOINED))

    def title(self, place: Region) -> str:
        """The label, with a few terms where they are needed to tell mixed places apart."""
        leading = [place.keyword] if place.basis == "word" and place.coverage else []
        terms = ", ".join(list(dict.fromkeys([*leading, *place.terms]))[:MIXED_TERMS])
        return (
            self.corpus.interface.say("viewer.mixed_with", terms=terms)
            if place.mixed and terms
            else self.label(place)
        )

    def terms_under(self, keyword: str) -> Ints:
        """The terms that a merge has put under the keyword, or else the keyword's own."""
        summed = next((terms for name, terms in self.sums if fold(name) == fold(keyword)), ())
        return np.array(summed) if summed else self.corpus.terms_named([keyword])

    def holding(self, terms: Ints) -> Flags:
        """Which documents of the corpus contain any of these terms. Near copies stay together."""
        corpus = self.corpus
        if (by_term := _counts_by_term.get(corpus)) is None:
            by_term = _counts_by_term[corpus] = corpus.counts.tocsc()
        flags = np.zeros(len(corpus.documents), bool)
        for term in chain(*map(corpus.counting_as, terms.tolist())):
            flags[corpus.twins[by_term.indices[by_term.indptr[term] : by_term.indptr[term + 1]]]] = True
        return flags[corpus.twins]


@dataclass(frozen=True, eq=False)
class Variants:
    """The precomputed views and the steps between them. The first is the reader's first view."""

    views: tuple[View, ...]
    # (from, step) → to. Keywords are spelt as in the view; a merge's are sorted by `fold`.
    moves: Mapping[tuple[int, Step], int]
    focuses: tuple[int, ...]  # the views that a focus finds by their documents, whatever came before
    named: tuple[tuple[str, tuple[Step, ...]], ...] = ()  # the spec's `views`: title, and a path in `moves`
