"""Where the table is among a file's rows: titles, header, units, data and footnotes."""

import re
from collections import Counter
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from vimpci.errors import InputError
from vimpci.files.grid import Grid
from vimpci.tables.cells import MISSING_WORDS, NO_VALUE_WORDS
from vimpci.tables.summaries import TOTAL
from vimpci.wording import counted, option

_VALUE = re.compile(r"(?i)[-+−($€£<>]{0,2} ?[.,]?\d[-+\d.,:/'\seTZ]*[%€)]?|true|false")
_SURVEY_TAG = re.compile(r'\{"ImportId".*|(Open-Ended )?Response')
_NO_WORD = MISSING_WORDS | NO_VALUE_WORDS
_MAX_MARGIN = 200


class Header(NamedTuple):
    """The columns' names, if the file gives any, their line, and the grid's first row of data."""

    names: list[str] | None
    line: int | None
    first_data: int


class Layout:
    """Judges a grid's rows by a sample of them, which titles and footnotes hardly reach."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        n_sampled = min(len(grid), int(np.clip(30_000 // grid.lengths.max(), 12, 100)))
        positions = np.unique(np.linspace(len(grid) // 4, len(grid) - 1, n_sampled).astype(int))
        self._length = Counter(grid.lengths[positions[::-1]].tolist()).most_common(1)[0][0]
        rows = [grid.row(i) for i in positions if grid.lengths[i] == self._length]
        self._used, self._numeric = [], set()
        for j, cells in enumerate(zip(*rows, strict=True)):
            values = [bool(_VALUE.fullmatch(cell)) for cell in cells if cell not in _NO_WORD]
            self._used += [j] if any(cells) else []
            self._numeric |= {j} if 2 * sum(values) > len(values) else set()

    def header(self, line: int | None, target: str | None, named: bool = False) -> Header:
        """The header: on `line`, or the best row of words above the first row of values.

        `named` says that the caller has names, which makes a file without a header likelier.
        """
        grid = self._grid
        if line is not None:
            if line not in grid.lines:
                raise InputError(f"Line {line} for {option('header')} is blank or past the end.")
            position = int(np.searchsorted(grid.lines, line))
            return Header(self._names(position), line, position + 1)

        margin = range(min(len(grid), _MAX_MARGIN))
        wide = list(islice(filter(self._is_wide, margin), 30)) or [0]
        sure = (i for i in wide if self._follows_details(i) or self._names_target(i, target))
        first = next(sure, wide[0])
        n_words, n_values = self._words_and_values(first)
        only_new_words = not (n_words or n_values or self._has_levels(first))
        has_target = not named and self._names_target(first, target)
        is_header = n_words > named * n_values or only_new_words or has_target
        if not is_header and self._counts_up(first) <= self._counts_up(min(first + 1, margin[-1])):
            return Header(None, None, next(filter(self._is_data, margin), first))

        last = max(filter(self._is_from_survey_tool, margin[first + 1 : first + 3]), default=first)
        end = next((i for i in margin[last + 1 :] if not self._is_units(i)), len(margin))
        position = max(range(first, end), key=lambda i: self._merit(i, target))
        names, upper = self._names(position), max(position - 1, 0)
        if grid.lengths[upper] == len(names) and grid.n_filled(upper) > 1:  # a header of two rows
            names = [name or above for name, above in zip(names, grid.row(upper), strict=True)]
        return Header(names, int(grid.lines[position]), end)

    def data_rows(self, first: int, names: list[str] | None, skip: list[int]) -> np.ndarray:
        """The positions of the rows of data. A row with too few or too many cells stops the run."""
        grid, end = self._grid, len(self._grid)
        while end > max(first + 1, len(grid) - _MAX_MARGIN) and self._is_footer(end - 1):
            end -= 1
        rows = first + np.flatnonzero(~np.isin(grid.lines[first:end], skip))
        if not rows.size:
            raise InputError("The file has no rows of data below its header.")
        allowed = len(names) if names else self._length
        needed = max(j + 1 for j, name in enumerate(names) if name or not j) if names else allowed
        irregular = grid.lengths[rows] < needed
        for column in grid.columns[allowed:]:
            irregular |= pc.not_equal(column, "").to_numpy(False)[rows]
        for i in rows[irregular]:
            if not grid.row(i)[0].startswith("#") or grid.lengths[i] == self._length:
                raise InputError(
                    f"Line {grid.lines[i]} has {counted(grid.lengths[i], 'cell')}, not {allowed}. "
                    "Look for a separator that is missing, or one inside text that lacks quotes."
                )
        return rows[~irregular]

    def _is_wide(self, i: int) -> bool:
        """Whether the row reaches across the table, as a title does not."""
        long_enough = self._grid.lengths[i] >= self._length - 1
        return long_enough and 2 * self._grid.n_filled(i) > len(self._used)

    def _words_and_values(self, i: int) -> tuple[int, int]:
        """How many words and how many values the row has in the columns of numbers and dates."""
        cells = [cell for j, cell in enumerate(self._grid.row(i)) if j in self._numeric]
        n_values = sum(bool(_VALUE.fullmatch(cell)) for cell in cells)
        return sum(cell not in _NO_WORD for cell in cells) - n_values, n_values

    def _has_levels(self, i: int, share: float = 0.5) -> bool:
        """Whether over a `share` of the row's words recur below it, as units would not."""
        words = [j for j, cell in enumerate(self._grid.row(i)) if cell not in _NO_WORD]
        words = ([j for j in words if j not in self._numeric] or words)[:9]
        return sum(self._grid.recurs(i, j, start=i) for j in words) > share * len(words)

    def _follows_details(self, i: int) -> bool:
        """Lines such as "Exported,2024-05-01" differ from a narrow table only by a gap below."""
        details = self._grid.follows_gap(i) and max(map(self._grid.n_filled, range(i))) <= 2
        return details and self._is_units(i)

    def _names_target(self, i: int, target: str | None) -> bool:
        cells = self._grid.row(i)
        if target not in cells or _VALUE.fullmatch(str(target)):
            return False
        return len(self._names(i)) >= self._length and not self._grid.recurs(i, cells.index(target))

    def _counts_up(self, i: int) -> bool:
        """Whether the row could be a header of numbers: years or positions."""
        numbers = np.array([int(cell[:9]) for cell in self._grid.row(i) if cell.isdecimal()])
        steps, are_years = np.diff(numbers), all(abs(numbers - 2000) < 100)
        rising = all(steps > 0) if are_years else set(steps) == {1}
        return rising and len(steps) >= max(2 - are_years, len(self._numeric) - 2)

    def _is_units(self, i: int) -> bool:
        """Whether the row holds units, or names."""
        n_words, n_values = self._words_and_values(i)
        return n_words > 4 * n_values and not self._has_levels(i, share=0.3)

    def _is_from_survey_tool(self, i: int) -> bool:
        """Whether it is the last row of Qualtrics' or SurveyMonkey's header."""
        tags = [j for j, cell in enumerate(self._grid.row(i)) if _SURVEY_TAG.fullmatch(cell)]
        return bool(tags) and not (self._grid.recurs(i, tags[0]) or self._words_and_values(i)[1])

    def _is_data(self, i: int) -> bool:
        filled = self._is_wide(i) or self._words_and_values(i)[1] or self._has_levels(i)
        return self._grid.lengths[i] == self._length and bool(filled)

    def _is_footer(self, i: int) -> bool:
        """Whether a last row is a footnote or is labelled "Total"."""
        grid, cells = self._grid, self._grid.row(i)
        label = next((cell for cell in cells if cell and not _VALUE.fullmatch(cell)), "")
        alone = grid.n_filled(i) == 1 and (len(self._used) > 2 or len(cells) < self._length)
        apart = alone or (grid.follows_gap(i) and not self._is_wide(i))
        remark = apart and label not in _NO_WORD and not self._words_and_values(i)[1]
        total = re.fullmatch(TOTAL, label) and not any(cells[: cells.index(label)])
        return bool(remark or total) and not grid.recurs(i, cells.index(label))

    def _merit(self, i: int, target: str | None) -> tuple[bool, bool, int]:
        """Names have the target, are one to a column, and unlike groups or units all differ."""
        names = self._names(i)
        return len(names) == self._length, target in names, len(set(names) - {""})

    def _names(self, i: int) -> list[str]:
        names = [" ".join(cell.split()) for cell in self._grid.row(i)]
        if names[0] == "#" and len(names) == self._length + 1:  # as numpy.savetxt writes a header
            return names[1:]
        names[0] = re.sub(r"^# (?=\S+$)", "", names[0])
        lacks_row_names = len(names) == self._length - 1 == self._used[-1]  # as R writes a header
        return [""] * lacks_row_names + names
