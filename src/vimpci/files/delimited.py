"""The rows of a text file. Libraries find its encoding and its dialect."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice

import chardet
import clevercsv

from vimpci.errors import InputError
from vimpci.files.grid import Grid
from vimpci.tables.limits import check_size
from vimpci.wording import option, quoted

# A table has too few words to tell further code pages apart: those need `encoding`.
_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_CODE_PAGES = ["cp1252", "cp1251", "cp932", "cp949", "gb18030"]
_SAMPLE_CHARACTERS = 60_000
_ALIGNED_NUMBERS = re.compile(r"[\d.?] {2,}[-\d.?]")


def read_delimited(raw: bytes, sep: str | None, encoding: str | None) -> tuple[Grid, list[str]]:
    """The rows of a CSV, TSV or whitespace-separated file, and notes on how it was read."""
    notes = []
    if encoding is None:
        encoding = chardet.detect(
            raw, include_encodings=_UNICODE + _CODE_PAGES, max_bytes=len(raw) + 1
        )["encoding"]
        if encoding is None:
            raise InputError(
                "This is not a CSV, Excel or Parquet file. If it is text with control characters "
                f"in it, read it with {option('encoding', 'utf-8')}."
            )
        if encoding.lower() not in _UNICODE:
            notes.append(f"Read as {encoding}. If letters look wrong, use {option('encoding')}.")
    try:
        text = io.TextIOWrapper(io.BytesIO(raw), encoding)
        lines = (line.replace("\0", "").lstrip("\ufeff") for line in text)
        return Grid(_rows(lines, sep, n_lines=raw.count(b"\n"))), notes
    except (LookupError, UnicodeError) as error:
        raise InputError(f"The file cannot be read as {quoted(encoding)}: {error}.") from None


def _rows(lines: Iterator[str], sep: str | None, n_lines: int) -> Iterator[tuple[int, list[str]]]:
    head = list(islice(lines, 100))
    sample = _sample(head)
    dialect = clevercsv.Sniffer().sniff("".join(sample), [sep] if sep else list(",;\t| "))
    delimiter = sep or (dialect and dialect.delimiter) or ","
    aligned = sum(bool(_ALIGNED_NUMBERS.search(line)) for line in sample) > len(sample) / 2
    lines = chain(head, lines)
    if delimiter == " " or (delimiter == "\t" and aligned and not sep):
        delimiter, lines = " ", (line.replace("\t", " ").strip() + "\n" for line in lines)
    reader = csv.reader(
        lines,
        delimiter=delimiter,
        quotechar="'" if dialect and dialect.quotechar == "'" else '"',
        escapechar="\\" if dialect and dialect.escapechar == "\\" else None,
        skipinitialspace=True,
        strict=True,  # or one open quote would swallow the rows below it
    )
    line = 1
    try:
        for cells in reader:
            if line == len(head):
                check_size(n_lines - len(head), len(cells))
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"Line {line} has a misplaced or unclosed quote ({error}).") from None


def _sample(head: list[str]) -> list[str]:
    """Lines that show the table's dialect: no comments, and no title above an early gap."""
    gaps = [i for i, line in enumerate(head[: min(10, len(head) // 2)]) if not line.strip()]
    below = head[gaps[0] :] if gaps else head
    lines = [line for line in below if line.strip() and not line.startswith("#")] or head
    return lines[: max(3, _SAMPLE_CHARACTERS // max(map(len, lines), default=1))]
