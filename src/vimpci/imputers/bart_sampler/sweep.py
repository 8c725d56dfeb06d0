"""The Gibbs sampler's sweep: the outcome model, then each feature's model and missing cells."""

import math
from typing import NamedTuple

import numpy as np

from vimpci.imputers.bart_sampler.copula import (
    Conditional,
    Copula,
    condition,
    move_scores,
    propose_missing,
    slice_within,
    update_slopes,
)
from vimpci.imputers.bart_sampler.levels import (
    Levels,
    add_effect_changes,
    move_levels,
    propose_levels,
    update_effects,
)
from vimpci.imputers.bart_sampler.trees import Errors, Trees, predict_changes, update_tree
from vimpci.imputers.bart_sampler.vectors import (
    EXPONENTIAL,
    LOGISTIC,
    add,
    chi_squared,
    dot,
    fill,
    gaussian,
    noise,
)
from vimpci.runtime.jit import inline, kernel, step
from vimpci.runtime.lanes import WIDTH, lane_sum, load, splat, store, where

SCORE_PRIOR = (2.0, 0.2)  # a residual variance's prior: degrees of freedom, and sum of squares
OUTPUT_PRIOR = (3.0, 0.6)
OUTLIER_WEIGHT = 0.125
OUTLIER_PRIOR = (1.0, 9.0)  # of the beta prior on their share
_FAR = 1e9


class Known(NamedTuple):
    """What the data fix, and all chains share. Tables have a line per ordered feature."""

    n_rows: int
    real: np.ndarray  # 1 in a row, 0 in the padding
    lower: np.ndarray  # of each latent score; -inf where the cell is missing
    upper: np.ndarray
    positions: np.ndarray  # (feature, score on a grid): the input that a score stands for
    tied: np.ndarray  # whether a feature's observed scores have room to move
    incomplete: np.ndarray
    classes: np.ndarray  # of each row, -1 in the padding; empty for a numeric target


class State(NamedTuple):
    """One chain's tables. Lines are the ordered features, then the outputs, unless noted."""

    scores: np.ndarray
    residuals: np.ndarray
    variances: np.ndarray
    inputs: np.ndarray  # the ordered features, the unordered ones, and a line for proposals
    weights: np.ndarray  # one line: the precision of the target in each row, relative to the usual
    changes: np.ndarray  # scratch, a line per output
    scratch: np.ndarray  # four lines
    pools: np.ndarray
    stream: np.ndarray


@kernel
def sweep(
    known: Known, state: State, trees: Trees, copula: Copula, n_sweeps: int, n_rounds: int
) -> None:
    """Update all but the unordered features, visiting each tree `n_rounds` times a sweep."""
    scores, residuals, variances, inputs, weights, changes, scratch, pools, stream = state
    n_ordered, n_outputs, real = len(known.lower), len(changes), known.real
    for _ in range(n_sweeps):
        for _ in range(n_rounds):
            for slot in range(trees.heights.size):
                line = n_ordered + slot % n_outputs
                errors = Errors(residuals[line], variances[line], weights, real)
                update_tree(trees, slot, inputs, errors, scratch, stream)
        for line in range(len(scores)):
            prior, trust = (SCORE_PRIOR, real) if line < n_ordered else (OUTPUT_PRIOR, weights)
            variances[line] = _update_noise(
                residuals[line], variances[line], prior, trust, real, known.n_rows, stream
            )
        for line in range(n_ordered, len(scores)):
            if known.classes.size:
                _update_latent_output(known, state, line)
            else:
                _update_weights(weights, residuals[line], variances[line], real, pools, stream)
        for j in range(n_ordered):
            update_slopes(copula, j, scores[j], residuals, variances, stream)
            if known.tied[j] or known.incomplete[j]:
                _update_scores(known, state, trees, copula, j)


@kernel
def sweep_levels(known: Known, state: State, trees: Trees, levels: Levels) -> None:
    """Update the effects of the unordered features and clusters, and the missing levels."""
    _, residuals, variances, inputs, weights, _, scratch, _, stream = state
    n_ordered, moves, proposed = len(known.lower), scratch[0], inputs[len(inputs) - 1]
    for k in range(len(levels.codes) - 1):
        for link in range(levels.first_link[k], levels.first_link[k + 1]):
            line = levels.targets[link]
            trust = known.real if line < n_ordered else weights
            update_effects(levels, k, link, residuals[line], variances[line], trust, stream)
        if k < len(levels.rows) and levels.n_observed[k] < known.n_rows:
            propose_levels(levels, k, residuals, variances, n_ordered, moves, proposed, stream)
            _offer(known, state, trees, levels, n_ordered + k, moves)


@kernel
def offer_cells(
    known: Known, state: State, trees: Trees, levels: Levels, j: int, moves: np.ndarray
) -> None:
    """Accept or refuse `moves` of a feature's codes, whose inputs are in the line for proposals.

    The moves that are refused become zero. Latent scores do not follow.
    """
    _offer(known, state, trees, levels, j, moves)


