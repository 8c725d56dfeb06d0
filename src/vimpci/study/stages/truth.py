"""The ground truth's raw material: importances on many complete data sets."""

from vimpci.forest.importance import importance
from vimpci.forest.settings import ForestSettings
from vimpci.study.batch import Arrays, Batch, Inputs, Settings
from vimpci.study.estimand import Estimand
from vimpci.study.models import N_FEATURES
from vimpci.study.population import Population


def truth(
    inputs: Inputs,
    *,
    batch: Settings,
    population: Settings,
    estimand: Settings,
    forest: Settings,
    preset: str = "paper",
) -> Arrays:
    """For each function, importances of shape (data sets, terms). No replicate shares the data.

    `preset` names the importance and forest, as in `importance`; both presets measure the same.
    """
    datasets, asked = Batch(**batch), Estimand(**estimand)
    populations = {name: Population(name, **population) for name in datasets.functions}
    grown, measure = ForestSettings(**forest), asked.measure(N_FEATURES)
    found = []
    for function, seed in datasets.seeds("truth"):
        data = populations[function].draw(datasets.n, seed.child("data").rng())
        values = importance(data, seed.child("forest"), grown, measure).values
        found.append([values[a] - values[b] for a, b in asked.pairs] or values)
    return dict(zip(datasets.functions, datasets.stack(found).swapaxes(0, 1), strict=True))
