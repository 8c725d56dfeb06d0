"""What a column's name and values say of its role: a time, or the label of a unit."""

import re
from collections.abc import Hashable
from contextlib import suppress

import numpy as np

from vimpci.errors import InputError
from vimpci.tables.column import Column
from vimpci.tables.from_series import read_column
from vimpci.tables.identifiers import name_words, named_like_identifier
from vimpci.tables.table import Table

_TIME = re.compile(
    r"\b(date|datetime|timestamp|time|t|year|yr|quarter|month|week|day|period|wave|visit|session"
    r"|occasion|round|trial)\b"
)
_INDIVIDUAL = re.compile(
    r"(subj|person|individual|child|animal|mouse|rat|pid|id ?code)( (no|nr|code|name))?"
)
_GROUP = re.compile(
    r"(school|classroom|hospital|clinic|site|centre|center|firm|company|store|country|village"
    r"|household|hh ?id|family|litter|cage|batch|plot)( (no|nr|code|name))?"
)
_POSTAL = re.compile(r"\b(zip|zipcode|postal)\b")
_MOST_LEFT_OUT = 20


def left_out_columns(table: Table) -> list[Column]:
    """Identifiers and dropped columns, which tell of the rows though the forest never sees them."""
    columns = []
    names = [n for n, why in table.left_out.items() if why in ("dropped on request", "identifier")]
    for name in names[:_MOST_LEFT_OUT]:
        with suppress(InputError):  # a column may have been dropped because it cannot be read
            columns.append(read_column(table.frame[name], table.rules).rows(table.rows))
    return columns


def tells_time(column: Column) -> bool:
    """Whether it holds dates, or is named like a time and is no measurement, such as a duration."""
    if column.kind == "date":
        return True
    if not _TIME.search(name_words(column.name)):
        return False
    gaps = np.diff(np.unique(column.observed))
    return gaps.size > 0 and np.mean(np.isclose(gaps, np.median(gaps), rtol=0.05)) > 0.5


def names_individuals(name: Hashable) -> bool:
    """Whether a name is that of an identifier, such as ``patient`` or ``customer_id``."""
    words = name_words(name)
    if not words or _POSTAL.search(words):
        return False
    return named_like_identifier(name) or bool(_INDIVIDUAL.fullmatch(words))


def names_groups(name: Hashable) -> bool:
    """Whether a name is that of a usual level of sampling, such as ``school``."""
    return bool(_GROUP.fullmatch(name_words(name)))
