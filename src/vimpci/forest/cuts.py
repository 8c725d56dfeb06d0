"""The gain of cutting one feature in one node.

A cut's gain is the fall in squared error, summed over the class indicators if there are more
than two classes (which is Gini's criterion). To serve both cases alike, each row of the node has
a *weight*, its number of bootstrap draws, and adds an *amount* to one *slot*: its weighted,
centred response to the only slot, or its weight to the slot of its class.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from vimpci.forest.ranks import Ranked
from vimpci.runtime.draws import take
from vimpci.runtime.jit import inline, step
from vimpci.runtime.lanes import (
    FLAGS_AT_ONCE,
    WIDTH,
    add_pair,
    add_where,
    lane_table,
    load,
    lowest_bit,
    splat,
    store,
    take_flags,
    where,
)

BATCH = 8  # features read before any is scored: a vector load stalls on stores just made
N_SCORES = 1024  # the steps of the scale on which a categorical feature's levels are ordered
SORT_ABOVE = 48  # distinct values from which sorting beats trying sixteen cuts at a time
_BLOCK = FLAGS_AT_ONCE


class Totals(NamedTuple):
    """What the rows of the node being split add up to."""

    n_rows: int
    weight: float
    n_slots: int
    lead_slot: int  # the class by whose share the levels of a categorical feature are ordered


class Node(NamedTuple):
    """The rows of the node being split, and their values in a batch of features."""

    weights: np.ndarray
    amounts: np.ndarray
    slots: np.ndarray
    slot_totals: np.ndarray
    slot_lanes: np.ndarray
    values: np.ndarray  # (BATCH, n_rows)
    cuts: np.ndarray  # (BATCH, n_rows): the values that are tried as thresholds
    left_weights: np.ndarray  # for each cut of the feature being scored
    squares: np.ndarray  # the squared excess of the amount on its left over chance
    last_seen: np.ndarray  # for each rank, the last listing of distinct values that met it
    n_listings: np.ndarray  # one number


class Sorter(NamedTuple):
    """Room for ordering a node's values, or its levels."""

    by_rank: np.ndarray  # each rank's weight, then its amount
    has_rank: np.ndarray
    has_block: np.ndarray  # whether any of 64 ranks occurs
    level_sums: np.ndarray  # weight, squared weight and amount
    level_scores: np.ndarray


