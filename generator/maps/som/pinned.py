"""Pinned training: a document's winner is sought only in its own region, so no region can split."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from generator.arrays import Floats, Ints
from generator.maps.grid import Grid
from generator.maps.labels import Groups, members
from generator.maps.som import training
from generator.maps.som.territories import Claims, claim_cells

_NARROWEST_VOTE = 1.0
_SUBREGION_EPOCHS = 2
_LEAST_MASS = 1e-3  # a sub-region of near copies alone still gets a cell


@dataclass(frozen=True, eq=False)
class Layout:
    document_cell: Ints
    cell_region: Ints
    cell_subregion: Ints  # -1 throughout a region that has none, or too few cells for them


def train_pinned(
    grid: Grid,
    vectors: Floats,
    weights: Floats,
    groups: Groups,
    cells: Ints,
    quotas: Floats,
    sigmas: Sequence[float],
) -> Layout:
    """Train from `cells`, steering each region to its quota of cells. The last epochs pin sub-regions too."""
    claims = Claims(quotas, np.zeros(grid.size, np.int8), np.zeros(len(quotas), np.int8))
    for sigma in sigmas[:-_SUBREGION_EPOCHS] or sigmas[:1]:
        cell_region, cells = _epoch(grid, vectors, weights, groups.region, cells, claims, sigma)
    area = np.bincount(cell_region)
    parts = np.ones(len(quotas), np.int64)
    np.maximum.at(parts, groups.region, groups.subregion + 1)
    parts[parts > area] = 1
    first, leaf_region = np.cumsum(parts) - parts, np.repeat(np.arange(len(quotas)), parts)
    leaf = first[groups.region] + np.clip(groups.subregion, 0, parts[groups.region] - 1)
    mass = np.bincount(leaf, weights) + _LEAST_MASS
    claims = Claims(mass * (area / np.bincount(leaf_region, mass))[leaf_region], cell_region, leaf_region)
    for sigma in sigmas[-_SUBREGION_EPOCHS:]:
        cell_leaf, cells = _epoch(grid, vectors, weights, leaf, cells, claims, sigma)
    return Layout(cells, cell_region, np.where(parts[cell_region] > 1, cell_leaf - first[cell_region], -1))


def _epoch(
    grid: Grid, vectors: Floats, weights: Floats, labels: Ints, cells: Ints, claims: Claims, sigma: float
) -> tuple[Ints, Ints]:
    """Each cell's group, and each document's new cell."""
    count = len(claims.quotas)
    votes = np.bincount(cells * count + labels, weights, grid.size * count).astype(np.float32)
    owner = claim_cells(grid, votes.reshape(grid.size, -1), claims, max(sigma, _NARROWEST_VOTE))
    return owner, pinned_winners(
        vectors, training.update(grid, vectors, weights, cells, sigma), labels, owner
    )


def pinned_winners(vectors: Floats, prototypes: Floats, labels: Ints, owner: Ints) -> Ints:
    """Each document's winner among the cells that its group owns."""
    offset, count = training.half_squares(prototypes), int(owner.max()) + 1
    cells = np.empty(len(vectors), np.int64)
    for documents, patch in zip(members(labels, count), members(owner, count), strict=True):
        cells[documents] = patch[(vectors[documents] @ prototypes[patch].T - offset[patch]).argmax(axis=1)]
    return cells
