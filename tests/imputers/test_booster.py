import numpy as np
import pytest
import xgboost
from agreement import agrees
from numpy.testing import assert_allclose, assert_array_equal

from vimpci.imputers.mixgb_booster import booster
from vimpci.imputers.mixgb_booster.booster import Boosting, boost_classes, boost_values
from vimpci.imputers.mixgb_booster.histogram import bin_columns
from vimpci.runtime.seeds import Seed


def problem(seed, n_rows, n_features):
    """Features, the first with ties, of which 50 rows are new; and a standardised response."""
    rng = np.random.default_rng(seed)
    X = rng.random((n_rows + 50, n_features), dtype=np.float32)
    X[:, 0] = np.round(4 * X[:, 0])
    y = X[:n_rows, 0] / 2 + np.sin(6 * X[:n_rows, -1]) + rng.normal(size=n_rows) / 2
    return X, (y - y.mean()) / y.std()


def ours(X, y, settings, seed=0, boost=boost_values):
    return boost(np.ascontiguousarray(X.T), y, settings, Seed(seed).stream())


def theirs(X, y, settings, **more):
    parameters = {
        "tree_method": "hist",
        "nthread": 1,
        "eta": settings.learning_rate,
        "max_depth": settings.depth,
        "subsample": settings.subsample,
    }
    fitted = xgboost.DMatrix(X[: len(y)], y, nthread=1)
    model = xgboost.train(parameters | more, fitted, settings.n_rounds)
    return model.predict(xgboost.DMatrix(X, nthread=1))


@pytest.mark.parametrize(
    ("n_rows", "n_features", "depth"),
    [(12, 2, 3), (70, 9, 3), (175, 20, 3), (250, 100, 2), (99, 1, 5)],
)
def test_without_subsampling_predictions_are_xgboosts(n_rows, n_features, depth):
    X, y = problem(n_rows, n_rows, n_features)
    settings = Boosting(n_rounds=30, depth=depth, subsample=1.0)
    assert_allclose(ours(X, y, settings), theirs(X, y, settings), atol=1e-4)


@pytest.mark.parametrize("n_classes", [2, 4])
def test_without_subsampling_probabilities_are_xgboosts(n_classes):
    loss = {"objective": "multi:softprob", "num_class": n_classes}
    if n_classes == 2:
        loss = {"objective": "binary:logistic"}
    settings, differences = Boosting(n_rounds=15, subsample=1.0), []
    for seed in range(10):
        X, y = problem(seed, 200, 6)
        y = np.digitize(y, [0.3, -0.5, -1][: n_classes - 1])
        found = ours(X, y, settings, boost=boost_classes)[1 if n_classes == 2 else slice(None)]
        differences.append(abs(found.T - theirs(X, y, settings, **loss)).max())
    # Class labels give different cuts equal gains now and then, and XGBoost's rounding decides.
    assert np.sum(np.array(differences) < 1e-4) >= 7, differences


def test_with_subsampling_predictions_have_xgboosts_law():
    X, y = problem(2, 175, 20)
    expected = np.array([theirs(X, y, Boosting(), seed=seed)[175:] for seed in range(30)])

    def fits(settings):
        found = np.array([ours(X, y, settings, seed)[175:] for seed in range(100)])
        spread = found.std(axis=0, ddof=1).mean() / expected.std(axis=0, ddof=1).mean()
        return agrees(found, expected.mean(axis=0), expected.std(axis=0), 30) and 0.9 < spread < 1.1

    assert fits(Boosting())
    assert not fits(Boosting(subsample=0.9))
    assert not fits(Boosting(depth=2))


def test_on_many_rows_the_error_is_xgboosts():
    X, y = problem(3, 12_000, 8)
    errors = [
        np.std(fit(X, y[:6000], Boosting())[6000:12_000] - y[6000:]) for fit in (ours, theirs)
    ]
    assert errors[0] == pytest.approx(errors[1], rel=0.02)


def test_pausing_for_interrupts_changes_nothing(monkeypatch):
    X, y = problem(4, 100, 5)
    at_once = ours(X, y, Boosting())
    monkeypatch.setattr(booster, "_CELLS_PER_CALL", 7 * X.size)
    assert_array_equal(ours(X, y, Boosting()), at_once)


def test_bins_are_the_fitted_values_or_else_their_quantiles():
    few = np.array([[3, 1, 3, 7, 0, 2, 3, 9]], np.float32)
    assert bin_columns(few, 4).codes.tolist() == [[1, 0, 1, 2, 0, 0, 1, 2]]
    many = np.random.default_rng(0).permutation(2560).astype(np.float32)[None]
    assert_array_equal(bin_columns(many, 2560).codes, many // 10)
