"""One number, with its Monte Carlo error, for any part of the original's design."""

import math
from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any

import pandas as pd

from vimpci.study.figures.words import DATASETS
from vimpci.study.monte_carlo import Estimate, mean_over_cells, paired_difference

Selection = Mapping[str, Any]  # a value, a name from _SETS, or a list of those, for some columns

_SINGLE, _RUBIN = ["mice", "missranger", "mixgb"], ["mice_rubin", "mixgb_rubin"]
_SETS = {"single": _SINGLE, "rubin": _RUBIN, "imputed": _SINGLE + _RUBIN}
_WHOLE_DESIGN = {
    "method": "imputed",
    "mechanism": ["mar", "mcar"],
    "rate": [0.1, 0.3, 0.5],
    "n": [100, 250, 500],
    "group": ["moderate", "high"],
    "dataset": list(DATASETS),
}
_SIMULATION_KEYS = ["method", "mechanism", "rate", "n", "group"]
_ON_COMPLETE_DATA = ("complete", "default_complete")
REAL_DATA_MEASURES = ("shift", "margin", "gap", "longest")


def values_of(selection: Selection, column: str) -> list[Any]:
    """What `selection` takes of one column: all that the original has, unless it says otherwise.

    Examples
    --------
    >>> values_of({"method": ["rubin", "complete"]}, "method"), values_of({}, "n")
    (['mice_rubin', 'mixgb_rubin', 'complete'], [100, 250, 500])
    """
    given = selection.get(column, _WHOLE_DESIGN[column])
    listed = given if isinstance(given, list) else [given]
    return [value for name in listed for value in _SETS.get(name, [name])]


class Evidence:
    """Pools one scenario's rows of `replicates` and `benchmark`. What ran in part gives None."""

    def __init__(self, replicates: pd.DataFrame, benchmark: pd.DataFrame) -> None:
        self._simulated = dict(list(replicates.groupby(_SIMULATION_KEYS, observed=True)))
        self._real = dict(list(benchmark.groupby(["dataset", "method"], observed=True)))

    def measure(
        self, measure: str, selection: Selection, minus: Selection | None = None
    ) -> Estimate | None:
        """A column of `replicates`, or one of `REAL_DATA_MEASURES`, averaged over `selection`.

        `minus` names what differs in a second selection, whose average is subtracted.
        """
        selections = [selection, {**selection, **minus}] if minus else [selection]
        if measure in REAL_DATA_MEASURES:
            return self._on_real_data(measure, selections)
        sides = [_parts(self._simulated, _simulation_keys(side)) for side in selections]
        if not all(sides):
            return None
        pool: Any = paired_difference if minus else mean_over_cells
        estimate = pool(*(pd.concat(parts) for parts in sides), measure)
        return None if math.isnan(estimate.value) else estimate

    def _on_real_data(self, measure: str, selections: list[Selection]) -> Estimate | None:
        """The errors add up, as if perfectly correlated: the table does not say how they are."""
        value, error, repeats = 0.0, 0.0, []
        for sign, side in zip((1, -1), selections, strict=False):
            keys = product(values_of(side, "dataset"), values_of(side, "method"))
            parts = _parts(self._real, keys)
            if not parts:
                return None
            for rows in parts:
                part_value, part_error = _over_features(measure, rows)
                value += sign * part_value / len(parts)
                error += part_error / len(parts)
                repeats.append(int(rows.repeats.min()))
        return Estimate(value, error, min(repeats))


def _simulation_keys(selection: Selection) -> Iterable[tuple[Any, ...]]:
    keys = product(*(values_of(selection, column) for column in _SIMULATION_KEYS))
    return dict.fromkeys(
        (key[0], "none", 0.0, *key[3:]) if key[0] in _ON_COMPLETE_DATA else key for key in keys
    )


def _parts(table: Mapping[Any, pd.DataFrame], keys: Iterable[Any]) -> list[pd.DataFrame]:
    """The rows of every key, or nothing if one is absent."""
    keys = list(keys)
    return [table[key] for key in keys] if all(key in table for key in keys) else []


def _over_features(measure: str, rows: pd.DataFrame) -> tuple[float, float]:
    """A value and its error, in lengths of the interval from complete data, (-0.5, 0.5)."""
    distance, half = rows["shift"].abs(), rows.std_length / 2
    limit_error = rows.shift_mcse + rows.std_length_mcse / 2
    if measure == "shift":  # how far the centres move
        return distance.mean(), rows.shift_mcse.mean()
    if measure == "margin":  # by how much the intervals enclose the complete data's
        return (half - 0.5 - distance).mean(), limit_error.mean()
    if measure == "gap":  # the widest space between an interval and the complete data's
        gap = distance - half - 0.5
        return gap.max(), limit_error[gap.idxmax()]
    return rows.std_length.max(), rows.std_length_mcse[rows.std_length.idxmax()]
