"""Compiles the Typst source with a run's facts and figures, the same bytes each time."""

import json
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from shutil import copyfile
from tempfile import TemporaryDirectory
from typing import Any

import typst

from vimpci.study.article.facts import plain
from vimpci.study.figures.catalogue import FIGURES


def read_readings(path: Path) -> list[list[str]]:
    """The cells of the last table in a Markdown page, its header first."""
    blocks = path.read_text(encoding="utf-8").split("\n\n")
    table = [block for block in blocks if block.startswith("| ")][-1]
    lines = [line for line in table.splitlines() if line.startswith("| ")]
    return [[cell.strip() for cell in line.strip("|").split("|")] for line in lines]


def typeset(facts: Mapping[str, Any], source: Path, readings: Path, figures: Path) -> bytes:
    """The PDF of ``source/main.typ``, which finds ``facts.json`` and the figures beside it."""
    day = datetime.fromisoformat(facts["run"]["date"]).replace(tzinfo=UTC)
    # Typst reads nothing outside one folder, and the source's may be read-only.
    with TemporaryDirectory() as name:
        root = Path(name)
        for pattern in ("*.typ", "*.bib", "captions.toml"):
            for path in source.glob(pattern):
                copyfile(path, root / path.name)
        for figure in FIGURES:
            copyfile(figures / f"{figure}.pdf", root / f"{figure}.pdf")
        data = plain({**facts, "readings": read_readings(readings)})
        (root / "facts.json").write_text(json.dumps(data), encoding="utf-8")
        return typst.compile(root / "main.typ", ignore_system_fonts=True, timestamp=day)
