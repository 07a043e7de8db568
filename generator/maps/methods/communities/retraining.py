"""Given regions trained again after a step. Each region and sub-region that has a document gets cells."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from generator.arrays import Flags, Floats, Ints
from generator.maps.grid import Grid, grid_for
from generator.maps.labels import Groups
from generator.maps.methods.checking import checked
from generator.maps.methods.communities.layouts import (
    CommunityState,
    CommunityView,
    community_view,
    fair_shares,
    first_layout,
)
from generator.maps.som import training
from generator.maps.som.pinned import Layout, train_pinned
from generator.maps.view import Region
from generator.presets import Settings

_EPOCHS = 5
_MEDIAN_MOVE = 2  # cells that the documents a step leaves alone may move
_REACHES = (1.0, 0.5, 0.25, 0.1)  # how far toward their fair shares regions go, tried in turn
_SIGMA, _SIGMA_BY_REACH = 0.8, 1.2
LEAST_CELLS = 1.5  # that a region aims at for each of its sub-regions


def retrained(
    parent: CommunityView,
    staying: Flags,
    touched: Flags,
    groups: Groups,
    regions: Sequence[Region],
    state: CommunityState,
    grid: Grid | None = None,
) -> CommunityView:
    """The parent's `staying` documents, on its grid or a new one. `groups` and `state` cover them all."""
    documents = parent.documents[staying]
    if not staying.all():
        state = replace(state, vectors=state.vectors[staying], weights=state.weights[staying])
    groups, regions = _without_empty(Groups(groups.region[staying], groups.subregion[staying]), regions)
    regions = checked(parent, documents, groups, regions)
    parts = np.array([len(region.subregions) or 1 for region in regions])
    if parts.sum() > (grid or parent.grid).size:
        grid = grid_for(2 * int(parts.sum()))
    if grid:
        layout = first_layout(grid, state.vectors, groups, Settings())
    else:
        grid, layout = parent.grid, _from_old_cells(parent, staying, touched, groups, state, parts)
    if is_cramped(layout, parts):
        layout = in_bands(grid, groups, parts)
    layout = replace(layout, document_cell=layout.document_cell[parent.corpus.originals(documents)])
    colours = [region.colour if region.colour >= 0 else None for region in regions]
    view = community_view(parent.corpus, documents, grid, layout, regions, colours, state)
    return replace(view, sums=parent.sums)


def _from_old_cells(
    parent: CommunityView, staying: Flags, touched: Flags, groups: Groups, state: CommunityState, parts: Ints
) -> Layout:
    """Regions move toward their fair share of the grid, as far as lets the reader keep their bearings."""
    grid, start, was_in = parent.grid, parent.document_cell[staying], parent.document_region[staying]
    fair = fair_shares(grid, groups, state.weights)
    cells_each = np.bincount(parent.cell_region)[was_in] / np.bincount(parent.document_region)[was_in]
    held = np.bincount(groups.region, cells_each)
    for reach in _REACHES:
        quotas: Floats = np.maximum(held + reach * (fair - held), LEAST_CELLS * parts * (parts > 1))
        quotas = quotas * grid.size / quotas.sum()
        sigmas = training.schedule(_SIGMA + _SIGMA_BY_REACH * reach, training.FINAL_SIGMA, _EPOCHS)
        layout = train_pinned(grid, state.vectors, state.weights, groups, start, quotas, sigmas)
        moves = grid.distance(start, layout.document_cell)[~touched[staying]]
        if 2 * np.count_nonzero(moves > _MEDIAN_MOVE) < max(len(moves), 1) and not is_cramped(layout, parts):
            break
    return layout


def is_cramped(layout: Layout, parts: Ints) -> bool:
    return bool((np.bincount(layout.cell_region) < parts).any())


def in_bands(grid: Grid, groups: Groups, parts: Ints) -> Layout:
    """For a grid too full to train on: each sub-region takes a run of a path that winds through all cells."""
    path = np.arange(grid.size).reshape(grid.rows, grid.cols)
    path[1::2] = path[1::2, ::-1]
    first, leaf_region = np.cumsum(parts) - parts, np.repeat(np.arange(len(parts)), parts)
    leaf = first[groups.region] + np.maximum(groups.subregion, 0)
    spare = np.cumsum(np.bincount(leaf)) * (grid.size - len(leaf_region)) // len(leaf)
    lengths = np.diff(spare, prepend=0) + 1
    cell_leaf = np.repeat(np.arange(len(lengths)), lengths)[np.argsort(path.ravel())]
    cells = path.ravel()[(np.cumsum(lengths) - lengths)[leaf] + np.arange(len(leaf)) % lengths[leaf]]
    region = leaf_region[cell_leaf]
    return Layout(cells, region, np.where(parts[region] > 1, cell_leaf - first[region], -1))


def _without_empty(groups: Groups, regions: Sequence[Region]) -> tuple[Groups, list[Region]]:
    widest = max(len(region.subregions) for region in regions) + 1
    sizes = np.bincount(groups.region * widest + groups.subregion + 1, minlength=len(regions) * widest)
    present = sizes.reshape(-1, widest) > 0
    kept = []
    for region, row in zip(regions, present.tolist(), strict=True):
        parts = tuple(part for part, stays in zip(region.subregions, row[1:], strict=False) if stays)
        if any(row):
            kept.append(region if len(parts) == len(region.subregions) else replace(region, subregions=parts))
    numbers = np.cumsum(present, axis=1) - 1 - present[:, :1]
    region_numbers = np.cumsum(present.any(axis=1)) - 1
    return Groups(region_numbers[groups.region], numbers[groups.region, groups.subregion + 1]), kept
