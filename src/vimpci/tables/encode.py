"""From a user's table to the engine's arrays, with an account of every change."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from vimpci.dataset import Dataset
from vimpci.errors import InputError
from vimpci.tables.cells import as_text
from vimpci.tables.column import Column
from vimpci.tables.frames import as_frame, as_series
from vimpci.tables.from_series import read_clusters, read_column
from vimpci.tables.identifiers import is_identifier, named_like_identifier
from vimpci.tables.limits import MAX_LEVELS, MIN_ROWS
from vimpci.tables.missing_codes import refuse_missing_codes
from vimpci.tables.numbers import as_number
from vimpci.tables.rules import NOTES, Rules, as_list, column_named
from vimpci.tables.table import Table
from vimpci.tables.target import TASKS, as_target
from vimpci.wording import counted, listed, option, place, quoted


def encode(
    data: Any,
    target: Hashable | None = None,
    *,
    y: Any = None,
    task: str | None = None,
    drop: Any = None,
    cluster: Any = None,
    na: Any = None,
    keep: Any = None,
    categorical: Any = None,
    decimal: str | None = None,
    date_order: str | None = None,
    all_rows: bool = False,
) -> Table:
    """Type the columns of a table and choose its features. `data` is not modified.

    Parameters
    ----------
    data : DataFrame, 2-D array or dict of columns
    target : column name, optional
    y : array-like of shape (n_rows,), optional
        The target's values, in place of `target`. With neither, the table can only be imputed.
    task : {"regression", "classification"}, optional
        By default, chosen from the target's values.
    drop, categorical : column name or list of them, optional
        Columns to leave out, and columns whose values are levels without an order.
    cluster : column name or array-like of shape (n_rows,), optional
        The label of the group that each row belongs to.
    na : value, list of values, or dict of them by column, optional
        Further words and codes that mean "missing".
    keep : value, list of values, or dict of them by column, optional
        Words and codes that are data although they look missing. A column's name keeps that
        column although it looks like an identifier, with its levels as they are spelt.
    decimal : {".", ","}, optional
        The decimal mark, where text such as 1,234 leaves it open.
    date_order : {"dmy", "mdy", "ymd"}, optional
        The order of day and month, where text such as 01/02/2024 leaves it open.
    all_rows : bool
        For imputing: keep rows whose target is missing, by making the target a feature.

    Returns
    -------
    Table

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
    rules = Rules(
        frame, na=na, keep=keep, categorical=categorical, decimal=decimal, date_order=date_order
    )
    fewest = 2 if all_rows else MIN_ROWS
    if len(frame) < fewest:
        raise InputError(f"Too few rows: the table has {len(frame)}, and {fewest} are needed.")

    left_out = {column_named(name, frame, "drop"): "dropped on request" for name in as_list(drop)}
    if pd.api.types.is_list_like(cluster):
        cluster = as_series(cluster, frame, "cluster")
    elif cluster is not None:
        cluster = frame[column_named(cluster, frame, "cluster")]
        left_out[cluster.name] = "cluster labels"
    if target in left_out:
        raise InputError(f"The target {quoted(target)} cannot also be {left_out[target]}.")

    columns = {name: read_column(c, rules) for name, c in frame.items() if name not in left_out}
    outcome = (
        columns.pop(target, None) if y is None else read_column(as_series(y, frame, "y"), rules)
    )
    if outcome and _is_copy(columns.get(outcome.name), outcome):
        del columns[outcome.name]
        left_out[outcome.name] = "the target itself"
    everything = [*columns.values(), *([outcome] if outcome else [])]
    _refuse_totals(everything, frame.index)
    cautions = refuse_missing_codes(everything, rules)

    rows = np.arange(len(frame))
    if outcome and all_rows and not _can_be_target(outcome):
        columns, outcome = columns | ({} if target is None else {target: outcome}), None
    elif outcome:
        rows = np.flatnonzero(~np.isnan(outcome.values))
        if len(rows) < fewest:
            raise InputError(
                f"Too few rows: the target {quoted(outcome.name)} has a value in {len(rows)} of "
                f"{len(frame):,}, and {fewest} are needed."
            )
        outcome = as_target(outcome.rows(rows), task)
        everything[-1] = outcome

    features, constants = [], []
    for name, whole in columns.items():
        column = whole if len(rows) == len(frame) else whole.rows(rows)
        if reason := _reason_to_leave_out(whole, column, rules):
            left_out[name] = reason
            constants += [column] if reason == "constant" else []
        else:
            features.append(column)
    _check_features(features, left_out, required=not all_rows)

    X = np.empty((len(rows), len(features)))
    for j, feature in enumerate(features):
        X[:, j] = feature.values
    dataset = Dataset(
        X,
        np.array(outcome.values) if outcome else np.zeros(len(rows)),
        np.array([feature.n_levels for feature in features], dtype=np.int64),
        outcome.n_levels if outcome else 0,
        None if cluster is None else read_clusters(cluster.iloc[rows], rules),
    )
    notes = (
        *frame.attrs.get(NOTES, ()),
        *_conversions([column for column in everything if column.name not in left_out]),
        *cautions,
        *_unused_codes(everything, rules),
        *_numbered_labels(features, rules),
    )
    return Table(dataset, tuple(features), outcome, rows, left_out, notes, frame, rules, constants)


