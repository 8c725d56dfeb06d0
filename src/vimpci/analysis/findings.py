"""The table of a result: each feature's interval, and how far it stands out from chance."""

import numpy as np
import pandas as pd

from vimpci.analysis.options import Grouping
from vimpci.dataset import Dataset
from vimpci.errors import InputError
from vimpci.inference.estimates import Resampled
from vimpci.inference.multiplicity import q_values
from vimpci.wording import option


def tabulate(resampled: Resampled, level: float, grouping: Grouping, data: Dataset) -> pd.DataFrame:
    """One row for each feature or group, most important first."""
    pooled = resampled.method.pool(resampled.summary(), level)
    if not np.isfinite(pooled).all():
        raise InputError(f"Some forests had no row out of bag. Raise {option('n_trees')}.")
    sizes = np.bincount(grouping.of_column)
    missing_shares = np.bincount(grouping.of_column, data.missing.mean(axis=0)) / sizes
    baseline = resampled.baseline.mean()
    table = pd.DataFrame(
        {
            "feature": grouping.names,
            "importance": pooled.importance,
            "se": pooled.se,
            "lower": pooled.lower,
            "upper": pooled.upper,
            "missing_share": missing_shares,
            "imputation_share": pooled.imputation_share,
            "baseline_error": baseline,
            "permuted_error": baseline + pooled.importance,
        }
    )
    table = with_tests(table, pooled.p_value, resampled.guessing)
    return table.sort_values("importance", ascending=False, kind="stable", ignore_index=True)


def with_tests(table: pd.DataFrame, p_values: np.ndarray, guessing: float) -> pd.DataFrame:
    """`table` with the columns that put an importance in proportion."""
    share = table["importance"] / guessing
    return table.assign(share=share, p_value=p_values, q_value=q_values(p_values))
