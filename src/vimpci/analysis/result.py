"""What an analysis gives back."""

import os
from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from vimpci.analysis.format_1 import upgraded_result
from vimpci.analysis.options import check_count
from vimpci.errors import InputError
from vimpci.report.files import as_csv, save, write_whole
from vimpci.report.methods import methods
from vimpci.report.outcome import Choices, Outcome
from vimpci.report.spelling import number_format
from vimpci.report.summary import level_name
from vimpci.report.text import as_text
from vimpci.tables.rules import find_name
from vimpci.wording import printable, quoted, suggestion

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Settings(Choices):
    """The options of `analyze` as they took effect.

    `imputer` is None if vimpci imputed nothing, `groups` holds the members of each named group,
    and `seed` repeats the analysis when given as `random_state`.
    """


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


class Result(Outcome):
    """Importances with their intervals, and how they came about. Print it to read it.

    Attributes
    ----------
    table : DataFrame
        One row for each feature or group, most important first: `feature`, `importance`, `se`,
        `lower`, `upper`, `missing_share` (of its cells), `imputation_share` (of its variance),
        `baseline_error` and `permuted_error`, whose difference is the importance, `share` (the
        importance over the error of guessing), `p_value` (one-sided) and `q_value`.
    oob_error : float
        The forest's out-of-bag error, with each row's missing cells imputed without its target.
    notes : list of str
        What was left out or converted, and reasons for caution.
    settings : Settings
        The options as they took effect, with the seed.
    ordinary : Result or None
        With ``conditional="both"``, the ordinary importance on the same completed sets.
    encoded, cells, resampled, group_names
        The working from which differences and pictures are made; not a stable interface.
    """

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
