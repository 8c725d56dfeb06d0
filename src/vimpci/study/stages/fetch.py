"""A real data set, in the form that `generate` gives to simulated ones."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd

from vimpci.dataset import Dataset
from vimpci.errors import InputError
from vimpci.study.jobs.batch import Arrays, Batch, Config, Inputs, pack
from vimpci.study.real_data import BUNDLED, SOURCES, data_folder


def fetch(inputs: Inputs, *, batch: Config, drop: list[str], factors: Sequence[str] = ()) -> Arrays:
    """Read the table, leave out the columns `drop`, and sample its rows if n is fewer.

    The columns `factors` are unordered categories, and all others numbers.
    """
    whole = Batch(**batch)
    [(name, seed)] = whole.seeds("fetch")
    table = read_dataset(name, data_folder())
    if unknown := set(drop) - set(table.columns[:-1]):
        raise InputError(f"{name} has no feature {min(unknown)!r} to drop.")
    rows = np.sort(seed.rng().choice(len(table), whole.n, replace=False))
    table = table.drop(columns=drop).iloc[rows]
    values = table.to_numpy(float, copy=True)
    n_levels = np.zeros(values.shape[1] - 1, np.int64)
    for j in np.flatnonzero(table.columns[:-1].isin(factors)):
        levels, values[:, j] = np.unique(values[:, j], return_inverse=True)
        n_levels[j] = len(levels)
    data = pack(whole, [Dataset(values[:, :-1].copy(), values[:, -1].copy(), n_levels)])
    return {**data, "features": np.array(table.columns[:-1], str)}


def read_dataset(name: str, folder: Path) -> pd.DataFrame:
    """One of `SOURCES` as its publisher gives it, with the target last."""
    source = SOURCES[name]
    names = source.names.split() or None
    if name == BUNDLED and not source.held_in(folder):
        from mlxtend.data import boston_housing_data

        return pd.DataFrame(np.column_stack(boston_housing_data()), columns=names)
    # The checksum fixes what this returns, so its code stays out of this stage's digest.
    path = import_module("vimpci.study.jobs.download").obtain(source, folder)
    if path.suffix == ".xls":
        table = pd.read_excel(path, engine="calamine")
        return table.rename(columns=lambda column: column.partition("(")[0].strip())  # no units
    return pd.read_csv(path, sep=source.separator, names=names)
