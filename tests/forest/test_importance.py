from dataclasses import replace

import numpy as np
import pytest
from agreement import R_DATASETS, agrees, r_dataset
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.metrics import accuracy_score, mean_squared_error

from vimpci.dataset import Dataset
from vimpci.forest import scoring, tiny
from vimpci.forest.fitted import fitted_importance
from vimpci.forest.forester import Forester
from vimpci.forest.importance import importance
from vimpci.forest.predict import predict
from vimpci.forest.ranks import rank
from vimpci.forest.settings import ForestSettings, Measure
from vimpci.runtime.seeds import Seed
from vimpci.runtime.workers import Workers


def friedman(n_rows, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.random((n_rows, 6))
    y = 10 * np.sin(np.pi * X[:, 0] * X[:, 1]) + 10 * X[:, 2] + rng.normal(size=n_rows)
    return Dataset.numeric(X, y)


def in_classes(data, n_classes):
    edges = np.quantile(data.y, np.arange(1, n_classes) / n_classes)
    return replace(data, y=np.digitize(data.y, edges) * 1.0, n_classes=n_classes)


def agrees_with_r(r_reference, name, forest):
    data, expected = r_dataset(r_reference, name)
    ours = [importance(data, Seed(seed), forest).values for seed in range(80)]
    return agrees(ours, expected.vimp_mean, expected.vimp_sd, expected.forest_seeds)


@pytest.mark.slow
@pytest.mark.parametrize("name", R_DATASETS)
def test_importance_agrees_with_r(r_reference, name):
    assert agrees_with_r(r_reference, name, ForestSettings())


@pytest.mark.slow
@pytest.mark.parametrize(
    "fault", [{"min_split": 20}, {"min_split": 2}, {"mtry": 5}, {"n_thresholds": 2}]
)
def test_a_forest_with_other_rules_does_not_agree_with_r(r_reference, fault):
    assert not all(agrees_with_r(r_reference, name, ForestSettings(**fault)) for name in R_DATASETS)


@pytest.mark.slow
@pytest.mark.parametrize(("size", "decimals"), [(10, 8), (15, 8), (22, 8), (32, 8), (22, 1)])
def test_the_tiny_path_has_the_law_of_the_general_one(r_reference, size, decimals):
    data, _ = r_dataset(r_reference, "f1_n250")
    forester = Forester(rank(replace(data, X=data.X.round(decimals))), ForestSettings(), Measure())
    assert tiny.suits(forester, size)
    rows, repeats = np.arange(size), 400
    general = np.array(
        [forester.subsample(rows).importance(Seed(s)).values for s in range(repeats)]
    )
    fast = tiny.importances(forester, np.tile(rows, (repeats, 1)), Seed(0))
    assert agrees(fast, general.mean(axis=0), general.std(axis=0), repeats)
    assert np.mean(fast.std(axis=0) / general.std(axis=0)) == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("kind", ["tree", "ensemble"])
def test_threads_do_not_change_a_bit(kind):
    data, measure = friedman(3000), Measure(kind, n_shuffles=2)
    one, three = (
        importance(data, Seed(1), ForestSettings(120), measure, Workers(n)) for n in (1, 3)
    )
    assert one.values[0] > 1
    assert_array_equal(one.values, three.values)


def test_shuffles_in_several_passes_give_the_same_importance(monkeypatch):
    arguments = friedman(100), Seed(1), ForestSettings(30), Measure("ensemble", n_shuffles=5)
    at_once = importance(*arguments)
    monkeypatch.setattr(scoring, "_SHIFTS_PER_PASS", 1200)
    assert_allclose(importance(*arguments).values, at_once.values)


@pytest.mark.parametrize("unit", [2.0**-30, 2.0**40])
def test_importance_follows_the_units_of_y_and_ignores_those_of_x(unit):
    data = friedman(200)
    rescaled = replace(data, X=np.exp(data.X) * unit, y=data.y * unit)
    assert_allclose(
        importance(rescaled, Seed(0)).values, importance(data, Seed(0)).values * unit**2
    )


def test_a_constant_target_makes_nothing_important():
    assert not importance(replace(friedman(50), y=np.ones(50)), Seed(0)).values.any()


def test_hundreds_of_levels_count_when_they_matter_and_do_no_harm_when_not():
    rng = np.random.default_rng(0)
    data = friedman(2000)
    levels = rng.integers(0, 300, 2000)
    idle = Dataset(np.column_stack([data.X, levels]), data.y, np.array([0] * 6 + [300]))
    active = replace(idle, y=data.y + 4 * rng.normal(size=300)[levels])
    without, with_idle, with_active = (importance(d, Seed(0)) for d in (data, idle, active))
    assert abs(with_idle.values[-1]) < 0.02 * with_idle.values[2]
    assert with_idle.oob_error < 1.15 * without.oob_error
    assert with_active.values[-1] > 0.5 * with_active.values[2]


def test_repeated_measurements_leak_unless_their_clusters_are_named():
    rng = np.random.default_rng(0)
    clusters = np.repeat(np.arange(60), 8)
    data = Dataset.numeric(rng.random((60, 3))[clusters], rng.normal(size=60)[clusters])
    assert importance(data, Seed(0)).values.min() > 0.3
    assert importance(replace(data, clusters=clusters), Seed(0)).values.max() < 0.3


@pytest.mark.slow
@pytest.mark.parametrize("n_classes", [0, 2, 3])
def test_forests_agree_with_scikit_learns_at_equal_settings(n_classes):
    data = in_classes(friedman(300), n_classes) if n_classes else friedman(300)
    kind = RandomForestClassifier if n_classes else RandomForestRegressor
    theirs = kind(600, max_features=2, oob_score=True, random_state=0).fit(data.X, data.y)
    settings, new = ForestSettings(600, 2, 2, None), friedman(200, seed=1).X
    out_of_bag, predicted = predict(data, new, Seed(0), settings)
    expected = theirs.predict_proba(new) if n_classes else theirs.predict(new)[:, None]
    expected_oob = theirs.oob_decision_function_ if n_classes else theirs.oob_prediction_[:, None]
    assert np.std(predicted - expected) < 0.09 * np.std(expected)
    assert np.std(out_of_bag - expected_oob) < 0.15 * np.std(expected)
    ours = importance(data, Seed(0), settings).values
    assert_allclose(
        fitted_importance(theirs, data.X, data.y, Seed(0)).values, ours, atol=0.08 * ours.max()
    )


def test_a_full_search_cuts_midway_between_values():
    x = np.repeat([0.0, 10.0], 30)
    new = np.array([[4.9], [5.1]])
    predicted = predict(
        Dataset.numeric(x[:, None], x), new, Seed(0), ForestSettings(n_thresholds=None)
    )
    assert predicted[1].ravel().tolist() == [0, 10]


@pytest.mark.parametrize("n_classes", [0, 3])
def test_a_fitted_forest_is_scored_as_scikit_learn_would(n_classes):
    data = in_classes(friedman(150), n_classes) if n_classes else friedman(150)
    rng = np.random.default_rng(0)
    X = np.where(rng.random(data.X.shape) < 0.15, np.nan, data.X)
    kind = RandomForestClassifier if n_classes else RandomForestRegressor
    forest = kind(40, min_samples_leaf=3, oob_score=True, random_state=0).fit(X, data.y)

    def error(y, predicted):
        return 1 - accuracy_score(y, predicted) if n_classes else mean_squared_error(y, predicted)

    def ensemble_error(shuffled):
        votes = np.zeros((len(X), max(1, n_classes) + 1))
        for tree, bag in zip(forest.estimators_, forest.estimators_samples_, strict=True):
            out = np.setdiff1d(np.arange(len(X)), bag)
            rows = X[out]
            rows[:, shuffled] = rng.permutation(rows[:, shuffled])
            votes[out, :-1] += tree.tree_.predict(rows.astype(np.float32)).reshape(len(out), -1)
            votes[out, -1] += 1
        return error(
            data.y, votes[:, :-1].argmax(axis=1) if n_classes else votes[:, 0] / votes[:, 1]
        )

    found = fitted_importance(forest, X, data.y, Seed(0), Measure("ensemble", n_shuffles=300))
    assert found.baseline == pytest.approx(ensemble_error([]))
    rises = np.array([[ensemble_error([j]) - found.baseline for j in range(3)] for _ in range(20)])
    assert (abs(found.values[:3] - rises.mean(axis=0)) < 4 * rises.std(axis=0) / 20**0.5).all()
