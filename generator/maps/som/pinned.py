"""Pinned training: a document's winner is sought only in its own region, so no region can split."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from generator.arrays import Floats, Ints
from generator.maps.grid import Grid
from generator.maps.labels import Groups, members
from generator.maps.som import training
from generator.maps.som.territories import Claims, claim_cells

_NARROWEST_VOTE = 1.0
_SUBREGION_EPOCHS = 2
_DOCUMENTS_A_CELL = 6  # are enough to train on; the others only pick their winners at the end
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
    rows = _training_sample(groups.leaves, weights, grid.size * _DOCUMENTS_A_CELL)
    sample, cells = vectors[rows], cells[rows]
    epoch = partial(_epoch, grid, sample, weights[rows])
    claims = Claims(quotas, np.zeros(grid.size, np.int8), np.zeros(len(quotas), np.int8))
    for sigma in sigmas[:-_SUBREGION_EPOCHS] or sigmas[:1]:
        cell_region, prototypes = epoch(groups.region[rows], cells, claims, sigma)
        cells = pinned_winners(sample, prototypes, groups.region[rows], cell_region)
    area = np.bincount(cell_region)
    parts = np.ones(len(quotas), np.int64)
    np.maximum.at(parts, groups.region, groups.subregion + 1)
    parts[parts > area] = 1
    first, leaf_region = np.cumsum(parts) - parts, np.repeat(np.arange(len(quotas)), parts)
    leaf = first[groups.region] + np.clip(groups.subregion, 0, parts[groups.region] - 1)
    mass = np.bincount(leaf, weights) + _LEAST_MASS
    claims = Claims(mass * (area / np.bincount(leaf_region, mass))[leaf_region], cell_region, leaf_region)
    *earlier, last = sigmas[-_SUBREGION_EPOCHS:]
    for sigma in earlier:
        cell_leaf, prototypes = epoch(leaf[rows], cells, claims, sigma)
        cells = pinned_winners(sample, prototypes, leaf[rows], cell_leaf)
    cell_leaf, prototypes = epoch(leaf[rows], cells, claims, last)
    cell_subregion = np.where(parts[cell_region] > 1, cell_leaf - first[cell_region], -1)
    return Layout(pinned_winners(vectors, prototypes, leaf, cell_leaf), cell_region, cell_subregion)


def _training_sample(leaves: Ints, weights: Floats, size: int) -> Ints | slice:
    """About so many documents, and some of every leaf. Near copies weigh nothing, so they come last."""
    if len(leaves) < 2 * size:
        return slice(None)
    order = np.argsort(2 * leaves + (weights == 0), kind="stable")
    chosen = np.diff(leaves[order], prepend=-1) > 0
    chosen[:: len(leaves) // size] = True
    return order[chosen]


def _epoch(
    grid: Grid, vectors: Floats, weights: Floats, labels: Ints, cells: Ints, claims: Claims, sigma: float
) -> tuple[Ints, Floats]:
    """Each cell's group, and its prototype."""
    count = len(claims.quotas)
    votes = np.bincount(cells * count + labels, weights, grid.size * count).astype(np.float32)
    owner = claim_cells(grid, votes.reshape(grid.size, -1), claims, max(sigma, _NARROWEST_VOTE))
    return owner, training.update(grid, vectors, weights, cells, sigma)


def pinned_winners(vectors: Floats, prototypes: Floats, labels: Ints, owner: Ints) -> Ints:
    """Each document's winner among the cells that its group owns."""
    offset, count = training.half_squares(prototypes), int(owner.max()) + 1
    cells = np.empty(len(vectors), np.int64)
    for documents, patch in zip(members(labels, count), members(owner, count), strict=True):
        scores = vectors.take(documents, axis=0) @ prototypes.take(patch, axis=0).T
        scores -= offset[patch]
        cells[documents] = patch[scores.argmax(axis=1)]
    return cells
