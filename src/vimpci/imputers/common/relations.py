"""Which columns go together: each feature's predictors, and features that repeat each other."""

from collections.abc import Iterator, Sequence

import numpy as np

from vimpci.imputers.common.predictors import choose_predictors
from vimpci.imputers.design import Design
from vimpci.runtime.workers import Workers

_MOST_PREDICTORS = 100
_MOST_SCREENED = 30
_MOST_ROWS = 2**14
_BATCH = 256
_TWIN_CORRELATION = 0.999
_TWIN_ROWS = 20


def correlated_columns(
    design: Design, workers: Workers, *, rows_per_predictor: int = 0, without: Sequence[int] = ()
) -> dict[int, np.ndarray]:
    """The columns that predict each incomplete feature: all others that vary, if there is room.

    If there are more than 100, or more than the feature's observed rows allow, it gets the target
    and up to 30 columns whose correlation with it, given the target, is more than chance.
    The columns `without` predict nothing.
    """
    useful = np.fmax.reduce(design.values, axis=1) > np.fmin.reduce(design.values, axis=1)
    useful[list(without)] = False
    owner = np.repeat(np.arange(len(design.blocks)), [len(block) for block in design.blocks])
    is_target = owner == owner[-1]

    predictors, room = {}, {}
    for feature in design.incomplete:
        candidates = np.flatnonzero(useful & (owner != feature))
        allowed = _MOST_PREDICTORS
        if rows_per_predictor:
            allowed = min(allowed, len(design.observed[feature]) // rows_per_predictor)
        if len(candidates) <= allowed:
            predictors[feature] = candidates
        else:
            room[feature] = min(allowed, _MOST_SCREENED)
    if not room:
        return predictors

    by_chance = 2 * np.log(len(owner))
    columns = [column for feature in room for column in design.blocks[feature]]
    pairs = _correlations(_beyond_target(design), columns, workers)
    for feature, allowed in room.items():
        block = [next(pairs) for _ in design.blocks[feature]]
        evidence = np.max([(n_rows - 2) * r**2 for r, n_rows in block], axis=0)
        evidence[is_target] = np.inf
        is_clear = useful & (owner != feature) & (evidence > by_chance)
        predictors[feature] = choose_predictors(evidence, allowed, is_clear)
    return predictors


def find_twins(design: Design, workers: Workers) -> dict[int, int]:
    """Map each feature that repeats a better observed one, up to units and sign, to that one."""
    single = [feature for feature, block in enumerate(design.blocks[:-1]) if len(block) == 1]
    single.sort(key=lambda feature: len(design.missing[feature]))
    values = _spaced_rows(design)[[design.blocks[feature].start for feature in single]]

    twins: dict[int, int] = {}
    for place, (r, n_rows) in enumerate(_correlations(values, list(range(len(single))), workers)):
        for earlier in (abs(r[:place]) >= _TWIN_CORRELATION).nonzero()[0]:
            if n_rows[earlier] >= _TWIN_ROWS and single[earlier] not in twins:
                twins[single[place]] = single[earlier]
                break
    return twins


def _spaced_rows(design: Design) -> np.ndarray:
    n_rows = design.values.shape[1]
    if n_rows <= _MOST_ROWS:
        return design.values
    return design.values[:, np.arange(_MOST_ROWS) * n_rows // _MOST_ROWS]


def _beyond_target(design: Design) -> np.ndarray:
    """The columns less their regression on the target: its causes are related only given it."""
    values = _spaced_rows(design).astype(np.float64)
    present = ~np.isnan(values)
    n_present = np.maximum(1, present.sum(axis=1, keepdims=True))
    for column in design.blocks[-1]:
        target = values[column] * present
        target = (target - target.sum(axis=1, keepdims=True) / n_present) * present
        squares = np.maximum((target**2).sum(axis=1, keepdims=True), 1e-30)
        values -= np.nansum(values * target, axis=1, keepdims=True) / squares * target
    return values


def _correlations(
    values: np.ndarray, columns: list[int], workers: Workers
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each of `columns`, its correlation with all, and the rows observed in both."""
    present = (~np.isnan(values)).astype(np.float64)
    whole = np.where(present, values, 0).astype(np.float64)
    # Sums of products of 19-bit whole numbers are exact, in whatever order BLAS threads add them.
    whole = np.rint(whole * (2**19 / np.maximum(abs(whole).max(axis=1, keepdims=True), 1e-30)))
    squares = whole**2
    for start in range(0, len(columns), _BATCH):
        workers.checkpoint()
        batch = columns[start : start + _BATCH]
        n_rows = present[batch] @ present.T
        own, other = whole[batch] @ present.T, present[batch] @ whole.T
        covariance = n_rows * (whole[batch] @ whole.T) - own * other
        variances = n_rows * (squares[batch] @ present.T) - own**2
        variances *= n_rows * (present[batch] @ squares.T) - other**2
        yield from zip(covariance / np.sqrt(np.maximum(variances, 1)), n_rows, strict=True)
