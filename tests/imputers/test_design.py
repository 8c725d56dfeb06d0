import numpy as np
import pandas as pd
from numpy.testing import assert_allclose, assert_array_equal

from vimpci.dataset import Dataset
from vimpci.imputers.common.relations import _correlations, correlated_columns, find_twins
from vimpci.imputers.design import Design
from vimpci.runtime.workers import SERIAL


def test_numbers_lose_their_units_and_levels_become_indicators():
    X = np.array([[10, 2], [np.nan, 0], [30, np.nan], [50, 1]])
    design = Design.of(Dataset(X, np.full(4, 7.0), np.array([0, 3])))
    expected = [[-0.5, np.nan, 0, 0.5], [0, 0, np.nan, 1], [1, 0, np.nan, 0], [0, 0, 0, 0]]
    assert_array_equal(design.values, expected)
    assert design.blocks == [range(1), range(1, 3), range(3, 4)]


def test_many_levels_are_described_by_what_differs_between_them_and_leak_nothing():
    rng = np.random.default_rng(0)
    codes, noise = rng.integers(1000, size=4000), rng.normal(size=(2, 4000))
    effect = rng.normal(size=1000)[codes]
    X = np.column_stack([codes, noise[0], effect + noise[1]])
    design = Design.of(Dataset(X, np.zeros(4000), np.array([1000, 0, 0])))
    assert len(design.blocks[0]) == 2
    assert np.corrcoef(design.values[0], effect)[0, 1] > 0.75
    assert abs(np.corrcoef(design.values[0], noise[1])[0, 1]) < 0.06


def test_correlations_are_those_of_the_rows_observed_in_both():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(80, 5)) @ rng.normal(size=(5, 5))
    table = pd.DataFrame(np.where(rng.random(X.shape) < 0.3, np.nan, X))
    r, n_rows = zip(*_correlations(table.to_numpy().T, list(range(5)), SERIAL), strict=True)
    assert_allclose(r, table.corr(), atol=1e-5)
    assert_array_equal(n_rows, table.notna().T.astype(int) @ table.notna())


def test_all_columns_that_vary_predict_until_there_are_too_many():
    X = np.random.default_rng(0).normal(size=(300, 102))
    y = X[:, 0] + X[:, 7] + X[:, 8]
    X[:50, 0], X[:, 1] = np.nan, 0
    assert correlated_columns(Design.of(Dataset.numeric(X[:, :101], y)), SERIAL)[0].tolist() == [
        *range(2, 102)
    ]
    assert correlated_columns(Design.of(Dataset.numeric(X, y)), SERIAL)[0].tolist() == [7, 8, 102]


def test_a_twin_points_to_the_better_observed_and_needs_enough_rows():
    a, b, y = np.random.default_rng(0).normal(size=(3, 100))
    X = np.column_stack([a, 5 - a, a + b / 10, b])
    X[:10, 0] = X[2:, 3] = np.nan
    assert find_twins(Design.of(Dataset.numeric(X, y)), SERIAL) == {0: 1}
