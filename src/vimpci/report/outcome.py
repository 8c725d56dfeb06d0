"""An analysis as plain results, which is all that a report is made from."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from vimpci.dataset import effective_rows

if TYPE_CHECKING:
    from vimpci.inference.estimates import Resampled, VarianceMethod
    from vimpci.tables.table import Table


@dataclass(frozen=True)
class Choices:
    """The options of an analysis as they took effect; `vimpci.analyze` explains them."""

    preset: str
    imputer: str | None
    imputations: int
    variance: VarianceMethod
    kind: str
    metric: str
    n_shuffles: int
    n_trees: int
    groups: dict[Hashable, list[Hashable]]
    level: float
    seed: int
    corrected: bool
    mtry: int
    node_size: int
    fdr: float
    conditional: bool = False
    horizon: float | None = None


@dataclass(frozen=True, repr=False, eq=False)
class Outcome:
    """The fields of `vimpci.Result`, which explains them, and what can be read off them."""

    table: pd.DataFrame
    oob_error: float
    notes: list[str]
    settings: Choices
    encoded: Table
    cells: np.ndarray
    resampled: Resampled
    group_names: list[Hashable]
    ordinary: Outcome | None = None

    @property
    def is_starred(self) -> pd.Series:
        """For each row of `table`: whether its interval lies above zero and q is within `fdr`."""
        return (self.table["lower"] > 0) & (self.table["q_value"] <= self.settings.fdr)

    @property
    def starred(self) -> list[Hashable]:
        """The features or groups that the output marks, most important first."""
        return self.table["feature"][self.is_starred].tolist()

    @property
    def performance(self) -> dict[str, float]:
        """How well the forest predicts out of bag.

        `error` and `guessing_error` are in the metric's units. `r_squared` compares their squared
        errors or Brier scores, and a classification adds `auc`, `brier` and `accuracy`. A time to
        an event has `concordance` in their place.
        """
        scores = pd.DataFrame(self.resampled.skill).mean().to_dict()
        return {"error": self.oob_error, "guessing_error": self.resampled.guessing, **scores}

    @property
    def class_counts(self) -> dict[Hashable, int]:
        """The rows of each class; empty for a regression."""
        codes = self.encoded.dataset.y
        return {label: int(np.sum(codes == code)) for code, label in enumerate(self.classes)}

    @property
    def target(self) -> Hashable:
        """The target's name."""
        name = self.encoded.target.name if self.encoded.target else None
        return "y" if name is None else name

    @property
    def task(self) -> str:
        """Either "regression" or "classification"."""
        return self.encoded.task

    @property
    def classes(self) -> tuple:
        """The target's classes; empty for a regression."""
        return self.encoded.classes

    @property
    def features(self) -> list[Hashable]:
        """The columns that the forest was grown on."""
        return self.encoded.names

    @property
    def columns_left_out(self) -> dict[Hashable, str]:
        """The other columns, each with the reason."""
        return self.encoded.left_out

    @property
    def rows_left_out(self) -> list[Hashable]:
        """The index labels of the rows without a target, an event status or a weight above zero."""
        return self.encoded.rows_left_out

    @property
    def n_rows(self) -> int:
        """The number of rows analysed."""
        return len(self.encoded.rows)

    @property
    def n_clusters(self) -> int:
        """The number of clusters; 0 if the rows are independent."""
        return self.encoded.n_clusters

    @property
    def n_missing(self) -> int:
        """The number of cells that were imputed."""
        return int(np.count_nonzero(self.encoded.dataset.missing))

    @property
    def n_censored(self) -> int:
        """The number of times that were censored before the horizon."""
        return self.cells.shape[1] - self.n_missing

    @property
    def n_events(self) -> int:
        """The number of events before the horizon; 0 unless the target is a time to an event."""
        horizon, times = self.settings.horizon, self.encoded.dataset.y
        return 0 if horizon is None else int(np.sum(times < horizon)) - self.n_censored

    @property
    def effective_rows(self) -> float | None:
        """Kish's effective sample size, if the rows have unequal weights."""
        weights = self.encoded.dataset.weights
        return None if weights is None else effective_rows(weights)
