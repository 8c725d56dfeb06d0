"""Random orders of the rows for shadow features, which keep the dependence between rows."""

import numpy as np

from vimpci.forest.ranks import Ranked

_PIECES_OF_A_SERIES = 4
_MOSTLY_ONE_WAVE = 0.4  # of the variance; the hour or the month has 0.6 in its slowest wave


def cyclic_features(data: Ranked) -> np.ndarray:
    """The features of a series that mostly follow one wave, of which a piece holds a whole period.

    Such a piece tells the phase wherever it is put, so as a shadow it would predict the target.
    """
    shares = np.zeros(data.ranks.shape[1])
    for j, column in enumerate(data.ranks.T if data.timeline.size else ()):
        power = np.abs(np.fft.rfft(column[data.timeline] - column.mean())) ** 2
        near_one_frequency = np.convolve(power[_PIECES_OF_A_SERIES:], np.ones(3))
        shares[j] = near_one_frequency.max() / (power.sum() or 1)
    return np.flatnonzero(shares > _MOSTLY_ONE_WAVE)


def draw_shadows(data: Ranked, cyclic: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The ranks in another order of the rows. `cyclic` features get a new phase in each cluster."""
    shadows = data.ranks.take(draw_donors(data, rng), axis=0)
    if cyclic.size:
        shadows[:, cyclic] = data.ranks[np.ix_(_of_clusters(data.units, data.n_units, rng), cyclic)]
    return shadows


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
    """A few long pieces, shuffled and some reversed, so shadows drift as slowly as features do."""
    n_rows, n_pieces = len(timeline), _PIECES_OF_A_SERIES
    cuts = ((np.arange(n_pieces) + rng.random(n_pieces)) * n_rows / n_pieces).astype(np.int64)
    pieces = np.split(np.roll(timeline, -cuts[0]), cuts[1:] - cuts[0])
    joined = np.concatenate([pieces[k][:: rng.choice([-1, 1])] for k in rng.permutation(n_pieces)])
    donors = np.empty_like(timeline)
    donors[timeline] = np.roll(joined, rng.integers(n_rows))
    return donors
