"""Completed copies of a table, from one of our imputers or from the user's own."""

import logging
from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from typing import Any, Literal

import numpy as np
import pandas as pd

from vimpci.analysis.absent import consistent, with_absent
from vimpci.analysis.options import check_count
from vimpci.analysis.presets import PRESETS
from vimpci.analysis.progress import watched_workers
from vimpci.errors import InputError
from vimpci.imputers.common.custom import from_function, from_transformer
from vimpci.imputers.common.sets import draw_sets
from vimpci.imputers.registry import Imputer, find_imputer, imputer_module
from vimpci.runtime.seeds import RandomState, Seed
from vimpci.runtime.workers import Progress, Workers
from vimpci.tables.encode import encode
from vimpci.tables.rules import as_list
from vimpci.tables.table import Table
from vimpci.tables.target import as_target
from vimpci.wording import option, quoted

logger = logging.getLogger("vimpci")


def impute(
    data: Any,
    target: Hashable | None = None,
    *,
    imputer: Any = PRESETS["default"].imputer,
    imputations: int = 5,
    absent: Any = None,
    cluster: Any = None,
    task: Literal["regression", "classification"] | None = None,
    drop: Any = None,
    na: Any = None,
    keep: Any = None,
    categorical: Any = None,
    ordered: Any = None,
    decimal: Literal[".", ","] | None = None,
    date_order: str | list[str] | None = None,
    first_year: int | None = None,
    random_state: RandomState = None,
    n_jobs: int | None = None,
    progress: bool | Progress | None = None,
) -> list[pd.DataFrame]:
    """Fill the missing cells of `data` several times over.

    Parameters
    ----------
    data : DataFrame or 2-D array
        Columns of any type. It is never modified.
    target : column name, optional
        What a later analysis predicts. It helps to impute the features, and its own missing
        cells are filled too.
    imputer : str, scikit-learn transformer or function
        "bart", "mice", "missranger" or "mixgb"; a transformer such as ``KNNImputer()``; or a
        function from a DataFrame with holes to one without, which is given a `random_state` or
        an `rng` if it takes one.
    imputations : int
        The number of completed tables.
    absent : column name or list of them, optional
        As for `analyze`: gaps that mean "does not apply" stay blank.
    cluster, task, drop, na, keep, categorical, ordered, decimal, date_order, first_year
    random_state, n_jobs, progress
        As for `analyze`. Columns in `drop` come back untouched.

    Returns
    -------
    list of DataFrame
        With the rows, columns and types of `data`.

    Examples
    --------
    >>> data = pd.DataFrame({"x": [1.0, 2.0, np.nan, 4.0] * 5, "y": np.arange(20.0) % 4})
    >>> [table.isna().any(axis=None) for table in impute(data, "y", imputations=2)]
    [np.False_, np.False_]
    """
    imputer, n_sets = check_imputer(imputer), check_count("imputations", imputations)
    encoded = partial(
        encode,
        data,
        target,
        task=task,
        drop=drop,
        cluster=cluster,
        na=na,
        categorical=categorical,
        ordered=ordered,
        decimal=decimal,
        date_order=date_order,
        first_year=first_year,
        all_rows=True,
    )
    table = encoded(keep=keep)
    _check_fillable(table)
    # A column of one value and gaps may be an answer that only some were asked for.
    if holed := [c.name for c in table.constants if c.observed.size < c.values.size]:
        table = encoded(keep=[*as_list(keep), *holed])
    table = with_absent(table, absent, target if isinstance(target, Hashable) else None)
    for note in table.notes:
        logger.warning(note)
    seed = Seed.of(random_state)
    target_has_holes = isinstance(target, Hashable) and target in table.names
    with watched_workers(n_jobs, progress) as workers:
        if target_has_holes and isinstance(imputer, str):
            draw = find_imputer(imputer)
            cells = _labelled_rows_first(table, target, task, draw, seed, n_sets, workers)
            cells = consistent(table, cells, seed)
        else:
            cells = draw_cells(table, imputer, seed, n_sets, workers)
    return [table.completed(one_set) for one_set in cells]


