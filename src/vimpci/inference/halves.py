"""The default interval: variance from complementary half-samples, and a score interval.

Two halves of the rows are independent samples, so half the gap between their importances varies
as the whole sample's importance would, if importance were a plain mean. It is not, in two ways
that matter. A forest on half the rows finds less of each signal, which shrinks the gap as well.
And importance is a sum of squares: the larger it is, the more it varies. Near zero the shadows
know its law better than halves do. docs/method.md gives the formulas.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri, stdtr, stdtrit

from vimpci.forest.learner import Learner
from vimpci.forest.shadows import N_FOLDS
from vimpci.inference.estimates import Estimates, Intervals, Resampled, contrast
from vimpci.inference.rubin import between_variance, share
from vimpci.inference.subsets import draw_subsets
from vimpci.runtime.seeds import Seed
from vimpci.runtime.workers import Workers

_NOISE_FLOOR = 2
"""Standard errors added to an importance before taking ratios, which would explode near zero."""

_TREES_PER_TWIN_TREE = 125
_PART_PER_ROOT = 16  # a part of more than 1,024 units has this many times their root
_FEWEST_TREES = 12
_RULE_OF_THREE = 1.5  # rows, as a standard error: n rows rarely miss what holds in 3 / n of all
_NO_PAIRS = np.empty((0, 2), np.int64)


@dataclass(frozen=True)
class HalfSamples:
    """Halve the rows `n_cuts` times in all, and grow two forests of `n_trees` or more on each."""

    n_cuts: int = 40
    n_trees: int = 20

    def resample(self, learner: Learner, seed: Seed, n_sets: int, workers: Workers) -> np.ndarray:
        """Importances of shape (cuts per set, 2 halves, 2 forests, n_features)."""
        n_units, size = learner.n_units, _part_size(learner.n_units, learner.measure.corrected)
        n_cuts, n_trees = self._effort(learner.averages_trees, learner.n_trees, n_sets)
        if learner.measure.corrected:  # a tree on more rows is less noisy
            thinned = int(n_trees * _PART_PER_ROOT / math.sqrt(n_units))
            n_trees = min(n_trees, max(_FEWEST_TREES, thinned))

        def on_cut(cut: int) -> list[np.ndarray]:
            units = draw_subsets(n_units, 2 * size, 1, seed.child(cut)).reshape(2, -1)
            return [
                learner.on_part(part, [seed.child(cut, side, twin) for twin in (0, 1)], n_trees)
                for side, part in enumerate(np.sort(units))
            ]

        cuts = range(math.ceil(n_cuts / n_sets))
        return np.array(list(workers.map(on_cut, cuts, "Half-samples")))

    def _effort(self, averages_trees: bool, n_trees: int, n_sets: int) -> tuple[int, int]:
        """Cuts, and trees for each forest on a half.

        The ensemble kind's error depends on the number of trees, so its halves need nearly as many.
        """
        if not averages_trees:
            return math.ceil(self.n_cuts / 2), max(self.n_trees, n_trees // 2)
        return self.n_cuts, max(self.n_trees, n_trees * n_sets // _TREES_PER_TWIN_TREE)

    def summarise(self, found: Resampled, pairs: np.ndarray) -> Estimates:
        """Variances at the full sample's strength of signal."""
        n_cuts, n_trees = self._effort(found.kind == "tree", found.n_trees, len(found.importance))
        share_of_trees = n_trees / found.n_trees
        spread = _spread(found, found.resamples, _NO_PAIRS, share_of_trees)
        floor = _NOISE_FLOOR * np.sqrt(_total_variance(found.importance, *spread))
        on_whole = found.importance.mean(axis=0)
        # Halves have no shadows, so they are held against the importance before its correction.
        uncorrected = on_whole + (found.chance.bias if found.chance else 0)
        on_halves = np.maximum(found.resamples.mean(axis=(0, 1, 2, 3)), 0) + floor
        restored = found.resamples * share(np.maximum(uncorrected + floor, on_halves), on_halves)
        variance, noise = _spread(found, restored, pairs, share_of_trees)
        importance = contrast(found.importance, pairs)
        # If no tree used a feature, it may still matter in rows too rare for this sample.
        is_unused = _total_variance(importance, variance, noise) == 0
        variance = np.where(
            is_unused, (_RULE_OF_THREE * found.guessing / found.n_units) ** 2, variance
        )
        growth, null_variance = np.zeros(()), np.full((), np.nan)
        if not len(
            pairs
        ):  # a difference varies with two importances, but not with their difference
            growth = share(np.ones_like(floor), np.maximum(on_whole, 0) + floor)
            if found.chance:
                at_zero = found.chance.sampling + found.chance.correction
                at_zero += _lasting_share(found.missing) * _beyond_noise(importance, noise)
                null_variance = np.where(is_unused, variance[0], at_zero)
        fields = np.broadcast_arrays(
            importance,
            variance,
            noise,
            growth,
            1 / (1 / n_cuts + 1 / (found.n_units - 1)),
            null_variance,
            min(N_FOLDS, found.n_units) - 1.0,
            found.unseen,
            0.0 if found.shifts is None else contrast(found.shifts, pairs).mean(axis=0),
        )
        return Estimates(*fields)

    def pool(self, estimates: Estimates, level: float = 0.95) -> Intervals:
        """Rubin's rules; then the values that lie within t of their own standard errors."""
        n_sets, tail = len(estimates.importance), (1 - level) / 2
        centre = estimates.importance.mean(axis=0)
        total = _total_variance(estimates.importance, estimates.variance, estimates.noise)
        from_holes = share(_beyond_noise(estimates.importance, estimates.noise), total)
        freedom = 1 / (
            from_holes**2 / max(1, n_sets - 1) + (1 - from_holes) ** 2 / estimates.freedom[0]
        )
        z, t = -ndtri(tail), -stdtrit(freedom, tail)
        shift = z * total * estimates.growth[0] / 2
        upper = centre + t * (shift + np.sqrt(total + shift**2))
        upper -= np.minimum(estimates.bias[0], 0)

        null_se, null_freedom = _at_zero(estimates, total, freedom)
        at_least = centre - np.maximum(estimates.bias[0], 0)
        p_value = stdtr(null_freedom, -share(at_least, null_se))
        lower = _lower_end(at_least, -stdtrit(null_freedom, tail) * null_se, t**2 * total)
        unseen = estimates.unseen[0]
        upper += unseen * np.maximum(upper, 0)
        is_difference = estimates.growth[0] == 0  # which extremes may push either way
        lower += unseen * np.minimum(lower, 0) * is_difference
        return Intervals(centre, np.sqrt(total), lower, upper, from_holes, p_value)


