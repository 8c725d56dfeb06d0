"""Very small runs that reach the kernels. As a script, this prints their results."""

import json
import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.ensemble import RandomForestRegressor

import vimpci
from vimpci.dataset import Dataset
from vimpci.forest.fitted import fitted_importance
from vimpci.forest.predict import predict
from vimpci.forest.settings import ForestSettings
from vimpci.imputers.registry import find_imputer
from vimpci.runtime.seeds import Seed

pytestmark = pytest.mark.slow


def table(n_rows, n_classes=0):
    """Two numbers, one of them with ties, and a feature of three levels."""
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.random(n_rows), rng.random(n_rows).round(1), np.arange(n_rows) % 3])
    y = X @ [3, 1, 1] + rng.normal(size=n_rows) / 2
    y = y.argsort().argsort() * n_classes // n_rows * 1.0 if n_classes else y
    return Dataset(X, y, np.array([0, 0, 3]), n_classes)


def with_holes(data):
    return replace(
        data, X=np.where(np.random.default_rng(1).random(data.X.shape) < 0.1, np.nan, data.X)
    )


def analysis():
    data = with_holes(table(150))
    frame = pd.DataFrame(data.X[:, :2], columns=["a", "b"]).assign(y=data.y)
    options = {"preset": "paper", "imputations": 2, "n_trees": 4, "random_state": 0, "n_jobs": 1}
    return vimpci.analyze(frame, "y", **options).table[["importance", "se"]]


def predictions(n_classes):
    data, forest = table(100, n_classes), ForestSettings(2, 10, 3, n_thresholds=None)
    return predict(data, np.add(data.X[:9], [0.01, 0.01, 0]), Seed(0), forest)[1]


def fitted():
    data = table(40)
    forest = RandomForestRegressor(2, random_state=0).fit(data.X, data.y)
    return fitted_importance(forest, data.X, data.y, Seed(0)).values


def imputed(name, **options):
    return find_imputer(name)(with_holes(table(60)), Seed(0), 1, **options)


RUNS = {
    "analysis": analysis,
    "regression": lambda: predictions(0),
    "classes": lambda: predictions(3),
    "scikit-learn": fitted,
    "mice": lambda: imputed("mice"),
    "mixgb": lambda: imputed("mixgb", n_rounds=2),
    "missranger": lambda: imputed("missranger", n_trees=4, max_sweeps=1),
    "bart": lambda: imputed("bart", n_trees=3, n_sweeps=10),
}


@pytest.fixture(scope="module")
def uncompiled():
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1", "PYTHONWARNINGS": "error::RuntimeWarning"}
    return json.loads(subprocess.check_output([sys.executable, __file__], env=environment))


@pytest.mark.parametrize("name", RUNS)
def test_kernels_run_as_python_and_give_the_same_but_for_rounding(name, uncompiled):
    compiled = np.asarray(RUNS[name]())
    assert np.ptp(compiled) > 0
    assert_allclose(uncompiled[name], compiled, rtol=1e-4)


if __name__ == "__main__":
    print(json.dumps({name: np.asarray(run()).tolist() for name, run in RUNS.items()}))
