"""Gives each group of documents one connected patch of cells, of about its quota."""

from dataclasses import dataclass

import numpy as np

from generator.arrays import Floats, Ints
from generator.maps.grid import Grid

_BALANCING_ROUNDS = 8
_OUT_OF_BOUNDS = np.float32(-1e6)
_BALANCING_RATE = 0.3  # near Newton's step
_HALF_CELL = 0.5  # keeps the log of an empty area finite
_CELL_SUPPORT = 0.01  # what a cell without documents adds to its patch


@dataclass(frozen=True, eq=False)
class Claims:
    """A group claims only cells of its own parent, which must be connected and have a cell for each group."""

    quotas: Floats  # each group's number of cells
    cell_parent: Ints
    group_parent: Ints


def claim_cells(grid: Grid, votes: Floats, claims: Claims, sigma: float) -> Ints:
    """Each cell's group. `votes` is cells × groups."""
    quotas = claims.quotas
    pull = np.log(grid.smooth(votes, sigma) + np.float32(1e-30))
    pull[claims.cell_parent[:, None] != claims.group_parent] = _OUT_OF_BOUNDS
    # Adding to a group's log vote moves all its borders outward.
    rate = _BALANCING_RATE * np.sqrt(quotas) / sigma
    owner = pull.argmax(axis=1)
    for _ in range(_BALANCING_ROUNDS):
        area = np.bincount(owner, minlength=len(quotas))
        pull += (rate * np.log((quotas + _HALF_CELL) / (area + _HALF_CELL))).astype(np.float32)
        owner = pull.argmax(axis=1)
    _give_each_a_cell(owner, pull)
    return _join_strays(grid, owner, votes, claims.cell_parent)


def _give_each_a_cell(owner: Ints, pull: Floats) -> None:
    area = np.bincount(owner, minlength=pull.shape[1])
    for group in np.flatnonzero(area == 0):
        cell = np.where(area[owner] > 1, pull[:, group], -np.inf).argmax()
        area[owner[cell]] -= 1
        area[group], owner[cell] = 1, group


def _join_strays(grid: Grid, owner: Ints, votes: Floats, cell_parent: Ints) -> Ints:
    """Keep each group's main patch, and flood the rest from their neighbours."""
    count, patch = grid.patches(owner)
    if count == votes.shape[1]:
        return owner
    support = np.bincount(patch, votes[np.arange(grid.size), owner] + _CELL_SUPPORT)
    order = np.argsort(support[patch], kind="stable")
    main = np.empty(votes.shape[1], np.int64)
    main[owner[order]] = patch[order]
    owner = np.where(main[owner] == patch, owner, -1)
    while len(free := np.flatnonzero(owner < 0)):
        beside = grid.neighbours[free]
        owner[free] = np.where(cell_parent[beside] == cell_parent[free, None], owner[beside], -1).max(axis=1)
    return owner
