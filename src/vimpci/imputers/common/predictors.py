"""The choice of a feature's predictors, whatever the evidence for them."""

import numpy as np


def choose_predictors(evidence: np.ndarray, count: int, eligible: np.ndarray) -> np.ndarray:
    """The `count` eligible columns with the most evidence, in order; a tie goes to the first.

    Examples
    --------
    >>> choose_predictors(np.array([1, 9, 5, 5, 7]), 2, np.arange(5) != 1).tolist()
    [2, 4]
    """
    columns = np.flatnonzero(eligible)
    return np.sort(columns[np.argsort(-evidence[columns], kind="stable")[:count]])
