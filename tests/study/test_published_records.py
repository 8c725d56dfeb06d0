"""The committed tables against the code at hand. `verify` does the same on a larger sample."""

from pathlib import Path

import pytest

from vimpci.errors import InputError
from vimpci.runtime.workers import SERIAL
from vimpci.study.publication.origins import origin_of
from vimpci.study.publication.publish import read_provenance, read_tables
from vimpci.study.publication.verify import verify_part

TABLES = Path(__file__).parents[2] / "paper/tables"
pytestmark = pytest.mark.slow


def of_a_few_conditions(part):
    origin = origin_of(read_provenance(TABLES), part)
    return origin | {"settings": origin["settings"] | {"size": [100], "rate": [0.3]}}


def test_the_papers_methods_give_their_committed_records():
    report = verify_part(of_a_few_conditions("simulation"), read_tables(TABLES)["records"], SERIAL)
    assert "of 6 methods" in report


def test_other_records_would_be_noticed():
    records = read_tables(TABLES)["records"]
    with pytest.raises(InputError, match=r"differ|far from"):
        verify_part(
            of_a_few_conditions("simulation"), records.assign(upper=2 * records["upper"]), SERIAL
        )
