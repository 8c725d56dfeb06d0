"""Rows that repeat far beyond chance: after oversampling, a bad join or stacking imputations."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.special import gammainc

_BEYOND_CHANCE = 2  # times the rows that other rows lead one to expect of a pattern
_FEWEST_ORIGINALS = 5
_FEWEST_COPIED = 0.02  # of the rows; fewer copies move no importance
_FEWEST_LINKED = 0.25  # likewise for near copies, of which real tables have some
_COPIED_CELLS = 0.7  # the share of a near copy's cells that is taken to be the original's
_LINK_ODDS = 5  # the log odds that link two rows, beyond those against any one pair
_SEARCHES, _TRIAL_SEARCHES = 24, 6
_TRIAL_PAIRS = 1_000
_CELLS_PER_STEP = 1 << 22


def as_codes(X: np.ndarray) -> np.ndarray:
    """Each column's distinct values numbered from 1, and missing cells 0."""
    codes = np.empty(X.shape, np.int32, order="F")
    for j, column in enumerate(X.T):
        codes[:, j] = pd.factorize(column)[0] + 1
    return codes


def exact_copies(codes: np.ndarray) -> np.ndarray | None:
    """A label for each row that equal features share, if whole rows repeat beyond chance.

    The last column is the target. Rows that differ in it alone stay together, or each would be
    predicted by its opposite.
    """
    n_rows, n_columns = codes.shape
    multipliers = _multipliers(n_columns)
    hashes = _hashed(codes, range(n_columns), multipliers)
    patterns = pd.factorize(hashes)[0]
    counts = np.bincount(patterns)
    if n_rows - len(counts) < _FEWEST_COPIED * n_rows:
        return None
    repeated = np.flatnonzero(counts > 1)
    rows, counts = np.unique(patterns, return_index=True)[1][repeated], counts[repeated]
    expected = _expected_rows(codes, hashes, rows, counts)
    is_copied = gammainc(counts - 1, _BEYOND_CHANCE * expected) < 0.02  # a Poisson tail
    # A few patterns, such as all answers "never", are common in any questionnaire.
    if is_copied.sum() < max(_FEWEST_ORIGINALS, len(repeated) / 3):
        return None
    labels = pd.factorize(hashes - _hashed(codes, [n_columns - 1], multipliers))[0]
    is_experiment = labels.max() < patterns.max() / 2  # its few settings give many results
    return None if is_experiment else labels


def _expected_rows(
    codes: np.ndarray, hashes: np.ndarray, rows: np.ndarray, counts: np.ndarray
) -> np.ndarray:
    """How many other rows would equal each of `rows` by chance, judging by those that differ."""
    n_distinct, multipliers, needed = len(pd.unique(hashes)), _multipliers(codes.shape[1]), []
    for j in range(codes.shape[1]):  # a column that others fix, such as a last dummy, adds nothing
        without = hashes - _hashed(codes, [j], multipliers)
        if len(pd.unique(without)) == n_distinct:
            hashes = without
        else:
            needed.append(j)
    if_independent, if_related = np.full(len(rows), float(len(codes))), np.zeros(len(rows))
    for j in needed:
        n_agreeing = _count_equal(codes[:, j])[rows] - counts
        if_independent *= n_agreeing / (len(codes) - counts)
        # Related columns agree together. Rows that differ in this column alone show how often.
        n_near = _count_equal(hashes - _hashed(codes, [j], multipliers))[rows] - counts
        odds = n_agreeing / np.maximum(len(codes) - counts - n_agreeing, 1)
        if_related = np.maximum(if_related, n_near * odds)
    return np.maximum(if_independent, if_related)


