"""Estimators that were pickled in stored format 1, beside what they gave then."""

import pickle
from pathlib import Path

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from sklearn.base import clone

STORED = Path(__file__).parents[1] / "fixtures/format-1/estimators"


def opened(name):
    return pickle.loads((STORED / f"{name}.pickle").read_bytes())


@pytest.fixture
def X():
    return pd.read_csv(STORED / "table.csv").drop(columns="y")


@pytest.mark.parametrize(
    ("name", "difference"), [("selector", 8.00268), ("paper-selector", 0.338428)]
)
def test_a_selector_opens_whole(name, difference, X, tmp_path):
    selector, then = opened(name), pd.read_csv(STORED / f"{name}.csv")
    result = selector.result_
    assert_frame_equal(result.table[then.columns], then)
    assert selector.get_feature_names_out().tolist() == result.starred == ["dose"]
    assert result.table["q_value"][0] < 0.01 < result.table["p_value"][1]
    assert result.difference("dose", "noise").difference == pytest.approx(difference, 1e-5)
    assert not result.settings.corrected
    assert "250 trees" in str(result)
    result.save(tmp_path / "report.html")
    assert_frame_equal(pickle.loads(pickle.dumps(selector)).result_.table, result.table)
    assert clone(selector).fit(X, X["dose"].fillna(0) > 0).get_support()[0]


def test_an_imputer_opens_whole(X):
    assert_frame_equal(opened("imputer").transform(X), pd.read_csv(STORED / "imputer.csv"))
