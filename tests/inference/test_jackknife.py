import numpy as np
import pytest
from agreement import R_DATASETS, agrees, r_dataset
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from vimpci.forest.settings import ForestSettings, Measure
from vimpci.inference.estimates import Estimates, Resampled, estimate
from vimpci.inference.jackknife import Jackknife, subsample_size
from vimpci.inference.subsets import draw_subsets
from vimpci.runtime.seeds import Seed
from vimpci.runtime.workers import Workers

COMPLETE = np.empty((1, 0))


def agrees_with_r(r_reference, name, *settings):
    data, expected = r_dataset(r_reference, name)
    runs = (estimate(data, COMPLETE, Seed(seed), Jackknife(), *settings) for seed in range(24))
    ours = [np.sqrt(run.summary().variance[0]) for run in runs]
    return agrees(ours, expected.se_mean, expected.se_sd, expected.jackknife_seeds)


@pytest.mark.slow
@pytest.mark.parametrize("name", R_DATASETS)
def test_standard_errors_agree_with_r(r_reference, name):
    assert agrees_with_r(r_reference, name)


@pytest.mark.slow
def test_standard_errors_agree_with_r_on_the_general_path_too(r_reference):
    assert agrees_with_r(r_reference, "f1_n250", ForestSettings(), Measure(groups=np.arange(20)))


@pytest.mark.slow
@pytest.mark.parametrize("min_split", [5, 20])
def test_another_node_size_does_not_agree_with_r(r_reference, min_split):
    assert not agrees_with_r(r_reference, "f4_n100", ForestSettings(min_split=min_split))


def test_algorithm_1_by_hand():
    # n = 20, so b = 4: 4 / 16 * (1 + 4 + 4) / 3, and 4 / 16 * (0 + 0 + 36) / 3.
    subsamples = np.array([[[2.0, 0.0], [1.0, 0.0], [5.0, -6.0]]])
    found = Resampled(np.array([[3.0, 0.0]]), None, None, subsamples, Jackknife(), 20, 250)
    assert_allclose(found.summary().variance, [[0.75, 3.0]])
    # The differences are 3 on all rows, and 2, 1 and 11 on the subsamples.
    assert_allclose(found.summary([(0, 1)]).variance, [[4 / 16 * (1 + 4 + 64) / 3]])


def test_subsample_sizes_are_the_papers():
    assert [subsample_size(n) for n in (100, 250, 500, 2401)] == [10, 15, 22, 49]


def test_rubins_rules_by_hand():
    # Mean 3; within (1 + 2 + 3) / 3 = 2; between (4 + 1 + 9) / 2 = 7; total 2 + 4/3 * 7 = 34/3.
    sets = Estimates(np.array([[1.0], [2.0], [6.0]]), np.array([[1.0], [2.0], [3.0]]), 0, 0, np.inf)
    se = (34 / 3) ** 0.5
    expected = [3, se, 3 - 1.959964 * se, 3 + 1.959964 * se, 28 / 34, stats.norm.sf(3 / se)]
    assert_allclose(np.ravel(Jackknife().pool(sets)), expected, rtol=1e-6)


def test_one_set_gives_the_normal_interval():
    found = Jackknife().pool(Estimates(np.array([[1.0]]), np.array([[4.0]]), 0, 0, np.inf), 0.9)
    assert_allclose(np.ravel(found), [1, 2, 1 - 3.289707, 1 + 3.289707, 0, 0.3085375], rtol=1e-6)


def test_a_set_depends_neither_on_the_others_nor_on_the_threads(r_reference):
    data, _ = r_dataset(r_reference, "f4_n100")
    alone = estimate(data, COMPLETE, Seed(0), Jackknife()).summary()
    first = estimate(data, np.empty((3, 0)), Seed(0), Jackknife(), workers=Workers(2)).summary()
    assert_array_equal(np.array(alone)[:, 0], np.array(first)[:, 0])
    assert not np.array_equal(first.variance[0], first.variance[1])


def test_subsets_are_uniform_and_without_repeats():
    subsets = np.sort(draw_subsets(6, 3, 4000, Seed(0)))
    assert (np.diff(subsets) > 0).all()
    counts = np.unique(subsets, axis=0, return_counts=True)[1]
    assert len(counts) == 20
    assert stats.chisquare(counts).pvalue > 1e-3
