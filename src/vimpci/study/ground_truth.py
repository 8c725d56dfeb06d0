"""The table of truths: simulated means, the groups they induce, and the population's I(j)."""

from functools import cache

import numpy as np
import pandas as pd

from vimpci.study.batch import Inputs, Settings
from vimpci.study.design import PAPER
from vimpci.study.estimand import Estimand
from vimpci.study.models import N_FEATURES, find_model
from vimpci.study.monte_carlo import column_means
from vimpci.study.summaries import as_table

_COLUMNS = (
    "scenario n function feature group truth simulated simulated_mcse datasets"
    " population population_mcse"
)
HIGH_SHARE = 0.1
_POPULATION_ROWS = 200_000


def truth_table(inputs: Inputs, truths: list[Settings], truth_size: int) -> pd.DataFrame:
    """One row per scenario, size, function and feature."""
    rows = [row for truth in truths for row in _rows(inputs, **truth)]
    table = as_table(rows, _COLUMNS).astype({"truth": float})  # even with no rows
    paper = table["scenario"] == PAPER
    ranked = table[paper & (table["n"] == truth_size)]
    top = ranked[ranked["group"] == "signal"].nlargest(round(HIGH_SHARE * len(ranked)), "truth")
    names = table["function"] + table["feature"]
    graded = np.where(names.isin(names[top.index]), "high", "moderate")
    return table.assign(group=table["group"].mask(paper & (table["group"] == "signal"), graded))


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
    estimand: Settings,
    chunks: list[str],
) -> list[Settings]:
    rows = []
    for function in functions:
        values = np.concatenate([inputs[chunk][function] for chunk in chunks])
        mean, error, _ = column_means(values)
        for j, (feature, columns) in enumerate(Estimand(**estimand).terms(N_FEATURES).items()):
            used = not set(columns).isdisjoint(find_model(function).used)
            row = {"scenario": scenario, "n": n, "function": function, "feature": feature}
            row |= {"group": "signal" if used else "noise", "datasets": len(values)}
            row |= {"truth": mean[j], "simulated": mean[j], "simulated_mcse": error[j]}
            if scenario == PAPER:
                # Only here is a feature outside the formula known to have importance zero.
                importance, mcse = population_importance(function)
                row |= {"truth": mean[j] if used else 0.0}
                row |= {"population": importance[j], "population_mcse": mcse[j]}
            rows.append(row)
    return rows
