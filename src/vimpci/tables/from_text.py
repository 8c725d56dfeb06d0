"""What a column of text holds: numbers, dates, times, booleans or levels."""

import re
from collections.abc import Hashable
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from vimpci.errors import InputError
from vimpci.tables.cells import MISSING_WORDS, NO_VALUE_WORDS, spread_out, text_of
from vimpci.tables.column import Column
from vimpci.tables.dates import DATE_ORDERS, parse_dates, parse_time, possible_orders
from vimpci.tables.levels import could_include_na, merge_spellings
from vimpci.tables.numbers import mark_shown, parse_numbers, plain_numbers
from vimpci.tables.rules import Rules
from vimpci.wording import counted, listed, option, place, quoted

_TRUTH = {"false": 0.0, "true": 1.0}
_SAMPLE = 500
_LETTERS_THEN_DIGITS = re.compile(r"[^\W\d_].*\d")


class _Words:
    """The distinct cells of a column, in order of appearance, so that each is read once."""

    def __init__(self, name: Hashable, text: pa.Array, index: pd.Index) -> None:
        encoded = text.dictionary_encode()
        self.name, self.index = name, index
        self.cells: list[str] = encoded.dictionary.to_pylist()
        self.codes = encoded.indices.fill_null(-1).to_numpy()
        self.counts = np.bincount(self.codes + 1, minlength=len(self.cells) + 1)[1:]

    def per_row(self, values: np.ndarray) -> np.ndarray:
        """One value per distinct cell, as one value per row."""
        return np.append(values, np.nan)[self.codes]

    def locate(self, i: int) -> str:
        """A distinct cell, and where it first occurs."""
        first = place(self.index, int(np.argmax(self.codes == i)))
        more = f" and {self.counts[i] - 1:,} more" if self.counts[i] > 1 else ""
        return f"{quoted(self.cells[i])} ({first}{more})"


def column_from_text(cells: pd.Series, rules: Rules, convention: str | None = None) -> Column:
    """Type a column of text. `convention` settles what its cells leave ambiguous."""
    name, text = cells.name, text_of(cells)
    declared, kept = rules.na.words(name), rules.keep.words(name)
    known, blanked = _without(text, (MISSING_WORDS | NO_VALUE_WORDS) - kept | declared)
    if known.null_count < len(known):
        column = _as_values(known, cells, rules, convention)
        if column is not None:
            return replace(column, read_as_missing=blanked)

    known, blanked = _without(text, MISSING_WORDS - kept | declared)
    words, notes = _Words(name, known, cells.index), []
    undeclared_na = "NA" in blanked and "NA" not in declared
    if undeclared_na and could_include_na(words.cells) and rules.columns_with_na <= {name}:
        known, blanked = _without(text, MISSING_WORDS - kept - {"NA"} | declared)
        words = _Words(name, known, cells.index)
        notes.append(f"Kept 'NA' as a code like the others (if missing: {option('na', ['NA'])})")
    spellings = words.cells
    if name not in rules.kept_columns:
        spellings, merges = merge_spellings(words.cells, words.counts)
        notes += merges
    codes, levels = pd.factorize(np.array(spellings, dtype=object))
    return Column(name, "category", words.per_row(codes), tuple(levels), tuple(notes), blanked)


def _without(text: pa.Array, words: frozenset[str]) -> tuple[pa.Array, dict[str, int]]:
    """The text with nulls for `words`, and how often each of them occurred."""
    found = pc.is_in(text, pa.array(list(words), text.type))
    if not found.true_count:
        return text, {}
    counts = {pair["values"]: pair["counts"] for pair in text.filter(found).value_counts().tolist()}
    counts.pop("", None)
    return pc.if_else(found, pa.scalar(None, text.type), text), counts


def _as_values(
    text: pa.Array, cells: pd.Series, rules: Rules, convention: str | None
) -> Column | None:
    """The column as numbers, dates, times or booleans, or None if it holds levels."""
    name = cells.name
    mark, doubtful = _decimal_mark(text, rules, convention if convention in (".", ",") else None)
    notes = ("Read with decimal commas",) if mark == "," else ()
    if not doubtful and (values := plain_numbers(text, mark)) is not None:
        return Column(name, "number", values, notes=notes, convention=mark)
    if name in rules.categorical:
        return None

    words = _Words(name, text, cells.index)
    truths = np.array([_TRUTH.get(cell.lower(), np.nan) for cell in words.cells])
    if not np.isnan(truths).any():
        return Column(name, "boolean", words.per_row(truths), (False, True))

    step = len(words.cells) // _SAMPLE + 1
    sample = words.cells[::step]
    if not any(character.isdigit() for cell in sample for character in cell):
        return None
    scores = {
        "number": _n_read(parse_numbers(sample, words.counts[::step], mark)[0]),
        "date": max(_n_read(parse_dates(sample, order)) for order in possible_orders(sample)),
        "time": _n_read(np.array([parse_time(cell) for cell in sample])),
    }
    kind = max(scores, key=scores.__getitem__)
    if not scores[kind]:
        return None
    if kind == "date":
        return _as_dates(words, rules.date_order or convention, rules)
    if kind == "time":
        values = np.array([parse_time(cell) for cell in words.cells])
        read = _all_read(words, values, "times", rules)
        return (
            Column(name, "time", words.per_row(values), notes=("Read as times",)) if read else None
        )

    values, unit = parse_numbers(words.cells, words.counts, mark)
    if unit and np.isnan(values).any() and _n_read(values) <= 12:
        return None  # "6 months", "1 year"
    if not _all_read(words, values, "numbers", rules):
        return None
    if doubtful:
        raise InputError(
            f"In column {quoted(name)}, {words.locate(words.cells.index(doubtful))} could have "
            f"decimals or thousands. Name the decimal mark: {option('decimal', ',')} or "
            f"{option('decimal', '.')}."
        )
    written = f"Read as numbers in {quoted(unit)}" if unit else "Read as formatted numbers"
    return Column(name, "number", words.per_row(values), notes=(*notes, written), convention=mark)


