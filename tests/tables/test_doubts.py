from datetime import timedelta

import numpy as np
import pandas as pd
import pytest

from vimpci import InputError
from vimpci.tables.cells import as_text
from vimpci.tables.encode import encode


@pytest.fixture
def data():
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {"who": [f"#{i}" for i in range(40)], "x": rng.random(40), "y": rng.random(40)}
    )


@pytest.mark.parametrize("labels", [["Mean", "Std Dev"], ["Mean", "SD", "N"], ["Mean", "Spread"]])
def test_a_block_of_statistics_below_the_data_is_asked_about(data, labels):
    data.loc[40 - len(labels) :, "who"] = labels
    with pytest.raises(InputError, match=f"summaries of others: row {40 - len(labels)}"):
        encode(data, "y")


def test_codes_that_differ_by_a_leading_zero_are_asked_about(data):
    with pytest.raises(InputError, match=r"'38.9'.*'038.9'.* are the same number"):
        encode(data.assign(x=["038.9", "38.9", "250.1", "401.9"] * 10), "y")


def test_a_date_may_have_its_time_after_a_colon(data):
    moments = [f"{day + 1:02}JAN2007:10:00:00" for day in range(20)] * 2
    assert encode(data.assign(x=moments), "y").features[0].kind == "date"


@pytest.mark.parametrize("cells", [["883", "1.032", "440.849"], ["45", "1.032", "7.849"]])
def test_points_that_could_group_thousands_are_asked_about(data, cells):
    data["x"] = np.resize(cells, 40)
    with pytest.raises(InputError, match="decimals or thousands"):
        encode(data, "y")
    assert encode(data, "y", decimal=",").dataset.X[1, 0] == 1032


def test_one_word_among_a_few_amounts_is_asked_about():
    cells = ["unknown", *np.resize([f"{5 * i}%" for i in range(21)], 99)]
    with pytest.raises(InputError, match=r"'unknown'.* cannot be read as numbers"):
        encode({"x": np.arange(100) / 7, "y": cells}, "y")


def test_a_unit_may_be_singular(data):
    cells = np.resize(["1 day", "2 days", "10 days", "3 days"], 40)
    assert encode(data.assign(x=cells), "y").dataset.X[:4, 0].tolist() == [1, 2, 10, 3]


@pytest.mark.parametrize("spelt", [lambda span: span, as_text])
def test_a_duration_may_last_years(data, spelt):
    spans = pd.Series([spelt(timedelta(days=77 * i)) for i in range(40)], dtype=object)
    assert encode(data.assign(x=spans), "y").dataset.X[-1, 0] == 39 * 77 * 86400


def test_a_few_codes_with_a_number_in_them_are_levels(data):
    cells = np.resize(["2WD", "4WD"] * 4 + ["AWD"], 40)
    assert encode(data.assign(x=cells), "y").features[0].levels == ("2WD", "4WD", "AWD")
