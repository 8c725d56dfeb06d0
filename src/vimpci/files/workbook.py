"""The rows of the right sheet of an Excel or OpenDocument workbook."""

import io
import zipfile
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

import python_calamine as calamine

from vimpci.errors import InputError
from vimpci.files.formats import unreadable
from vimpci.files.grid import Grid
from vimpci.files.layout import Layout
from vimpci.tables.cells import as_text
from vimpci.tables.limits import check_size
from vimpci.tables.rules import find_name
from vimpci.wording import listed, option, quoted, suggestion

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def read_book(raw: bytes, sheet: Any, target: str | None) -> tuple[Grid, list[str]]:
    """The rows of `sheet`, or of the only sheet that could be meant, and a note on the choice."""
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(raw))
        if sheet is not None:
            return _grid(raw, book, _sheet_named(sheet, book.sheet_names)), []
        shown = calamine.SheetTypeEnum.WorkSheet, calamine.SheetVisibleEnum.Visible
        sheets = [one.name for one in book.sheets_metadata if (one.typ, one.visible) == shown]
        grids = {name: grid for name in sheets if len(grid := _grid(raw, book, name))}
    except (calamine.CalamineError, ElementTree.ParseError) as error:
        raise unreadable("a workbook", error) from None
    if len(grids) <= 1:
        return next(iter(grids.values()), Grid.of([])), []
    headers = {name: Layout(grid).header(None, None).names or [] for name, grid in grids.items()}
    name, *others = [n for n in grids if target and find_name(target, headers[n])] or grids
    if others:
        several = f"The workbook has several sheets: {listed(map(quoted, [name, *others]), 10)}."
        raise InputError(f"{several} Choose one, as in {option('sheet', name)}.")
    return grids[name], [f"Read sheet {quoted(name)}, the only one with a column {quoted(target)}."]


def _sheet_named(wanted: str | int, names: list[str]) -> str:
    if (name := find_name(wanted, names)) is not None:
        return str(name)
    if str(wanted).isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    raise InputError(f"There is no sheet {quoted(wanted)}. {suggestion(wanted, names)}")


def _grid(raw: bytes, book: calamine.CalamineWorkbook, name: str) -> Grid:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except calamine.MergedCellsNotSupported:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        merged = list(_merged_in_open_document(raw, name))
    if sheet.start is None:
        return Grid.of([])
    check_size(sheet.height - 1, sheet.width)
    top, left = sheet.start
    rows = [
        [cell.value if isinstance(cell, calamine.CellError) else as_text(cell) for cell in row]
        for row in sheet.to_python(preserve_errors=True)
    ]
    # A cell merged downwards is stored in its first row only, but means all of them.
    for (first, column), (last, _) in merged:
        if first >= top and 0 <= column - left < sheet.width:
            for row in rows[first - top + 1 : last - top + 1]:
                row[column - left] = rows[first - top][column - left]
    return Grid.of(enumerate(rows, start=top + 1))


def _merged_in_open_document(raw: bytes, sheet: str) -> Iterator[tuple[Any, Any]]:
    """The top and bottom of each cell that spans rows, which calamine gives for Excel alone."""
    content, line, spans = zipfile.ZipFile(io.BytesIO(raw)).read("content.xml"), 0, []
    if b"number-rows-spanned" not in content:  # parsing takes longer than all of calamine
        return
    for _, part in ElementTree.iterparse(io.BytesIO(content)):
        if part.tag == f"{_TABLE}table-row":
            column = 0
            for cell in part:
                if (n_rows := int(cell.get(f"{_TABLE}number-rows-spanned", 1))) > 1:
                    spans.append(((line, column), (line + n_rows - 1, column)))
                column += int(cell.get(f"{_TABLE}number-columns-repeated", 1))
            line += int(part.get(f"{_TABLE}number-rows-repeated", 1))
            part.clear()
        elif part.tag == f"{_TABLE}table":
            if part.get(f"{_TABLE}name") == sheet:
                yield from spans
            line, spans = 0, []
