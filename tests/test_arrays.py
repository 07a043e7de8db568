"""The quick operations, against the plain ones that they stand for."""

import numpy as np
import pytest
from scipy import sparse

from generator import arrays


@pytest.fixture(params=range(20))
def chance(request, monkeypatch):
    monkeypatch.setattr(arrays, "_BLOCK", 16)
    return np.random.default_rng(request.param)


def test_the_best_in_rows_go_by_score_and_then_by_place(chance):
    dense = chance.integers(-2, 5, (chance.integers(1, 9), 12)) * np.float32(0.3)
    matrix = sparse.csr_array(dense)
    columns, scores = arrays.best_in_rows(matrix, matrix.data, 4)
    order = np.argsort(-dense, axis=1, kind="stable")[:, :4]
    best = np.take_along_axis(dense, order, axis=1)
    np.testing.assert_array_equal(columns, np.where(best > 0, order, -1))
    np.testing.assert_allclose(scores, np.maximum(best, 0), rtol=1e-6)


def test_counts_by_blocks_are_the_whole_counts(chance):
    labels, weights = chance.integers(0, 9, (2, 200))
    np.testing.assert_array_equal(arrays.tally(labels, 10, weights), np.bincount(labels, weights, 10))
    np.testing.assert_array_equal(arrays.distinct(labels), np.unique(labels))
    bounds = np.unique([0, *chance.integers(0, 200, chance.integers(0, 30)), 200])
    plain = [part.sum() for part in np.split(labels > 4, bounds[1:-1])]
    np.testing.assert_array_equal(arrays.count_in_runs(labels > 4, bounds), plain)


def test_sparse_rows_sum_as_dense_ones_do(chance):
    dense = (chance.random((30, 7)) * (chance.random((30, 7)) < 0.3)).astype(np.float32)
    given = chance.random(30).astype(np.float32), chance.integers(0, 4, 30), 5
    sums = arrays.sum_by_label(sparse.csr_array(dense), *given)
    np.testing.assert_allclose(sums, arrays.sum_by_label(dense, *given), atol=1e-6)
