"""Maps whose regions are communities of pages: a fresh one, and the same one retrained after a step."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from generator.arrays import Flags, Floats, Ints
from generator.maps import som
from generator.maps.assembly import cell_keywords, coloured, second_regions
from generator.maps.grid import Grid
from generator.maps.grouping import group_pages
from generator.maps.naming import describe_regions
from generator.maps.pinned import Groups, Layout, settle
from generator.maps.view import Basis, Region, View
from generator.method import Method
from generator.text.corpus import Corpus

_BEARINGS = 2  # cells that the pages a step leaves alone may move, at the median


def new_map(
    corpus: Corpus,
    pages: Ints,
    grid: Grid,
    method: Method,
    hidden: tuple[str, ...],
    known: Ints | None = None,
) -> View:
    distinct, copy_of = np.unique(corpus.originals(pages), return_inverse=True)
    vectors, groups = group_pages(corpus, pages[distinct], corpus.terms_named(hidden), method, grid.size)
    once = np.ones(len(distinct), np.float32)
    width = max(grid.rows, grid.cols) / 8
    if known is not None:
        cells = som.place_beside(grid, vectors, known[distinct])
    elif method.training == "online":
        _, cells = som.fit_online(grid, vectors, method.seed, method.epochs)
    else:
        _, cells = som.fit(grid, vectors, once, method.seed, method.epochs or 4, last=max(width, 1))
    sigmas = som.schedule(width, som.FINAL_SIGMA, 7 if width > 1.5 else 4)
    layout = settle(grid, vectors, once, groups, cells, _fair_shares(grid, groups, once), sigmas)
    weights = np.zeros(len(pages), np.float32)
    weights[distinct] = 1
    basis = Basis(method, vectors[copy_of], weights, hidden)
    regions = describe_regions(corpus, pages[distinct], vectors, groups, basis)
    layout = replace(layout, page_cell=layout.page_cell[copy_of])
    return _view(corpus, pages, grid, layout, regions, [None] * len(regions), basis)


def retrained(
    parent: View, staying: Flags, touched: Flags, groups: Groups, regions: Sequence[Region], basis: Basis
) -> View:
    """The parent's `staying` pages, trained from their old cells. `groups` and `basis` cover all its pages.

    Regions move toward their fair share of the grid, but only as far as lets the reader keep their bearings.
    """
    grid, pages, start = parent.grid, parent.pages[staying], parent.page_cell[staying]
    if not staying.all():
        basis = replace(basis, vectors=basis.vectors[staying], weights=basis.weights[staying])
    groups, regions = _without_empty(Groups(groups.region[staying], groups.subregion[staying]), regions)
    fair = _fair_shares(grid, groups, basis.weights)
    room = np.bincount(parent.cell_region) / np.bincount(parent.page_region)
    held = np.bincount(groups.region, room[parent.page_region[staying]])
    bystanders, originals = ~touched[staying], parent.corpus.originals(pages)
    for reach in (1.0, 0.5, 0.25, 0.1):
        due = held + reach * (fair - held)
        sigmas = som.schedule(0.8 + 1.2 * reach, som.FINAL_SIGMA, 5)
        layout = settle(
            grid, basis.vectors, basis.weights, groups, start, due * grid.size / due.sum(), sigmas
        )
        moves = grid.distance(start, layout.page_cell)[bystanders]
        if 2 * np.count_nonzero(moves > _BEARINGS) < max(len(moves), 1):
            break
    layout = replace(layout, page_cell=layout.page_cell[originals])
    colours = [region.colour if region.colour >= 0 else None for region in regions]
    return _view(parent.corpus, pages, grid, layout, regions, colours, basis)


def _fair_shares(grid: Grid, groups: Groups, weights: Floats) -> Floats:
    """A small region gets a little more than its share, so that it can be seen and labelled."""
    shares: Floats = np.bincount(groups.region, weights) ** 0.9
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
    pages: Ints,
    grid: Grid,
    layout: Layout,
    regions: Sequence[Region],
    colours: Sequence[int | None],
    basis: Basis,
) -> View:
    undivided = set(layout.cell_region[layout.cell_subregion < 0].tolist())
    regions = [
        replace(r, subregions=()) if r.subregions and i in undivided else r for i, r in enumerate(regions)
    ]
    return View(
        (),
        corpus,
        grid,
        pages,
        layout.page_cell,
        second_regions(basis.vectors, layout.cell_region[layout.page_cell], len(regions)),
        layout.cell_region,
        layout.cell_subregion,
        cell_keywords(corpus, pages, layout, regions, corpus.terms_named(basis.hidden)),
        coloured(grid, layout.cell_region, regions, colours),
        basis,
    )
