"""A view laid out as an earlier one was: old documents keep their cells, as far as the regions allow."""

from dataclasses import replace

import numpy as np

from generator.arrays import Flags, Ints
from generator.maps.grid import Grid
from generator.maps.labels import Groups
from generator.maps.methods.communities.layouts import CommunityView, community_view, fair_shares
from generator.maps.methods.communities.retraining import LEAST_CELLS, in_bands, is_cramped
from generator.maps.som import training
from generator.maps.som.pinned import Layout, pinned_winners, train_pinned
from generator.maps.warm_start import EarlierLayout, known_cells, steady_grid, successors
from generator.presets import Settings

_UNFAIR, _SLACK_CELLS = 1.4, 4  # borders are redrawn once a region's area is off its share by both
_SIGMAS = (1.2, 1.0, 0.8, 0.7, 0.6)
_WIDE_SIGMAS = (2.0, 1.5, 1.2, 1.0, 0.8, 0.7, 0.6)
_MOSTLY_KNOWN = 0.7


def with_stable_layout(view: CommunityView, earlier: EarlierLayout, settings: Settings) -> CommunityView:
    parts = np.array([len(region.subregions) or 1 for region in view.regions])
    grid = steady_grid(earlier.grid, view.grid, settings, int(parts.sum()))
    cells = known_cells(earlier, view.documents, grid)
    if cells is None:
        grid, layout = view.grid, Layout(view.document_cell, view.cell_region, view.cell_subregion)
    else:
        # A new near copy joins the old one, whichever of the two comes first.
        originals, shared = view.corpus.originals(view.documents), np.full(len(cells), -1)
        np.maximum.at(shared, originals, cells)
        cells = np.where(cells >= 0, cells, shared[originals])
        territories = _same_territories(view, earlier) if grid == earlier.grid else None
        layout = (
            _within(grid, view, cells, territories)
            if territories
            else _redrawn(grid, view, cells, earlier, parts)
        )
    former = successors(earlier.groups_of(view.documents), view.groups)
    places = (former.get((i, -1), (0, 0)) for i in range(len(view.regions)))
    colours = [earlier.colours[region] if part < 0 else None for region, part in places]
    return replace(
        community_view(view.corpus, view.documents, grid, layout, view.regions, colours, view.state),
        steps=view.steps,
    )


def _same_territories(view: CommunityView, earlier: EarlierLayout) -> Groups | None:
    """The earlier cells' regions by their present numbers, if they are the same regions and still fit."""
    before, now = earlier.groups_of(view.documents).leaves, view.groups.leaves
    known = before >= 0
    pairs, counts = np.unique(np.column_stack([before, now])[known], axis=0, return_counts=True)
    became = dict(pairs[np.argsort(counts, kind="stable")].tolist())
    territories = earlier.cells.leaves.tolist()
    if (
        earlier.reshaped
        or became.keys() != set(territories)
        or sorted(became.values()) != np.unique(now).tolist()
    ):
        return None
    cells = Groups.of_leaves(np.array([became[leaf] for leaf in territories]))
    if earlier.grid.patches(cells.region)[0] > len(view.regions):
        return None
    unchanged = (
        known.all() and not earlier.changed and known.sum() == np.count_nonzero(earlier.document_cell >= 0)
    )
    area, fair = np.bincount(cells.region), fair_shares(earlier.grid, view.groups, view.state.weights)
    unfair = np.maximum(area, fair) > _UNFAIR * np.minimum(area, fair) + _SLACK_CELLS
    return cells if unchanged or not unfair.any() else None


def _within(grid: Grid, view: CommunityView, cells: Ints, territories: Groups) -> Layout:
    """Only the documents that are new, or outside their territory, get a cell."""
    vectors, groups = view.state.vectors, view.groups
    staying: Flags = (cells >= 0) & (territories.leaves[cells] == groups.leaves)
    if not staying.all():
        weights = np.ones(np.count_nonzero(cells >= 0), np.float32)
        prototypes = training.update(grid, vectors[cells >= 0], weights, cells[cells >= 0], _SIGMAS[0])
        leaves, owner = np.unique(territories.leaves, return_inverse=True)
        cells = np.where(
            staying, cells, pinned_winners(vectors, prototypes, np.searchsorted(leaves, groups.leaves), owner)
        )
    return Layout(cells, territories.region, territories.subregion)


def _redrawn(grid: Grid, view: CommunityView, cells: Ints, earlier: EarlierLayout, parts: Ints) -> Layout:
    """With new borders. After a small change, documents that those leave in their territory do not move."""
    vectors, weights, groups = view.state.vectors, view.state.weights, view.groups
    mostly_known = np.mean(cells >= 0) > _MOSTLY_KNOWN
    quotas = np.maximum(fair_shares(grid, groups, weights), LEAST_CELLS * parts * (parts > 1))
    start = training.place_beside(grid, vectors, cells)
    sigmas = _SIGMAS if mostly_known else _WIDE_SIGMAS
    layout = train_pinned(grid, vectors, weights, groups, start, quotas * grid.size / quotas.sum(), sigmas)
    if is_cramped(layout, parts):
        layout = train_pinned(
            grid,
            vectors,
            weights,
            groups,
            layout.document_cell,
            quotas * grid.size / quotas.sum(),
            _WIDE_SIGMAS,
        )
    if is_cramped(layout, parts):
        return (
            Layout(view.document_cell, view.cell_region, view.cell_subregion)
            if grid == view.grid
            else in_bands(grid, groups, parts)
        )
    territories = Groups(layout.cell_region, layout.cell_subregion)
    staying = (
        (mostly_known and not earlier.reshaped) & (cells >= 0) & (territories.leaves[cells] == groups.leaves)
    )
    return replace(layout, document_cell=np.where(staying, cells, layout.document_cell))