def near_copies(codes: np.ndarray) -> np.ndarray | None:
    """A label for each row that near copies share, if many rows have one.

    This is record linkage (Fellegi & Sunter, 1969): agreeing on a rare value is evidence of a copy.
    Candidates are rows that agree in a few random columns.
    """
    n_rows, n_columns = codes.shape
    rng, evidence = np.random.default_rng(0), _Evidence(codes)
    multipliers = _multipliers(n_columns)
    rarity = -np.log([(_pairs(column) + 1) / (n_rows * (n_rows - 1) / 2 + 1) for column in codes.T])
    links = [np.empty((2, 0), np.int64)]
    for search in range(_SEARCHES):
        if search == _TRIAL_SEARCHES and np.hstack(links).shape[1] < _FEWEST_LINKED * n_rows / 8:
            return None
        columns = rng.permutation(n_columns)
        columns = columns[: np.searchsorted(np.cumsum(rarity[columns]), np.log(n_rows / 5)) + 1]
        hashes = _hashed(codes, columns, multipliers)
        order = np.argsort(hashes, kind="stable")
        pairs = np.array([order[:-1], order[1:]])[:, hashes[order[:-1]] == hashes[order[1:]]]
        if evidence.links(pairs[:, :: pairs.shape[1] // _TRIAL_PAIRS + 1]).size:
            links.append(evidence.links(pairs))
    labels = linked(np.hstack(links), n_rows)
    # A large group is a common pattern of related columns, and no record with its copies.
    sizes = np.bincount(labels)[labels]
    is_linked = (sizes > 1) & (sizes <= n_rows / 15)
    if is_linked.mean() < max(_FEWEST_LINKED, (sizes > 1).mean() * 0.9):
        return None
    return pd.factorize(np.where(is_linked, labels, n_rows + np.arange(n_rows)))[0]


def linked(links: np.ndarray, n_items: int) -> np.ndarray:
    """A label for each item that all share which `links`, of shape (2, n_links), connect."""
    graph = coo_array((np.ones(links.shape[1]), tuple(links)), shape=(n_items, n_items))
    return connected_components(graph, directed=False)[1]


class _Evidence:
    """The log likelihood ratio that one row is a near copy of another."""

    def __init__(self, codes: np.ndarray) -> None:
        counts = [np.bincount(column) for column in codes.T]
        chances = np.maximum(np.concatenate(counts) - 1, 1) / (len(codes) - 1)
        self._codes, self._starts = codes, np.cumsum([0, *map(len, counts[:-1])])
        self._agreement = np.log(_COPIED_CELLS / chances + 1 - _COPIED_CELLS)
        self._agreement[self._starts] = 0  # holes come in patterns, copies or not

    def links(self, pairs: np.ndarray) -> np.ndarray:
        """Those of the pairs, of shape (2, n_pairs), that are near copies."""
        n_steps = pairs.shape[1] * self._codes.shape[1] // _CELLS_PER_STEP + 1
        return np.hstack([self._linked(part) for part in np.array_split(pairs, n_steps, axis=1)])

    def _linked(self, pairs: np.ndarray) -> np.ndarray:
        a, b = self._codes[pairs]
        against = np.log(1 - _COPIED_CELLS) * ((a > 0) & (b > 0))
        odds = np.where(a == b, self._agreement[self._starts + a], against).sum(axis=1)
        return pairs[:, odds > np.log(len(self._codes)) + _LINK_ODDS]


def _multipliers(n_columns: int) -> np.ndarray:
    return np.random.default_rng(0).integers(0, 2**64, n_columns, np.uint64) | np.uint64(1)


def _hashed(codes: np.ndarray, columns: Iterable[int], multipliers: np.ndarray) -> np.ndarray:
    """A number for each row that is equal where these columns are; columns add up."""
    hashes = np.zeros(len(codes), np.uint64)
    for j in columns:
        hashes += codes[:, j].astype(np.uint64) * multipliers[j]
    return hashes


def _count_equal(values: np.ndarray) -> np.ndarray:
    """For each of `values`, how often it occurs."""
    labels = pd.factorize(values)[0]
    return np.bincount(labels)[labels]


def _pairs(values: np.ndarray) -> int:
    """The number of pairs of equal values."""
    return int(np.sum(_count_equal(values) - 1)) // 2
