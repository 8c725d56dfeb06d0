"""A pandas column of any type as a `Column`."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from vimpci.errors import InputError
from vimpci.questions import Answer, ask
from vimpci.tables.cells import MISSING_WORDS, Words, as_text
from vimpci.tables.column import Column
from vimpci.tables.dates import date_readings, seconds_since_1970
from vimpci.tables.from_text import column_from_text
from vimpci.tables.labels import cell_named
from vimpci.tables.levels import folded, merge_spellings
from vimpci.tables.limits import MAX_MAGNITUDE
from vimpci.tables.numbers import as_number
from vimpci.tables.rules import Rules
from vimpci.tables.ticks import TICK, read_ticks
from vimpci.wording import listed, option, places, quoted

_NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal"}


def read_column(cells: pd.Series, rules: Rules, model: Column | None = None) -> Column:
    """Type a column, or stop at what it leaves open."""
    column = draft_column(cells, rules, model)
    ask(column.questions)
    return column


def draft_column(cells: pd.Series, rules: Rules, model: Column | None = None) -> Column:
    """Type a column as far as its cells allow, and blank the values that were declared missing."""
    column = _without_declared(_typed(cells, rules, model), rules)
    labels = rules.labels.get(cells.name, [])
    if cells.name in rules.ordered:
        return _in_order(column, [cell_named(x, labels) for x in rules.ordered[cells.name]])
    if labels and column.kind == "ordered" and cells.name not in rules.categorical:
        settled = rules.na.words(cells.name) | rules.keep.words(cells.name)
        apart = [x.cell for x in labels if x.is_apart and x.cell in {*column.levels} - settled]
        column = Words(cells, {""}).data_or_missing(column, apart, "if on the scale")
    if (huge := np.flatnonzero(np.abs(column.values) > MAX_MAGNITUDE)).size:
        text = f"Column {quoted(cells.name)} has infinite or impossibly large values"
        codes = [{cells.name: list(map(str, np.unique(column.values[huge])[:9]))}]
        text += f" ({places(cells.index, huge, most=1)}). Correct them."
        column = column.asking(text, Answer("if they are missing", "na", codes))
    return column.as_category() if cells.name in rules.categorical else column


def read_like(model: Column, cells: pd.Series, rules: Rules, unknown: float = np.nan) -> np.ndarray:
    """New cells with the codes of `model`: NaN if missing, `unknown` for a level that it lacks."""
    if model.convention == TICK:
        return read_ticks(model, cells)
    if any(isinstance(level, str) for level in model.levels):
        which, distinct = pd.factorize(cells)
        declared = rules.na.words(model.name)  # an ordered column keeps these among its levels
        words = ["" if word in declared else word for word in map(as_text, distinct.tolist())]
        return np.append(_codes(model, words, unknown), np.nan)[which]
    if model.levels:
        return _recoded(draft_column(cells, rules), model, unknown)
    column = read_column(cells, rules, model)
    if column.kind == model.kind or not column.observed.size:
        return column.values
    cell = quoted(cells.iloc[np.isnan(column.values).argmin()])
    raise InputError(f"Column {quoted(model.name)} should hold {model.kind}s, but has {cell}.")


def read_clusters(cells: pd.Series, rules: Rules) -> np.ndarray:
    """The code of each row's cluster, by first appearance."""
    words = Words(cells, missing=MISSING_WORDS - rules.keep.words(cells.name))
    names = pd.Series(merge_spellings(words.cells, words.counts)[0], dtype=object)
    codes, name = words.per_row(names.factorize()[0]), quoted(cells.name)
    if (unlabelled := np.flatnonzero(np.isnan(codes))).size:
        where = places(cells.index, unlabelled, most=3)
        raise InputError(f"The cluster label {name} is missing in {where}. Fill it in.")
    if not codes.any():
        raise InputError(f"All rows are in one cluster of {name}.")
    return codes.astype(np.int64)


