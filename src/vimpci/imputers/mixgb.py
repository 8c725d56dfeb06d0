"""Multiple imputation through boosted trees (Deng & Lumley, 2024)."""

import numpy as np

from vimpci.dataset import Dataset
from vimpci.imputers.chained import Chain, Donors, run_chains
from vimpci.imputers.common.relations import correlated_columns
from vimpci.imputers.design import FEW_LEVELS, Design
from vimpci.imputers.mixgb_booster.booster import Boosting, boost_classes, boost_values
from vimpci.runtime.seeds import Seed
from vimpci.runtime.workers import SERIAL, Workers


def mixgb(
    data: Dataset,
    seed: Seed,
    n_sets: int,
    workers: Workers = SERIAL,
    *,
    n_rounds: int = 100,
    n_donors: int = 5,
    most_levels: int = FEW_LEVELS,
) -> np.ndarray:
    """One sweep of boosting with matching, like R's ``mixgb(pmm.type="auto", pmm.k=5)``.

    All sets share one initial fill. Donors are scored in sample, where the fit is almost exact,
    so the draws are narrower than the observed values, as they are in R. A categorical feature
    gets its most probable level.

    Parameters
    ----------
    data : Dataset
    seed : Seed
    n_sets : int
    workers : Workers
    n_rounds : int
        Trees in each model.
    n_donors : int
        A hole takes the value of one of this many nearest rows. With 0, a number gets its
        prediction, as under R's ``pmm.type=NULL``.
    most_levels : int
        A categorical feature with more levels is summarised by their means in other columns.

    Returns
    -------
    ndarray of shape (n_sets, n_missing)
        In the order of ``data.X[data.missing]``.
    """
    design, settings = Design.of(data, most_levels), Boosting(n_rounds)
    predictors = correlated_columns(design, workers)
    start = _initial_fill(data, Chain(design, seed.child("start"), workers))

    def run(chain: Chain) -> Donors:
        chain.values[:] = start
        for feature in chain.visits(design.by_holes):
            observed = design.observed[feature]
            rows = np.concatenate((observed, design.missing[feature]))
            columns = chain.values[predictors[feature]].take(rows, axis=1)
            if len(columns) == 0:
                chain.borrow_at_random(feature)
            elif 0 < data.n_levels[feature] <= most_levels:
                _, examples, y = np.unique(data.X[observed, feature], True, True)
                shares = boost_classes(columns, y, settings, chain.stream, workers)
                chain.borrow(feature, observed[examples[shares[:, len(y) :].argmax(axis=0)]])
            else:
                y = chain.values[design.blocks[feature].start, observed]
                scores = boost_values(columns, y, settings, chain.stream, workers)
                offered, wanted = scores[: len(y)], scores[len(y) :]
                if n_donors or data.n_levels[feature]:
                    chain.borrow_nearest(feature, observed, offered, wanted, max(1, n_donors))
                else:
                    _fill_unmatched(chain, feature, data.X[observed, feature], wanted)
        return chain.donors

    return run_chains(run, data, design, seed, n_sets, workers)


def _initial_fill(data: Dataset, chain: Chain) -> np.ndarray:
    """The mode for levels and whole numbers; normal draws for other numbers."""
    for feature in chain.visits(chain.design.incomplete):
        observed, missing = chain.design.observed[feature], chain.design.missing[feature]
        known = data.X[observed, feature]
        if len(known) == 1 or _is_whole(known):
            _, examples, counts = np.unique(known, return_index=True, return_counts=True)
            chain.borrow_at_random(feature, observed[examples[counts == counts.max()]])
        else:
            column = chain.values[chain.design.blocks[feature].start]
            known = column[observed]
            column[missing] = chain.rng.normal(known.mean(), known.std(ddof=1), len(missing))
    return chain.values


def _fill_unmatched(chain: Chain, feature: int, known: np.ndarray, scores: np.ndarray) -> None:
    """Fill the holes with their `scores` in the units of `known`, rounded if those are whole."""
    column = chain.values[chain.design.blocks[feature].start]
    lowest, unit = column[chain.design.observed[feature]].min(), np.ptp(known) or 1.0
    cells = known.min() + unit * (scores.astype(np.float64) - lowest)
    chain.predicted[feature] = cells = np.rint(cells) if _is_whole(known) else cells
    column[chain.design.missing[feature]] = lowest + (cells - known.min()) / unit


def _is_whole(values: np.ndarray) -> bool:
    return bool((values == np.rint(values)).all())
