"""Random numbers for kernels: SplitMix64 (Steele, Lea & Flood, 2014) on a one-word array."""

import math
from typing import Any

import numpy as np

from vimpci.runtime.jit import inline, step
from vimpci.runtime.lanes import WIDTH, fractions, store, word_numbers

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@inline
def _mix(word: Any) -> Any:
    """Scramble one word, or a vector of them."""
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return word ^ (word >> np.uint64(31))


@inline
def restart(stream: np.ndarray, key: np.uint64, index: int) -> None:
    """Make `stream` the `index`-th of the family `key`, whatever was drawn before."""
    stream[0] = _mix(key + _GOLDEN * np.uint64(index))


@inline
def bits(stream: np.ndarray) -> np.uint64:
    """64 random bits."""
    stream[0] += _GOLDEN
    return _mix(stream[0])


@inline
def below(stream: np.ndarray, bound: int) -> np.uint64:
    """A whole number in [0, bound), uniform to within bound / 2**32."""
    return ((bits(stream) >> np.uint64(32)) * np.uint64(bound)) >> np.uint64(32)


@inline
def uniform(stream: np.ndarray) -> float:
    """A number strictly between 0 and 1."""
    return (np.int64(bits(stream) >> np.uint64(12)) + 0.5) * 2.0**-52


@inline
def normal(stream: np.ndarray) -> float:
    """A standard normal number, by Marsaglia's polar method."""
    while True:
        a, b = 2 * uniform(stream) - 1, 2 * uniform(stream) - 1
        radius = a * a + b * b
        if radius < 1:
            return a * math.sqrt(-2 * math.log(radius) / radius)


@inline
def take(stream: np.ndarray, pool: np.ndarray, taken: int, size: int) -> int:
    """Draw without replacement: move one of ``pool[taken:size]`` to ``pool[taken]``."""
    here = np.uint64(taken)
    there = here + below(stream, size - taken)
    drawn = pool[there]
    pool[there] = pool[here]
    pool[here] = drawn
    return drawn


@step
def fill_uniform(stream: np.ndarray, table: np.ndarray, n_rows: int) -> None:
    """Fill the first rows of a table of lanes with numbers in [0, 1), two from each 64 bits."""
    states = stream[0] + _GOLDEN * (word_numbers() + np.uint64(1))
    per_row = _GOLDEN * np.uint64(WIDTH // 2)
    for row in range(n_rows):
        store(table, row * WIDTH, fractions(_mix(states)))
        states = states + per_row
    stream[0] += per_row * np.uint64(n_rows)
