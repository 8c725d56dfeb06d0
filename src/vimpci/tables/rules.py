"""What the user declared about a table, and what its columns reveal about each other."""

from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from itertools import islice
from typing import Any

import pandas as pd
import pyarrow.compute as pc

from vimpci.errors import InputError
from vimpci.tables.cells import as_text, holds_text, text_of
from vimpci.tables.dates import DATE_ORDERS
from vimpci.tables.levels import tidy
from vimpci.tables.numbers import as_number, mark_shown
from vimpci.wording import option, quoted, suggestion

NOTES = "vimpci.notes"
"""The key in `DataFrame.attrs` under which `read_table` says what it did."""
NO_HEADER = "Found no header"
_MOST_CONSULTED = 200


def as_list(given: Any) -> list:
    """None, one item or several, as a list."""
    if given is None:
        return []
    return list(given) if pd.api.types.is_list_like(given) else [given]


def find_name(wanted: Any, names: Iterable[Hashable]) -> Hashable | None:
    """The one of `names` that is `wanted`, or that looks the same when printed."""
    names = list(names)
    if isinstance(wanted, Hashable) and wanted in set(names):
        return names[names.index(wanted)]
    spelling = tidy(str(wanted))
    return next((name for name in names if tidy(str(name)) == spelling), None)


def column_named(wanted: Any, frame: pd.DataFrame, keyword: str) -> Hashable:
    """The label of the column that the option `keyword` asks for."""
    name = find_name(wanted, frame.columns.tolist())
    if name is None:
        advice = suggestion(wanted, frame.columns)
        if any(note.startswith(NO_HEADER) for note in frame.attrs.get(NOTES, ())):
            advice = f"{NO_HEADER}: name the {frame.shape[1]} columns with {option('names')}."
        raise InputError(f"There is no column {quoted(wanted)} for {option(keyword)}. {advice}")
    return name


class Declared:
    """The cells named by `na` or `keep`: each for every column, or in a dict for some."""

    def __init__(self, given: Any, frame: pd.DataFrame, keyword: str) -> None:
        self.everywhere: set[str] = set()
        self._by_column: dict[Hashable, set[str]] = {}
        for item in [given] if isinstance(given, Mapping) else as_list(given):
            if not isinstance(item, Mapping):
                self.everywhere.add(as_text(item))
                continue
            for name, cells in item.items():
                words = self._by_column.setdefault(column_named(name, frame, keyword), set())
                words.update(map(as_text, as_list(cells)))

    def words(self, name: Hashable) -> set[str]:
        """The cells declared for a column, as text."""
        return self.everywhere | self._by_column.get(name, set())

    def numbers(self, name: Hashable) -> set[float]:
        """Those of them that are numbers, so that -200 also stands for -200.0 and -200,0."""
        return {value for value in map(as_number, self.words(name)) if value == value}


class Rules:
    """The options of `encode` that say how cells are read, checked against the table."""

    def __init__(
        self,
        frame: pd.DataFrame,
        *,
        na: Any = None,
        keep: Any = None,
        categorical: Any = None,
        decimal: str | None = None,
        date_order: str | None = None,
    ) -> None:
        if decimal not in (None, ".", ","):
            raise InputError(f"{option('decimal')} must be '.' or ',', not {quoted(decimal)}.")
        if date_order not in (None, *DATE_ORDERS):
            raise InputError(
                f"{option('date_order')} must be dmy, mdy or ymd, not {quoted(date_order)}."
            )
        self._frame = frame
        self.decimal, self.date_order = decimal, date_order
        self.categorical = {column_named(n, frame, "categorical") for n in as_list(categorical)}
        self.na = Declared(na, frame, "na")
        self.keep = Declared(keep, frame, "keep")
        self.kept_columns = set()
        if self.keep.everywhere:
            self.kept_columns = {name for name in frame if as_text(name) in self.keep.everywhere}
            # Once they are known as names, a long list of columns costs each column nothing.
            self.keep.everywhere -= {name for name in self.kept_columns if isinstance(name, str)}

    @cached_property
    def usual_mark(self) -> str | None:
        """The decimal mark of the table, if all its columns that show one agree."""
        row_step, column_step = (size // _MOST_CONSULTED + 1 for size in self._frame.shape)
        columns = self._frame.iloc[::row_step, ::column_step].items()
        marks = {mark_shown(text_of(c).to_pylist()) for _, c in columns if holds_text(c)} - {None}
        return marks.pop() if len(marks) == 1 else None

    @cached_property
    def columns_with_na(self) -> set[Hashable]:
        """Some of the columns that hold the word NA: enough to tell whether several do."""
        with_na = (
            name
            for name, cells in self._frame.items()
            if holds_text(cells) and pc.equal(text_of(cells), "NA").true_count
        )
        return set(islice(with_na, 2))
