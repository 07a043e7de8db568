import numpy as np
import pytest

from generator.maps.colours import LIKENESS, assign_colours
from generator.maps.grid import grid_of


def patchwork(regions, seed):
    grid = grid_of(20, 20)
    middles = np.random.default_rng(seed).choice(grid.size, regions, replace=False)
    return grid.adjacency(grid.distance(np.arange(grid.size)[:, None], middles).argmin(axis=1), regions)


@pytest.mark.parametrize("regions", [2, 8, 14, 100])
def test_neighbours_look_different_to_every_eye(regions):
    for seed in range(10):
        touching = patchwork(regions, seed)
        colours = np.array(assign_colours(touching, [None] * regions))
        assert LIKENESS[np.ix_(colours, colours)][touching].max() < 0.5


def test_colours_are_kept_unless_neighbours_would_share_one():
    row = np.eye(3, k=1, dtype=bool) | np.eye(3, k=-1, dtype=bool)
    first, new, third = assign_colours(row, [5, None, 5])
    assert first == third == 5 != new
    first, second, third = assign_colours(row, [5, 5, 2])
    assert (first, third) == (5, 2)
    assert second not in (5, 2)
