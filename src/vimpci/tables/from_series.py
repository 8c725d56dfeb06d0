"""A pandas column of any type as a `Column`."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from vimpci.errors import InputError
from vimpci.tables.cells import MISSING_WORDS, as_text
from vimpci.tables.column import Column
from vimpci.tables.dates import parse_dates, seconds_since_1970
from vimpci.tables.from_text import column_from_text
from vimpci.tables.levels import folded, merge_spellings
from vimpci.tables.limits import MAX_MAGNITUDE
from vimpci.tables.rules import Rules
from vimpci.wording import counted, option, place, quoted

_NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal"}


def read_column(cells: pd.Series, rules: Rules, convention: str | None = None) -> Column:
    """Type a column, and blank the values that were declared missing."""
    column = _without_declared(_typed(cells, rules, convention), rules)
    if column.kind == "number" and (huge := np.abs(column.values) > MAX_MAGNITUDE).any():
        first = int(np.argmax(huge))
        value = float(column.values[first])
        what = "infinite value" if np.isinf(value) else "impossibly large value"
        raise InputError(
            f"Column {quoted(cells.name)} has {counted(huge.sum(), what)}, starting in "
            f"{place(cells.index, first)}. Correct the cells, or declare them missing with "
            f"{option('na', [str(value)])}."
        )
    return column.as_category() if cells.name in rules.categorical else column


def read_like(model: Column, cells: pd.Series, rules: Rules, unknown: float = np.nan) -> np.ndarray:
    """New cells with the codes of `model`: NaN if missing, `unknown` for a level that it lacks."""
    if any(isinstance(level, str) for level in model.levels):
        which, distinct = pd.factorize(cells)
        return np.append(_codes(model, distinct.tolist(), unknown), np.nan)[which]
    column = read_column(cells, rules, model.convention)
    observed = ~np.isnan(column.values)
    if not observed.any() or (column.kind == model.kind and not model.levels):
        return column.values
    if model.levels:
        column = column.as_category()
        codes = _codes(model, column.levels, unknown)
        return np.append(codes, np.nan)[np.where(observed, column.values, -1).astype(np.int64)]
    raise InputError(
        f"Column {quoted(model.name)} should hold {model.kind}s, as in the first table, "
        f"but has {quoted(cells.iloc[np.argmax(observed)])}."
    )


def read_clusters(cells: pd.Series, rules: Rules) -> np.ndarray:
    """The code of each row's cluster, by first appearance."""
    labels = pd.Series([as_text(cell) for cell in cells.tolist()], dtype=object)
    missing = MISSING_WORDS - rules.keep.words(cells.name)
    if (unlabelled := labels.isin(missing).to_numpy()).any():
        raise InputError(
            f"The cluster label {quoted(cells.name)} is missing in "
            f"{counted(unlabelled.sum(), 'row')}, starting with "
            f"{place(cells.index, int(np.argmax(unlabelled)))}. Fill it in or remove those rows."
        )
    codes, spellings = pd.factorize(labels)
    names, _ = merge_spellings(spellings.tolist(), np.bincount(codes))
    if len(set(names)) < 2:
        raise InputError(f"All rows are in one cluster of {quoted(cells.name)}.")
    return pd.factorize(np.array(names, dtype=object))[0][codes].astype(np.int64)


def _codes(model: Column, levels: Iterable, unknown: float) -> list[float]:
    """The code that `model` has for each of `levels`, if need be in another case."""
    exact = {as_text(level): float(code) for code, level in enumerate(model.levels)}
    if model.kind == "boolean":
        exact |= {"0": 0.0, "1": 1.0}
    exact = dict.fromkeys([*MISSING_WORDS, *model.read_as_missing], np.nan) | exact
    loose = {folded(spelling): code for spelling, code in exact.items()}
    return [exact.get(word, loose.get(folded(word), unknown)) for word in map(as_text, levels)]


def _typed(cells: pd.Series, rules: Rules, convention: str | None) -> Column:
    name, dtype = cells.name, cells.dtype
    if isinstance(dtype, pd.ArrowDtype) and pa.types.is_dictionary(dtype.pyarrow_dtype):
        return _typed(pa.array(cells.array).to_pandas().rename(name), rules, convention)
    if isinstance(dtype, pd.ArrowDtype) and pa.types.is_string_view(dtype.pyarrow_dtype):
        return column_from_text(
            pd.Series(cells.tolist(), cells.index, name=name), rules, convention
        )
    if isinstance(dtype, pd.CategoricalDtype):
        codes = cells.array.codes
        values = np.where(codes < 0, np.nan, codes)
        column = Column(name, "ordered", values, tuple(dtype.categories.tolist()))
        return column if dtype.ordered else column.as_category()
    if isinstance(dtype, pd.PeriodDtype):
        return Column(name, "date", seconds_since_1970(cells.dt.to_timestamp()))

    content = pd.api.types.infer_dtype(cells) if dtype.kind == "O" else ""
    if dtype.kind == "b" or content == "boolean":
        return Column(name, "boolean", _floats(cells), (False, True))
    if dtype.kind in "iuf" or content in _NUMBERS:
        return Column(name, "number", _floats(cells))
    if dtype.kind == "M":
        return Column(name, "date", seconds_since_1970(cells))
    if dtype.kind == "m":
        return Column(name, "time", _floats(cells.dt.total_seconds()))
    if dtype.kind == "c" or content == "complex":
        raise InputError(f"Complex data not supported: {quoted(name)} holds complex numbers.")
    if content.startswith(("mixed", "unknown")) and cells.map(pd.api.types.is_list_like).any():
        raise InputError(
            f"Column {quoted(name)} holds lists or the like, not single values. "
            f"Leave it out with {option('drop', [name])}."
        )
    return column_from_text(cells, rules, convention)


def _floats(cells: pd.Series) -> np.ndarray:
    if isinstance(cells.dtype, np.dtype) and cells.dtype != object:
        return np.asarray(cells.values, dtype=np.float64)
    return cells.to_numpy(np.float64, na_value=np.nan)


def _without_declared(column: Column, rules: Rules) -> Column:
    words = sorted(rules.na.words(column.name))
    if not words:
        return column
    if column.levels:
        spellings = enumerate(map(as_text, column.levels))
        codes = {spelling: float(code) for code, spelling in spellings if spelling in words}
    elif column.kind == "date":
        codes = dict(zip(words, parse_dates(words, column.convention or "ymd"), strict=True))
    else:
        codes = {as_text(number): number for number in rules.na.numbers(column.name)}
    values, counts = column.values, dict(column.read_as_missing)
    for word, code in codes.items():
        # A float32 column holds -999.9 a little differently.
        found = (values == code) | (values == _in_single_precision(code, column))
        if found.any():
            values = np.where(found, np.nan, values)
            counts[word] = counts.get(word, 0) + int(found.sum())
    column = replace(column, values=values, read_as_missing=counts)
    return column.as_category() if column.kind == "category" else column


def _in_single_precision(code: float, column: Column) -> float:
    return float(np.float32(code)) if column.kind == "number" and abs(code) < 1e6 else code
