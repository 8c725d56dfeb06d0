"""Replaces some parts of the published tables with those of a run, and keeps the other parts."""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from vimpci.errors import InputError
from vimpci.study.batch import Settings
from vimpci.study.design import BENCHMARK, FAMILY_PARTS, PARTS, part_of, possible_cells
from vimpci.study.files import checksum
from vimpci.study.publish import publish, read_provenance
from vimpci.study.summaries import FILES, PROVENANCE_FILE, read_summary, write_summary

_OWN_SETTINGS = {"ablation": "ours", "extensions": "extensions", "benchmark": BENCHMARK}
_OWN_COUNTS = FAMILY_PARTS | {"extensions_truth": "extensions"}
_FREE_SETTINGS = {"scale", "chunk", "parts", "replicates", *_OWN_SETTINGS}
_WHOLE_TABLES = {"methods": "simulation", "scenarios": "extensions", "benchmark": BENCHMARK}


def amend(tables: Path, published: Path) -> None:
    """Give `published` the rows of the parts that the run behind the folder `tables` computed."""
    new, old = read_provenance(tables), read_provenance(published / "tables")
    _check_fit(new["settings"], old["settings"])
    kept = [part for part in old["settings"]["parts"] if part not in new["settings"]["parts"]]
    record = _joint_record(new, old, kept)
    design = _design(record["settings"])
    with TemporaryDirectory() as name:
        folder = Path(name)
        for table, file in FILES.items():
            fresh, earlier = read_summary(tables / file), read_summary(published / "tables" / file)
            write_summary(_joint_table(table, fresh, earlier, design, kept), folder / file)
        record["stages"] = read_summary(folder / FILES["costs"]).fillna("").to_dict("records")
        record["checksums"] = {file: checksum(folder / file) for file in new["checksums"]}
        write_summary(record, folder / PROVENANCE_FILE)
        publish(folder, published, [])


def _check_fit(new: Settings, old: Settings) -> None:
    differing = [key for key in new if key not in _FREE_SETTINGS and new[key] != old.get(key)]
    differing += ["replicates.truth"] * (new["replicates"]["truth"] != old["replicates"]["truth"])
    if differing:
        raise InputError(f"The published run had other settings for {', '.join(differing)}.")
    if "ours" in new["parts"] and "simulation" not in new["parts"]:
        raise InputError("The part ours needs the part simulation, with which it is compared.")


def _joint_record(new: Settings, old: Settings, kept: list[str]) -> Settings:
    """The provenance of the new run, but for what belongs to the parts that are kept."""

    def joint(fresh: Settings, earlier: Settings, owners: dict[str, str]) -> Settings:
        return {key: (earlier if owners.get(key) in kept else fresh)[key] for key in fresh}

    settings = joint(new["settings"], old["settings"], _OWN_SETTINGS)
    settings["replicates"] = joint(
        settings["replicates"], old["settings"]["replicates"], _OWN_COUNTS
    )
    settings["parts"] = [part for part in PARTS if part in (*settings["parts"], *kept)]
    hours = joint(new["core_hours"], old["core_hours"], {part: part for part in PARTS})
    hours["total"] = round(hours["total"] + sum(hours[part] for part in kept), 4)
    origin = {key: old[key] for key in ("date", "commit", "modified", "versions")}
    return new | {
        "replicates": joint(
            new["replicates"], old["replicates"], FAMILY_PARTS | {"truth": "simulation"}
        ),
        "computers": sorted({*new["computers"], *(old["computers"] if kept else [])}),
        "core_hours": hours,
        "settings": settings,
        "kept": {part: old.get("kept", {}).get(part, origin) for part in kept},
    }


def _design(settings: Settings) -> pd.DataFrame:
    """Each cell and method with its part, in the order of a whole run's tables."""
    return pd.DataFrame(
        cell.key
        | {"method": name, "part": part_of(cell.scenario, settings["methods"][name]["family"])}
        for cell in possible_cells(settings)
        for name in cell.replicates
    )


def _joint_table(
    name: str, new: pd.DataFrame, old: pd.DataFrame, design: pd.DataFrame, kept: list[str]
) -> pd.DataFrame:
    if name in _WHOLE_TABLES:
        return old if _WHOLE_TABLES[name] in kept else new
    if name == "costs":
        return pd.concat([new, old[old["part"].isin(kept)]]).sort_values("part", kind="stable")
    keys = [key for key in design if key in new] if "method" in new else ["scenario"]
    places = design.drop_duplicates(keys)[[*keys, "part"]].reset_index(names="place")
    is_kept = places["part"].isin(kept)
    sources = [(places[is_kept], old), (places[~is_kept], new)]
    rows = pd.concat(wanted.merge(table) for wanted, table in sources if len(wanted) and len(table))
    return rows.sort_values("place", kind="stable")[new.columns]


def main() -> None:
    """The command behind the rule `amend`."""
    parser = argparse.ArgumentParser("python -m vimpci.study.amend", description=__doc__)
    parser.add_argument("tables", type=Path, help="the run's folder of tables")
    parser.add_argument("published", type=Path, help="the folder that is committed")
    try:
        amend(**vars(parser.parse_args()))
    except (InputError, OSError) as error:
        sys.exit(f"Not amended: {error}")


if __name__ == "__main__":
    main()
