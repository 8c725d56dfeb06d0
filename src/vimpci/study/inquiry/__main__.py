"""Run one of the side experiments, and write its table."""

import argparse
from pathlib import Path

import pandas as pd

from vimpci.errors import InputError
from vimpci.runtime.seeds import Seed
from vimpci.study.inquiry import populations
from vimpci.study.inquiry.disagreements import Disagreements
from vimpci.study.inquiry.trials import Row
from vimpci.study.summaries import write_summary

_SEED = Seed(20250718).child("inquiry")
_FUNCTIONS = [f"f{number}" for number in range(1, 13)]
_TRUTHS = 250
_REPLICATES = {"disagreements": 10, "populations": 10}


def main() -> None:
    """Run ``python -m vimpci.study.inquiry``."""
    parser = argparse.ArgumentParser(prog="python -m vimpci.study.inquiry", description=__doc__)
    parser.add_argument("experiment", choices=_REPLICATES)
    parser.add_argument("--out", type=Path, default="results/inquiry", help="the table's folder")
    parser.add_argument("--data-dir", type=Path, default="data", help="of the real data sets")
    parser.add_argument("--replicates", type=int, help="by default 10")
    parser.add_argument("--rscript", help="an Rscript that has mice and randomForestSRC")
    parser.add_argument("--r-replicates", type=int, default=3)
    args = parser.parse_args()
    try:
        write_summary(pd.DataFrame(_rows(args)), args.out / f"{args.experiment}.csv")
    except (InputError, OSError) as error:
        parser.exit(1, f"{error}\n")


def _rows(args: argparse.Namespace) -> list[Row]:
    replicates = args.replicates or _REPLICATES[args.experiment]
    if args.experiment == "populations":
        return [
            row
            for name in populations.DROPPED
            for row in populations.coverage(name, args.data_dir, _SEED, replicates, _TRUTHS)
        ]
    trial = Disagreements(_SEED, _FUNCTIONS, replicates, _TRUTHS, args.rscript, args.r_replicates)
    real = [*trial.wine(args.data_dir), *trial.bike(args.data_dir)]  # first: a file may be missing
    return [*trial.coverage(), *real]


if __name__ == "__main__":
    main()
