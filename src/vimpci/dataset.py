"""The typed arrays that the engine works on."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from vimpci.task import Task


@dataclass(frozen=True)
class Dataset:
    """Features, which may have holes, and a complete target.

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
        Each row's place in time, if the rows form a series. Its clusters are then stretches of it.
    """

    X: np.ndarray
    y: np.ndarray
    n_levels: np.ndarray
    n_classes: int = 0
    clusters: np.ndarray | None = None
    places: np.ndarray | None = None

    @classmethod
    def numeric(cls, X: np.ndarray, y: np.ndarray) -> "Dataset":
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

    def completed(self, cells: np.ndarray) -> "Dataset":
        """A copy with `cells` in its holes, in the order of ``X[missing]`` (row by row)."""
        X = self.X.copy()
        X[self.missing] = cells
        return replace(self, X=X)

    def rows(self, index: np.ndarray) -> "Dataset":
        """The given rows alone, with their clusters numbered afresh."""
        clusters = self.clusters
        if clusters is not None:
            clusters = np.unique(clusters[index], return_inverse=True)[1]
        places = None if self.places is None else self.places[index]
        return replace(self, X=self.X[index], y=self.y[index], clusters=clusters, places=places)