def _codes(model: Column, levels: Iterable, unknown: float) -> list[float]:
    """The code that `model` has for each of `levels`, if need be in another spelling."""

    def loosely(word: str) -> str:
        return as_text(as_number(word)) or folded(word)

    exact = {as_text(level): float(code) for code, level in enumerate(model.levels)}
    if model.kind == "boolean":
        exact |= {"0": 0.0, "1": 1.0}
    exact = dict.fromkeys([*MISSING_WORDS, *model.read_as_missing], np.nan) | exact
    loose = {loosely(spelling): code for spelling, code in exact.items()}
    return [exact.get(word, loose.get(loosely(word), unknown)) for word in map(as_text, levels)]


def _recoded(column: Column, model: Column, unknown: float) -> np.ndarray:
    column = column.as_category()
    codes = np.append(_codes(model, column.levels, unknown), np.nan)
    return codes[np.nan_to_num(column.values, nan=-1).astype(np.int64)]


def _in_order(column: Column, levels: list) -> Column:
    ordered = replace(column, kind="ordered", levels=tuple(dict.fromkeys(levels)))
    values = _recoded(column, ordered, unknown=-1)
    if absent := column.rows(values < 0).as_category().levels:
        lacks = f"lacks {listed(map(quoted, absent))} of column {quoted(column.name)}"
        raise InputError(f"{option('ordered')} {lacks}. Add them, or name them in {option('na')}.")
    return replace(ordered, values=values)


def _typed(cells: pd.Series, rules: Rules, model: Column | None) -> Column:
    name, dtype = cells.name, cells.dtype
    if str(dtype).startswith(("dictionary<", "string_view")):  # Arrow's, which pandas hardly knows
        plain = pa.array(cells.array).to_pandas().set_axis(cells.index).rename(name)
        return _typed(plain, rules, model)
    if isinstance(dtype, pd.CategoricalDtype):
        values = np.where(cells.isna(), np.nan, cells.array.codes)
        column = Column(name, "ordered", values, tuple(dtype.categories.tolist()))
        return column if dtype.ordered else column.as_category()
    if isinstance(dtype, pd.PeriodDtype):
        return Column(name, "date", seconds_since_1970(cells.dt.to_timestamp()))

    content = pd.api.types.infer_dtype(cells) if dtype.kind == "O" else ""
    if dtype.kind == "b" or content == "boolean":
        return Column(name, "boolean", cells.to_numpy(float, na_value=np.nan), (False, True))
    if dtype.kind in "iuf" or content in _NUMBERS:
        return Column(name, "number", cells.to_numpy(float, na_value=np.nan))
    if dtype.kind == "M":
        return Column(name, "date", seconds_since_1970(cells))
    if dtype.kind == "m" or content == "timedelta":
        seconds = (pd.to_timedelta(cells) if content else cells).dt.total_seconds()
        return Column(name, "time", seconds.to_numpy(float, na_value=np.nan))
    if dtype.kind == "c" or content == "complex":
        raise InputError(f"Complex data not supported: {quoted(name)} holds complex numbers.")
    if content.startswith(("mixed", "unknown")) and cells.map(pd.api.types.is_list_like).any():
        raise InputError(f"Column {quoted(name)} holds lists. Use {option('drop', [name])}.")
    return column_from_text(cells, rules, model)


def _without_declared(column: Column, rules: Rules) -> Column:
    words, numbers = sorted(rules.na.words(column.name)), rules.na.numbers(column.name)
    if not words:
        return column
    if column.levels:
        spelt = enumerate(map(as_text, column.levels))
        codes = {word: float(i) for i, word in spelt if word in words or as_number(word) in numbers}
    elif column.kind == "date":
        readings = date_readings(words, rules.first_year)
        seconds = readings.get(str(column.convention), next(iter(readings.values())))
        codes = dict(zip(words, seconds, strict=True))
    else:
        codes = {as_text(number): number for number in numbers}
    values, counts = column.values, dict(column.read_as_missing)
    for word, code in codes.items():
        # A float32 column holds -999.9 a little differently.
        single = float(np.float32(code)) if abs(code) < 1e6 else code
        if (found := np.isin(values, [code, single])).any():
            values = np.where(found, np.nan, values)
            counts[word] = counts.get(word, 0) + int(found.sum())
    column = replace(column, values=values, read_as_missing=counts)
    return column.as_category() if column.kind == "category" else column
