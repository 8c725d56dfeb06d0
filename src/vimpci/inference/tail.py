"""What a heavy-tailed target hides from most of its samples.

Most samples of a skewed target lack its rare extremes. Their importances are then too low, and so
are their standard errors, which no resampling of the same rows can show. The rows' largest values
can: they tell how far out the next one would lie.
"""

import numpy as np

_SAMPLES = 2  # the extreme that is allowed for turns up once in this many samples
_TAIL_POWER = 0.6  # of n rows, the farthest n**0.6 count as the tail
_MOST = 4.0


def unseen_share(y: np.ndarray, power: int) -> float:
    """The loss that a likely extreme would add to that of guessing, as a share of it.

    The tail is taken as Pareto's, with Hill's (1975) index. A loss is a distance to the `power`.

    Examples
    --------
    >>> e = np.random.default_rng(0).normal(size=200)
    >>> round(unseen_share(e, 2), 2), round(unseen_share(np.exp(e), 2), 2)
    (0.06, 0.36)
    """
    distances = np.sort(np.abs(y - np.median(y)))[::-1]
    n_far = int(np.count_nonzero(distances) ** _TAIL_POWER)
    if n_far < 2:
        return 0.0
    edge = distances[n_far]
    index = min(1.0, np.mean(np.log(distances[:n_far] / edge)))
    extreme = edge * (_SAMPLES * n_far) ** index
    return float(min(_MOST, 1 / np.sum((np.abs(y - y.mean()) / extreme) ** power)))
