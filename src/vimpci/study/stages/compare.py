"""The benchmark's table: each method's intervals against the one from the complete table."""

import numpy as np
import pandas as pd

from vimpci.study.jobs.batch import Arrays, Config, Inputs
from vimpci.study.monte_carlo import column_means
from vimpci.study.performance import ratio
from vimpci.study.summaries import UNIT, as_table

_COLUMNS = (
    "dataset rows feature method repeats importance lower upper std_lower std_upper"
    " shift shift_mcse std_length std_length_mcse overlap scenario"
)


def compare(inputs: Inputs, *, cells: list[Config]) -> dict[str, pd.DataFrame]:
    """One row per scenario, data set, method and feature."""
    units = {
        (c["key"]["scenario"], *c["functions"]): _intervals(inputs[c["name"]], UNIT)
        for c in cells
        if UNIT in c["methods"]
    }
    parts = []
    for cell in cells:
        scenario, [dataset] = cell["key"]["scenario"], cell["functions"]
        unit, features = units.get((scenario, dataset)), inputs[cell["data"]]["features"]
        for method in cell["methods"]:
            intervals = _intervals(inputs[cell["name"]], method)
            part = {"dataset": dataset, "rows": cell["key"]["n"], "method": method}
            part |= {"scenario": scenario, "feature": features, "repeats": len(intervals["lower"])}
            part |= {field: values.mean(axis=0) for field, values in intervals.items()}
            parts.append(part | (standardise(intervals, unit) if unit else {}))
    return {"benchmark": as_table(parts, _COLUMNS)}


def standardise(intervals: Arrays, unit: Arrays) -> dict[str, np.ndarray]:
    """Means over repeats, on the scale where the mean interval of `unit` is [-0.5, 0.5]."""
    low, high = unit["lower"].mean(axis=0), unit["upper"].mean(axis=0)
    lower, upper = (ratio(intervals[end] - low, high - low) - 0.5 for end in ("lower", "upper"))
    columns = {"std_lower": lower.mean(axis=0), "std_upper": upper.mean(axis=0)}
    for name, values in (("shift", (lower + upper) / 2), ("std_length", upper - lower)):
        columns[name], columns[f"{name}_mcse"], _ = column_means(values)
    overlaps = (intervals["lower"] <= high) & (low <= intervals["upper"])
    return columns | {"overlap": overlaps.mean(axis=0)}


def _intervals(pooled: Arrays, method: str) -> Arrays:
    return {field: pooled[f"{method}/{field}"][:, 0] for field in ("importance", "lower", "upper")}
