"""Where the table is among a file's rows: titles, header, units, data, totals and footnotes."""

import re
from collections import Counter
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from vimpci.errors import InputError
from vimpci.files.grid import Grid, Row
from vimpci.tables.cells import MISSING_WORDS, NO_VALUE_WORDS, looks_like_value
from vimpci.wording import option

_NO_WORD = MISSING_WORDS | NO_VALUE_WORDS
_MAX_MARGIN = 200
_SUMMARY = re.compile(
    r"((grand |sub-?)?totals?|sum|mean|average|avg|median|sd|std|min|max|count|summe|gesamt"
    r"|mittelwert|totale?|totaal|somme|moyenne|итого|合计|合計)[:.]?",
    re.IGNORECASE,
)


class Header(NamedTuple):
    """The columns' names, if the file gives any, and the positions of two rows in the grid."""

    names: list[str] | None
    position: int | None
    first_data: int


class _Body:
    """What the data rows look like, from a sample that titles and footnotes hardly reach."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        n_sampled = min(len(grid), int(np.clip(30_000 // grid.lengths.max(), 12, 100)))
        positions = np.unique(np.linspace(len(grid) // 4, len(grid) - 1, n_sampled).astype(int))
        self.length = Counter(grid.lengths[positions[::-1]].tolist()).most_common(1)[0][0]
        rows = [grid.row(i).cells for i in positions if grid.lengths[i] == self.length]
        self.used, self.numeric = [], []
        for j, cells in enumerate(zip(*rows, strict=True)):
            known = [cell for cell in cells if cell not in _NO_WORD]
            self.used += [j] if any(cells) else []
            self.numeric += [j] if 2 * sum(map(looks_like_value, known)) > len(known) else []

    def is_wide(self, row: Row) -> bool:
        """Whether the row reaches across the table, as a title does not."""
        return 2 * len(row.filled) > len(self.used) and len(row.cells) >= self.length - 1

    def words_and_values(self, row: Row) -> tuple[int, int]:
        """How many words and how many values the row has in the columns of numbers and dates."""
        cells = [row.cells[j] for j in self.numeric if j < len(row.cells)]
        n_values = sum(map(looks_like_value, cells))
        return sum(cell not in _NO_WORD for cell in cells) - n_values, n_values

    def recurs(self, row: Row, j: int) -> bool:
        """Whether cell `j` of the row occurs again in its column, as a level would."""
        column = self._grid.column(j, np.arange(len(self._grid)))
        return pc.equal(column, row.cells[j]).true_count > 1

    def has_levels(self, row: Row) -> bool:
        """Whether most of the row's words recur below them, as names and units would not."""
        numeric = set(self.numeric)
        cells = [j for j, cell in enumerate(row.cells) if cell not in _NO_WORD]
        cells = ([j for j in cells if j not in numeric] or cells)[:9]
        return 2 * sum(self.recurs(row, j) for j in cells) > len(cells)


def find_header(
    grid: Grid, *, line: int | None = None, target: str | None = None, named: bool = False
) -> Header:
    """Find the header: on `line`, or as the best row of words above the first row of values.

    `named` says that the caller has names, which makes a file without a header likelier.
    """
    body = _Body(grid)
    if line is not None:
        if line not in grid.lines:
            raise InputError(f"Line {line}, given as {option('header')}, is blank or past the end.")
        position = int(np.searchsorted(grid.lines, line))
        return Header(_names(grid.row(position), body), position, position + 1)

    margin = range(min(len(grid), _MAX_MARGIN))
    start = _after_export_details(grid, body)
    wide = list(islice((i for i in margin[start:] if body.is_wide(grid.row(i))), 5)) or [0]
    wordy = (i for i in wide if not named and not body.words_and_values(grid.row(i))[1])
    first = next((i for i in wordy if _names_target(grid.row(i), body, target)), wide[0])
    if not _is_header(grid, first, body, target, named):
        if grid.lengths[first] < body.length and (np.diff(grid.lines[first:][:2]) > 1).any():
            first += 1  # a title with a number in it
        while first > start and _fits(grid.row(first - 1), body):  # data with many blanks
            first -= 1
        return Header(None, None, first)

    end = first + 1
    while end < len(margin) and _continues_header(grid.row(end), body):
        end += 1
    position = max(range(first, end), key=lambda i: _merit(grid.row(i), body, target))
    names = _names(grid.row(position), body)
    if position and grid.lengths[position - 1] == len(names):
        above = grid.row(position - 1)  # a name may stand in the upper row of two
        if len(above.filled) > 1:
            names = [name or upper for name, upper in zip(names, above.cells, strict=True)]
    return Header(names, position, end)


