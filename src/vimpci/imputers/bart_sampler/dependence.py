"""Whether a table's features may depend on each other at all.

If they do not, similar rows know nothing that the copula lacks, and its sets need no check.
"""

import math

import numpy as np

from vimpci.imputers.bart_sampler.model import Model
from vimpci.imputers.bart_sampler.neighbours import Neighbours, relatedness
from vimpci.runtime.seeds import Seed
from vimpci.runtime.workers import Workers

_CLEAR = 7  # standard errors; a weaker link is one whose loss the check could hardly see


def may_be_related(
    model: Model, predictors: dict[int, np.ndarray], seed: Seed, workers: Workers
) -> bool:
    """Whether values repeat, two features correlate, or similar rows can guess some feature."""
    has_ties = any(margin.counts.max() > 1 for margin in model.margins)  # as repeated rows leave
    if has_ties or relatedness(model).max() > _CLEAR:
        return True
    z = guesses(model, predictors, seed, workers)
    return bool(max(z.max(), z.sum() / math.sqrt(z.size)) > _CLEAR)


def guesses(
    model: Model, predictors: dict[int, np.ndarray], seed: Seed, workers: Workers
) -> np.ndarray:
    """For each feature, by how many standard errors observed cells resemble their neighbours."""
    rng, codes = seed.child("fill").rng(), model.codes.copy()
    for line, holes in zip(codes, model.holes, strict=True):
        line[holes] = rng.choice(line[~holes], holes.sum())
    found = []
    for j, likeness in Neighbours(model, predictors, codes, seed).likenesses(workers):
        observed = likeness[~model.holes[j]]
        error = observed.std() / math.sqrt(observed.size)
        found.append(observed.mean() / error if error else 0.0)
    return np.array(found)
