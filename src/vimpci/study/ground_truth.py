"""The table of truths: simulated means, the groups they induce, and the population's I(j)."""

from functools import cache

import numpy as np
import pandas as pd

from vimpci.study.estimand import Estimand
from vimpci.study.jobs.batch import Config, Inputs
from vimpci.study.models import N_FEATURES, find_model
from vimpci.study.monte_carlo import column_means
from vimpci.study.parts import OURS, PAPER
from vimpci.study.summaries import as_table

_COLUMNS = (
    "scenario n function feature group truth simulated simulated_mcse datasets"
    " population population_mcse preset"
)
HIGH_SHARE = 0.1
CLEAR_ERRORS = 3  # a truth within so many Monte Carlo errors of zero is never high
_POPULATION_ROWS = 200_000


def truth_table(inputs: Inputs, truths: list[Config], truth_size: int) -> pd.DataFrame:
    """One row per scenario, size, preset, function and feature."""
    rows = [row for truth in truths for row in _rows(inputs, **truth)]
    table = as_table(rows, _COLUMNS).astype({"truth": float})  # even with no rows
    names = table["function"] + table["feature"]
    for _, rows in table[table["scenario"].isin([PAPER, OURS])].groupby("scenario"):
        # All methods are judged on the same groups, so the original's truth ranks for all.
        ranked = rows[(rows["n"] == truth_size) & (rows["preset"] == PAPER)]
        top = ranked[is_clear(ranked)].nlargest(round(HIGH_SHARE * len(ranked)), "truth")
        signal = rows.index[rows["group"] == "signal"]
        high = names[signal].isin(names[top.index])
        table.loc[signal, "group"] = np.where(high, "high", "moderate")
    return table


def is_clear(truth: pd.DataFrame) -> pd.Series:
    """Which rows have a truth that is above zero beyond its Monte Carlo error."""
    return truth["truth"] > CLEAR_ERRORS * truth["simulated_mcse"]


@cache
def population_importance(function: str) -> tuple[np.ndarray, np.ndarray]:
    """Each feature's I(j) of the paper's section 2, with its Monte Carlo error.

    The noise cancels in that difference of errors, which leaves E[(m(X_j) - m(X))^2].
    """
    model, rng = find_model(function), np.random.default_rng(0)
    X, fresh = (model.marginals(rng.random((N_FEATURES, _POPULATION_ROWS)).T) for _ in range(2))
    intact = model.mean(X)
    importance, error = np.zeros((2, N_FEATURES))
    for j in model.used:
        redrawn = X.copy(order="F")
        redrawn[:, j] = fresh[:, j]
        importance[j], error[j], _ = column_means((model.mean(redrawn) - intact) ** 2)
    return importance, error


def _rows(
    inputs: Inputs,
    scenario: str,
    n: int,
    functions: list[str],
    estimand: Config,
    chunks: list[str],
    preset: str = PAPER,
) -> list[Config]:
    rows = []
    for function in functions:
        values = np.concatenate([inputs[chunk][function] for chunk in chunks])
        mean, error, _ = column_means(values)
        for j, (feature, columns) in enumerate(Estimand(**estimand).terms(N_FEATURES).items()):
            used = not set(columns).isdisjoint(find_model(function).used)
            row = {"scenario": scenario, "n": n, "function": function, "feature": feature}
            row |= {"preset": preset}
            row |= {"group": "signal" if used else "noise", "datasets": len(values)}
            row |= {"truth": mean[j], "simulated": mean[j], "simulated_mcse": error[j]}
            if scenario in (PAPER, OURS):
                # Only here is a feature outside the formula known to have importance zero.
                importance, mcse = population_importance(function)
                row |= {"truth": mean[j] if used else 0.0}
                row |= {"population": importance[j], "population_mcse": mcse[j]}
            rows.append(row)
    return rows
