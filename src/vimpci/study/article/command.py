"""Write the article, and its tables of claims and targets, from a run's tables and figures."""

from pathlib import Path

from vimpci.study.article.facts import collect
from vimpci.study.article.typesetting import typeset
from vimpci.study.commands import Add
from vimpci.study.jobs.files import atomic
from vimpci.study.publication.publish import read_provenance, read_tables
from vimpci.study.summaries import write_summary

_PATHS = {
    "tables": "the folder of summary tables",
    "figures": "the folder of figures",
    "source": "the folder of the Typst source",
    "readings": "the page that lists our readings of the original",
    "output": "the folder for paper.pdf and article/*.csv",
}


def add_arguments(add: Add) -> None:
    for name, meaning in _PATHS.items():
        add(f"--{name}", type=Path, required=True, help=meaning)


def run(tables: Path, figures: Path, source: Path, readings: Path, output: Path) -> None:
    facts = collect(read_tables(tables), read_provenance(tables), source)
    article = typeset(facts, source, readings, figures)
    for name in ("claims", "targets"):
        write_summary(facts[name], output / f"article/{name}.csv")
    with atomic(output / "paper.pdf") as temporary:
        temporary.write_bytes(article)
