"""Copies a finished run to the folder that is committed."""

import json
import shutil
from pathlib import Path

import pandas as pd

from vimpci.errors import InputError
from vimpci.study.commands import Add
from vimpci.study.jobs.batch import Config
from vimpci.study.jobs.files import atomic, checksum
from vimpci.study.publication.format_1 import upgraded_provenance, upgraded_tables
from vimpci.study.summaries import ALL_FILES, FILES, FORMAT, PROVENANCE_FILE, read_summary

LIMIT_MB = 10


def publish(tables: Path, published: Path, beside: list[Path]) -> None:
    """Copy the folder `tables` into `published`, and the files `beside` next to it."""
    read_provenance(tables)
    summaries = [*table_paths(tables).values(), tables / PROVENANCE_FILE]
    size = sum(path.stat().st_size for path in summaries) / 1e6
    if size > LIMIT_MB:
        raise InputError(f"The tables take {size:.1f} MB, and at most {LIMIT_MB} are committed.")
    copies = {path: published / path.name for path in beside}
    copies |= {path: published / "tables" / path.name for path in summaries}
    for source, target in copies.items():
        with atomic(target) as temporary:
            shutil.copyfile(source, temporary)
    for file in set(ALL_FILES.values()) - {path.name for path in summaries}:
        (published / "tables" / file).unlink(missing_ok=True)  # another run's


def table_paths(tables: Path) -> dict[str, Path]:
    """The file of each table of a folder. Stored format 1 has no side experiments."""
    paths = {name: tables / file for name, file in ALL_FILES.items()}
    return {name: path for name, path in paths.items() if name in FILES or path.exists()}


def read_tables(tables: Path) -> dict[str, pd.DataFrame]:
    """All tables of a folder, in today's format whichever they were stored in."""
    return upgraded_tables({name: read_summary(p) for name, p in table_paths(tables).items()})


def read_provenance(tables: Path) -> Config:
    """The provenance of a folder of tables, after checking that they are the ones it describes."""
    provenance = upgraded_provenance(json.loads((tables / PROVENANCE_FILE).read_bytes()))
    if provenance["format"] > FORMAT:
        raise InputError(f"{tables} was written by a later version of vimpci. Upgrade to read it.")
    for name, expected in provenance["checksums"].items():
        if checksum(tables / name) != expected:
            raise InputError(f"{tables / name} has changed since the run wrote it.")
    return provenance


def add_arguments(add: Add) -> None:
    add("tables", type=Path, help="the run's folder of tables")
    add("published", type=Path, help="the folder that is committed")
    add("beside", type=Path, nargs="*", help="further files, such as the article")


run = publish
