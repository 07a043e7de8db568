"""Communities laid out on a grid: a fresh map, and the same one retrained after a step."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from generator.arrays import Flags, Floats, Ints
from generator.maps.grid import Grid
from generator.maps.labels import Groups
from generator.maps.methods.assembly import cell_keywords, coloured, second_regions
from generator.maps.regions.discovery import group_documents
from generator.maps.regions.naming import describe_regions
from generator.maps.som import training
from generator.maps.som.online import fit_online
from generator.maps.som.pinned import Layout, train_pinned
from generator.maps.view import Region, View
from generator.presets import Settings
from generator.text.corpus import Corpus

_FREE_EPOCHS = 4
_FIRST_PINNED_SIGMA = 1 / 8  # of the grid's side
_SMALL_GRID_SIGMA = 1.5  # a grid whose first sigma is no more than this needs fewer epochs
_PINNED_EPOCHS, _SMALL_GRID_EPOCHS, _STEP_EPOCHS = 7, 4, 5
_MEDIAN_MOVE = 2  # cells that the documents a step leaves alone may move
_REACHES = (1.0, 0.5, 0.25, 0.1)  # how far toward their fair shares regions go, tried in turn
_STEP_SIGMA, _STEP_SIGMA_BY_REACH = 0.8, 1.2
_SHARE_EXPONENT = 0.9  # a small region gets a little more than its share, so that it can be labelled


@dataclass(frozen=True, eq=False)
class CommunityState:
    vectors: Floats  # for each document
    weights: Floats  # for each document; a near copy has none
    hidden: tuple[str, ...]  # keywords that name nothing any more


CommunityView = View[CommunityState]


def new_map(
    corpus: Corpus,
    documents: Ints,
    grid: Grid,
    settings: Settings,
    hidden: tuple[str, ...],
    known_cells: Ints | None,
) -> CommunityView:
    distinct, copy_of = np.unique(corpus.originals(documents), return_inverse=True)
    originals = documents[distinct]
    vectors, groups = group_documents(corpus, originals, corpus.terms_named(hidden), settings, grid.size)
    layout = _first_layout(
        grid, vectors, groups, settings, None if known_cells is None else known_cells[distinct]
    )
    weights = np.zeros(len(documents), np.float32)
    weights[distinct] = 1
    regions = describe_regions(corpus, originals, vectors, groups, hidden, by_documents=settings.refined)
    layout = replace(layout, document_cell=layout.document_cell[copy_of])
    state = CommunityState(vectors[copy_of], weights, hidden)
    return _view(corpus, documents, grid, layout, regions, [None] * len(regions), state)


def _first_layout(
    grid: Grid, vectors: Floats, groups: Groups, settings: Settings, known_cells: Ints | None
) -> Layout:
    once = np.ones(len(vectors), np.float32)
    sigma = max(grid.rows, grid.cols) * _FIRST_PINNED_SIGMA
    if known_cells is not None:
        cells = training.place_beside(grid, vectors, known_cells)
    elif settings.training == "online":
        _, cells = fit_online(grid, vectors, settings.seed, settings.epochs)
    else:
        epochs = settings.epochs or _FREE_EPOCHS
        _, cells = training.fit(grid, vectors, once, settings.seed, epochs, last=max(sigma, 1))
    epochs = _PINNED_EPOCHS if sigma > _SMALL_GRID_SIGMA else _SMALL_GRID_EPOCHS
    sigmas = training.schedule(sigma, training.FINAL_SIGMA, epochs)
    return train_pinned(grid, vectors, once, groups, cells, _fair_shares(grid, groups, once), sigmas)


def retrained(
    parent: CommunityView,
    staying: Flags,
    touched: Flags,
    groups: Groups,
    regions: Sequence[Region],
    state: CommunityState,
) -> CommunityView:
    """The parent's `staying` documents, trained from their old cells. `groups` and `state` cover them all.

    Regions move toward their fair share of the grid, but only as far as lets the reader keep their bearings.
    """
    grid, documents, start = parent.grid, parent.documents[staying], parent.document_cell[staying]
    if not staying.all():
        state = replace(state, vectors=state.vectors[staying], weights=state.weights[staying])
    groups, regions = _without_empty(Groups(groups.region[staying], groups.subregion[staying]), regions)
    fair = _fair_shares(grid, groups, state.weights)
    cells_each = np.bincount(parent.cell_region) / np.bincount(parent.document_region)
    held = np.bincount(groups.region, cells_each[parent.document_region[staying]])
    for reach in _REACHES:
        quotas = held + reach * (fair - held)
        quotas = quotas * grid.size / quotas.sum()
        sigmas = training.schedule(
            _STEP_SIGMA + _STEP_SIGMA_BY_REACH * reach, training.FINAL_SIGMA, _STEP_EPOCHS
        )
        layout = train_pinned(grid, state.vectors, state.weights, groups, start, quotas, sigmas)
        moves = grid.distance(start, layout.document_cell)[~touched[staying]]
        if 2 * np.count_nonzero(moves > _MEDIAN_MOVE) < max(len(moves), 1):
            break
    layout = replace(layout, document_cell=layout.document_cell[parent.corpus.originals(documents)])
    colours = [region.colour if region.colour >= 0 else None for region in regions]
    return _view(parent.corpus, documents, grid, layout, regions, colours, state)


def _fair_shares(grid: Grid, groups: Groups, weights: Floats) -> Floats:
    shares: Floats = np.bincount(groups.region, weights) ** _SHARE_EXPONENT
    return shares * grid.size / float(shares.sum())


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


def _view(
    corpus: Corpus,
    documents: Ints,
    grid: Grid,
    layout: Layout,
    regions: Sequence[Region],
    colours: Sequence[int | None],
    state: CommunityState,
) -> CommunityView:
    undivided = set(layout.cell_region[layout.cell_subregion < 0].tolist())
    regions = [
        replace(r, subregions=()) if r.subregions and i in undivided else r for i, r in enumerate(regions)
    ]
    return View(
        (),
        corpus,
        grid,
        documents,
        layout.document_cell,
        second_regions(state.vectors, layout.cell_region[layout.document_cell], len(regions)),
        layout.cell_region,
        layout.cell_subregion,
        cell_keywords(corpus, documents, layout, regions, corpus.terms_named(state.hidden)),
        coloured(grid, layout.cell_region, regions, colours),
        state,
    )
