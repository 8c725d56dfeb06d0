"""The clusters of a table whose user named none."""

from collections.abc import Hashable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vimpci.dataset import Dataset
from vimpci.dependence.panels import find_panel, find_unnamed_panel, shares_target
from vimpci.dependence.repeats import as_codes, exact_copies, near_copies
from vimpci.dependence.series import find_series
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


def with_found_clusters(table: Table) -> Table:
    """`table`, with clusters and a note if its rows depend on each other."""
    found = find_dependence(table)
    if found is None:
        return table
    n_clusters = int(found.clusters.max()) + 1
    if n_clusters < MIN_CLUSTERS:
        raise InputError(
            f"{found.evidence} That leaves {n_clusters} independent groups of rows, and "
            f"{MIN_CLUSTERS} are needed. {_ways_out()}"
        )
    note = (
        f"{found.evidence} Rows were therefore resampled in {counted(n_clusters, 'cluster')}. "
        + _ways_out()
    )
    data = replace(table.dataset, clusters=found.clusters, places=found.places)
    return replace(table, dataset=data, notes=(note, *table.notes))


def find_dependence(table: Table) -> Dependence | None:
    """A panel's units; or else copied rows, within the stretches of a series if there is one."""
    if panel := find_panel(table):
        return _of_panel(*panel)
    copies, panel = _copies(table.dataset), find_unnamed_panel(table)
    # A panel's rows can pass for near copies, but only some of them are then linked.
    if panel and (copies is None or copies.clusters.max() > _SLACK * panel[1].max()):
        return _of_panel(*panel)
    assert table.target is not None
    columns = [table.target, *table.features]
    if copies is None:
        return _stretches(columns)
    originals = np.unique(copies.clusters, return_index=True)[1]
    series = _stretches([column.rows(originals) for column in columns])
    if series is None or series.places is None:
        return copies
    evidence = f"{copies.evidence} {series.evidence}"
    return Dependence(series.clusters[copies.clusters], evidence, series.places[copies.clusters])


def _of_panel(name: Hashable, units: np.ndarray) -> Dependence:
    return Dependence(units, f"Rows with the same {quoted(name)} are alike, as in a panel.")


def _copies(data: Dataset) -> Dependence | None:
    codes = as_codes(np.column_stack([data.X, data.y]))
    exact, near = exact_copies(codes), near_copies(codes)
    is_exact = exact is not None and (near is None or exact.max() <= near.max())
    labels = exact if is_exact else near
    if labels is None or not (is_exact or shares_target(labels, data)):
        return None
    rows = counted(len(labels) - int(labels.max()) - 1, "row")
    verb = "repeat" if is_exact else "nearly repeat"
    return Dependence(labels, f"{rows} {verb} the features of others, far beyond chance.")


def _stretches(columns: list[Column]) -> Dependence | None:
    """The target comes first."""
    series, n_rows = find_series(columns[1:], columns[0]), len(columns[0].values)
    if series is None:
        return None
    order = f"the order of {quoted(series.time.name)}" if series.time else "the table's order"
    evidence = f"In {order}, rows resemble their neighbours, as in a time series."
    if series.wanders:
        raise InputError(
            f"{evidence} The target and some features drift so slowly that unrelated ones would "
            f"look important, so analyse their changes from row to row. {_ways_out()}"
        )
    n_stretches = int(np.clip(1.5 * np.sqrt(n_rows), MIN_CLUSTERS, _MOST_STRETCHES))
    return Dependence(series.places * n_stretches // n_rows, evidence, series.places)


def _ways_out() -> str:
    return (
        f"Use {option('cluster')} to say which rows belong together, or "
        f"{option('independent', True)} if none do."
    )
