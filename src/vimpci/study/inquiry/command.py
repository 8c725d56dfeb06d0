"""Run one of the side experiments, and write its table."""

import argparse
from pathlib import Path
from typing import Any

import pandas as pd

from vimpci.runtime.seeds import Seed
from vimpci.study.commands import Add
from vimpci.study.inquiry import populations
from vimpci.study.inquiry.disagreements import Disagreements
from vimpci.study.inquiry.trials import Row
from vimpci.study.summaries import write_summary

_SEED = Seed(20250718).child("inquiry")
_FUNCTIONS = [f"f{number}" for number in range(1, 13)]
_TRUTHS = 250
_REPLICATES = {"disagreements": 10, "populations": 10}


def add_arguments(add: Add) -> None:
    add("experiment", choices=_REPLICATES)
    add("--out", type=Path, default="results/inquiry", help="the table's folder")
    add("--data-dir", type=Path, default="data", help="of the real data sets")
    add("--replicates", type=int, help="by default 10")
    add("--rscript", help="an Rscript that has mice and randomForestSRC")
    add("--r-replicates", type=int, default=3)


def run(**given: Any) -> None:
    args = argparse.Namespace(**given)
    write_summary(pd.DataFrame(_rows(args)), args.out / f"{args.experiment}.csv")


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
