"""Runs one job of the workflow."""

import argparse
import json
import resource
import sys
from pathlib import Path
from typing import Any

import numpy as np

from vimpci.errors import InputError
from vimpci.study.commands import Add
from vimpci.study.jobs.computer import describe_computer
from vimpci.study.jobs.files import Stored, checksum, write_arrays
from vimpci.study.jobs.job import Job, find_stage
from vimpci.study.summaries import ALL_FILES, PROVENANCE_FILE, write_summary


def run(**given: Any) -> None:
    """Read the inputs, call the stage, and write its results with their stamp."""
    job = argparse.Namespace(**given)
    job.settings = json.loads("".join(job.settings))
    try:
        if Job(job.stage, job.name, job.settings).code != job.code:
            raise InputError("its code has changed since the run began. Run the workflow again.")
        inputs = {name: Stored(job.results / path, mark) for name, path, mark in job.input}
        _write(job, inputs, dict(find_stage(job.stage)(inputs, **job.settings)))
    except (InputError, OSError) as error:
        raise InputError(f"{job.stage} {job.name}: {error}") from None


def add_arguments(add: Add) -> None:
    add("stage", help="a file of vimpci/study/stages, such as impute")
    add("name", help="the result goes to RESULTS/STAGE/NAME.npz")
    add("--results", type=Path, required=True, help="the folder of a scale")
    add("--settings", action="append", required=True, help="its keywords as JSON, maybe in pieces")
    add("--input", nargs=3, action="append", default=[], metavar=("NAME", "PATH", "FINGERPRINT"))
    add("--code", required=True, help="the digest that the stage's code must have")
    add("--fingerprint", required=True, help="of code, settings and inputs, for the stamp")


def _write(job: argparse.Namespace, inputs: dict[str, Stored], results: dict[str, Any]) -> None:
    tables = {}
    for name in [name for name, result in results.items() if not isinstance(result, np.ndarray)]:
        table = f"tables/{PROVENANCE_FILE if name == 'provenance' else ALL_FILES[name]}"
        write_summary(results.pop(name), job.results / table)
        tables[table] = checksum(job.results / table)
    path = f"{job.stage}/{job.name}.npz"
    # Costs are handed down, since imputed cells are deleted along with their stamps.
    costs = {key: cost for stored in inputs.values() for key, cost in stored.stamp["costs"].items()}
    stamp = {key: getattr(job, key) for key in ("fingerprint", "code", "settings")}
    stamp |= {"tables": tables, "costs": costs | {path: _cost(job)}}
    # Only estimates are both kept and repetitive enough to repay the time.
    write_arrays(job.results / path, results, stamp, compress=job.stage == "importance")


def _cost(job: argparse.Namespace) -> dict[str, Any]:
    """What this process has used so far, on what work, and on what kind of computer."""
    computer = describe_computer()
    usage = resource.getrusage(resource.RUSAGE_SELF)
    return {
        "stage": job.stage,
        "imputer": job.settings.get("imputer"),
        "variance": job.settings.get("variance", {}).get("name"),
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 2),
        "peak_mb": round(usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)),
        "computer": computer,
    }
