"""Pinned training: a page's winner is sought only in its own region, so no region can split."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from generator.arrays import Floats, Ints
from generator.maps import som
from generator.maps.grid import Grid
from generator.maps.territory import claim_cells

_NARROWEST_VOTE = 1.0


@dataclass(frozen=True, eq=False)
class Groups:
    """For each page, its region, and its sub-region within that or -1. Both are numbered without gaps."""

    region: Ints
    subregion: Ints


@dataclass(frozen=True, eq=False)
class Layout:
    page_cell: Ints
    cell_region: Ints
    cell_subregion: Ints  # -1 throughout a region that has none, or too few cells for them


def members(labels: Ints, count: int) -> list[Ints]:
    """The indexes that bear each label."""
    order = np.argsort(labels, kind="stable")
    ends = np.cumsum(np.bincount(labels, minlength=count)).tolist()
    return [order[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def settle(
    grid: Grid,
    vectors: Floats,
    weights: Floats,
    groups: Groups,
    cells: Ints,
    due: Floats,
    sigmas: Sequence[float],
) -> Layout:
    """Train from `cells`, steering each region to `due` cells. The last two epochs pin sub-regions too."""
    everywhere, anyone = np.zeros(grid.size, np.int8), np.zeros(len(due), np.int8)
    for sigma in sigmas[:-2] or sigmas[:1]:
        cell_region, cells = _epoch(
            grid, vectors, weights, groups.region, cells, due, sigma, everywhere, anyone
        )
    area = np.bincount(cell_region)
    parts = np.ones(len(due), np.int64)
    np.maximum.at(parts, groups.region, groups.subregion + 1)
    parts[parts > area] = 1
    first, home = np.cumsum(parts) - parts, np.repeat(np.arange(len(due)), parts)
    leaf = first[groups.region] + np.clip(groups.subregion, 0, parts[groups.region] - 1)
    mass = np.bincount(leaf, weights) + 1e-3
    leaf_due = mass * (area / np.bincount(home, mass))[home]
    for sigma in sigmas[-2:]:
        cell_leaf, cells = _epoch(grid, vectors, weights, leaf, cells, leaf_due, sigma, cell_region, home)
    return Layout(cells, cell_region, np.where(parts[cell_region] > 1, cell_leaf - first[cell_region], -1))


def _epoch(
    grid: Grid,
    vectors: Floats,
    weights: Floats,
    group: Ints,
    cells: Ints,
    due: Floats,
    sigma: float,
    land: Ints,
    home: Ints,
) -> tuple[Ints, Ints]:
    votes = np.bincount(cells * len(due) + group, weights, grid.size * len(due)).astype(np.float32)
    owner = claim_cells(grid, votes.reshape(grid.size, -1), due, max(sigma, _NARROWEST_VOTE), land, home)
    prototypes = som.update(grid, vectors, weights, cells, sigma)
    offset = som.half_squares(prototypes)
    cells = np.empty_like(cells)
    for pages, patch in zip(members(group, len(due)), members(owner, len(due)), strict=True):
        cells[pages] = patch[(vectors[pages] @ prototypes[patch].T - offset[patch]).argmax(axis=1)]
    return owner, cells
