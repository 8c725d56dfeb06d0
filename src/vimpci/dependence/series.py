"""Rows that resemble their neighbours in time, or in the file.

A forest finds a row's neighbours by any feature that changes slowly, and so predicts a target that
does too. Mere order must not count, such as that of a file sorted by its target or by a feature. So
the test is whether the next row is more alike than one further on, beyond any smooth trend.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from vimpci.dependence.columns import tells_time
from vimpci.dependence.units import holds_labels, numbered, once_each
from vimpci.tables.column import Column

_FEWEST_ROWS = 45
_FURTHER_ON = 1 / 30  # of the rows
_SHORTEST_RUN = 6  # rows; shorter runs of one value leave nothing further on to compare with
_LEAST_LIKENESS, _STANDARD_ERRORS = 0.2, 5
_CLEAR_LIKENESS = 0.6  # where the target only grows, so that all rests on the features
_MOST_PERSISTENCE = 0.75  # nearly every random walk has more
_MOST_TIMES, _FEWEST_MOMENTS = 3, 30
_N_LAGS = 6
_MOST_PAIRS = 20_000  # for each lag
_SORTED = 0.9  # the share of its steps that a sorted column takes one way


class Series(NamedTuple):
    """An order in which rows depend on their neighbours."""

    time: Column | None  # what orders the rows, if not the file
    places: np.ndarray  # each row's place in that order
    places_in_time: np.ndarray  # these differ if several stations share their days
    wanders: bool  # whether the target and some feature drift as slowly as a random walk


def find_series(
    target: Column, features: Sequence[Column], left_out: Sequence[Column]
) -> Series | None:
    """The first order in which the target, and a feature or a time, resemble their neighbours."""
    n_rows = len(target.values)
    if n_rows < _FEWEST_ROWS:
        return None
    times = [column for column in (*features, *left_out) if tells_time(column)]
    others = [column for column in features if not any(column is time for time in times)]
    side_by_side = _side_by_side(times, [*others, *left_out])
    for time, order in _orders(times, side_by_side, n_rows):
        whole = _Neighbours(order, np.zeros(n_rows))
        only_grows = _is_sorted(np.diff(target.values[order]))
        if only_grows and len(pd.unique(target.values)) < n_rows / 2:
            continue  # sorted by class
        if not only_grows and not whole.are_alike(target):
            continue
        sortable = [*others, *times] if time or only_grows else [target, *others, *times]
        keys, runs = _sort_keys(sortable, order)
        neighbours, key_ids = _Neighbours(order, runs), set(map(id, keys))
        if not only_grows and (id(target) in key_ids or not neighbours.are_alike(target)):
            continue
        least = _CLEAR_LIKENESS if only_grows else _LEAST_LIKENESS
        free = (c for c in others if id(c) not in key_ids and not _is_formula(c.values[order]))
        slow = [column for column in free if neighbours.are_alike(column, least)]
        has_clock = time is not None or any(map(tells_time, keys))
        if slow or (has_clock and not only_grows):
            wanders = whole.wander(target) and any(map(whole.wander, slow))
            by_time = np.argsort(side_by_side[0].values, kind="stable") if side_by_side else order
            return Series(time, np.argsort(order), np.argsort(by_time), wanders)
    return None


def _orders(
    times: list[Column], side_by_side: tuple[Column, np.ndarray] | None, n_rows: int
) -> Iterator[tuple[Column | None, np.ndarray]]:
    """As the table has them; by each column of many times; by time within each station."""
    yield None, np.arange(n_rows)
    shuffle = np.random.default_rng(0).permutation(n_rows)  # ties must not keep the table's order
    for time in islice((c for c in times if _is_fine(c, n_rows)), _MOST_TIMES):
        yield time, np.lexsort([shuffle, time.values])
    if side_by_side:
        time, stations = side_by_side
        yield time, np.lexsort([time.values, stations])


def _side_by_side(times: list[Column], others: list[Column]) -> tuple[Column, np.ndarray] | None:
    """A time, and the labels of several long series that run through it."""
    for time in (c for c in times[:_MOST_TIMES] if not c.n_levels):
        moments, n_rows = numbered(time.values), len(time.values)
        if _FEWEST_MOMENTS <= moments.max() + 1 <= n_rows / 1.5:
            for units in (numbered(column.values) for column in others if holds_labels(column)):
                if units.max() < n_rows / _FEWEST_MOMENTS and once_each(units, moments):
                    return time, units
    return None


def _is_fine(time: Column, n_rows: int) -> bool:
    """A year that many rows share, such as that of birth, is a trait of theirs, and no order."""
    fewest = _FEWEST_MOMENTS if time.kind == "date" else max(_FEWEST_MOMENTS, n_rows / 4)
    return not time.n_levels and len(pd.unique(time.values)) >= fewest


def _is_sorted(steps: np.ndarray) -> bool:
    """Whether nearly all steps go one way, as in sorted files that were joined or added to."""
    up, down = np.sum(steps > 0), np.sum(steps < 0)
    return bool(max(up, down) > _SORTED * (up + down))


def _is_formula(values: np.ndarray) -> bool:
    """Whether many values hardly ever turn, as a smooth function of a sorted column does."""
    directions = np.sign(np.diff(values))
    directions = directions[np.abs(directions) == 1]
    return len(directions) > len(values) / 2 and np.mean(np.diff(directions) != 0) < 1 - _SORTED


def _sort_keys(columns: Sequence[Column], order: np.ndarray) -> tuple[list[Column], np.ndarray]:
    """The columns that the rows are sorted by, and the long runs of those that are no times."""
    keys: list[Column] = []
    within = np.ones(len(order) - 1, bool)  # for each step, whether it leaves all keys alone
    runs, splits_runs = np.zeros(len(order)), True
    while within.mean() > 0.3:
        steps = ((c, np.diff(c.values[order])) for c in columns)
        found = [(column, changes) for column, changes in steps if _is_sorted(changes[within])]
        if not found:
            break
        key, changes = min(found, key=lambda pair: np.count_nonzero(pair[1]))
        keys.append(key)
        restarts = within & (np.sign(changes) == -np.sign(np.nansum(np.sign(changes[within]))))
        if not tells_time(key):  # as where a second sorted file begins
            runs += np.append(0, np.cumsum(restarts))
        within &= changes == 0
        splits_runs &= not tells_time(key) and float(within.mean()) > 1 - 1 / _SHORTEST_RUN
        if splits_runs:
            runs = np.append(0.0, np.cumsum(~within))
    return keys, runs


class _Neighbours:
    """Compares the ranks of rows that lie some places apart in `order`, and in the same run."""

    def __init__(self, order: np.ndarray, runs: np.ndarray) -> None:
        self._order, self._runs = order, runs
        self._reach = max(2, len(order) * min(_FURTHER_ON, 1 / (6 * (runs[-1] + 1))))

    def are_alike(self, column: Column, least: float = _LEAST_LIKENESS) -> bool:
        """Whether a row is clearly nearer to its neighbours' mean than to further rows'."""
        values, curvature = self._values(column), (1, -2, 1)
        near = self._roughness(column, values, curvature, 1, 1)
        far = self._roughness(column, values, curvature, self._reach, 2 * self._reach)
        least = max(least, _STANDARD_ERRORS / np.sqrt(np.isfinite(values).sum() + 1))
        return bool(near < far * (1 - least))

    def wander(self, column: Column) -> bool:
        """Whether the autocorrelation keeps most of its first value out to the further rows."""
        values, step = self._values(column), (1, -1)
        apart = self._roughness(column, np.random.default_rng(0).permutation(values), step, 1, 2)
        first = apart - self._roughness(column, values, step, 1, 1)
        mean = apart - self._roughness(column, values, step, 1, self._reach)
        return bool(mean > _MOST_PERSISTENCE * first)

    def _values(self, column: Column) -> np.ndarray:
        return pd.Series(column.values[self._order]).rank().to_numpy()

    def _roughness(
        self, column: Column, values: np.ndarray, weights: tuple, first: float, last: float
    ) -> float:
        """The mean square of a weighted sum of rows, at lags from `first` to `last`.

        Levels have no sums, so for them it is the share of rows that differ from the next.
        """
        weights, parts = (1, -1) if column.n_levels else weights, []
        for lag in np.unique(np.linspace(first, last, _N_LAGS).astype(np.int64)):
            span = lag * (len(weights) - 1)
            at = np.arange(0, len(values) - span, len(values) // _MOST_PAIRS + 1)
            at = at[self._runs[at + span] == self._runs[at]]
            parts.append(np.dot(weights, [values[at + k * lag] for k in range(len(weights))]))
        gaps = np.concatenate(parts)
        gaps = gaps[np.isfinite(gaps)]
        return float(np.mean(gaps != 0 if column.n_levels else gaps**2)) if gaps.size else np.nan
