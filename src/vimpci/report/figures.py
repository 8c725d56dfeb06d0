"""The pictures of a result."""

import io
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from functools import cache
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib import dates, font_manager
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from vimpci.report.outcome import Outcome
from vimpci.report.performance import headline, importance_name, metric_name, units, up_to
from vimpci.report.spelling import percent, shortened
from vimpci.report.summary import level_name, star_rule
from vimpci.tables.column import Column

TOP = 30
"""The number of features that a picture shows, unless told otherwise."""
MAX_PANELS = 12

_BLUE, _ORANGE, _GREY, _PALE = "#0b5d94", "#c75300", "#69737d", "#d5dbe1"
_WIDTH = 7.5  # inches
_MAX_STRIPES = 400
_MAX_BARS = 10
_LEGEND: dict[str, Any] = {"ncols": 2, "frameon": False, "fontsize": 9, "handletextpad": 0}
_CJK_FONTS = (
    "Noto Sans CJK JP",
    "Arial Unicode MS",
    "Microsoft YaHei",
    "Malgun Gothic",
    "WenQuanYi Micro Hei",
)


def plot(result: Outcome, ax: Axes | None, top: int) -> Axes:
    """Draw the intervals on `ax`, or on a new figure that pyplot shows."""
    from matplotlib import pyplot  # picks a window system, which saving a file does not need

    with _style():
        return draw_intervals(result, ax.figure if ax else pyplot.figure(), top, ax)


def render(draw: Callable[[Outcome, Figure], Any], result: Outcome, file_format: str) -> bytes:
    """One of the `draw_` pictures as the bytes of a file."""
    file = io.BytesIO()
    with _style(), warnings.catch_warnings():
        if file_format == "svg":  # its text is set by the viewer, in the viewer's fonts
            warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure = Figure()
        draw(result, figure)
        undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(file_format)
        figure.savefig(file, format=file_format, dpi=200, metadata=undated)
    return file.getvalue()


def draw_intervals(result: Outcome, figure: Any, top: int = TOP, ax: Axes | None = None) -> Axes:
    """The most important features, each as a dot on its interval. Returns the first panel."""
    table = result.table.iloc[:top]
    heading = f"{importance_name(result)} for {shortened(result.target)}{up_to(result)}"
    if len(table) < len(result.table):
        heading += f": the first {len(table):,} of {len(result.table):,} features"
    heading = f"{heading}\n{headline(result)}".rstrip()
    if ax is None and result.ordinary:
        _resize(figure, 2.1 + 0.27 * len(table))
        ax, beside = figure.subplots(1, 2, sharey=True)
        _draw_panel(ax, result, table, "Conditional: beyond the others")
        by_name = pd.Index(result.ordinary.table["feature"], tupleize_cols=False)
        same_rows = result.ordinary.table.iloc[by_name.get_indexer(table["feature"])]
        _draw_panel(beside, result.ordinary, same_rows, "Ordinary")
        figure.suptitle(heading.replace("Conditional i", "I", 1), parse_math=False)
        for panel in (ax, beside):
            panel.set_xlabel(_axis_label(result), fontsize="small", parse_math=False)
        keys = {line.get_label(): line for line in [*ax.lines[1:], *beside.lines[1:]]}
        figure.legend(handles=keys.values(), loc="outside lower center", **_LEGEND)
        return ax
    if ax is None:
        _resize(figure, 1.8 + 0.27 * len(table))
        ax = figure.add_subplot()
    _draw_panel(ax, result, table, heading, pad=22)
    ax.set_xlabel(_axis_label(result), parse_math=False)
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), borderpad=0, borderaxespad=0.3, **_LEGEND)
    return ax


def _axis_label(result: Outcome) -> str:
    level = level_name(result.settings.level)
    return f"Rise in {metric_name(result)}, with {level} interval\n({units(result)})"


def _draw_panel(ax: Axes, result: Outcome, table: pd.DataFrame, title: str, pad: int = 6) -> None:
    positions, starred = np.arange(len(table)), result.is_starred[table.index].to_numpy()
    ax.axvline(0, color="black", linewidth=0.8)
    for chosen, colour, face, label in (
        (starred, _BLUE, _BLUE, star_rule(result)),
        (~starred, _GREY, "white", "the others"),
    ):
        if chosen.any():
            part, heights = table[chosen], positions[chosen]
            ax.hlines(heights, part["lower"], part["upper"], color=colour, linewidth=2)
            ax.plot(part["importance"], heights, "o", color=colour, mfc=face, label=label)
    ax.set_yticks(positions, map(shortened, table["feature"]), parse_math=False, usetex=False)
    ax.set_ylim(len(table) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0)
    ax.grid(axis="x", color=_PALE, linewidth=0.6)
    ax.set_axisbelow(True)
    ax.spines[["left", "top", "right"]].set_visible(False)
    ax.set_title(title, loc="left", pad=pad, parse_math=False)


def draw_missing_pattern(result: Outcome, figure: Figure) -> None:
    """Where in the table the holes of the least complete features lie."""
    missing = result.encoded.dataset.missing
    columns = _least_complete(result)[:TOP]
    starts = np.linspace(0, len(missing), min(len(missing), _MAX_STRIPES) + 1).astype(int)
    counts = np.add.reduceat(missing[:, columns], starts[:-1], dtype=np.int64)
    _resize(figure, 0.75 + 0.27 * len(columns))
    ax = figure.add_subplot()
    ax.imshow(
        counts.T / np.diff(starts),
        cmap=LinearSegmentedColormap.from_list("missing", ["#edf0f3", _ORANGE]),
        vmin=0,
        vmax=1,
        aspect="auto",
        interpolation="none",
        extent=(0.5, len(missing) + 0.5, len(columns) - 0.5, -0.5),
    )
    for boundary in range(len(columns) - 1):
        ax.axhline(boundary + 0.5, color="white", linewidth=3)
    ax.set_yticks(range(len(columns)), [shortened(result.features[j]) for j in columns])
    shares = ax.secondary_yaxis("right")
    shares.set_yticks(range(len(columns)), [*map(percent, counts.sum(axis=0) / len(missing))])
    for side in (ax, shares):
        side.tick_params(axis="y", length=0)
        side.spines[:].set_visible(False)
    ax.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    ax.set_xlabel("Rows analysed, in the table's order")


