"""A check of a chain's imputed cells against their neighbours, and a repair if they fail it.

The copula knows monotone dependence only. Real tables also have curves, maps, cycles and repeated
rows, and importance is sensitive to them all: cells that ignore them lower it.
"""

import math

import numpy as np
from scipy.special import ndtri

from vimpci.imputers.bart_sampler.copula import regressions
from vimpci.imputers.bart_sampler.model import Sampler
from vimpci.imputers.bart_sampler.neighbours import Neighbours
from vimpci.imputers.bart_sampler.sweep import offer_cells, sweep
from vimpci.runtime.seeds import Seed
from vimpci.runtime.workers import Workers

_FALSE_ALARMS = 0.02  # of each of the two tests; a needless repair costs little but time
_N_REFITS = 10
_CLOSE = 0.1  # adjusting features with more unexplained variance would only spoil exact repeats
_REDRAWN = 0.8  # of the holes at a time; the rest are donors, as in a model of the completed table


def repaired(
    chain: Sampler, predictors: dict[int, np.ndarray], seed: Seed, n_sweeps: int, workers: Workers
) -> np.ndarray:
    """The chain's codes (feature, row), redrawn if they fail the check. This ends the chain."""
    if not predictors:
        return chain.codes()
    neighbours = Neighbours(chain.model, predictors, chain.codes(), seed)
    if _is_alarming(misfits(neighbours, workers)):
        repair = _Repair(chain, neighbours)
        for _ in range(n_sweeps):
            repair.sweep(workers)
    return neighbours.codes


def misfits(neighbours: Neighbours, workers: Workers) -> np.ndarray:
    """For each feature, by how many standard errors imputed cells resemble their neighbours less.

    Under a model that is right they do so as much as observed cells, and this is standard normal.
    """
    found = []
    for j, likeness in neighbours.likenesses(workers):
        holes = neighbours.model.holes[j]
        error = likeness.std() * math.sqrt(1 / holes.sum() + 1 / (~holes).sum())
        found.append((likeness[~holes].mean() - likeness[holes].mean()) / error if error else 0.0)
    return np.array(found)


def _is_alarming(z: np.ndarray) -> bool:
    """Whether one feature fits badly, or all of them somewhat."""
    worst, overall = z.max(), z.sum() / math.sqrt(z.size)
    return bool(worst > -ndtri(_FALSE_ALARMS / z.size) or overall > -ndtri(_FALSE_ALARMS))


class _Repair:
    """Goes on with a chain, in which neighbours now take the copula's place."""

    def __init__(self, chain: Sampler, neighbours: Neighbours) -> None:
        self.chain, self.model, self.neighbours = chain, chain.model, neighbours
        self.slopes, unexplained = regressions(chain.copula, chain.state.variances)
        self.closely_bound = set(np.flatnonzero(unexplained < _CLOSE))
        self.scores = [margin.mean_scores() for margin in self.model.margins]
        never = np.zeros_like(self.model.known.tied)
        self.without_copula = self.model.known._replace(tied=never, incomplete=never)

    def sweep(self, workers: Workers) -> None:
        """Redraw each feature's holes, then fit the target's model to them."""
        chain = self.chain
        for j in self.neighbours.predictors:
            workers.checkpoint()
            self._redraw(j)
        sweep(self.without_copula, chain.state, chain.trees, chain.copula, _N_REFITS, 1)

    def _redraw(self, j: int) -> None:
        """A Metropolis step: neighbours propose cells, and the target's likelihood accepts them."""
        model, state, line = self.model, self.chain.state, self.neighbours.codes[j]
        held_out = model.holes[j] & (self.neighbours.rng.random(model.n_rows) < _REDRAWN)
        rows, donors = np.flatnonzero(held_out), self.neighbours.donors(j, held_out)
        proposed = self._adjusted(j, rows, donors) if j in self.closely_bound else line[donors]
        moves = np.zeros_like(state.weights)
        moves[rows] = proposed - line[rows]
        state.inputs[-1] = state.inputs[j]
        state.inputs[-1, rows] = model.margins[j].positions[proposed]
        offer_cells(model.known, state, self.chain.trees, self.chain.levels, j, moves)
        line[rows] += moves[rows].astype(line.dtype)

    def _adjusted(self, j: int, rows: np.ndarray, donors: np.ndarray) -> np.ndarray:
        """The donors' codes, moved as the copula expects from where the two rows still differ.

        Without this, a close correlation would be only as close as a row is to its neighbours.
        """
        codes = self.neighbours.codes
        scores = self.scores[j][codes[j, donors]]
        for k in np.flatnonzero(self.slopes[j]):
            own, theirs = self.scores[k][codes[k, rows]], self.scores[k][codes[k, donors]]
            scores += self.slopes[j, k] * (own - theirs)
        return self.model.margins[j].codes_at(scores)
