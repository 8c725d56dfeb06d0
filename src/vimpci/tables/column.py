"""One column as numbers, with what is needed to show them again."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
import pandas as pd

from vimpci.questions import Answer, Question

Kind = Literal["number", "date", "time", "boolean", "ordered", "category"]
"""A "time" is a time of day or a duration. Only a "category" has no order."""
SECONDS_IN = {"days": 86400, "hours": 3600, "minutes": 60, "seconds": 1}


@dataclass(frozen=True)
class Column:
    """A typed column, whose `values` are NaN if missing, seconds for dates and times, or codes."""

    name: Hashable
    kind: Kind
    values: np.ndarray
    levels: tuple = ()  # what each code stands for; empty for numbers, dates and times
    notes: tuple[str, ...] = ()  # what reading changed, as phrases that column names can follow
    read_as_missing: dict[str, int] = field(default_factory=dict)  # the count of each such word
    convention: str | None = None  # its text's decimal mark or date order, a unit, or "tick box"
    questions: tuple[Question, ...] = ()  # until they are answered, the values are a draft

    @property
    def n_levels(self) -> int:
        """The number of levels if they have no order, else 0."""
        return len(self.levels) if self.kind == "category" else 0

    @property
    def observed(self) -> np.ndarray:
        """The values that are not missing."""
        return self.values[~np.isnan(self.values)]

    def asking(self, text: str, *answers: Answer) -> Column:
        """The column with one more open question."""
        return replace(self, questions=(*self.questions, Question(text, *answers)))

    def rows(self, index: np.ndarray) -> Column:
        """The given rows alone. Levels without an order are numbered afresh."""
        column = replace(self, values=self.values[index])
        return column.as_category() if self.kind == "category" else column

    def as_category(self) -> Column:
        """Each distinct value as a level, numbered by first appearance and not by spelling."""
        codes, distinct = pd.factorize(self.values)
        levels = self.decoded(distinct).tolist()
        if self.kind == "number":
            levels = [int(level) if level.is_integer() else level for level in levels]
        values = np.where(codes < 0, np.nan, codes)
        return replace(self, kind="category", values=values, levels=tuple(levels))

    def nearest_codes(self, values: np.ndarray) -> np.ndarray:
        """An imputer from elsewhere may draw between the ordered levels, or beyond them."""
        return np.rint(values).clip(0, len(self.levels) - 1).astype(np.int64)

    def decoded(self, values: np.ndarray) -> np.ndarray:
        """Complete encoded `values` as people read them: numbers, dates, durations or levels."""
        if self.levels:
            return np.fromiter(self.levels, object)[self.nearest_codes(values)]
        if self.kind == "number":
            return values
        unit = "datetime64[ms]" if self.kind == "date" else "timedelta64[ms]"
        return np.rint(values * 1000).astype(np.int64).astype(unit)
