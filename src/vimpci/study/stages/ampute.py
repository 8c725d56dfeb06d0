"""The cells that go missing under one condition."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vimpci.study.amputation import MECHANISMS
from vimpci.study.incomplete_target import with_target_as_column
from vimpci.study.jobs.batch import Arrays, Batch, Config, Inputs


def ampute(inputs: Inputs, *, batch: Config, reading: Sequence[str] = ()) -> Arrays:
    """Each data set's mask, row by row, packed by `numpy.packbits`; the target's is `y_bits`."""
    replicates = Batch(**batch)
    choose = MECHANISMS[replicates.mechanism]
    rate = replicates.rate * (2 if "mar_of_all_rows" in reading else 1)  # MAR chooses half the rows
    bits: dict[str, list[np.ndarray]] = {}
    for data, seed in replicates.datasets(inputs, "ampute"):
        if "target_deleted" in reading:
            mask = choose(replace(with_target_as_column(data), y=data.y), rate, seed.rng())
            masks = {"bits": mask[:, :-1], "y_bits": mask[:, -1]}
        else:
            masks = {"bits": choose(data, rate, seed.rng())}
        for name, mask in masks.items():
            bits.setdefault(name, []).append(np.packbits(mask))
    stacked = {name: replicates.stack(packed) for name, packed in bits.items()}
    return {**stacked, "start": np.array(replicates.start)}
