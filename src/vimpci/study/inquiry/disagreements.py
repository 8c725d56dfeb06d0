"""Whether we differ from the original because of our code, or because of our reading."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from vimpci.dataset import Dataset
from vimpci.forest.importance import importance
from vimpci.imputers.mice import mice
from vimpci.inference.estimates import Estimates, estimate
from vimpci.inference.jackknife import Jackknife
from vimpci.runtime.seeds import Seed
from vimpci.study.amputation import mcar
from vimpci.study.ground_truth import HIGH_SHARE
from vimpci.study.inquiry.packages import estimates_in_r
from vimpci.study.inquiry.readings import OURS, READINGS, Reading
from vimpci.study.inquiry.trials import Row, deleted, mean_row
from vimpci.study.models import N_FEATURES, find_model
from vimpci.study.population import Population
from vimpci.study.stages.fetch import read_dataset

N_ROWS, RATE, WINE_RATE, WINE_SETS = 250, 0.5, 0.1, 5
IN_R = "Our reading, in R's packages"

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
        runs: list[tuple[str, Dataset, Analysis, int]] = [
            (OURS, scores, _after_mice, self.replicates),
            ("Quality is a class", classes, _after_mice, self.replicates),
        ]
        if self.rscript:
            runs.append((IN_R, scores, self._in_r(WINE_SETS), self.r_replicates))
        for label, data, analysis, count in runs:
            ratios = []
            for seed in (self.seed.child("wine", r) for r in range(count)):
                holes = deleted(data, mcar(data, WINE_RATE, seed.rng()))
                with_holes, whole = (Jackknife().pool(analysis(d, seed)).se for d in (holes, data))
                ratios.append((with_holes / whole).max())
            about = {"experiment": "wine", "reading": label, "method": "mice_rubin"}
            yield about | mean_row("longest", ratios)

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


def _after_mice(data: Dataset, seed: Seed) -> Estimates:
    cells = mice(data, seed.child("impute"), WINE_SETS if data.missing.any() else 1)
    return estimate(data, cells, seed, Jackknife()).summary()
