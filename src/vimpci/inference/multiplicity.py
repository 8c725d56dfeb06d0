"""Many tests at once."""

import numpy as np


def q_values(p_values: np.ndarray) -> np.ndarray:
    """The least false discovery rate at which each is a finding (Benjamini & Hochberg, 1995).

    Examples
    --------
    >>> q_values(np.array([0.5, 0.01, 0.04, 0.03])).round(3).tolist()
    [0.5, 0.04, 0.053, 0.053]
    """
    order, q = np.argsort(-p_values), np.empty(len(p_values))
    q[order] = np.minimum.accumulate(p_values[order] * len(q) / np.arange(len(q), 0, -1))
    return q
