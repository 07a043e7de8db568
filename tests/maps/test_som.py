import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

from generator.maps.grid import Grid
from generator.maps.labels import Groups
from generator.maps.methods.keywords import w
from generator.maps.names.feature_terms import g
from generator.maps.som import training
from generator.maps.som.pinned import train_pinned
from generator.maps.som.sparse_winners import next_winners
from generator.maps.som.training import som_errors


def test_the_online_rule_matches_a_hand_worked_case():
    grid, prototypes = Grid(1, 3), np.zeros((3, 2), np.float32)
    # All cells tie, so the first wins: it moves by α = 0.5, its neighbour by 0.5 / e, the third not at all.
    training.online_update(grid, prototypes, np.array([1, 0], np.float32), alpha=0.5, sigma=1, radius=1)
    np.testing.assert_allclose(prototypes, [[0.5, 0], [0.18394, 0], [0, 0]], atol=1e-5)
    # Now the third is nearest. The second moves by 0.18394 × ((0, 1) − (0.18394, 0)).
    training.online_update(grid, prototypes, np.array([0, 1], np.float32), alpha=0.5, sigma=1, radius=1)
    np.testing.assert_allclose(prototypes, [[0.5, 0], [0.15011, 0.18394], [0, 0.5]], atol=1e-5)


def test_the_batch_rule_matches_a_hand_worked_case():
    vectors, weights = np.array([[1], [3]], np.float32), np.ones(2, np.float32)
    # Each page counts e^−0.5 = 0.60653 in the other's cell: (1 + 3 × 0.60653) / 1.60653.
    prototypes = training.update(Grid(1, 2), vectors, weights, np.array([0, 1]), sigma=1)
    np.testing.assert_allclose(prototypes, [[1.75508], [2.24492]], atol=1e-5)


def test_errors_match_a_hand_worked_case():
    prototypes, vectors = np.array([[0.0], [10.0], [1.0]]), np.array([[0.25], [9.0]])
    # The first page's runner-up is two cells from its winner; the second's is beside it.
    assert som_errors(Grid(1, 3), vectors, prototypes) == pytest.approx((0.625, 0.5))


@pytest.mark.parametrize("is_online", [False, True])
def test_a_square_of_points_is_laid_out_in_order(is_online):
    grid, vectors = Grid(8, 8), np.random.default_rng(0).random((300, 2), np.float32)
    prototypes, _ = (
        training.fit_online(grid, vectors, 0, 6)
        if is_online
        else training.fit(grid, vectors, np.ones(300, "f"), 0, None, 0.6)
    )
    quantization, topographic = som_errors(grid, vectors, prototypes)
    assert prototypes.dtype == np.float32
    assert quantization < 0.07
    assert topographic < 0.15


def test_w_follows_the_papers_recurrence():
    assert w(np.arange(4)).tolist() == [5, 3, 2, 1.5]


def test_g_matches_a_hand_worked_case():
    shares = np.array([[0.6, 0.4], [0.2, 0.8]])
    np.testing.assert_allclose(
        g(shares, shares.sum(axis=0)), [[0.36 / 0.8, 0.16 / 1.2], [0.04 / 0.8, 0.64 / 1.2]]
    )


@pytest.mark.parametrize("shape", [(40, 40), (9, 31), (13, 5)])
def test_on_a_large_map_a_winner_is_the_best_cell_nearby_unless_the_document_roams(shape):
    grid, chance = Grid(*shape), np.random.default_rng(0)
    vectors = (chance.random((1500, 20)) * (chance.random((1500, 20)) < 0.3)).astype(np.float32)
    prototypes = chance.random((grid.size, 20), np.float32)
    cells, roaming = chance.integers(0, grid.size, 1500), chance.random(1500) < 0.8
    winners = next_winners(grid, sparse.csr_array(vectors), prototypes, cells, roaming)
    distances = cdist(vectors, prototypes)
    allowed = roaming[:, None] | (grid.distance(cells[:, None], np.arange(grid.size)) <= 2)
    assert (distances[np.arange(1500), winners] <= np.where(allowed, distances, 99).min(axis=1) + 1e-4).all()
    assert grid.distance(cells, winners)[~roaming].max() < 20


def test_a_crowded_grid_is_trained_on_a_sample_that_leaves_no_part_out():
    grid, chance = Grid(6, 6), np.random.default_rng(0)
    region = np.repeat([0, 1, 2], [3000, 1500, 1])
    subregion = np.where(region == 0, np.arange(len(region)) == 7, -1)
    vectors = (np.eye(3)[region] + chance.normal(0, 0.1, (len(region), 3))).astype(np.float32)
    weights, cells = np.ones(len(region), np.float32), chance.integers(0, grid.size, len(region))
    quotas, sigmas = np.array([22.0, 12, 2]), training.schedule(2, 0.6, 5)
    layout = train_pinned(grid, vectors, weights, Groups(region, subregion), cells, quotas, sigmas)
    np.testing.assert_array_equal(layout.cell_region[layout.document_cell], region)
    np.testing.assert_array_equal(layout.cell_subregion[layout.document_cell], subregion)
    assert grid.patches(layout.cell_region)[0] == 3
    assert len(set(layout.document_cell)) > 30
