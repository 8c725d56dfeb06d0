"""Other ways to read the original, each of which changes one step of the study."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.random import Generator

from vimpci.dataset import Dataset
from vimpci.imputers.registry import find_imputer
from vimpci.runtime.seeds import Seed
from vimpci.study.amputation import Mechanism, mar, mcar


@dataclass(frozen=True)
class Reading:
    """How data are scaled, cells deleted and holes filled. The defaults are the plain reading's."""

    label: str
    mechanism: str
    delete: Mechanism
    imputers: tuple[str, ...] = ("mice", "missranger", "mixgb")
    options: dict[str, Any] = field(default_factory=dict)
    sees_response: bool = True
    standardised: bool = False

    def impute(self, data: Dataset, imputer: str, seed: Seed) -> np.ndarray:
        """The cells of one completed set."""
        seen = data if self.sees_response else replace(data, y=np.zeros_like(data.y))
        return find_imputer(imputer)(seen, seed, 1, **self.options)


def _mar_in_the_same_rows(data: Dataset, rate: float, rng: Generator) -> np.ndarray:
    mask = mar(data, rate, rng)
    return mask[:, :1] & mask.any(axis=0)


def _mar_at_the_full_rate(data: Dataset, rate: float, rng: Generator) -> np.ndarray:
    return mar(data, min(1, 2 * rate), rng)


def hour_as_factor(data: Dataset, hour: int) -> Dataset:
    """The quiet hours from 1 to 5 share a level, since mixgb classifies among at most 20."""
    X, n_levels = data.X.copy(), data.n_levels.copy()
    X[:, hour] = np.where(X[:, hour] == 0, 0, np.maximum(X[:, hour] - 4, 1))
    n_levels[hour] = 20
    return replace(data, X=X, n_levels=n_levels)


OURS = "The plain reading"
READINGS = (
    Reading(OURS, "mar", mar),
    Reading("The same rows in every feature", "mar", _mar_in_the_same_rows),
    Reading("The rate is a share of all rows", "mar", _mar_at_the_full_rate),
    Reading("Importances over Var(y)", "mar", mar, standardised=True),
    Reading(OURS, "mcar", mcar),
    Reading("The imputer does not see y", "mcar", mcar, sees_response=False),
    Reading("One donor, in place of five", "mcar", mcar, ("mixgb",), {"n_donors": 1}),
)
