"""Write the article, and its tables of claims and targets, from a run's tables and figures."""

import argparse
from pathlib import Path

from vimpci.study.article.facts import collect
from vimpci.study.article.typesetting import typeset
from vimpci.study.files import atomic
from vimpci.study.publish import read_provenance, read_tables
from vimpci.study.summaries import write_summary

_PATHS = {
    "tables": "the folder of summary tables",
    "figures": "the folder of figures",
    "source": "the folder of the Typst source",
    "readings": "the page that lists our readings of the original",
    "output": "the folder for paper.pdf and article/*.csv",
}


def main() -> None:
    """Run ``python -m vimpci.study.article``."""
    parser = argparse.ArgumentParser(prog="python -m vimpci.study.article", description=__doc__)
    for name, meaning in _PATHS.items():
        parser.add_argument(f"--{name}", type=Path, required=True, help=meaning)
    args = parser.parse_args()

    facts = collect(read_tables(args.tables), read_provenance(args.tables), args.source)
    article = typeset(facts, args.source, args.readings, args.figures)
    for name in ("claims", "targets"):
        write_summary(facts[name], args.output / f"article/{name}.csv")
    with atomic(args.output / "paper.pdf") as temporary:
        temporary.write_bytes(article)


if __name__ == "__main__":
    main()
