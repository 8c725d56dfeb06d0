"""Random orders of the rows for shadow features, which keep the dependence between rows."""

import numpy as np

from vimpci.forest.ranks import Ranked

_PIECES_OF_A_SERIES = 4


def draw_donors(data: Ranked, rng: np.random.Generator) -> np.ndarray:
    """For each row, the row whose features are its shadows."""
    if data.timeline.size:
        return _of_a_series(data.timeline, rng)
    if data.n_units < len(data.y):
        return _of_clusters(data.units, data.n_units, rng)
    return rng.permutation(data.n_units)


def _of_clusters(units: np.ndarray, n_units: int, rng: np.random.Generator) -> np.ndarray:
    """A cluster takes the rows of one other, so shadows are as alike within it as features are.

    It starts at a random row, or the number of a patient's visit would be its own shadow.
    """
    by_cluster, sizes = np.argsort(units, kind="stable"), np.bincount(units)
    starts, clusters = np.cumsum(sizes) - sizes, units[by_cluster]
    places = (np.arange(len(units)) - starts[clusters]) / sizes[clusters]
    places = (places + rng.random(n_units)[clusters]) % 1
    donors, others = np.empty_like(by_cluster), rng.permutation(n_units)[clusters]
    donors[by_cluster] = by_cluster[starts[others] + (places * sizes[others]).astype(np.int64)]
    return donors


def _of_a_series(timeline: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A few long pieces, shuffled and some reversed, so shadows drift as slowly as features do.

    A single shift would not do: the hour of the day, shifted, is as good as the hour itself.
    """
    n_rows, n_pieces = len(timeline), _PIECES_OF_A_SERIES
    cuts = ((np.arange(n_pieces) + rng.random(n_pieces)) * n_rows / n_pieces).astype(np.int64)
    pieces = np.split(np.roll(timeline, -cuts[0]), cuts[1:] - cuts[0])
    joined = np.concatenate([pieces[k][:: rng.choice([-1, 1])] for k in rng.permutation(n_pieces)])
    donors = np.empty_like(timeline)
    donors[timeline] = np.roll(joined, rng.integers(n_rows))
    return donors
