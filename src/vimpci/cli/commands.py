"""What `vimpci analyze` and `vimpci describe` do with their options."""

import io
import signal
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import vimpci
from vimpci.cli.keywords import spell_as_keywords, take_layout
from vimpci.errors import InputError
from vimpci.wording import printable, quoted, suggestion

if TYPE_CHECKING:
    import pandas as pd

    from vimpci.analysis.result import Result


def analyze(options: dict[str, Any]) -> None:
    """Take the command's own options out of `options`, and pass the rest to `vimpci.analyze`."""
    as_csv, pairs = options.pop("format", None) == "csv", options.pop("difference", [])
    destinations, file = options.pop("out", []), options.pop("file")
    if options.get("n_jobs") == 0:
        raise InputError("--jobs must be a number of threads, or -1 for every core, not 0.")
    _check_destinations(destinations, sources=[file, *options.get("completed", [])])

    with _ctrl_c_ends_at_once(), warnings.catch_warnings():
        frame = _read(file, options)
        _check_pairs(pairs, known=[*frame.columns, *options.get("groups", ())])
        warnings.simplefilter("ignore", vimpci.IntervalWarning)  # the notes repeat it
        result = vimpci.analyze(frame, **options)
    try:
        for destination in destinations:
            result.save(destination)
    finally:  # a full disk must not cost the result of a long run
        _show(result, pairs, as_csv)


def describe(options: dict[str, Any]) -> None:
    """Print the columns as an analysis would use them, and then stop wherever it would."""
    from vimpci.analysis.description import described
    from vimpci.report.columns import description

    with _ctrl_c_ends_at_once():
        frame = _read(options.pop("file"), options)
        table, stop = described(frame, **options)
    print(description(table), flush=True)
    if stop:
        raise stop


def _check_destinations(destinations: list[str], sources: list[str]) -> None:
    from vimpci.report.files import check_destination

    inputs = [path for source in sources if (path := Path(source).expanduser()).exists()]
    for destination in map(check_destination, destinations):
        if destination.exists() and any(map(destination.samefile, inputs)):
            raise InputError(f"--out would overwrite the input {quoted(destination.name)}.")


def _read(file: str, options: dict[str, Any]) -> pd.DataFrame:
    """The file's table. What is left of `options` is then fit for the library."""
    frame = vimpci.read_table(file, target=options.get("target"), **take_layout(options))
    spell_as_keywords(options, frame)
    return frame


def _check_pairs(pairs: list[list[str]], known: list) -> None:
    for name in (name for pair in pairs for name in pair if name not in known):
        advice = suggestion(name, known)
        raise InputError(f"There is no feature {quoted(name)} for --difference. {advice}")


def _show(result: Result, pairs: list[list[str]], as_csv: bool) -> None:
    from vimpci.report.performance import prediction, up_to

    if as_csv:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # as in the file that --out writes
        rows = f"{result.n_rows:,} rows{up_to(result) and ', with times' + up_to(result)}"
        about = f"{result.task.capitalize()} on {rows}, seed {result.settings.seed}."
        about += " The importance is conditional." * result.settings.conditional
        print(f"Prediction: {prediction(result)}.", file=sys.stderr)
        print(about, *map(printable, result.notes), sep="\n", file=sys.stderr)
    print(result.to_csv() if as_csv else f"{result}\n", end="", flush=True)
    for first, second in pairs:
        print(result.difference(first, second), file=sys.stderr if as_csv else None, flush=True)


@contextmanager
def _ctrl_c_ends_at_once() -> Iterator[None]:
    """Python's own handler would wait for compiled code. Until output starts, nothing needs it."""
    previous = signal.getsignal(signal.SIGINT)
    if previous is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        yield
    finally:
        if previous is signal.default_int_handler:
            signal.signal(signal.SIGINT, previous)
