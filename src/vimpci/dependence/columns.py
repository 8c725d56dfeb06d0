"""What a column's name and values say of its role: a time, or the label of a unit."""

import re
from collections.abc import Hashable, Iterator
from contextlib import suppress

import numpy as np
import pandas as pd

from vimpci.errors import InputError
from vimpci.tables.column import Column
from vimpci.tables.from_series import read_column
from vimpci.tables.identifiers import name_words, named_like_identifier
from vimpci.tables.table import Table

_TIME = re.compile(
    r"\b(date|datetime|timestamp|time|t|year|yr|quarter|month|week|day|period|wave|session"
    r"|a?visit(n|num|no)?|timepoint|occasion|round|trial)\b"
)
_CYCLE = re.compile(r"\b(hour|hr|hh|minute|weekday|wday|dow|dayofweek|mnth|season)\b")
_INDIVIDUAL = re.compile(
    r"(subj|person|individual|child|animal|mouse|rat|pid|id ?code|mrn)( (no|nr|code|name))?"
    r"|(u?subj|subject|pt|pat|patient|participant|person|user|cust|customer|student|resp)id"
)
_GROUP = re.compile(
    r"(school|classroom|hospital|clinic|site|centre|center|firm|company|store|country|village"
    r"|household|hh ?id|family|litter|cage|batch|plot|pair|match)( (no|nr|code|name))?"
)
_POSTAL = re.compile(r"\b(zip|zipcode|postal)\b")
_MOST_LEFT_OUT = 20


def left_out_columns(table: Table) -> list[Column]:
    """Identifiers, dropped columns and the index, which tell of the rows but are no features."""
    frame, columns = table.frame, []
    names = [n for n, why in table.left_out.items() if why in ("dropped on request", "identifier")]
    names.sort(key=lambda name: not _names_role(name))
    for cells in (*(frame[name] for name in names[:_MOST_LEFT_OUT]), *_index_levels(frame)):
        with suppress(InputError):  # a column may have been dropped because it cannot be read
            columns.append(read_column(cells, table.rules).rows(table.rows))
    return columns


def _index_levels(frame: pd.DataFrame) -> Iterator[pd.Series]:
    """Those that could be a key or a time, as the mere numbers of the rows are not."""
    for level in map(frame.index.get_level_values, range(frame.index.nlevels)):
        is_dated = isinstance(level, pd.DatetimeIndex | pd.PeriodIndex)
        is_telling = level.name is not None and (level.has_duplicates or _names_role(level.name))
        if (is_dated or is_telling) and level.name not in frame.columns:
            yield level.to_series(frame.index, "date" if level.name is None else level.name)


def _names_role(name: Hashable) -> bool:
    return names_individuals(name) or names_groups(name) or bool(_TIME.search(name_words(name)))


def tells_time(column: Column) -> bool:
    """Whether it holds dates, or is named like a time and is no measurement, such as a duration."""
    if column.kind == "date":
        return True
    if not _TIME.search(name_words(column.name)):
        return False
    gaps = np.diff(np.unique(column.observed))
    return gaps.size > 0 and np.mean(np.isclose(gaps, np.median(gaps), rtol=0.05)) > 0.5


def names_cycle(column: Column) -> bool:
    """Whether it is named like the hour, which every date has once, though it labels no unit."""
    return bool(_CYCLE.search(name_words(column.name))) and not names_individuals(column.name)


def names_individuals(name: Hashable) -> bool:
    """Whether a name is that of an identifier, such as ``patient`` or ``customer_id``."""
    words = name_words(name)
    if not words or _POSTAL.search(words):
        return False
    return named_like_identifier(name) or bool(_INDIVIDUAL.fullmatch(words))


def names_groups(name: Hashable) -> bool:
    """Whether a name is that of a usual level of sampling, such as ``school``."""
    return bool(_GROUP.fullmatch(name_words(name)))
