"""Sixteen float32 numbers handled as one, for loops too short for the compiler to vectorise.

A tree node has some ten rows and ten thresholds. Lanes let a kernel score all thresholds with one
instruction, and each lane rounds exactly as a plain float32 would. Kernels use ``+ - * /`` and
comparisons (a plain number stands for itself in every lane), ``&`` and ``|`` on the resulting
masks, and the functions below.

Each function is written in plain NumPy. That runs under ``NUMBA_DISABLE_JIT=1``, and checks its
indices. Compiled kernels run its twin in `vimpci.runtime.instructions`, which does not.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from vimpci.runtime import instructions

WIDTH = instructions.WIDTH
FLAGS_AT_ONCE = instructions.FLAGS_AT_ONCE
PAIR_STARTS = instructions.PAIR_STARTS


def lane_table(n_rows: int) -> np.ndarray:
    """Zeros of shape (n_rows, 16), each row within one cache line, which halves a load's cost."""
    room = np.zeros((n_rows + 1) * WIDTH, np.float32)
    start = -room.ctypes.data // room.itemsize % WIDTH
    return room[start : start + n_rows * WIDTH].reshape(n_rows, WIDTH)


def _numbers(operand: Any) -> Any:
    return operand.numbers if isinstance(operand, PlainLanes) else np.float32(operand)


def _arithmetic(operation: np.ufunc) -> tuple[Callable[..., Any], Callable[..., Any]]:
    """The methods for lanes on the left of an operator, and on its right."""
    return (
        lambda lanes, other: PlainLanes(operation(lanes.numbers, _numbers(other))),
        lambda lanes, other: PlainLanes(operation(_numbers(other), lanes.numbers)),
    )


def _comparison(operation: np.ufunc) -> Any:
    return lambda lanes, other: operation(lanes.numbers, _numbers(other))


class PlainLanes:
    """Lanes outside compiled code. Unlike an array, they never change and never widen."""

    __array_ufunc__ = None  # makes NumPy's numbers leave the operation to us

    def __init__(self, numbers: np.ndarray) -> None:
        self.numbers = numbers

    def __repr__(self) -> str:
        return f"PlainLanes({self.numbers})"

    __add__, __radd__ = _arithmetic(np.add)
    __sub__, __rsub__ = _arithmetic(np.subtract)
    __mul__, __rmul__ = _arithmetic(np.multiply)
    __truediv__, __rtruediv__ = _arithmetic(np.divide)
    __lt__, __le__ = _comparison(np.less), _comparison(np.less_equal)
    __gt__, __ge__ = _comparison(np.greater), _comparison(np.greater_equal)
    __eq__ = _comparison(np.equal)


def _stretch(array: np.ndarray, start: int, length: int) -> np.ndarray:
    if not 0 <= int(start) <= array.size - length:
        raise IndexError(f"{length} numbers from {start} on are not within {array.size}.")
    return array.ravel()[int(start) : int(start) + length]


@instructions.load.compiles
def load(array: np.ndarray, start: int) -> PlainLanes:
    """``array.flat[start : start + 16]``."""
    return PlainLanes(_stretch(array, start, WIDTH).copy())


@instructions.store.compiles
def store(array: np.ndarray, start: int, lanes: PlainLanes) -> None:
    """``array.flat[start : start + 16] = lanes``."""
    _stretch(array, start, WIDTH)[:] = _numbers(lanes)


@instructions.add_pair.compiles
def add_pair(array: np.ndarray, start: int, first: float, second: float) -> None:
    """``array.flat[start : start + 2] += first, second``, as one operation."""
    _stretch(array, start, 2)[:] += np.array([first, second], np.float32)


@instructions.load_pairs.compiles
def load_pairs(array: np.ndarray, start: int) -> tuple[PlainLanes, PlainLanes]:
    """The first and the second numbers of the sixteen pairs at `start` plus `PAIR_STARTS`."""
    pairs = _stretch(array, start, 2 * WIDTH)
    return PlainLanes(pairs.take(PAIR_STARTS)), PlainLanes(pairs[1:].take(PAIR_STARTS))


@instructions.splat.compiles
def splat(number: float) -> PlainLanes:
    """`number` in every lane."""
    return PlainLanes(np.full(WIDTH, _numbers(number)))


@instructions.lane_numbers.compiles
def lane_numbers() -> PlainLanes:
    """0, 1, ..., 15."""
    return PlainLanes(np.arange(WIDTH, dtype=np.float32))


@instructions.where.compiles
def where(mask: np.ndarray, chosen: Any, otherwise: Any) -> PlainLanes:
    """Like `numpy.where`."""
    return PlainLanes(np.where(mask, _numbers(chosen), _numbers(otherwise)))


@instructions.add_where.compiles
def add_where(mask: np.ndarray, sums: Any, amount: Any) -> PlainLanes:
    """Add `amount` in the lanes of `mask`, sooner than `where` can. No sum may be minus zero."""
    return where(mask, sums + amount, sums)


@instructions.root.compiles
def root(lanes: PlainLanes) -> PlainLanes:
    """The square root of each lane."""
    return PlainLanes(np.sqrt(lanes.numbers))


@instructions.look_up.compiles
def look_up(array: np.ndarray, places: PlainLanes) -> PlainLanes:
    """``array.flat[int(place)]`` for each lane of `places`."""
    return PlainLanes(np.concatenate([_stretch(array, place, 1) for place in places.numbers]))


@instructions.lane.compiles
def lane(lanes: PlainLanes, index: int) -> np.float32:
    """The number in one lane."""
    return _stretch(lanes.numbers, index, 1)[0]


@instructions.largest.compiles
def largest(lanes: PlainLanes) -> np.float32:
    """The largest number in any lane; none may be NaN."""
    return lanes.numbers.max()


@instructions.lane_sum.compiles
def lane_sum(lanes: PlainLanes) -> np.float32:
    """The sum of all lanes, found by adding halves, then quarters, and so on."""
    sums = lanes.numbers
    for half in (8, 4, 2, 1):
        sums = sums[:half] + sums[half:]
    return sums[0]


@instructions.to_bits.compiles
def to_bits(mask: np.ndarray) -> int:
    """The mask as a whole number, with lane 0 in the lowest bit."""
    return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")


@instructions.take_flags.compiles
def take_flags(flags: np.ndarray, start: int) -> np.int64:
    """The 64 booleans from ``flags[start]`` on as the bits of a whole number. Clears them."""
    taken = _stretch(flags, start, FLAGS_AT_ONCE)
    word, taken[:] = np.uint64(to_bits(taken)), False
    return word.view(np.int64)


@instructions.lowest_bit.compiles
def lowest_bit(word: int) -> int:
    """The position of the lowest set bit of a whole number other than zero."""
    return (int(word) & -int(word)).bit_length() - 1


@instructions.word_numbers.compiles
def word_numbers() -> np.ndarray:
    """0, 1, ..., 7 as 64-bit words, on which kernels can use ``+ * ^ >>``."""
    return np.arange(WIDTH // 2, dtype=np.uint64)


@instructions.fractions.compiles
def fractions(words: np.ndarray) -> PlainLanes:
    """Two numbers in [0, 1) from each of eight words: its lowest 24 bits, then its highest."""
    whole = np.column_stack([words & 0xFFFFFF, words >> 40]).ravel()
    return PlainLanes(whole.astype(np.float32) * np.float32(2.0**-24))
