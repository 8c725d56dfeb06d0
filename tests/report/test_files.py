import base64
import io
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import matplotlib.pyplot as plt
import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from vimpci import InputError, analyze

pytestmark = pytest.mark.filterwarnings("ignore:Glyph")  # this computer may have no CJK font


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.addresses, self.texts = set(), [], []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.addresses += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        self.texts.append(data)

    def pictures(self):
        """The texts in each picture."""
        files = [base64.b64decode(a.split(",")[1]) for a in self.addresses if "svg" in a[:20]]
        return [set(ElementTree.fromstring(file).itertext()) for file in files]


def saved_page(result, folder):
    result.save(folder / "report.html")
    return Page((folder / "report.html").read_text(encoding="utf-8"))


def test_the_page_is_self_contained_and_names_stay_text(hostile, tmp_path):
    page = saved_page(hostile, tmp_path)
    assert all(address.startswith("data:") for address in page.addresses)
    assert not page.tags & {"b", "script"}
    assert hostile.methods.split("\n")[0] in page.texts
    intervals, pattern, values = page.pictures()
    for texts in (set(page.texts), intervals, pattern, values):
        assert {"<b>", "$x_1$", "=SUM(A1)", "_x", "体重", r"a\x1b[2J\nb"} <= texts
    assert {"</svg>", r"$\bad$", "&amp;"} <= values


def test_the_page_lists_every_feature_of_complete_data(wide, tmp_path):
    page = saved_page(wide, tmp_path)
    assert set(map(str, range(70))) <= set(page.texts)
    (intervals,) = page.pictures()
    assert "Importance for y: the first 30 of 70 features" in intervals


def test_notebooks_get_a_table_in_which_names_stay_text(hostile):
    page = Page(hostile._repr_html_())
    assert "table" in page.tags
    assert not page.tags & {"b", "i", "img", "script"}
    assert "<b>" in page.texts


def test_the_plot_shows_the_table(hostile):
    _, mine = plt.subplots()
    assert hostile.plot(mine, top=5) is mine
    segments = sorted((s[0, 1], *s[:, 0]) for c in mine.collections for s in c.get_segments())
    assert_array_equal([bounds for _, *bounds in segments], hostile.table[["lower", "upper"]][:5])
    assert mine.get_yticklabels()[0].get_text() == hostile.table["feature"][0]
    hostile.plot().figure.savefig(io.BytesIO())  # would fail if $\oops$ were read as mathematics
    plt.close("all")


def test_csv_has_every_digit_and_no_formula(hostile, tmp_path):
    text = hostile.to_csv(tmp_path / "table.txt")
    read = pd.read_csv(tmp_path / "table.txt")
    assert_allclose(read.iloc[:, 1:], hostile.table.iloc[:, 1:], rtol=1e-12)
    assert {"'=SUM(A1)", "'@day", "'-time", "<b>", "体重"} <= set(read["feature"])
    assert "\x1b" not in text


def test_a_workbook_has_numbers_and_no_formula(hostile, tmp_path):
    hostile.save(tmp_path / "table.xlsx")
    book = openpyxl.load_workbook(tmp_path / "table.xlsx")
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "n"}
    read = pd.read_excel(tmp_path / "table.xlsx", engine="openpyxl")
    assert "=SUM(A1)" in set(read["feature"])
    assert_allclose(read["upper"], hostile.table["upper"])


@pytest.mark.slow
@pytest.mark.parametrize(("suffix", "mark"), [("PNG", b"PNG"), ("svg", b"xml"), ("pdf", b"PDF")])
def test_pictures_are_saved_in_the_format_of_their_suffix(hostile, tmp_path, suffix, mark):
    hostile.save(tmp_path / f"plot.{suffix}")
    assert mark in (tmp_path / f"plot.{suffix}").read_bytes()[:8]


@pytest.mark.parametrize(
    ("name", "message"),
    [("a.docx", "must end in"), ("absent/a.csv", "no folder"), ("folder.csv", "ordinary file")],
)
def test_a_bad_destination_is_refused(wide, tmp_path, name, message):
    (tmp_path / "folder.csv").mkdir()
    with pytest.raises(InputError, match=message):
        wide.save(tmp_path / name)


def test_a_failed_write_leaves_the_old_file_alone(wide, tmp_path, monkeypatch):
    def fill_the_disk(path, content):
        path.write_text("half")
        raise OSError("No space left on device")

    old = tmp_path / "table.csv"
    old.write_text("old")
    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        wide.save(old)
    assert list(tmp_path.iterdir()) == [old]
    assert old.read_text() == "old"


def test_saving_over_a_private_file_keeps_it_private(wide, tmp_path):
    private = tmp_path / "table.csv"
    private.touch(0o600)
    wide.save(private)
    assert private.stat().st_mode & 0o777 == 0o600
    assert private.read_text() == wide.to_csv()


@pytest.mark.parametrize("far", ["9999-12-31", "0001-01-01"])
def test_a_date_that_stands_for_never_is_drawn(tmp_path, far):
    cells = [far, None, "2020-03-01", "2021-07-15", "2023-11-30"] * 8
    data = pd.DataFrame({"until": cells, "x": np.arange(40) % 7, "y": np.arange(40) * 17 % 23})
    result = analyze(data, "y", imputer="mice", n_trees=20, independent=True, random_state=1)
    assert any("imputed" in texts for texts in saved_page(result, tmp_path).pictures())
