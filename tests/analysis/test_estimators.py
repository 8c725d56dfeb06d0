import made_up
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from pandas.testing import assert_frame_equal
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from vimpci import (
    ForestImputer,
    ImportanceSelector,
    InputError,
    IntervalWarning,
    analyze,
    oob_importance,
)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::vimpci.IntervalWarning", "ignore:No features were selected")
@parametrize_with_checks([ImportanceSelector(n_trees=20), ForestImputer(n_trees=5)])
def test_scikit_learns_checks_pass(estimator, check):
    check(estimator)


@pytest.mark.slow
def test_the_selector_keeps_what_analyze_finds(holed):
    X, y = holed.assign(same=1).drop(columns="outcome"), holed["outcome"]
    selector = ImportanceSelector(random_state=1).set_output(transform="pandas").fit(X, y)
    assert_frame_equal(selector.transform(X), X[["strong", "weak", "colour"]])
    table = analyze(holed, "outcome", random_state=1).table.set_index("feature")
    table = table.reindex(X.columns, fill_value=0)
    assert_array_equal(selector.feature_importances_, table["importance"])
    assert_array_equal(selector.intervals_, table[["lower", "upper"]])


def test_the_selector_keeps_a_group_whole(complete):
    selector = ImportanceSelector(groups={"pair": ["noise", "strong"]}, random_state=1)
    assert selector.fit(complete[["noise", "strong"]], complete["outcome"]).get_support().all()


def test_too_few_rows_select_nothing(complete):
    with pytest.warns(IntervalWarning):
        selector = ImportanceSelector().fit(complete[["strong"]][:19], complete["outcome"][:19])
    assert not selector.get_support().any()


def test_the_imputer_predicts_new_rows_from_their_other_cells(holed, complete):
    new = holed[150:]
    filled = ForestImputer(random_state=1).fit(holed[:150]).transform(new)
    assert filled.notna().all(axis=None)
    assert_frame_equal(filled.mask(new.isna()), new)
    errors = (filled["strong"] - complete["strong"][150:])[new["strong"].isna()]
    assert np.mean(errors**2) < 0.5 * complete["strong"].var()


@pytest.mark.parametrize("as_array", [False, True])
def test_neither_y_nor_other_new_rows_leak(complete, as_array):
    X = complete.drop(columns="colour") if as_array else complete
    X = X.mask(np.random.default_rng(0).random(X.shape) < 0.3)
    X = X.to_numpy() if as_array else X
    together = ForestImputer(n_trees=10, random_state=1).fit(X[:180]).transform(X[180:])
    imputer = ForestImputer(n_trees=10, random_state=1).fit(X[:180], np.arange(180))
    alone = [imputer.transform(X[row : row + 1]) for row in range(180, 200)]
    assert_array_equal(np.vstack(alone), together)
    assert not pd.isna(np.asarray(together)).any()


def test_the_imputer_refuses_a_column_it_never_saw(holed):
    with pytest.raises(InputError, match="Column 1 has no value"):
        ForestImputer().fit([[1, np.nan], [2, np.nan]])
    with pytest.raises(InputError, match="'void' has no value"):
        ForestImputer().fit(holed.assign(void=np.nan))


def test_both_work_in_a_pipeline(holed):
    pipeline = make_pipeline(
        ImportanceSelector(imputer="mice", random_state=1), ForestImputer(random_state=1), Ridge()
    )
    scores = cross_val_score(pipeline, holed[["noise", "strong", "weak"]], holed["outcome"], cv=2)
    assert scores.min() > 0.5


def test_every_entry_point_takes_the_answers_to_a_tables_questions():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"tick": range(1, 61), "dose": rng.choice(["1,500", "2,250", "3,125"], 60)})
    y, answers = rng.normal(size=60), {"drop": "tick", "decimal": ","}
    with pytest.raises(InputError, match="leaves 2 questions open"):
        oob_importance(X, y)
    assert oob_importance(X, y, n_trees=4, **answers).index.tolist() == ["dose"]
    assert ImportanceSelector(n_trees=4, **answers).fit(X, y).result_.features == ["dose"]
    assert ForestImputer(**answers).fit(X).training_.X.max() == 3.125


def test_the_imputer_reads_the_array_that_an_earlier_step_hands_on():
    mixed = np.array([[1, "cat"], [2, "cat"], [8, "ox"], [9, "ox"]] * 10, object)
    imputer = ForestImputer(random_state=1).fit(mixed)
    assert imputer.transform(np.array([[9, None]], object)).tolist() == [[9, "ox"]]
    coded = np.array([[1.0, 1], [9, 9], [9, -999]] * 10)
    assert_array_equal(ForestImputer(na=-999, random_state=1).fit_transform(coded)[2], [9, 9])


def test_the_selector_says_that_it_took_a_column_for_a_key(caplog):
    X = made_up.panel(np.random.default_rng(0))
    ImportanceSelector(n_trees=20, random_state=1).fit(X, X.pop("y"))
    assert "same 'patient'" in caplog.text
