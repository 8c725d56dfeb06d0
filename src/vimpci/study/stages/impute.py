"""Completed data sets, of which only the imputed cells are kept."""

import numpy as np

from vimpci.errors import InputError
from vimpci.imputers.registry import find_imputer
from vimpci.study.incomplete_target import IncompleteTarget, with_target_as_column
from vimpci.study.jobs.batch import Arrays, Batch, Config, Inputs


def impute(inputs: Inputs, *, batch: Config, imputer: str, sets: int, options: Config) -> Arrays:
    """Cells of shape (sets, holes), with the holes of one data set after those of the last."""
    fill = find_imputer(imputer)
    cells = []
    for data, seed in Batch(**batch).datasets(inputs, "impute", imputer):
        if isinstance(data, IncompleteTarget):
            data = with_target_as_column(data)
        drawn, shape = fill(data, seed, sets, **options), (sets, int(data.missing.sum()))
        if drawn.shape != shape or not np.isfinite(drawn).all():
            raise InputError(f"The imputer {imputer} must return finite cells of shape {shape}.")
        cells.append(drawn)
    return {"cells": np.concatenate(cells, axis=1)}
