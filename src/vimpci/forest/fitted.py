"""Importance on a forest that scikit-learn has fitted, by the same scoring as on our own."""

from typing import Any

import numpy as np

from vimpci.forest.forester import tree_blocks
from vimpci.forest.permute import Plan, ScoringMemory, Tally, Trial, make_scoring_memory, score
from vimpci.forest.scoring import Importance, Scorer
from vimpci.forest.settings import PAPER_MEASURE, Measure
from vimpci.forest.tree import Tree, empty_tree
from vimpci.runtime.jit import kernel
from vimpci.runtime.seeds import Seed
from vimpci.runtime.workers import SERIAL, Workers
from vimpci.task import Task


def fitted_importance(
    forest: Any,
    X: np.ndarray,
    y: np.ndarray,
    seed: Seed,
    measure: Measure = PAPER_MEASURE,
    workers: Workers = SERIAL,
) -> Importance:
    """Out-of-bag importance of a bootstrapped scikit-learn forest with one target.

    `X` and `y` are the rows that it was fitted on, in that order; `X` may hold NaN. For a
    classifier, `y` holds positions in ``forest.classes_``.
    """
    X, y = np.asarray(X, np.float32), np.array(y, np.float64)  # scikit-learn's trees see float32
    n_rows, n_features = X.shape
    # A split sends missing cells either way, so each feature is ranked twice: with them last,
    # and with them first. The two copies are shuffled together.
    values = [np.unique(column).astype(np.float64) for column in X.T]
    last = np.column_stack([np.searchsorted(*pair) + 1 for pair in zip(values, X.T, strict=True)])
    ranks = np.hstack([last, np.where(np.isnan(X), 0, last)]).astype(np.float32, order="C")
    scorer = Scorer(
        measure, n_features, task_of(forest), forest.estimators_[0].tree_.value.shape[2]
    )
    scorer.groups = np.tile(scorer.groups, 2)
    bags = forest.estimators_samples_

    def add_trees(numbers: range, plan: Plan, tally: Tally) -> None:
        for number in numbers:
            tree = _translate(forest.estimators_[number].tree_, values)
            rows = np.flatnonzero(np.bincount(bags[number], minlength=n_rows) == 0)
            scoring = make_scoring_memory(len(rows), len(tree.left), scorer.n_groups)
            stream = seed.child(number).stream()
            trial = Trial(tree, len(tree.left), ranks, y, rows.astype(np.uint32))
            _score(trial, plan, scoring, tally, stream)

    return scorer.run(add_trees, tree_blocks(len(bags), X.size), y, workers)


def task_of(forest: Any) -> Task:
    """What a fitted scikit-learn forest predicts."""
    return Task.CLASSIFICATION if hasattr(forest, "classes_") else Task.REGRESSION


def _translate(fitted: Any, values: list[np.ndarray]) -> Tree:
    """Renumber a scikit-learn tree so that siblings are neighbours, and cut on ranks."""
    parents = np.flatnonzero(fitted.children_left >= 0)
    children = np.column_stack([fitted.children_left[parents], fitted.children_right[parents]])
    old_numbers = np.append(0, children)
    nodes = np.argsort(old_numbers)[parents]
    features, thresholds = fitted.feature[parents], fitted.threshold[parents]
    tree = empty_tree(len(parents), fitted.value.shape[2])
    tree.left[nodes] = 2 * np.arange(len(parents)) + 1
    tree.feature[nodes] = features + len(values) * fitted.missing_go_to_left[parents].astype(int)
    for feature in np.unique(features):
        uses = features == feature
        tree.cut[nodes[uses]] = np.searchsorted(values[feature], thresholds[uses], side="right")
    tree.value[:] = fitted.value[old_numbers, 0]
    return tree


@kernel
def _score(
    trial: Trial, plan: Plan, scoring: ScoringMemory, tally: Tally, stream: np.ndarray
) -> None:
    score(trial, plan, scoring, tally, stream)
