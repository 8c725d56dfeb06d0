"""The command's flags, and their help."""

import argparse
import re
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import vimpci
from vimpci.cli.commands import analyze, describe
from vimpci.cli.keywords import split_list
from vimpci.errors import InputError
from vimpci.wording import quoted, suggestion

_Add = Callable[..., argparse.Action]

_FORMATS = "CSV or other text, a workbook, Parquet, Feather, SPSS, Stata or SAS"
_EXAMPLES = """examples:
  vimpci describe penguins.csv
  vimpci analyze penguins.csv --target species
  vimpci analyze sensors.xlsx --target CO --na -200 --drop Date,Time --out report.html
  vimpci analyze visits.csv --target score --cluster patient --seed 1 --format csv"""


def parse(arguments: Sequence[str]) -> dict[str, Any]:
    """The options that were given, by their keywords, and the `command` that takes them."""
    return vars(_parser().parse_args(_with_codes_attached(arguments)))


def _with_codes_attached(arguments: Sequence[str]) -> list[str]:
    """Spell ``--na -99,-98`` as ``--na=-99,-98``, or its codes would be taken for a flag.

    Examples
    --------
    >>> _with_codes_attached(["--na", "-9,-8", "?", "--seed", "1"])
    ['--na=-9,-8', '--na=?', '--seed', '1']
    """
    words: list[str] = []
    flag = None
    for word in arguments:
        if word.startswith("-") and not re.match(r"-(\.?\d|$)", word):
            flag = word if word in ("--na", "--keep") else None
        elif flag:
            words = words[:-1] if words[-1] == flag else words
            word = f"{flag}={word}"
        words.append(word)
    return words


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(
            epilog=_EXAMPLES,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            argument_default=argparse.SUPPRESS,  # the library's defaults are the only ones
            allow_abbrev=False,
            **settings,
        )

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        options, unknown = super().parse_known_args(args, namespace)
        if unknown and unknown[0].startswith("--"):
            flag = unknown[0].partition("=")[0]
            flags = re.findall(r"--[a-z][a-z-]*", self.format_help())
            raise InputError(f"There is no option {quoted(flag)}. {suggestion(flag, flags)}")
        return options, unknown

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}. See '{self.prog} --help'.")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> NoReturn:
        print(f"vimpci {vimpci.__version__}")
        parser.exit()


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="vimpci", description=vimpci.__doc__)
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for run, usage, purpose in (
        (analyze, "--target NAME ", "find which columns predict a target, and how sure that is"),
        (describe, "", "show how each column of a table is read"),
    ):
        command = commands.add_parser(
            run.__name__,
            help=purpose,
            description=f"{purpose.capitalize()}.",
            usage=f"%(prog)s FILE {usage}[options]",
        )
        command.set_defaults(command=run)
        add, group, analyzes = command.add_argument, command.add_argument_group, run is analyze
        add("file", metavar="FILE", help=f"{_FORMATS}; - for standard input")
        add("--target", metavar="NAME", required=analyzes, help="the column to predict")
        _add_question_options(group("the question").add_argument, analyzes)
        if analyzes:
            _add_output_options(group("output").add_argument)
        _add_column_options(group("columns and cells (lists take commas)").add_argument)
        _add_file_options(group("reading the file (found unless given)").add_argument)
        if analyzes:
            _add_method_options(group("method").add_argument)
    return parser


def _add_question_options(add: _Add, analyzes: bool) -> None:
    if analyzes:
        add("--conditional", action="store_true", help="what each feature adds beyond the others")
        add(
            "--both",
            dest="conditional",
            action="store_const",
            const="both",
            help="conditional and ordinary importance, side by side",
        )
    add("--event", metavar="NAME", help="the status of a censored time; with its code, as status=2")
    add("--horizon", metavar="TIME", type=_horizon, help="compare times up to this one")
    add("--weights", metavar="NAME", help="the column of sampling weights")
    add(
        "--absent",
        metavar="NAME",
        nargs="+",
        action="extend",
        help="columns whose gaps mean 'does not apply', and are not imputed",
    )
    for flag, keyword, purpose in (
        ("--no-event", "event", "the target is no censored time, though it looks like one"),
        ("--no-absent", "absent", "impute even the gaps that follow another column's value"),
    ):
        add(flag, dest=keyword, action="store_false", help=purpose)


