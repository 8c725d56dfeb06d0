"""The cells of a run: which methods meet which data, and how many times."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path

from vimpci.errors import InputError
from vimpci.study.batch import Settings
from vimpci.study.real_data import SOURCES, at_hand
from vimpci.study.summaries import RIVAL

PAPER, BENCHMARK = "paper", "benchmark"  # two scenarios; all others are extensions
COMPLETE, LISTWISE = "none", "listwise"  # in place of an imputer: no holes, or drop their rows
PARTS = ("simulation", "ours", "extensions", BENCHMARK)
FAMILY_PARTS = {  # for each count of replicates that a run reports, the part that it belongs to
    "paper": "simulation",
    "ours": "ours",
    "ablation": "ours",
    "baseline": "extensions",
    "extensions": "extensions",
}

_POPULATION = ("correlation", "mixed_types", "classes", "cluster_size")
_ESTIMAND = ("kind", "groups", "differences")
_CONDITION = ("size", "mechanism", "rate")


@dataclass(frozen=True)
class Cell:
    """Some functions (or one real data set) at one size, with one kind of holes or none."""

    scenario: str
    n: int
    functions: tuple[str, ...]
    source: str  # the folder of its complete data
    chunk: int
    mechanism: str = "none"
    rate: float = 0.0
    replicates: dict[str, int] = field(default_factory=dict)  # of each method that runs here
    population: Settings = field(default_factory=dict)
    estimand: Settings = field(default_factory=dict)

    @property
    def name(self) -> str:
        """Such as ``paper-n250/mar-0.3``."""
        condition = "complete" if self.mechanism == "none" else f"{self.mechanism}-{self.rate}"
        return f"{self.source}/{condition}"

    @property
    def key(self) -> Settings:
        """The columns that identify it in a table."""
        return {name: getattr(self, name) for name in ("scenario", "n", "mechanism", "rate")}


def cells(settings: Settings) -> list[Cell]:
    """Every cell that the settings ask for, in the order of the tables."""
    named = [*settings["scenario"], *[BENCHMARK] * bool(settings["dataset"])]
    narrowed = any(settings[key] for key in ("function", *_CONDITION))
    only = named or [PAPER] * narrowed
    found = [
        cell
        for cell in (*_simulation(settings), *_extensions(settings), *_benchmark(settings))
        if cell.replicates and cell.functions and (not only or cell.scenario in only)
    ]
    _check_found(found, settings)
    return found


def possible_cells(settings: Settings) -> list[Cell]:
    """The cells of a run that has every real data set, whichever this computer holds."""
    return cells(settings | {"benchmark": settings["benchmark"] | {"download": True}})


def part_of(scenario: str, family: str) -> str:
    """The part of the study that a family of methods in a scenario belongs to."""
    if scenario == PAPER:
        return "simulation" if family == "paper" else "ours"
    return BENCHMARK if scenario == BENCHMARK else "extensions"


def _simulation(settings: Settings) -> Iterator[Cell]:
    for cell in _grid(PAPER, settings["simulation"], settings):
        counts = {family: settings["replicates"][family] for family in ("paper", "ours")}
        condition = {"size": cell.n, "mechanism": cell.mechanism, "rate": cell.rate}
        if condition in settings["ablation"]:
            counts["ablation"] = settings["replicates"]["ablation"]
        yield _with_families(cell, counts, settings)


def _extensions(settings: Settings) -> Iterator[Cell]:
    suite = settings["extensions"]
    for name in settings["scenario"] or suite["only"] or suite["scenarios"]:
        if name != PAPER:
            for cell in _grid(name, suite["defaults"] | suite["scenarios"][name], settings):
                counts = dict.fromkeys(suite["methods"], settings["replicates"]["extensions"])
                yield _with_methods(cell, counts, settings)


def _benchmark(settings: Settings) -> Iterator[Cell]:
    study = settings["benchmark"]
    for name in settings["dataset"] or study["datasets"]:
        asked_for = study["download"] or name in settings["dataset"]
        if asked_for or at_hand(name, Path(settings["data_dir"])):
            dataset = study["datasets"][name]
            n = min(SOURCES[name].rows, dataset.get("rows", SOURCES[name].rows))
            complete = Cell(BENCHMARK, n, (name,), name, dataset["chunk"])
            counts = {family: dataset[family] for family in ("paper", "ours")}
            for cell in (complete, replace(complete, mechanism="mcar", rate=study["rate"])):
                yield _with_families(cell, counts, settings)


def _grid(name: str, scenario: Settings, settings: Settings) -> Iterator[Cell]:
    """For each size the complete data, then each mechanism at each rate."""
    functions, sizes, mechanisms, rates = (
        [value for value in scenario[f"{key}s"] if value in (settings[key] or [value])]
        for key in ("function", *_CONDITION)
    )
    # Functions that run alone get folders of their own, and leave a whole run's files alone.
    subset = [] if functions == scenario["functions"] else functions
    for n in sizes:
        complete = Cell(
            name,
            n,
            tuple(functions),
            "-".join([name, f"n{n}", *subset]),
            settings["chunk"],
            population={key: scenario[key] for key in _POPULATION if key in scenario},
            estimand={key: scenario[key] for key in _ESTIMAND if key in scenario},
        )
        yield complete
        for mechanism, rate in product(mechanisms, rates):
            yield replace(complete, mechanism=mechanism, rate=rate)


def _with_families(cell: Cell, counts: dict[str, int], settings: Settings) -> Cell:
    by_method = {name: counts.get(m["family"], 0) for name, m in settings["methods"].items()}
    if RIVAL in by_method and "ours" in settings["parts"]:  # each of our replicates needs its rival
        by_method[RIVAL] = max(by_method[RIVAL], counts["ours"])
    return _with_methods(cell, by_method, settings)


def _with_methods(cell: Cell, counts: dict[str, int], settings: Settings) -> Cell:
    """`cell` with those methods that suit its data and belong to a chosen part."""
    replicates = {
        name: counts[name]
        for name, method in settings["methods"].items()
        if counts.get(name)
        and name in (settings["method"] or [name])
        and (method["imputer"] == COMPLETE) == (cell.mechanism == "none")
        and part_of(cell.scenario, method["family"]) in settings["parts"]
    }
    return replace(cell, replicates=replicates)


def _check_found(found: list[Cell], settings: Settings) -> None:
    """Each value that narrows the run must occur in it, or a slip would pass unnoticed."""
    present: dict[str, set] = {
        "function": {name for cell in found for name in cell.functions},
        "size": {cell.n for cell in found},
        "mechanism": {cell.mechanism for cell in found},
        "rate": {cell.rate for cell in found},
        "scenario": {cell.scenario for cell in found},
        "dataset": {cell.source for cell in found},
        "method": {name for cell in found for name in cell.replicates},
    }
    absent = [f"{key}={v}" for key in present for v in settings[key] if v not in present[key]]
    if absent or not found:
        among = f"in the parts {', '.join(settings['parts'])} of the scale {settings['scale']}"
        raise InputError(
            f"There is no condition with {' and '.join(absent) or 'replicates'} {among}."
        )
