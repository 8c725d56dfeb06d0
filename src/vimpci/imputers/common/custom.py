"""A user's own imputer, given the signature of ours."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from vimpci.dataset import Dataset
from vimpci.errors import InputError
from vimpci.imputers.design import indicators
from vimpci.imputers.registry import Imputer
from vimpci.runtime.seeds import Seed
from vimpci.runtime.workers import SERIAL, Workers

_MOST_INDICATORS = 50


def from_transformer(transformer: Any) -> Imputer:
    """Impute with a scikit-learn transformer, cloned and given a new `random_state` for each set.

    It sees one float array: numbers as they are, each categorical feature as indicators of its
    50 commonest levels, and the target last. A hole gets the level with the highest indicator.

    Examples
    --------
    >>> from sklearn.impute import SimpleImputer
    >>> data = Dataset.numeric([[1.0], [np.nan], [4.0]], [0, 1, 2])
    >>> from_transformer(SimpleImputer())(data, Seed(1), 2).tolist()
    [[2.5], [2.5]]
    """
    from sklearn.base import clone  # slow to import, and few analyses need it

    def impute(data: Dataset, seed: Seed, n_sets: int, workers: Workers = SERIAL) -> np.ndarray:
        variables = [*data.X.T, data.y]
        n_levels = [*data.n_levels, data.n_classes]
        levels = {j: _commonest(codes) for j, codes in enumerate(variables) if n_levels[j]}
        parts = [indicators(v, levels[j]) if j in levels else [v] for j, v in enumerate(variables)]
        table, stops = np.vstack(parts).T, np.cumsum([len(part) for part in parts])

        def one_set(number: int) -> np.ndarray:
            copy = clone(transformer, safe=False)
            for name in copy.get_params() if hasattr(copy, "get_params") else ():
                if name.split("__")[-1] == "random_state":
                    copy.set_params(**{name: _short(seed.child("set", number, name))})
            # Columns beyond ours, such as those of add_indicator=True, are ignored.
            filled = np.asarray(copy.fit_transform(table.copy()), np.float64)[:, : stops[-1]]
            _check(filled, table.shape)
            if not np.allclose(filled[~np.isnan(table)], table[~np.isnan(table)], atol=0):
                raise InputError(
                    "The imputer changed observed values; it may only fill missing ones."
                )
            X = [
                levels[j][block.argmax(axis=1)] if j in levels else block
                for j, block in enumerate(np.hsplit(filled, stops)[: data.X.shape[1]])
            ]
            return np.column_stack(X)[data.missing]

        return np.array(list(workers.map(one_set, range(n_sets), "Imputing")))

    return impute


def from_function(
    function: Callable[..., Any], table: Any, read: Callable[[Any], np.ndarray]
) -> Imputer:
    """Impute by calling `function` on a copy of `table`, once for each set and one at a time.

    Parameters
    ----------
    function : callable
        Returns the table completed. If it has a parameter called `random_state` or `seed`, it is
        given a whole number; if one called `rng`, a NumPy generator.
    table : DataFrame or ndarray
        The data as the user knows them.
    read : callable
        Turns what `function` returns into an array like `Dataset.X`.
    """
    parameters = inspect.signature(function).parameters

    def impute(data: Dataset, seed: Seed, n_sets: int, workers: Workers = SERIAL) -> np.ndarray:
        sets = []
        for own in (seed.child("set", number) for number in range(n_sets)):
            offers = {"random_state": _short(own), "seed": _short(own), "rng": own.rng()}
            completed = function(table.copy(), **{k: offers[k] for k in offers if k in parameters})
            if completed is None:
                raise InputError("The imputer returned nothing; it must return the filled table.")
            X = read(completed)
            holes = data.missing[:, : X.shape[-1]]  # it has seen any further columns in `table`
            _check(X, holes.shape)
            sets.append(X[holes])
        return np.array(sets)

    return impute


def _commonest(codes: np.ndarray) -> np.ndarray:
    """Levels from the most frequent down, which is also who wins a tie."""
    levels, counts = np.unique(codes[~np.isnan(codes)], return_counts=True)
    return levels[np.argsort(-counts, kind="stable")[:_MOST_INDICATORS]]


def _short(seed: Seed) -> int:
    return seed.value % 2**31


def _check(filled: np.ndarray, shape: tuple[int, ...]) -> None:
    if filled.shape != shape:
        raise InputError(
            f"The imputer turned a table of shape {shape} into one of shape {filled.shape}; "
            "it must keep every row and column."
        )
    if n_left := np.count_nonzero(~np.isfinite(filled)):
        raise InputError(f"The imputer left {n_left} cells missing or infinite; it must fill all.")
