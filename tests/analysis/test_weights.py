from dataclasses import replace

import made_up
import numpy as np
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from sklearn.metrics import accuracy_score, brier_score_loss, roc_auc_score

from vimpci import InputError, analyze, oob_importance
from vimpci.dataset import Dataset
from vimpci.forest.skill import skill
from vimpci.imputers.common.sets import draw_sets
from vimpci.runtime.seeds import Seed


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def two_strata(rng, n_rows):
    """x0 matters in a stratum that is half of the sample but a tenth of the population; else x1."""
    X, is_rare = rng.choice([-1.0, 1.0], (n_rows, 2)), np.arange(n_rows) % 2 == 0
    y = np.where(is_rare, X[:, 0], X[:, 1]) + rng.normal(0, 0.1, n_rows)
    return made_up.table(X, y).assign(rare=is_rare), np.where(is_rare, 1, 9)


@pytest.mark.parametrize(("kind", "factor"), [("tree", 2), ("ensemble", 1)])
def test_the_importance_is_that_of_the_weighted_population(rng, kind, factor):
    data, weights = two_strata(rng, 4000)
    options = {"kind": kind, "corrected": False, "mtry": 3, "independent": True, "random_state": 1}
    found = oob_importance(data.drop(columns="y"), data["y"], weights=weights, **options)
    # Shuffling the stratum moves a row if its donor, drawn from the population, is of the other.
    of_stratum = 2 * (2 * 0.1 * 0.9) if kind == "tree" else 2 * (0.1 * 0.81 + 0.9 * 0.01)
    assert_allclose(found, [0.1 * factor, 0.9 * factor, of_stratum], rtol=0.08)


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_equal_weights_and_their_unit_change_nothing(rng, preset):
    data, options = made_up.with_holes(made_up.linear(rng), 0.1, rng), {"n_trees": 20}
    options |= {"preset": preset, "random_state": 1}
    plain = analyze(data, "y", **options).table
    assert_frame_equal(analyze(data.assign(w=2.5), "y", weights="w", **options).table, plain)
    weights = rng.lognormal(size=200)
    a, b = (analyze(data, "y", weights=weights * unit, **options) for unit in (1, 1024))
    assert_frame_equal(a.table, b.table)
    assert not a.table.equals(plain)
    assert "Sampling weights (effective sample size" in a.methods


def test_a_weight_of_zero_leaves_its_row_out(rng):
    data = made_up.linear(rng).assign(w=np.repeat([0, 1, 2, 3], 50))
    found, without = (analyze(d, "y", weights="w", random_state=1) for d in (data, data[50:]))
    assert_frame_equal(found.table, without.table)
    assert found.rows_left_out == list(range(50))


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1, -1] * 100, "is negative in row 1, "),
        ([1, None] * 100, "is missing in row 1, "),
        ([0] * 200, "are all zero"),
        (["a", "b"] * 100, "must be numbers"),
        ([1, 2], "one value for each of the 200 rows"),
        ([1e6] + [1] * 199, "worth 1.0 rows"),
        ("v", "There is no column 'v' for weights"),
    ],
)
def test_faults_are_named(rng, weights, message):
    with pytest.raises(InputError, match=message):
        analyze(made_up.linear(rng), "y", weights=weights)


def test_uneven_weights_widen_the_interval_also_with_clusters(rng):
    data, wards = made_up.linear(rng, 800), np.arange(800) // 8
    weights = np.where(wards % 5, 1, 30)
    even, uneven = (
        analyze(data, "y", cluster=wards, weights=w, random_state=1).table["se"][0]
        for w in (None, weights)
    )
    assert 1.3 < uneven / even < 3  # Kish's design effect gives 2


def test_the_imputer_knows_the_weights_unless_they_are_the_target(rng):
    is_rare, y = rng.random(1000) < 0.5, rng.normal(size=1000)
    x = 3 * is_rare + rng.normal(size=1000)
    holes = rng.random(1000) < np.where(is_rare, 0.6, 0.1)
    data = Dataset.numeric(np.where(holes, np.nan, x)[:, None], y)
    cells = draw_sets("bart", replace(data, weights=np.where(is_rare, 1.0, 5.0)), Seed(1), 2)
    assert cells.mean() == pytest.approx(x[holes].mean(), abs=0.25)
    by_target = draw_sets("bart", replace(data, weights=np.where(y > 0, 1.0, 5.0)), Seed(1), 2)
    assert np.array_equal(by_target, draw_sets("bart", data, Seed(1), 2))


@pytest.mark.parametrize("imputer", ["bart", "mice"])
def test_a_sample_stratified_on_class_and_feature_is_imputed_within_its_strata(rng, imputer):
    y, x = 1.0 * rng.integers(2, size=(2, 400))
    holes, weights = (
        rng.random(400) < 0.4,
        np.array([[30, 4], [1.5, 4]])[y.astype(int), x.astype(int)],
    )
    X = np.column_stack([np.where(holes, np.nan, x), rng.normal(size=400)])
    data = Dataset(X, y, np.zeros(2, int), 2, weights=weights)
    assert np.mean(draw_sets(imputer, data, Seed(1), 2) == x[holes]) > 0.9


def test_weighted_scores_are_those_of_scikit_learn(rng):
    y, chance, weights = rng.integers(2, size=90), rng.integers(1, 9, 90) / 9, rng.random(90)
    data = Dataset(np.zeros((90, 1)), y * 1.0, np.zeros(1, int), 2, weights=weights)
    found = skill(data, np.column_stack([1 - chance, chance]))
    assert found["auc"] == pytest.approx(roc_auc_score(y, chance, sample_weight=weights))
    assert found["brier"] == pytest.approx(brier_score_loss(y, chance, sample_weight=weights))
    assert found["accuracy"] == pytest.approx(
        accuracy_score(y, chance > 0.5, sample_weight=weights)
    )


def test_the_column_behind_rescaled_weights_is_no_feature(rng):
    data = made_up.linear(rng).assign(w=rng.lognormal(size=200))
    result = analyze(data, "y", weights=data["w"].to_numpy() / 7, n_trees=4)
    assert result.columns_left_out == {"w": "sampling weights"}
