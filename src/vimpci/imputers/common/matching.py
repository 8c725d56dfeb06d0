"""Predictive mean matching (Little, 1988): borrow the value of a row that is predicted alike."""

import numpy as np

from vimpci.runtime.draws import below
from vimpci.runtime.jit import inline, kernel

# A float32 widened to float64 leaves 29 bits empty. With the row's number in them, a plain sort
# does the work of `argsort`, several times as fast and with one result on every platform.
_ROW_BITS = 2**29 - 1


def match_donors(
    offered: np.ndarray, wanted: np.ndarray, n_donors: int, stream: np.ndarray
) -> np.ndarray:
    """For each `wanted` score, draw one of the `n_donors` nearest `offered` scores.

    Ties are broken afresh for each draw. R's mice breaks them once for all, so that rows with
    equal scores share five donors, however many would do.

    Returns
    -------
    ndarray of shape (len(wanted),)
        Positions in `offered`.

    Examples
    --------
    >>> from vimpci.runtime.seeds import Seed
    >>> match_donors(np.array([5.0, 1.0, 9.0]), np.array([8.0, 0.0]), 1, Seed(1).stream()).tolist()
    [2, 1]
    """
    scores = np.concatenate((offered, wanted), dtype=np.float32)
    keys = scores.astype(np.float64)
    rows = keys.view(np.int64)
    rows |= np.arange(len(rows))
    keys.sort()
    chosen = np.empty(len(wanted), np.int64)
    _choose(scores, rows, n_donors, stream, np.empty(len(offered) + 2), chosen)
    return chosen


@kernel
def _choose(
    scores: np.ndarray,
    rows: np.ndarray,
    n_donors: int,
    stream: np.ndarray,
    ladder: np.ndarray,
    chosen: np.ndarray,
) -> None:
    """`ladder` gets the donors' scores in order between two infinities, and `rows` the donors."""
    n_offered, rung = len(ladder) - 2, 1
    for key in rows:
        row = key & _ROW_BITS
        ladder[rung], rows[rung - 1] = scores[row], row
        if row >= n_offered:
            chosen[row - n_offered] = rung
        rung += row < n_offered
    ladder[0], ladder[-1] = -np.inf, np.inf

    n_nearest = min(n_donors, n_offered)
    for i in range(len(chosen)):
        score, low, high = scores[n_offered + i], chosen[i] - 1, chosen[i]
        for _ in range(n_nearest):
            downward = score - ladder[low] < ladder[high] - score
            low, high = low - downward, high + 1 - downward
        rung = low + 1 + np.int64(below(stream, n_nearest))
        if ladder[rung - 1] == ladder[rung] or ladder[rung + 1] == ladder[rung]:
            first = _first_above(ladder, ladder[rung], False)
            rung = first + np.int64(below(stream, _first_above(ladder, ladder[rung], True) - first))
        chosen[i] = rows[rung - 1]


@inline
def _first_above(ladder: np.ndarray, score: float, strictly: bool) -> int:
    low, high = 0, len(ladder) - 1
    while high - low > 1:
        middle = (low + high) >> 1
        above = ladder[middle] > score if strictly else ladder[middle] >= score
        low, high = (low, middle) if above else (middle, high)
    return high
