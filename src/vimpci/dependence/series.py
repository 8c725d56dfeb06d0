"""Rows that resemble their neighbours in time, or in the file.

A forest finds a row's neighbours by any feature that changes slowly, and so predicts a target that
does too. Mere order must not count, such as that of a file sorted by its target or by a feature. So
the test is whether the next row is more alike than one a little further on.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from vimpci.dependence.panels import tells_time
from vimpci.tables.column import Column

_FEWEST_ROWS = 45
_FURTHER_ON = 1 / 30  # of the rows
_SHORTEST_RUN = 6  # rows; shorter runs of one value leave nothing further on to compare with
_LEAST_LIKENESS, _STANDARD_ERRORS = 0.15, 4
_MOST_PERSISTENCE = 0.75  # nearly every random walk has more
_MOST_TIMES, _MOST_KEYS = 3, 4
_N_LAGS = 6
_MOST_PAIRS = 20_000  # for each lag
_SORTED = 0.9  # the share of its steps that a sorted target takes one way


class Series(NamedTuple):
    """An order in which rows depend on their neighbours."""

    time: Column | None  # what orders the rows, if not the file
    places: np.ndarray  # each row's place in that order
    wanders: bool  # whether the target and some feature drift as slowly as a random walk


def find_series(features: Sequence[Column], target: Column) -> Series | None:
    """The first order in which the target, and a feature or a time, resemble their neighbours."""
    n_rows = len(target.values)
    if n_rows < _FEWEST_ROWS:
        return None
    for time, order in _orders(features, target):
        if not _Neighbours(order, np.zeros(n_rows)).are_alike(target):
            continue
        keys, runs = _sort_keys(features if time else [target, *features], order)
        neighbours, key_ids = _Neighbours(order, runs), set(map(id, keys))
        if id(target) in key_ids or not neighbours.are_alike(target):
            continue
        others = [c for c in features if id(c) not in key_ids and not tells_time(c)]
        slow = [column for column in others if neighbours.are_alike(column)]
        if slow or time or any(map(tells_time, keys)):
            wanders = neighbours.wander(target) and any(map(neighbours.wander, slow))
            return Series(time, np.argsort(order), wanders)
    return None


def _orders(
    features: Sequence[Column], target: Column
) -> Iterator[tuple[Column | None, np.ndarray]]:
    """By each column of times that seldom repeat, then as the table has them."""
    n_rows = len(target.values)
    times = (c for c in features if tells_time(c) and c.kind != "category")
    for time in [c for c in times if len(pd.unique(c.values)) > n_rows / 2][:_MOST_TIMES]:
        yield time, np.argsort(time.values, kind="stable")
    steps = np.diff(target.values)
    if steps.any() and 1 - _SORTED < np.mean(steps[steps != 0] > 0) < _SORTED:
        yield None, np.arange(n_rows)


def _sort_keys(columns: Sequence[Column], order: np.ndarray) -> tuple[list[Column], np.ndarray]:
    """The columns that the rows are sorted by, and the long runs of those that are no times."""
    keys: list[Column] = []
    within = np.ones(len(order) - 1, bool)  # for each step, whether it leaves all keys alone
    runs, splits_runs = np.zeros(len(order)), True
    while len(keys) < _MOST_KEYS and within.mean() > 0.3:
        steps = ((c, np.diff(c.values[order])) for c in columns)
        monotone = [(c, s) for c, s in steps if (s[within] > 0).any() != (s[within] < 0).any()]
        if not monotone:
            break
        key, changes = min(monotone, key=lambda found: np.count_nonzero(found[1]))
        keys.append(key)
        within &= changes == 0
        splits_runs &= not tells_time(key) and within.mean() > 1 - 1 / _SHORTEST_RUN
        if splits_runs:
            runs = np.append(0, np.cumsum(~within))
    return keys, runs


class _Neighbours:
    """Compares the ranks of rows that lie some places apart in `order`, and in the same run."""

    def __init__(self, order: np.ndarray, runs: np.ndarray) -> None:
        self._order, self._runs = order, runs
        self._reach = max(2, len(order) * min(_FURTHER_ON, 1 / (3 * (runs[-1] + 1))))

    def are_alike(self, column: Column) -> bool:
        """Whether neighbours differ clearly less than rows that lie further apart."""
        ranks = self._ranks(column)
        near = self._difference(column, ranks, 1, 1)
        far = self._difference(column, ranks, self._reach, 2 * self._reach)
        least = max(_LEAST_LIKENESS, _STANDARD_ERRORS / np.sqrt(np.isfinite(ranks).sum() + 1))
        return bool(near < far * (1 - least))

    def wander(self, column: Column) -> bool:
        """Whether the autocorrelation keeps most of its first value out to the further rows."""
        ranks = self._ranks(column)
        apart = self._difference(column, np.random.default_rng(0).permutation(ranks), 1, 2)
        first = apart - self._difference(column, ranks, 1, 1)
        mean = apart - self._difference(column, ranks, 1, self._reach)
        return bool(mean > _MOST_PERSISTENCE * first)

    def _ranks(self, column: Column) -> np.ndarray:
        return pd.Series(column.values[self._order]).rank().to_numpy()

    def _difference(self, column: Column, ranks: np.ndarray, first: float, last: float) -> float:
        """The mean squared difference over lags from `first` to `last`; for levels, of 0 or 1."""
        parts = []
        for lag in np.unique(np.linspace(first, last, _N_LAGS).astype(np.int64)):
            at = np.arange(0, len(ranks) - lag, len(ranks) // _MOST_PAIRS + 1)
            parts.append((ranks[at + lag] - ranks[at])[self._runs[at + lag] == self._runs[at]])
        gaps = np.concatenate(parts)
        gaps = gaps[np.isfinite(gaps)]
        return float(np.mean(gaps != 0 if column.n_levels else gaps**2)) if gaps.size else np.nan
