import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import Ridge

from vimpci import InputError, oob_importance
from vimpci.dataset import Dataset
from vimpci.forest.importance import importance
from vimpci.forest.settings import FORESTS, preset_measure
from vimpci.runtime.seeds import Seed


@pytest.fixture
def X(complete):
    return complete[["noise", "strong", "weak"]]


@pytest.fixture
def y(complete):
    return complete["outcome"]


def test_the_paper_preset_is_the_forest_of_the_study(X, y):
    expected = importance(Dataset.numeric(X, y), Seed(5))
    paper = {"preset": "paper", "random_state": 5}
    found = oob_importance(X, y, **paper)
    assert found.index.tolist() == ["noise", "strong", "weak"]
    assert_array_equal(found, expected.values)
    assert_array_equal(oob_importance(X.to_numpy(), y.tolist(), **paper), expected.values)
    assert found.attrs["oob_error"] == expected.oob_error


def test_columns_left_out_keep_their_place(X, y, caplog):
    found = oob_importance(np.insert(X.to_numpy(), 1, 7.0, axis=1), y, random_state=5)
    assert_array_equal(found, np.insert(oob_importance(X, y, random_state=5).to_numpy(), 1, 0))
    assert "constant" in caplog.text


def test_groups_and_clusters_take_the_place_of_their_columns(complete, y):
    X = complete.drop(columns="outcome").assign(site=np.arange(200) % 20)
    found = oob_importance(
        X, y > 1, groups={"both": ["strong", "weak"]}, cluster="site", kind="ensemble"
    )
    assert found.index.tolist() == ["noise", "both", "colour"]
    assert found.idxmax() == "both"
    assert found.attrs["metric"] == "brier"


def test_missing_cells_point_to_analyze(X, y, holed):
    with pytest.raises(InputError, match=r"'strong', 'colour'.*vimpci\.analyze"):
        oob_importance(holed.drop(columns="outcome"), y)
    with pytest.raises(InputError, match="missing cells in y"):
        oob_importance(X, y.mask(y > 5))


@pytest.mark.slow
def test_a_fitted_regression_forest_has_its_own_out_of_bag_error(X, y):
    forest = RandomForestRegressor(30, oob_score=True, random_state=0).fit(X, y)
    found = oob_importance(X.to_numpy(), y, forest=forest, kind="ensemble", random_state=1)
    assert found.sort_values().index.tolist() == ["noise", "weak", "strong"]
    assert_allclose(found.attrs["baseline_error"], np.mean((forest.oob_prediction_ - y) ** 2))


@pytest.mark.parametrize(
    "options", [{}, {"max_samples": 0.5}, {"class_weight": "balanced_subsample"}]
)
def test_a_fitted_classifier_may_have_labels_and_holes(holed, y, options):
    X, labels = holed[["noise", "strong"]], np.where(y > 1, "up", "down")
    forest = RandomForestClassifier(30, oob_score=True, random_state=0, **options).fit(X, labels)
    found = oob_importance(X, labels, forest=forest, kind="ensemble", metric="brier")
    misses = forest.oob_decision_function_[:, 1] - (labels == "up")
    assert_allclose(found.attrs["baseline_error"], np.mean(misses**2))
    assert found.idxmax() == "strong"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda X, y: (X[::-1], y[::-1]), "rows differ"),
        (lambda X, y: (X[:100], y[:100]), "rows differ"),
        (lambda X, y: (X + 1, y), "rows differ"),
        (lambda X, y: (X.iloc[:, ::-1], y), "columns differ"),
        (lambda X, y: (X.assign(weak="a"), y), "not tables of numbers"),
        (lambda X, y: (X, np.exp(y)), "cannot have seen"),
        (lambda X, y: (X, y.to_numpy()[::-1]), "cannot have seen"),
        (lambda X, y: (X, y.mask(y > 5)), "cannot have seen"),
    ],
)
def test_a_fitted_forest_needs_its_training_data(X, y, change, message):
    forest = RandomForestRegressor(3, random_state=0).fit(X, y)
    with pytest.raises(InputError, match=message):
        oob_importance(*change(X, y), forest=forest)


def test_a_forest_without_out_of_bag_rows_is_refused(X, y):
    for forest, message in [
        (Ridge().fit(X, y), "not a Ridge"),
        (RandomForestRegressor(), "not fitted"),
        (RandomForestRegressor(2, bootstrap=False).fit(X, y), "bootstrap=True"),
        (RandomForestRegressor(2).fit(X, np.column_stack([y, y])), "several targets"),
    ]:
        with pytest.raises(InputError, match=message):
            oob_importance(X, y, forest=forest)
    with pytest.raises(InputError, match="cannot go with it"):
        oob_importance(X, y, forest=RandomForestRegressor(2).fit(X, y), cluster=X.index // 4)


def test_the_default_is_the_truth_that_the_study_simulates(X, y):
    data, forest = Dataset.numeric(X, y), FORESTS["default"]
    expected = importance(data, Seed(5), forest, preset_measure("default", "tree", data.task))
    found = oob_importance(X, y, random_state=5)
    assert_array_equal(found, expected.values)
    assert found.attrs["corrected"]


def test_for_independent_features_the_default_is_of_the_papers_size(X, y):
    ours, papers = (
        oob_importance(X, y, preset=p, n_trees=3000, random_state=1) for p in (None, "paper")
    )
    ratios = ours / papers
    assert 0.9 < ratios["strong"] < 1.1
    assert 0.7 < ratios["weak"] < 1.1  # it competes with three shadows as well


def test_the_forests_options_take_effect(X, y):
    stumps = oob_importance(X, y, mtry=3, node_size=200, random_state=1)
    assert (stumps.attrs["mtry"], stumps.attrs["node_size"]) == (3, 200)
    assert stumps["noise"] == 0 < stumps["strong"]
    with pytest.raises(InputError, match="mtry must be a whole number from 1 to 3"):
        oob_importance(X, y, mtry=4)


def rare_outcome():
    X = np.random.default_rng(0).normal(size=(600, 3))
    return X, X[:, 0] > 1.7


@pytest.mark.parametrize("by_class", [True, False])
def test_a_forest_with_weights_is_right_or_refused(by_class):
    X, y = rare_outcome()
    forest = RandomForestClassifier(
        50, class_weight="balanced" if by_class else None, random_state=0
    )
    forest.fit(X, y, None if by_class else np.where(y, 20, 1))
    if np.isin(np.flatnonzero(y), forest.estimators_samples_[0]).all():  # bags follow the weights
        with pytest.raises(InputError, match=r"seldom out of bag.*balanced_subsample"):
            oob_importance(X, y, forest=forest)
        forest.set_params(class_weight="balanced_subsample").fit(X, y)
    found = oob_importance(X, y, forest=forest, random_state=1)
    assert found[0] > 20 * found[1:].abs().max()


def test_a_forest_with_categorical_splits_is_refused(complete, y):
    X = complete.drop(columns="outcome").astype({"colour": "category"})
    forest = RandomForestRegressor(5, categorical_features="from_dtype").fit(X, y)
    with pytest.raises(InputError, match="splits on categories"):
        oob_importance(X, y, forest=forest)
