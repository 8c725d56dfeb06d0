"""Gradient-boosted trees with the arithmetic of XGBoost's "hist" method (Chen & Guestrin, 2016).

The penalties are XGBoost's defaults: ``lambda=1`` and ``min_child_weight=1``. Kernels take
`gradients`, whose two rows are each fitted row's residual and its weight (the Hessian).
"""

import math
from typing import NamedTuple

import numpy as np

from vimpci.imputers.mixgb_booster.histogram import (
    FEW_ROWS,
    Bins,
    add_rows,
    best_cut,
    best_cut_of_few,
    bin_columns,
)
from vimpci.runtime.draws import fill_uniform
from vimpci.runtime.jit import inline, kernel
from vimpci.runtime.lanes import WIDTH
from vimpci.runtime.workers import SERIAL, Workers

_SMALLEST_GAIN = 1e-6
_CELLS_PER_CALL = 100_000_000


class Boosting(NamedTuple):
    """The settings, with the defaults of R's mixgb. The depth is at most 7."""

    n_rounds: int = 100
    learning_rate: float = 0.3
    depth: int = 3
    subsample: float = 0.7


class _Tree(NamedTuple):
    """One tree's working memory. The root is node 1, and node k has children 2k and 2k + 1."""

    histogram: np.ndarray
    table: np.ndarray
    uniforms: np.ndarray  # one for each fitted row, to draw the subsample
    rows: np.ndarray  # the subsample, arranged by node
    spare: np.ndarray
    spans: np.ndarray  # each node's stretch of `rows`
    sums: np.ndarray  # each node's total residual and weight
    steps: np.ndarray  # what each node adds to a prediction
    pending: np.ndarray
    leaf: np.ndarray  # the node that each row has reached, new rows too


