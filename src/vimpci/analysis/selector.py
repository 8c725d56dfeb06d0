"""`analyze` as a scikit-learn feature selector."""

import logging
import warnings
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from vimpci.analysis.analyze import MIN_ROWS, analyze
from vimpci.analysis.event import unpacked_target
from vimpci.analysis.format_1 import SELECTOR_PARAMETERS
from vimpci.analysis.notes import IntervalWarning, changes
from vimpci.analysis.result import Result
from vimpci.runtime.seeds import RandomState

logger = logging.getLogger("vimpci")


class ImportanceSelector(SelectorMixin, BaseEstimator):
    """Keeps the features whose importance has an interval above zero, at a false discovery rate.

    `X` may have missing cells and, as a DataFrame, columns of any type. The parameters are those
    of `vimpci.analyze`; the columns of a group are kept or dropped together.

    Attributes
    ----------
    feature_importances_ : ndarray of shape (n_features,)
        Zero for a column that was left out; a group's members each have the group's.
    intervals_ : ndarray of shape (n_features, 2)
        Lower and upper bounds. Fewer than 20 rows bound nothing: they give a warning, NaN
        importances and infinite intervals.
    p_values_, q_values_ : ndarray of shape (n_features,)
        A feature is kept only if its q-value is at most `fdr`.
    result_ : Result, or None with too few rows
    n_features_in_ : int
    feature_names_in_ : ndarray of shape (n_features,)
        Only if all the columns of `X` have text names.

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(200, 3))
    >>> ImportanceSelector(random_state=1).fit(X, X[:, 1] ** 2).get_support().tolist()
    [False, True, False]
    """

    def __init__(
        self,
        *,
        conditional: bool = False,
        horizon: float | None = None,
        absent: Any = None,
        preset: str | None = None,
        imputer: Any = None,
        imputations: int | None = None,
        level: float = 0.95,
        fdr: float = 0.1,
        kind: str | None = None,
        corrected: bool | None = None,
        metric: str | None = None,
        n_shuffles: int = 1,
        n_trees: int | None = None,
        mtry: int | None = None,
        node_size: int | None = None,
        groups: Any = None,
        independent: bool = False,
        task: str | None = None,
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
        self.conditional = conditional
        self.horizon = horizon
        self.absent = absent
        self.preset = preset
        self.imputer = imputer
        self.imputations = imputations
        self.level = level
        self.fdr = fdr
        self.kind = kind
        self.corrected = corrected
        self.metric = metric
        self.n_shuffles = n_shuffles
        self.n_trees = n_trees
        self.mtry = mtry
        self.node_size = node_size
        self.groups = groups
        self.independent = independent
        self.task = task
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

    def fit(
        self, X: Any, y: Any, cluster: Any = None, event: Any = None, weights: Any = None
    ) -> Self:
        """Estimate importances and intervals. The last three have one value for each row."""
        y, event = unpacked_target(y, event)
        is_frame = isinstance(X, pd.DataFrame)
        X, y = validate_data(self, X, y, skip_check_array=is_frame, ensure_all_finite="allow-nan")
        self.result_: Result | None = None
        if len(X) < MIN_ROWS:  # one small fold should not end a whole search
            message = f"Intervals need at least {MIN_ROWS} rows, so no feature is selected."
            warnings.warn(message, IntervalWarning, stacklevel=2)
        else:
            options = self.get_params(deep=False)
            self.result_ = analyze(
                X, y, cluster=cluster, event=event, weights=weights, progress=False, **options
            )
            if self.result_.encoded.dependence:  # a feature may have been taken for a panel's key
                logger.warning(" ".join(changes(self.result_.encoded)))
        self._read_result()
        return self

    def _read_result(self) -> None:
        by_column = np.tile([np.nan, -np.inf, np.inf, 1, 1], (self.n_features_in_, 1))
        if self.result_ is not None:
            found, groups = {}, self.result_.settings.groups
            for row in self.result_.table.itertuples():
                for name in groups.get(row.feature, [row.feature]):
                    found[name] = row.importance, row.lower, row.upper, row.p_value, row.q_value
            names = self.result_.encoded.frame.columns
            by_column = np.array([found.get(name, (0.0, 0.0, 0.0, 1.0, 1.0)) for name in names])
        self.feature_importances_, self.intervals_ = by_column[:, 0], by_column[:, 1:3]
        self.p_values_, self.q_values_ = by_column[:, 3], by_column[:, 4]

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self)
        return (self.intervals_[:, 0] > 0) & (self.q_values_ <= self.fdr)

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(SELECTOR_PARAMETERS | state)
        if "result_" in state and "q_values_" not in state:
            self._read_result()

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.target_tags.required = True
        return tags