def check_imputer(imputer: Any) -> Any:
    """`imputer`, if it is a known name, a transformer or a function."""
    if isinstance(imputer, str):
        imputer_module(imputer)
        return imputer.lower()
    if isinstance(imputer, type):
        raise InputError(f"The imputer must be an instance, not a class: {imputer.__name__}().")
    if not hasattr(imputer, "fit_transform") and not callable(imputer):
        raise InputError(
            "The imputer must be a name, a scikit-learn transformer or a function, not a "
            f"{type(imputer).__name__}. Sets completed elsewhere go to analyze(completed=...)."
        )
    return imputer


def imputer_name(imputer: Any) -> str:
    """What reports call a checked `imputer`."""
    if isinstance(imputer, str):
        return imputer
    return f"{getattr(imputer, '__name__', type(imputer).__name__)}()"


def draw_cells(table: Table, imputer: Any, seed: Seed, n_sets: int, workers: Workers) -> np.ndarray:
    """Values for the unknowns of `table`, a line for each set, from a checked `imputer`."""
    data = table.dataset
    if not data.n_unknown:
        return np.empty((n_sets, 0))

    def as_shown(frame: pd.DataFrame) -> np.ndarray:
        return replace(data, censored=None).completed(table.cells_of(frame)).X

    if hasattr(imputer, "fit_transform"):
        imputer = from_transformer(imputer)
    elif not isinstance(imputer, str):
        imputer = from_function(imputer, _with_design(table), as_shown)
    return consistent(table, draw_sets(imputer, data, seed.child("impute"), n_sets, workers), seed)


def _with_design(table: Table) -> pd.DataFrame:
    """What a user's function is shown: the table, with any weights and events beside it."""
    data, frame = table.dataset, table.incomplete()
    beside = {".weight": data.weights, ".censored": data.censored}
    return frame.assign(**{name: line for name, line in beside.items() if line is not None})


def _check_fillable(table: Table) -> None:
    for name, reason in table.left_out.items():
        if reason == "empty" or (reason == "identifier" and table.frame[name].hasnans):
            raise InputError(
                f"Column {quoted(name)} has gaps that cannot be filled ({reason}). Use "
                f"{option('drop', [name])} to get it back as it is."
            )


def _labelled_rows_first(
    table: Table,
    target: Hashable,
    task: str | None,
    draw: Imputer,
    seed: Seed,
    n_sets: int,
    workers: Workers,
) -> np.ndarray:
    """Impute a table whose `target` has holes of its own, and so stands among the features.

    The rows that have a target come first, so that they get the imputer's model of the target.
    In the other rows it is then one more feature.
    """
    data, position = table.dataset, table.position(target)
    rows = np.flatnonzero(~data.missing[:, position])
    columns = np.setdiff1d(np.flatnonzero(~data.missing[rows].all(axis=0)), position)
    outcome = as_target(table.features[position].rows(rows), task)
    labelled = replace(
        data.rows(rows),
        X=data.X[np.ix_(rows, columns)],
        y=outcome.values,
        n_levels=data.n_levels[columns],
        n_classes=outcome.n_levels,
    )
    if not labelled.missing.any():
        return draw(data, seed.child("rest"), n_sets, workers)
    first = draw(labelled, seed.child("impute"), n_sets, workers)

    def finish(number: int) -> np.ndarray:
        X = data.X.copy()
        X[np.ix_(rows, columns)] = labelled.completed(first[number]).X
        rest = replace(data, X=X)
        (cells,) = draw(rest, seed.child("rest", number), 1, workers)
        return rest.completed(cells).X[data.missing]

    return np.array(list(workers.map(finish, range(n_sets), "Imputing the target")))
