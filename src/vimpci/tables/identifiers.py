"""Columns that label rows and do not describe them."""

import re
from collections.abc import Hashable

import numpy as np

from vimpci.tables.column import Column

_ID = r"(id|uid|uuid|identifier|idx)"
_THING = (
    r"(row|case|subject|patient|participant|respondent|record|serial|sample|account|customer"
    r"|order|employee|student|ticket|invoice|obs|observation)"
)
_LABEL = re.compile(
    rf"|{_ID}( .*)?|.* {_ID}|index|unnamed 0|rownames|row|case|subject|patient|participant"
    rf"|(.* )?{_THING} ?(code )?(id|no|nr|num|number|code|key)|(.* )?(zip|zip ?code|postal code)"
)
_MEASURE = re.compile(r"\b(age|year|month|week|day|hour|minute|second|time|t|dose|depth|rank)s?\b")
_FEWEST_LABELS = 10


def is_identifier(column: Column) -> bool:
    """Whether the column is a row number, a serial number, or text that rarely repeats."""
    if column.kind == "category":
        return mostly_unique(column)
    values = column.observed
    if column.kind != "number" or len(values) < _FEWEST_LABELS or not values[0].is_integer():
        return False
    if (values != np.rint(values)).any():
        return False
    if named_like_identifier(column.name):
        return len(np.unique(values)) > 0.9 * len(values)
    first, steps = values.min(), np.diff(values)
    if 1800 <= first <= 2100 or _MEASURE.search(name_words(column.name)):
        return False
    if (steps > 0).all() or (steps < 0).all():  # some rows may have been filtered out
        return bool(np.mean(np.abs(steps) == 1) >= 0.75)
    return first in (0, 1) and np.array_equal(np.sort(values), first + np.arange(len(values)))


def mostly_unique(column: Column) -> bool:
    """Whether most rows have a level of their own, from which nothing can be learnt."""
    codes = column.observed.astype(np.int64)
    n_single = np.count_nonzero(np.bincount(codes) == 1)
    return bool(n_single >= _FEWEST_LABELS and n_single > len(codes) / 2)


def named_like_identifier(name: Hashable) -> bool:
    """Whether a name announces a label.

    Examples
    --------
    >>> [named_like_identifier(n) for n in ("PassengerId", "case no.", "acid", "copy number")]
    [True, True, False, False]
    """
    return bool(_LABEL.fullmatch(name_words(name)))


def name_words(name: Hashable) -> str:
    """The words of a name, in lower case and one space apart."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name))
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))
