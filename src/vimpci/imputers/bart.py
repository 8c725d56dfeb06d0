"""The default imputer: draws from a joint model of the features and the target."""

import math
from collections.abc import Callable

import numpy as np

from vimpci.dataset import Dataset
from vimpci.imputers.bart_sampler.clusters import ClusterFeatures
from vimpci.imputers.bart_sampler.dependence import may_be_related
from vimpci.imputers.bart_sampler.model import Model, Sampler
from vimpci.imputers.bart_sampler.neighbours import related_features
from vimpci.imputers.bart_sampler.repair import repaired
from vimpci.runtime.seeds import Seed
from vimpci.runtime.workers import SERIAL, Workers

_SWEEPS_PER_REPAIR = 40


def bart(
    data: Dataset,
    seed: Seed,
    n_sets: int,
    workers: Workers = SERIAL,
    *,
    n_trees: int | None = None,
    n_sweeps: int | None = None,
) -> np.ndarray:
    """Draw the missing cells from their posterior under p(x) p(y | x).

    p(x) is a sparse Gaussian copula and p(y | x) a sum of Bayesian trees with soft splits, so the
    draws keep non-linear effects and interactions (Bartlett et al., 2015). Each set is the last
    state of a chain of its own. If its cells resemble those of similar rows less than observed
    cells do, the copula has missed something, and similar rows take its place as p(x).

    Parameters
    ----------
    n_trees : int, optional
        The most trees for the target, or for each of three or more classes. By default it grows
        with the rows, from 23 at 100 rows to 150.
    n_sweeps : int, optional
        The length of each chain. By default it grows with the share that is missing in the worst
        column, from 300 to 1,800.

    Returns
    -------
    cells : ndarray of shape (n_sets, n_missing)
        Values that were observed in the cell's column, in the order of ``data.X[data.missing]``.
    """

    def sampler(table: Dataset) -> Callable[[Seed], np.ndarray]:
        if not table.missing.any():
            return lambda _: np.empty(0)
        model, length = Model(table), n_sweeps or _sweeps_for(table)
        predictors = related_features(model)
        if predictors and not may_be_related(model, predictors, seed.child("related"), workers):
            predictors = {}

        def run_chain(own: Seed) -> np.ndarray:
            chain = Sampler(model, own, n_trees or _trees_for(table))
            chain.advance(length, workers)
            n_repairs = math.ceil(length / _SWEEPS_PER_REPAIR)
            return model.cells(repaired(chain, predictors, own.child("repair"), n_repairs, workers))

        return run_chain

    cells = np.empty((n_sets, np.count_nonzero(data.missing)))
    if not cells.size:
        return cells
    of_clusters = ClusterFeatures.find(data)
    first = sampler(of_clusters.table if of_clusters else data)

    def draw(index: int) -> np.ndarray:
        own = seed.child("chain", index)
        if not of_clusters:
            return first(own)
        rows = of_clusters.spread(first(own.child("clusters")))
        return rows.completed(sampler(rows)(own)).X[data.missing]

    for index, drawn in enumerate(workers.map(draw, range(n_sets), "Imputing")):
        cells[index] = drawn
    return cells


def _trees_for(data: Dataset) -> int:
    return min(150, round(5 * data.y.size ** (1 / 3)))


def _sweeps_for(data: Dataset) -> int:
    return round(300 + 1500 * data.missing.mean(axis=0).max())
