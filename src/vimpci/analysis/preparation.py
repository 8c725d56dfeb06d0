"""From the caller's table and what they said of it to the table that is analysed."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from vimpci.analysis.event import check_time, split_event, unpacked_target, with_horizon
from vimpci.analysis.follow_up import follow_up_questions, other_endpoints
from vimpci.analysis.leaks import without_leaks
from vimpci.analysis.options import with_clusters
from vimpci.analysis.status import Status, read_status
from vimpci.analysis.weights import read_weights, restates_weights, with_weights
from vimpci.errors import InputError
from vimpci.questions import OpenQuestions, ask
from vimpci.tables.column import Column
from vimpci.tables.encode import encode, reading_notes
from vimpci.tables.frames import as_frame, as_series
from vimpci.tables.from_series import draft_column
from vimpci.tables.rules import as_list, column_named
from vimpci.tables.table import Table
from vimpci.wording import counted, option, quoted

_ROLES = {"event": "event status", "weights": "sampling weights"}


def prepare(
    data: Any,
    target: Any,
    *,
    preset: str,
    independent: bool,
    event: Any,
    horizon: Any,
    weights: Any,
    task: str | None,
    drop: Any = None,
    draft: bool = False,
    **reading: Any,
) -> Table:
    """`vimpci.analyze` explains the options. Those in `reading` go to `encode`.

    A `draft` is for showing: it ends where an analysis would stop at the open questions.
    """
    target, event = unpacked_target(target, event)
    may_be_censored, (event, codes) = event is None, split_event(None if event is False else event)
    if event is None and horizon is not None:
        raise InputError(f"{option('horizon')} is for a time to an event: give {option('event')}.")
    frame = as_frame(data)
    given = {"event": event, "weights": weights}
    cells = {key: _cells(value, frame, key) for key, value in given.items() if value is not None}
    roles = {line.name: _ROLES[key] for key, line in cells.items() if _is_in(line, frame)}
    if not pd.api.types.is_list_like(target) and target in roles:
        raise InputError(f"The target {quoted(target)} cannot also be the {roles[target]}.")
    if event is not None and target is not None:
        check_time(_cells(target, frame, "target"), cells["event"], codes, task)
    task = task if event is None else "regression"
    encoded = partial(encode, frame, target, task=task, drop=[*as_list(drop), *roles], **reading)
    try:
        table = encoded(draft=draft)
    except OpenQuestions:  # one stop asks them all, with those about follow-up
        table = encoded(draft=True)
    columns = {key: draft_column(line, table.rules) for key, line in cells.items()}
    questions = [*table.questions, *(q for column in columns.values() for q in column.questions)]
    questions += follow_up_questions(table) if may_be_censored else ()
    noted = partial(_with_reading_notes, read=[*_columns_of(table), *columns.values()])
    table = replace(table, left_out=table.left_out | roles, notes=(), questions=tuple(questions))
    if "event" in columns:
        is_column = _is_in(cells["event"], frame)
        table, events = _with_status(table, columns["event"], codes, is_column)
        table = replace(table, questions=(*table.questions, *other_endpoints(table)))
    if draft:
        return noted(table)
    ask(table.questions)

    if "weights" in columns:
        table = _only(table, read_weights(columns["weights"], table) > 0, "a weight of zero")
    if "event" in columns:
        table = _only(table, ~np.isnan(events[table.rows]), "no event status")
        had_event = events[table.rows] == 1
    if "weights" in columns:
        in_use = columns["weights"].values[table.rows]
        table = _without(table, partial(restates_weights, weights=in_use), _ROLES["weights"])
        table = with_weights(table, in_use)
    table = with_clusters(table, preset, independent)
    if "event" in columns:
        table = with_horizon(table, had_event, horizon)
    return noted(table)


def _with_status(
    table: Table, column: Column, codes: list, is_column: bool
) -> tuple[Table, np.ndarray]:
    """`table` without what restates the outcome, and the events of all the frame's rows."""
    # `data.CNSR == 0` and `1 - data.CNSR` keep a name that no longer says what they mean.
    by_name = is_column or not (column.kind == "boolean" or column.name in table.frame.columns)
    labels = table.rules.labels.get(column.name, ()) if is_column else ()
    status = read_status(column, codes, labels, is_column=is_column, by_name=by_name)
    if not isinstance(status, Status):
        return replace(table, questions=(*table.questions, status)), np.empty(0)
    table = replace(table, notes=(*table.notes, status.note))
    return without_leaks(table, status.events[table.rows], column.name), status.events


def _columns_of(table: Table) -> list[Column]:
    return [*table.features, *table.constants, *([table.target] if table.target else [])]


def _with_reading_notes(table: Table, read: list[Column]) -> Table:
    """They come last, since they must not speak of a column that has been left out since."""
    return replace(table, notes=(*reading_notes(table, read), *table.notes))


def _without(table: Table, is_unfit: Callable[[Column], bool], reason: str) -> Table:
    """`table` without the features that are unfit, unless the user has asked for them."""
    for name in [f.name for f in table.features if is_unfit(f)]:
        table = table if name in table.rules.kept_columns else table.without(name, reason)
    if not table.features:
        raise InputError(f"No feature is left besides the target: the last was {quoted(name)}.")
    return table


def _cells(given: Any, frame: pd.DataFrame, keyword: str) -> pd.Series:
    if pd.api.types.is_list_like(given) and not (isinstance(given, tuple) and given in frame):
        return as_series(given, frame, keyword)
    return frame[column_named(given, frame, keyword)]


def _is_in(cells: pd.Series, frame: pd.DataFrame) -> bool:
    return cells.name in frame.columns and cells.equals(frame[cells.name])


def _only(table: Table, is_kept: np.ndarray, reason: str) -> Table:
    """`table` without some rows. Levels keep their codes."""
    if is_kept.all():
        return table
    assert table.target is not None
    data = table.dataset.rows(np.flatnonzero(is_kept))
    if len(np.unique(data.y)) < 2:
        raise InputError(f"Without the rows that have {reason}, the target does not vary.")

    def shortened(column: Column) -> Column:
        return replace(column, values=column.values[is_kept])

    n_dropped = int(np.sum(~is_kept))
    table = replace(
        table,
        dataset=data,
        features=tuple(map(shortened, table.features)),
        target=shortened(table.target),
        rows=table.rows[is_kept],
        rows_dropped=(*table.rows_dropped, *table.rows[~is_kept].tolist()),
        notes=(*table.notes, f"Left out {counted(n_dropped, 'row')} with {reason}."),
    )
    return _without(table, lambda feature: not feature.observed.size, "empty")
