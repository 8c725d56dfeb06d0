"""The summary tables against values worked by hand."""

import math

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from vimpci.inference.estimates import Estimates
from vimpci.study.monte_carlo import mean_over_cells, paired_difference
from vimpci.study.performance import Performance
from vimpci.study.stages.compare import standardise
from vimpci.study.stages.coverage import coverage
from vimpci.study.stages.pool import pool

nan = np.nan
BOTH = np.array([True, True])


def performance(lower, upper):
    lower, upper = np.array(lower, float), np.array(upper, float)
    judges = np.array([[2.0, 0.0], [5.0, 0.0], [2.0, 4.0]])  # truth, the paper's, unit length
    return Performance((lower + upper) / 2, lower, upper, *judges)


# Four replicates of two features. The last replicate failed.
METHOD = performance([[1, -1], [3, -1], [2, 1], [nan, nan]], [[3, 1], [7, 1], [8, 3], [nan, nan]])
RIVAL = performance([[3, -2], [3, -2]], [[4, 2], [4, 2]])


def test_each_features_measures():
    expected = {
        "replicates": [3, 3],
        "failures": [1, 1],
        "coverage": [2 / 3, 2 / 3],  # an end that touches the truth covers it
        "coverage_mcse": [1 / 3, 1 / 3],
        "coverage_paper": [2 / 3, 2 / 3],
        "coverage_debiased": [2 / 3, 2 / 3],  # of the mean estimates, 4 and 2/3
        "above_zero": [1, 1 / 3],
        "bias": [2, 2 / 3],
        "bias_mcse": [1, 2 / 3],
        "sd": [math.sqrt(3), math.sqrt(4 / 3)],
        "length": [4, 2],
        "length_mcse": [2 / math.sqrt(3), 0],
        "relative_length": [2, 0.5],
    }
    found = METHOD.by_feature()
    for name, values in expected.items():
        assert_allclose(found[name], values, err_msg=name)


def test_each_replicates_means_leave_out_the_one_that_failed():
    found = METHOD.by_replicate(BOTH)
    assert found["replicate"].tolist() == [0, 1, 2]
    assert found["coverage"].tolist() == [1, 0.5, 0.5]
    assert found["coverage_paper"].tolist() == [0.5, 1, 0.5]
    assert found["relative_length"].tolist() == [0.75, 1.25, 1.75]


def test_a_groups_errors_are_clustered_and_its_gains_use_the_shared_replicates():
    row = METHOD.of_group(BOTH, RIVAL)
    expected = {"replicates": 3, "coverage": 2 / 3, "coverage_mcse": 1 / 6}
    expected |= {"coverage_gain": 0.25, "coverage_gain_mcse": 0.25, "above_zero_gain": 0}
    expected |= {"width_ratio": 1.25, "relative_importance": 2}  # median of 2, 4, 1/2, 1/2
    assert {name: row[name] for name in expected} == pytest.approx(expected)


def test_the_whiskers_stop_at_the_last_length_within_reach():
    lengths = np.array([2, 4, 6, 8, 10, 12, 14, 16, 100.0])
    box = performance(np.zeros((9, 2)), np.c_[lengths, lengths]).length_box(np.array([True, False]))
    names = ["whisker_low", "q25", "median", "q75", "whisker_high", "intervals"]
    assert [box[name] for name in names] == [1, 3, 5, 7, 8, 9]


def rows(replicates, values, n_features=1):
    return pd.DataFrame({"replicate": replicates, "n_features": n_features, "coverage": values})


def test_cells_that_share_their_replicates_do_not_shrink_the_error():
    cell = rows([0, 1, 2], [1, 0.5, 0])
    twice = mean_over_cells(pd.concat([cell, cell]), "coverage")
    assert twice == pytest.approx((0.5, 0.5 / math.sqrt(3), 3))


def test_groups_weigh_by_their_features():
    estimate = mean_over_cells(rows([0, 0, 1, 1], [1, 0, 1, 1], [3, 1, 3, 1]), "coverage")
    assert estimate == pytest.approx((0.875, 0.125, 2))


def test_a_paired_difference_cancels_what_the_replicates_share():
    a, b = rows([0, 1, 2], [0.9, 0.5, 0.0]), rows([0, 1], [0.8, 0.4])
    assert paired_difference(a, b, "coverage") == pytest.approx((0.1, 0, 2))
    assert math.isnan(paired_difference(a, b[:0], "coverage").value)


def test_the_benchmark_puts_the_mean_complete_interval_at_centre_0_and_length_1():
    unit = {"lower": np.array([[1.0], [3.0]]), "upper": np.array([[5.0], [7.0]])}
    found = standardise(
        {"lower": np.array([[4.0], [8.0]]), "upper": np.array([[12.0], [12.0]])}, unit
    )
    expected = {"std_lower": 0.5, "std_upper": 2, "shift": 1.25, "shift_mcse": 0.25}
    expected |= {"std_length": 1.5, "std_length_mcse": 0.5, "overlap": 0.5}
    assert {name: values.item() for name, values in found.items()} == pytest.approx(expected)


