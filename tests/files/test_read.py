import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from vimpci.errors import InputError
from vimpci.files.read import read_table
from vimpci.tables import limits
from vimpci.tables.encode import encode

CLEAN = pd.DataFrame(
    {
        "Größe": [1.5 + 0.25 * (7 * i % 12) for i in range(12)],
        "site": ["north bank", "Côte, sud", "east"] * 4,
        "count": [3.0, np.nan, 1250, 40, 7, 19, 2, 8, 3100, 5, 61, 12],
        "y": [0.1 + (5 * i % 12) for i in range(12)],
    }
)
CSV = CLEAN.to_csv(index=False, lineterminator="\n")
HEADER, BODY = CSV.split("\n", 1)
NAMES = list(CLEAN)


@pytest.fixture
def saved(tmp_path):
    def save(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def workbook(tmp_path):
    def save(merge=None, **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        if merge:
            sheet.merge_cells(merge)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save


def assert_same_as_clean(frame):
    table, clean = encode(frame, "y"), encode(CLEAN, "y")
    assert table.names == clean.names == NAMES[:3]
    assert table.features[1].levels == clean.features[1].levels
    assert_array_equal(table.dataset.X, clean.dataset.X)
    assert_array_equal(table.dataset.y, clean.dataset.y)
    return table


def csv_with(**options):
    return CLEAN.to_csv(**{"index": False, "lineterminator": "\n"} | options)


R_TABLE = csv_with(sep=" ", index=True, index_label=False, na_rep="NA")
FORMS = {
    "plain": CSV,
    "semicolons and decimal commas": csv_with(sep=";", decimal=","),
    "quoted decimal commas": csv_with(decimal=","),
    "tabs": csv_with(sep="\t", na_rep="?"),
    "bars": csv_with(sep="|", na_rep="."),
    "blanks": csv_with(sep=" ", na_rep="NA").replace("0 ", "0   "),
    "R's row names": R_TABLE,
    "pandas' index": csv_with(index=True),
    "space after the comma": csv_with(sep="|", quoting=2).replace("|", ", "),
    "byte-order mark": CSV.encode("utf-8-sig"),
    "UTF-16": csv_with(sep="\t").encode("utf-16"),
    "Windows-1252": CSV.encode("cp1252"),
    "Windows line ends": CSV.replace("\n", "\r\n"),
    "old Mac line ends": CSV.replace("\n", "\r"),
    "title": "Field survey, spring\n\n" + CSV,
    "padded title": "Field survey,,,\n,,,\n" + CSV,
    "export details": "Exported,2024-05-01\nRows,12\n\n" + CSV,
    "comments": "# made by hand, in 2024\n" + CSV.replace("\n2.0", "\n# second day\n2.0"),
    "commented header": "# " + CSV,
    "separator line": "sep=;\n" + csv_with(sep=";"),
    "groups above the names": "body,place,body,outcome\n" + CSV,
    "units below the names": f"{HEADER}\ncm,,1/m2,kg\n{BODY}",
    "empty rows and columns": ",,,,,\n" + "".join(f",{row},\n\n" for row in CSV.splitlines()),
    "totals and a footnote": CSV + "Total,,4507,67.2\n\nSource: our survey, 2024\n",
    "thousands": CSV.replace("1250.0", '"1,250.0"').replace("3100.0", '"3,100.0"'),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_file_as_people_save_it_reads_like_a_clean_table(saved, form):
    assert_same_as_clean(read_table(saved(FORMS[form])))


def test_skipped_lines_are_named(saved):
    table = encode(read_table(saved("Field survey\n" + CSV + "Source: us\n")), "y")
    assert "line 1 ('Field survey'), 15 ('Source: us')" in table.notes[0]


def test_rows_are_labelled_by_their_line(saved):
    frame = read_table(saved('title\n\na,b,c\n1,"two\nlines",3\n\n4,x,6\n7,x,9\n'))
    assert frame.index.tolist() == [4, 7, 8]


def test_names_serve_a_file_without_a_header_and_lose_no_row(saved):
    assert_same_as_clean(read_table(saved(BODY), names=NAMES))


def test_names_replace_a_header(saved):
    table = assert_same_as_clean(read_table(saved("a,b,c,d\n" + BODY), names=NAMES))
    assert "Replaced the header on line 1." in table.notes


def test_a_missing_header_is_named_as_the_cause_of_an_unknown_target(saved):
    frame = read_table(saved(BODY))
    assert frame.shape == (12, 4)
    with pytest.raises(InputError, match="no header: name the 4 columns with names"):
        encode(frame, "y")


@pytest.mark.parametrize("first", [",,,3.5", ",east,,"])
def test_a_sparse_first_row_is_data_not_a_title(saved, first):
    assert len(read_table(saved(f"Survey,May,2024\n\n{first}\n{BODY}"), names=NAMES)) == 13


def test_a_stray_word_in_the_first_row_is_not_taken_for_units(saved):
    frame = read_table(saved(f"{HEADER}\nsmall,east,many,big\n{BODY}"))
    assert len(frame) == 13


@pytest.mark.parametrize("last", ["2.5,Average,4,1.1", ",east,,"])
def test_a_last_row_with_a_real_level_is_data(saved, last):
    assert len(read_table(saved(CSV.replace("north bank", "Average") + last))) == 13


def test_tables_of_words_alone_have_a_header_unless_its_words_recur(saved):
    body = "a,x,yes\nb,y,no\n" * 6
    assert list(read_table(saved("u,v,w\n" + body))) == ["u", "v", "w"]
    assert read_table(saved(body)).shape == (12, 3)
    titled = saved("Votes,Senate,spring\nu,v,w\n" + body)
    assert list(read_table(titled, target="w")) == ["u", "v", "w"]


@pytest.mark.parametrize("header", ["land,2001,2002,2003", "0,1,2,3"])
def test_a_header_may_be_numbers(saved, header):
    body = "".join(f"{'ab'[i % 2]},{i}.5,3,{i}\n" for i in range(12))
    assert list(read_table(saved(f"{header}\n{body}"))) == header.split(",")


def test_the_header_can_be_given_by_line(saved):
    assert list(read_table(saved("9,7,8,5\n" + BODY), header=1)) == ["9", "7", "8", "5"]


def test_lines_can_be_skipped(saved):
    lines = CSV.splitlines(keepends=True)
    path = saved("".join([*lines[:3], "9,north sum,9,9\n", "short\n", *lines[3:]]))
    assert (
        "line 4 ('9 north sum 9 9')" in assert_same_as_clean(read_table(path, skip=[4, 5])).notes[0]
    )


def test_a_backslash_escapes_quotes_but_not_the_gaps_of_mysql(saved):
    rows = '1.5,"3\\" disk",\\N\n2.5,"5\\" disk",C:\\\\temp\n' * 6
    frame = read_table(saved("x,size,folder\n" + rows))
    assert frame.iloc[:2, 1:].to_numpy().tolist() == [['3" disk', r"\N"], ['5" disk', r"C:\temp"]]


def test_an_encoding_can_be_named(saved):
    path = saved(CSV.replace("site", "płeć").encode("cp1250"))
    assert list(read_table(path, encoding="cp1250"))[1] == "płeć"


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "is empty"),
        (HEADER, {}, "has no rows of data"),
        (CSV.replace("count", "site"), {}, "Duplicate column names: 'site'"),
        (CSV.replace('"Côte, sud"', "Côte, sud", 2).replace(",,", ",1,"), {}, "Line 3 has 5 cells"),
        (CSV + "2.5,east", {}, "Line 14 has 2 cells, not 4"),
        (CSV.replace("east", '"east', 1), {}, "Line 4 has a misplaced or unclosed quote"),
        (BODY, {"names": ["a", "b"]}, "gives 2 names, but the file has 4 columns"),
        (CSV, {"encoding": "ascii"}, "cannot be read as 'ascii'"),
        (CSV, {"encoding": "klingon"}, "cannot be read as 'klingon'"),
        (CSV, {"sheet": "one"}, "not a workbook"),
        (CSV, {"header": 99}, "Line 99"),
        (CSV, {"sep": "::"}, "one character"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), {}, "format is image/png"),
        (b"PK\x03\x04 cut short", {}, "cannot be read as zip"),
        (b"\xd0\xcf\x11\xe0 cut short", {}, "cannot be read as a workbook"),
        (b"PAR1\x15\0 cut short", {}, "cannot be read as Parquet"),
    ],
)
def test_a_broken_file_gets_one_line_that_names_the_cause(saved, content, options, message):
    with pytest.raises(InputError, match=message) as refusal:
        read_table(saved(content), **options)
    assert "\n" not in str(refusal.value)


