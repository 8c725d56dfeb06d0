"""What each departure from the plain reading does to holes, imputations and columns."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from runs import settings

from vimpci.dataset import Dataset
from vimpci.imputers.mixgb import mixgb
from vimpci.runtime.seeds import Seed
from vimpci.study.jobs.batch import Batch
from vimpci.study.jobs.job import compute
from vimpci.study.jobs.plan import plan
from vimpci.study.reading import Reading
from vimpci.study.stages import fetch


def job_of(stage, imputer=None, **overrides):
    narrowed = {"function": "f1", "size": 250, "rate": 0.3, "parts": "simulation", "chunk": 1}
    jobs = plan(settings(replicates={"paper": 1}, **narrowed | overrides)).values()
    return next(j for j in jobs if j.stage == stage and j.settings.get("imputer") == imputer)


def with_holes(ampute):
    inputs = {"data": compute(ampute.inputs["data"]), "mask": compute(ampute)}
    [(data, _)] = Batch(**ampute.settings["batch"]).datasets(inputs)
    return data, inputs["data"]["y"][0, 0]


@pytest.mark.parametrize(
    ("reading", "mechanism", "holes"),
    [
        ([], "mar", [38, 0] + [38] * 18),
        (["mar_of_all_rows"], "mar", [75, 0] + [75] * 18),
        (["mar_of_all_rows"], "mcar", [75] * 20),
        (["target_deleted"], "mcar", [75] * 21),
        (["target_deleted", "mar_of_all_rows"], "mar", [75, 0] + [75] * 19),
    ],
)
def test_the_holes_of_each_column(reading, mechanism, holes):
    data, _ = with_holes(job_of("ampute", reading=reading, mechanism=mechanism))
    assert data.missing.sum(axis=0).tolist() == holes
    assert np.isnan(data.y).sum() == sum(holes[20:])
    if mechanism == "mar":
        assert data.X[data.missing.any(axis=1), 1].max() < np.median(data.X[:, 1])


@pytest.mark.parametrize("imputer", ["mice", "missranger", "mixgb"])
def test_a_deleted_target_is_predicted_from_the_features(imputer):
    job = job_of("impute", imputer, reading="target_deleted", mechanism="mcar", rate=0.1)
    data, y = with_holes(job.inputs["mask"])
    whole, gone = data.completed(compute(job)["cells"][0]), np.isnan(data.y)
    assert_array_equal(whole.y[~gone], y[~gone])
    assert np.isin(whole.y[gone], y[~gone]).all()
    assert 0.3 < np.corrcoef(whole.y[gone], y[gone])[0, 1] < 0.99


def test_without_matching_mixgb_fills_in_predictions_in_the_columns_units():
    rng = np.random.default_rng(0)
    y = rng.uniform(size=400)
    X = np.column_stack([1000 + 50 * y, np.rint(20 * y)])
    data = Dataset.numeric(np.where(rng.random(X.shape) < 0.1, np.nan, X), y)
    options = Reading.of(["no_matching"]).imputer_options("mixgb", "f1")
    filled = data.completed(mixgb(data, Seed(1), 1, **options)[0]).X
    assert_allclose(filled, X, atol=1)
    assert not np.isin(filled[data.missing[:, 0], 0], X[:, 0]).any()
    assert_array_equal(filled[:, 1], np.rint(filled[:, 1]))


def test_as_a_factor_the_hour_is_classified_among_all_its_levels(monkeypatch):
    hour = np.arange(1200) % 24
    table = pd.DataFrame({"hr": hour, "mnth": 1 + hour % 2, "temp": 0.5, "cnt": hour * 7 % 24})
    monkeypatch.setattr(fetch, "read_dataset", lambda *_: table)
    reading = Reading.of(["calendar_factors"])
    batch = {"seed": 1, "scenario": "b", "n": 1200, "functions": ["bike"], "start": 0, "stop": 1}
    fetched = fetch.fetch({}, batch=batch, drop=[], factors=reading.factors("bike"))
    [(data, _)] = Batch(**batch).datasets({"data": fetched})
    assert data.n_levels.tolist() == [24, 2, 0]
    assert set(data.X[:, 1]) == {0, 1}
    data.X[:48, 0] = np.nan
    [cells] = mixgb(data, Seed(1), 1, **reading.imputer_options("mixgb", "bike"))
    assert_array_equal(cells, hour[:48])
