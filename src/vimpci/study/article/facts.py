"""Everything that the article's text and tables take from a run, as plain data."""

import math
import tomllib
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from vimpci.inference.halves import HalfSamples
from vimpci.study.article import claims, targets
from vimpci.study.article.evidence import Evidence, values_of
from vimpci.study.figures.shares import comparable
from vimpci.study.figures.words import ORIGINAL_N, condition_name, mechanism_name, span

Tables = Mapping[str, pd.DataFrame]
TABLES = (
    *("truth", "features", "replicates", "cells", "widths"),
    *("missingness", "benchmark", "methods", "scenarios"),
)
_CELL = ["n", "mechanism", "rate"]
_ORIGINAL = {
    "functions": 12,
    "level": 0.95,
    "n_trees": 250,
    "n_subsamples": 100,
    "truth_size": ORIGINAL_N,
}


def collect(tables: Tables, provenance: Mapping[str, Any], source: Path) -> dict[str, Any]:
    """The facts of a run. `source` is the article's folder, with its tests and side experiments."""
    evidence = Evidence(tables["replicates"], tables["benchmark"])
    labels = tables["methods"].set_index("method").label.to_dict()
    run = _run(tables, provenance)
    stated = claims.read_claims(source / "claims.toml")
    wanted = tomllib.loads((source / "numbers.toml").read_text(encoding="utf-8"))
    numbers = {
        name: evidence.measure(entry["measure"], entry["where"], entry.get("minus"))
        for name, entry in wanted.items()
    }
    return {
        "run": run,
        "labels": labels,
        "numbers": {name: found and found._asdict() for name, found in numbers.items()},
        "claims": claims.claims_table(stated, evidence, labels, run["faithful"]),
        "targets": targets.targets_table(tables, run["faithful"]),
        "rules": {
            "claim_replicates": claims.FEWEST_REPLICATES,
            "confidence": claims.CONFIDENCE,
            "target_replicates": targets.FEWEST_REPLICATES,
            "allowance": targets.CELL_ALLOWANCE,
        },
        "cells": _cells(tables),
        "truth": _truth(tables["truth"]),
        **_diagnosis(tables["features"]),
        "real_data": _real_data(tables["benchmark"]),
        "missingness": _missingness(tables["missingness"]),
        "inquiry": {path.stem: pd.read_csv(path) for path in sorted(source.glob("inquiry/*.csv"))},
    }


def plain(value: Any) -> Any:
    """`value` as JSON can hold it: tables become lists of rows, and NaN becomes None."""
    if isinstance(value, pd.DataFrame):
        value = value.to_dict("records")
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [plain(item) for item in value]
    value = value.item() if hasattr(value, "item") else value
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _run(tables: Tables, provenance: Mapping[str, Any]) -> dict[str, Any]:
    """The scale of the run, and whether it is `faithful`: the original's but for its size."""
    cells = tables["cells"].merge(tables["methods"])
    design, settings = cells[cells.scenario == "paper"], provenance["settings"]
    features = tables["features"][tables["features"].scenario == "paper"]
    incomplete = features[features.mechanism != "none"]
    counts = {
        **{family: rows.replicates for family, rows in design.groupby("family")},
        "extensions": cells.replicates[(cells.scenario != "paper") & (cells.family != "baseline")],
        "truth": tables["truth"].datasets[tables["truth"].scenario == "paper"],
        "real_data": tables["benchmark"].repeats,
    }
    setup = {
        "functions": features.function.nunique(),
        "level": provenance["level"],
        "n_trees": settings["forest"]["n_trees"],
        "n_subsamples": settings["variances"]["Jackknife"]["n_subsamples"],
        "truth_size": settings["simulation"]["truth_size"],
    }
    return {
        **{key: provenance[key] for key in ("scale", "seed", "date", "commit", "modified")},
        **setup,
        "faithful": setup == _ORIGINAL,
        "kept": provenance.get("kept", {}),
        "version": provenance["versions"]["vimpci"],
        "core_hours": provenance["core_hours"]["total"],
        "conditions": len(incomplete[["function", *_CELL]].drop_duplicates()),
        "replicates": {part: span(values) for part, values in counts.items() if len(values)},
        "sets": tables["methods"].set_index("method").sets.to_dict(),
        "halves": asdict(HalfSamples(**settings["variances"].get("HalfSamples", {}))),
    }


def _cells(tables: Tables) -> pd.DataFrame:
    """The moderate and high groups together, or the features in the formula, in every cell."""
    cells = tables["cells"][tables["cells"].group == "signal"].sort_values(
        ["mechanism", "rate", "n"]
    )
    names = [condition_name(*cell) for cell in cells[_CELL].itertuples(index=False)]
    return cells.assign(condition=names).merge(tables["scenarios"][["scenario", "label"]])


def _truth(truth: pd.DataFrame) -> list[dict[str, Any]]:
    """For each n, the quartiles of the truth over I(j), and its median over the truth at 250."""
    rows = comparable(truth).set_index(["function", "feature"])
    original = rows.truth[rows.n == ORIGINAL_N]
    return [
        {
            "n": n,
            "features": len(at_n),
            "of_population": at_n.ratio.quantile([0.25, 0.5, 0.75]).tolist(),
            "of_original": (at_n.truth / original).median() if len(original) else None,
        }
        for n, at_n in rows.groupby("n")
    ]


def _diagnosis(features: pd.DataFrame) -> dict[str, Any]:
    """Coverage with and without the bias, and the low tails that a mean hides."""
    rows = features.query("scenario == 'paper' and group != 'noise' and rate > 0")
    means = rows.groupby("method")[["coverage", "coverage_debiased"]].mean()
    worst = rows.query("method == 'missranger' and rate == 0.5")
    moderate = worst.query("mechanism == 'mar' and n >= 250 and group == 'moderate'")
    return {
        "debiased": means.to_dict("index"),
        "missranger": {
            "under_half_mar": (moderate.coverage_paper < 0.5).mean(),
            "near_zero_mcar": (worst.coverage_paper[worst.mechanism == "mcar"] < 0.2).mean(),
        },
    }


def _real_data(benchmark: pd.DataFrame) -> pd.DataFrame:
    """For each data set and method: the centres' mean distance, the mean length, and how many
    features' mean intervals hold the importance on complete data."""
    order = {name: place for place, name in enumerate(values_of({}, "dataset"))}
    rows = benchmark.assign(
        distance=benchmark["shift"].abs(), held=benchmark.std_lower * benchmark.std_upper <= 0
    )
    summary = rows.groupby(["dataset", "method"], as_index=False).agg(
        distance=("distance", "mean"),
        length=("std_length", "mean"),
        held=("held", "sum"),
        features=("held", "size"),
        repeats=("repeats", "min"),
    )
    return summary.sort_values("dataset", key=lambda names: names.map(order), kind="stable")


def _missingness(missingness: pd.DataFrame) -> dict[str, Any]:
    """The realised share of missing cells at each nominal rate, by mechanism."""
    rows = missingness[(missingness.scenario == "paper") & (missingness.mechanism != "none")]
    return {
        mechanism_name(mechanism): part.groupby("rate", as_index=False).realised_rate.mean()
        for mechanism, part in rows.groupby("mechanism")
    }
