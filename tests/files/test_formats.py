import bz2
import gzip
import io
import lzma
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest
from numpy.testing import assert_array_equal

from vimpci.errors import InputError
from vimpci.files import formats
from vimpci.files.read import read_table
from vimpci.tables import limits
from vimpci.tables.encode import encode

# These hold CLEAN, as written by odfpy, xlwt and ReadStat. In SAS, `group` is 1 and 2 with a
# catalog of labels, and the gap is the special missing value .A.
FIXTURES = Path(__file__).parents[1] / "fixtures/formats"
CLEAN = pd.DataFrame(
    {
        "dose": [1.5, np.nan, 2.25, 4],
        "group": ["control", "treated", "treated", "control"],
        "site": ["north", "east", "east", "north"],
        "day": pd.date_range("2024-01-01", periods=4),
    }
)
CSV = CLEAN.to_csv(index=False).encode()
CODED = CLEAN.assign(group=[1, 2, 2, 1])
LABELS = {"group": {1: "control", 2: "treated"}}


def zipped(**members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


PACKERS = {
    "gzip": gzip.compress,
    "bzip2": bz2.compress,
    "xz": lzma.compress,
    "Zstandard": lambda raw: pa.compress(raw, "zstd", asbytes=True),
    "zip": lambda raw: zipped(table=raw),
}
WRITERS = {
    "Excel": lambda path: CLEAN.to_excel(path, index=False, engine="xlsxwriter"),
    "Parquet": CLEAN.to_parquet,
    "Feather": CLEAN.to_feather,
    "SPSS": lambda path: pyreadstat.write_sav(
        CODED.fillna(-9), path, variable_value_labels=LABELS, missing_ranges={"dose": [-9]}
    ),
    "compressed SPSS": lambda path: pyreadstat.write_sav(CLEAN, path, compress=True),
    "Stata": lambda path: pyreadstat.write_dta(
        CODED.assign(dose=[1.5, "a", 2.25, 4.0]),
        path,
        variable_value_labels=LABELS,
        missing_user_values={"dose": ["a"]},
    ),
    "old Stata": lambda path: CODED.to_stata(path, write_index=False, value_labels=LABELS),
    "SAS transport": lambda path: pyreadstat.write_xport(CLEAN, path),
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "table.xlsx"  # the name must not matter


def assert_same_as_clean(frame):
    table, clean = encode(frame, all_rows=True), encode(CLEAN, all_rows=True)
    assert [(c.name, c.kind, c.levels) for c in table.features] == [
        (c.name, c.kind, c.levels) for c in clean.features
    ]
    assert_array_equal(table.dataset.X, clean.dataset.X)


@pytest.mark.parametrize("form", WRITERS)
def test_each_format_reads_like_the_clean_table(path, form):
    WRITERS[form](path)
    assert_same_as_clean(read_table(path))


@pytest.mark.parametrize("name", ["table.ods", "table.xls", "table.sas7bdat"])
def test_each_stored_format_reads_like_the_clean_table(name):
    assert_same_as_clean(read_table(FIXTURES / name))


def test_a_cell_merged_downwards_fills_its_rows_in_open_document():
    # LibreOffice wrote it, with runs of blank rows and columns, and a merge on the other sheet.
    frame = read_table(FIXTURES / "merged.ods", target="y")
    assert frame["site"].tolist() == ["north"] * 3 + ["east"] * 2 + ["west"]
    assert frame["dose"].tolist() == frame["twice"].tolist() == list("123456")


def test_sas_codes_stay_numbers_without_their_catalog(path):
    path.write_bytes((FIXTURES / "table.sas7bdat").read_bytes())
    assert read_table(path)["group"].tolist() == [1, 2, 2, 1]


@pytest.mark.parametrize("form", PACKERS)
def test_a_compressed_file_is_unpacked_up_to_the_limit(path, form, monkeypatch):
    path.write_bytes(PACKERS[form](CSV))
    assert_same_as_clean(read_table(path))
    for module in (formats, limits):
        monkeypatch.setattr(module, "MAX_FILE_BYTES", 10_000)
    path.write_bytes(PACKERS[form](CSV * 1000))
    with pytest.raises(InputError, match="past the limit"):
        read_table(path)


@pytest.mark.parametrize("form", [*PACKERS, *WRITERS])
def test_a_file_that_was_cut_short_is_refused(path, form):
    path.write_bytes(PACKERS[form](CSV)) if form in PACKERS else WRITERS[form](path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(InputError, match="cannot be read as"):
        read_table(path)


@pytest.mark.parametrize("content", [CSV, gzip.compress(CSV)])
def test_a_dash_is_standard_input(monkeypatch, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert_same_as_clean(read_table("-"))


def test_value_labels_keep_an_order_a_scale_and_a_refusal(path):
    codes = {"health": [3, 1, 2] * 4, "scale": [1, 2, 3, 4] * 3, "visits": [1, 2, 3, 4, 5, 9] * 2}
    labels = {
        "health": {1: "poor", 2: "fair", 3: "good"},
        "scale": {1: "never", 4: "always"},
        "visits": {9: "Refused"},
    }
    pyreadstat.write_sav(
        pd.DataFrame(codes),
        path,
        variable_value_labels=labels,
        variable_measure={"health": "ordinal"},
    )
    with pytest.raises(InputError, match="'visits', 'Refused'"):
        encode(read_table(path))
    health, scale, visits = encode(read_table(path), na="Refused").features
    assert (health.kind, health.levels) == ("ordered", ("poor", "fair", "good"))
    assert scale.values.tolist() == codes["scale"]
    assert visits.observed.tolist() == [1, 2, 3, 4, 5] * 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"% Iris\n\n@RELATION iris\n@ATTRIBUTE a REAL\n@DATA\n1\n", "format is ARFF"),
        (CLEAN.to_html().encode(), "format is HTML"),
        (b"\xef\xbb\xbf<html xmlns:x='urn:excel'><table>", "format is HTML"),
        (b'<?xml version="1.0"?><Workbook>', "format is XML"),
        (CLEAN.to_json(orient="records", date_format="iso").encode(), "format is JSON"),
        (gzip.compress(b"RDX3\nX\n\0\0\0\3"), "format is R data"),
        (b"%PDF-1.7\n", "format is application/pdf"),
        (zipped(first=CSV, second=CSV), "holds 2 files"),
    ],
)
def test_any_other_format_is_named(path, content, message):
    path.write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_table(path)


@pytest.mark.parametrize(
    ("write", "spelling"), [(pyreadstat.write_sav, "DTIME11"), (pyreadstat.write_xport, "TIME8.")]
)
def test_a_duration_keeps_its_days(path, write, spelling):
    seconds = 3600 * np.array([1.5, np.nan, 25, 99])
    write(CLEAN.assign(stay=seconds), path, variable_format={"stay": spelling})
    stay = encode(read_table(path), all_rows=True).features[-1]
    assert stay.kind == "time"
    assert_array_equal(stay.values, seconds)
