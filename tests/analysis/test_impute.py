import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from sklearn.impute import SimpleImputer

from vimpci import InputError, impute


@pytest.fixture
def typed():
    """Every type of column, each with holes, under an index that repeats."""
    rng = np.random.default_rng(1)
    data = pd.DataFrame(
        {
            "single": rng.normal(size=60).astype(np.float32),
            "count": pd.array(rng.integers(0, 9, 60), "Int64"),
            "flag": pd.array(rng.random(60) < 0.5, "boolean"),
            "word": rng.choice(["ash", "elm", "oak"], 60),
            "grade": pd.Categorical(rng.choice(["low", "high"], 60), ["low", "high"], True),
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 30, 60), "D"),
            "same": 1.0,
            "size": rng.normal(size=60),
        }
    )
    return data.mask(rng.random(data.shape) < 0.15).set_axis(np.arange(60) // 2)


@pytest.mark.parametrize("target", [None, "size", "word"])
@pytest.mark.parametrize("imputer", ["bart", "mice", "missranger", "mixgb"])
def test_holes_are_filled_and_nothing_else_changes(typed, imputer, target):
    before = typed.copy()
    first, second = impute(typed, target, imputer=imputer, imputations=2, random_state=1)
    assert first.notna().all(axis=None)
    assert not first.equals(second)
    assert_frame_equal(first.mask(typed.isna()), typed)
    assert_frame_equal(typed, before)


def test_an_incomplete_target_both_predicts_and_is_predicted(holed, complete):
    holed.loc[2::5, "outcome"] = np.nan
    (filled,) = impute(holed, "outcome", imputations=1, random_state=1)
    for name in ("strong", "outcome"):
        holes = holed[name].isna()
        assert filled[name][holes].corr(complete[name][holes]) > 0.6


def test_a_feature_seen_only_without_the_target_is_filled(holed):
    holed.loc[:19, "outcome"] = np.nan
    holed.loc[20:, "weak"] = np.nan
    assert impute(holed, "outcome", imputations=1)[0].notna().all(axis=None)


def test_a_transformers_own_values_are_kept(holed):
    (filled,) = impute(holed, "outcome", imputer=SimpleImputer(), imputations=1)
    assert filled.loc[0, "strong"] == pytest.approx(holed["strong"].mean())
    assert filled.loc[1, "colour"] == holed["colour"].mode()[0]


def test_complete_data_come_back_as_copies(complete):
    first, second = impute(complete, "outcome", imputations=2)
    assert_frame_equal(first, complete)
    assert len({id(first), id(second), id(complete)}) == 3


def test_a_column_that_cannot_be_filled_must_be_dropped(holed):
    holed["void"] = np.nan
    with pytest.raises(InputError, match=r"drop=\['void'\]"):
        impute(holed, "outcome")
    (filled,) = impute(holed, "outcome", imputations=1, drop="void")
    assert filled.columns[filled.isna().any()].tolist() == ["void"]


@pytest.mark.parametrize(("drawn", "level"), [(-1.5, 1), (0.9, 2), (7, 3)])
def test_a_draw_between_ordered_levels_gets_the_nearest(drawn, level):
    data = pd.DataFrame({"q": [np.nan, 1, 2, 3] * 5, "x": np.arange(20) ** 2.0})
    imputer = SimpleImputer(strategy="constant", fill_value=drawn)
    [filled] = impute(data, imputer=imputer, imputations=1, ordered={"q": [1, 2, 3]})
    assert filled["q"][0] == level
