"""One interval per method, replicate and feature."""

import numpy as np

from vimpci.inference.estimates import Estimates
from vimpci.study.jobs.batch import Arrays, Config, Inputs
from vimpci.study.jobs.variances import make_variance


def pool(inputs: Inputs, *, methods: dict[str, Config], level: float) -> Arrays:
    """Arrays called "<method>/<field of Intervals>" on the axes (replicate, function, term).

    A method names its `chunks` among the inputs, and pools their first `sets`.
    """
    pooled: dict[str, np.ndarray] = {}
    for name, method in methods.items():
        by_set = (
            np.moveaxis(_joined(inputs, method, field), 2, 0)[: method["sets"]]
            for field in Estimates._fields
        )
        intervals = make_variance(**method["variance"]).pool(Estimates(*by_set), level)
        pooled |= {f"{name}/{field}": values for field, values in intervals._asdict().items()}
        pooled[f"{name}/checks"] = _joined(inputs, method, "checks")
    return pooled


def _joined(inputs: Inputs, method: Config, field: str) -> np.ndarray:
    chunks = [inputs[chunk][field] for chunk in method["chunks"]]
    return np.concatenate(chunks)[: method["replicates"]]
