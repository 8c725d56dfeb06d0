"""Data whose target has holes too, which an imputer fills like those of any column."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vimpci.dataset import Dataset


def with_target_as_column(data: Dataset) -> Dataset:
    """The target becomes the last feature, and a constant, which predicts nothing, its stand-in."""
    table, n_levels = np.column_stack([data.X, data.y]), np.append(data.n_levels, data.n_classes)
    return Dataset(table, np.zeros_like(data.y), n_levels, clusters=data.clusters)


@dataclass(frozen=True)
class IncompleteTarget(Dataset):
    """Its holes and their cells are in the order of `with_target_as_column`.

    Examples
    --------
    >>> data = IncompleteTarget.numeric([[1.0], [np.nan]], [np.nan, 4.0])
    >>> whole = data.completed(np.array([2.0, 3.0]))
    >>> whole.X.tolist(), whole.y.tolist()
    ([[1.0], [3.0]], [2.0, 4.0])
    """

    @cached_property
    def missing(self) -> np.ndarray:
        """The mask of missing cells, with one more column for the target."""
        return with_target_as_column(self).missing

    def completed(self, cells: np.ndarray) -> Dataset:
        """An ordinary data set, with `cells` in the holes of features and target."""
        table = with_target_as_column(self).completed(cells).X
        X, y = table[:, :-1].copy(), table[:, -1].copy()
        return Dataset(X, y, self.n_levels, self.n_classes, self.clusters)