def _n_read(values: np.ndarray) -> int:
    return int(np.count_nonzero(~np.isnan(values)))


def _decimal_mark(text: pa.Array, rules: Rules, known: str | None) -> tuple[str, str | None]:
    """The column's decimal mark and, if that is only a guess, a cell that it would change."""
    marked = text.filter(pc.or_(pc.match_substring(text, "."), pc.match_substring(text, ",")))
    sample = spread_out(marked, 15)
    if not sample:
        return known or ".", None
    if mark := mark_shown(sample) or known or rules.decimal:
        return mark, None
    cell = next((cell for cell in sample if re.search(r"\d[.,]\d{3}", cell)), None)
    if cell is None:
        return ".", None
    mark = rules.usual_mark
    if mark is None and "," in cell:
        return ".", cell
    # A point is a decimal point and a table keeps to one mark, unless 1.360 stands beside 956.
    mark = mark or "."
    small = all(re.fullmatch(rf"\d\d?[{mark}]\d{{3}}", cell) for cell in sample)
    beside_hundreds = small and pc.match_substring_regex(text, r"^\d{3}$").true_count > 2
    return mark, cell if beside_hundreds else None


def _as_dates(words: _Words, asked: str | None, rules: Rules) -> Column | None:
    orders = possible_orders(words.cells)
    if asked in DATE_ORDERS and orders != ["ymd"]:
        orders = [asked, *(order for order in orders if order != asked)]
    readings = {order: parse_dates(words.cells, order) for order in orders}
    order = max(orders, key=lambda order: _n_read(readings[order]))
    values = readings.pop(order)
    if not _all_read(words, values, "dates", rules):
        return None
    for other, rival in readings.items():
        # Trees see only the order of the dates: readings that sort them alike need no question.
        moved = np.argsort(values, kind="stable") != np.argsort(rival, kind="stable")
        if order != asked and not np.isnan(rival).any() and moved.any():
            raise InputError(
                f"In column {quoted(words.name)}, {words.locate(int(np.argmax(values != rival)))} "
                f"could be {DATE_ORDERS[order]} or {DATE_ORDERS[other]}. Say which: "
                f"{option('date_order', order)} or {option('date_order', other)}."
            )
    note = "Read as dates" if order == "ymd" else f"Read as dates, {DATE_ORDERS[order]}"
    return Column(words.name, "date", words.per_row(values), notes=(note,), convention=order)


def _all_read(words: _Words, values: np.ndarray, noun: str, rules: Rules) -> bool:
    """True if every cell has a value, False if the cells are levels. Stray words stop the run."""
    strays = np.flatnonzero(np.isnan(values))
    if not strays.size:
        return True
    n_values, share = len(values) - len(strays), words.counts[strays].sum() / words.counts.sum()
    measured = n_values >= 5 and (share <= 0.5 or n_values > 2 * len(strays))
    few_levels_with_slips = share < 0.2
    # Ticket numbers and the like: 349909 beside PC 17599.
    n_codes = sum(bool(_LETTERS_THEN_DIGITS.match(words.cells[i])) for i in strays)
    serials = noun == "numbers" and share > 0.1 and n_codes > max(10, len(strays) / 2)
    kept = rules.keep.words(words.name).issuperset(words.cells[i] for i in strays)
    if serials or kept or not (measured or few_levels_with_slips):
        return False
    named = listed([words.locate(i) for i in strays[:5]])
    others = f" and {counted(len(strays) - 5, 'other word')}" if len(strays) > 5 else ""
    raise InputError(
        f"Column {quoted(words.name)} holds {noun}, but also {named}{others}. Correct these cells, "
        f"declare them missing with {option('na', [words.cells[i] for i in strays[:5]])}, "
        f"or use {option('categorical', [words.name])} or {option('drop', [words.name])}."
    )
