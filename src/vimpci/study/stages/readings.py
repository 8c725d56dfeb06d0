"""What the claims need to be judged under each reading that is tried."""

from itertools import groupby

import pandas as pd

from vimpci.study.jobs.batch import Config, Inputs
from vimpci.study.parts import PAPER, READING
from vimpci.study.stages.compare import compare
from vimpci.study.stages.coverage import coverage


def readings(
    inputs: Inputs,
    *,
    cells: list[Config],
    truths: list[Config],
    truth_size: int,
    presets: dict[str, str],
) -> dict[str, pd.DataFrame]:
    """The tables `replicates` and `benchmark` of each reading, with a column that names it."""
    simulated = [cell for cell in cells if "data" not in cell]
    # Only the original's truth is asked for, so it stands in at every size.
    sizes = sorted({truth_size, *(cell["key"]["n"] for cell in simulated)})
    truths = [truth | {"scenario": PAPER, "n": n} for truth in truths[:1] for n in sizes]
    by_reading = {
        name: [cell | {"key": cell["key"] | {"scenario": PAPER}} for cell in own]
        for name, own in groupby(simulated, lambda cell: cell["key"]["scenario"])
    }
    tables = [
        coverage(inputs, cells=own, truths=truths, truth_size=truth_size, presets=presets)[
            "replicates"
        ].assign(scenario=name)
        for name, own in (by_reading or {"": []}).items()
    ]
    replicates = pd.concat(tables).drop(columns=["coverage", "above_zero"])
    benchmark = compare(inputs, cells=[cell for cell in cells if "data" in cell])["benchmark"]
    return {"readings": _by_reading(replicates), "readings_benchmark": _by_reading(benchmark)}


def _by_reading(table: pd.DataFrame) -> pd.DataFrame:
    names = table["scenario"].astype(str).str.removeprefix(READING)
    return table.assign(scenario=names).rename(columns={"scenario": "reading"})
