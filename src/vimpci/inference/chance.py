"""How far chance moves a corrected importance, and whether a feature stands out from that."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from vimpci.forest.shadows import Shadowed
from vimpci.inference.rubin import share

_FINDING = 2  # standard errors, about what a 95% interval above zero takes
_FREE_FINDINGS = 3  # so that one borderline feature of a small table does not call for more trees


class Chance(NamedTuple):
    """For each feature or group. All but `bias` are variances."""

    bias: np.ndarray  # the shadow's mean importance, which is subtracted
    sampling: np.ndarray  # from sample to sample if the feature were of no use, with endless trees
    correction: np.ndarray  # of `bias`, from seed to seed
    noise: np.ndarray  # of one completed set's uncorrected importance, from seed to seed


def from_shadows(sets: Sequence[Shadowed]) -> Chance:
    """The variances of a feature's importance less its shadow's.

    The feature's own rows count, too. Among hundreds of useless features, trees favour the few that
    luck helps, and those then stand far out from any shadow, but not from their own rows' spread.
    """
    shadows = np.concatenate([one.shadows for one in sets])
    real, bias = np.mean([one.real for one in sets], axis=0), shadows.mean(axis=0)
    own_rows, shadow_rows = np.maximum(np.mean([one.row_variance for one in sets], axis=0), 0)
    own_trees, shadow_trees = np.mean([one.tree_variance / one.n_trees for one in sets], axis=0)
    # The bias follows how much the trees happen to overfit, which the rows scored do not show.
    overfit = np.maximum(bias, 0) * np.maximum(real, bias) / 4
    correction = shadow_trees / len(sets) + 2 * shadow_rows / len(shadows)
    return Chance(bias, own_rows + shadow_rows + overfit, correction, own_trees)


def seed_agreement(importance: np.ndarray, chance: Chance, n_sets: int) -> float:
    """Of the features that either of two seeds would find, about the share that both would."""
    noise = chance.noise / n_sets + chance.correction
    excess = importance - _FINDING * np.sqrt(chance.sampling + noise)
    found = np.where(noise > 0, ndtr(share(excess, np.sqrt(noise))), 0)
    both, either = np.sum(found**2), np.sum(found * (2 - found))
    return float((both + _FREE_FINDINGS) / (either + _FREE_FINDINGS))