@step
def _offer(
    known: Known, state: State, trees: Trees, levels: Levels, j: int, moves: np.ndarray
) -> None:
    n_ordered = len(known.lower)
    predict_changes(trees, j, state.inputs, known.real, state.scratch[2], state.changes)
    if j >= n_ordered:
        add_effect_changes(levels, j - n_ordered, moves, n_ordered, state.changes)
    _accept_changes(state, j, moves)
    if j >= n_ordered:
        move_levels(levels, j - n_ordered, moves, n_ordered, state.residuals)


@inline
def _update_scores(known: Known, state: State, trees: Trees, copula: Copula, j: int) -> None:
    """Move a feature's observed scores within their bounds, and its missing ones by Metropolis."""
    scores, residuals, variances, inputs, _, changes, scratch, pools, stream = state
    score, lower, moves, to_mean = scores[j], known.lower[j], scratch[0], scratch[1]
    spread = condition(copula, j, residuals, variances, to_mean)
    law = Conditional(score, to_mean, spread, lower, known.upper[j])
    fill(moves, 0.0)
    if known.tied[j]:
        slice_within(law, moves, pools, stream)
    if known.incomplete[j]:
        positions, x, proposed = known.positions[j], inputs[j], inputs[len(inputs) - 1]
        propose_missing(law, positions, x, moves, proposed, pools, stream)
        predict_changes(trees, j, inputs, known.real, scratch[2], changes)
        _accept_changes(state, j, moves)
    move_scores(copula, j, moves, score, residuals)


@step
def _accept_changes(state: State, feature: int, moves: np.ndarray) -> None:
    """Accept each row's proposal by the outputs' likelihood; zero `moves` in the other rows."""
    changes, first = state.changes, len(state.residuals) - len(state.changes)
    residuals, variances = state.residuals[first:], state.variances[first:]
    x, proposed = state.inputs[feature], state.inputs[len(state.inputs) - 1]
    for i in range(0, moves.size, WIDTH):
        loss = splat(0)
        for output in range(len(changes)):
            at = output * moves.size + i
            change = load(changes, at)
            loss += change * (0.5 * change - load(residuals, at)) / variances[output]
        accepted = loss * load(state.weights, i) < noise(state.pools, EXPONENTIAL, state.stream)
        for at in range(i, changes.size, moves.size):
            store(residuals, at, load(residuals, at) - where(accepted, load(changes, at), 0))
        store(x, i, where(accepted, load(proposed, i), load(x, i)))
        store(moves, i, where(accepted, load(moves, i), 0))


@step
def _update_noise(
    residual: np.ndarray,
    variance: float,
    prior: tuple[float, float],
    weights: np.ndarray,
    real: np.ndarray,
    n_rows: int,
    stream: np.ndarray,
) -> float:
    """Draw a line's intercept, which only `residual` records, and return a draw of its variance."""
    mass = dot(weights, real)
    mean = dot(residual, weights) / mass + gaussian(stream) * math.sqrt(variance / mass)
    add(residual, -mean, real)
    squares = splat(0)
    for i in range(0, residual.size, WIDTH):
        squares += load(weights, i) * load(residual, i) * load(residual, i)
    return (prior[1] + lane_sum(squares)) / chi_squared(stream, prior[0] + n_rows)


@step
def _update_weights(
    weights: np.ndarray,
    residual: np.ndarray,
    variance: float,
    real: np.ndarray,
    pools: np.ndarray,
    stream: np.ndarray,
) -> None:
    """Draw the share of outlying rows, whose errors have a larger variance, then which they are."""
    n_rows = dot(real, real)
    n_outliers = abs(n_rows - dot(weights, real)) / (1 - OUTLIER_WEIGHT)
    odds = chi_squared(stream, 2 * (OUTLIER_PRIOR[0] + n_outliers))
    odds /= chi_squared(stream, 2 * (OUTLIER_PRIOR[1] + n_rows - n_outliers))
    at_zero = math.log(odds * math.sqrt(OUTLIER_WEIGHT))
    for i in range(0, residual.size, WIDTH):
        rest = load(residual, i)
        log_odds = at_zero + rest * rest * ((1 - OUTLIER_WEIGHT) / (2 * variance))
        outlying = noise(pools, LOGISTIC, stream) < log_odds
        store(weights, i, where(outlying, OUTLIER_WEIGHT, 1) * load(real, i))


@inline
def _update_latent_output(known: Known, state: State, line: int) -> None:
    """Move an output as far as the classes allow (Albert & Chib, 1993).

    A row's class is that of its highest output; with two classes, one output is set against 0.
    """
    scores, residual, scratch = state.scores, state.residuals[line], state.scratch
    moves, to_mean, lower, upper = scratch[0], scratch[1], scratch[2], scratch[3]
    first = len(known.lower)
    for i in range(0, moves.size, WIDTH):
        bar = splat(0.0 if len(scores) == first + 1 else -_FAR)
        for other in range(first, len(scores)):
            if other != line:
                score = load(scores, other * moves.size + i)
                bar = where(score > bar, score, bar)
        label = load(known.classes, i)
        store(lower, i, where((label == line - first) | (label < 0), bar, -_FAR))
        store(upper, i, where(label == line - first, _FAR, bar))
        store(to_mean, i, 0 - load(residual, i))
    law = Conditional(scores[line], to_mean, math.sqrt(state.variances[line]), lower, upper)
    slice_within(law, moves, state.pools, state.stream)
    add(scores[line], 1.0, moves)
    add(residual, 1.0, moves)
