import numpy as np
import pytest
from scipy import stats

from vimpci.imputers.common.matching import match_donors
from vimpci.runtime.seeds import Seed


@pytest.mark.parametrize("seed", range(20))
def test_draws_are_uniform_over_exactly_the_nearest_donors(seed):
    rng = np.random.default_rng(seed)
    offered, wanted = rng.normal(size=rng.integers(2, 40)), 2 * rng.normal(size=6)
    n_donors = int(rng.integers(2, 8))
    chosen = match_donors(offered, np.repeat(wanted, 300), n_donors, Seed(seed).stream())
    for score, draws in zip(wanted, chosen.reshape(6, 300), strict=True):
        donors, counts = np.unique(draws, return_counts=True)
        assert set(donors) == set(np.argsort(abs(offered - score))[:n_donors])
        assert stats.chisquare(counts).pvalue > 1e-5


def test_tied_donors_share_the_places_that_are_left():
    offered = np.array([9.0, 1, 1, 1, 1, 1, 1, 0.0, -0.0, -9])
    chosen = match_donors(offered, np.zeros(6000), 5, Seed(0).stream())
    assert set(chosen) == set(range(1, 9))
    expected = 6000 * np.array([3 / 5 / 6] * 6 + [1 / 5] * 2)
    assert stats.chisquare(np.bincount(chosen)[1:], expected).pvalue > 1e-3


def test_a_single_donor_serves_everyone():
    assert match_donors(np.ones(1), np.arange(3.0), 5, Seed(0).stream()).tolist() == [0, 0, 0]
