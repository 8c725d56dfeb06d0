"""Marks parts of the published tables as out of date, until `amend` or `publish` replaces them."""

import json
from pathlib import Path

from vimpci.errors import InputError
from vimpci.study.commands import Add
from vimpci.study.publication.publish import read_provenance
from vimpci.study.summaries import PROVENANCE_FILE, write_summary

ADVICE = "Run it again, or mark it: python -m vimpci.study outdate {part} --because REASON"


def outdate(tables: Path, parts: list[str], because: str) -> None:
    """Note in the provenance of `tables` that `parts` measured something other than the code."""
    published = read_provenance(tables)["settings"]["parts"]
    if unknown := [part for part in parts if part not in published]:
        raise InputError(f"{tables} has no part {unknown[0]}, only {', '.join(published)}.")
    if not because.strip():
        raise InputError("The reason is empty, but the article must say what was measured.")
    provenance = json.loads((tables / PROVENANCE_FILE).read_bytes())  # in its stored format
    marks = provenance.get("out_of_date", {}) | dict.fromkeys(parts, because.strip())
    write_summary(provenance | {"out_of_date": marks}, tables / PROVENANCE_FILE)


def add_arguments(add: Add) -> None:
    add("parts", nargs="+", help="such as: ours extensions our_benchmark")
    add("--because", required=True, help="a sentence for the article on what those parts measured")
    add("--tables", type=Path, default="paper/tables", help="the published tables")


run = outdate
