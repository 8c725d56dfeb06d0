"""Checks that a scikit-learn forest has out-of-bag rows, and that we are given the right ones."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from vimpci.errors import InputError

_SAME_DATA = "X and y must be the data that the forest was fitted on, in the same order"
_WEIGHT_RANGE = 0.25  # of their mean; within it, rows are out of bag about equally often


def training_data(forest: Any, X: Any, y: Any) -> tuple[list[Hashable], np.ndarray, np.ndarray]:
    """The features' names, `X` as the forest saw it, and `y` as values or class positions."""
    _check_forest(forest)
    try:
        frame = pd.DataFrame(X)
        X = frame.to_numpy(np.float32, na_value=np.nan)
        y = np.ravel(y) if hasattr(forest, "classes_") else np.ravel(y).astype(np.float64)
    except TypeError, ValueError:
        raise InputError(f"{_SAME_DATA}, but they are not tables of numbers.") from None
    fitted_names = list(getattr(forest, "feature_names_in_", ()))
    names = list(frame.columns)
    if fitted_names and isinstance(frame.columns, pd.RangeIndex):
        names = fitted_names
    if X.shape[1] != forest.n_features_in_ or (fitted_names and names != fitted_names):
        raise InputError(f"{_SAME_DATA}, but the columns differ.")
    if len(X) != len(y) or not _has_grown_on(forest, X):
        raise InputError(f"{_SAME_DATA}, but the rows differ.")
    if hasattr(forest, "classes_"):
        y = pd.Index(forest.classes_).get_indexer(y)
        y = np.where(y < 0, np.nan, y)
    if not (np.isfinite(y).all() and _has_learnt(forest, X, y)):
        raise InputError(f"{_SAME_DATA}, but y has values that it cannot have seen.")
    return names, X, y


def _check_forest(forest: Any) -> None:
    from sklearn import ensemble

    kinds = (
        ensemble.RandomForestRegressor,
        ensemble.RandomForestClassifier,
        ensemble.ExtraTreesRegressor,
        ensemble.ExtraTreesClassifier,
    )
    if not isinstance(forest, kinds):
        raise InputError(
            "forest must be a scikit-learn random forest or extra-trees model, not a "
            f"{type(forest).__name__}."
        )
    if not hasattr(forest, "estimators_"):
        raise InputError("The forest is not fitted yet: call forest.fit(X, y) first.")
    if not forest.bootstrap:
        raise InputError("The forest has no out-of-bag rows: fit it with bootstrap=True.")
    if forest.n_outputs_ != 1:
        raise InputError("The forest predicts several targets, but importance needs a single one.")
    if getattr(forest, "is_categorical_", None) is not None:
        raise InputError(
            "The forest splits on categories natively, and scikit-learn does not publish those "
            "splits. Leave out forest, since vimpci's own takes categories; or fit it on "
            "indicator columns and shuffle those together with groups."
        )
    weights = getattr(forest, "_sample_weight", None)  # what `estimators_samples_` draws by
    if weights is not None and np.ptp(weights) > _WEIGHT_RANGE * np.mean(weights):
        raise InputError(
            "The forest drew its bootstrap samples by sample_weight or class_weight, so heavy rows "
            "are seldom out of bag, and what predicts them would look like noise. Fit it without "
            "weights or with class_weight='balanced_subsample', or leave out forest."
        )


def _has_grown_on(forest: Any, X: np.ndarray) -> bool:
    """Whether the first tree's bag, taken from `X`, fills its leaves as it did when it grew.

    With other rows, or another order, rows that a tree has seen would pass for out of bag.
    """
    if forest._n_samples != len(X):  # what `estimators_samples_` draws from
        return False
    bag, tree = forest.estimators_samples_[0], forest.estimators_[0].tree_
    sizes = np.bincount(tree.apply(X[np.unique(bag)]), minlength=tree.node_count)
    leaves = tree.children_left < 0
    return bool((sizes[leaves] >= tree.n_node_samples[leaves]).all())  # a weight of 0 isn't counted


def _has_learnt(forest: Any, X: np.ndarray, y: np.ndarray) -> bool:
    """Whether each leaf of the first tree predicts something within the range of its rows' `y`."""
    if forest.monotonic_cst is not None:  # its bounds can push a leaf anywhere
        return True
    bag, tree = forest.estimators_samples_[0], forest.estimators_[0].tree_
    ranges = pd.Series(y[bag]).groupby(tree.apply(X[bag])).agg(["min", "max"])
    values = tree.value[ranges.index, 0]
    predicted = values.argmax(axis=1) if hasattr(forest, "classes_") else values[:, 0]
    rounding = 1e-6 * np.abs(y).max()
    return bool((abs(predicted - predicted.clip(ranges["min"], ranges["max"])) <= rounding).all())
