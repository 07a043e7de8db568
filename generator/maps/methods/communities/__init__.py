"""The method of `auto` and `yasukawa`: regions are communities of similar documents."""

from collections.abc import Callable, Container
from dataclasses import dataclass, replace

import numpy as np

from generator.arrays import Floats, Ints
from generator.maps.grid import Grid
from generator.maps.methods.communities import region_edits, steps
from generator.maps.methods.communities.layouts import CommunityView, new_map
from generator.maps.methods.communities.stable_layout import with_stable_layout
from generator.maps.methods.protocol import Target, region_named
from generator.maps.names.description import closeness_to_mean
from generator.maps.som import training
from generator.maps.som.training import som_errors
from generator.maps.view import View
from generator.maps.warm_start import EarlierLayout, EarlierTree
from generator.presets import Settings
from generator.steps import Step, fold, is_quoted, quoted
from generator.text.corpus import Corpus


@dataclass(frozen=True)
class CommunityMethod:
    """Steps act on a region's documents, and names are inherited."""

    settings: Settings
    regions_are_terms = False

    def is_term(self, keyword: str, names: Container[str] = ()) -> bool:
        return is_quoted(keyword, names)

    def takes_holders(self, step: Step, names: Container[str]) -> bool:
        return is_quoted(step.keyword, names)

    def written(self, target: Target, names: Container[str]) -> str:
        return target.keyword if target.region >= 0 else quoted(target.keyword, names)

    def new_map(
        self,
        corpus: Corpus,
        documents: Ints,
        grid: Grid,
        hidden: tuple[str, ...],
        earlier: EarlierTree | None,
    ) -> CommunityView:
        return new_map(corpus, documents, grid, self.settings, hidden, earlier)

    def with_stable_layout(self, view: CommunityView, earlier: EarlierLayout) -> CommunityView:
        return with_stable_layout(view, earlier, self.settings)

    def target(self, view: CommunityView, key: str, *, in_quotes: bool) -> Target | None:
        subregions = (
            Target(part.keyword, i, j)
            for i, region in enumerate(view.regions)
            for j, part in enumerate(region.subregions)
            if fold(part.keyword) == key
        )
        return None if in_quotes else region_named(view, key) or next(subregions, None)

    enlarge = staticmethod(steps.enlarge)
    delete = staticmethod(steps.delete)
    merge = merge_keeping_regions = staticmethod(steps.merge)

    def keeping_regions(self, view: CommunityView, step: Callable[[View], View]) -> CommunityView:
        return step(view)

    def focus(
        self, view: CommunityView, target: Target, documents: Ints, grid: Grid, earlier: EarlierTree | None
    ) -> CommunityView:
        # The keyword is now the whole map's subject, as a query is.
        hidden = (*view.state.hidden, *(target.subject or [target.keyword]))
        settings = self.settings.for_focus(_subregions_among(view, documents))
        if not target.keyword:  # The documents that a filter leaves need not belong together.
            settings = replace(settings, sets_strays_apart=self.settings.sets_strays_apart)
        return region_edits.with_given_names(
            view, new_map(view.corpus, documents, grid, settings, hidden, earlier)
        )

    def typicality(self, view: CommunityView, rows: Ints, keyword: str) -> Floats:
        return closeness_to_mean(view.state.vectors[rows], view.state.weights[rows])

    def errors(self, view: CommunityView) -> tuple[float, float]:
        vectors, weights = view.state.vectors, view.state.weights
        prototypes = training.update(view.grid, vectors, weights, view.document_cell, training.FINAL_SIGMA)
        return som_errors(view.grid, vectors, prototypes)


def _subregions_among(view: View, documents: Ints) -> int:
    """How many sub-regions lie mostly among these documents, if all of those are of one region."""
    inside = np.isin(view.documents, documents)
    _, leaf = np.unique(view.groups.leaves, return_inverse=True)
    is_one_region = len(np.unique(view.document_region[inside])) == 1
    return is_one_region * int(np.count_nonzero(2 * np.bincount(leaf, inside) > np.bincount(leaf)))
