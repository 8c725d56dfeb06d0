"""How well a forest predicts rows that it has not seen, and how well guessing does."""

import numpy as np

from vimpci.dataset import Dataset
from vimpci.forest.metrics import mean_loss
from vimpci.forest.ranks import Ranked
from vimpci.task import Task


def error_of_guessing(data: Dataset | Ranked, metric: str) -> float:
    """The error of the best guess that ignores the features: the mean, median or class shares."""
    if data.task is Task.CLASSIFICATION:
        shares = np.bincount(data.y.astype(np.int64), minlength=data.n_classes) / len(data.y)
        labels = np.arange(data.n_classes, dtype=np.float64)
        return float(shares @ [mean_loss(metric, label, shares[None]) for label in labels[:, None]])
    centre = np.median(data.y) if metric == "absolute_error" else data.y.mean()
    return mean_loss(metric, np.array(data.y), np.full((len(data.y), 1), centre))


def skill(data: Dataset | Ranked, predictions: np.ndarray) -> dict[str, float]:
    """R², or AUC, Brier score and accuracy, on the rows whose `predictions` are not NaN."""
    voted = ~np.isnan(predictions[:, 0])
    if not voted.any():
        return {}
    y, predictions = data.y[voted], predictions[voted]
    if data.task is Task.REGRESSION:
        error, guessing = mean_loss("squared_error", y, predictions), data.y.var()
        return {"r_squared": 1 - error / guessing if guessing else 0.0}
    brier = mean_loss("brier", y, predictions)
    labels = np.unique(y).astype(np.int64)
    areas = [_auc(y == label, predictions[:, label]) for label in labels if len(labels) > 1]
    return {
        "r_squared": 1 - brier / error_of_guessing(data, "brier"),
        "auc": float(np.mean(areas)) if areas else 0.5,
        "brier": brier,
        "accuracy": 1 - mean_loss("misclassification", y, predictions),
    }


def _auc(is_member: np.ndarray, scores: np.ndarray) -> float:
    """The chance that a member of the class outscores another row; a tie counts half.

    Examples
    --------
    >>> _auc(np.array([True, True, False, False]), np.array([0.9, 0.4, 0.4, 0.1]))
    0.875
    """
    others = np.sort(scores[~is_member])
    beaten = sum(np.searchsorted(others, scores[is_member], side) for side in ("left", "right"))
    return float(np.mean(beaten)) / (2 * len(others))
