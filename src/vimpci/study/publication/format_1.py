"""Reads tables and provenance of stored format 1, which version 0.1.0 wrote, as today's.

Format 1 knew one reading, the plain one, and one truth. The original's methods therefore served
as our method's rivals too, and our method's rows stood in the original's scenarios.
"""

from collections.abc import Mapping

import pandas as pd

from vimpci.study.jobs.batch import Config
from vimpci.study.parts import BENCHMARK, OUR_BENCHMARK, OURS, PAPER, PARTS, USUAL_PRESETS, part_of
from vimpci.study.summaries import FORMAT

_RIVALS = ["mice", "mice_rubin", "mixgb_rubin", "complete"]
_DEFAULTS = {"Jackknife": {"n_subsamples": 100}, "HalfSamples": {"n_cuts": 40, "n_trees": 20}}
_BY_METHOD = ("features", "replicates", "cells", "lengths", "widths", "records", "benchmark")


def upgraded_tables(tables: Mapping[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """Any of a run's tables in today's format. That of `methods` tells which they have."""
    tables = dict(tables)
    if "methods" not in tables or "preset" in tables["methods"]:
        return tables
    methods = tables["methods"]
    tables["methods"] = methods.assign(preset=methods["variance"].map(USUAL_PRESETS))
    ours = set(methods["method"][methods["family"] != "paper"])
    if "benchmark" in tables:
        tables["benchmark"] = tables["benchmark"].assign(scenario=BENCHMARK)
    for name in tables.keys() & _BY_METHOD:
        tables[name] = _apart(tables[name], ours)
    if "truth" in tables:
        tables["truth"] = tables["truth"].assign(preset="paper")
    if "cells" in tables:
        _add_what_ours_shared(tables, tables["cells"].merge(tables["methods"]))
    if "costs" in tables:
        tables["costs"] = _costs(tables["costs"], methods.to_dict("records"))
    return tables


def upgraded_provenance(provenance: Config) -> Config:
    """A provenance of either format, in today's."""
    if "format" in provenance:
        return provenance
    settings, kept = provenance["settings"], provenance.get("kept", {})
    methods = {
        name: method | {"preset": USUAL_PRESETS[method["variance"]]}
        for name, method in settings["methods"].items()
    }
    costs = _costs(pd.DataFrame(provenance["stages"]), list(methods.values()))
    moved = round(costs["cpu_seconds"][costs["part"] == OUR_BENCHMARK].sum() / 3600, 4)
    hours = provenance["core_hours"] | {OUR_BENCHMARK: moved, "readings": 0.0}
    parts = [*settings["parts"], *[OUR_BENCHMARK] * bool(moved)]
    added = {"reading": [], "rivals": _RIVALS, "parts": [p for p in PARTS if p in parts]}
    if moved and BENCHMARK in kept:
        kept = kept | {OUR_BENCHMARK: kept[BENCHMARK]}
    return {"format": FORMAT, **provenance} | {
        "settings": settings | added | {"methods": methods},
        "variances": {k: v | settings["variances"].get(k, {}) for k, v in _DEFAULTS.items()},
        "core_hours": hours | {BENCHMARK: round(hours[BENCHMARK] - moved, 4)},
        "stages": costs.to_dict("records"),
        "kept": kept,
    }


def _apart(table: pd.DataFrame, ours: set[str]) -> pd.DataFrame:
    """Move our methods' rows to scenarios of their own, with copies of their rivals' rows."""
    renamed = table["scenario"].map({PAPER: OURS, BENCHMARK: OUR_BENCHMARK})
    moved = renamed.notna() & table["method"].isin(ours)
    copied = renamed.isin(renamed[moved]) & table["method"].isin(_RIVALS)
    return _in_order([table[~moved], table.assign(scenario=renamed)[moved | copied]])


def _add_what_ours_shared(tables: dict[str, pd.DataFrame], cells: pd.DataFrame) -> None:
    """Our scenario gets the original's holes and truths, and each preset in use the one truth."""
    for name in tables.keys() & {"truth", "missingness"} if OURS in set(cells["scenario"]) else ():
        table = tables[name]
        tables[name] = _in_order([table, table[table["scenario"] == PAPER].assign(scenario=OURS)])
    if "truth" in tables:
        truth, in_use = tables["truth"], cells["scenario"][cells["preset"] == "default"]
        copies = truth[truth["scenario"].isin(in_use)].assign(preset="default")
        tables["truth"] = _in_order([truth, copies])


def _costs(costs: pd.DataFrame, methods: list[Config]) -> pd.DataFrame:
    original = [method for method in methods if method["family"] == "paper"]
    works = ["", *(m["imputer"] + end for m in original for end in ("", f" {m['variance']}"))]
    ours = (costs["part"] == BENCHMARK) & ~costs["work"].fillna("").isin(works)
    moved = costs.assign(part=costs["part"].mask(ours, OUR_BENCHMARK))
    return moved.sort_values("part", kind="stable", ignore_index=True)


def _in_order(pieces: list[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(pieces).sort_values(
        "scenario",
        key=lambda names: names.map(lambda name: PARTS.index(part_of(name))),
        kind="stable",
        ignore_index=True,
    )