def draw_imputed_values(result: Outcome, figure: Figure) -> None:
    """The distributions of observed and of imputed values, for the least complete features."""
    columns = _least_complete(result)[:MAX_PANELS]
    n_across = min(len(columns), 2 if len(columns) == 4 else 3)
    n_down = -(-len(columns) // n_across)
    _resize(figure, 0.4 + 1.9 * n_down)
    column_of_cell = np.nonzero(result.encoded.dataset.missing)[1]
    for panel, j in enumerate(columns, start=1):
        ax = figure.add_subplot(n_down, n_across, panel)
        feature = result.encoded.features[j]
        observed = feature.values[~np.isnan(feature.values)]
        imputed = result.cells[:, np.flatnonzero(column_of_cell == j)].ravel()
        imputed = imputed[imputed != dict(result.encoded.absent).get(feature.name)]
        if imputed.size:
            (_draw_levels if feature.levels else _draw_histograms)(ax, feature, observed, imputed)
        ax.set_title(shortened(feature.name, 24), loc="left", fontsize=10)
        ax.tick_params(labelsize=8)
        ax.spines[["top", "right"]].set_visible(False)
    figure.legend(*ax.get_legend_handles_labels(), loc="outside upper left", ncols=2, frameon=False)


def _draw_levels(ax: Axes, feature: Column, observed: np.ndarray, imputed: np.ndarray) -> None:
    observed, imputed = (
        np.bincount(feature.nearest_codes(codes), minlength=len(feature.levels)) / len(codes)
        for codes in (observed, imputed)
    )
    commonest = np.sort(np.argsort(-observed - imputed, kind="stable")[:_MAX_BARS])
    positions = np.arange(len(commonest))
    ax.barh(positions, observed[commonest], color=_PALE, label="observed")
    ax.barh(positions, imputed[commonest], height=0.3, color=_ORANGE, label="imputed")
    ax.set_yticks(positions, [shortened(feature.levels[code], 12) for code in commonest])
    ax.invert_yaxis()
    ax.locator_params(axis="x", nbins=4)
    ax.xaxis.set_major_formatter(_as_percent)


def _draw_histograms(ax: Axes, feature: Column, observed: np.ndarray, imputed: np.ndarray) -> None:
    # A few far values would squeeze all others into one bar, so the end bars take in the tails.
    ends = [np.quantile(v, [0.005, 0.995], method="nearest") for v in (observed, imputed)]
    observed, imputed = (v.clip(np.min(ends), np.max(ends)) for v in (observed, imputed))
    distinct = np.unique(np.concatenate([observed, imputed]))
    n_bins = min(20, len(distinct))
    # Whole steps get a bar each; otherwise half a step either side does no harm.
    margin = (distinct[-1] - distinct[0]) / max(1, len(distinct) - 1) / 2 or 0.5
    edges = np.linspace(distinct[0] - margin, distinct[-1] + margin, n_bins + 1)
    observed, imputed = (np.histogram(v, edges)[0] / len(v) for v in (observed, imputed))
    if feature.kind == "date":
        edges = dates.date2num(feature.decoded(edges)).clip(*dates.date2num([date.min, date.max]))
        ax.set_xlim(edges[0], edges[-1])  # 9999-12-31, for "still open", leaves no room for margins
        locator = dates.AutoDateLocator(minticks=2, maxticks=5)
        ax.xaxis.set(major_locator=locator, major_formatter=dates.ConciseDateFormatter(locator))
    else:
        ax.locator_params(axis="x", nbins=4)
    if feature.kind == "time":
        edges = edges / 3600
        ax.set_xlabel("hours", fontsize=8)
    ax.stairs(observed, edges, fill=True, color=_PALE, label="observed")
    ax.stairs(imputed, edges, color=_ORANGE, linewidth=1.5, label="imputed")
    ax.locator_params(axis="y", nbins=4, steps=[1, 2, 5, 10])
    ax.yaxis.set_major_formatter(_as_percent)


def _as_percent(share: float, _position: float) -> str:
    return f"{100 * share:.3g}%"


def _least_complete(result: Outcome) -> np.ndarray:
    """The columns that have holes, those with most first."""
    counts = result.encoded.dataset.missing.sum(axis=0)
    return np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]


def _resize(figure: Figure, height: float) -> None:
    figure.set_size_inches(_WIDTH, height)
    figure.set_layout_engine("constrained")


@contextmanager
def _style() -> Iterator[None]:
    settings: Any = {
        "font.family": ["sans-serif", *_installed_cjk_fonts()],
        "text.parse_math": False,  # a column may be called $x_1$
        "text.usetex": False,
        "axes.formatter.use_mathtext": False,
        "svg.fonttype": "none",
        "svg.hashsalt": "vimpci",
        "pdf.fonttype": 42,
    }
    with mpl.rc_context(settings):
        yield


@cache
def _installed_cjk_fonts() -> list[str]:
    installed = font_manager.get_font_names()
    return [name for name in _CJK_FONTS if name in installed]
