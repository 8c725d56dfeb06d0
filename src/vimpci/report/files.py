"""A result as a file, written whole or not at all."""

import io
import os
from pathlib import Path

import pandas as pd

from vimpci.errors import InputError
from vimpci.report.outcome import Outcome
from vimpci.report.summary import facts
from vimpci.runtime.whole_files import replacing
from vimpci.wording import printable, quoted

SUFFIXES = (".html", ".csv", ".xlsx", ".png", ".svg", ".pdf")


def check_destination(path: str | os.PathLike[str]) -> Path:
    """Refuse a path that `save` could not write; worth asking before a long run."""
    path = Path(path)
    if path.suffix.lower() not in SUFFIXES:
        raise _refusal(path, f"its name must end in one of {', '.join(SUFFIXES)}")
    return _writable(path)


def save(result: Outcome, path: str | os.PathLike[str]) -> None:
    """Write `result` in the format that the suffix of `path` names."""
    write_whole(path, _content(result, check_destination(path).suffix.lower()))


def write_whole(path: str | os.PathLike[str], content: bytes) -> None:
    """Put `content` in place of the file at `path` in one step."""
    # Replace what a link points to, not the link.
    with replacing(_writable(Path(path)).resolve()) as draft:
        draft.write_bytes(content)


def as_csv(result: Outcome) -> str:
    """The table at full precision, with names that no spreadsheet takes for a formula."""
    names = [_defused(name) for name in result.table["feature"]]
    return _saved_table(result).assign(feature=names).to_csv(index=False, lineterminator="\n")


def _saved_table(result: Outcome) -> pd.DataFrame:
    """The table, and after its columns those of any ordinary importance that is shown beside it."""
    if result.ordinary is None:
        return result.table
    ordinary = result.ordinary.table
    rows = pd.Index(ordinary["feature"], tupleize_cols=False).get_indexer(result.table["feature"])
    beside = ordinary.drop(columns=["feature", "missing_share"]).iloc[rows]
    return result.table.join(beside.add_prefix("ordinary_").set_axis(result.table.index))


def _writable(path: Path) -> Path:
    path = path.expanduser()
    if not path.parent.is_dir():
        raise _refusal(path, f"there is no folder {quoted(path.parent)}")
    if path.exists() and not path.is_file():
        raise _refusal(path, "it is not an ordinary file")
    if not os.access(path.parent, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
        raise _refusal(path, "permission denied")
    return path


def _refusal(path: Path, reason: str) -> InputError:
    return InputError(f"Cannot write {quoted(path.name)}: {reason}.")


def _defused(name: object) -> str:
    text = printable(name)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _content(result: Outcome, suffix: str) -> bytes:
    # Drawing libraries load slowly, so each format imports only its own.
    if suffix == ".csv":
        return as_csv(result).encode()
    if suffix == ".xlsx":
        return _workbook(result)
    if suffix == ".html":
        from vimpci.report.page import as_page

        return as_page(result).encode()
    from vimpci.report.figures import draw_intervals, render

    return render(draw_intervals, result, suffix.removeprefix("."))


def _workbook(result: Outcome) -> bytes:
    import xlsxwriter

    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        bold = book.add_format({"bold": True})
        sheet, table = book.add_worksheet("importance"), _saved_table(result)
        sheet.write_row(0, 0, table.columns, bold)
        for row, (name, *numbers) in enumerate(table.itertuples(index=False), start=1):
            sheet.write_string(row, 0, printable(name))  # `write` would look for formulas
            sheet.write_row(row, 1, numbers)
        sheet.freeze_panes(1, 1)
        sheet.autofit()
        sheet = book.add_worksheet("about")
        about = [("Target", result.target), *facts(result).items()]
        if result.ordinary:
            about.append(("Columns ordinary_…", facts(result.ordinary)["Importance"]))
        for row, (name, fact) in enumerate(about + [("Note", note) for note in result.notes]):
            sheet.write_string(row, 0, name, bold)
            sheet.write_string(row, 1, printable(fact))
        sheet.autofit()
    return file.getvalue()
