"""Columns that name the patient, firm or country whose measurements repeat.

They matter if the target is alike within a unit and some feature is too. A tree then recognises
the unit by that feature.
"""

from collections.abc import Hashable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from vimpci.dependence.columns import names_groups, names_individuals, tells_time
from vimpci.dependence.repeats import linked
from vimpci.tables.column import Column
from vimpci.tables.table import Table

_FEWEST_UNITS, _FEWEST_UNNAMED_UNITS = 6, 15
_FEWEST_REPEATS = 0.1  # of the rows
_MOST_TIMES, _MOST_MEASUREMENTS, _MOST_FEATURES = 10, 20, 200
_LARGEST_UNIT = 20  # rows on average, for units without a name
_SLACK = 1.25  # two units may share a rounded value
_BY_CHANCE = 1e-3
_STRONGLY_ALIKE = 0.3  # the intraclass correlation of a feature, where the key is less plain


class Panel(NamedTuple):
    """Each row's unit, and the columns that show it: a key, or two measurements."""

    units: np.ndarray
    names: tuple[Hashable, ...]


def find_panel(table: Table, left_out: Sequence[Column]) -> Panel | None:
    """The key within which the target is most alike.

    A key is named like one, or its values occur once at each time. A column that was dropped
    still counts, and one that the user declared to be a feature does not.
    """
    assert table.target is not None
    columns, declared = (
        [*table.features, *left_out],
        table.rules.categorical | table.rules.kept_columns,
    )
    times = [column for column in columns if tells_time(column)]
    moments = [_numbered(time.values) for time in times[:_MOST_TIMES]]
    others = declared | {time.name for time in times}
    found = []
    for key in (c for c in columns if c.name not in others and _holds_labels(c)):
        is_plain, is_usual = names_individuals(key.name), names_groups(key.name)
        if not (is_plain or is_usual or moments):
            continue
        units = _numbered(key.values)
        if not _FEWEST_UNITS <= units.max() + 1 <= (1 - _FEWEST_REPEATS) * len(units):
            continue
        is_key = is_plain or (is_usual and units.max() + 1 >= _FEWEST_UNNAMED_UNITS)
        if not (is_key or any(_once_each(units, time) for time in moments)):
            continue
        likeness = likeness_within(units, table.target)
        features = [c for c in table.features if c is not key][:_MOST_FEATURES]
        least = 0 if is_plain else _STRONGLY_ALIKE
        if likeness and any(likeness_within(units, column) > least for column in features):
            found.append((likeness, Panel(units, (key.name,))))
    return max(found, key=lambda pair: pair[0])[1] if found else None


def find_unnamed_panel(table: Table) -> Panel | None:
    """Units from two measurements that always repeat together, and not by a smooth formula."""
    assert table.target is not None
    n_rows = len(table.rows)
    repeating: list[Column] = []
    for column in table.features:
        if column.kind == "number" and len(repeating) < _MOST_MEASUREMENTS:
            n_values, n_observed = len(pd.unique(column.observed)), len(column.observed)
            if max(_FEWEST_UNNAMED_UNITS, n_rows / _LARGEST_UNIT) <= n_values < n_observed / 1.5:
                repeating.append(column)
    for first, second in combinations(repeating, 2):
        both = pd.DataFrame({"a": first.values, "b": second.values}).dropna()
        pairs = both.drop_duplicates().sort_values(["a", "b"])
        if len(pairs) < len(both) / 1.5 and len(pairs) < _SLACK * pairs.nunique().min():
            ranks = pairs["b"].rank().to_numpy()
            if np.mean(np.diff(ranks) ** 2) > ranks.var() / 2:  # a shuffle gives twice the variance
                ends = np.array([_numbered(first.values), n_rows + _numbered(second.values)])
                units = _numbered(linked(ends, 2 * n_rows)[ends[0]])
                if likeness_within(units, table.target):
                    return Panel(units, (first.name, second.name))
    return None


def likeness_within(units: np.ndarray, column: Column) -> float:
    """The intraclass correlation of the ranks, or of a common level; 0 if it may be chance."""
    seen = ~np.isnan(column.values)
    units, values = _numbered(units[seen]), column.values[seen]
    if not column.n_levels:
        return _intraclass(units, pd.Series(values).rank().to_numpy())
    commonest = np.argsort(-np.bincount(values.astype(np.int64)), kind="stable")[:3]
    return max(_intraclass(units, 1.0 * (values == level)) for level in commonest)


def _intraclass(units: np.ndarray, values: np.ndarray) -> float:
    sizes, values = np.bincount(units), values - values.mean()
    freedom = len(sizes) - 1, len(values) - len(sizes)
    if min(freedom) < 1:
        return 0.0
    between = np.sum(np.bincount(units, values) ** 2 / sizes)
    ratio = between / freedom[0] / (max(values @ values - between, 1e-9) / freedom[1])
    return (
        float((ratio - 1) / (ratio - 1 + sizes.mean()))
        if fdtrc(*freedom, ratio) < _BY_CHANCE
        else 0.0
    )


def _holds_labels(column: Column) -> bool:
    values = column.observed
    return column.kind == "category" or (column.kind == "number" and (values % 1 == 0).all())


def _numbered(labels: np.ndarray) -> np.ndarray:
    """Codes from 0. A row without a label is a unit of its own."""
    codes = pd.factorize(labels)[0]
    return pd.factorize(np.where(codes < 0, -1 - np.arange(len(codes)), codes))[0]


def _once_each(units: np.ndarray, moments: np.ndarray) -> bool:
    """Whether a unit hardly ever has a time twice, though chance would often give it that."""
    n_rows = len(units)
    of_units, of_times = np.bincount(units), np.bincount(moments)
    by_chance = of_units @ (of_units - 1) * (of_times @ (of_times - 1.0)) / (2 * n_rows**2)
    n_twice = n_rows - len(pd.unique(units * n_rows + moments))
    return bool(n_twice + 1 < min(by_chance, n_rows / 2) / 10)