def test_an_absent_file_and_a_folder_are_refused(tmp_path):
    for path in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(InputError, match="Cannot read"):
            read_table(path)


def test_a_file_past_the_limit_is_refused_before_its_rows_are_parsed(saved):
    content = "a,b\n" + "1,2\n" * (limits.MAX_ROWS + 500) + '"unclosed'
    with pytest.raises(InputError, match="past the limit of 2,000,000"):
        read_table(saved(content))


def test_parquet_keeps_its_types(tmp_path):
    CLEAN.astype({"site": "category", "count": "Int64"}).to_parquet(tmp_path / "table.parquet")
    frame = read_table(tmp_path / "table.parquet")
    assert frame["count"].dtype == "Int64"
    assert_same_as_clean(frame)


ROWS = [NAMES, *CLEAN.astype(object).where(CLEAN.notna(), None).to_numpy().tolist()]


def test_a_sheet_with_a_title_and_an_error_cell_reads_like_a_clean_table(workbook):
    rows = [[None, *("#DIV/0!" if cell is None else cell for cell in row)] for row in ROWS]
    table = assert_same_as_clean(read_table(workbook(data=[["Survey"], [], *rows])))
    assert "Read '#DIV/0!' as missing in 1 cell: 'count'." in table.notes


def test_the_sheet_is_the_one_with_the_target_and_never_a_guess(workbook):
    codebook = [["name", "meaning"], *([name, f"about {name}"] for name in NAMES)]
    path = workbook(codebook=codebook, data=ROWS, blank=[])
    assert_same_as_clean(read_table(path, target="y"))
    assert_same_as_clean(read_table(path, sheet="2"))
    with pytest.raises(InputError, match="Did you mean 'data'"):
        read_table(path, sheet="dat")
    with pytest.raises(InputError, match="several sheets: 'old', 'new'"):
        read_table(workbook(old=ROWS, new=ROWS), target="y")


