"""One tree as flat arrays, and the way of rows through it."""

from typing import NamedTuple

import numpy as np

from vimpci.runtime.jit import inline


class Tree(NamedTuple):
    """Node 0 is the root. A node's children are `left` and ``left + 1``; a leaf's `left` is 0."""

    left: np.ndarray
    feature: np.ndarray
    cut: np.ndarray  # ranks up to this one go left; negative if the split is on a set of levels
    level_sets: np.ndarray  # row ``-1 - cut`` has a bit set for each level that goes left
    value: np.ndarray  # (n_nodes, n_outputs): the mean, or the share of each class


def empty_tree(n_splits: int, n_outputs: int, n_levels: int = 0) -> Tree:
    """Room for a tree with up to `n_splits` splits."""
    n_nodes = 2 * n_splits + 1
    return Tree(
        left=np.zeros(n_nodes, np.uint32),
        feature=np.empty(n_nodes, np.uint32),
        cut=np.empty(n_nodes, np.float32),
        level_sets=np.empty((n_splits, (n_levels + 63) // 64), np.int64),
        value=np.empty((n_nodes, n_outputs)),
    )


@inline
def goes_left(tree: Tree, cut: float, rank: float) -> bool:
    """Whether a row with this rank in the node's feature goes to the left child."""
    if tree.level_sets.shape[1] and cut < 0:  # the first test moves out of loops
        level = np.int64(rank)
        return (tree.level_sets[np.int64(-1 - cut), level >> 6] >> (level & 63)) & 1 != 0
    return rank <= cut


@inline
def partition(tree: Tree, node: int, ranks: np.ndarray, rows: np.ndarray) -> int:
    """Move the rows that go left at `node` to the front, without branching, and count them."""
    feature, cut = tree.feature[node], tree.cut[node]
    for i in range(len(rows)):  # in a loop of its own, no look-up waits for the move before it
        rows[i] = 2 * rows[i] + goes_left(tree, cut, ranks[rows[i], feature])
    n_left = np.uint64(0)
    for i in range(len(rows)):
        marked = rows[i]
        rows[i] = rows[n_left]
        rows[n_left] = marked >> 1
        n_left += np.uint64(marked & 1)
    return np.int64(n_left)  # type: ignore[return-value]


@inline
def route(tree: Tree, n_nodes: int, ranks: np.ndarray, rows: np.ndarray, spans: np.ndarray) -> None:
    """Reorder `rows` so that those which reach a node are ``rows[slice(*spans[node])]``."""
    spans[0, 0], spans[0, 1] = 0, len(rows)
    for node in range(n_nodes):
        left = tree.left[node]
        if left:
            start, end = spans[node, 0], spans[node, 1]
            middle = start + partition(tree, node, ranks, rows[start:end])
            spans[left, 0], spans[left, 1] = start, middle
            spans[left + 1, 0], spans[left + 1, 1] = middle, end
