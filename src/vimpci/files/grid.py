"""The rows of a text file or a sheet, before anything is known about them."""

from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from vimpci.tables.limits import check_size


class Grid:
    """Rows of text of any length, without the blank ones, held as Arrow columns."""

    def __init__(self, lines: np.ndarray, lengths: np.ndarray, columns: list[pa.Array]) -> None:
        self.columns = list(map(pc.utf8_trim_whitespace, columns))
        blank = np.arange(len(lines))
        for column in self.columns:
            if blank.size:
                blank = blank[pc.equal(column.take(blank), "").to_numpy(False)]
        self.lines, self.lengths = np.delete(lines, blank), np.delete(lengths, blank)
        if blank.size:
            self.columns = [c.take(np.delete(np.arange(len(lines)), blank)) for c in self.columns]

    @classmethod
    def of(cls, numbered_rows: Iterable[tuple[int, Sequence[str]]]) -> Grid:
        """The grid of rows that come one by one, each with its line."""
        rows = (row for row in numbered_rows if any(row[1]))
        lines: list[int] = []
        batches, width = [pa.array([], pa.list_(pa.large_string()))], 0
        while batch := list(islice(rows, 200)):
            lines += [line for line, _ in batch]
            batches.append(pa.array([cells for _, cells in batch], batches[0].type))
            width = max(width, *(len(cells) for _, cells in batch))
            check_size(len(lines), width, slack=2)
        lists = pa.concat_arrays(batches)
        starts, lengths = lists.offsets.to_numpy()[:-1], lists.value_lengths().to_numpy()
        positions = (pa.array(starts + j, mask=lengths <= j) for j in range(width))
        columns = [lists.values.take(cells).fill_null("") for cells in positions]
        return cls(np.array(lines, np.int64), lengths, columns)

    def __len__(self) -> int:
        return len(self.lines)

    def row(self, i: int) -> list[str]:
        """The cells of row `i`. Its number in an editor or a spreadsheet is ``lines[i]``."""
        return [column[i].as_py() for column in self.columns[: self.lengths[i]]]

    def n_filled(self, i: int) -> int:
        return sum(map(bool, self.row(i)))

    def follows_gap(self, i: int) -> bool:
        return bool(i and self.lines[i] > self.lines[i - 1] + 1)

    def recurs(self, i: int, j: int, start: int = 0) -> bool:
        """Whether cell `j` of row `i` occurs again from row `start` on, as a level would."""
        return pc.sum(pc.equal(self.columns[j][start:], self.columns[j][i])).as_py() > 1
