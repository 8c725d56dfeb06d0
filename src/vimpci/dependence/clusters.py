"""The clusters of a table whose user named none."""

from collections.abc import Hashable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vimpci.dependence.columns import left_out_columns
from vimpci.dependence.panels import Panel, find_panel, find_unnamed_panel
from vimpci.dependence.repeats import as_codes, exact_copies, near_copies
from vimpci.dependence.series import find_series
from vimpci.dependence.units import likeness_within
from vimpci.errors import InputError
from vimpci.tables.column import Column
from vimpci.tables.table import Table
from vimpci.wording import counted, option, quoted

MIN_CLUSTERS = 15  # half of them must leave several out of bag, to shuffle between
_MOST_STRETCHES = 60
_SLACK = 1.25


class Dependence(NamedTuple):
    """Each row's cluster, numbered from 0, and a sentence on the evidence."""

    clusters: np.ndarray
    evidence: str
    places: np.ndarray | None = None  # each row's place in a series
    keys: tuple[Hashable, ...] = ()  # the columns that label the clusters, or units within them


def with_found_clusters(table: Table) -> Table:
    """`table`, with clusters if its rows depend on each other. Their labels are no feature."""
    found = find_dependence(table)
    if found is None:
        return table
    n_clusters = int(found.clusters.max()) + 1
    if n_clusters < MIN_CLUSTERS:
        advice = ways_out()
        if found.keys:
            advice = f"To ask about these alone, use {option('independent', True)}."
        raise InputError(
            f"{found.evidence} That leaves {n_clusters} independent groups of rows, and "
            f"intervals by {option('cluster')} need {MIN_CLUSTERS}. {advice}"
        )
    data = replace(table.dataset, clusters=found.clusters, places=found.places)
    table = replace(table, dataset=data, dependence=found.evidence)
    for key in found.keys:
        table = table.without(key, "cluster labels") if key in table.names else table
    return table


def ways_out() -> str:
    """The options that settle how rows depend on each other."""
    return (
        f"Use {option('cluster')} to say which rows belong together, or "
        f"{option('independent', True)} if none do."
    )


def find_dependence(table: Table) -> Dependence | None:
    """A panel's units; or else copied rows, within the stretches of a series if there is one."""
    assert table.target is not None
    left_out = left_out_columns(table)
    if panel := find_panel(table, left_out):
        return _of_panel(panel)._replace(keys=(*panel.names, *panel.inner_keys))
    copies, panel = _copies(table), find_unnamed_panel(table)
    # A panel's rows can pass for near copies, but only some of them are then linked.
    if panel and (copies is None or copies.clusters.max() > _SLACK * panel.units.max()):
        return _of_panel(panel)
    columns = [[table.target], list(table.features), left_out]
    if copies is None:
        return _stretches(*columns)
    originals = np.unique(copies.clusters, return_index=True)[1]
    series = _stretches(*([column.rows(originals) for column in some] for some in columns))
    if series is None or series.places is None:
        return copies
    evidence = f"{copies.evidence} {series.evidence}"
    return Dependence(series.clusters[copies.clusters], evidence, series.places[copies.clusters])


def _of_panel(panel: Panel) -> Dependence:
    names = " and ".join(map(quoted, panel.names))
    if panel.crossed is not None:
        raise InputError(
            f"Rows with the same {names} are alike, and so are those with the same "
            f"{quoted(panel.crossed)}. Intervals can allow for only one of two crossed keys: name "
            f"it as {option('cluster')}. A star on a trait of the other then holds only for the "
            "units in this table."
        )
    return Dependence(panel.units, f"Rows with the same {names} are alike, as in a panel.")


def _copies(table: Table) -> Dependence | None:
    assert table.target is not None
    codes = as_codes(np.column_stack([table.dataset.X, table.dataset.y]))
    exact, near = exact_copies(codes), near_copies(codes)
    is_exact = exact is not None and (near is None or exact.max() <= near.max())
    labels = exact if is_exact else near
    if labels is None or not (is_exact or likeness_within(labels, table.target)):
        return None
    rows = counted(len(labels) - int(labels.max()) - 1, "row")
    verb = "repeat" if is_exact else "nearly repeat"
    return Dependence(labels, f"{rows} {verb} the features of others, far beyond chance.")


def _stretches(
    targets: list[Column], features: list[Column], left_out: list[Column]
) -> Dependence | None:
    series = find_series(targets[0], features, left_out)
    if series is None:
        return None
    order = f"the order of {quoted(series.time.name)}" if series.time else "the table's order"
    evidence = f"In {order}, rows resemble their neighbours, as in a time series."
    if series.wanders:
        raise InputError(
            f"{evidence} The target and some features drift so slowly that unrelated ones would "
            f"look important. If it is a series, analyse the changes from row to row. {ways_out()}"
        )
    n_rows = len(series.places)
    n_stretches = int(np.clip(1.5 * np.sqrt(n_rows), MIN_CLUSTERS, _MOST_STRETCHES))
    return Dependence(series.places_in_time * n_stretches // n_rows, evidence, series.places)
