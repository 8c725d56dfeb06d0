"""An encoded table, and the way back from the engine's arrays to the caller's."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from vimpci.dataset import Dataset
from vimpci.errors import InputError
from vimpci.questions import Question
from vimpci.tables.column import Column
from vimpci.tables.frames import as_frame
from vimpci.tables.from_series import read_like
from vimpci.tables.rules import Rules, find_name
from vimpci.tables.ticks import TICK
from vimpci.wording import place, quoted, suggestion


@dataclass(frozen=True)
class Table:
    """A user's table as the engine sees it, and all that was decided on the way."""

    dataset: Dataset
    features: tuple[Column, ...]  # the columns of `dataset.X`
    target: Column | None
    rows: np.ndarray  # the positions in `frame` of the rows that are used
    left_out: dict[Hashable, str]  # the reason for each column that is not used
    notes: tuple[str, ...]  # sentences on what was converted, or may need a second look
    frame: pd.DataFrame  # the table as it was given
    rules: Rules  # how its cells were read
    constants: Sequence[Column]  # left out for having one value, which also fills their holes
    dependence: str = ""  # the evidence for clusters that were found, and not declared
    questions: tuple[Question, ...] = ()  # what a draft leaves open
    absent: tuple[tuple[Hashable, float], ...] = ()  # in `dataset`, these mean "does not apply"
    filters: tuple = ()  # a column, the one that decides if it applies, and the values for no
    rows_dropped: tuple[int, ...] = ()  # the positions of rows that have a target, yet are not used

    @property
    def names(self) -> list[Hashable]:
        """The features' names."""
        return [feature.name for feature in self.features]

    @property
    def task(self) -> str:
        """Either "regression" or "classification"."""
        return self.dataset.task.value

    @property
    def classes(self) -> tuple:
        """The label of each class code; empty for regression."""
        return self.target.levels if self.target and self.dataset.n_classes else ()

    @property
    def n_clusters(self) -> int:
        """The number of clusters; 0 if the rows are independent."""
        clusters = self.dataset.clusters
        return 0 if clusters is None else int(clusters.max()) + 1

    @property
    def rows_left_out(self) -> list[Hashable]:
        """The index labels of the rows that are not used."""
        return self.frame.index.delete(self.rows).tolist()

    def without(self, name: Hashable, reason: str) -> Table:
        """The same table with one feature left out."""
        j, data = self.position(name), self.dataset
        return replace(
            self,
            dataset=replace(data, X=np.delete(data.X, j, 1), n_levels=np.delete(data.n_levels, j)),
            features=self.features[:j] + self.features[j + 1 :],
            left_out=self.left_out | {name: reason},
        )

    def position(self, wanted: Hashable) -> int:
        """The column of ``dataset.X`` that holds a feature."""
        if (name := find_name(wanted, self.names)) is not None:
            return self.names.index(name)
        if (name := find_name(wanted, self.left_out)) is not None:
            raise InputError(f"{quoted(name)} is not a feature: left out ({self.left_out[name]}).")
        if self.target and wanted == self.target.name:
            raise InputError(f"{quoted(wanted)} is the target, not a feature.")
        raise InputError(f"There is no feature {quoted(wanted)}. {suggestion(wanted, self.names)}")

    def incomplete(self) -> pd.DataFrame:
        """The rows and columns in use, in plain pandas types, for an imputer from elsewhere."""
        columns = [*self.features, *([self.target] if self.target else [])]
        cells = {column.name: _in_pandas(column) for column in columns}
        return pd.DataFrame(cells).set_axis(self.frame.index[self.rows])

    def completed(self, cells: np.ndarray) -> pd.DataFrame:
        """The rows in use, as they were given, with `cells` in their holes."""
        X = self.dataset.completed(cells).X
        for name, value in self.absent:
            line = X[:, self.position(name)]
            line[line == value] = np.nan
        return self.filled(self.frame.iloc[self.rows], X)

    def encoded(self, data: Any) -> np.ndarray:
        """The features of another table in this one's codes; NaN also for an unknown level."""
        frame = as_frame(data)
        X = np.empty((len(frame), len(self.features)))
        for j, feature in enumerate(self.features):
            X[:, j] = read_like(feature, frame[_label_in(frame, feature)], self.rules)
        return X

    def filled(self, data: Any, X: np.ndarray) -> pd.DataFrame:
        """A copy of another table, whose holes get the values in its completed features `X`."""
        frame = as_frame(data).copy()
        present = [column for column in self.constants if column.name in frame.columns]
        constants = (np.full(len(frame), column.observed[0]) for column in present)
        for column, values in zip([*self.features, *present], [*X.T, *constants], strict=True):
            position = frame.columns.get_loc(_label_in(frame, column))
            cells = frame.iloc[:, position]
            holes = np.isnan(read_like(column, cells, self.rules, unknown=-1)) & ~np.isnan(values)
            if cells.dtype == np.float64 and column.kind in ("number", "boolean"):
                frame.isetitem(position, np.where(holes | cells.isna(), values, cells))
            elif holes.any():
                source = np.where(holes, len(frame) + holes.cumsum() - 1, np.arange(len(frame)))
                pool = pd.concat([cells, self._as_given(column, values[holes])], ignore_index=True)
                frame.isetitem(position, pool.iloc[source].set_axis(frame.index))
        return frame

    def cells_of(self, data: Any) -> np.ndarray:
        """What a table completed elsewhere has in our holes, in the order of ``X[missing]``."""
        frame = as_frame(data)
        if len(frame) not in (len(self.frame), len(self.rows)):
            raise InputError(f"A completed table has {len(frame):,} rows, not {len(self.frame):,}.")
        frame = frame if len(frame) == len(self.rows) else frame.iloc[self.rows]
        X, given = self.encoded(frame), self.dataset.X
        for name, value in self.absent:
            line = X[:, self.position(name)]
            line[np.isnan(line) | (given[:, self.position(name)] == value)] = value
        # Text files round numbers, and some imputers work in single precision.
        tolerance = 1e-6 * np.nanmax(np.abs(given), axis=0) * [not f.levels for f in self.features]
        tolerance[[f.convention == TICK for f in self.features]] = 1  # imputers fill its blanks
        for wrong, fault in (
            (np.isnan(X), "has a missing cell or an unknown level"),
            (np.abs(X - given) > tolerance, "differs from the observed data"),
        ):
            if wrong.any():
                row, j = np.unravel_index(np.argmax(wrong), wrong.shape)
                raise InputError(
                    f"A completed table {fault} in column {quoted(self.names[j])}, "
                    f"{place(frame.index, int(row))}. It must have the same rows in the same "
                    "order, with every missing cell filled."
                )
        return X[self.dataset.missing]

    def _as_given(self, column: Column, values: np.ndarray) -> pd.Series:
        """The caller's own cells nearest to `values`, which keeps their type and spelling."""
        cells = self.frame[column.name]
        if cells.dtype.kind == "f":  # room for the means that an imputer from elsewhere may give
            return pd.Series(column.decoded(values)).astype(cells.dtype)
        distinct, first = np.unique(column.values, return_index=True)
        distinct = distinct[~np.isnan(distinct)]
        nearest = np.searchsorted(distinct[:-1] / 2 + distinct[1:] / 2, values)
        return cells.iloc[self.rows[first[nearest]]]


def _label_in(frame: pd.DataFrame, column: Column) -> Hashable:
    name = column.name if column.name in frame.columns else find_name(column.name, frame.columns)
    if name is None:
        advice = suggestion(column.name, frame.columns)
        raise InputError(f"The other table has no column {quoted(column.name)}. {advice}")
    return name


def _in_pandas(column: Column) -> Any:
    missing = np.isnan(column.values)
    if column.levels:
        codes = np.where(missing, -1, column.values).astype(np.int64)
        levels = pd.Index(list(column.levels), tupleize_cols=False)
        return pd.Categorical.from_codes(codes, levels, ordered=column.kind == "ordered")
    return pd.Series(column.decoded(np.nan_to_num(column.values))).mask(missing)
