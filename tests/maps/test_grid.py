import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components, shortest_path

from generator.maps.grid import Grid, grid_for

grids = st.builds(Grid, st.integers(1, 9), st.integers(1, 9))


def euclidean(grid):
    return np.linalg.norm(grid.positions[:, None] - grid.positions, axis=2)


@settings(derandomize=True, database=None, max_examples=40, deadline=None)
@given(grids)
def test_distance_is_the_shortest_walk_between_touching_cells(grid):
    cells = np.arange(grid.size)
    touching = np.isclose(euclidean(grid), 1, atol=1e-3)
    assert (grid.distance(cells[:, None], cells) == shortest_path(touching)).all()
    assert [set(row) - {cell} for cell, row in enumerate(grid.neighbours)] == [
        set(np.flatnonzero(t)) for t in touching
    ]


@settings(derandomize=True, database=None, max_examples=40, deadline=None)
@given(grids, st.sampled_from([0.6, 1.0, 3.5]))
def test_separable_smoothing_equals_the_full_gaussian(grid, sigma):
    values = np.random.default_rng(0).random((grid.size, 3), np.float32)
    expected = np.exp(-(euclidean(grid) ** 2) / (2 * sigma**2)) @ values
    np.testing.assert_allclose(grid.smooth(values, sigma), expected, rtol=1e-4)


@settings(derandomize=True, database=None, max_examples=60, deadline=None)
@given(grids, st.integers(0, 100))
def test_patches_are_the_connected_cells_of_one_label(grid, seed):
    labels = np.random.default_rng(seed).integers(0, 3, grid.size)
    count, expected = connected_components((euclidean(grid) < 1.01) & (labels[:, None] == labels))
    found, patch = grid.patches(labels)
    assert found == count == len(set(zip(patch, expected, strict=True)))


def test_odd_rows_sit_half_a_cell_right():
    assert Grid(2, 2).positions[:, 0].tolist() == [0, 1, 0.5, 1.5]


@pytest.mark.parametrize(
    ("pages", "sides", "shape"),
    [
        (400, {}, (20, 20)),
        (1, {}, (1, 1)),
        (10**5, {}, (40, 40)),
        (400, {"rows": 10}, (10, 40)),
        (60, {"cols": 5}, (12, 5)),
    ],
)
def test_the_grid_suits_the_number_of_pages(pages, sides, shape):
    assert grid_for(pages, **sides) == Grid(*shape)
