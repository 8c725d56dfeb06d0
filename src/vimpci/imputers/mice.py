"""Multivariate imputation by chained equations (van Buuren & Groothuis-Oudshoorn, 2011)."""

import math

import numpy as np

from vimpci.dataset import Dataset
from vimpci.imputers.chained import Chain, Donors, run_chains
from vimpci.imputers.common.matching import match_donors
from vimpci.imputers.common.relations import correlated_columns, find_twins
from vimpci.imputers.design import FEW_LEVELS, Design
from vimpci.imputers.mice_regression.linear import canonical_weights, moments, whitener
from vimpci.runtime.draws import normal
from vimpci.runtime.jit import kernel
from vimpci.runtime.seeds import Seed
from vimpci.runtime.workers import SERIAL, Workers


def mice(
    data: Dataset,
    seed: Seed,
    n_sets: int,
    workers: Workers = SERIAL,
    *,
    n_sweeps: int = 5,
    n_donors: int = 5,
    most_levels: int = FEW_LEVELS,
) -> np.ndarray:
    """Bayesian linear regressions with predictive mean matching, like R's ``mice(method="pmm")``.

    Unlike in R, no threshold depends on units, a predictor is not dropped for correlating at 0.99
    with the feature, and a feature that repeats another is imputed too.

    Parameters
    ----------
    data : Dataset
    seed : Seed
    n_sets : int
    workers : Workers
    n_sweeps : int
        Visits to each incomplete feature: R's `maxit`.
    n_donors : int
        A hole takes the value of one of this many nearest rows.
    most_levels : int
        A categorical feature with more levels is summarised by their means in other columns.

    Returns
    -------
    ndarray of shape (n_sets, n_missing)
        In the order of ``data.X[data.missing]``.
    """
    design = Design.of(data, most_levels)
    twins = find_twins(design, workers)
    silent = [design.blocks[twin].start for twin in twins]
    predictors = correlated_columns(design, workers, rows_per_predictor=2, without=silent)
    features = [feature for feature in design.incomplete if feature not in twins]
    columns = {j: np.append(predictors[j], design.blocks[j]) for j in features}

    def run(chain: Chain) -> Donors:
        for feature in features:
            chain.borrow_at_random(feature)
        for feature in chain.visits(features * n_sweeps):
            offered, wanted = _scores(chain, feature, columns[feature])
            chain.borrow_nearest(feature, design.observed[feature], offered, wanted, n_donors)
        for twin, original in twins.items():
            _follow(chain, original, twin)
        for twin, original in twins.items():
            _follow(chain, twin, original)
        return chain.donors

    return run_chains(run, data, design, seed, n_sets, workers)


def _scores(chain: Chain, feature: int, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Type-1 matching scores: least squares for observed rows, and a posterior draw for holes.

    `columns` are the predictors, followed by the feature's own.
    """
    observed, missing = chain.design.observed[feature], chain.design.missing[feature]
    size = len(columns) - len(chain.design.blocks[feature])
    means, products = moments(chain.values, columns, observed)
    whitened = whitener(products, size)
    links, spread = products[size], products[size, size]
    if len(columns) > size + 1:  # levels are scored by their leading canonical variate
        weights = canonical_weights(products, whitened)
        links = np.einsum("i,ij", weights, products[size:])
        spread = np.einsum("i,i", weights, links[size:])

    n_terms = 1 + int(np.count_nonzero(whitened.diagonal()))
    chi_square = chain.rng.chisquare(max(1, len(observed) - n_terms))
    coefficients = np.zeros((2, size + 1))
    _draw(whitened, links, spread, means, len(observed), chi_square, chain.stream, coefficients)
    scores = np.empty((2, chain.values.shape[1]), np.float32)
    _predict(chain.values, columns, coefficients, scores)
    return scores[0][observed], scores[1][missing]


def _follow(chain: Chain, feature: int, guide: int) -> None:
    """Fill the holes of `feature` from the row nearest in `guide`, wherever that has a value."""
    design = chain.design
    holes, observed = design.missing[feature], design.observed[feature]
    if len(holes) == 0:
        return
    column = design.blocks[guide].start
    both, scores = observed[~np.isnan(design.values[column, observed])], chain.values[column]
    known = ~np.isnan(scores[holes])
    donors = chain.donors.get(feature, np.empty_like(holes))
    donors[known] = both[match_donors(scores[both], scores[holes[known]], 1, chain.stream)]
    chain.borrow(feature, donors)


@kernel
def _draw(
    whitened: np.ndarray,
    links: np.ndarray,
    spread: float,
    means: np.ndarray,
    n_rows: int,
    chi_square: float,
    stream: np.ndarray,
    coefficients: np.ndarray,
) -> None:
    """Write the least-squares coefficients and a draw of them, each with its intercept last.

    `links` are the predictors' sums of products with the response, and `spread` is its own.
    """
    fitted, drawn, size = coefficients[0], coefficients[1], len(whitened)
    unexplained = spread
    for a in range(size):
        effect, noise = 0.0, normal(stream)
        for b in range(a + 1):
            effect += whitened[a, b] * links[b]
        unexplained -= effect * effect
        for b in range(a + 1):
            fitted[b] += whitened[a, b] * effect
            drawn[b] += whitened[a, b] * noise
    sigma = math.sqrt(max(unexplained, 0) / chi_square)
    drawn[size] = sigma * normal(stream) / math.sqrt(n_rows)
    for a in range(size):
        drawn[a] = fitted[a] + sigma * drawn[a]
        fitted[size] -= fitted[a] * means[a]
        drawn[size] -= drawn[a] * means[a]


@kernel
def _predict(
    values: np.ndarray, columns: np.ndarray, coefficients: np.ndarray, scores: np.ndarray
) -> None:
    for model in range(len(scores)):
        for row in range(scores.shape[1]):
            scores[model, row] = coefficients[model, -1]
        for a in range(coefficients.shape[1] - 1):
            column, slope = values[columns[a]], np.float32(coefficients[model, a])
            for row in range(scores.shape[1]):
                scores[model, row] += slope * column[row]
