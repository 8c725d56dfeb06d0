"""The rows of a text file or a sheet, before anything is known about them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from vimpci.tables.limits import check_size

_CELLS_AT_ONCE = 100_000


class Row(NamedTuple):
    """The cells of one row, and its number as an editor or a spreadsheet shows it."""

    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        """The cells that are not blank."""
        return [cell for cell in self.cells if cell]


class Grid:
    """Rows of text of any length, without the blank ones. Arrow holds them, to spare memory."""

    def __init__(self, rows: Iterable[tuple[int, Sequence[str]]]) -> None:
        lines, lengths, text = [np.empty(0, np.int64)], [np.empty(0, np.int64)], []
        n_rows = n_cells = 0
        for batch in _batches(row for row in rows if "".join(row[1]).strip()):
            lists = pa.array([cells for _, cells in batch], pa.list_(pa.large_string()))
            lines.append(np.array([line for line, _ in batch]))
            lengths.append(lists.value_lengths().to_numpy())
            text.append(pc.utf8_trim_whitespace(lists.flatten()))
            n_rows, n_cells = n_rows + len(batch), n_cells + len(text[-1])
            check_size(n_rows // 2, n_cells // n_rows // 2)  # generous: margins are still on
        self.lines, self.lengths = np.concatenate(lines), np.concatenate(lengths)
        self._starts = np.cumsum(self.lengths) - self.lengths
        self._text = pa.chunked_array(text, pa.large_string()).combine_chunks()

    def __len__(self) -> int:
        return len(self.lines)

    def row(self, i: int) -> Row:
        """Row `i`."""
        cells = self._text.slice(self._starts[i], self.lengths[i]).to_pylist()
        return Row(int(self.lines[i]), cells)

    def column(self, j: int, rows: np.ndarray) -> pa.Array:
        """Cell `j` of the given rows; blank where a row is shorter."""
        return self._text.take(
            pa.array(self._starts[rows] + j, mask=self.lengths[rows] <= j)
        ).fill_null("")


def _batches(rows: Iterator[tuple[int, Sequence[str]]]) -> Iterator[list]:
    size = 20
    while batch := list(islice(rows, size)):
        yield batch
        size = _CELLS_AT_ONCE // max(len(batch[-1][1]), 200) + 1
