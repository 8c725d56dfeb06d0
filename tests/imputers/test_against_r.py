"""Error, spread and importance after imputation, beside R's on the same incomplete table."""

import numpy as np
import pytest
from agreement import agrees, r_dataset

from vimpci.dataset import Dataset
from vimpci.forest.importance import importance
from vimpci.imputers.chained import Chain
from vimpci.imputers.registry import find_imputer
from vimpci.runtime.seeds import Seed

STATISTICS = ["rmse", "imputed_sd", "vimp"]
# Sets per call, as in R. Those of mixgb share a start, so calls are compared, and R has four.
SETS = {"mice": 1, "missranger": 1, "mixgb": 5}


@pytest.fixture(scope="module")
def disagreements(r_reference):
    """The statistics in which an imputer differs from R's."""
    table, results = r_reference("data_f1_n250_mcar30"), r_reference("imputers")
    data = Dataset.numeric(table.drop(columns="y"), table.y)
    truth = r_dataset(r_reference, "f1_n250")[0].X

    def statistics(cells, seed):
        completed = data.completed(cells)
        drawn = np.where(data.missing, completed.X, np.nan)
        rmse = np.sqrt(np.nanmean((drawn - truth) ** 2, axis=0))
        return rmse, np.nanstd(drawn, axis=0, ddof=1), importance(completed, seed).values

    def compare(name, **options):
        imputer, n_sets, calls = find_imputer(name), SETS[name], []
        for call in range(20):
            sets = imputer(data, Seed(call), n_sets, **options)
            calls.append([statistics(cells, Seed(call).child(r)) for r, cells in enumerate(sets)])
        found, reference = set(), results[results.imputer == name]
        for statistic, ours in zip(STATISTICS, np.moveaxis(calls, 2, 0), strict=True):
            means = ours.mean(axis=1)
            # R recorded the spread of sets; the spread of calls is that, shrunk as much as ours.
            sd = reference[f"{statistic}_sd"] * np.sqrt(np.mean(means.var(0) / ours.var((0, 1))))
            if not agrees(means, reference[f"{statistic}_mean"], sd, reference.sets / n_sets):
                found.add(statistic)
        return found

    return compare


@pytest.mark.slow
@pytest.mark.parametrize("name", SETS)
def test_imputer_agrees_with_r(disagreements, name):
    assert not disagreements(name)


@pytest.mark.slow
@pytest.mark.parametrize("name", SETS)
def test_disagrees_if_donors_are_drawn_without_matching(disagreements, monkeypatch, name):
    def anyone(chain, feature, *_):
        chain.borrow_at_random(feature)

    monkeypatch.setattr(Chain, "borrow_nearest", anyone)
    assert disagreements(name) >= {"rmse", "vimp"}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["mice", "missranger"])
def test_disagrees_if_the_value_nearest_the_prediction_is_taken(disagreements, monkeypatch, name):
    def nearest_value(chain, feature, rows, offered, wanted, n_donors):
        values = chain.values[feature, rows]
        wanted = wanted - offered.mean() + values.mean()
        chain.borrow(feature, rows[abs(values - wanted[:, None]).argmin(axis=1)])

    monkeypatch.setattr(Chain, "borrow_nearest", nearest_value)
    assert disagreements(name) >= {"rmse", "imputed_sd"}


@pytest.mark.slow
def test_mixgb_disagrees_with_a_fifth_of_its_rounds(disagreements):
    assert "imputed_sd" in disagreements("mixgb", n_rounds=20)
