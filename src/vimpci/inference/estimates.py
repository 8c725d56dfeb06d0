"""Importance and its variance on each completed data set."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from vimpci.dataset import Dataset
from vimpci.forest.learner import Learner, learners
from vimpci.forest.settings import PAPER_FOREST, PAPER_MEASURE, ForestSettings, Measure
from vimpci.forest.skill import error_of_guessing, skill
from vimpci.inference.chance import Chance
from vimpci.inference.corrected import corrected_importances
from vimpci.inference.tail import unseen_share
from vimpci.runtime.seeds import Seed
from vimpci.runtime.workers import SERIAL, Workers
from vimpci.task import Task


class Estimates(NamedTuple):
    """What pooling needs of each completed set. All have shape (n_sets, n_features)."""

    importance: np.ndarray
    variance: np.ndarray  # from one sample of rows to the next
    noise: np.ndarray  # from one forest to the next on the same rows, where that is kept apart
    growth: np.ndarray  # the variance's relative rise per unit of importance
    freedom: np.ndarray  # the degrees of freedom of the variance, over all sets
    # `variance` if the feature were of no use; NaN without shadows.
    null_variance: np.ndarray = np.array([np.nan])
    null_freedom: np.ndarray = np.array([np.inf])
    # The share by which rows beyond the target's extremes might raise the importance.
    unseen: np.ndarray = np.zeros(1)
    bias: np.ndarray = np.zeros(1)  # by how much the imputer seems to have raised the importance


class Intervals(NamedTuple):
    """One pooled interval per feature."""

    importance: np.ndarray
    se: np.ndarray
    lower: np.ndarray
    upper: np.ndarray
    imputation_share: np.ndarray  # the part of the variance that the missing cells cause
    p_value: np.ndarray  # one-sided: below (1 - level) / 2 just where `lower` is above zero


class VarianceMethod(Protocol):
    """A way from forests on subsamples to intervals."""

    def resample(self, learner: Learner, seed: Seed, n_sets: int, workers: Workers) -> np.ndarray:
        """Importances on subsamples of one of `n_sets` completed sets; features come last."""

    def summarise(self, found: Resampled, pairs: np.ndarray) -> Estimates:
        """Variances of each feature, or of the `contrast` of each pair."""

    def pool(self, estimates: Estimates, level: float = 0.95) -> Intervals:
        """Intervals. Axes between the first (sets) and the last (features) are carried along."""


@dataclass(frozen=True)
class Resampled:
    """All that was measured on the completed sets. An array's first axis is the set."""

    importance: np.ndarray
    baseline: np.ndarray
    oob_error: np.ndarray  # empty if the forests had shadows, which spoil their predictions
    resamples: np.ndarray
    method: VarianceMethod
    n_units: int
    n_trees: int
    kind: str = PAPER_MEASURE.kind
    forest: ForestSettings = PAPER_FOREST  # with its node size, if that was chosen
    skill: Sequence[dict[str, float]] = ()
    chance: Chance | None = None
    guessing: float = 0.0  # the error of the best guess that ignores the features
    unseen: float = 0.0
    shifts: np.ndarray | None = None  # (trial, feature): what imputing again did to the importance
    missing: np.ndarray | float = 0.0  # the share of cells; of a group, in its worst column

    def summary(self, differences: Sequence[tuple[int, int]] = ()) -> Estimates:
        """Estimates for each feature or, if pairs (a, b) are given, for each a minus b."""
        return self.method.summarise(self, np.array(differences))


def contrast(values: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """For each pair (a, b), feature a minus feature b; without pairs, the features themselves."""
    return values[..., pairs[:, 0]] - values[..., pairs[:, 1]] if len(pairs) else values


def estimate(
    data: Dataset,
    cells: np.ndarray,
    seed: Seed,
    variance: VarianceMethod,
    forest: ForestSettings = PAPER_FOREST,
    measure: Measure = PAPER_MEASURE,
    workers: Workers = SERIAL,
) -> Resampled:
    """Grow a forest on each completed set, and more on its subsamples.

    `cells` has shape (n_sets, n_missing), which is (1, 0) for complete data.
    """
    n_sets, learner_of = len(cells), learners(data, cells, forest, measure, seed, workers)
    first = learner_of(0)

    def grow(number: int) -> tuple[np.ndarray, float, float, dict[str, float]]:
        learner = learner_of(number)
        found = learner.whole(seed.child("forest", number))
        return found.values, found.baseline, found.oob_error, skill(learner.data, found.predictions)

    if measure.corrected:
        values, baseline, chance, n_trees = corrected_importances(
            learner_of, n_sets, seed.child("shadows"), forest.extensible, workers
        )
        oob_error, skills = (), ()
    else:
        grown = workers.map(grow, range(n_sets), "Forests")
        values, baseline, oob_error, skills = zip(*grown, strict=True)
        n_trees, chance = forest.n_trees, None

    def resample(number: int) -> np.ndarray:
        learner = learner_of(number).with_trees(n_trees)
        return variance.resample(learner, seed.child("resample", number), n_sets, workers)

    metric = measure.metric_for(data.task)
    power = 1 if metric == "absolute_error" else 2
    return Resampled(
        importance=np.array(values),
        baseline=np.array(baseline),
        oob_error=np.array(oob_error),
        resamples=np.array(list(workers.map(resample, range(n_sets), "Resampling"))),
        method=variance,
        n_units=first.n_units,
        n_trees=n_trees,
        kind=measure.kind,
        forest=first.forest,
        skill=skills,
        chance=chance,
        guessing=error_of_guessing(first.data, metric),
        unseen=unseen_share(first.data.y, power) if data.task is Task.REGRESSION else 0.0,
        missing=_missing_shares(data, measure.groups_for(first.data.ranks.shape[1])),
    )


def _missing_shares(data: Dataset, groups: np.ndarray) -> np.ndarray:
    shares = np.zeros(groups.max() + 1)
    # In the study, an incomplete target may follow the features.
    np.maximum.at(shares, groups, data.missing[:, : len(groups)].mean(axis=0))
    return shares
