"""Chained random forests: missForest (Stekhoven & Bühlmann, 2012) with missRanger's matching."""

import math

import numpy as np

from vimpci.dataset import Dataset
from vimpci.forest.predict import predict
from vimpci.forest.settings import ForestSettings
from vimpci.imputers.chained import Chain, Donors, run_chains
from vimpci.imputers.common.relations import correlated_columns
from vimpci.imputers.design import FEW_LEVELS, Design
from vimpci.runtime.seeds import Seed
from vimpci.runtime.workers import SERIAL, Workers

_UNEXPLAINED = 1.0


def missranger(
    data: Dataset,
    seed: Seed,
    n_sets: int,
    workers: Workers = SERIAL,
    *,
    n_trees: int = 250,
    n_donors: int = 5,
    max_sweeps: int = 10,
    max_rows: int = 50_000,
    most_levels: int = FEW_LEVELS,
) -> np.ndarray:
    """Forests with matching, like R's ``missRanger(min.node.size=5, pmm.k=5)``.

    There is no initial fill: in the first sweep only complete and already visited features
    predict. Sweeps go on while the mean out-of-bag error falls, from a start of 1. Independent
    features therefore get a single sweep, as they do in R.

    Parameters
    ----------
    data : Dataset
    seed : Seed
    n_sets : int
    workers : Workers
    n_trees : int
    n_donors : int
        A hole takes the value of one of this many nearest rows.
    max_sweeps : int
    max_rows : int
        A feature with more observed rows is modelled on a new sample of them at each visit.
    most_levels : int
        A categorical feature with more levels is summarised by their means in other columns.

    Returns
    -------
    ndarray of shape (n_sets, n_missing)
        In the order of ``data.X[data.missing]``.
    """
    design = Design.of(data, most_levels)
    predictors = correlated_columns(design, workers)

    def visit(chain: Chain, feature: int, sweep: int, filled: np.ndarray) -> float:
        """Fill one feature, and return the out-of-bag error of its forest."""
        columns, rows = predictors[feature][filled[predictors[feature]]], design.observed[feature]
        filled[design.blocks[feature]] = True
        if len(rows) > max_rows:
            rows = np.sort(chain.rng.choice(rows, max_rows, replace=False))
        if 0 < data.n_levels[feature] <= most_levels:
            y, n_classes = data.X[rows, feature], int(data.n_levels[feature])
        else:
            y, n_classes = chain.values[design.blocks[feature].start, rows].astype(np.float64), 0
        if len(columns) == 0 or y.min() == y.max():
            chain.borrow_at_random(feature)
            return _UNEXPLAINED

        X = chain.values[columns].T
        known = Dataset(X[rows].astype(np.float64), y, np.zeros(len(columns), np.int64), n_classes)
        forest = ForestSettings(n_trees, 6, math.isqrt(len(columns)), n_thresholds=None)
        offered, wanted = predict(
            known, X[design.missing[feature]], chain.seed.child(sweep, feature), forest, workers
        )
        scored = ~np.isnan(offered[:, 0])
        if not scored.any():
            chain.borrow_at_random(feature)
            return _UNEXPLAINED
        if n_classes:
            offered, wanted = offered[scored].argmax(axis=1), wanted.argmax(axis=1)
            error = np.mean(offered != y[scored])
        else:
            offered, wanted = offered[scored, 0], wanted[:, 0]
            error = np.mean((offered - y[scored]) ** 2) / y.var(ddof=1)
        chain.borrow_nearest(feature, rows[scored], offered, wanted, n_donors)
        return float(error)

    def run(chain: Chain) -> Donors:
        filled = ~np.isnan(design.values).any(axis=1)
        best, lowest = chain.donors, _UNEXPLAINED
        for sweep in range(max_sweeps):
            error = np.mean([visit(chain, j, sweep, filled) for j in chain.visits(design.by_holes)])
            if error >= lowest:
                break
            best, lowest = dict(chain.donors), float(error)
        return best

    return run_chains(run, data, design, seed, n_sets, workers)
