"""A result as HTML: a table for notebooks, and a self-contained page."""

import base64
from collections import Counter
from importlib.metadata import version
from typing import Any

import jinja2
import numpy as np

from vimpci.report.columns import HEADINGS, column_rows
from vimpci.report.methods import methods
from vimpci.report.outcome import Outcome
from vimpci.report.performance import headline
from vimpci.report.spelling import percent
from vimpci.report.summary import facts, headings, legend, rows, title
from vimpci.wording import counted, listed, printable

_NOTEBOOK_ROWS = 30
_MAX_PATTERNS = 6
_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("vimpci.report"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def as_notebook_html(result: Outcome) -> str:
    """The facts, the table's first rows and the notes."""
    return _TEMPLATES.get_template("notebook.html").render(_summary(result, _NOTEBOOK_ROWS))


def as_page(result: Outcome) -> str:
    """The whole report, which loads nothing from elsewhere."""
    from vimpci.report import figures  # notebooks' tables do without matplotlib

    drawings: dict[str, Any] = {"intervals": figures.draw_intervals}
    if result.n_missing:
        drawings |= {"pattern": figures.draw_missing_pattern, "values": figures.draw_imputed_values}
    pictures = {
        name: base64.b64encode(figures.render(draw, result, "svg")).decode()
        for name, draw in drawings.items()
    }
    missing = result.encoded.dataset.missing
    paragraph, references = methods(result)
    return _TEMPLATES.get_template("page.html").render(
        _summary(result, None),
        pictures=pictures,
        headline=headline(result),
        n_starred=len(result.starred),
        corrected=result.settings.corrected,
        conditional=result.settings.conditional,
        incomplete_rows=counted(int(missing.any(axis=1).sum()), "row"),
        n_incomplete_features=int(missing.any(axis=0).sum()),
        max_stripes=figures.TOP,
        max_panels=figures.MAX_PANELS,
        patterns=_commonest_patterns(result),
        column_headings=HEADINGS,
        columns=column_rows(result.encoded),
        methods=paragraph,
        references=references,
        version=version("vimpci"),
    )


def _summary(result: Outcome, limit: int | None) -> dict[str, Any]:
    return {
        "title": title(result),
        "facts": facts(result),
        "headings": headings(result),
        "rows": rows(result, limit),
        "ordinary_rows": rows(result.ordinary, limit) if result.ordinary else [],
        "legend": legend(result, limit),
        "notes": [printable(note) for note in result.notes],
    }


def _commonest_patterns(result: Outcome) -> list[tuple[str, str, str]]:
    """Sets of features that are missing together, each with its count and share of rows."""
    packed = np.packbits(result.encoded.dataset.missing, axis=1)
    patterns = []
    for bits, count in Counter(map(bytes, packed)).most_common(_MAX_PATTERNS):
        columns = np.flatnonzero(np.unpackbits(np.frombuffer(bits, np.uint8)))
        names = listed(printable(result.features[j]) for j in columns)
        patterns.append((names, f"{count:,}", percent(count / result.n_rows)))
    return patterns
