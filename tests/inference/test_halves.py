from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from vimpci.dataset import Dataset
from vimpci.forest.importance import importance
from vimpci.forest.settings import ForestSettings, Measure
from vimpci.inference.estimates import Estimates, Resampled, estimate
from vimpci.inference.halves import HalfSamples
from vimpci.runtime.seeds import Seed
from vimpci.runtime.workers import Workers

COMPLETE = np.empty((1, 0))


def by_hand(on_whole):
    """One cut, whose halves' twin forests give (7, 9) and (1, 3); and an idle second feature."""
    resamples = np.stack([[[[[7.0, 9.0], [1.0, 3.0]]]], np.zeros((1, 1, 2, 2))], axis=-1)
    method = HalfSamples(n_cuts=1, n_trees=700)
    return Resampled(np.array([[on_whole, 0.0]]), None, None, resamples, method, 101, 100)


def test_variances_by_hand():
    # Gaps 3 and 3, so 9; twins vary by 2, times 700 / 100 / 2 is 7; se = 4; the halves' mean is 5.
    found = by_hand(5.0).summary()
    assert_allclose(np.array(found)[:5, 0, 0], [5, 9, 7, 1 / (5 + 8), 1 / (1 + 1 / 100)])


def test_gaps_grow_with_the_signal_that_halves_miss_and_never_shrink():
    assert_allclose(by_hand(18.0).summary().variance, [[9 * (26 / 13) ** 2, 0]])
    assert_allclose(by_hand(1.0).summary().variance, [[9, 0]])


def test_a_difference_has_a_symmetric_interval_that_reverses_with_its_pair():
    found = HalfSamples().pool(by_hand(18.0).summary([(0, 1), (1, 0)]))
    assert_allclose(found.lower + found.upper, [36, -36])
    assert_allclose(found.se, 8)


def test_each_end_lies_its_own_standard_errors_away():
    sets = Estimates(*np.broadcast_arrays([[5.0], [6.0], [10.0]], 2.0, 1.5, 0.1, 30.0))
    found, from_holes = HalfSamples().pool(sets, 0.9), 4 / 3 * (7 - 1.5)
    total = 2 + from_holes + 1.5 / 3
    freedom = 1 / ((from_holes / total) ** 2 / 2 + (1 - from_holes / total) ** 2 / 30)
    z, t = stats.norm.ppf(0.95), stats.t.ppf(0.95, freedom)
    for distance, quantile in ((found.upper - 7) * z / t, z), (found.lower - 7, -t):
        assert_allclose(distance / np.sqrt(total * (1 + 0.1 * distance)), quantile)
    assert_allclose(found.p_value, stats.t.sf(7 / np.sqrt(total * (1 - 0.7)), freedom))
    assert_allclose(found.imputation_share, from_holes / total)


@pytest.mark.parametrize("n_sets", [1, 4])
@pytest.mark.parametrize("level", [0.5, 0.95, 0.999])
def test_the_interval_lies_above_zero_just_where_the_test_rejects(n_sets, level):
    rng = np.random.default_rng(0)
    importance = rng.normal(3, 4, 500) + rng.normal(size=(n_sets, 500))
    variance, noise, null_variance, unseen = rng.lognormal(size=(4, 500))
    fields = importance, variance + null_variance, noise, 0.05, 30.0, null_variance, 63.0, unseen
    found = HalfSamples().pool(Estimates(*np.broadcast_arrays(*fields)), level)
    assert 0.05 < np.mean(found.lower > 0) < 0.95
    assert_array_equal(found.lower > 0, found.p_value < (1 - level) / 2)
    assert ((found.lower < found.importance) & (found.importance < found.upper)).all()


def sample(seed, n_clusters, size=1, n_classes=0):
    """Not one of the study's functions. The third and fourth features are noise."""
    rng = np.random.default_rng(seed)
    clusters = np.repeat(np.arange(n_clusters), size)
    X = rng.lognormal(size=(n_clusters, 4))[clusters] + 0.1 * rng.normal(size=(len(clusters), 4))
    y = 2 * np.tanh(X[:, 0]) + (X[:, 1] > 1) + 0.5 * rng.normal(size=n_clusters)[clusters]
    return replace(
        Dataset.numeric(X, y > 2 if n_classes else y), clusters=clusters, n_classes=n_classes
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("shape", "kind"),
    [((120,), "tree"), ((50, 4), "tree"), ((120, 1, 2), "ensemble")],
    ids=["rows", "clusters", "ensemble of classifiers"],
)
def test_intervals_cover_the_expected_importance_without_being_vague(shape, kind):
    method, settings = HalfSamples(20, 10), (ForestSettings(100), Measure(kind))
    runs = np.array(
        [importance(sample(1000 + s, *shape), Seed(s), *settings).values for s in range(400)]
    )
    found = [estimate(sample(s, *shape), COMPLETE, Seed(s), method, *settings) for s in range(150)]
    _, se, lower, upper, *_ = np.stack([method.pool(f.summary()) for f in found], axis=1)
    covered = (lower <= runs.mean(axis=0)) & (runs.mean(axis=0) <= upper)
    assert covered.mean() > 0.95 - 2.5 * np.sqrt(0.95 * 0.05 / covered.size)
    assert (np.median(se, axis=0) < 1.5 * runs.std(axis=0)).all()


def test_threads_do_not_change_a_bit():
    runs = [
        estimate(sample(0, 80), COMPLETE, Seed(0), HalfSamples(), workers=Workers(n))
        for n in (1, 3)
    ]
    assert runs[0].resamples.any()
    assert_array_equal(runs[0].resamples, runs[1].resamples)
