import operator

import numba
import numpy as np
import pytest
from numba.core.errors import TypingError
from numpy.testing import assert_array_equal

from vimpci.runtime import instructions, lanes
from vimpci.runtime.lanes import (
    add_pair,
    add_where,
    fractions,
    lane,
    lane_numbers,
    lane_sum,
    largest,
    load,
    load_pairs,
    look_up,
    lowest_bit,
    root,
    splat,
    store,
    take_flags,
    to_bits,
    where,
    word_numbers,
)


def table():
    """Two rows of numbers that agree in some lanes, then room for results."""
    numbers = lanes.lane_table(8)
    numbers[:2] = np.random.default_rng(0).normal(size=(2, 16)) * np.logspace(-3, 3, 16)
    numbers[1, ::5] = numbers[0, ::5]
    return numbers


def moving(numbers):
    store(numbers, 35, load(numbers, 7))
    store(numbers, 64, splat(0.1))
    store(numbers, 80, lane_numbers())
    store(numbers, 96, look_up(numbers, root(lane_numbers() * 60)))
    store(numbers, 112, root(lane_numbers()))
    return lane(load(numbers, 0), 13)


def pairing(numbers):
    add_pair(numbers, 5, 0.1, 2000)
    firsts, seconds = load_pairs(numbers, 1)
    store(numbers, 48, firsts)
    store(numbers, 64, seconds)


def choosing(numbers):
    a, b = load(numbers, 0), load(numbers, 16)
    mask = (a < b) & (lane_numbers() >= 3) | (a > 100)
    store(numbers, 32, where(mask, a, 0.1))
    store(numbers, 48, add_where(mask, a, b))
    return to_bits(mask), lowest_bit(to_bits(mask)), lowest_bit(-(2**63))


def folding(numbers):
    return largest(load(numbers, 0)), lane_sum(load(numbers, 0)), lane_sum(load(numbers, 9))


def flagging(numbers):
    flags = numbers.ravel() < 0
    flags[66:68] = True
    return take_flags(flags, 3), np.flatnonzero(flags)[-1], flags.sum()


def scrambling(numbers):
    words = (word_numbers() + np.uint64(7)) * np.uint64(0x9E3779B97F4A7C15)
    store(numbers, 32, fractions(words ^ (words >> np.uint64(29))))


USES = [moving, pairing, choosing, folding, flagging, scrambling]


@pytest.mark.slow
@pytest.mark.parametrize("use", USES)
def test_compiled_operations_give_the_bits_of_their_plain_twins(use):
    plain, compiled = table(), table()
    found = use(plain)
    assert numba.njit(use)(compiled) == found
    assert_array_equal(compiled, plain)
    assert found is not None or (plain != table()).any()


def test_every_instruction_is_held_against_its_twin():
    defined = vars(instructions).items()
    names = {name for name, value in defined if isinstance(value, instructions.Instruction)}
    assert names <= {name for use in USES for name in use.__code__.co_names}


@pytest.mark.parametrize(
    "name", ["add", "sub", "mul", "truediv", "iadd", "isub", "imul", "itruediv"]
)
def test_arithmetic_rounds_as_single_precision_does(name):
    operation, number = getattr(operator, name), np.float64(0.1)

    def use(numbers):
        a, b = load(numbers, 0), load(numbers, 16)
        store(numbers, 32, operation(a, b))
        store(numbers, 48, operation(a, number))
        store(numbers, 64, operation(number, a))

    (a, b), single = table()[:2], np.float32(number)
    expected = [operation(x.copy(), y) for x, y in [(a, b), (a, single), (single, a)]]
    for run in (use, numba.njit(use)):
        run(numbers := table())
        assert_array_equal(numbers[2:5], expected)


@pytest.mark.parametrize("name", ["lt", "le", "eq", "ge", "gt"])
def test_comparisons_are_numpys_and_false_for_nan(name):
    operation, numbers = getattr(operator, name), table()
    numbers[0, 2] = np.nan

    def use(numbers):
        a, b = load(numbers, 0), load(numbers, 16)
        return to_bits(operation(a, b)), to_bits(operation(numbers[0, 5], b))

    expected = [operation(a, numbers[1]) @ 2 ** np.arange(16) for a in (numbers[0], numbers[0, 5])]
    assert use(numbers) == numba.njit(use)(numbers) == tuple(expected)


@pytest.mark.parametrize("start", [-1, 113])
def test_plain_lanes_check_their_indices(start):
    with pytest.raises(IndexError):
        load(table(), start)


def test_lanes_come_only_from_contiguous_single_precision():
    for array in (np.zeros(32), np.zeros(32, np.float32)[::2]):
        with pytest.raises(TypingError):
            numba.njit(lambda array: largest(load(array, 0)))(array)


def test_a_table_of_lanes_starts_a_cache_line():
    assert all(lanes.lane_table(n_rows).ctypes.data % 64 == 0 for n_rows in range(1, 9))
