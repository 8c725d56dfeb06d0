"""Figure 3 and its counterpart for our method: standardised intervals on the real data sets."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from vimpci.study.figures import style
from vimpci.study.figures.words import DATASETS, span

_BAND = "0.87"
_PANEL_MARGIN = 3  # a panel's title and axis take about as much height as three features


def intervals(benchmark: pd.DataFrame, methods: pd.DataFrame, *, ours: bool) -> Figure:
    """Each feature's mean interval after imputation, over the band of that on complete data."""
    benchmark = benchmark[benchmark.scenario == ("our_benchmark" if ours else "benchmark")]
    family = methods.method[methods.family == ("ours" if ours else "paper")]
    names = style.present(family[family != "complete"], benchmark)
    if not names:
        return style.placeholder(f"{'our method' if ours else 'the original'} on the real data")
    looks = style.looks(methods, style.present(["mice_rubin"] * ours, benchmark) + names)
    rows = benchmark[benchmark.method.isin(list(looks))]
    datasets = [
        name for name in dict.fromkeys([*DATASETS, *rows.dataset]) if name in set(rows.dataset)
    ]
    parts = [rows[rows.dataset == name] for name in datasets]

    heights = np.array([part.feature.nunique() + _PANEL_MARGIN for part in parts])
    columns = np.array_split(np.arange(len(parts)), min(2, len(parts)))
    tallest = max(heights[column].sum() for column in columns)
    figure = Figure(figsize=(style.TEXT_WIDTH, 0.7 + tallest * (0.165 if ours else 0.195)))
    sides = figure.subfigures(1, len(columns), squeeze=False)[0]
    for side, column in zip(sides, columns, strict=True):
        ratios = heights[column] - _PANEL_MARGIN
        axes = side.subplots(len(column), squeeze=False, height_ratios=ratios)[:, 0]
        for ax, number in zip(axes, column, strict=True):
            _panel(ax, parts[number], looks, chr(ord("a") + number))
        axes[-1].set_xlabel("Standardised importance")
    band = Patch(color=_BAND, label="the original's interval on complete data")
    note = "Each line runs from the mean lower to the mean upper limit over the repeats."
    return style.finish(figure, [*style.keys(looks), band], note, columns=2 if ours else 3)


def _panel(ax: Axes, rows: pd.DataFrame, looks: dict[str, dict[str, Any]], letter: str) -> None:
    features = pd.Index(rows.feature.unique())
    ax.axvspan(-0.5, 0.5, color=_BAND, linewidth=0, zorder=0)
    ax.hlines(
        np.arange(1, len(features)) - 0.5, 0, 1, "0.75", lw=0.3, transform=ax.get_yaxis_transform()
    )
    for place, (method, look) in enumerate(looks.items()):
        part = rows[rows.method == method]
        height = features.get_indexer(part.feature) + 0.86 * ((place + 0.5) / len(looks) - 0.5)
        ax.hlines(height, part.std_lower, part.std_upper, look["color"], linewidth=0.8)
        ax.plot(part["shift"], height, linestyle="", markersize=2.3, markeredgewidth=0.5, **look)
    ax.set_yticks(range(len(features)), features)
    ax.set_ylim(len(features) - 0.5, -0.5)
    ax.tick_params(axis="y", length=0)
    ax.locator_params(axis="x", nbins=5)
    name, repeats = rows.dataset.iloc[0].capitalize(), span(rows.repeats)
    ax.set_title(f"({letter}) {name}: {span(rows.rows)} rows, {repeats} repeats", loc="right")
