"""Whether we differ from the original because of our code, or because of our reading."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from vimpci.dataset import Dataset
from vimpci.forest.importance import importance
from vimpci.imputers.registry import find_imputer
from vimpci.inference.estimates import Estimates, Intervals, estimate
from vimpci.inference.jackknife import Jackknife
from vimpci.runtime.seeds import Seed
from vimpci.study.amputation import mcar
from vimpci.study.ground_truth import HIGH_SHARE
from vimpci.study.inquiry.packages import estimates_in_r
from vimpci.study.inquiry.readings import OURS, READINGS, Reading, hour_as_factor
from vimpci.study.inquiry.trials import Row, deleted, mean_row
from vimpci.study.models import N_FEATURES, find_model
from vimpci.study.population import Population
from vimpci.study.stages.fetch import read_dataset

N_ROWS, RATE, REAL_RATE, WINE_SETS = 250, 0.5, 0.1, 5
IN_R = "The plain reading, in R's packages"

Analysis = Callable[[Dataset, Seed], Estimates]


@dataclass(frozen=True)
class Disagreements:
    """All experiments share their complete data. R, being slow, gets only the first replicates."""

    seed: Seed
    functions: list[str]
    replicates: int
    truths: int
    rscript: str | None = None
    r_replicates: int = 0

    def coverage(self) -> Iterator[Row]:
        """For each reading, imputer and group, the coverage after a single imputation."""
        truths = {standardised: self._truth(standardised) for standardised in (False, True)}
        for reading in READINGS:
            runs: list[tuple[str, str, Analysis, int]] = [
                (reading.label, name, partial(_after_one_set, reading, name), self.replicates)
                for name in reading.imputers
            ]
            if reading.label == OURS and self.rscript:
                runs.append((IN_R, "mice", self._in_r(1), self.r_replicates))
            truth, groups = truths[reading.standardised]
            for label, imputer, analysis, count in runs:
                hits = np.array([self._hits(reading, analysis, truth, r) for r in range(count)])
                about = {"experiment": reading.mechanism, "reading": label, "method": imputer}
                for group, members in groups.items():
                    yield about | mean_row(group, hits[:, members].mean(axis=1))

    def wine(self, folder: Path) -> Iterator[Row]:
        """The longest interval of mice with Rubin's rules, in lengths of the complete data's."""
        values = read_dataset("wine", folder).to_numpy(float)
        scores = Dataset.numeric(values[:, :-1], values[:, -1])
        grades, codes = np.unique(scores.y, return_inverse=True)
        classes = replace(scores, y=codes.astype(float), n_classes=grades.size)
        after_mice = partial(_after_imputing, "mice", WINE_SETS)
        runs: list[tuple[str, Dataset, Analysis, int]] = [
            (OURS, scores, after_mice, self.replicates),
            ("Quality is a class", classes, after_mice, self.replicates),
        ]
        if self.rscript:
            runs.append((IN_R, scores, self._in_r(WINE_SETS), self.r_replicates))
        for label, data, analysis, count in runs:
            pairs = self._with_and_without_holes("wine", data, analysis, count)
            ratios = [(with_holes.se / whole.se).max() for with_holes, whole in pairs]
            about = {"experiment": "wine", "reading": label, "method": "mice_rubin"}
            yield about | mean_row("longest", ratios)

    def bike(self, folder: Path) -> Iterator[Row]:
        """How far one imputation moves the hour, in lengths of the complete data's interval."""
        table = read_dataset("bike", folder).drop(columns=["instant", "dteday"])
        values, hour = table.to_numpy(float), list(table).index("hr")
        numbers = Dataset.numeric(values[:, :-1], values[:, -1])
        for label, data in (
            (OURS, numbers),
            ("The hour is a factor", hour_as_factor(numbers, hour)),
        ):
            for imputer in ("mice", "mixgb"):
                analysis = partial(_after_imputing, imputer, 1)
                pairs = self._with_and_without_holes("bike", data, analysis, self.replicates)
                shifts = [
                    ((with_holes.importance - whole.importance) / (whole.upper - whole.lower))[hour]
                    for with_holes, whole in pairs
                ]
                about = {"experiment": "bike", "reading": label, "method": imputer}
                yield about | mean_row("shift", shifts)

    def _with_and_without_holes(
        self, name: str, data: Dataset, analysis: Analysis, count: int
    ) -> Iterator[list[Intervals]]:
        for seed in (self.seed.child(name, r) for r in range(count)):
            holes = deleted(data, mcar(data, REAL_RATE, seed.rng()))
            yield [Jackknife().pool(analysis(d, seed)) for d in (holes, data)]

    def _in_r(self, n_sets: int) -> Analysis:
        return lambda data, seed: estimates_in_r(str(self.rscript), data, n_sets, seed)

    def _hits(
        self, reading: Reading, analysis: Analysis, truth: np.ndarray, replicate: int
    ) -> np.ndarray:
        """Whether each interval, by function and feature, holds the truth."""
        hits = []
        for function, true in zip(self.functions, truth, strict=True):
            seed = self.seed.child(function, replicate)
            data = _draw(function, seed, reading.standardised)
            holes = deleted(data, reading.delete(data, RATE, seed.child("holes").rng()))
            intervals = Jackknife().pool(analysis(holes, seed))
            hits.append((intervals.lower <= true) & (true <= intervals.upper))
        return np.array(hits)

    def _truth(self, standardised: bool) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        """The truth by function and feature, and the mask of each group."""
        truth = np.zeros((len(self.functions), N_FEATURES))
        used = np.zeros(truth.shape, bool)
        for i, function in enumerate(self.functions):
            used[i, list(find_model(function).used)] = True
            for seed in (self.seed.child("truth", function, r) for r in range(self.truths)):
                found = importance(_draw(function, seed, standardised), seed.child("forest"))
                truth[i] += found.values * used[i] / self.truths
        high = truth >= np.sort(truth[used])[-round(HIGH_SHARE * truth.size)]
        return truth, {"noise": ~used, "moderate": used & ~high, "high": used & high}


def _draw(function: str, seed: Seed, standardised: bool) -> Dataset:
    data = Population(function).draw(N_ROWS, seed.rng())
    return replace(data, y=data.y / data.y.std(ddof=1)) if standardised else data


def _after_one_set(reading: Reading, imputer: str, data: Dataset, seed: Seed) -> Estimates:
    cells = reading.impute(data, imputer, seed.child("impute"))
    return estimate(data, cells, seed, Jackknife()).summary()


def _after_imputing(imputer: str, n_sets: int, data: Dataset, seed: Seed) -> Estimates:
    cells = find_imputer(imputer)(data, seed.child("impute"), n_sets if data.missing.any() else 1)
    return estimate(data, cells, seed, Jackknife()).summary()
