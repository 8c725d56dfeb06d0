"""The original's own R packages, on the data sets that our code gets."""

import subprocess
from importlib.resources import files
from io import StringIO

import numpy as np

from vimpci.dataset import Dataset
from vimpci.inference.estimates import Estimates
from vimpci.runtime.seeds import Seed


def estimates_in_r(rscript: str, data: Dataset, n_sets: int, seed: Seed) -> Estimates:
    """Importances and jackknife variances from mice and randomForestSRC."""
    table = StringIO()
    np.savetxt(table, np.column_stack([data.X, data.y]))
    script = files(__package__) / "packages.R"
    command = [rscript, str(script), str(n_sets), str(seed.value % 2**31)]
    done = subprocess.run(
        command, input=table.getvalue(), stdout=subprocess.PIPE, text=True, check=True
    )
    importance, se = np.hsplit(np.loadtxt(StringIO(done.stdout), ndmin=2), 2)
    return Estimates(*np.broadcast_arrays(importance, se**2, 0.0, 0.0, np.inf))
