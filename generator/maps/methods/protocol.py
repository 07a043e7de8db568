"""What every method offers, and what its steps act on."""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from typing import Protocol

from generator.arrays import Flags, Floats, Ints
from generator.maps.grid import Grid
from generator.maps.view import Region, State, View
from generator.maps.warm_start import EarlierLayout, EarlierTree
from generator.presets import Settings
from generator.steps import Step, fold
from generator.text.corpus import Corpus


@dataclass(frozen=True, eq=False)
class Target:
    """What a step's keyword stands for in a view: a region, a sub-region or a plain term."""

    keyword: str  # as the view spells it
    region: int = -1
    subregion: int = -1
    bound: Flags | None = None  # the view's documents that an author's step or a filter acts on
    subject: tuple[str, ...] = ()  # the words for a filter's value, which must not name its regions

    @property
    def is_region(self) -> bool:
        return self.region >= 0 > self.subregion

    def described(self, view: View) -> Region:
        if self.region < 0:
            return Region(self.keyword, terms=(self.keyword,), basis="word")
        region = view.regions[self.region]
        return region if self.is_region else region.subregions[self.subregion]

    def terms(self, view: View) -> Ints:
        return view.terms_under(self.keyword)

    def holders(self, view: View) -> Flags:
        """Which of the view's documents contain the keyword. Near copies stay together."""
        return view.holding(self.terms(view))[view.documents] if self.bound is None else self.bound

    def documents(self, view: View) -> Flags:
        if self.region < 0 or self.bound is not None:
            return self.holders(view)
        inside: Flags = view.document_region == self.region
        return inside if self.is_region else inside & (view.document_subregion == self.subregion)


def region_named(view: View, key: str) -> Target | None:
    return next((Target(r.keyword, i) for i, r in enumerate(view.regions) if fold(r.keyword) == key), None)


class Method(Protocol[State]):
    """Each method keeps a `State` of its own in its views, which its next step starts from."""

    @property
    def settings(self) -> Settings: ...

    @property
    def regions_are_terms(self) -> bool:
        """Whether a region is only the cells that one term leads, so that steps need to know its holders."""

    def is_term(self, keyword: str, names: Container[str] = ()) -> bool:
        """Whether this keyword of a step means a term of the documents, rather than a place on the map.

        Here and below, `names` are the view's `folded_names`. One of them may itself be in quotes.
        """

    def takes_holders(self, step: Step, names: Container[str]) -> bool:
        """Whether this delete or focus takes all documents that hold its keyword, wherever they lie."""

    def written(self, target: Target, names: Container[str]) -> str:
        """The keyword by which a spec addresses this target."""

    def new_map(
        self,
        corpus: Corpus,
        documents: Ints,
        grid: Grid,
        hidden: tuple[str, ...],
        earlier: EarlierTree | None,
    ) -> View[State]:
        """`hidden` keywords name nothing. A method that has a tree of regions grows the `earlier` one."""

    def with_stable_layout(self, view: View[State], earlier: EarlierLayout) -> View[State]:
        """The view with its documents where they were, and its regions in their colours."""

    def target(self, view: View[State], key: str, *, in_quotes: bool) -> Target | None:
        """What a folded keyword names in the view, unless it is only a plain term."""

    def enlarge(self, view: View[State], target: Target) -> View[State]: ...

    def delete(self, view: View[State], target: Target, going: Flags) -> View[State]: ...

    def merge(self, view: View[State], targets: Sequence[Target], name: str) -> View[State]: ...

    def focus(
        self, view: View[State], target: Target, documents: Ints, grid: Grid, earlier: EarlierTree | None
    ) -> View[State]: ...

    def keeping_regions(self, view: View[State], step: Callable[[View], View]) -> View[State]:
        """The view after one of `communities.steps`, which train only the layout."""

    def merge_keeping_regions(self, view: View[State], targets: Sequence[Target], name: str) -> View[State]:
        """A merge that leaves every other region's documents as they are."""

    def typicality(self, view: View[State], rows: Ints, keyword: str) -> Floats:
        """How typical each of these rows of `view.documents` is of the place that they make up."""

    def errors(self, view: View[State]) -> tuple[float, float]:
        """The quantization error and the topographic error."""