def make_room(n_rows: int, n_values: int, n_levels: int, n_slots: int) -> tuple[Node, Sorter]:
    """Working memory for nodes of up to `n_rows` rows."""
    n_values = max(n_values, N_SCORES)
    node = Node(
        weights=np.empty(n_rows, np.float32),
        amounts=np.empty(n_rows, np.float32),
        slots=np.zeros(n_rows, np.uint32),
        slot_totals=np.zeros(n_slots, np.float32),
        slot_lanes=lane_table(n_slots),
        values=np.empty((BATCH, n_rows), np.float32),
        cuts=np.zeros((BATCH, n_rows + WIDTH), np.float32),
        left_weights=lane_table(n_rows // WIDTH + 1).ravel(),
        squares=lane_table(n_rows // WIDTH + 1).ravel(),
        last_seen=np.zeros(n_values, np.int64),
        n_listings=np.zeros(1, np.int64),
    )
    sorter = Sorter(
        by_rank=np.zeros(2 * n_values, np.float32),
        has_rank=np.zeros(n_values + _BLOCK, bool),
        has_block=np.zeros(n_values // _BLOCK + _BLOCK, bool),
        level_sums=np.empty((n_levels, 3)),
        level_scores=np.empty(n_levels, np.float32),
    )
    return node, sorter


@inline
def read_feature(
    node: Node, k: int, data: Ranked, rows: np.ndarray, feature: int, drops_repeats: bool
) -> int:
    """Fetch the k-th feature of the batch, and list its values in ``cuts[k, first:len(rows)]``.

    Of repeated values, the last is kept. Returns `first`.
    """
    values, cuts = node.values[k], node.cuts[k]
    if not drops_repeats:
        for i in range(len(rows)):
            values[i] = cuts[i] = data.ranks[rows[i], feature]
        return 0
    node.n_listings[0] = listing = node.n_listings[0] + 1
    first, seen, has_few = np.uint64(len(rows)), np.uint64(0), data.n_values[feature] <= 64
    for i in range(len(rows) - 1, -1, -1):
        value = data.ranks[rows[np.uint64(i)], feature]
        values[np.uint64(i)] = cuts[first - np.uint64(1)] = value
        if has_few:  # bits in a register, since each look-up in memory would wait for the last
            before, seen = seen, seen | np.uint64(1) << np.uint64(_index(value))
            first -= np.uint64(seen > before)
        else:
            first -= np.uint64(_is_new(node, listing, value))
    return np.int64(first)  # type: ignore[return-value]


@inline
def _is_new(node: Node, listing: int, value: float) -> bool:
    """Whether this listing meets `value` for the first time."""
    last, node.last_seen[_index(value)] = node.last_seen[_index(value)], listing
    return last < listing


@inline
def _index(rank: float) -> Any:
    """Unsigned, so that Numba does not allow for an index from the end."""
    return np.uint32(np.int32(rank))


@inline
def draw_cuts(
    cuts: np.ndarray, first: int, end: int, n_cuts: int, stream: np.ndarray
) -> tuple[int, int]:
    """Draw `n_cuts` of ``cuts[first:end]`` and a spare one, and return the span that they fill.

    The largest value cuts nothing off. Rather than seek it, we let the spare stand in for it.
    Where that takes fewer draws, we draw the values to leave out.
    """
    n_spare = end - first - n_cuts
    if n_spare > 1:
        for taken in range(first, first + min(n_spare, n_cuts + 1)):
            take(stream, cuts, taken, end)
        first += n_spare - 1 if n_spare <= n_cuts else 0
    return first, min(end, first + n_cuts + 1)


@inline
def try_cuts(node: Node, k: int, totals: Totals, first: int, end: int) -> None:
    """Fill `left_weights` and `squares` for a span of the k-th feature's cuts."""
    values = node.values[k]
    for at in range(0, end - first, WIDTH):
        cuts, left_weight, squares = load(node.cuts[k], first + at), splat(0), splat(0)
        if totals.n_slots == 1:
            left_amount = splat(0)
            for i in range(totals.n_rows):
                is_left = cuts >= values[i]
                left_weight = add_where(is_left, left_weight, node.weights[i])
                left_amount = add_where(is_left, left_amount, node.amounts[i])
            squares = left_amount * left_amount
        else:
            for slot in range(totals.n_slots):
                store(node.slot_lanes, slot * WIDTH, splat(0))
            for i in range(totals.n_rows):
                weight, own = where(cuts >= values[i], node.weights[i], 0), node.slots[i] * WIDTH
                left_weight += weight
                store(node.slot_lanes, own, load(node.slot_lanes, own) + weight)
            for slot in range(totals.n_slots):
                expected = left_weight * (node.slot_totals[slot] / totals.weight)
                excess = load(node.slot_lanes, slot * WIDTH) - expected
                squares += excess * excess
        store(node.left_weights, at, left_weight)
        store(node.squares, at, squares)


@inline
def sweep(node: Node, k: int, totals: Totals, sorter: Sorter, n_ranks: int) -> int:
    """Like `try_cuts` for all the k-th feature's distinct values, which it lists in order.

    Ranks are whole numbers, so they sort themselves into buckets. Returns how many there are.
    """
    values, cuts, sums = node.values[k], node.cuts[k], sorter.by_rank
    count = np.uint64(0)
    for slot in range(totals.n_slots):
        if totals.n_slots == 1:
            for i in range(totals.n_rows):
                _add_to_bucket(sorter, values[i], node.weights[i], node.amounts[i])
        else:
            for i in range(totals.n_rows):
                amount = node.amounts[i] * np.float32(node.slots[i] == slot)
                _add_to_bucket(sorter, values[i], node.weights[i], amount)
        count, weight, excess = np.uint64(0), np.float32(0), np.float32(0)
        mean = node.slot_totals[slot] / totals.weight
        for first_block in range(0, (n_ranks + _BLOCK - 1) // _BLOCK, _BLOCK):
            blocks = take_flags(sorter.has_block, first_block)
            while blocks:
                first, blocks = _BLOCK * (first_block + lowest_bit(blocks)), blocks & (blocks - 1)
                present = take_flags(sorter.has_rank, first)
                while present:
                    rank, present = np.uint32(first + lowest_bit(present)), present & (present - 1)
                    weight += sums[2 * rank]
                    excess += sums[2 * rank + 1] - sums[2 * rank] * mean
                    sums[2 * rank] = sums[2 * rank + 1] = 0
                    earlier = node.squares[count] if slot else np.float32(0)
                    cuts[count], node.left_weights[count] = np.int32(rank), weight
                    node.squares[count] = earlier + excess * excess
                    count += np.uint64(1)
    return np.int64(count)  # type: ignore[return-value]


@inline
def _add_to_bucket(sorter: Sorter, value: float, weight: float, amount: float) -> None:
    rank = _index(value)
    add_pair(sorter.by_rank, 2 * rank, weight, amount)
    sorter.has_rank[rank] = sorter.has_block[rank // np.uint32(_BLOCK)] = True


@step
def score_levels(
    node: Node, k: int, totals: Totals, sorter: Sorter, first: int
) -> tuple[int, float, float]:
    """Replace the k-th feature's levels by their mean response, or their share of the lead class.

    The best set of levels is then a cut of these scores (Breiman et al., 1984). Ordering levels
    by the response finds gain even in noise: 2 / pi of the sum of squares between them. That much
    is held against the feature, or one with hundreds of levels would win every node.

    The distinct levels are listed from `first` on. Returns where the list of distinct scores
    starts, that optimism, and the score of the whole node.
    """
    size, total, n_slots, lead = totals
    sums, values, cuts = sorter.level_sums, node.values[k], node.cuts[k]
    levels, n_levels = cuts[first:size], size - first
    for i in range(n_levels):
        level = _index(levels[i])
        sums[level, 0] = sums[level, 1] = sums[level, 2] = 0
    squares = 0.0
    for i in range(size):
        level, weight = _index(values[i]), node.weights[i]
        amount = node.amounts[i] if node.slots[i] == lead else 0.0
        sums[level, 0] += weight
        sums[level, 1] += weight * weight
        sums[level, 2] += amount
        squares += amount * amount / weight
    mean = node.slot_totals[lead] / total
    low, high, freedom = np.inf, -np.inf, 0.0
    for i in range(n_levels):
        level = _index(levels[i])
        sums[level, 2] /= sums[level, 0]
        low, high = min(low, sums[level, 2]), max(high, sums[level, 2])
        freedom += sums[level, 1] / sums[level, 0]  # a row drawn twice is twice as convincing
    scale = (N_SCORES - 1) / (high - low) if high > low else 0.0
    node.n_listings[0] = listing = node.n_listings[0] + 1
    first = size
    for i in range(n_levels - 1, -1, -1):
        level = _index(levels[i])
        cuts[first - 1] = sorter.level_scores[level] = np.int64((sums[level, 2] - low) * scale)
        first -= _is_new(node, listing, cuts[first - 1])
    for i in range(size):
        values[i] = sorter.level_scores[_index(values[i])]
    variance = (squares / total - mean * mean) * min(n_slots, 2)
    optimism = 2 / math.pi * variance * freedom * (n_levels - 2) / n_levels
    return first, optimism, (mean - low) * scale
