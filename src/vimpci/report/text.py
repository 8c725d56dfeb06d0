"""A result for the terminal."""

import textwrap
import unicodedata
from collections.abc import Iterable

from vimpci.report.outcome import Outcome
from vimpci.report.spelling import shortened
from vimpci.report.summary import facts, headings, legend, rows, title
from vimpci.wording import printable

_MAX_ROWS = 60
_LINE_WIDTH = 100
_NAME_WIDTH = 15


def as_text(result: Outcome) -> str:
    """The facts, the table and the notes."""
    paragraphs = [
        [title(result)],
        [line for name, fact in facts(result).items() for line in _fact_lines(name, fact)],
        _table(result),
        ["Ordinary importance, for comparison", *_table(result.ordinary)]
        if result.ordinary
        else [],
        legend(result, _MAX_ROWS),
        note_lines(result.notes),
    ]
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)


def note_lines(notes: Iterable[str]) -> list[str]:
    """Each note as a paragraph."""
    return [
        textwrap.fill(f"Note: {printable(note)}", _LINE_WIDTH, subsequent_indent=" " * 6)
        for note in notes
    ]


def _table(result: Outcome) -> list[str]:
    table = [["feature", "", *headings(result)]]
    for row in rows(result, _MAX_ROWS):
        table.append([shortened(row.feature), "*" if row.starred else "", *row.cells])
    return _aligned(table)


def _fact_lines(name: str, fact: str) -> list[str]:
    """A long fact takes a line for each of its parts."""
    parts = fact.split("; ") if _NAME_WIDTH + len(fact) > _LINE_WIDTH else [fact]
    return [f"{'' if k else name:<{_NAME_WIDTH}}{part}" for k, part in enumerate(parts)]


def _aligned(table: list[list[str]]) -> list[str]:
    """The first column to the left, the others to the right."""
    widths = [max(map(width, column)) for column in zip(*table, strict=True)]
    lines = []
    for name, *cells in table:
        padding = " " * (widths[0] - width(name) + 1)
        lines.append(name + padding + "  ".join(map(str.rjust, cells, widths[1:], strict=True)))
    return lines


def width(text: str) -> int:
    """The terminal columns that `text` takes: two for a Chinese character, none for an accent."""
    return sum(
        1 + (unicodedata.east_asian_width(char) in "WF")
        for char in text
        if unicodedata.category(char) not in ("Mn", "Me", "Cf")
    )