def _is_copy(column: Column | None, outcome: Column) -> bool:
    return column is not None and np.array_equal(column.values, outcome.values, equal_nan=True)


def _can_be_target(column: Column) -> bool:
    return not np.isnan(column.values).any() and bool(np.ptp(column.values) > 0)


def _reason_to_leave_out(whole: Column, used: Column, rules: Rules) -> str | None:
    observed = used.observed
    if not observed.size:
        return "empty"
    if observed.min() == observed.max():
        return "constant"
    wanted = whole.name in rules.kept_columns or whole.name in rules.categorical
    return "identifier" if not wanted and is_identifier(whole) else None


def _check_features(features: list[Column], left_out: dict[Hashable, str], required: bool) -> None:
    if required and not features:
        reasons = listed(f"{quoted(name)} ({reason})" for name, reason in left_out.items())
        raise InputError(
            f"No feature is left after leaving out {reasons}."
            if left_out
            else "The table has no column besides the target."
        )
    for feature in features:
        if feature.n_levels > MAX_LEVELS:
            raise InputError(
                f"Column {quoted(feature.name)} has {feature.n_levels:,} levels, past the limit of "
                f"{MAX_LEVELS:,}. Merge levels, or use {option('drop', [feature.name])}."
            )


def _refuse_totals(columns: Sequence[Column], index: pd.Index) -> None:
    """Stop at a last row of sums, which would be the most extreme observation of all."""
    numeric = [c.values for c in columns if c.kind == "number" and not np.isnan(c.values[-1])][:6]
    sums = [
        np.count_nonzero(above := values[:-1][~np.isnan(values[:-1])]) >= 5
        and abs(above.sum() - values[-1]) < 1e-4 * abs(values[-1])
        and abs(values[-1]) > np.abs(above).max()
        for values in numeric
    ]
    if sum(sums) >= max(1, min(2, len(numeric))):
        raise InputError(f"The last row ({place(index, -1)}) holds the columns' totals. Remove it.")


def _conversions(columns: Sequence[Column]) -> list[str]:
    """One sentence for each kind of change, however many columns it touched."""
    names_by_note, names_by_word = defaultdict(list), defaultdict(list)
    n_cells: Counter[str] = Counter()
    for column in columns:
        n_cells.update(column.read_as_missing)
        for word in column.read_as_missing:
            names_by_word[word].append(column.name)
        for note in column.notes:
            names_by_note[note].append(column.name)
    for word, names in names_by_word.items():
        names_by_note[f"Read {quoted(word)} as missing in {counted(n_cells[word], 'cell')}"] = names
    return [f"{note}: {listed(map(quoted, names))}." for note, names in names_by_note.items()]


def _unused_codes(columns: Sequence[Column], rules: Rules) -> list[str]:
    """A declared code that matched nothing is likely a slip of the keyboard."""
    found = {word for column in columns for word in column.read_as_missing}
    unused = [w for w in rules.na.everywhere - found if w and as_text(as_number(w)) not in found]
    words = listed(map(quoted, sorted(unused)))
    return [f"No cell is spelt {words}, given as {option('na')}."] if unused else []


def _numbered_labels(features: Sequence[Column], rules: Rules) -> list[str]:
    names = [
        feature.name
        for feature in features
        if feature.kind == "number"
        and named_like_identifier(feature.name)
        and feature.name not in rules.kept_columns
        and (feature.observed % 1 == 0).all()
    ]
    if not names:
        return []
    return [
        f"Used as ordered numbers: {listed(map(quoted, names))}. If these are labels, use "
        f"{option('categorical')}, or {option('cluster')} for repeated measurements."
    ]
