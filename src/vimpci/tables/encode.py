"""From a user's table to the engine's arrays, with an account of every change."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from vimpci.dataset import Dataset
from vimpci.errors import InputError
from vimpci.questions import Answer, Question, ask
from vimpci.tables.column import Column
from vimpci.tables.frames import as_frame, as_series
from vimpci.tables.from_series import draft_column, read_clusters
from vimpci.tables.identifiers import counts_rows, is_identifier, named_like_identifier
from vimpci.tables.labels import cell_named
from vimpci.tables.limits import MAX_LEVELS, MIN_ROWS
from vimpci.tables.missing_codes import code_questions, has_far_zeros
from vimpci.tables.numbers import as_number
from vimpci.tables.rules import NOTES, Rules, as_list, column_named
from vimpci.tables.summaries import summary_questions
from vimpci.tables.table import Table
from vimpci.tables.target import TASKS, as_target
from vimpci.tables.ticks import as_tick_box
from vimpci.wording import counted, listed, option, quoted


def encode(
    data: Any,
    target: Hashable | None = None,
    *,
    y: Any = None,
    task: str | None = None,
    drop: Any = None,
    cluster: Any = None,
    all_rows: bool = False,
    draft: bool = False,
    **declared: Any,
) -> Table:
    """Type the columns of a table and choose its features. `data` is not modified.

    `vimpci.analyze` explains most options, and `declared` holds those of `Rules`. `y` has the
    target's values, in place of `target`. `all_rows` is for imputing: it keeps rows whose target
    is missing, by making the target a feature. A `draft` is for showing, not for analysing: it
    holds its open questions in place of stopping at them.

    Examples
    --------
    >>> data = {"id": range(12), "size": ["1,5", "?", "2"] * 4, "sold": ["yes", "no"] * 6}
    >>> table = encode(data, "sold")
    >>> table.task, table.left_out, table.dataset.X[:3, 0].tolist()
    ('classification', {'id': 'identifier'}, [1.5, nan, 2.0])
    """
    frame = as_frame(data)
    if task not in (None, *TASKS):
        raise InputError(f"{option('task')} must be {' or '.join(TASKS)}, not {quoted(task)}.")
    if pd.api.types.is_list_like(target) and not isinstance(target, tuple):
        target, y = None, target
    target = None if target is None else column_named(target, frame, "target")
    rules = Rules(frame, **declared)
    left_out = {column_named(name, frame, "drop"): "dropped on request" for name in as_list(drop)}
    if pd.api.types.is_list_like(cluster):
        cluster = as_series(cluster, frame, "cluster")
    elif cluster is not None:
        cluster = frame[column_named(cluster, frame, "cluster")]
        left_out[cluster.name] = "cluster labels"
    if target in left_out:
        raise InputError(f"The target {quoted(target)} cannot also be {left_out[target]}.")

    columns = {
        name: as_tick_box(draft_column(cells, rules), cells, rules, not all_rows and name != target)
        for name, cells in frame.items()
        if name not in left_out
    }
    given = None if y is None else draft_column(as_series(y, frame, "y"), rules)
    outcome = given or columns.pop(target, None)
    twin = columns.get(outcome.name) if outcome else None
    if outcome and twin and np.array_equal(twin.values, outcome.values, equal_nan=True):
        del columns[outcome.name]
        left_out[outcome.name] = "the target itself"
    everything = [*columns.values(), *([outcome] if outcome else [])]

    rows = np.arange(len(frame))
    if outcome and all_rows and not np.ptp(outcome.values) > 0:  # it has holes, or is constant
        columns, outcome = columns | ({} if target is None else {target: outcome}), None
    elif outcome:
        rows = np.flatnonzero(~np.isnan(outcome.values))
    features, constants = [], []
    for name, whole in columns.items():
        column = whole if len(rows) == len(frame) else whole.rows(rows)
        if reason := _reason_to_leave_out(whole, column, rules):
            left_out[name] = reason
            constants += [column] if reason == "constant" else []
        else:
            features.append(column)

    wanted = [c for c in everything if left_out.get(c.name) != "identifier" or c is outcome]
    questions = (
        *summary_questions(everything, frame, rules),
        *(question for column in wanted for question in column.questions),
        *code_questions(wanted, rules),
        *_questions_of(features, rules, analysed=not all_rows),
    )
    if not draft:
        ask(questions)
    if len(rows) < (fewest := 1 if draft else 2 if all_rows else MIN_ROWS):
        usable = f"{len(rows)} of {len(frame):,} rows can be used"
        raise InputError(f"Too few rows: {usable}, and {fewest} are needed, each with a target.")
    if outcome:
        outcome = outcome.rows(rows) if questions else as_target(outcome.rows(rows), task)
    if not (features or all_rows or draft):
        reasons = listed(f"{quoted(name)} ({reason})" for name, reason in left_out.items())
        raise InputError(f"No feature is left besides the target. Left out: {reasons or 'none'}.")

    X = np.empty((len(rows), len(features)))
    for j, feature in enumerate(features):
        X[:, j] = feature.values
    n_levels = np.array([feature.n_levels for feature in features], dtype=np.int64)
    y, n_classes = (outcome.values.copy(), outcome.n_levels) if outcome else (np.zeros(len(X)), 0)
    clusters = None if cluster is None else read_clusters(cluster.iloc[rows], rules)
    dataset = Dataset(X, y, n_levels, n_classes, clusters)
    table = Table(dataset, tuple(features), outcome, rows, left_out, (), frame, rules, constants)
    return replace(table, notes=reading_notes(table, everything), questions=questions)


def reading_notes(table: Table, read: Sequence[Column]) -> tuple[str, ...]:
    """Sentences on the columns in use, and on what `na` failed to find in all that were `read`."""
    used, rules = [*table.features, *([table.target] if table.target else [])], table.rules
    notes = *_conversions(used), *_unmatched(read, rules), *_reminders(used, rules)
    return *table.frame.attrs.get(NOTES, ()), *notes


def _reason_to_leave_out(whole: Column, used: Column, rules: Rules) -> str | None:
    observed, kept = used.observed, whole.name in rules.kept_columns or whole.name in rules.absent
    if not observed.size and kept:
        raise InputError(f"Column {quoted(whole.name)} cannot be kept: it has no values.")
    if not observed.size or (observed.min() == observed.max() and not kept):
        return "constant" if observed.size else "empty"
    return "identifier" if not rules.declares(whole.name) and is_identifier(whole) else None


def _questions_of(features: list[Column], rules: Rules, analysed: bool) -> Iterator[Question]:
    for feature in features:
        name, drop = quoted(feature.name), Answer("to leave it out", "drop", [feature.name])
        if feature.n_levels > MAX_LEVELS:
            limit = f"{feature.n_levels:,} levels, past the limit of {MAX_LEVELS:,}"
            yield Question(f"Column {name} has {limit}. Merge some levels.", drop)
        elif analysed and not rules.declares(feature.name) and counts_rows(feature):
            keep = Answer("if it measures something", "keep", [feature.name])
            yield Question(f"Column {name} numbers the rows.", keep, drop)


def _conversions(columns: Sequence[Column]) -> list[str]:
    """One sentence for each kind of change, however many columns it touched."""
    names_by_note, counts_by_word = defaultdict(list), defaultdict[str, dict](dict)
    for column in columns:
        for word, count in column.read_as_missing.items():
            counts_by_word[word][column.name] = count
        for note in column.notes:
            names_by_note[note].append(column.name)
    for word, counts in counts_by_word.items():
        cells = counted(sum(counts.values()), "cell")
        names_by_note[f"Read {quoted(word)} as missing in {cells}"] = list(counts)
    return [f"{note}: {listed(map(quoted, names))}." for note, names in names_by_note.items()]


def _unmatched(columns: Sequence[Column], rules: Rules) -> Iterator[str]:
    def is_in(column: Column, word: str) -> bool:
        cell = cell_named(word, rules.labels.get(column.name, ()))
        return any(c == cell or as_number(c) == as_number(cell) for c in column.read_as_missing)

    places = [("", columns, common := rules.na.everywhere)]
    places += [(f" of {quoted(c.name)}", [c], rules.na.words(c.name) - common) for c in columns]
    for place, some, words in places:
        if unused := [quoted(w) for w in sorted(words) if w and not any(is_in(c, w) for c in some)]:
            yield f"No cell{place} is spelt {listed(unused)}, given as {option('na')}."


def _reminders(columns: list[Column], rules: Rules) -> Iterator[str]:
    if zeros := [column.name for column in columns if has_far_zeros(column)]:
        advice = f"If they mean 'not measured', use {option('na', dict.fromkeys(zeros, 0))}"
        yield f"Zeros lie far below every other value of {listed(map(quoted, zeros))}. {advice}"
    named = (f for f in columns if named_like_identifier(f.name) and not rules.declares(f.name))
    if labels := [quoted(f.name) for f in named if f.kind == "number" and not any(f.observed % 1)]:
        advice = f"{option('categorical')}, or {option('cluster')} for repeated measurements"
        yield f"Used as ordered numbers: {listed(labels)}. If these are labels, use {advice}."
