"""Imputing with sampling weights: what decided a row's chance may bear on its values too."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from vimpci.dataset import Dataset
from vimpci.imputers.common.predictors import choose_predictors
from vimpci.runtime.seeds import Seed

_PARTLY_FROM_TARGET, _WHOLLY_FROM_TARGET = 0.2, 0.99
_FEWEST_OBSERVED = 15  # of each feature in each class
_MOST_RELATED = 10
_CUTS = (0.1, 0.3, 0.5, 0.7, 0.9)

_Draw = Callable[[Dataset, Seed], np.ndarray]


def knowing_weights(draw: _Draw, data: Dataset, seed: Seed, can_split: bool) -> np.ndarray:
    """The cells that `draw` gives, with the weights' logarithm as a feature where that helps.

    Weights that follow from the target, as in a case-control study, would explain it, and leave
    the real features no effect to be imputed by. Within a class they cannot.
    """
    if data.weights is None:
        return draw(data, seed)
    plain, logs = replace(data, weights=None), np.log(data.weights)
    from_target = _share_of_target(logs, data)
    if from_target <= _PARTLY_FROM_TARGET:
        return draw(plain.with_feature(logs), seed)
    if from_target > _WHOLLY_FROM_TARGET or not data.n_classes:
        return draw(plain, seed)
    fewest = min((~data.missing[data.y == label]).sum(axis=0).min() for label in np.unique(data.y))
    if can_split and data.missing.any() and fewest >= _FEWEST_OBSERVED:
        return _by_class(draw, plain.with_feature(logs), seed)
    return draw(plain.with_feature(logs), seed)


def _by_class(draw: _Draw, data: Dataset, seed: Seed) -> np.ndarray:
    untargeted = replace(data, y=np.zeros(len(data.y)), n_classes=0)
    labels = data.y[np.nonzero(data.missing)[0]]  # of each missing cell
    cells = [
        draw(untargeted.rows(np.flatnonzero(data.y == label)), seed.child("class", int(label)))
        for label in np.unique(labels)
    ]
    return np.hstack(cells)[:, np.argsort(np.argsort(labels, kind="stable"))]


def _share_of_target(logs: np.ndarray, data: Dataset) -> float:
    """The target's partial R² for the weights' `logs`, beyond the features most related to them."""
    X = np.nan_to_num(data.X - np.nanmean(data.X, axis=0))
    X, logs = X / np.maximum(X.std(axis=0), 1e-300), logs - logs.mean()
    related = choose_predictors(np.abs(logs @ X), _MOST_RELATED, np.ones(X.shape[1], bool))
    cuts = (
        np.arange(data.n_classes - 1)
        if data.n_classes
        else np.quantile(data.y, _CUTS, method="lower")
    )
    steps = data.y[:, None] > cuts
    designs = X[:, related], np.hstack([X[:, related], steps - steps.mean(axis=0)])
    before, after = (np.var(logs - D @ np.linalg.lstsq(D, logs)[0]) for D in designs)
    return float(1 - (after + 1e-9) / (before + 1e-9))
