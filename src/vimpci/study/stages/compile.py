"""Fills the kernels' cache once, so that jobs that start together don't each compile."""

from dataclasses import replace

import numpy as np

from vimpci.forest.settings import FORESTS
from vimpci.imputers.registry import find_imputer
from vimpci.inference.estimates import estimate
from vimpci.runtime.seeds import Seed
from vimpci.study.amputation import mcar
from vimpci.study.jobs.batch import Arrays, Config, Inputs
from vimpci.study.jobs.variances import make_variance
from vimpci.study.parts import USUAL_PRESETS
from vimpci.study.population import Population


def compile(inputs: Inputs, *, imputers: list[str], variances: list[Config]) -> Arrays:
    """Run every imputer and variance method on two small tables, which need different kernels."""
    seed = Seed(0)
    for mixed_types in (False, True):
        data = Population("f1", mixed_types=mixed_types).draw(100, seed.rng())
        with_holes = replace(data, X=np.where(mcar(data, 0.1, seed.rng()), np.nan, data.X))
        for name in imputers:
            find_imputer(name)(with_holes, seed, 1)
        for variance in variances:
            forest = FORESTS[USUAL_PRESETS[variance["name"]]]
            estimate(data, np.empty((1, 0)), seed, make_variance(**variance), forest)
    return {}
