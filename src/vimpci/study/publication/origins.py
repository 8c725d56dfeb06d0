"""The run behind each part of a folder of tables, and the settings that the part depends on."""

from vimpci.study.jobs.batch import Config
from vimpci.study.jobs.design import NARROWING, Cell, possible_cells
from vimpci.study.parts import BENCHMARK, PAPER
from vimpci.study.reading import Reading

ORIGIN = ("scale", "seed", "date", "commit", "modified", "versions", "computers", "variances")


def origin_of(provenance: Config, part: str) -> Config:
    """The `ORIGIN` and `settings` of a part. A kept one lists how it differs from the last run."""
    own = provenance.get("kept", {}).get(part, {})
    settings = provenance["settings"] | own.get("settings", {}) | {"parts": [part]}
    return {key: own.get(key, provenance[key]) for key in ORIGIN} | {"settings": settings}


def differences(own: Config, others: Config) -> list[str]:
    """The shared settings that the part of an origin depends on, and that `others` have changed.

    Counts of replicates are free, and so are sections that only this part reads.
    """
    design = possible_cells(own)
    found, expected = (_depended_on(settings, design) for settings in (own, others))
    return [name for name in found if found[name] != expected[name]]


def _depended_on(settings: Config, design: list[Cell]) -> Config:
    found = {key: settings[key] for key in ("seed", "level", "forest", *NARROWING)}
    for cell in design:
        if cell.basis == PAPER:
            found["simulation"] = _unlabelled(settings["simulation"])
        if cell.scenario in (PAPER, BENCHMARK):
            felt = Reading.of(settings["reading"]).felt_in(cell.functions[0], cell.mechanism)
            found["reading"] = found.get("reading", set()) | felt
        for name in cell.replicates:
            method = _unlabelled(settings["methods"].get(name, {}))
            options = {
                kind: settings[f"{kind}s"].get(method.get(kind), {})
                for kind in ("imputer", "variance")
            }
            found[f"methods.{name}"] = method | {"options": options}
    return found


def _unlabelled(section: Config) -> Config:
    return {key: value for key, value in section.items() if key != "label"}
