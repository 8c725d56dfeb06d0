import naive
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from vimpci.dataset import Dataset
from vimpci.forest.forester import Forester
from vimpci.forest.predict import predict
from vimpci.forest.ranks import rank
from vimpci.forest.settings import ForestSettings, Measure
from vimpci.runtime.seeds import Seed


def one_tree(data, seed=0, measure=None, **settings):
    """The importances of a forest of one tree, that tree, its ranks and its bootstrap draws."""
    forester = Forester(rank(data), ForestSettings(1, **settings), measure or Measure())
    found = forester.importance(Seed(seed))
    growing = forester.memory()[0]
    return found, growing.tree, forester.data.ranks, growing.row_draws.astype(float)


def nodes_with_rows(tree, ranks, draws):
    pending = [(0, np.flatnonzero(draws))]
    while pending:
        node, rows = pending.pop()
        left = None
        if tree.left[node]:
            left = np.array([naive.goes_left(tree, node, ranks[row]) for row in rows])
            pending += [(tree.left[node], rows[left]), (tree.left[node] + 1, rows[~left])]
        yield node, rows, left


def table(seed, n_rows, n_classes, levels=0):
    rng = np.random.default_rng(seed)
    X = np.column_stack(
        [rng.normal(size=n_rows), rng.integers(0, 150, n_rows), rng.integers(0, 5, n_rows)]
    )
    y = X[:, 0] + X[:, 1] / 70 + X[:, 2] % 2 + rng.normal(size=n_rows)
    if n_classes:
        y = stats.rankdata(y, "ordinal") * n_classes // (n_rows + 1)
    return Dataset(X, y.astype(float), np.array([0, 0, levels]), n_classes)


@pytest.mark.parametrize("n_classes", [0, 2, 4])
@pytest.mark.parametrize("n_rows", [40, 400])
def test_every_node_takes_the_best_cut_and_the_weighted_mean(n_rows, n_classes):
    data = table(n_rows, n_rows, n_classes)
    _, tree, ranks, draws = one_tree(data, mtry=3, min_split=10, n_thresholds=None)
    assert draws.sum() == n_rows
    for node, rows, left in nodes_with_rows(tree, ranks, draws):
        y, weights = data.y[rows], draws[rows]
        columns = np.eye(n_classes)[y.astype(int)] if n_classes else y[:, None]
        assert_allclose(tree.value[node], np.average(columns, 0, weights))
        assert (left is not None) == (weights.sum() >= 10 and np.ptp(y) > 0)
        if left is not None:
            splits = [split for x in data.X[rows].T for split in naive.all_splits(x, False)]
            best = max(naive.gain(y, weights, n_classes, split) for split in splits)
            assert naive.gain(y, weights, n_classes, left) == pytest.approx(best, rel=1e-4)


@pytest.mark.parametrize("n_classes", [0, 2])
@pytest.mark.parametrize("seed", range(5))
def test_a_categorical_split_is_the_best_of_all_sets_of_levels(seed, n_classes):
    rng = np.random.default_rng(seed)
    x = rng.integers(0, 8, 300)
    y = rng.normal(size=8)[x] + rng.normal(size=300)
    data = Dataset(x[:, None] * 1.0, (y > 0) * 1.0 if n_classes else y, np.array([8]), n_classes)
    _, tree, ranks, draws = one_tree(data, seed)
    _, rows, left = next(nodes_with_rows(tree, ranks, draws))
    gains = [
        naive.gain(data.y[rows], draws[rows], n_classes, split)
        for split in [left, *naive.all_splits(x[rows], True)]
    ]
    assert gains[0] == pytest.approx(max(gains), rel=1e-3)


