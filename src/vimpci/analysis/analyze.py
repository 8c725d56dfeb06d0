"""From a table with holes to importances with intervals, in one call."""

from collections.abc import Collection, Hashable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, Literal

from vimpci.analysis.absent import with_absent
from vimpci.analysis.impute import check_imputer
from vimpci.analysis.memory import affordable_threads
from vimpci.analysis.options import (
    check_count,
    check_fdr,
    check_forest,
    check_groups,
    check_level,
    check_measure,
    check_preset,
)
from vimpci.analysis.preparation import prepare
from vimpci.analysis.presets import PRESETS
from vimpci.analysis.progress import watched_workers
from vimpci.analysis.result import Result
from vimpci.analysis.run import Run
from vimpci.dependence.clusters import MIN_CLUSTERS
from vimpci.errors import InputError
from vimpci.runtime.seeds import RandomState, Seed
from vimpci.runtime.workers import Progress
from vimpci.tables.table import Table
from vimpci.wording import option

MIN_ROWS = 20  # a regression tree on half of them must still be able to split


def analyze(
    data: Any,
    target: Any,
    *,
    conditional: bool | Literal["both"] = False,
    event: Any = None,
    horizon: float | None = None,
    weights: Any = None,
    absent: Any = None,
    preset: Literal["default", "paper"] | None = None,
    imputer: Any = None,
    imputations: int | None = None,
    completed: Any = None,
    level: float = 0.95,
    fdr: float = 0.1,
    kind: Literal["tree", "ensemble"] | None = None,
    corrected: bool | None = None,
    metric: str | None = None,
    n_shuffles: int = 1,
    n_trees: int | None = None,
    mtry: int | None = None,
    node_size: int | None = None,
    groups: Mapping[Any, Collection[Hashable]] | None = None,
    cluster: Any = None,
    independent: bool = False,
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
) -> Result:
    """Measure which features predict `target`, with intervals that allow for missing cells.

    The missing cells are imputed several times. A random forest's out-of-bag permutation
    importance and its variance are estimated on each completed set, and then pooled.

    Parameters
    ----------
    data : DataFrame or 2-D array
        Columns of any type, with or without missing cells. It is never modified.
    target : column name, or array-like of shape (n_rows,)
        Rows in which it is missing are left out. scikit-survival's structured array gives both the
        time and `event`.
    conditional : bool or "both"
        True measures what each feature adds beyond the others. "both" also gives the ordinary
        importance, as `Result.ordinary`, and shows the two side by side.
    event : column name, array-like of shape (n_rows,), or dict of column to codes, optional
        True where the time in `target` is that of an event, and false where it is censored. A dict
        such as ``{"status": 2}`` names the codes of the event. False says that no time is censored.
    horizon : float, optional
        With `event`, the forest predicts min(time, horizon). By default it is the time to which a
        fifth of the rows were followed without an event.
    weights : column name, or array-like of shape (n_rows,), optional
        Sampling weights. The importance is then that of the population that they describe.
    absent : column name or list of them, optional
        Columns whose gaps mean "does not apply": a value of their own, never imputed. So are gaps
        that follow another column's value, unless this is False.
    preset : {"default", "paper"}, optional
        By default, 10 sets by "bart", a tuned forest, the corrected importance and a variance from
        half-samples. "paper" is the method of Föge & Pauly: 5 sets by "mice", the forest and
        importance of randomForestSRC, and Ishwaran & Lu's jackknife.
    imputer : str, scikit-learn transformer or function, optional
        Replaces the preset's imputer; see `impute`.
    imputations : int, optional
        Replaces the preset's number of completed sets.
    completed : list of DataFrames, or one in mice's long format, optional
        Sets completed elsewhere, in place of `imputer` and `imputations`.
    level : float
        The intervals' confidence level.
    fdr : float
        The false discovery rate to which the starred features are held.
    kind : {"tree", "ensemble"}, optional
        The mean rise in each tree's own error (default), or the rise in the whole forest's.
        Conditional importance is always the latter.
    corrected : bool, optional
        False leaves out the default's correction by shadow features, without which related
        features can look important though they have nothing to do with the target.
    metric : str, optional
        "squared_error" (default) or "absolute_error" for regression; "brier" (default),
        "misclassification" (the paper preset's default) or "log_loss" for classification.
    n_shuffles : int
        Shuffles of each feature for each tree.
    n_trees : int, optional
        Trees for each completed set. By default, as many as it takes for another seed to star
        nearly the same features; 250 for an importance that is not corrected.
    mtry : int, optional
        Features tried at each node: by default a third, or for classes the square root.
    node_size : int, optional
        Nodes with fewer rows are not split. By default, the size with the least out-of-bag error.
    groups : dict of name to list of columns, optional
        Columns that are shuffled together. The other columns stay single.
    cluster : column name, or array-like of shape (n_rows,), optional
        Rows with the same label, such as one patient's visits, are resampled together. By
        default, copied rows, panels and time series are looked for.
    independent : bool
        True takes the rows as independent without looking.
    task : {"regression", "classification"}, optional
        By default, chosen from the target's values.
    drop, categorical : column name or list of them, optional
        Columns to leave out, and columns whose values are labels though they look like numbers.
    na, keep : value, list, or dict of column to values, optional
        Codes that stand for a missing cell, and values that look like such codes but are data.
    ordered : dict of column to levels, optional
        Answers that have an order, from lowest to highest.
    decimal, date_order, first_year : optional
        How numbers and dates in text columns are written, where that is ambiguous.
    random_state : int or NumPy generator, optional
        If None, a seed is drawn and reported. It gives the same numbers for any `n_jobs`.
    n_jobs : int, optional
        Threads; by default one for each core.
    progress : bool or callable, optional
        Whether long runs draw a bar (by default in terminals and notebooks), or a function
        that is called with a stage's label, its finished tasks and their total.

    Returns
    -------
    Result

    Raises
    ------
    InputError
        If the table or an option is wrong. The message names the fix.

    Examples
    --------
    >>> import numpy as np
    >>> import pandas as pd
    >>> rng = np.random.default_rng(0)
    >>> data = pd.DataFrame({"noise": rng.normal(size=200), "dose": rng.normal(size=200)})
    >>> data["response"] = 2 * data["dose"] + rng.normal(size=200)
    >>> data.loc[::10, "dose"] = np.nan
    >>> analyze(data, "response", random_state=1).starred
    ['dose']
    """
    if target is None:
        raise InputError("Name the target: the column that the features are to predict.")
    preset = check_preset(preset)
    if completed is not None and (imputer is not None or imputations is not None):
        raise InputError(
            f"With {option('completed')} nothing is imputed, so leave out {option('imputer')} "
            f"and {option('imputations')}."
        )
    method = PRESETS[preset]
    imputer = check_imputer(method.imputer if imputer is None else imputer)
    n_sets = check_count("imputations", method.n_sets if imputations is None else imputations)
    level, fdr, seed = check_level(level), check_fdr(fdr), Seed.of(random_state)

    table = prepare(
        data,
        target,
        preset=preset,
        independent=independent,
        event=event,
        horizon=horizon,
        weights=weights,
        task=task,
        drop=drop,
        cluster=cluster,
        na=na,
        keep=keep,
        absent=absent,
        categorical=categorical,
        ordered=ordered,
        decimal=decimal,
        date_order=date_order,
        first_year=first_year,
    )
    _check_size(table)
    table = with_absent(table, absent)
    forest = check_forest(preset, n_trees, mtry, node_size, len(table.features))
    grouping = check_groups(groups, table.names, table.left_out)
    measure = partial(check_measure, preset, table.dataset.task, grouping, metric=metric)
    asked = partial(measure, kind=kind, n_shuffles=n_shuffles, corrected=corrected)
    if isinstance(conditional, str) and conditional == "both":
        measures = [measure(conditional=True), asked()]
    else:
        measures = [asked(conditional=conditional)]
    most_threads = min(affordable_threads(table.dataset, one, n_sets) for one in measures)

    with watched_workers(n_jobs, progress) as workers:
        workers.n_threads = min(workers.n_threads, most_threads)
        imputer, named = imputer if completed is None else None, list(groups or ())
        run = Run(table, preset, imputer, forest, grouping, named, level, fdr, seed, workers)
        cells = run.cells(n_sets, completed)
        result = run.result(cells, measures[0])
        return replace(result, ordinary=run.result(cells, measures[1])) if measures[1:] else result


def _check_size(table: Table) -> None:
    if len(table.rows) < MIN_ROWS:
        raise InputError(
            f"Too few rows: intervals need at least {MIN_ROWS} rows with a target, and the table "
            f"has {len(table.rows)}."
        )
    if 0 < table.n_clusters < MIN_CLUSTERS:
        raise InputError(
            f"Too few clusters: intervals need at least {MIN_CLUSTERS}, and the table has "
            f"{table.n_clusters}. To ask about these clusters alone, use their column as a feature "
            f"({option('categorical')})."
        )
