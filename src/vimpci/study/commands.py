"""The commands that the workflow's rules call: ``python -m vimpci.study COMMAND``."""

import argparse
import sys
from collections.abc import Callable, Sequence
from importlib import import_module

from vimpci.errors import InputError

Add = Callable[..., argparse.Action]
"""`add_argument` of a command's parser."""

# Each module has `add_arguments` and `run`, which takes them as keywords.
_COMMANDS = {
    "job": ("jobs.running", "run one job; snakemake --dry-run --printshellcmds shows the calls"),
    "figure": ("figures.command", "draw one figure from a folder of summary tables"),
    "article": ("article.command", "write the article and its tables of claims and targets"),
    "publish": ("publication.publish", "copy a finished run to the folder that is committed"),
    "amend": ("publication.amend", "replace some parts of the published tables"),
    "verify": ("publication.verify", "recompute a sample of the published replicates"),
    "outdate": ("publication.outdate", "mark parts of the published tables as out of date"),
    "inquiry": ("inquiry.command", "run one of the side experiments"),
}


def main(arguments: Sequence[str]) -> None:
    """Only the chosen command's code is imported, so that short jobs start quickly."""
    parser = argparse.ArgumentParser("python -m vimpci.study", description=__doc__)
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, (home, purpose) in _COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose)
        if name in arguments[:1]:
            module = import_module(f"vimpci.study.{home}")
            module.add_arguments(command.add_argument)
            command.set_defaults(run=module.run)
    keywords = vars(parser.parse_args(arguments))
    try:
        keywords.pop("run")(**keywords)
    except (InputError, OSError) as error:
        sys.exit(str(error))
