import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import ndtri

from vimpci.study.estimand import Estimand
from vimpci.study.models import find_model
from vimpci.study.population import Population


def draw(**variation):
    return Population("f1", **variation).draw(10_000, np.random.default_rng(3))


def test_correlation_falls_with_distance_and_leaves_the_margins_uniform():
    X = draw(correlation=0.9).X
    assert_allclose(np.corrcoef(ndtri(X).T)[4, 4:8], [1, 0.9, 0.81, 0.729], atol=0.02)
    assert_allclose(X.var(axis=0), 1 / 12, rtol=0.05)


def test_mixed_types_keep_their_effect_behind_scrambled_codes():
    data = draw(mixed_types=True)
    assert data.n_levels.tolist() == [0, 5, 0, 0] * 5
    assert [len(np.unique(column)) for column in data.X.T[:4]] == [10_000, 5, 6, 2]
    X = data.X.copy()
    X[:, 1] = np.array([0.3, 0.7, 0.1, 0.9, 0.5])[X[:, 1].astype(int)]
    assert np.std(data.y - find_model("f1").mean(X)) == pytest.approx(1, abs=0.03)


def test_classes_are_equally_likely_cuts_of_the_target_at_fixed_bounds():
    data, y = draw(classes=3), draw().y
    assert data.n_classes == 3
    assert_allclose(np.bincount(data.y.astype(int)) / 10_000, 1 / 3, atol=0.02)
    assert np.all(np.diff(data.y[y.argsort()]) >= 0)
    few = Population("f1", classes=3).draw(30, np.random.default_rng(3))
    assert_array_equal(few.y, data.y[:30])


def test_rows_of_a_cluster_share_half_the_variance_of_features_and_noise():
    data = draw(cluster_size=5)
    assert_array_equal(np.bincount(data.clusters), 5)
    for scores in (ndtri(data.X[:, 0]), data.y - find_model("f1").mean(data.X)):
        assert_allclose(np.cov(scores[0::5], scores[4::5]), [[1, 0.5], [0.5, 1]], atol=0.1)


def test_groups_come_first_and_other_features_stay_alone():
    measure = Estimand(groups=[[2, 4], [5, 1]]).measure("paper", draw())
    assert measure.groups.tolist() == [1, 0, 2, 0, 1, *range(3, 18)]