def test_a_cell_merged_downwards_fills_its_rows(workbook):
    frame = read_table(workbook(data=ROWS, merge="B2:B4"))
    assert frame["site"].tolist()[:4] == ["north bank"] * 4


def test_a_sheet_keeps_its_dates_times_booleans_and_decimals(workbook):
    rows = [
        [datetime.datetime(2024, 1, i, i % 2), datetime.time(i), i > 3, i + 0.125, f"{i},5"]
        for i in range(1, 13)
    ]
    table = encode(read_table(workbook(data=[list("abcdy"), *rows])), "y")
    assert [feature.kind for feature in table.features] == ["date", "time", "boolean", "number"]
    assert table.dataset.X[0].tolist() == [1704070800, 3600, 0, 1.125]


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(
    values=st.lists(st.floats(-1e12, 1e12), min_size=20, max_size=20),
    dialect=st.sampled_from([(",", "."), (";", ","), ("\t", ","), ("\t", "."), (" ", ".")]),
)
def test_numbers_survive_a_file_exactly(tmp_path_factory, values, dialect):
    frame = pd.DataFrame({"x": [0.5, *values], "y": np.arange(21) / 2})
    path = tmp_path_factory.mktemp("numbers") / "table.txt"
    frame.to_csv(path, sep=dialect[0], decimal=dialect[1], index=False)
    table = encode(read_table(path), "y", keep=["x", {"x": values}])
    assert_array_equal(table.dataset.X[:, 0], frame["x"])


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(
    labels=st.lists(st.text('ab ,;"\né', max_size=6), min_size=12, max_size=12),
    line_end=st.sampled_from(["\n", "\r\n"]),
)
def test_a_title_changes_no_cell(tmp_path_factory, labels, line_end):
    """A regular file and one with a title go through different parsers."""
    text = CLEAN.assign(site=labels).to_csv(index=False, lineterminator=line_end)
    path = tmp_path_factory.mktemp("labels") / "table.csv"
    for title in ("", "Survey\n"):
        path.write_bytes((title + text).encode())
        assert read_table(path, sep=",")["site"].tolist() == [label.strip() for label in labels]


