"""What an analysis gives back."""

from __future__ import annotations

import os
from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from vimpci.analysis.format_1 import upgraded_result
from vimpci.analysis.options import check_count
from vimpci.errors import InputError
from vimpci.report.files import as_csv, save, write_whole
from vimpci.report.methods import methods
from vimpci.report.spelling import number_format
from vimpci.report.summary import level_name
from vimpci.report.text import as_text
from vimpci.tables.rules import find_name
from vimpci.tables.wording import printable, quoted, suggestion

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from vimpci.inference.estimates import Resampled, VarianceMethod
    from vimpci.tables.table import Table


@dataclass(frozen=True)
class Settings:
    """The options of `analyze` as they took effect.

    `imputer` is None if vimpci imputed nothing, `groups` holds the members of each named group,
    and `seed` repeats the analysis when given as `random_state`.
    """

    preset: str
    imputer: str | None
    imputations: int
    variance: VarianceMethod
    kind: str
    metric: str
    n_shuffles: int
    n_trees: int
    groups: dict[Hashable, list[Hashable]]
    level: float
    seed: int
    corrected: bool
    mtry: int
    node_size: int
    fdr: float


@dataclass(frozen=True)
class Difference:
    """The importance of `first` minus that of `second`, with its interval."""

    first: Hashable
    second: Hashable
    difference: float
    se: float
    lower: float
    upper: float
    level: float

    def __str__(self) -> str:
        first, second = printable(self.first), printable(self.second)
        spell = number_format(np.array([self.lower, self.upper]), np.array([self.se]))
        verdict = "their order is not settled"
        if self.lower > 0 or self.upper < 0:
            verdict = f"{first if self.lower > 0 else second} is more important"
        return (
            f"{first} minus {second}: {spell(self.difference)}, {level_name(self.level)} interval "
            f"{spell(self.lower)} to {spell(self.upper)}; {verdict}"
        )


@dataclass(frozen=True, repr=False, eq=False)
class Result:
    """Importances with their intervals, and how they came about. Print it to read it.

    Attributes
    ----------
    table : DataFrame
        One row for each feature or group, most important first: `feature`, `importance`, `se`,
        `lower`, `upper`, `missing_share` (of its cells), `imputation_share` (of its variance),
        `baseline_error` and `permuted_error`, whose difference is the importance, `share` (the
        importance over the error of guessing), `p_value` (one-sided) and `q_value`.
    oob_error : float
        The forest's out-of-bag error, averaged over completed sets.
    notes : list of str
        What was left out or converted, and reasons for caution.
    settings : Settings
        The options as they took effect, with the seed.
    encoded, cells, resampled, group_names
        The working from which differences and pictures are made; not a stable interface.
    """

    table: pd.DataFrame
    oob_error: float
    notes: list[str]
    settings: Settings
    encoded: Table
    cells: np.ndarray
    resampled: Resampled
    group_names: list[Hashable]

    @property
    def is_starred(self) -> pd.Series:
        """For each row of `table`: whether its interval lies above zero and q is within `fdr`."""
        return (self.table["lower"] > 0) & (self.table["q_value"] <= self.settings.fdr)

    @property
    def starred(self) -> list[Hashable]:
        """The features or groups that the output marks, most important first."""
        return self.table["feature"][self.is_starred].tolist()

    @property
    def performance(self) -> dict[str, float]:
        """How well the forest predicts out of bag.

        `error` and `guessing_error` are in the metric's units. `r_squared` compares their squared
        errors or Brier scores, and a classification adds `auc`, `brier` and `accuracy`.
        """
        scores = pd.DataFrame(self.resampled.skill).mean().to_dict()
        return {"error": self.oob_error, "guessing_error": self.resampled.guessing, **scores}

    @property
    def class_counts(self) -> dict[Hashable, int]:
        """The rows of each class; empty for a regression."""
        codes = self.encoded.dataset.y
        return {label: int(np.sum(codes == code)) for code, label in enumerate(self.classes)}

    @property
    def target(self) -> Hashable:
        """The target's name."""
        name = self.encoded.target.name if self.encoded.target else None
        return "y" if name is None else name

    @property
    def task(self) -> str:
        """Either "regression" or "classification"."""
        return self.encoded.task

    @property
    def classes(self) -> tuple:
        """The target's classes; empty for a regression."""
        return self.encoded.classes

    @property
    def features(self) -> list[Hashable]:
        """The columns that the forest was grown on."""
        return self.encoded.names

    @property
    def columns_left_out(self) -> dict[Hashable, str]:
        """The other columns, each with the reason."""
        return self.encoded.left_out

    @property
    def rows_left_out(self) -> list[Hashable]:
        """The index labels of the rows without a target."""
        return self.encoded.rows_left_out

    @property
    def n_rows(self) -> int:
        """The number of rows analysed."""
        return len(self.encoded.rows)

    @property
    def n_clusters(self) -> int:
        """The number of clusters; 0 if the rows are independent."""
        return self.encoded.n_clusters

    @property
    def n_missing(self) -> int:
        """The number of cells that were imputed."""
        return self.cells.shape[1]

    @property
    def methods(self) -> str:
        """A methods paragraph for a manuscript, followed by its references."""
        paragraph, references = methods(self)
        return "\n\n".join([paragraph, *references])

    def difference(self, first: Hashable, second: Hashable) -> Difference:
        """Whether `first` is more important than `second`, two features or groups of the table.

        Both are measured on the same resamples, so this is sharper than asking whether their
        intervals overlap.
        """
        pair = (self._position(first), self._position(second))
        if pair[0] == pair[1]:
            raise InputError(f"A difference needs two features, but both are {quoted(first)}.")
        level = self.settings.level
        pooled = self.settings.variance.pool(self.resampled.summary([pair]), level)
        columns = (pooled.importance, pooled.se, pooled.lower, pooled.upper)
        difference, se, lower, upper = (float(column[0]) for column in columns)
        return Difference(first, second, difference, se, lower, upper, level)

    def plot(self, ax: Axes | None = None, *, top: int = 30) -> Axes:
        """Draw the `top` importances with their intervals, on `ax` or on a new pyplot figure."""
        from vimpci.report.figures import plot

        return plot(self, ax, check_count("top", top))

    def to_csv(self, path: str | os.PathLike[str] | None = None) -> str:
        """The table as CSV, also written to `path` if one is given.

        A name that a spreadsheet would run as a formula gets an apostrophe in front.
        """
        if path is not None:
            write_whole(path, as_csv(self).encode())
        return as_csv(self)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the report (.html), the table (.csv, .xlsx) or the plot (.png, .svg, .pdf)."""
        save(self, path)

    def __repr__(self) -> str:
        return as_text(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(upgraded_result(state))

    def _repr_html_(self) -> str:
        from vimpci.report.page import as_notebook_html

        return as_notebook_html(self)

    def _position(self, name: Hashable) -> int:
        if (found := find_name(name, self.group_names)) is not None:
            return self.group_names.index(found)
        for group, members in self.settings.groups.items():
            if name in members:
                raise InputError(f"{quoted(name)} was permuted only as part of {quoted(group)}.")
        if name in self.columns_left_out:
            raise InputError(f"{quoted(name)} was left out ({self.columns_left_out[name]}).")
        raise InputError(f"{quoted(name)} is not a feature. {suggestion(name, self.group_names)}")
