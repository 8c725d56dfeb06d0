import numpy as np
import pytest

from vimpci.study.ground_truth import truth_table
from vimpci.study.stages.truth import truth

pytestmark = pytest.mark.slow

FUNCTIONS = [f"f{number}" for number in range(1, 13)]
DATASETS = 40


def simulate(functions, count, estimand=None, **forest):
    batch = {"seed": 11, "scenario": "paper", "n": 250, "functions": functions}
    batch |= {"start": 0, "stop": count}
    return truth({}, batch=batch, population={}, estimand=estimand or {}, forest=forest)


def distances_from_r(r_reference, values):
    """For each of the 240 features, our mean less R's, in standard errors."""
    r = r_reference("truth")
    ours = np.concatenate([values[function] for function in FUNCTIONS], axis=1)
    variance = r["vimp_sd"] ** 2 / r["datasets"] + ours.var(axis=0, ddof=1) / DATASETS
    return ((ours.mean(axis=0) - r["vimp_mean"]) / np.sqrt(variance)).to_numpy()


def agrees(distances):
    """The mean square of 240 standard normal numbers has standard deviation 0.09."""
    return np.abs(distances).max() < 4.5 and np.mean(distances**2) < 1.35


@pytest.fixture(scope="module")
def simulated():
    return simulate(FUNCTIONS, DATASETS)


def test_the_truth_agrees_with_r_on_all_twelve_functions(r_reference, simulated):
    assert agrees(distances_from_r(r_reference, simulated))


def test_another_node_size_does_not_agree_with_r(r_reference):
    assert not agrees(distances_from_r(r_reference, simulate(FUNCTIONS, DATASETS, min_split=30)))


def test_the_groups_hold_180_36_and_24_features(simulated):
    about = {"scenario": "paper", "n": 250, "functions": FUNCTIONS, "estimand": {}}
    table = truth_table({"a": simulated}, [about | {"chunks": ["a"]}], 250)
    assert table["group"].value_counts().to_dict() == {"noise": 180, "moderate": 36, "high": 24}
    by_group = table[table["truth"] > 3 * table["simulated_mcse"]].groupby("group")["truth"]
    assert by_group.min()["high"] > by_group.max()["moderate"]
    noise = table[table["group"] == "noise"]
    assert (noise["truth"] == 0).all()
    assert (noise["simulated"] != 0).all()


def test_a_truth_that_may_be_zero_is_not_high_however_large():
    values = np.random.default_rng(0).normal([0, 2, 1, *[0] * 17], 0.01, (50, 20))
    values[:, 0] = 100 + 1000 * (-1) ** np.arange(50)
    about = {"scenario": "paper", "n": 250, "functions": ["f11"], "estimand": {}, "chunks": ["a"]}
    table = truth_table({"a": {"f11": values}}, [about], 250)
    assert table["truth"].idxmax() == 0
    assert table["group"][:4].tolist() == ["moderate", "high", "high", "noise"]


def test_the_truth_of_a_difference_is_the_difference_of_truths():
    single = simulate(["f1"], 2)["f1"]
    paired = simulate(["f1"], 2, {"differences": [[4, 1], [2, 20]]})["f1"]
    assert np.array_equal(paired, single[:, [3, 1]] - single[:, [0, 19]])
