"""The simulation's summary tables. `docs/workflow.md` describes their columns."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd

from vimpci.study.ground_truth import truth_table
from vimpci.study.jobs.batch import Arrays, Config, Inputs
from vimpci.study.monte_carlo import column_means
from vimpci.study.parts import OURS, PAPER
from vimpci.study.performance import Performance, quantiles
from vimpci.study.summaries import RIVAL, UNIT, as_table

_CELL = "scenario n mechanism rate"
_COLUMNS = {
    "features": f"{_CELL} method function feature group replicates failures coverage coverage_mcse"
    " coverage_paper coverage_paper_mcse coverage_debiased above_zero truth bias bias_mcse sd"
    " length length_mcse relative_length",
    "replicates": f"{_CELL} method group replicate n_features coverage coverage_paper above_zero"
    " relative_length",
    "cells": f"{_CELL} method group n_features replicates fits failures coverage coverage_mcse"
    " coverage_paper coverage_paper_mcse above_zero above_zero_mcse relative_length"
    " relative_length_mcse relative_importance coverage_gain coverage_gain_mcse above_zero_gain"
    " above_zero_gain_mcse width_ratio",
    "lengths": f"{_CELL} method group intervals mean sd q05 q25 median q75 q95 whisker_low"
    " whisker_high",
    "widths": "scenario method group cells replicates q25 median q75",
    "missingness": f"{_CELL} realised_rate complete_rows",
}


def coverage(
    inputs: Inputs,
    *,
    cells: list[Config],
    truths: list[Config],
    truth_size: int,
    presets: dict[str, str] | None = None,
) -> dict[str, pd.DataFrame]:
    """Judge every method against the truth of its preset. One cell is in memory at a time."""
    truth = truth_table(inputs, truths, truth_size)
    parts: dict[str, list[Config]] = {name: [] for name in _COLUMNS}
    ratios = defaultdict(list)
    for cell in cells:
        key, pooled = cell["key"], inputs[cell["name"]]
        judges = {"paper_truth": np.array(np.nan), "unit_length": _unit_length(inputs, cells, key)}
        if key["scenario"] in (PAPER, OURS):
            judges["paper_truth"] = _truth_of(truth, cell, truth_size, PAPER)["truth"].to_numpy()
        methods = {}
        for name in cell["methods"]:
            # The presets' rows differ in their truths alone, so the last names features for all.
            features = _truth_of(truth, cell, key["n"], (presets or {}).get(name, PAPER))
            own = features["truth"].to_numpy()
            methods[name] = Performance(**_intervals(pooled, name), truth=own, **judges)
        rival = methods.get(RIVAL)
        for name, method in methods.items():
            for table, part in _judge(method, rival, features):
                parts[table].append(key | {"method": name} | part)
            if rival:
                against_rival = method.width_ratios(rival)
                for group, members in _groups(features).items():
                    ratios[key["scenario"], name, group].append(against_rival[:, members])
        realised, complete, _ = pooled[f"{cell['methods'][0]}/checks"].mean(axis=(0, 1))
        parts["missingness"].append(key | {"realised_rate": realised, "complete_rows": complete})
    parts["widths"] = [_widths(*which, by_cell) for which, by_cell in ratios.items()]
    return {"truth": truth} | {name: as_table(parts[name], _COLUMNS[name]) for name in _COLUMNS}


def _judge(
    method: Performance, rival: Performance | None, features: pd.DataFrame
) -> Iterator[tuple[str, Config]]:
    """The rows that one method adds to each table."""
    names = {column: features[column].to_numpy() for column in ("function", "feature", "group")}
    yield "features", names | method.by_feature()
    fits = method.worked.reshape(len(method.worked), features["function"].nunique(), -1).all(axis=2)
    for group, members in _groups(features).items():
        row = {"group": group, "fits": fits.size, "failures": (~fits).sum()}
        row |= method.of_group(members, rival)
        if group in ("noise", "all"):
            del row["relative_importance"]  # a ratio to a truth near zero means nothing
        yield "cells", row
        if group in names["group"]:
            yield "replicates", {"group": group} | method.by_replicate(members)
            if box := method.length_box(members):
                yield "lengths", {"group": group} | box


def _groups(features: pd.DataFrame) -> dict[str, np.ndarray]:
    group = features["group"].to_numpy()
    members = {name: group == name for name in ("noise", "moderate", "high")}
    members |= {"signal": group != "noise", "all": np.ones(len(group), bool)}
    return {name: mask for name, mask in members.items() if mask.any()}


def _truth_of(truth: pd.DataFrame, cell: Config, n: int, preset: str) -> pd.DataFrame:
    here = (truth["scenario"] == cell["key"]["scenario"]) & (truth["n"] == n)
    return truth[here & (truth["preset"] == preset) & truth["function"].isin(cell["functions"])]


def _intervals(pooled: Arrays, method: str) -> Arrays:
    """Importance, lower and upper, with the features of all functions side by side."""
    fields = {field: pooled[f"{method}/{field}"] for field in ("importance", "lower", "upper")}
    return {field: values.reshape(len(values), -1) for field, values in fields.items()}


def _unit_length(inputs: Inputs, cells: list[Config], key: Config) -> np.ndarray:
    for cell in cells:
        if cell["key"] == key | {"mechanism": "none", "rate": 0} and UNIT in cell["methods"]:
            intervals = _intervals(inputs[cell["name"]], UNIT)
            return column_means(intervals["upper"] - intervals["lower"])[0]
    return np.array(np.nan)


def _widths(scenario: str, method: str, group: str, by_cell: list[np.ndarray]) -> Config:
    q25, median, q75 = quantiles(np.concatenate(by_cell, axis=None), [0.25, 0.5, 0.75])
    row = {"scenario": scenario, "method": method, "group": group, "cells": len(by_cell)}
    return row | {"replicates": min(map(len, by_cell)), "q25": q25, "median": median, "q75": q75}