@pytest.mark.parametrize("n_values", [11, 14, 21, 22, 40])
def test_ten_thresholds_are_drawn_evenly_from_the_distinct_values(n_values):
    """The one perfect cut is found when it is drawn, however few rows hold its value."""
    x = np.repeat(np.arange(n_values), np.where(np.arange(n_values) == 5, 12, 40)) * 1.0
    data = Dataset.numeric(x[:, None], x > 5)
    found = sum(one_tree(data, seed, min_split=len(x))[1].cut[0] == 5 for seed in range(1500))
    assert stats.binomtest(int(found), 1500, 10 / (n_values - 1)).pvalue > 1e-3


def test_a_constant_feature_uses_up_its_draw():
    rng = np.random.default_rng(0)
    data = Dataset.numeric(np.column_stack([np.ones(50), rng.random(50)]), rng.random(50))
    n_stumps = sum(one_tree(data, seed, mtry=1)[1].left[0] == 0 for seed in range(400))
    assert stats.binomtest(int(n_stumps), 400, 0.5).pvalue > 1e-3


def test_clusters_enter_the_bag_whole():
    data = table(0, 120, 0)
    data = Dataset(data.X, data.y, data.n_levels, 0, np.arange(120) % 30)
    draws = one_tree(data)[3].reshape(4, 30)
    assert (draws == draws[0]).all()
    assert draws[0].sum() == 30
    assert (draws == 0).any()


def test_ranks_are_dense_and_keep_values_that_single_precision_would_merge():
    X = np.random.default_rng(0).integers(0, 40, (60, 5)) + 1e12
    assert_array_equal(
        rank(Dataset.numeric(X, X[:, 0])).ranks, stats.rankdata(X, "dense", axis=0) - 1
    )


@pytest.mark.parametrize(
    ("below", "above", "new", "expected"),
    [
        (2.0, 10.0, [1.0, 5.9, 6.0, 6.1, 11.0], [0, 0, 0, 1, 1]),
        (1 - 2.0**-53, 1.0, [1 - 2.0**-53, 1.0], [0, 1]),  # their mean rounds up
        (1e308, 1.5e308, [1e308, 1.5e308], [0, 1]),  # their sum overflows
        (-1.5e308, -1e308, [-1.5e308, -1e308], [0, 1]),
    ],
)
def test_predictions_change_midway_between_neighbouring_values(below, above, new, expected):
    y = np.arange(60) % 2
    data = Dataset.numeric(np.where(y, above, below)[:, None], y)
    found = predict(data, np.array(new)[:, None], Seed(0), ForestSettings(40, n_thresholds=None))
    assert_array_equal(found[0][:, 0], y)
    assert_array_equal(found[1][:, 0], expected)


LOSSES = {
    "squared_error": lambda y, value: (y - value[0]) ** 2,
    "absolute_error": lambda y, value: abs(y - value[0]),
    "misclassification": lambda y, value: float(2 - np.argmax(value[::-1]) != y),
    "brier": lambda y, value: np.sum((value - np.eye(3)[int(y)]) ** 2) / 2,
    "log_loss": lambda y, value: -np.log(max(value[int(y)], 1e-3)),
}


@pytest.mark.parametrize("kind", ["tree", "ensemble"])
@pytest.mark.parametrize("groups", [[0, 1, 2], [0, 1, 0]])
@pytest.mark.parametrize("metric", LOSSES)
def test_many_shuffles_of_one_tree_reach_the_rise_over_all_donors(metric, groups, kind):
    data = table(3, 90, 0 if metric.endswith("_error") else 3, levels=5)
    measure = Measure(kind, metric, 3000, np.array(groups))
    found, tree, ranks, draws = one_tree(data, measure=measure, min_split=6)
    out, loss = draws == 0, LOSSES[metric]
    baseline = np.mean(
        [loss(y, naive.predict(tree, x)) for x, y in zip(ranks[out], data.y[out], strict=True)]
    )
    rises = [
        naive.expected_rise(tree, ranks[out], data.y[out], np.equal(groups, group), loss)
        for group in range(max(groups) + 1)
    ]
    assert found.baseline == pytest.approx(baseline)
    assert np.abs(rises).max() > baseline / 10
    assert_allclose(found.values, rises, atol=baseline / 50)
