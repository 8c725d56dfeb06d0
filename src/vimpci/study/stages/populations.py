"""Coverage in samples from large real tables."""

import pandas as pd

from vimpci.runtime.seeds import Seed
from vimpci.study.inquiry.populations import coverage
from vimpci.study.jobs.batch import Inputs
from vimpci.study.real_data import data_folder
from vimpci.study.summaries import as_table

_COLUMNS = "dataset rate preset measure value mcse replicates"


def populations(
    inputs: Inputs, *, datasets: list[str], seed: int, replicates: int, truth: int
) -> dict[str, pd.DataFrame]:
    """One row per table, rate and preset, from `replicates` samples and `truth` complete ones."""
    own = Seed(seed).child("inquiry")
    rows = [
        row for name in datasets for row in coverage(name, data_folder(), own, replicates, truth)
    ]
    return {"populations": as_table(rows, _COLUMNS)}
