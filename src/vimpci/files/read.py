"""A table file, as people really save it, as a DataFrame."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from vimpci.errors import InputError
from vimpci.files.delimited import read_delimited
from vimpci.files.grid import Grid
from vimpci.files.layout import find_end, find_header
from vimpci.files.workbook import read_workbook
from vimpci.tables.frames import refuse_duplicates
from vimpci.tables.limits import MAX_FILE_BYTES, check_size
from vimpci.tables.rules import NO_HEADER, NOTES
from vimpci.wording import counted, listed, option, printable, quoted

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_PARQUET_SIGNATURE = b"PAR1"


def read_table(
    path: str | os.PathLike,
    *,
    names: Sequence[str] | None = None,
    header: int | None = None,
    sheet: str | int | None = None,
    sep: str | None = None,
    encoding: str | None = None,
    target: str | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV, whitespace-separated, Excel, OpenDocument or Parquet file.

    Parameters
    ----------
    path : path
        The file's content decides its format, not its name.
    names : list of str, optional
        Names for the columns of a file without a header. They replace a header if there is one.
    header : int, optional
        The line that holds the names, counting from 1. By default it is found.
    sheet : str or int, optional
        A sheet's name, or its number counting from 1.
    sep, encoding : str, optional
        The separator (a space stands for any run of blanks) and the encoding of a text file.
    target : str, optional
        A column that the table is known to have, which helps to find its sheet and header.

    Returns
    -------
    DataFrame
        Indexed by line number, with every cell as the text that the file holds: `analyze` and
        `impute` work out types and missing values. A Parquet file keeps its own types.
    """
    if sep is not None and (len(sep) != 1 or sep in '"\r\n'):
        raise InputError(f"{option('sep')} must be one character such as ';', not {quoted(sep)}.")
    if isinstance(names, str):
        names = names.split(",")
    raw = _content(Path(path).expanduser())
    if sheet is not None and not raw.startswith(_WORKBOOK_SIGNATURES):
        raise InputError(f"{option('sheet')} was given, but the file is not a workbook.")
    if raw.startswith(_PARQUET_SIGNATURE) and b"\0" in raw[:1000]:
        frame = _read_parquet(raw)
        return frame if names is None else frame.set_axis(_checked(names, frame.shape[1]), axis=1)
    if raw.startswith(_WORKBOOK_SIGNATURES):
        grid, notes = read_workbook(raw, sheet, target)
    else:
        grid, notes = read_delimited(raw, sep, encoding)
    del raw
    if len(grid) < 2:
        raise InputError(
            f"{quoted(Path(path).name)} {'has no rows of data' if len(grid) else 'is empty'}."
        )
    return _as_frame(grid, notes, names, header, target)


def _content(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"The file is past the limit of {MAX_FILE_BYTES / 1e9:g} GB.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read '{printable(path)}': {error.strerror}.") from None


def _read_parquet(raw: bytes) -> pd.DataFrame:
    try:
        file = pq.ParquetFile(pa.BufferReader(raw))
        check_size(file.metadata.num_rows, file.metadata.num_columns)
        frame = file.read().to_pandas()
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"The file cannot be read as Parquet: {printable(error)}") from None
    return frame.reset_index(allow_duplicates=True) if any(frame.index.names) else frame


def _as_frame(
    grid: Grid, notes: list[str], names: Sequence[str] | None, line: int | None, target: str | None
) -> pd.DataFrame:
    header = find_header(grid, line=line, target=target, named=names is not None)
    rows = np.arange(header.first_data, find_end(grid, header.first_data))
    rows = _regular_rows(grid, rows, header.names if names is None else None)
    if skipped := [
        i for i in np.delete(np.arange(len(grid)), rows).tolist() if i != header.position
    ]:
        lines = (f"{grid.lines[i]} ({quoted(' '.join(grid.row(i).filled))})" for i in skipped)
        notes.append(f"Skipped what is not data, on line {listed(lines, most=4)}.")

    width = int(grid.lengths[rows].max(initial=0 if names else len(header.names or ())))
    check_size(len(rows), width)
    labels = [*(header.names or ()), *[""] * width]
    columns = [(j, grid.column(j, rows)) for j in range(width)]
    if names is None or len(names) != width:
        columns = [
            (j, text) for j, text in columns if labels[j] or pc.any(pc.not_equal(text, "")).as_py()
        ]
    if names is not None:
        names = _checked(names, len(columns))
        if header.position is not None:
            notes.append(f"Replaced the header on line {grid.lines[header.position]}.")
    elif header.names is None:
        names = [f"V{number}" for number in range(1, len(columns) + 1)]
        notes.append(f"{NO_HEADER}, and named the columns V1 to V{len(columns)}.")
    else:
        names = [labels[j] or f"Unnamed: {j}" for j, _ in columns]
    refuse_duplicates(
        names, f"Rename them in the file, or name all columns with {option('names')}."
    )

    frame = pd.DataFrame(
        {
            name: pd.arrays.ArrowExtensionArray(text)
            for name, (_, text) in zip(names, columns, strict=True)
        },
        index=pd.Index(grid.lines[rows], name="line"),
        copy=False,
    )
    frame.attrs[NOTES] = tuple(notes)
    return frame


def _regular_rows(grid: Grid, rows: np.ndarray, names: list[str] | None) -> np.ndarray:
    """The rows without comments. A row with too few or too many cells stops the run."""
    if not rows.size:
        raise InputError("The file has no rows of data below its header.")
    usual = int(np.bincount(grid.lengths[rows]).argmax())
    needed = usual if names is None else max(j + 1 for j, name in enumerate(names) if name or not j)
    allowed = usual if names is None else len(names)
    irregular = grid.lengths[rows] < needed
    for j in range(allowed, grid.lengths[rows].max()):
        longer = grid.lengths[rows] > j
        irregular[longer] |= pc.not_equal(grid.column(j, rows[longer]), "").to_numpy(False)
    for line, cells in map(grid.row, rows[irregular]):
        if not cells[0].startswith("#") or len(cells) == usual:
            model = "the other lines have" if names is None else "the header has"
            raise InputError(
                f"Line {line} has {counted(len(cells), 'cell')}, but {model} {allowed}. Look for "
                "a separator that is missing, or one inside text that lacks quotes."
            )
    return rows[~irregular]


def _checked(names: Sequence[str], n_columns: int) -> list[str]:
    if len(names) != n_columns:
        raise InputError(
            f"{option('names')} gives {counted(len(names), 'name')}, "
            f"but the file has {counted(n_columns, 'column')}."
        )
    return list(names)
