"""What a column of text holds: numbers, dates, times, booleans or levels."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from vimpci.questions import Answer
from vimpci.tables.cells import MISSING_WORDS, NIL_WORDS, NO_VALUE_WORDS, Words
from vimpci.tables.column import Column
from vimpci.tables.dates import DATE_ORDERS, are_months, date_readings, time_readings
from vimpci.tables.identifiers import named_like_identifier
from vimpci.tables.levels import could_be_levels, merge_spellings
from vimpci.tables.numbers import FLAG, beyond, mark_shown, parse_numbers, plain_numbers
from vimpci.tables.rules import Rules, as_list
from vimpci.wording import quoted

_TRUTHS = {"true", "false"}
_FEW_LEVELS = 30


def column_from_text(cells: pd.Series, rules: Rules, model: Column | None = None) -> Column:
    """Type a column of text. A `model`, read from an earlier table, settles what is ambiguous."""
    name = cells.name
    declared, kept = rules.na.words(name), rules.keep.words(name)
    literal = name in rules.categorical or name in rules.ordered
    words = Words(cells, missing=(MISSING_WORDS | NO_VALUE_WORDS) - kept | declared)
    if not literal and words.sample and (column := _values(words, rules, model)):
        nil = sorted(NIL_WORDS & words.blanked.keys() - declared)
        # A column that writes 0, or less, has no use for a word that means "nothing".
        doubt = nil and column.kind == "number" and not model and column.observed.min() > 0
        return words.data_or_missing(column, nil if doubt else [], "if zero")

    words = Words(cells, missing=MISSING_WORDS - kept | declared)
    spellings, notes = words.cells, tuple[str, ...]()
    if not literal and name not in rules.kept_columns:
        spellings, notes = merge_spellings(words.cells, words.counts)
    codes, levels = pd.factorize(np.array(spellings, dtype=object))
    column = Column(name, "category", words.per_row(codes), tuple(levels), notes, words.blanked)
    doubtful = could_be_levels(words.blanked.keys() - declared, spellings)
    return words.data_or_missing(column, doubtful, "if a level")


def _values(words: Words, rules: Rules, model: Column | None) -> Column | None:
    """The column as numbers, dates, times or booleans, or None if it holds levels."""
    column = Column(words.name, "number", np.empty(0), read_as_missing=words.blanked)
    if words.sample[0].lower() in _TRUTHS and _TRUTHS.issuperset(map(str.lower, words.cells)):
        truths = words.per_row(np.array([cell.lower() == "true" for cell in words.cells]))
        return replace(column, kind="boolean", values=truths, levels=(False, True))
    if (model and model.kind == "date") or are_months(words.sample):
        return _moments(replace(column, kind="date"), words, rules, model)
    numbers = _with_decimal_mark(column, words, rules, model)
    if (values := plain_numbers(words.text, str(numbers.convention))) is not None:
        return replace(numbers, values=values)

    sample = words.cells[:: len(words.cells) // 200 + 1]
    n_numbers = _n_read(parse_numbers(sample, str(numbers.convention))[0])
    if max(map(_n_read, date_readings(sample).values())) > n_numbers:
        return _moments(replace(column, kind="date"), words, rules, model)
    if _n_read(time_readings(sample)["hm"]) > n_numbers:
        return _moments(replace(column, kind="time"), words, rules, model)
    are_numbers = n_numbers or (model and rules.keep.words(words.name))
    return _numbers(numbers, words, rules, model) if are_numbers else None


def _n_read(values: np.ndarray) -> int:
    return int(np.count_nonzero(~np.isnan(values)))


def _with_decimal_mark(column: Column, words: Words, rules: Rules, model: Column | None) -> Column:
    given = model.convention if model and model.convention in (".", ",") else rules.decimal
    sample, point = words.sample, Answer("if numbers with a decimal point", "decimal", ".")
    if not any("." in cell or "," in cell for cell in sample):
        sample = words.matching("[.,]")
    mark = mark_shown(sample) or given
    if not mark and (cell := next((c for c in sample if re.search(r"\d[.,]\d{3}", c)), None)):
        # A point is a decimal point and a table keeps to one mark, unless 1.360 stands beside 956.
        mark = rules.usual_mark or ("." if "." in cell else None)
        small = all(re.fullmatch(rf"\d{{1,3}}[{mark}]\d{{3}}|\d+", cell) for cell in sample)
        if not mark or (small and words.matching(r"^\d{2,3}$")):
            text = f"{words.naming([cell])} could have decimals or thousands."
            column = column.asking(text, point, Answer("if with a decimal comma", "decimal", ","))
    decimals = given or model or any(re.search(r"\.0\d|\.\d{3}", c) for c in sample)
    twins = [(c[:-1], c) for c in sample if c.endswith(".10") and not decimals]
    twins += [(c[1:], c) for c in words.sample if re.match(r"0\d", c) and not (given or model)]
    if twins := [pair for pair in twins if pair[0] in words.sample]:
        text = f"{words.naming(list(twins[0]))} are the same number."
        column = column.asking(text, Answer("if labels", "categorical", [words.name]), point)
    notes = ("Read with decimal commas",) if mark == "," else ()
    return replace(column, convention=mark or ".", notes=notes)


def _numbers(column: Column, words: Words, rules: Rules, model: Column | None) -> Column | None:
    declared, mark = rules.keep.words(words.name), str(column.convention)
    codes = {label.cell: label.code for label in rules.labels.get(words.name, ())}
    bare = {cell: codes.get(cell) or FLAG.sub("", cell).strip() for cell in words.cells}
    flags = {c: codes.get(c) or c.replace(number, "", 1).strip() for c, number in bare.items()}
    cells = [bare[c] if c in declared or flags[c] in declared else c for c in words.cells]
    values, sides, unit = parse_numbers(cells, mark)
    kept = pd.Index(words.cells, object).isin(declared)
    values[kept & np.array([cell.title() in NIL_WORDS for cell in words.cells])] = 0
    strays = np.isnan(values)
    exact = values[(sides == 0) & ~strays]
    few = len(values) <= min(_FEW_LEVELS, words.counts.sum() / 2)
    # Levels: "6 months" beside "1 year", 4WD beside AWD, a few numbers beside words that are data.
    amounts = unit and (exact.size <= 6 or re.search(r"\d", "".join(words.where(strays))))
    mixed = few and strays.any() and (amounts or kept[strays].all())
    marked = strays.any() and strays & ~np.isnan(parse_numbers([*bare.values()], mark)[0])
    wordy = strays if few or codes else strays & ~marked  # flags, however many, make no levels
    if not model and (not exact.size or mixed or _are_levels(words, wordy)):
        return None
    floor = np.nanmin([*values, *(model.observed if model else ())])
    values[strays & kept] = beyond(floor, -1.0 - np.arange(np.sum(strays & kept)))
    note = f"Read as numbers in {quoted(unit)}" if unit else "Read as formatted numbers"
    note += ", with bounds such as <5 or 3+ at their limits" * bool(sides.any())
    note += ", with kept words as the lowest" * bool((strays & kept).any())
    column = replace(column, values=words.per_row(values), notes=(*column.notes, note))
    if not model:  # <5 beside 3 could be below it or above it
        passed = ((sides < 0) & (values >= exact.min())) | ((sides > 0) & (values <= exact.max()))
        column = words.data_or_missing(column, words.where(passed & ~kept), "to take the limit")
    found = sorted({flags[c] for c in words.cells if c != bare[c] != ""})
    column = _with_strays(column, words, words.where(marked & ~kept), few, *found)
    return _with_strays(column, words, words.where(strays & ~marked & ~kept), few)


def _moments(column: Column, words: Words, rules: Rules, model: Column | None) -> Column | None:
    is_date, cells = column.kind == "date", words.cells
    readings = date_readings(cells, rules.first_year) if is_date else time_readings(cells)
    most = max(map(_n_read, readings.values()))
    fitting = [order for order, values in readings.items() if _n_read(values) == most]
    given = [model.convention or "hm" if model else None, *as_list(rules.date_order)]
    order, *rivals = [order for order in given if order in fitting][:1] or fitting
    values, strays = readings[order], np.isnan(readings[order])
    seasons = strays.any() and all(re.fullmatch(r"\d{4}[-/]\d\d", cell) for cell in words.cells)
    if seasons or not most or _are_levels(words, strays):  # 2012-13 shows that 2011-12 is no month
        return None
    note = f"Read as {column.kind}s" + f", {DATE_ORDERS[order]}" * (list(readings) != ["ymd"])
    column = replace(column, values=words.per_row(values), notes=(note,), convention=order)
    # Trees see only the order of the values: readings that sort them alike need no question.
    ranks = pd.DataFrame(readings).rank()
    if rivals := [rival for rival in rivals if not ranks[rival].equals(ranks[order])]:
        moved = words.where(np.abs(values - readings[rivals[0]]) > 0)[:1]
        answers = (Answer(f"if {DATE_ORDERS[o]}", "date_order", [o]) for o in (order, *rivals))
        column = column.asking(f"{words.naming(moved)} can be read in several ways.", *answers)
    short = [cell for cell in words.where(~strays) if is_date and not re.search(r"\d{4}", cell)]
    years = 1970 + column.observed / (365.25 * 86400)
    if short and not (model or rules.first_year) and (np.ptp(years) > 40 or years.max() > 2040):
        answers = (Answer(f"if from {y} to {y + 99}", "first_year", y) for y in (1930, 1970))
        column = column.asking(f"{words.naming(short[:1])} leaves the century open.", *answers)
    return _with_strays(column, words, words.where(strays), few=True)


def _are_levels(words: Words, strays: np.ndarray) -> bool:
    """Whether the cells that are no values are too many to be slips. Levels lose only an order."""
    n_strays, share = strays.sum(), words.counts[strays].sum() / words.counts.sum()
    n_values = len(strays) - n_strays
    measured = n_values >= 5 and (share <= 0.5 or n_values > 2 * n_strays)
    # Ticket numbers and the like: 349909 beside PC 17599.
    n_codes = sum(bool(re.match(r"[^\W\d_].*\d", cell)) for cell in words.where(strays))
    serials = named_like_identifier(words.name) or (share > 0.1 and n_codes > max(10, n_strays / 2))
    return bool(n_strays and (serials or not (measured or share < 0.2)))


def _with_strays(column: Column, words: Words, strays: list[str], few: bool, *flags: str) -> Column:
    first = Answer("to count them as the lowest values", "keep", [{words.name: strays}])
    second = Answer("if they are missing", "na", [{words.name: strays}])
    if flags:
        first = Answer("to keep their numbers", "keep", [{words.name: list(flags)}])
    elif few or len(strays) > _FEW_LEVELS or re.search(r"\d", "".join(strays)):
        # A cell with a digit, such as 176 lb among kilograms, has a value that is not the lowest.
        first = Answer("if all cells are labels", "categorical", [words.name])
    if len(strays) > _FEW_LEVELS:
        second = Answer("to leave the column out", "drop", [words.name])
    text = f"{words.naming(strays)} cannot be read as {column.kind}s. Correct any slips."
    return column.asking(text, first, second) if strays else column
