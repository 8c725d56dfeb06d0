"""Rows that share a label: how they are numbered, and how alike they are."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from vimpci.tables.column import Column

_BY_CHANCE = 1e-3
_NESTED = 0.9  # of the rows
_STRONG_TREND = 0.3  # of the variance within units


def likeness_within(units: np.ndarray, column: Column) -> float:
    """The intraclass correlation of the ranks, or of a common level; 0 if it may be chance."""
    seen = ~np.isnan(column.values)
    units, values = numbered(units[seen]), column.values[seen]
    if not column.n_levels:
        return _intraclass(units, pd.Series(values).rank().to_numpy())
    commonest = np.argsort(-np.bincount(values.astype(np.int64)), kind="stable")[:3]
    return max(_intraclass(units, 1.0 * (values == level)) for level in commonest)


def likeness_beyond_trend(units: np.ndarray, target: Column, columns: Sequence[Column]) -> float:
    """The same, without the column that best explains how the target changes within a unit.

    Growth can make an animal's weights differ more than those of different animals do.
    """

    def centred(values: np.ndarray) -> np.ndarray:
        return values - (np.bincount(units, values) / np.bincount(units))[units]

    changes = centred(ranks := _ranks(target))
    most, residuals = _STRONG_TREND * (changes @ changes), None
    for trend in (_ranks(column) for column in columns if not column.n_levels):
        steps = centred(trend)
        slope = changes @ steps / max(steps @ steps, 1e-9)
        if (explained := slope * (changes @ steps)) > most:
            most, residuals = explained, ranks - slope * trend
    return 0.0 if residuals is None else _intraclass(units, residuals)


def are_opposed(units: np.ndarray, target: Column) -> bool:
    """Whether the target differs more within units than chance would, as in matched pairs."""
    return _f_test(units, _ranks(target))[1] > 1 - _BY_CHANCE


def homes_of(inner: np.ndarray, outer: np.ndarray) -> np.ndarray | None:
    """The `outer` unit of each `inner` one, if they are nested but for a few moves and slips."""
    rows = pd.DataFrame({"inner": inner, "outer": outer, "size": np.bincount(outer)[outer]})
    # In a tie, a label beats a blank, which is a unit of one row.
    pairs = rows.value_counts().reset_index().sort_values(["inner", "count", "size"])
    homes = pairs.drop_duplicates("inner", keep="last")["outer"].to_numpy()
    return numbered(homes) if np.mean(homes[inner] == outer) >= _NESTED else None


def are_alike_at_home(inner: np.ndarray, homes: np.ndarray, target: Column) -> bool:
    """Whether the `inner` units that share a home are alike in their mean target."""
    return _intraclass(homes, np.bincount(inner, _ranks(target)) / np.bincount(inner)) > 0


def _ranks(column: Column) -> np.ndarray:
    """From 0 to 1, with missing cells in the middle."""
    return pd.Series(column.values).rank(pct=True).fillna(0.5).to_numpy()


def _intraclass(units: np.ndarray, values: np.ndarray) -> float:
    ratio, p_value = _f_test(units, values)
    return (ratio - 1) / (ratio - 1 + np.bincount(units).mean()) if p_value < _BY_CHANCE else 0.0


def _f_test(units: np.ndarray, values: np.ndarray) -> tuple[float, float]:
    sizes, values = np.bincount(units), values - values.mean()
    freedom = len(sizes) - 1, len(values) - len(sizes)
    if min(freedom) < 1:
        return np.nan, np.nan
    between = np.sum(np.bincount(units, values) ** 2 / sizes)
    ratio = between / freedom[0] / (max(values @ values - between, 1e-9) / freedom[1])
    return float(ratio), float(fdtrc(*freedom, ratio))


def holds_labels(column: Column) -> bool:
    values = column.observed
    return column.kind == "category" or (column.kind == "number" and (values % 1 == 0).all())


def numbered(labels: np.ndarray) -> np.ndarray:
    """Codes from 0. A row without a label is a unit of its own."""
    codes = pd.factorize(labels)[0]
    return pd.factorize(np.where(codes < 0, -1 - np.arange(len(codes)), codes))[0]


def once_each(units: np.ndarray, moments: np.ndarray) -> bool:
    """Whether a unit hardly ever has a time twice, though chance would often give it that."""
    n_rows = len(units)
    of_units, of_times = np.bincount(units), np.bincount(moments)
    by_chance = of_units @ (of_units - 1) * (of_times @ (of_times - 1.0)) / (2 * n_rows**2)
    n_twice = n_rows - len(pd.unique(units * n_rows + moments))
    return bool(n_twice + 1 < min(by_chance, n_rows / 2) / 10)