def test_pooling_takes_a_methods_first_sets_and_first_replicates():
    def chunk(importances):
        importance = np.array(importances, float).reshape(1, 1, -1, 1)
        fields = dict.fromkeys(Estimates._fields, np.ones_like(importance))
        return fields | {"importance": importance, "checks": np.zeros((1, 1, 3))}

    shared = {"chunks": ["a", "b"], "variance": {"name": "Jackknife", "options": {}}}
    methods = {"single": {"sets": 1, "replicates": 1}, "rubin": {"sets": 2, "replicates": 2}}
    pooled = pool(
        {"a": chunk([1, 3, 99]), "b": chunk([5, 5, 99])},
        methods={name: shared | own for name, own in methods.items()},
        level=0.95,
    )
    assert_allclose(pooled["single/upper"].ravel(), [1 + 1.959964])
    assert_allclose(pooled["rubin/upper"].ravel(), [2 + 2 * 1.959964, 5 + 1.959964])


def test_each_cell_meets_the_truths_and_the_unit_length_that_belong_to_it():
    def truth(n, x1):
        values = np.tile([x1, 3.0, 2.0] + [0.1] * 17, (2, 1))
        about = {"scenario": "paper", "n": n, "functions": ["f11"], "estimand": {}}
        return about | {"chunks": [f"truth{n}"]}, {f"truth{n}": {"f11": values}}

    def cell(n, mechanism, method, lower, upper):
        name, ends = f"{n}{mechanism}", {"importance": upper, "lower": lower, "upper": upper}
        arrays = {f"{method}/{k}": np.full((2, 1, 20), float(v)) for k, v in ends.items()}
        key = {
            "scenario": "paper",
            "n": n,
            "mechanism": mechanism,
            "rate": 0.1 * (mechanism == "mar"),
        }
        about = {"name": name, "key": key, "functions": ["f11"], "methods": [method]}
        return about, {name: arrays | {f"{method}/checks": np.zeros((2, 1, 3))}}

    truths = [truth(100, 1.0), truth(250, 9.0)]
    cells = [
        cell(250, "none", "complete", 0, 100),
        cell(100, "none", "complete", 0, 6),
        cell(100, "mar", "mice", 0, 1.5),
    ]
    tables = coverage(
        {name: arrays for _, named in truths + cells for name, arrays in named.items()},
        cells=[about for about, _ in cells],
        truths=[about for about, _ in truths],
        truth_size=250,
    )
    mice = tables["features"].query("method == 'mice'")[:4]
    assert mice["group"].tolist() == ["high", "high", "moderate", "noise"]  # as ranked at n = 250
    assert mice["truth"].tolist() == [1, 3, 2, 0]
    assert mice["coverage"].tolist() == [1, 0, 0, 1]
    assert mice["coverage_paper"].tolist() == [0, 0, 0, 1]
    assert mice["relative_length"].tolist() == [0.25] * 4
    by_group = tables["cells"].query("method == 'mice'").set_index("group")["coverage"]
    assert by_group.to_dict() == {
        "noise": 1,
        "moderate": 0,
        "high": 0.5,
        "signal": 1 / 3,
        "all": 0.9,
    }


def test_each_method_meets_its_presets_truth_in_the_groups_of_the_originals():
    values = {"paper": [9.0, 8.0, 2.0], "default": [1.0, 2.0, 3.0]}
    inputs = {name: {"f11": np.tile(own + [0.1] * 17, (2, 1))} for name, own in values.items()}
    about = {"scenario": "ours", "n": 250, "functions": ["f11"], "estimand": {}}
    presets = {"mice_rubin": "paper", "default": "default"}
    ends = {"importance": 2.0, "lower": 0.0, "upper": 4.0, "checks": 0.0}
    inputs["cell"] = {
        f"{method}/{field}": np.full((2, 1, 3 if field == "checks" else 20), value)
        for method in presets
        for field, value in ends.items()
    }
    key = {"scenario": "ours", "n": 250, "mechanism": "mar", "rate": 0.1}
    features = coverage(
        inputs,
        cells=[{"name": "cell", "key": key, "functions": ["f11"], "methods": list(presets)}],
        truths=[about | {"preset": name, "chunks": [name]} for name in values],
        truth_size=250,
        presets=presets,
    )["features"]
    rival, ours = (features[features["method"] == method][:3] for method in presets)
    assert (rival["coverage"].tolist(), ours["coverage"].tolist()) == ([0, 0, 1], [1, 1, 1])
    assert ours["coverage_paper"].tolist() == [0, 0, 1]
    assert ours["group"].tolist() == rival["group"].tolist() == ["high", "high", "moderate"]
