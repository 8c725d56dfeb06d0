"""What the experiments share."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from vimpci.dataset import Dataset
from vimpci.study.monte_carlo import column_means

Row = dict[str, Any]


def deleted(data: Dataset, mask: np.ndarray) -> Dataset:
    """A copy without the cells in `mask`."""
    return replace(data, X=np.where(mask, np.nan, data.X))


def mean_row(measure: str, by_replicate: Sequence[float] | np.ndarray) -> Row:
    """The columns that every experiment's table ends with."""
    value, mcse, _ = column_means(np.array(by_replicate))
    return {"measure": measure, "value": value, "mcse": mcse, "replicates": len(by_replicate)}
