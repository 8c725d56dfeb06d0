import threading

import numba
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import stats

from vimpci.errors import InputError
from vimpci.runtime import draws, lanes
from vimpci.runtime.digest import sources
from vimpci.runtime.seeds import Seed
from vimpci.runtime.workers import Workers


@numba.njit
def draw_all(stream, table):
    draws.fill_uniform(stream, table, len(table))
    return [
        (draws.uniform(stream), draws.normal(stream), 1.0 * draws.below(stream, 7))
        for _ in range(5000)
    ]


def test_draws_have_their_laws():
    table = lanes.lane_table(300)
    uniform, normal, whole = np.transpose(draw_all(Seed(0).stream(), table))
    assert stats.kstest(table.ravel(), "uniform").pvalue > 1e-3
    assert stats.kstest(uniform, "uniform").pvalue > 1e-3
    assert stats.kstest(normal, "norm").pvalue > 1e-3
    assert stats.chisquare(np.bincount(whole.astype(int), minlength=7)).pvalue > 1e-3


def test_a_table_is_filled_from_the_words_that_single_draws_give():
    table, stream, same = lanes.lane_table(3), Seed(0).stream(), Seed(0).stream()
    numba.njit(lambda *given: draws.fill_uniform(given[0], given[1], 3))(stream, table)
    next_word = numba.njit(lambda stream: draws.bits(stream))
    words = [next_word(same) for _ in range(24)]
    assert_array_equal(table.reshape(24, 2) * 2**24, [(w % 2**24, w >> 40) for w in words])
    assert stream == same


def test_the_generator_is_splitmix64():
    first = numba.njit(lambda stream: draws.bits(stream))(np.zeros(1, np.uint64))
    assert first == 0xE220A8397B1DCDAF


@pytest.mark.parametrize("random_state", [-1, 1.5, "7"])
def test_a_seed_must_be_a_whole_number(random_state):
    with pytest.raises(InputError, match="whole number"):
        Seed.of(random_state)


@pytest.mark.parametrize("n_jobs", [1, 3])
def test_workers_keep_the_order_and_report_the_outer_progress(n_jobs):
    reports = []
    workers = Workers(n_jobs, lambda *report: reports.append(report))
    sums = workers.map(lambda n: sum(workers.map(abs, range(n), "inner")), range(20), "outer")
    assert list(sums) == [sum(range(n)) for n in range(20)]
    assert reports == [("outer", done, 20) for done in range(21)]


def test_a_failure_stops_the_tasks_under_way_and_the_workers_serve_again():
    workers, started = Workers(2), threading.Event()

    def task(number):
        if number == 0:
            started.wait()
            raise KeyboardInterrupt
        started.set()
        while True:
            workers.checkpoint()

    with pytest.raises(KeyboardInterrupt):
        list(workers.map(task, range(9)))
    assert list(workers.map(abs, [-1, -2])) == [1, 2]


def test_a_module_reaches_what_it_imports_and_nothing_else():
    names = {path.stem for path in sources("vimpci.inference.jackknife")}
    assert {"tiny", "cuts", "lanes", "rubin"} <= names
    assert not names & {"halves", "predict", "mice"}
