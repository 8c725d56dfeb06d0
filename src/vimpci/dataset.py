"""The typed arrays that the engine works on."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from vimpci.task import Task

_BY_ROW = ("X", "y", "clusters", "places", "weights", "censored")


@dataclass(frozen=True)
class Dataset:
    """Features, which may have holes, and a target, which may be censored.

    Attributes
    ----------
    X : float64 ndarray of shape (n_rows, n_features), C order
        NaN marks a missing cell. An unordered categorical feature holds codes 0, 1, ...
    y : float64 ndarray of shape (n_rows,)
        Values, or class codes 0, 1, ...
    n_levels : int64 ndarray of shape (n_features,)
        The number of levels of each unordered categorical feature; 0 for an ordered feature
        (numbers, dates, booleans, ordered categories).
    n_classes : int
        0 for regression.
    clusters : int64 ndarray of shape (n_rows,), or None
        Codes 0, 1, ... of the groups of rows that depend on each other.
    places : int64 ndarray of shape (n_rows,), or None
        Each row's place in a series, if the rows form one. Its clusters are then stretches of time.
    weights : float64 ndarray of shape (n_rows,), or None
        Sampling weights: positive, and not all equal.
    censored : bool ndarray of shape (n_rows,), or None
        The rows whose target is only known to lie above `y`. Some other row's does.
    """

    X: np.ndarray
    y: np.ndarray
    n_levels: np.ndarray
    n_classes: int = 0
    clusters: np.ndarray | None = None
    places: np.ndarray | None = None
    weights: np.ndarray | None = None
    censored: np.ndarray | None = None

    @classmethod
    def numeric(cls, X: np.ndarray, y: np.ndarray) -> Dataset:
        """A regression on numeric features."""
        X = np.ascontiguousarray(X, dtype=np.float64)
        return cls(X, np.ascontiguousarray(y, dtype=np.float64), np.zeros(X.shape[1], np.int64))

    @property
    def task(self) -> Task:
        return Task.of(self.n_classes)

    @cached_property
    def missing(self) -> np.ndarray:
        """The mask of missing cells."""
        return np.isnan(self.X)

    @property
    def n_unknown(self) -> int:
        """The missing cells and the censored targets."""
        n_censored = 0 if self.censored is None else np.count_nonzero(self.censored)
        return int(np.count_nonzero(self.missing) + n_censored)

    def completed(self, cells: np.ndarray) -> Dataset:
        """A copy with `cells` in its holes, in the order of ``X[missing]`` (row by row).

        Any censored targets follow them.
        """
        X, y, n_missing = self.X.copy(), self.y, len(cells)
        if self.censored is not None:
            y, n_missing = y.copy(), int(self.missing.sum())
            y[self.censored] = cells[n_missing:]
        X[self.missing] = cells[:n_missing]
        return replace(self, X=X, y=y, censored=None)

    def unknowns_in(self, other: Dataset) -> np.ndarray:
        """The `cells` that complete this data set to `other`."""
        return np.append(
            other.X[self.missing], [] if self.censored is None else other.y[self.censored]
        )

    def with_feature(self, column: np.ndarray) -> Dataset:
        """A copy with one more ordered feature, as the last."""
        X, n_levels = np.column_stack([self.X, column]), np.append(self.n_levels, 0)
        return replace(self, X=X, n_levels=n_levels)

    def rows(self, index: np.ndarray) -> Dataset:
        """The given rows alone, with their clusters numbered afresh."""
        by_row = {name: getattr(self, name) for name in _BY_ROW}
        chosen = {name: values[index] for name, values in by_row.items() if values is not None}
        if self.clusters is not None:
            chosen["clusters"] = np.unique(chosen["clusters"], return_inverse=True)[1]
        return replace(self, **chosen)


def effective_rows(weights: np.ndarray) -> float:
    """Kish's effective sample size."""
    return float(weights.sum() ** 2 / np.sum(weights**2))
