"""Importance beside shadow features, which show what chance alone would give.

Shuffling one of several related features sends rows to corners where trees have seen little and
predict wildly. That raises the error even if none of them bears on the target. So trees are grown
on the features together with their shadows: a copy of the whole table with its rows in another
order. Features that are unrelated to the target, and to those that matter, are exchangeable with
their shadows, and importance less the shadow's has mean zero.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vimpci.forest.donors import cyclic_features, draw_shadows
from vimpci.forest.forester import Forester
from vimpci.forest.ranks import Ranked
from vimpci.forest.settings import ForestSettings, Measure
from vimpci.runtime.seeds import Seed
from vimpci.runtime.workers import Workers

_N_ORDERS = 50  # at most, of the shadows' rows, over all completed sets
N_FOLDS = 64  # the rows, or clusters, are dealt into these to see how they disagree


class Shadowed(NamedTuple):
    """What the trees of one completed set gave. The last axis is the feature or group."""

    real: np.ndarray
    shadows: np.ndarray  # for each order of the shadows' rows
    tree_variance: np.ndarray  # of the feature, then of its shadow: from one tree to the next
    row_variance: np.ndarray  # likewise: what the luck of the rows that are scored causes
    baseline: float
    n_trees: int


def with_shadows(
    data: Ranked,
    forest: ForestSettings,
    measure: Measure,
    seed: Seed,
    n_sets: int,
    workers: Workers,
) -> Shadowed:
    """Grow the forest of one of `n_sets` sets, as two small forests for each order of the rows."""
    n_orders, n_trees = _layout(forest.n_trees, n_sets)
    forester = _doubled(data, forest, measure)
    n_groups, cyclic = forester.scorer.n_groups // 2, cyclic_features(data)

    def on_order(order: int) -> tuple[np.ndarray, np.ndarray, float]:
        shadows = draw_shadows(data, cyclic, seed.child(order).rng())
        both = forester.on(forester.data._replace(ranks=np.hstack([data.ranks, shadows])), n_trees)
        a, b = (both.importance(seed.child(order, twin), workers) for twin in (0, 1))
        squares = (a.squares + b.squares) / 2 - ((a.values + b.values) / 2) ** 2
        variance = np.maximum(squares, 0) / (1 - 0.5 / n_trees)
        return np.array([a.by_fold, b.by_fold]), variance, (a.baseline + b.baseline) / 2

    real, shadows, shadow_rows = np.zeros(()), [], []
    variance, baseline = np.zeros(2 * n_groups), 0.0
    for by_fold, of_trees, error in workers.map(on_order, range(n_orders), "Forest"):
        real = real + by_fold[:, :n_groups] / n_orders
        shadows.append(by_fold[:, n_groups:].sum(axis=2).mean(axis=0))
        shadow_rows.append(_row_variance(by_fold[:, n_groups:]))
        variance, baseline = variance + of_trees / n_orders, baseline + error / n_orders
    row_variance = np.array([_row_variance(real), np.mean(shadow_rows, axis=0)])
    if data.n_units < len(data.y):
        # Dependence may reach beyond a cluster. Folds cannot show that, but whole shadows do.
        direct = np.var(shadows, axis=0, ddof=1) - variance[n_groups:] / (2 * n_trees)
        row_variance[1] = np.maximum(row_variance[1], direct - row_variance[1].clip(0))
    return Shadowed(
        real=real.sum(axis=2).mean(axis=0),
        shadows=np.array(shadows),
        tree_variance=variance.reshape(2, -1),
        row_variance=row_variance,
        baseline=baseline,
        n_trees=2 * n_orders * n_trees,
    )


def _row_variance(by_fold: np.ndarray) -> np.ndarray:
    """The variance of a sum over folds, from two forests, whose own noise drops out of products."""
    a, b = by_fold - by_fold.mean(axis=2, keepdims=True)
    return np.sum(a * b, axis=1) / (1 - 1 / by_fold.shape[2])


def _layout(n_trees: int, n_sets: int) -> tuple[int, int]:
    """Orders, and trees in each of their two forests: as few beyond `n_trees` as can be."""
    most = max(2, min(math.ceil(_N_ORDERS / n_sets), n_trees // 2))
    options = ((k, math.ceil(n_trees / (2 * k))) for k in range(most, max(2, most // 2) - 1, -1))
    return min(options, key=math.prod)


def _doubled(data: Ranked, forest: ForestSettings, measure: Measure) -> Forester:
    """A forester for features and shadows, in which a feature is tried as often as without them."""
    n_rows, n_features = data.ranks.shape
    twice = data._replace(
        ranks=np.broadcast_to(np.float32(0), (n_rows, 2 * n_features)),  # each order has its own
        n_values=np.tile(data.n_values, 2),
        tied=np.concatenate([data.tied, data.tied | (data.n_units < n_rows)]),
        categorical=np.tile(data.categorical, 2),
    )
    groups = measure.groups_for(n_features)
    measure = replace(measure, groups=np.concatenate([groups, groups + groups.max() + 1]))
    forest = replace(forest, mtry=2 * forest.rules(n_features, data.task).mtry)
    forester = Forester(twice, forest, measure)
    forester.scorer.keep_apart(data.units % N_FOLDS)
    return forester