def boost_values(
    columns: np.ndarray,
    y: np.ndarray,
    settings: Boosting,
    stream: np.ndarray,
    workers: Workers = SERIAL,
) -> np.ndarray:
    """Fit by squared error and predict.

    Parameters
    ----------
    columns : float32 ndarray of shape (n_features, n_rows)
        From 1 to 128 features. The first ``len(y)`` rows are fitted; the rest are only predicted.
    y : ndarray
    settings : Boosting
    stream : ndarray
        From `Seed.stream`.
    workers : Workers

    Returns
    -------
    ndarray of shape (n_rows,)
    """
    bins = bin_columns(columns, len(y))
    tree = _make_tree(bins, settings)
    mean = y.sum(dtype=np.float64) / len(y)
    deviations = y - mean
    scale = math.sqrt((deviations**2).sum() / len(y)) or 1.0  # frees the smallest gain of units
    gradients, margins = np.ones((2, len(y)), np.float32), np.zeros(columns.shape[1], np.float32)
    gradients[0] = deviations / scale
    at_once = max(1, _CELLS_PER_CALL // columns.size)
    for done in range(0, settings.n_rounds, at_once):
        workers.checkpoint()
        n_rounds = min(at_once, settings.n_rounds - done)
        _boost(bins, settings, n_rounds, tree, gradients, margins, stream)
    return mean + scale * margins.astype(np.float64)


def boost_classes(
    columns: np.ndarray,
    y: np.ndarray,
    settings: Boosting,
    stream: np.ndarray,
    workers: Workers = SERIAL,
) -> np.ndarray:
    """Like `boost_values` for codes 0, 1, ... that all occur, with the logistic or softmax loss.

    Returns
    -------
    ndarray of shape (n_classes, n_rows)
        Probabilities.
    """
    bins = bin_columns(columns, len(y))
    tree = _make_tree(bins, settings)
    is_class = (y == np.arange(y.max() + 1)[:, None]).astype(np.float32)
    margins = np.repeat(np.log(is_class.mean(axis=1, keepdims=True)), columns.shape[1], axis=1)
    # With two classes one margin is enough. With more, XGBoost doubles the weights.
    boosted, factor = ([1], 1) if len(is_class) == 2 else (range(len(is_class)), 2)
    for _ in range(settings.n_rounds):
        shares = _softmax(margins[:, : len(y)])
        gradients = np.stack([is_class - shares, factor * shares * (1 - shares)], axis=1)
        for code in boosted:
            workers.checkpoint()
            _boost(bins, settings, 1, tree, gradients[code], margins[code], stream)
    return _softmax(margins)


def _softmax(margins: np.ndarray) -> np.ndarray:
    odds = np.exp(margins - margins.max(axis=0))
    return odds / odds.sum(axis=0)


def _make_tree(bins: Bins, settings: Boosting) -> _Tree:
    n_nodes, n_fitted = 2 << settings.depth, len(bins.cells)
    return _Tree(
        histogram=bins.new_histogram(),
        table=bins.new_table(),
        uniforms=np.empty((n_fitted // WIDTH + 1, WIDTH), np.float32),
        rows=np.empty(n_fitted, np.uint32),
        spare=np.empty(n_fitted, np.uint32),
        spans=np.empty((n_nodes, 2), np.int64),
        sums=np.empty((n_nodes, 2)),
        steps=np.empty(n_nodes, np.float32),
        pending=np.empty(n_nodes, np.int64),
        leaf=np.empty(bins.codes.shape[1], np.uint8),
    )


@kernel
def _boost(
    bins: Bins,
    settings: Boosting,
    n_rounds: int,
    tree: _Tree,
    gradients: np.ndarray,
    margins: np.ndarray,
    stream: np.ndarray,
) -> None:
    """Add trees to `margins`. Only for squared error do `gradients` hold for a second round."""
    n_fitted = gradients.shape[1]
    for _ in range(n_rounds):
        fill_uniform(stream, tree.uniforms, len(tree.uniforms))
        n_kept = 0
        for row in range(n_fitted):
            tree.rows[np.uint64(n_kept)] = row
            n_kept += tree.uniforms.flat[row] < np.float32(settings.subsample)
        _set_node(tree, 1, 0, n_kept, _sums(gradients, tree.rows[:n_kept]))
        _grow(bins, settings, tree, gradients)
        for row in range(n_fitted):
            change = tree.steps[tree.leaf[row]]
            margins[row] += change
            gradients[0, row] -= change
        for row in range(n_fitted, len(margins)):
            margins[row] += tree.steps[tree.leaf[row]]


@inline
def _grow(bins: Bins, settings: Boosting, tree: _Tree, gradients: np.ndarray) -> None:
    """Depth first, and larger child first: its histogram is its parent's, less its sibling."""
    for row in range(len(tree.leaf)):
        tree.leaf[row] = 1
    tree.pending[0], n_pending, in_histogram = 1, 1, -1
    while n_pending:
        n_pending -= 1
        node = tree.pending[n_pending]
        total, weight = tree.sums[node, 0], tree.sums[node, 1]
        tree.steps[node] = settings.learning_rate * total / (weight + 1) if weight >= 1 else 0
        if node >> settings.depth or weight < 2:
            continue

        rows, sign = tree.rows[tree.spans[node, 0] : tree.spans[node, 1]], 1
        if len(rows) <= FEW_ROWS:
            gain, feature, cut = best_cut_of_few(bins, tree.table, rows, gradients, total, weight)
        else:
            if in_histogram == node >> 1:
                rows, sign = tree.rows[tree.spans[node ^ 1, 0] : tree.spans[node ^ 1, 1]], -1
            else:
                for cell in range(len(tree.histogram)):
                    tree.histogram[cell] = 0
            add_rows(bins, tree.histogram, rows, gradients, sign)
            in_histogram = node
            gain, feature, cut = best_cut(bins, tree.histogram, tree.table, total, weight)

        if gain > _SMALLEST_GAIN:
            larger = _split(tree, node, bins.codes[feature], cut, gradients)
            tree.pending[n_pending], tree.pending[n_pending + 1] = larger ^ 1, larger
            n_pending += 2


@inline
def _split(tree: _Tree, node: int, codes: np.ndarray, cut: int, gradients: np.ndarray) -> int:
    """Send the codes up to `cut` left, and return the child with more rows."""
    start, stop = tree.spans[node, 0], tree.spans[node, 1]
    middle, n_right, lowest_cut = start, 0, 0
    for row in tree.rows[start:stop]:
        tree.rows[np.uint64(middle)] = tree.spare[np.uint64(n_right)] = row
        is_left = codes[row] <= cut
        middle, n_right = middle + is_left, n_right + 1 - is_left
        lowest_cut = max(lowest_cut, codes[row] * is_left)
    right = tree.rows[middle:stop]
    for i in range(n_right):
        right[i] = tree.spare[i]

    # Of the cuts that divide these rows alike, XGBoost takes the lowest.
    parent, left, last = np.uint8(node), np.uint8(2 * node), np.uint8(lowest_cut)
    for row in range(len(codes)):
        child = np.uint8(left + (codes[row] > last))
        tree.leaf[row] = child if tree.leaf[row] == parent else tree.leaf[row]

    smaller, low, high = 2 * node + 1, middle, stop
    if n_right > middle - start:
        smaller, low, high = 2 * node, start, middle
    total, weight = _sums(gradients, tree.rows[low:high])
    rest = (tree.sums[node, 0] - total, tree.sums[node, 1] - weight)
    _set_node(tree, 2 * node, start, middle, rest if smaller & 1 else (total, weight))
    _set_node(tree, 2 * node + 1, middle, stop, (total, weight) if smaller & 1 else rest)
    return smaller ^ 1


@inline
def _sums(gradients: np.ndarray, rows: np.ndarray) -> tuple[float, float]:
    total, weight = 0.0, 0.0
    for row in rows:
        total, weight = total + gradients[0, row], weight + gradients[1, row]
    return total, weight


@inline
def _set_node(tree: _Tree, node: int, start: int, stop: int, sums: tuple[float, float]) -> None:
    tree.spans[node, 0], tree.spans[node, 1] = start, stop
    tree.sums[node, 0], tree.sums[node, 1] = sums
