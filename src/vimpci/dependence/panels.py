"""Columns that name the patient, firm or country whose measurements repeat.

They matter if the target is alike within a unit and some feature is too. A tree then recognises
the unit by that feature.
"""

from collections.abc import Hashable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from vimpci.dependence.columns import names_cycle, names_groups, names_individuals, tells_time
from vimpci.dependence.repeats import linked
from vimpci.dependence.units import (
    are_alike_at_home,
    are_opposed,
    holds_labels,
    homes_of,
    likeness_beyond_trend,
    likeness_within,
    numbered,
    once_each,
)
from vimpci.tables.column import Column
from vimpci.tables.table import Table

_FEWEST_UNITS, _FEWEST_UNNAMED_UNITS = 6, 15
_FEWEST_REPEATS = 0.1  # of the rows
_MOST_TIMES, _MOST_MEASUREMENTS, _MOST_FEATURES = 10, 20, 200
_LARGEST_UNIT = 20  # rows on average, for units without a name
_SLACK = 1.25  # two units may share a rounded value
_STRONGLY_ALIKE = 0.3  # the intraclass correlation of a feature, where the key is less plain
_TRAIT = 0.9  # that of a feature which describes the unit itself


class Panel(NamedTuple):
    """Each row's unit, and the columns that show it: a key, or two measurements."""

    units: np.ndarray
    names: tuple[Hashable, ...]
    inner_keys: tuple[Hashable, ...] = ()  # as the pupils' within the schools'
    crossed: Hashable | None = None  # another key, which cuts across these units


def find_panel(table: Table, left_out: Sequence[Column]) -> Panel | None:
    """The key within which the target is most alike, or the outermost of nested keys.

    A key is named like one, or its values occur once at each time. A column that was dropped
    still counts, and one that the user declared to be a feature does not.
    """
    assert table.target is not None
    columns, declared = (
        [*table.features, *left_out],
        table.rules.categorical | table.rules.kept_columns,
    )
    times = [column for column in columns if tells_time(column)]
    moments = [numbered(time.values) for time in times[:_MOST_TIMES]]
    others = declared | {c.name for c in (*times, *filter(names_cycle, columns))}
    found = []
    for key in (c for c in columns if c.name not in others and holds_labels(c)):
        is_plain, is_usual = names_individuals(key.name), names_groups(key.name)
        if not (is_plain or is_usual or moments):
            continue
        units = numbered(key.values)
        if not _FEWEST_UNITS <= units.max() + 1 <= (1 - _FEWEST_REPEATS) * len(units):
            continue
        is_key = is_plain or (is_usual and units.max() + 1 >= _FEWEST_UNNAMED_UNITS)
        if not (is_key or any(once_each(units, time) for time in moments)):
            continue
        features = [c for c in table.features if c is not key][:_MOST_FEATURES]
        likeness = likeness_within(units, table.target) or likeness_beyond_trend(
            units, table.target, [*times[:_MOST_TIMES], *features]
        )
        least = 0 if is_plain else _STRONGLY_ALIKE
        is_dependent = likeness or (is_key and are_opposed(units, table.target))
        if is_dependent and any(likeness_within(units, column) > least for column in features):
            found.append((likeness, Panel(units, (key.name,))))
    if not found:
        return None
    panels = sorted((panel for _, panel in found), key=lambda panel: -panel.units.max())
    panel = _outermost(max(found, key=lambda pair: pair[0])[1], panels, table.target)
    crossing = (other.names[0] for other in panels if _crosses(other, panel, table))
    return panel._replace(crossed=next(crossing, None))


def _outermost(panel: Panel, others: list[Panel], target: Column) -> Panel:
    for outer in (other for other in others if other.names != panel.names):
        homes = homes_of(panel.units, outer.units)
        if homes is None or homes.max() + 1 < _FEWEST_UNNAMED_UNITS:
            continue
        if are_alike_at_home(panel.units, homes, target):
            panel = Panel(homes[panel.units], outer.names, (*panel.names, *panel.inner_keys))
    return panel


def _crosses(other: Panel, panel: Panel, table: Table) -> bool:
    """Whether a named key is nested with the panel's in neither way, and its units have traits."""
    [name], a, b = other.names, other.units, panel.units
    if not (names_individuals(name) or names_groups(name)) or name in panel.inner_keys:
        return False
    traits = (likeness_within(a, c) > _TRAIT for c in table.features if c.name != name)
    return homes_of(a, b) is None and homes_of(b, a) is None and any(traits)


def find_unnamed_panel(table: Table) -> Panel | None:
    """Units from two measurements that always repeat together, and not by a smooth formula."""
    assert table.target is not None
    n_rows = len(table.rows)
    repeating: list[Column] = []
    for column in table.features:
        if column.kind == "number" and len(repeating) < _MOST_MEASUREMENTS:
            n_values, n_observed = len(pd.unique(column.observed)), len(column.observed)
            if max(_FEWEST_UNNAMED_UNITS, n_rows / _LARGEST_UNIT) <= n_values < n_observed / 1.5:
                repeating.append(column)
    for first, second in combinations(repeating, 2):
        both = pd.DataFrame({"a": first.values, "b": second.values}).dropna()
        pairs = both.drop_duplicates().sort_values(["a", "b"])
        if len(pairs) < len(both) / 1.5 and len(pairs) < _SLACK * pairs.nunique().min():
            ranks = pairs["b"].rank().to_numpy()
            if np.mean(np.diff(ranks) ** 2) > ranks.var() / 2:  # a shuffle gives twice the variance
                ends = np.array([numbered(first.values), n_rows + numbered(second.values)])
                units = numbered(linked(ends, 2 * n_rows)[ends[0]])
                if likeness_within(units, table.target):
                    return Panel(units, (first.name, second.name))
    return None
