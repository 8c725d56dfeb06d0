"""A forest's predictions for its own rows, out of bag, and for new ones."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from vimpci.dataset import Dataset
from vimpci.forest.forester import tree_blocks
from vimpci.forest.grow import GrowthMemory, grow, make_growth_memory
from vimpci.forest.ranks import Ranked, rank
from vimpci.forest.settings import PAPER_FOREST, ForestSettings, SplitRules
from vimpci.forest.tree import goes_left
from vimpci.runtime.draws import restart
from vimpci.runtime.jit import inline, kernel, step
from vimpci.runtime.seeds import Seed
from vimpci.runtime.workers import SERIAL, Workers, per_thread


class _Voters(NamedTuple):
    """The rows to predict: those that the forest is grown on, then the new ones."""

    X: np.ndarray
    values: np.ndarray  # (n_features, n_rows): the value of each rank
    rows: np.ndarray  # two lists in one; a node deals its rows from either into the other
    votes: np.ndarray  # (n_rows, n_outputs + 1): the trees' summed predictions, and their number


def predict(
    data: Dataset,
    X_new: np.ndarray,
    seed: Seed,
    forest: ForestSettings = PAPER_FOREST,
    workers: Workers = SERIAL,
) -> tuple[np.ndarray, np.ndarray]:
    """Grow a forest on complete data, and predict.

    A forest that tries every threshold cuts midway between neighbouring values, as ranger does.

    Returns
    -------
    out_of_bag : ndarray of shape (n_rows, n_outputs)
        Means or class shares; NaN for a row that was in every tree's bag.
    new : ndarray of shape (n_new, n_outputs)
    """
    n_rows, X = len(data.y), np.ascontiguousarray(np.vstack([data.X, X_new]), np.float64)
    ranked = rank(replace(data, X=X))
    values = np.empty(X.shape[::-1])
    values[np.arange(X.shape[1]), ranked.ranks.astype(np.intp)] = X
    rules = forest.rules(X.shape[1], data.task)
    memory = per_thread(lambda: make_growth_memory(ranked))

    def vote(trees: range) -> np.ndarray:
        votes = np.zeros((len(X), ranked.n_outputs + 1))
        voters = _Voters(X, values, np.empty(2 * len(X), np.uint32), votes)
        _vote(ranked, rules, memory(), voters, seed.stream(), trees.start, trees.stop)
        return votes

    votes = np.asarray(sum(workers.map(vote, tree_blocks(forest.n_trees, X.size))))
    with np.errstate(invalid="ignore"):
        predictions = votes[:, :-1] / votes[:, -1:]
    return predictions[:n_rows], predictions[n_rows:]


@kernel
def _vote(
    data: Ranked,
    rules: SplitRules,
    growing: GrowthMemory,
    voters: _Voters,
    stream: np.ndarray,
    first_tree: int,
    last_tree: int,
) -> None:
    """Add each tree's prediction, and a count, for the rows outside its bag. New rows have no y."""
    key = stream[0]
    for number in range(first_tree, last_tree):
        restart(stream, key, number)
        n_nodes, n_in_bag = grow(data, rules, growing, stream)
        _add_votes(data, rules, growing, voters, n_nodes, n_in_bag)


@step
def _add_votes(
    data: Ranked,
    rules: SplitRules,
    growing: GrowthMemory,
    voters: _Voters,
    n_nodes: int,
    n_in_bag: int,
) -> None:
    """Send the voters down the tree. Their spans replace those of the in-bag rows on the way."""
    tree, spans, rows, votes = growing.tree, growing.pending, voters.rows, voters.votes
    for place in range(n_in_bag, len(votes)):
        rows[place] = growing.rows[place] if place < len(data.y) else place
    spans[0, 0], spans[0, 1] = n_in_bag, len(votes)
    for node in range(n_nodes):
        start, end, left = np.int64(spans[node, 0]), np.int64(spans[node, 1]), tree.left[node]
        if left == 0:
            for row in rows[start:end]:
                votes[row, -1] += 1
                for output in range(tree.value.shape[1]):
                    votes[row, output] += tree.value[node, output]
            continue
        shift = len(votes) if start < len(votes) else -len(votes)
        free = np.uint64(start + shift), np.uint64(end + shift)
        feature, cut = tree.feature[node], tree.cut[node]
        if cut < 0:
            for row in rows[start:end]:
                free = _deal(rows, free, row, goes_left(tree, cut, data.ranks[row, feature]))
        elif start < end:
            threshold = voters.values[feature, np.int64(cut)]
            if rules.n_thresholds == 0:
                bag_on_right = growing.rows[spans[left + 1, 0] : spans[left + 1, 1]]
                threshold = _midway(threshold, voters.X, bag_on_right, feature)
            for row in rows[start:end]:
                free = _deal(rows, free, row, voters.X[row, feature] <= threshold)
        spans[left, 0], spans[left, 1] = start + shift, free[0]
        spans[left + 1, 0], spans[left + 1, 1] = free[0], end + shift


@inline
def _deal(rows: np.ndarray, free: tuple[Any, Any], row: int, is_left: bool) -> tuple[Any, Any]:
    """Put `row` at one end of the `free` span, without branching. Returns what is still free."""
    first, last = free[0], free[1] - np.uint64(1)
    rows[first] = rows[last] = row
    return first + np.uint64(is_left), last + np.uint64(is_left)


@inline
def _midway(below: float, X: np.ndarray, rows: np.ndarray, feature: int) -> float:
    """Halfway from `below` to the least value of `rows`, but short of it however it rounds."""
    above = np.inf
    for row in rows:
        above = min(above, X[row, feature])
    middle = (below + above) / 2
    return max(below, middle) if middle < above else np.nextafter(above, below)
