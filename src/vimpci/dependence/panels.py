"""Columns that name the patient, firm or country whose measurements repeat."""

import re
from collections.abc import Hashable, Iterator
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from vimpci.dataset import Dataset
from vimpci.dependence.repeats import linked
from vimpci.tables.column import Column
from vimpci.tables.identifiers import name_words, named_like_identifier
from vimpci.tables.table import Table
from vimpci.task import Task

_TIME = re.compile(
    r"\b(date|datetime|timestamp|time|t|year|yr|quarter|month|week|day|period|wave|visit|session"
    r"|occasion|round|trial)\b"
)
_UNIT = re.compile(r"(subj|person|individual|pid|id ?code|household|hh ?id|family)( (no|nr|code))?")
_POSTAL = re.compile(r"\b(zip|zipcode|postal)\b")
_FEWEST_UNITS = 15
_FEWEST_REPEATS = 0.1  # of the rows
_MOST_TIMES = 10
_MOST_MEASUREMENTS = 20
_LARGEST_UNIT = 20  # rows on average, for units without a name
_SLACK = 1.25  # two units may share a rounded value
_BY_CHANCE = 1e-3


def tells_time(column: Column) -> bool:
    """Whether the column holds dates, or its name says that it counts time."""
    return column.kind == "date" or bool(_TIME.search(name_words(column.name)))


def find_panel(table: Table) -> tuple[Hashable, np.ndarray] | None:
    """The name of a column of units whose rows are alike in the target, and each row's unit.

    It is named like an identifier, or holds labels that occur once at each time. A column that was
    dropped still counts, and one that the user declared to be a feature does not.
    """
    times = [column.values for column in table.features if tells_time(column)][:_MOST_TIMES]
    for name, units, holds_labels in _candidates(table):
        n_rows, n_units = len(units), int(units.max()) + 1
        if n_units < _FEWEST_UNITS or n_rows - n_units < _FEWEST_REPEATS * n_rows:
            continue
        is_key = _names_units(name) or (holds_labels and any(_once_each(units, t) for t in times))
        if is_key and shares_target(units, table.dataset):
            return name, units
    return None


def find_unnamed_panel(table: Table) -> tuple[Hashable, np.ndarray] | None:
    """Likewise from two measurements that always repeat together, and not by a smooth formula."""
    n_rows, data = len(table.rows), table.dataset
    repeating: list[Column] = []
    for column in table.features:
        if column.kind == "number" and len(repeating) < _MOST_MEASUREMENTS:
            n_values, n_observed = len(pd.unique(column.observed)), len(column.observed)
            if max(_FEWEST_UNITS, n_rows / _LARGEST_UNIT) <= n_values < n_observed / 1.5:
                repeating.append(column)
    for first, second in combinations(repeating, 2):
        both = pd.DataFrame({"a": first.values, "b": second.values}).dropna()
        pairs = both.drop_duplicates().sort_values(["a", "b"])
        if len(pairs) < len(both) / 1.5 and len(pairs) < _SLACK * pairs.nunique().min():
            ranks = pairs["b"].rank().to_numpy()
            if np.mean(np.diff(ranks) ** 2) > ranks.var() / 2:  # a shuffle gives twice the variance
                ends = [_numbered(first.values), n_rows + _numbered(second.values)]
                units = _numbered(linked(np.array(ends), 2 * n_rows)[ends[0]])
                if shares_target(units, data):
                    return first.name, units
    return None


def shares_target(units: np.ndarray, data: Dataset) -> bool:
    """Whether the target is more alike within units than chance allows."""
    if data.task is Task.REGRESSION:
        return _differs_between(units, data.y)
    commonest = np.argsort(-np.bincount(data.y.astype(np.int64)), kind="stable")[:3]
    return any(_differs_between(units, 1.0 * (data.y == label)) for label in commonest)


def _differs_between(units: np.ndarray, y: np.ndarray) -> bool:
    """An F test on ranks."""
    ranks, sizes = pd.Series(y).rank().to_numpy(), np.bincount(units)
    ranks = ranks - ranks.mean()
    between = np.sum(np.bincount(units, ranks) ** 2 / sizes)
    within, freedom = max(ranks @ ranks - between, 1e-9), (len(sizes) - 1, len(y) - len(sizes))
    return bool(fdtrc(*freedom, between / freedom[0] / (within / freedom[1])) < _BY_CHANCE)


def _candidates(table: Table) -> Iterator[tuple[Hashable, np.ndarray, bool]]:
    declared = table.rules.categorical | table.rules.kept_columns
    for column in table.features:
        holds_labels = column.kind == "category" and not tells_time(column)
        if column.name not in declared and (holds_labels or _names_units(column.name)):
            yield column.name, _numbered(column.values), holds_labels
    for name, reason in table.left_out.items():
        if reason in ("dropped on request", "identifier"):
            cells = table.frame[name].iloc[table.rows]
            yield name, _numbered(cells.astype(str).where(cells.notna())), True


def _names_units(name: Hashable) -> bool:
    words = name_words(name)
    if isinstance(name, int) or not words or _POSTAL.search(words):
        return False
    return named_like_identifier(name) or bool(_UNIT.fullmatch(words))


def _numbered(labels: np.ndarray | pd.Series) -> np.ndarray:
    """Codes from 0. A row without a label is a unit of its own."""
    codes = pd.factorize(labels)[0]
    return pd.factorize(np.where(codes < 0, -1 - np.arange(len(codes)), codes))[0]


def _once_each(units: np.ndarray, times: np.ndarray) -> bool:
    """Whether a unit hardly ever has a time twice, though chance would often give it that."""
    moments, n_rows = _numbered(times), len(units)
    of_units, of_times = (np.bincount(codes) for codes in (units, moments))
    by_chance = of_units @ (of_units - 1) * (of_times @ (of_times - 1.0)) / (2 * n_rows**2)
    n_twice = n_rows - len(pd.unique(units * n_rows + moments))
    return bool(n_twice + 1 < min(by_chance, n_rows / 2) / 10)
