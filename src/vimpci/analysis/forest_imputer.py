"""A scikit-learn transformer that fills the holes of new rows from the training rows alone."""

from dataclasses import replace
from datetime import date, timedelta
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from vimpci.analysis.format_1 import READING
from vimpci.analysis.options import check_count
from vimpci.dataset import Dataset
from vimpci.errors import InputError
from vimpci.forest.predict import predict
from vimpci.forest.settings import ForestSettings
from vimpci.imputers.mice import mice
from vimpci.runtime.seeds import RandomState, Seed
from vimpci.runtime.workers import Workers
from vimpci.tables.encode import encode
from vimpci.tables.frames import as_frame
from vimpci.tables.rules import as_list
from vimpci.tables.table import Table
from vimpci.task import Task

_MAX_ROWS = 20_000  # for one feature's forest
_N_SWEEPS = 3


class ForestImputer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Fills each hole with a random forest's best guess from the rest of its row.

    It never sees `y`, and a row's result depends on the training rows and on itself alone, so
    nothing leaks in cross-validation. Best guesses suit prediction; intervals need the random
    draws of `vimpci.impute`. A DataFrame's identifier columns pass through as they are.

    Parameters
    ----------
    n_trees : int
        Trees for each feature. They are regrown from the seed by each `transform`.
    na, keep, categorical, ordered, decimal, date_order, first_year, drop
        As for `vimpci.analyze`. Columns may be of any type; those of an array go by number.
    random_state : int or NumPy generator, optional
    n_jobs : int, optional

    Attributes
    ----------
    n_features_in_ : int
    feature_names_in_ : ndarray of shape (n_features,)
        Only if all the columns of `X` have text names.

    Examples
    --------
    >>> train = pd.DataFrame({"size": [1, 2, 8, 9] * 10, "kind": ["cat", "cat", "ox", "ox"] * 10})
    >>> new = pd.DataFrame({"size": [9, 1], "kind": [None, "cat"]})
    >>> ForestImputer(random_state=1).fit(train).transform(new)["kind"].tolist()
    ['ox', 'cat']
    """

    def __init__(
        self,
        *,
        n_trees: int = 50,
        na: Any = None,
        keep: Any = None,
        categorical: Any = None,
        ordered: Any = None,
        decimal: str | None = None,
        date_order: Any = None,
        first_year: int | None = None,
        drop: Any = None,
        random_state: RandomState = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_trees = n_trees
        self.na = na
        self.keep = keep
        self.categorical = categorical
        self.ordered = ordered
        self.decimal = decimal
        self.date_order = date_order
        self.first_year = first_year
        self.drop = drop
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None) -> Self:
        """Keep a completed copy of the training rows. `y` is ignored."""
        self._forest = ForestSettings(check_count("n_trees", self.n_trees))
        self._seed = Seed.of(self.random_state)
        self._table: Table | None = None
        empty: list[Any]
        options = {name: getattr(self, name) for name in ("na", "keep", "categorical", *READING)}
        self._gives_array = not isinstance(X, pd.DataFrame)
        if (
            not self._gives_array
            or _holds_more_than_numbers(X)
            or any(map(as_list, options.values()))
        ):
            validate_data(self, X, skip_check_array=True)
            self._table = encode(as_frame(X).copy(), all_rows=True, **options)
            data = self._table.dataset
            empty = [name for name, reason in self._table.left_out.items() if reason == "empty"]
        else:
            X = self._as_array(X, reset=True)
            data = Dataset.numeric(X, np.zeros(len(X)))
            empty = np.flatnonzero(data.missing.all(axis=0)).tolist()
        if empty:
            raise InputError(f"Column {empty[0]!r} has no value to learn from; leave it out.")
        (cells,) = mice(data, self._seed, 1, Workers(self.n_jobs))
        self._observed, self.training_ = ~data.missing, data.completed(cells)
        return self

    def transform(self, X: Any) -> Any:
        """`X` with its holes filled: a DataFrame if it was fitted on one, else an array."""
        check_is_fitted(self)
        if self._table is None:
            return self._filled(self._as_array(X, reset=False))
        validate_data(self, X, reset=False, skip_check_array=True)
        frame = pd.DataFrame(X).set_axis(self._table.frame.columns, axis=1)
        filled = self._table.filled(frame, self._filled(self._table.encoded(frame)))
        return filled.to_numpy() if self._gives_array else filled

    def _as_array(self, X: Any, reset: bool) -> np.ndarray:
        options = {"dtype": np.float64, "ensure_all_finite": "allow-nan", "copy": True}
        return validate_data(self, X, reset=reset, **options)

    def _filled(self, X: np.ndarray) -> np.ndarray:
        """Start each hole at a typical value; rows with several holes then need several sweeps."""
        holes, workers = np.isnan(X), Workers(self.n_jobs)
        X = np.where(holes, [self._typical(j) for j in range(X.shape[1])], X)
        for _ in range(_N_SWEEPS if X.shape[1] > 1 else 0):
            for j in np.flatnonzero(holes.any(axis=0)).tolist():
                X[holes[:, j], j] = self._guess(j, X[holes[:, j]], workers)
            holes &= holes.sum(axis=1, keepdims=True) > 1
        return X

    def _typical(self, j: int) -> float:
        values = self.training_.X[self._observed[:, j], j]
        if self.training_.n_levels[j]:
            return float(np.bincount(values.astype(np.int64)).argmax())
        return float(np.quantile(values, 0.5, method="lower"))

    def _guess(self, j: int, X: np.ndarray, workers: Workers) -> np.ndarray:
        """The likeliest level of feature `j`, or the observed value nearest its expectation."""
        seed, rows = self._seed.child("feature", j), np.flatnonzero(self._observed[:, j])
        if len(rows) > _MAX_ROWS:
            rows = seed.rng().choice(rows, _MAX_ROWS, replace=False)
        known = replace(
            self.training_,
            X=np.delete(self.training_.X[rows], j, axis=1),
            y=self.training_.X[rows, j],
            n_levels=np.delete(self.training_.n_levels, j),
            n_classes=int(self.training_.n_levels[j]),
        )
        _, predicted = predict(known, np.delete(X, j, axis=1), seed, self._forest, workers)
        if known.task is Task.CLASSIFICATION:
            return predicted.argmax(axis=1)
        values = np.unique(known.y)
        return values[np.searchsorted((values[:-1] + values[1:]) / 2, predicted[:, 0])]

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(READING | {"_gives_array": False} | state)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def _holds_more_than_numbers(X: Any) -> bool:
    """As the array does that a pipeline's earlier step makes of a mixed table."""
    cells = np.asarray(X)
    return cells.dtype.kind in "OU" and any(
        isinstance(cell, str | date | timedelta) or cell is pd.NA for cell in cells.flat
    )
