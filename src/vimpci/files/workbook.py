"""The rows of the right sheet of an Excel or OpenDocument workbook."""

import io

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from vimpci.errors import InputError
from vimpci.files.grid import Grid
from vimpci.files.layout import find_header
from vimpci.tables.cells import as_text
from vimpci.tables.limits import check_size
from vimpci.tables.rules import find_name
from vimpci.wording import listed, option, printable, quoted, suggestion


def read_workbook(
    raw: bytes, sheet: str | int | None, target: str | None
) -> tuple[Grid, list[str]]:
    """The rows of `sheet`, or of the only sheet that could be meant, and a note on the choice."""
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        if sheet is not None:
            return _grid(book, _sheet_named(sheet, book.sheet_names)), []
        grids = {
            about.name: _grid(book, about.name)
            for about in book.sheets_metadata
            if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
        }
    except CalamineError as error:
        raise InputError(f"The file cannot be read as a workbook: {printable(error)}.") from None
    names = [name for name, grid in grids.items() if len(grid)]
    if len(names) <= 1:
        return grids[names[0]] if names else Grid([]), []
    with_target = [name for name in names if target and _has_column(grids[name], target)]
    if len(with_target) != 1:
        raise InputError(
            f"The workbook has several sheets: {listed(map(quoted, with_target or names), 10)}. "
            f"Choose one, as in {option('sheet', (with_target or names)[0])}."
        )
    [name] = with_target
    return grids[name], [f"Read sheet {quoted(name)}, the only one with a column {quoted(target)}."]


def _sheet_named(wanted: str | int, names: list[str]) -> str:
    if (name := find_name(wanted, names)) is not None:
        return str(name)
    if str(wanted).isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    raise InputError(f"There is no sheet {quoted(wanted)}. {suggestion(wanted, names)}")


def _has_column(grid: Grid, name: str) -> bool:
    names = find_header(grid).names
    return find_name(name, names or []) is not None


def _grid(book: CalamineWorkbook, name: str) -> Grid:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # OpenDocument
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    if sheet.start is None:
        return Grid([])
    check_size(sheet.height - 1, sheet.width)
    top, left = sheet.start
    rows = [
        [cell.value if isinstance(cell, CellError) else as_text(cell) for cell in row]
        for row in sheet.to_python(preserve_errors=True)
    ]
    # A cell merged downwards is stored in its first row only, but means all of them.
    for (first, column), (last, _) in sheet.merged_cell_ranges or ():
        if first >= top and 0 <= column - left < sheet.width:
            for row in rows[first - top + 1 : last - top + 1]:
                row[column - left] = rows[first - top][column - left]
    return Grid(enumerate(rows, start=top + 1))
