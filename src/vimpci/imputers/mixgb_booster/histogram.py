"""The booster's search for a cut: bins, a histogram over them, and its best division.

The histogram is laid out for `Lanes`. Each feature has two lanes: one runs up from its lowest
bin and one down from its highest, so that eight features fill a vector and meet in the middle.
"""

from typing import Any, NamedTuple

import numpy as np

from vimpci.runtime.jit import inline, kernel
from vimpci.runtime.lanes import (
    PAIR_STARTS,
    WIDTH,
    add_pair,
    add_where,
    lane,
    lane_table,
    largest,
    load,
    load_pairs,
    lowest_bit,
    splat,
    store,
    to_bits,
    where,
)

FEW_ROWS = 24
"""Up to this many rows, comparing all pairs is quicker than a pass over a histogram."""

_MOST_BINS = 256
_GROUP = WIDTH // 2
_LINE = 2 * WIDTH  # a residual and a weight for each lane
_TIE = 1 + 1e-5  # cuts that divide the rows alike differ by rounding; the first feature wins


class Bins(NamedTuple):
    """Up to 128 features, each cut into at most 256 bins."""

    codes: np.ndarray  # uint8 (n_features, n_rows): each row's bin
    cells: np.ndarray  # uint16 (n_fitted, n_features): where in the histogram that bin lies
    n_steps: int  # the bins in one lane

    def new_histogram(self) -> np.ndarray:
        """Memory for one histogram."""
        return lane_table(2 * self.n_steps * -(-len(self.codes) // _GROUP)).ravel()

    def new_table(self) -> np.ndarray:
        """Working memory for `best_cut` and `best_cut_of_few`."""
        return lane_table(max(self.n_steps, FEW_ROWS))


def bin_columns(columns: np.ndarray, n_fitted: int) -> Bins:
    """Give each value of the first `n_fitted` rows its own bin, or use quantiles if need be."""
    ordered, edges = np.sort(columns[:, :n_fitted]), np.empty(_MOST_BINS, np.float32)
    codes, cells = np.empty(columns.shape, np.uint8), np.empty(ordered.shape[::-1], np.uint16)
    return Bins(codes, cells, _bin(columns, ordered, edges, codes, cells))


@kernel
def _bin(
    columns: np.ndarray,
    ordered: np.ndarray,
    edges: np.ndarray,
    codes: np.ndarray,
    cells: np.ndarray,
) -> int:
    n_steps = 1
    for feature in range(len(columns)):
        n_steps = max(n_steps, (_find_edges(ordered[feature], edges) + 1) // 2)
        for row in range(columns.shape[1]):
            value, code = columns[feature, row], np.uint64(0)
            for bit in range(7, -1, -1):
                code += np.uint64(edges[code + np.uint64(1 << bit)] <= value) << np.uint64(bit)
            codes[feature, row] = code

    for row in range(len(cells)):
        for feature in range(len(columns)):
            rank = np.int64(codes[feature, row])
            line = feature // _GROUP * n_steps + min(rank, 2 * n_steps - 1 - rank)
            cells[row, feature] = (
                line * _LINE + PAIR_STARTS[feature % _GROUP * 2 + (rank >= n_steps)]
            )
    return n_steps


@inline
def _find_edges(ordered: np.ndarray, edges: np.ndarray) -> int:
    """Write the lowest value of each bin, then infinities; return the number of bins."""
    n_distinct = 1
    for i in range(1, len(ordered)):
        n_distinct += ordered[i] != ordered[i - 1]
    n_tried = len(ordered) if n_distinct <= _MOST_BINS else _MOST_BINS
    edges[0], n_bins = ordered[0], 1
    for i in range(1, n_tried):
        value = ordered[i if n_distinct <= _MOST_BINS else i * len(ordered) // _MOST_BINS]
        if value > edges[n_bins - 1]:
            edges[n_bins] = value
            n_bins += 1
    for i in range(n_bins, _MOST_BINS):
        edges[i] = np.inf
    return n_bins


@inline
def add_rows(
    bins: Bins, histogram: np.ndarray, rows: np.ndarray, gradients: np.ndarray, sign: int
) -> None:
    """Put `rows` into the histogram, or with `sign` -1 take them out."""
    for row in rows:
        residual, weight = (
            np.float32(sign) * gradients[0, row],
            np.float32(sign) * gradients[1, row],
        )
        for feature in range(bins.cells.shape[1]):
            add_pair(histogram, bins.cells[row, feature], residual, weight)


@inline
def best_cut(
    bins: Bins, histogram: np.ndarray, table: np.ndarray, total: float, weight: float
) -> tuple[float, int, int]:
    """The best gain for a node with these sums, its feature, and the last bin on its left."""
    best = (np.float32(0), 0, 0)
    for group in range(len(histogram) // (bins.n_steps * _LINE)):
        sums, side, highest = splat(0), splat(1), splat(0)
        for step in range(bins.n_steps):
            residuals, weights = load_pairs(histogram, (group * bins.n_steps + step) * _LINE)
            sums, side = sums + residuals, side + weights
            score = _score(sums, side, total, weight)
            store(table, step * WIDTH, score)
            highest = where(score > highest, score, highest)
        top, first = _top_lane(highest)
        if top > best[0] * _TIE:
            step = 0
            while table[step, first] != lane(highest, first):
                step += 1
            best = top, group * WIDTH + first, step
    score, place, depth = best
    cut = 2 * bins.n_steps - 2 - depth if place % 2 else depth
    return _gain(score, total, weight), place // 2, cut


@inline
def best_cut_of_few(
    bins: Bins,
    table: np.ndarray,
    rows: np.ndarray,
    gradients: np.ndarray,
    total: float,
    weight: float,
) -> tuple[float, int, int]:
    """Like `best_cut`, without a histogram."""
    best, n_features = (np.float32(0), 0, 0), len(bins.codes)
    for group in range((n_features + WIDTH - 1) // WIDTH):
        for i in range(len(rows)):
            store(table, i * WIDTH, splat(0))
        for place in range(min(WIDTH, n_features - group * WIDTH)):
            codes = bins.codes[group * WIDTH + place]
            for i in range(len(rows)):
                table[i, place] = codes[rows[i]]
        highest, at = splat(0), splat(0)
        for i in range(len(rows)):
            cuts, sums, side = load(table, i * WIDTH), splat(0), splat(1)
            for j in range(len(rows)):
                left = load(table, j * WIDTH) <= cuts
                sums = add_where(left, sums, gradients[0, rows[j]])
                side = add_where(left, side, gradients[1, rows[j]])
            score = _score(sums, side, total, weight)
            highest, at = where(score > highest, score, highest), where(score > highest, cuts, at)
        top, first = _top_lane(highest)
        if top > best[0] * _TIE:
            best = top, group * WIDTH + first, int(lane(at, first))
    score, feature, cut = best
    return _gain(score, total, weight), feature, cut


@inline
def _score(sums: Any, side: Any, total: float, weight: float) -> Any:
    """What cuts are ranked by; 0 if either child would weigh less than 1.

    Let one child have the sum S and the penalised weight a, out of T and M. The children's worth
    S²/a + (T - S)²/(M - a) equals T²/M + M (S - aT/M)² / (a (M - a)), which divides only once.
    """
    excess, balance = sums - side * (total / (weight + 2)), side * (weight + 2 - side)
    return where(balance >= 2 * weight, excess * excess / balance, 0)


@inline
def _gain(score: float, total: float, weight: float) -> float:
    if score == 0:
        return 0.0
    return total**2 / (weight + 2) + (weight + 2) * score - total**2 / (weight + 1)


@inline
def _top_lane(scores: Any) -> tuple[Any, int]:
    """The highest score, and the first lane that ties with it."""
    top = largest(scores)
    return top, lowest_bit(to_bits(scores >= top * np.float32(1 / _TIE)))
