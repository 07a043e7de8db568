"""Gives each group of pages one connected patch of cells, of about the size it is due."""

import numpy as np

from generator.arrays import Floats, Ints
from generator.maps.grid import Grid

_BALANCING_ROUNDS = 8
_OUT_OF_BOUNDS = np.float32(-1e6)


def claim_cells(grid: Grid, votes: Floats, due: Floats, sigma: float, land: Ints, home: Ints) -> Ints:
    """Each cell's group.

    `votes` is cells × groups, and `due` each group's number of cells. A group claims only cells whose
    `land` is its `home`; each land must be connected, with at least a cell for each of its groups.
    """
    pull = np.log(grid.smooth(votes, sigma) + np.float32(1e-30))
    pull[land[:, None] != home] = _OUT_OF_BOUNDS
    # Adding to a group's log vote moves all its borders outward; this rate is near Newton's step.
    rate = 0.3 * np.sqrt(due) / sigma
    owner = pull.argmax(axis=1)
    for _ in range(_BALANCING_ROUNDS):
        area = np.bincount(owner, minlength=len(due))
        pull += (rate * np.log((due + 0.5) / (area + 0.5))).astype(np.float32)
        owner = pull.argmax(axis=1)
    _give_each_a_cell(owner, pull)
    return _join_strays(grid, owner, votes, land)


def _give_each_a_cell(owner: Ints, pull: Floats) -> None:
    area = np.bincount(owner, minlength=pull.shape[1])
    for group in np.flatnonzero(area == 0):
        cell = np.where(area[owner] > 1, pull[:, group], -np.inf).argmax()
        area[owner[cell]] -= 1
        area[group], owner[cell] = 1, group


def _join_strays(grid: Grid, owner: Ints, votes: Floats, land: Ints) -> Ints:
    """Keep each group's main patch, and flood the rest from their neighbours."""
    count, patch = grid.patches(owner)
    if count == votes.shape[1]:
        return owner
    support = np.bincount(patch, votes[np.arange(grid.size), owner] + 0.01)
    order = np.argsort(support[patch], kind="stable")
    main = np.empty(votes.shape[1], np.int64)
    main[owner[order]] = patch[order]
    owner = np.where(main[owner] == patch, owner, -1)
    while len(free := np.flatnonzero(owner < 0)):
        beside = grid.neighbours[free]
        owner[free] = np.where(land[beside] == land[free, None], owner[beside], -1).max(axis=1)
    return owner