@pytest.mark.parametrize(
    ("file", "target", "names", "na", "shape", "n_missing"),
    [
        ("airquality.csv", "Ozone", None, None, (153, 6), 44),
        ("penguins.csv", "species", None, None, (344, 7), 19),
        ("auto-mpg.data", "mpg", "mpg,c,d,hp,w,a,year,origin,car", None, (398, 7), 6),
        ("AirQualityUCI.csv", "CO(GT)", None, -200, (9357, 15), 16701),
    ],
)
def test_published_files_need_no_editing(real_data, file, target, names, na, shape, n_missing):
    frame = read_table(real_data / "incomplete" / file, names=names)
    data = encode(frame, target, na=na, all_rows=True).dataset
    assert (data.X.shape, data.missing.sum()) == (shape, n_missing)


@pytest.mark.parametrize("years", ["2019,2020", "2019,2021,2023"])
def test_a_header_may_be_a_few_years(saved, years):
    cells = ",".join(["3.5"] * len(years.split(",")))
    table = read_table(saved(f"country,{years}\n" + "".join(f"c{i},{cells}\n" for i in range(30))))
    assert (list(table.columns), len(table)) == (["country", *years.split(",")], 30)


def test_a_first_row_with_a_word_for_its_only_number_is_data(saved):
    rows = "".join(f"n{i},{'MF'[i % 2]},{i}.5\n" for i in range(30))
    assert len(read_table(saved(f"name,sex,lead\nAnn,M,<LOD\n{rows}"))) == 31


def test_names_that_are_merged_over_two_rows_are_a_header(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Sex", "Pressure", None, "Arm", "y"], [None, "high", "low"]]:
        book.active.append(row)
    for i in range(12):
        book.active.append(["fm"[i % 2], 120 + i * i, 70 + i % 5, "ab"[i // 6], "uvw"[i % 3]])
    for cells in ("A1:A2", "B1:C1", "D1:D2", "E1:E2"):
        book.active.merge_cells(cells)
    book.save(tmp_path / "book.xlsx")
    frame = read_table(tmp_path / "book.xlsx", target="y")
    assert (list(frame), len(frame)) == (["Sex", "high", "low", "Arm", "y"], 12)


@pytest.mark.parametrize(
    "rows",
    ["Response,Response\n", 'Do you?,Would you?\n"{""ImportId"":""1""}","{""ImportId"":""2""}"\n'],
)
def test_a_survey_tools_further_header_rows_are_no_respondents(saved, rows):
    frame = read_table(saved("Q1,Q2\n" + rows + "Yes,No\nNo,Yes\n" * 6))
    assert (list(frame), len(frame)) == (["Q1", "Q2"], 12)


def test_a_response_that_recurs_is_data(saved):
    assert len(read_table(saved("arm,y\n" + "a,Response\nb,Stable\n" * 6))) == 12
