"""What the user declared about a table, and what its columns reveal about each other."""

from collections.abc import Hashable, Iterable, Mapping, Set
from functools import cached_property
from typing import Any

import pandas as pd

from vimpci.errors import InputError
from vimpci.tables.cells import as_text, text_of
from vimpci.tables.dates import DATE_ORDERS
from vimpci.tables.labels import Label, cell_named, labels_of
from vimpci.tables.levels import tidy
from vimpci.tables.numbers import as_number, mark_shown
from vimpci.wording import listed, option, quoted, suggestion

NOTES = "vimpci.notes"
"""The key in `DataFrame.attrs` under which `read_table` says what it did."""
NO_HEADER = "Found no header"
_MOST_CONSULTED = 200


def as_list(given: Any) -> list:
    """None, one item or several, as a list. A dict is one item."""
    several = pd.api.types.is_list_like(given) and not isinstance(given, Mapping)
    return list(given) if several else [] if given is None else [given]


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
            names = f"name the {frame.shape[1]} columns with {option('names')}"
            advice = f"{NO_HEADER}: {names}, or give its line with {option('header')}."
        raise InputError(f"There is no column {quoted(wanted)} for {option(keyword)}. {advice}")
    return name


class Declared:
    """The cells named by `na` or `keep`: each for every column, or in a dict for some."""

    _labels: Mapping[Hashable, list[Label]] = {}  # pickles of stored format 1 lack it

    def __init__(self, given: Any, frame: pd.DataFrame, keyword: str, labels: Mapping) -> None:
        self._labels, self.everywhere = labels, set[str]()
        self._by_column: dict[Hashable, set[str]] = {}
        for item in as_list(given):
            if not isinstance(item, Mapping):
                self.everywhere.add(as_text(item))
                continue
            for name, cells in item.items():
                words = self._by_column.setdefault(column_named(name, frame, keyword), set())
                words.update(map(as_text, as_list(cells)))

    def words(self, name: Hashable) -> set[str]:
        """The cells declared for a column, as text."""
        given, labels = self.everywhere | self._by_column.get(name, set()), self._labels.get(name)
        return given | {cell_named(word, labels) for word in given} if labels else given

    def numbers(self, name: Hashable) -> set[float]:
        """Those of them that are numbers, so that -200 also stands for -200.0 and -200,0."""
        return {value for value in map(as_number, self.words(name)) if value == value}


class Rules:
    """The options of `encode` that say how cells are read, checked against the table."""

    # Pickles of stored format 1 lack these.
    ordered: Mapping[Hashable, list] = {}
    labels: Mapping[Hashable, list[Label]] = {}
    first_year: int | None = None
    absent: Set[Hashable] = frozenset()

    def __init__(
        self,
        frame: pd.DataFrame,
        *,
        na: Any = None,
        keep: Any = None,
        categorical: Any = None,
        decimal: str | None = None,
        ordered: Any = None,
        date_order: Any = None,
        first_year: int | None = None,
        absent: Any = None,
    ) -> None:
        if decimal not in (None, ".", ","):
            raise InputError(f"{option('decimal')} must be '.' or ',', not {quoted(decimal)}.")
        if not set(map(str, as_list(date_order))) <= DATE_ORDERS.keys():
            orders = listed(DATE_ORDERS, most=9)
            raise InputError(f"{option('date_order')} takes {orders}; not {quoted(date_order)}.")
        if first_year not in (None, *range(1901, 2001)):
            raise InputError(f"{option('first_year')} must be a year from 1901 to 2000.")
        if not isinstance(ordered := ordered or {}, Mapping):
            raise InputError(f"{option('ordered')} must be a dict of column to levels.")
        self._frame, self.labels = frame, labels_of(frame)
        self.decimal, self.date_order, self.first_year = decimal, date_order, first_year
        self.ordered = {column_named(n, frame, "ordered"): as_list(ordered[n]) for n in ordered}
        self.categorical = {column_named(n, frame, "categorical") for n in as_list(categorical)}
        self.absent = {column_named(n, frame, "absent") for n in as_list(absent) if n is not False}
        self.na = Declared(na, frame, "na", self.labels)
        self.keep = Declared([*as_list(keep), self.ordered], frame, "keep", self.labels)
        self.kept_columns = {name for name in frame if as_text(name) in self.keep.everywhere}
        # Once they are known as names, a long list of columns costs each column nothing.
        self.keep.everywhere -= {name for name in self.kept_columns if isinstance(name, str)}

    def declares(self, name: Hashable) -> bool:
        """Whether the user has said that the column is wanted."""
        lists = self.kept_columns, self.categorical, self.ordered, self.absent
        return any(name in names for names in lists)

    @cached_property
    def usual_mark(self) -> str | None:
        """The decimal mark of the table, if all its columns that show one agree."""
        row_step, column_step = (size // _MOST_CONSULTED + 1 for size in self._frame.shape)
        columns = self._frame.iloc[::row_step, ::column_step].items()
        texts = (text_of(cells).to_pylist() for _, cells in columns if cells.dtype.kind in "OU")
        return marks.pop() if len(marks := {*map(mark_shown, texts)} - {None}) == 1 else None
