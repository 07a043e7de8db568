"""A view: the map after a list of steps."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from generator.arrays import Floats, Ints, Sparse, Strings
from generator.maps.grid import Grid
from generator.method import Method
from generator.steps import Step
from generator.text.corpus import Corpus


@dataclass(frozen=True, slots=True)
class Region:
    """A region or a sub-region. A step that leaves one alone passes the same value on."""

    keyword: str  # no other region of the view has it, in any letter case
    companion: str = ""  # a second name, for the pages that the keyword misses
    terms: tuple[str, ...] = ()  # feature terms, best first
    typical: tuple[int, ...] = ()  # its most typical pages, as indexes into the corpus's documents
    by_query: tuple[tuple[str, tuple[str, ...]], ...] = ()  # with several queries, each one's feature terms
    subregions: tuple["Region", ...] = ()  # none, or at least two; a sub-region has none
    colour: int = 0  # an index into the palette
    enlarged: bool = False


@dataclass(frozen=True, eq=False)
class Basis:
    """What a view was trained on, which the next step starts from."""

    method: Method
    vectors: Sparse  # for each page; a dense array unless the components are terms
    weights: Floats  # for each page; a near copy has none
    hidden: tuple[str, ...] = ()  # keywords that name nothing any more
    terms: Ints | None = None  # the term of each component, where they are terms
    merged: tuple[tuple[str, tuple[int, ...]], ...] = ()  # names for sums of terms
    prototypes: Floats | None = None  # kept from the online rule only; batch ones follow from the cells


@dataclass(frozen=True, eq=False)
class View:
    steps: tuple[Step, ...]
    corpus: Corpus  # its parent's, unless the step searched again
    grid: Grid
    pages: Ints  # the documents on the map, as ascending indexes into the corpus's documents
    page_cell: Ints  # for each of `pages`
    page_also: Ints  # for each of `pages`, a second region that it belongs to, or -1
    cell_region: Ints  # for each cell, an index into `regions`; a page's region is its cell's
    cell_subregion: Ints  # for each cell, an index into its region's `subregions`, or -1 if there are none
    cell_keywords: Strings  # (cells, 3); "" only where the vocabulary is too small
    regions: tuple[Region, ...]
    basis: Basis = field(repr=False)

    @property
    def page_region(self) -> Ints:
        return self.cell_region[self.page_cell]

    @property
    def page_subregion(self) -> Ints:
        return self.cell_subregion[self.page_cell]


@dataclass(frozen=True, eq=False)
class Variants:
    """The precomputed views and the steps between them. The first is the reader's first view."""

    views: tuple[View, ...]
    # (from, step) → to. Keywords are spelt as in the view; a merge's are sorted by `fold`. A merge with a
    # name has the layout of the same merge without one. Chains that mean the same end in one view.
    moves: Mapping[tuple[int, Step], int]
    named: tuple[tuple[str, tuple[Step, ...]], ...] = ()  # the spec's `views`: title, and a path in `moves`