def find_end(grid: Grid, first_data: int) -> int:
    """The position after the last row of data, above any totals and footnotes."""
    body, end = _Body(grid), len(grid)
    while end > max(first_data + 1, len(grid) - _MAX_MARGIN):
        row = grid.row(end - 1)
        label = next((cell for cell in row.filled if not looks_like_value(cell)), "")
        n_values = body.words_and_values(row)[1]
        alone = len(row.filled) == 1 and (len(body.used) > 2 or len(row.cells) < body.length)
        set_off = row.line > grid.lines[end - 2] + 1 and not body.is_wide(row)
        remark = not n_values and label not in _NO_WORD and (alone or set_off)
        if not (remark or _SUMMARY.fullmatch(label)) or body.recurs(row, row.cells.index(label)):
            break
        end -= 1
    return end


def _after_export_details(grid: Grid, body: _Body) -> int:
    """Skip lines such as "Exported,2024-05-01", which only a gap sets off from a narrow table."""
    for i in range(1, min(len(grid) // 2, 30)):
        if len(grid.row(i - 1).filled) > 2:
            break
        row = grid.row(i)
        n_words, n_values = body.words_and_values(row)
        if row.line > grid.lines[i - 1] + 1 and body.is_wide(row) and n_words and not n_values:
            return i
    return 0


def _is_header(grid: Grid, position: int, body: _Body, target: str | None, named: bool) -> bool:
    row = grid.row(position)
    n_words, n_values = body.words_and_values(row)
    if not body.numeric or not (n_words or n_values):
        return not body.has_levels(row)
    if n_words > (n_values if named else 0):
        return True
    if not named and _names_target(row, body, target):
        return True
    below = grid.row(min(position + 1, len(grid) - 1))
    return _counts_up(row, body) and not _counts_up(below, body)


def _names_target(row: Row, body: _Body, target: str | None) -> bool:
    if target is None or target not in row.cells or looks_like_value(target):
        return False
    fits = len(_names(row, body)) >= body.length and len(row.filled) >= len(body.used) - 1
    return fits and not body.recurs(row, row.cells.index(target))


def _counts_up(row: Row, body: _Body) -> bool:
    """Whether the row is a header of numbers: years, positions or wavelengths."""
    cells = [row.cells[j] for j in body.numeric if j < len(row.cells)]
    steps = np.diff([float(cell) for cell in cells if re.fullmatch(r"\d+(\.\d+)?", cell)])
    monotone = (steps > 0).all() or (steps < 0).all()
    return bool((len(steps) >= 2 and (steps == 1).all()) or (len(steps) >= 9 and monotone))


def _continues_header(row: Row, body: _Body) -> bool:
    """Whether the row holds more names, or units."""
    n_words, n_values = body.words_and_values(row)
    return (
        n_words > 4 * n_values
        and 2 * n_words >= min(len(body.numeric), 4)
        and not body.has_levels(row)
    )


def _fits(row: Row, body: _Body) -> bool:
    n_words, n_values = body.words_and_values(row)
    return len(row.cells) == body.length and not n_words and (n_values > 0 or body.has_levels(row))


def _merit(row: Row, body: _Body, target: str | None) -> tuple[bool, bool, int]:
    """Names are what the user asked for, one to a column, and unlike groups or units all differ."""
    names = _names(row, body)
    return len(names) == body.length, target in names, len(set(names) - {""})


def _names(row: Row, body: _Body) -> list[str]:
    names = [" ".join(cell.split()) for cell in row.cells]
    if names[0] == "#" and len(names) == body.length + 1:  # as numpy.savetxt writes a header
        return names[1:]
    names[0] = re.sub(r"^# (?=\S+$)", "", names[0])
    if len(names) == body.length - 1 and body.used[-1] == len(names):  # R's row names
        return ["", *names]
    return names
