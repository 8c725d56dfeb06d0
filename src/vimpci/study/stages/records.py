"""The raw intervals of each cell's first replicates, which `verify` recomputes."""

import numpy as np
import pandas as pd

from vimpci.study.jobs.batch import Config, Inputs
from vimpci.study.summaries import as_table

KEYS = ["scenario", "n", "mechanism", "rate", "method", "function", "replicate", "term"]
VALUES = ["importance", "se", "lower", "upper"]


def records(inputs: Inputs, *, cells: list[Config], replicates: int) -> dict[str, pd.DataFrame]:
    """One row per interval, in single precision. `target_rms` tells its data set from others."""
    parts = []
    for cell in cells:
        for method in cell["methods"]:
            pooled = inputs[cell["name"]]
            values = {name: pooled[f"{method}/{name}"][:replicates] for name in VALUES}
            replicate, function, term = np.indices(values["se"].shape).reshape(3, -1)
            values["target_rms"] = pooled[f"{method}/checks"][replicate, function, 2]
            part = {"method": method, "function": np.array(cell["functions"])[function]}
            part |= {"replicate": replicate, "term": term + 1}
            part |= {name: array.ravel().astype(np.float32) for name, array in values.items()}
            parts.append(cell["key"] | part)
    return {"records": as_table(parts, " ".join([*KEYS, *VALUES, "target_rms"]))}
