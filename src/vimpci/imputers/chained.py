"""Chained equations: fill one feature at a time from the others, as a rule with observed values."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from vimpci.dataset import Dataset
from vimpci.imputers.common.matching import match_donors
from vimpci.imputers.design import Design
from vimpci.runtime.seeds import Seed
from vimpci.runtime.workers import Workers

Donors = dict[int, np.ndarray]
"""For each incomplete feature, the rows whose values fill its holes."""


class Chain:
    """One set of imputations in the making.

    Attributes
    ----------
    values : float32 ndarray of shape (n_columns, n_rows)
        The design's values, with the holes filled so far.
    donors : Donors
    predicted : dict of ndarray
        For each feature that is filled without donors, its cells in the data's units.
    """

    def __init__(self, design: Design, seed: Seed, workers: Workers) -> None:
        self.design, self.seed, self.workers = design, seed, workers
        self.rng, self.stream = seed.rng(), seed.stream()
        self.values = design.values.copy()
        self.donors: Donors = {}
        self.predicted: dict[int, np.ndarray] = {}

    def visits(self, features: Iterable[int]) -> Iterator[int]:
        """The `features`, until the run is interrupted."""
        for feature in features:
            self.workers.checkpoint()
            yield feature

    def borrow(self, feature: int, donors: np.ndarray) -> None:
        """Fill the holes of `feature` with its values in the rows `donors`."""
        self.donors[feature] = donors
        for column in self.design.blocks[feature]:
            values = self.values[column]
            values[self.design.missing[feature]] = values[donors]

    def borrow_at_random(self, feature: int, among: np.ndarray | None = None) -> None:
        """Draw donors with replacement, by default from all observed rows."""
        among = self.design.observed[feature] if among is None else among
        draws = self.rng.random(len(self.design.missing[feature])) * len(among)
        self.borrow(feature, among[draws.astype(np.intp)])

    def borrow_nearest(
        self, feature: int, rows: np.ndarray, offered: np.ndarray, wanted: np.ndarray, n_donors: int
    ) -> None:
        """Match the holes, whose scores are `wanted`, to `rows`, whose scores are `offered`."""
        self.borrow(feature, rows[match_donors(offered, wanted, n_donors, self.stream)])


def run_chains(
    run: Callable[[Chain], Donors],
    data: Dataset,
    design: Design,
    seed: Seed,
    n_sets: int,
    workers: Workers,
) -> np.ndarray:
    """Let `run` complete one chain for each set, and look up the values of its donors."""
    features = np.nonzero(data.missing)[1]
    by_feature = np.argsort(features, kind="stable")

    def one_set(number: int) -> np.ndarray:
        chain = Chain(design, seed.child("set", number), workers)
        filled = {j: data.X[donors, j] for j, donors in run(chain).items()} | chain.predicted
        drawn = np.empty(len(features))
        drawn[by_feature] = np.concatenate([filled[feature] for feature in design.incomplete])
        return drawn

    cells = np.empty((n_sets, len(features)))
    if len(features):
        for number, drawn in enumerate(workers.map(one_set, range(n_sets), "Imputing")):
            cells[number] = drawn
    return cells
