"""Completed sets from any imputer, for tables that may have sampling weights or censored times."""

from dataclasses import replace
from typing import Any

import numpy as np

from vimpci.dataset import Dataset
from vimpci.imputers.common.weights import knowing_weights
from vimpci.imputers.registry import Imputer, find_imputer
from vimpci.runtime.seeds import Seed
from vimpci.runtime.workers import SERIAL, Workers

_DRAWS_TIMES = "bart"  # the other imputers know nothing of censoring


def draw_sets(
    imputer: str | Imputer,
    data: Dataset,
    seed: Seed,
    n_sets: int,
    workers: Workers = SERIAL,
    **options: Any,
) -> np.ndarray:
    """Cells of shape (n_sets, ``data.n_unknown``), from an imputer or its name."""
    impute = find_imputer(imputer) if isinstance(imputer, str) else imputer
    if data.censored is None or imputer == _DRAWS_TIMES:
        return knowing_weights(
            lambda rows, own: impute(rows, own, n_sets, workers, **options),
            data,
            seed,
            can_split=isinstance(imputer, str),  # a user's function is given the whole table
        )
    cells = np.empty((n_sets, 0))
    if data.missing.any():
        plain = replace(data, censored=None).with_feature(data.censored)
        cells = draw_sets(imputer, plain, seed, n_sets, workers, **options)
    return with_times(data, cells, seed, workers)


def with_times(data: Dataset, cells: np.ndarray, seed: Seed, workers: Workers) -> np.ndarray:
    """Each set of the features' `cells`, followed by a draw of the censored times given them."""

    def times(number: int) -> np.ndarray:
        filled = replace(data, X=replace(data, censored=None).completed(cells[number]).X)
        return draw_sets(_DRAWS_TIMES, filled, seed.child("times", number), 1, workers)[0]

    return np.hstack([cells, list(workers.map(times, range(len(cells)), "Imputing times"))])
