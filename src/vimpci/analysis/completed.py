"""Sets that were completed elsewhere, such as by R's mice or by miceforest."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like

from vimpci.errors import InputError
from vimpci.tables.table import Table
from vimpci.wording import option


def completed_cells(table: Table, completed: Any) -> np.ndarray:
    """The cells that each of the `completed` tables has in the holes of `table`."""
    if isinstance(completed, pd.DataFrame) or getattr(completed, "ndim", 0) == 2:
        completed = [completed]
    frames = list(completed) if is_list_like(completed) else []
    sets = [one for frame in frames for one in _sets_in(frame)]
    if not sets or not all(getattr(one, "ndim", 0) == 2 for one in sets):
        raise InputError(
            f"{option('completed')} must be a list of completed tables, or one table in mice's "
            "long format, with a column '.imp'."
        )
    cells = []
    for number, one in enumerate(sets, start=1):
        try:
            cells.append(table.cells_of(one))
        except InputError as error:
            raise InputError(f"Completed set {number}: {error}") from None
    return np.array(cells)


def _sets_in(frame: Any) -> Iterator[Any]:
    """`frame` itself, or the sets stacked in it by ``mice::complete(imp, "long")``."""
    if ".imp" not in getattr(frame, "columns", ()):
        yield frame
        return
    for number, one in frame.groupby(".imp"):
        if str(number) != "0":  # include=TRUE adds the incomplete table as set 0
            yield one.drop(columns=[".imp", ".id"], errors="ignore").reset_index(drop=True)
