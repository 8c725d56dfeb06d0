import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vimpci.report.spelling import number_format


def test_the_text_says_what_was_measured(wide):
    for words in (
        "classification; 40 rows, 70 features",
        "of the ensemble; baseline",
        "2 shuffles",
        "250 trees; 9 features per node; node size",
        "Brier score (squared probability)",
        f"Brier score {wide.oob_error:.4g} (guessing: ",
        "95%, default method; seed 1",
        "Not shown: 10 more features",
    ):
        assert words in str(wide)


def test_names_cannot_steer_the_terminal(hostile):
    assert all(line.isprintable() for line in str(hostile).split("\n"))
    assert r"a\x1b[2J\nb" in str(hostile)


def test_columns_line_up_under_wide_characters(hostile):
    table = str(hostile).split("\n\n")[2].replace("体重", "wide").split("\n")
    assert len(table) == 12
    assert len({len(line) for line in table}) == 1


@settings(derandomize=True, deadline=None)
@given(st.integers(-24, 24), st.floats(1e-4, 1), st.floats(-1, 1).filter(lambda x: abs(x) > 1e-9))
def test_numbers_keep_their_sign_and_size_at_any_scale(exponent, error, bound):
    scale = 10.0**exponent
    spell = number_format(np.array([scale, bound * scale]), np.array([error * scale]))
    text = spell(bound * scale)
    read = float(text.replace(",", "")) / scale
    assert len(text) <= 13
    assert np.sign(read) == np.sign(bound)
    assert read == pytest.approx(bound, abs=0.06 * error, rel=0.006)


def test_the_methods_cite_what_was_used_and_nothing_else(hostile, wide):
    assert "imputed 10 times by chained equations" in hostile.methods
    assert "Rubin, D. B." in hostile.methods
    assert "Chipman" not in hostile.methods
    assert "Rubin" not in wide.methods
    assert "shuffled twice" in wide.methods
    assert "seed 1." in wide.methods