def _part_size(n_units: int, has_shadows: bool) -> int:
    """Half the units, or fewer of many: variance falls as 1 / n, and small forests are cheap.

    Without shadows, the parts must also show the forests' noise, which does not fall so.
    """
    half = n_units // 2
    return min(half, int(_PART_PER_ROOT * math.sqrt(n_units))) if has_shadows else half


def _at_zero(
    estimates: Estimates, total: np.ndarray, freedom: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The standard error if the importance were zero, and its degrees of freedom."""
    above = np.maximum(estimates.importance.mean(axis=0), 0)
    if np.isnan(estimates.null_variance).all():
        return np.sqrt(total * (1 - estimates.growth[0] * above)), freedom
    variance = estimates.null_variance[0] + estimates.noise.mean(axis=0) / len(estimates.noise)
    # The variance between sets, like that within, shrinks with the importance.
    at_zero = share(np.sqrt(variance), np.sqrt(variance) + 2 * above)
    variance += at_zero * _beyond_noise(estimates.importance, estimates.noise)
    return np.sqrt(variance), estimates.null_freedom[0]


def _lasting_share(missing: np.ndarray | float) -> np.ndarray:
    """The share of the variance between sets that a useless feature would have too.

    If most of it is imputed, each set draws its own effect, and any effect has an importance.
    """
    return 1.5 * np.maximum(missing - 0.5, 0)


def _lower_end(centre: np.ndarray, threshold: np.ndarray, squared_margin: np.ndarray) -> np.ndarray:
    """The value whose margin just reaches `centre`, if squared margins are linear in the value.

    They run from the test's `threshold` at zero to `squared_margin` at `centre`.
    """
    slope = share(np.maximum(squared_margin - threshold**2, 0), centre)
    above = centre + slope / 2 - np.sqrt(slope**2 / 4 + slope * np.abs(centre) + threshold**2)
    return np.where(centre > threshold, above, centre - threshold)


def _spread(
    found: Resampled, resamples: np.ndarray, pairs: np.ndarray, share_of_trees: float
) -> tuple[np.ndarray, np.ndarray]:
    """Each set's variance between samples, and between full forests on one sample."""
    resamples = contrast(resamples, pairs)
    gaps = (resamples[:, :, 0] - resamples[:, :, 1]) / 2
    # The twin forests' own noise is independent, so it drops out of their product.
    variance = np.mean(gaps[:, :, 0] * gaps[:, :, 1], axis=1)
    variance *= _part_size(found.n_units, found.chance is not None) / (found.n_units // 2)
    if not found.chance:
        between_twins = np.var(resamples, axis=3, ddof=1).mean(axis=(1, 2))
        return variance, between_twins * share_of_trees / 2
    parts = np.array([found.chance.sampling, found.chance.correction, found.chance.noise])
    least, correction, noise = parts[:, pairs].sum(axis=2) if len(pairs) else parts
    pooled = np.maximum(variance.mean(axis=0), least) + correction
    return np.broadcast_to(pooled, variance.shape), np.broadcast_to(noise, variance.shape)


def _beyond_noise(importance: np.ndarray, noise: np.ndarray) -> np.ndarray:
    """Rubin's term for the missing cells, less the part that the sets' own forests cause."""
    of_forests = (1 + 1 / len(importance)) * noise.mean(axis=0)
    return np.maximum(between_variance(importance) - of_forests, 0)


def _total_variance(importance: np.ndarray, variance: np.ndarray, noise: np.ndarray) -> np.ndarray:
    within = np.maximum(variance.mean(axis=0), 0)
    return within + _beyond_noise(importance, noise) + noise.mean(axis=0) / len(importance)
