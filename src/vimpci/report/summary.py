"""What every display of a result says: the facts above the table, and the table's cells."""

from typing import NamedTuple

from vimpci.report.outcome import Outcome
from vimpci.report.performance import metric_name, prediction, units, up_to
from vimpci.report.spelling import (
    number_format,
    percent,
    probability,
    proportion,
    rounded,
    shortened,
)
from vimpci.wording import counted, listed, printable

_KINDS = {"tree": "per tree", "ensemble": "of the ensemble"}
_MOST_CLASSES = 8


class Row(NamedTuple):
    """One feature's line of the table."""

    feature: str
    starred: bool
    cells: list[str]


def title(result: Outcome) -> str:
    kind = "Conditional permutation" if result.settings.conditional else "Permutation"
    return f"{kind} importance for predicting {printable(result.target)}{up_to(result)}"


def level_name(level: float) -> str:
    return f"{100 * level:.10g}%"


def facts(result: Outcome) -> dict[str, str]:
    """What was computed, and on what: an importance means nothing without these."""
    settings, level = result.settings, level_name(result.settings.level)
    size = counted(result.n_rows, "row")
    if result.n_clusters:
        size += f" in {counted(result.n_clusters, 'cluster')}"
    counts = (f"{shortened(label, 24)} (n = {n:,})" for label, n in result.class_counts.items())
    trees = counted(settings.n_trees, "tree") + " for each set" * (settings.imputations > 1)
    task = result.task if settings.horizon is None else "restricted time to an event"
    found = {
        "Prediction": prediction(result),
        "Classes": listed(counts, most=_MOST_CLASSES),
        "Task": f"{task}; {size}, {counted(len(result.features), 'feature')}",
        "Events": _events(result),
        "Weights": _weights(result),
        "Forest": f"{trees}; {counted(settings.mtry, 'feature')} per node; "
        f"node size {settings.node_size:,}",
        "Importance": f"rise in out-of-bag error {_KINDS[settings.kind]}"
        + ", corrected" * settings.corrected
        + ", given the other features" * settings.conditional
        + f"; baseline {rounded(result.table['baseline_error'].iloc[0])}; "
        + counted(settings.n_shuffles, "shuffle"),
        "Metric": f"{metric_name(result)} ({units(result)})",
        "Missing cells": _imputation(result),
        "Intervals": f"{level}, {settings.preset} method; seed {settings.seed}",
    }
    return {name: fact for name, fact in found.items() if fact}


def headings(result: Outcome) -> list[str]:
    """The headings of `Row.cells`."""
    level = level_name(result.settings.level)
    names = ["share", "importance", "se", f"{level} lower", "upper", "p", "q"]
    return [*names, "missing", "imputation"] if result.cells.size else names


def rows(result: Outcome, limit: int | None = None) -> list[Row]:
    """The table's first rows, spelt out."""
    table = result.table.iloc[:limit]
    spell = number_format(table[["lower", "upper"]].to_numpy(), table["se"].to_numpy())
    spelt = []
    for row, starred in zip(table.itertuples(), result.is_starred, strict=False):
        interval = map(spell, (row.se, row.lower, row.upper)) if row.lower < row.upper else "???"
        cells = [proportion(row.share), spell(row.importance), *interval]
        cells += [probability(row.p_value), probability(row.q_value)]
        if result.cells.size:
            cells += [percent(row.missing_share), percent(row.imputation_share)]
        spelt.append(Row(printable(row.feature), starred, cells))
    return spelt


def star_rule(result: Outcome) -> str:
    """What a star says."""
    fdr = result.settings.fdr
    return "interval above zero" + f", at a false discovery rate q ≤ {fdr:g}" * (fdr < 1)


def legend(result: Outcome, limit: int | None = None) -> list[str]:
    """The lines under a table of `limit` rows."""
    table, starred = result.table, result.is_starred
    lines = [
        f"* {star_rule(result)}",
        "share: the importance over the error of guessing; p: one-sided, for no importance",
    ]
    if result.cells.size:
        lines.append("missing: share of cells; imputation: share of variance due to imputation")
    if (table["lower"] == table["upper"]).iloc[:limit].any():
        lines.append("?: the importance never varied, so its uncertainty could not be estimated")
    if n_held_back := int(((table["lower"] > 0) & ~starred).sum()):
        lines.append(
            f"Above zero without a star: {counted(n_held_back, 'feature')}, which among "
            f"{len(table):,} could be chance."
        )
    if limit and (n_hidden := len(table) - limit) > 0:
        lines.append(
            f"Not shown: {counted(n_hidden, 'more feature')}, {starred.iloc[limit:].sum():,} of "
            "them starred. The CSV output and .table hold them all."
        )
    return lines


def _events(result: Outcome) -> str:
    if result.settings.horizon is None:
        return ""
    n_followed = result.n_rows - result.n_events - result.n_censored
    imputed = f" (imputed {counted(result.settings.imputations, 'time')})" * bool(result.n_censored)
    return (
        f"{result.n_events:,} before the horizon, {result.settings.horizon:,.10g}; "
        f"{result.n_censored:,} censored before it{imputed}; {n_followed:,} followed to it"
    )


def _weights(result: Outcome) -> str:
    if result.effective_rows is None:
        return ""
    return f"results are for the weighted population; effective size {result.effective_rows:,.0f}"


def _imputation(result: Outcome) -> str:
    if not result.n_missing:
        return "none"
    settings = result.settings
    share = percent(result.n_missing / (result.n_rows * len(result.features)))
    how = f"imputed by {printable(settings.imputer)}" if settings.imputer else "completed elsewhere"
    return f"{result.n_missing:,} ({share}), {how}, {counted(settings.imputations, 'set')}"
