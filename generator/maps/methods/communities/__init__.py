"""The method of `auto` and `yasukawa`: regions are communities of similar documents."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from generator.arrays import Flags, Ints
from generator.maps.grid import Grid
from generator.maps.labels import Groups
from generator.maps.methods.communities import region_edits
from generator.maps.methods.communities.layouts import CommunityView, new_map
from generator.maps.methods.communities.retraining import retrained
from generator.maps.methods.protocol import Target, region_named
from generator.maps.som import training
from generator.maps.som.fit_errors import som_errors
from generator.presets import Settings
from generator.steps import fold
from generator.text.corpus import Corpus

_ENLARGED_WEIGHT = np.float32(2.2)


@dataclass(frozen=True)
class CommunityMethod:
    """Steps act on a region's documents, and names are inherited."""

    settings: Settings
    regions_are_terms = False

    def new_map(
        self, corpus: Corpus, documents: Ints, grid: Grid, hidden: tuple[str, ...], known_cells: Ints | None
    ) -> CommunityView:
        return new_map(corpus, documents, grid, self.settings, hidden, known_cells)

    def target(self, view: CommunityView, key: str) -> Target | None:
        subregions = (
            Target(part.keyword, i, j)
            for i, region in enumerate(view.regions)
            for j, part in enumerate(region.subregions)
            if fold(part.keyword) == key
        )
        return region_named(view, key) or next(subregions, None)

    def enlarge(self, view: CommunityView, target: Target) -> CommunityView:
        chosen, weights = target.documents(view), view.state.weights
        state = replace(view.state, weights=np.where(chosen, weights * _ENLARGED_WEIGHT, weights))
        regions = region_edits.enlarged(view.regions, target)
        return retrained(view, np.ones_like(chosen), chosen, view.groups, regions, state)

    def delete(self, view: CommunityView, target: Target, going: Flags) -> CommunityView:
        state = replace(view.state, hidden=(*view.state.hidden, target.keyword))
        regions = region_edits.without(view.regions, target.keyword, view.documents[going])
        return retrained(view, ~going, going, view.groups, regions, state)

    def merge(self, view: CommunityView, targets: Sequence[Target], name: str) -> CommunityView:
        """The parts become the new region's sub-regions."""
        region_edits.check_name(view.regions, targets, name)
        if len(targets) == 1 and targets[0].region >= 0:
            return replace(view, regions=region_edits.renamed(view.regions, targets[0], name))
        part_of = np.full(len(view.documents), -1)
        for j, target in reversed(list(enumerate(targets))):
            part_of[target.documents(view)] = j
        chosen = part_of >= 0
        place = min((target.region for target in targets if target.is_region), default=len(view.regions))
        region = np.where(chosen, place, view.document_region + (view.document_region >= place))
        regions = list(region_edits.without(view.regions, "", view.documents[chosen]))
        regions.insert(place, region_edits.combined(view, targets, name))
        groups = Groups(region, np.where(chosen, part_of, view.document_subregion))
        return retrained(
            view, np.ones_like(chosen), chosen, groups, region_edits.freeing(name, regions), view.state
        )

    def focus(self, view: CommunityView, target: Target, documents: Ints, grid: Grid) -> CommunityView:
        # The keyword is now the whole map's subject, as a query is.
        hidden = (*view.state.hidden, target.keyword)
        return new_map(view.corpus, documents, grid, self.settings.for_focus(), hidden, None)

    def errors(self, view: CommunityView) -> tuple[float, float]:
        vectors, weights = view.state.vectors, view.state.weights
        prototypes = training.update(view.grid, vectors, weights, view.document_cell, training.FINAL_SIGMA)
        return som_errors(view.grid, vectors, prototypes)