def _add_output_options(add: _Add) -> None:
    add("--format", choices=["text", "csv"], help="with csv, notes go to standard error")
    add(
        "--out",
        metavar="PATH",
        action="append",
        help="also save a report (.html), table (.csv, .xlsx) or plot (.png, .svg, .pdf)",
    )
    add(
        "--difference",
        metavar=("A", "B"),
        nargs=2,
        action="append",
        help="give an interval for A's importance minus B's",
    )
    add(
        "--progress",
        action=argparse.BooleanOptionalAction,
        help="draw a bar on long runs (default: on a terminal)",
    )


def _add_column_options(add: _Add) -> None:
    for flag, metavar, purpose in (
        ("--drop", "NAME", "columns to leave out"),
        ("--categorical", "NAME", "columns of labels, to be taken as they are written"),
        ("--ordered", "NAME=A,B", "a column's levels, from lowest to highest"),
        ("--na", "CODE", "codes that mean missing, as -200; for one column, as age=99"),
        ("--keep", "CODE", "codes that are data, as for --na; columns that are features"),
    ):
        add(flag, metavar=metavar, nargs="+", action="extend", help=purpose)
    add("--task", choices=["regression", "classification"], help="default: from the target")
    add("--cluster", metavar="NAME", help="the column that says which rows belong together")
    add("--independent", action="store_true", help="do not look for copies, panels or series")


def _add_file_options(add: _Add) -> None:
    add("--names", metavar="NAME", nargs="+", help="the columns of a file without a header")
    add("--header", metavar="LINE", type=int, help="the line that holds the columns' names")
    add("--skip", metavar="LINES", type=_lines, action="extend", help="lines that are no data")
    add("--sheet", metavar="NAME", help="a workbook's sheet, by name or by number from 1")
    add("--sep", metavar="CHAR", help="the separator; also 'tab', or 'space' for any blanks")
    add("--encoding", metavar="NAME", help="of a text file, such as cp1250")
    add("--decimal", metavar="MARK", help="'.' or ',', where 1,234 could be either")
    add(
        "--date-order",
        metavar="ORDER",
        type=split_list,
        action="extend",
        help="dmy, mdy or ymd for 01/02/24; my or md for Jan-10; hm or ms for 12:30",
    )
    add("--first-year", metavar="YEAR", type=int, help="where years of two digits begin")


def _lines(word: str) -> list[int]:
    if not all(map(str.isdecimal, lines := split_list(word))):
        raise argparse.ArgumentTypeError(f"takes line numbers, as in 32,63; not {quoted(word)}")
    return list(map(int, lines))


def _horizon(word: str) -> float | str:
    """A number, or a duration such as "365 days", which the library checks."""
    try:
        return float(word)
    except ValueError:
        return word


def _add_method_options(add: _Add) -> None:
    add(
        "--group",
        "--groups",
        dest="groups",
        metavar="NAME=A,B",
        nargs="+",
        action="extend",
        help="columns to shuffle together",
    )
    add(
        "--preset",
        metavar="NAME",
        help="'paper' for Föge & Pauly's forest, importance and interval",
    )
    add("--imputer", metavar="NAME", help="bart (default), mice, missranger or mixgb")
    add("--imputations", metavar="N", type=int, help="completed sets (default: the preset's)")
    add("--completed", metavar="FILE", nargs="+", action="extend", help="sets imputed elsewhere")
    add("--level", metavar="P", type=float, help="confidence level (default: 0.95)")
    add("--fdr", metavar="Q", type=float, help="false discovery rate of the stars (default: 0.1)")
    add("--kind", choices=["tree", "ensemble"], help="whose error rises (default: each tree's)")
    add(
        "--corrected",
        action=argparse.BooleanOptionalAction,
        help="subtract what a shadow feature gets (default: yes, for each tree's)",
    )
    add(
        "--metric",
        metavar="NAME",
        help="squared_error, absolute_error; for classes brier, misclassification, log_loss",
    )
    for flag, keyword, purpose in (
        ("--shuffles", "n_shuffles", "shuffles of each feature for each tree (default: 1)"),
        ("--trees", "n_trees", "trees for each completed set (default: as the stars need)"),
        ("--mtry", "mtry", "features tried at each node (default: a third, or the root)"),
        ("--node-size", "node_size", "smaller nodes are not split (default: tuned)"),
        ("--seed", "random_state", "makes the run repeatable (default: drawn and reported)"),
        ("--jobs", "n_jobs", "threads, which never change the result (default: all cores)"),
    ):
        add(flag, dest=keyword, metavar="N", type=int, help=purpose)
