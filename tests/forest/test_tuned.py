"""The default forest: its node size, cuts, factors and shadows."""

from dataclasses import replace

import naive
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.ensemble import RandomForestRegressor

from vimpci.dataset import Dataset
from vimpci.forest.donors import cyclic_features, draw_donors
from vimpci.forest.forester import Forester
from vimpci.forest.importance import importance
from vimpci.forest.node_size import errors_by_size, with_node_size
from vimpci.forest.ranks import rank
from vimpci.forest.settings import FORESTS, ForestSettings, Measure
from vimpci.forest.shadows import with_shadows
from vimpci.runtime.seeds import Seed
from vimpci.runtime.workers import SERIAL, Workers

TUNED = FORESTS["default"]


def wave(noise, n_rows=400, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.random((n_rows, 3))
    return Dataset.numeric(X, np.sin(6 * X[:, 0]) * X[:, 1] + noise * rng.normal(size=n_rows))


@pytest.mark.parametrize("noise", [0.02, 1])
def test_one_pilot_gives_the_errors_of_forests_of_each_size(noise):
    data = wave(noise)
    sizes, errors = errors_by_size(
        rank(data), TUNED.rules(3, data.task)._replace(min_split=2, ridge=0), SERIAL
    )
    for size, error in list(zip(sizes, errors, strict=True))[::4]:
        exact = ForestSettings(1000, int(size), n_thresholds=None)
        assert error == pytest.approx(importance(data, Seed(0), exact).oob_error, rel=0.08)
    theirs = RandomForestRegressor(300, max_features=1, oob_score=True, random_state=0)
    misses = theirs.fit(data.X, data.y).oob_prediction_ - data.y
    assert errors[-1] == pytest.approx(np.mean(misses**2), rel=0.08)


def test_noisy_tables_get_large_nodes_on_any_number_of_threads():
    clean, noisy = (with_node_size(TUNED, rank(wave(noise)), SERIAL) for noise in (0.02, 2))
    assert clean.min_split <= 3 < 25 <= noisy.min_split <= 50
    assert with_node_size(TUNED, rank(wave(2)), Workers(3)) == noisy


def test_the_root_takes_the_cut_with_the_best_ridged_gain_midway_in_its_gap():
    for seed in range(10):
        data = wave(3, 80, seed)
        forester = Forester(rank(data), replace(TUNED, n_trees=1, mtry=3, min_split=60), Measure())
        forester.importance(Seed(seed))
        growing, ranks = forester.memory()[0], forester.data.ranks
        bag, tree = growing.row_draws > 0, growing.tree
        draws, y = growing.row_draws[bag].astype(float), data.y[bag]

        def ridged(left, draws=draws, y=y):
            sides = draws[left].sum() * draws[~left].sum()
            return naive.gain(y, draws, 0, left) * sides / (sides + 80 * 15)

        best = max(ridged(left) for x in ranks[bag].T for left in naive.all_splits(x, False))
        x = ranks[bag, tree.feature[0]]
        left = x <= tree.cut[0]
        assert ridged(left) == pytest.approx(best, rel=1e-4)
        assert tree.cut[0] == (x[left].max() + x[~left].min()) / 2


def with_factor(n_classes, effect, n_levels=30, n_rows=900):
    rng = np.random.default_rng(0)
    levels, x = rng.permutation(n_rows) % n_levels, rng.normal(size=(n_rows, 2))
    effects = effect * rng.normal(size=n_levels)
    y = x[:, 0] + effects[levels] + 0.5 * rng.normal(size=n_rows)
    if n_classes:
        y = 1.0 * np.searchsorted(np.quantile(y, np.arange(1, n_classes) / n_classes), y)
    factor = Dataset(np.column_stack([levels, x]), y, np.array([n_levels, 0, 0]), n_classes)
    return factor, replace(
        factor, X=np.column_stack([effects[levels], x]), n_levels=np.zeros(3, int)
    )


@pytest.mark.parametrize("n_classes", [0, 2, 3])
def test_a_factor_predicts_nearly_as_well_as_its_true_effects(n_classes):
    measure = Measure(metric="brier" if n_classes else None)
    factor, oracle = (importance(d, Seed(0), TUNED, measure) for d in with_factor(n_classes, 1))
    assert oracle.oob_error * 0.97 < factor.oob_error < oracle.oob_error * 1.15
    assert factor.values[0] == pytest.approx(oracle.values[0], rel=0.15)


def test_rows_out_of_bag_have_no_say_in_the_order_of_levels():
    factor, _ = with_factor(0, 0, n_levels=300)
    found = importance(factor, Seed(0), TUNED, Measure(corrected=True))
    assert found.oob_error > 0.25  # the noise's variance
    assert abs(found.values[0]) < 0.02


def test_folds_and_squares_add_up_the_trees_rises():
    data, folds = rank(wave(0.3, 100)), (np.arange(100) % 7).astype(np.uint8)
    forester = Forester(data, TUNED, Measure(n_shuffles=2))
    forester.scorer.keep_apart(folds)
    one, two = (forester.on(data, n_trees).importance(Seed(0)) for n_trees in (1, 2))
    assert two.values.all()
    assert_allclose(two.by_fold.sum(axis=1), two.values)
    assert_allclose(2 * two.squares, one.values**2 + (2 * two.values - one.values) ** 2)


@pytest.mark.parametrize(("n_trees", "n_sets"), [(250, 1), (80, 10), (30, 3), (4, 1)])
def test_shadows_take_the_trees_asked_for_on_any_number_of_threads(n_trees, n_sets):
    arguments = rank(with_factor(3, 1, n_rows=150)[0]), replace(TUNED, n_trees=n_trees), Measure()
    one, three = (with_shadows(*arguments, Seed(0), n_sets, Workers(n)) for n in (1, 3))
    assert one.n_trees == n_trees
    assert one.real.any()
    for mine, other in zip(one, three, strict=True):
        assert_array_equal(mine, other)


def test_a_cluster_takes_its_shadows_from_one_other():
    rng = np.random.default_rng(0)
    clusters = rng.permutation(np.repeat(np.arange(30), rng.integers(1, 9, 30)))
    donors = draw_donors(rank(replace(wave(1, len(clusters)), clusters=clusters)), rng)
    pairs = np.unique([clusters, clusters[donors]], axis=1)
    assert sorted(pairs[1]) == list(range(30))
    assert np.mean(pairs[0] == pairs[1]) < 0.2


def test_the_shadows_of_a_series_keep_nearly_all_neighbours():
    rng = np.random.default_rng(0)
    places = rng.permutation(200)
    donors = draw_donors(rank(replace(wave(1, 200), clusters=places // 10, places=places)), rng)
    in_time = places[donors[np.argsort(places)]]
    assert sorted(in_time) == list(range(200))
    assert 2 <= np.sum(np.abs(np.diff(in_time)) != 1) <= 5


def test_only_a_feature_of_many_cycles_is_cyclic():
    rng, time = np.random.default_rng(0), np.arange(240)
    columns = [time % 12, time % 7 > 4, time, time % 120, rng.normal(size=240), 0 * time]
    data = Dataset.numeric(np.column_stack(columns), rng.normal(size=240))
    assert cyclic_features(rank(data)).size == 0  # it is no series
    assert cyclic_features(rank(replace(data, clusters=time // 10, places=time))).tolist() == [0, 1]
