import itertools

import made_up
import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from scipy.stats import CensoredData, ecdf

from vimpci import ImportanceSelector, InputError, analyze, impute
from vimpci.cli import main
from vimpci.dataset import Dataset
from vimpci.forest.skill import concordance
from vimpci.horizon import restricted, usual_horizon
from vimpci.imputers.bart import bart
from vimpci.runtime.seeds import Seed

QUICK = {"n_trees": 8, "imputations": 2, "random_state": 1}


@pytest.fixture
def data():
    return made_up.follow_up(np.random.default_rng(0))


def test_the_length_of_follow_up_is_not_starred(data):
    assert "x1" in analyze(data.drop(columns="died"), "y", random_state=1).starred
    result = analyze(data, "y", event="died", random_state=1)
    assert result.starred == ["x0"]
    assert 0.7 < result.performance["concordance"] < 0.85
    assert result.n_events + result.n_censored == np.sum(data["y"] < result.settings.horizon)
    assert "restricted to a horizon of" in result.methods
    assert "out-of-bag concordance" in str(result)


def test_imputed_times_follow_the_curve_of_kaplan_and_meier():
    rng = np.random.default_rng(0)
    times, ends = rng.weibull(0.8, 3000), rng.uniform(0, 2, 3000)
    seen, event = np.minimum(times, ends), times <= ends
    table = restricted(Dataset.numeric(rng.normal(size=(3000, 2)), seen), event, 1.2)
    drawn = np.array([table.completed(cells).y for cells in bart(table, Seed(1), 5)])
    assert (drawn[:, table.censored] > seen[table.censored]).all()
    assert drawn.max() == 1.2
    grid = np.linspace(0.05, 1.15, 12)
    curve = ecdf(CensoredData.right_censored(seen, ~event)).sf.evaluate(grid)
    assert np.abs((drawn[..., None] > grid).mean(axis=(0, 1)) - curve).max() < 0.015


def test_without_censoring_it_is_the_regression_on_restricted_times(data):
    data["died"] = True
    found = analyze(data, "y", event="died", horizon=1, n_trees=20, random_state=1)
    plain = data.drop(columns="died").assign(y=data["y"].clip(upper=1))
    assert_frame_equal(found.table, analyze(plain, "y", n_trees=20, random_state=1).table)


def test_concordance_counts_the_pairs_whose_order_is_known():
    rng = np.random.default_rng(0)
    times, event, guess = rng.integers(1, 9, 40), rng.random(40) < 0.6, rng.integers(0, 5, 40)
    table = restricted(Dataset.numeric(np.zeros((40, 1)), times), event, 6)
    scores = [
        (guess[b] > guess[a]) + (guess[b] == guess[a]) / 2
        for a, b in itertools.permutations(range(40), 2)
        if event[a] and times[a] < 6 and (times[b], not event[b]) > (times[a], False)
    ]
    assert concordance(table, guess[:, None] * 1.0) == pytest.approx(np.mean(scores))


@pytest.mark.parametrize(
    ("no", "yes"),
    [
        (0, 1),
        (1, 2),
        ("no", "Yes"),
        ("Alive", "Dead"),
        ("censored", "relapsed"),
        ("0:LIVING", "1:DECEASED"),
    ],
)
def test_the_usual_codings_agree(data, no, yes):
    expected = analyze(data, "y", event="died", **QUICK).table
    coded = data.assign(status=np.where(data["died"], yes, no)).drop(columns="died")
    assert_frame_equal(analyze(coded, "y", event="status", **QUICK).table, expected)


def test_a_structured_target_and_named_codes_agree(data):
    expected, X = analyze(data, "y", event="died", **QUICK).table, data.filter(like="x")
    y = np.array(list(zip(data["died"], data["y"], strict=True)), [("dead", "?"), ("days", "f8")])
    assert_frame_equal(analyze(X, y, **QUICK).table, expected)
    coded = data.assign(died=np.where(data["died"], 2, data.index % 2))
    assert_frame_equal(analyze(coded, "y", event={"died": 2}, **QUICK).table, expected)
    assert ImportanceSelector(random_state=1).fit(X, y).get_support().tolist() == [1, 0, 0, 0]
    with pytest.raises(InputError, match=r"event=\{'died': '2'\}"):
        analyze(coded, "y", event="died")


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({}, {"horizon": 1e9}, "within the longest follow-up"),
        ({}, {"horizon": 1e-4}, "at least 5 are needed"),
        ({}, {"task": "classification"}, "has no classes"),
        ({}, {"event": None, "horizon": 1}, "give event"),
        ({}, {"event": "y"}, "cannot also be the event status"),
        ({}, {"event": {"died": "maybe"}}, "No row of 'died' is 'maybe'"),
        ({"died": False}, {}, "There are 0 events"),
        ({"y": np.linspace(-1.5, 9, 400) ** 3}, {"independent": True}, "is negative in row 0"),
    ],
)
def test_faults_are_named(data, change, options, message):
    with pytest.raises(InputError, match=message):
        analyze(data.assign(**change), "y", **{"event": "died"} | options)


@pytest.mark.parametrize(
    ("time", "status"), [("time", "status"), ("dtime", "death"), ("OS_MONTHS", "OS_STATUS")]
)
def test_a_plain_follow_up_stops_and_asks(data, time, status):
    data = data.rename(columns={"y": time, "died": status})
    with pytest.raises(InputError, match=f"event='{status}'"):
        analyze(data, time)
    with pytest.raises(InputError, match=f"make '{time}' the target"):
        analyze(data, status)
    assert status in analyze(data, time, event=False, n_trees=4).features
    assert analyze(data.rename(columns={status: "marital_status"}), time, n_trees=4).n_rows == 400


@pytest.mark.parametrize("how", ["mice", "function", "completed"])
def test_other_imputers_fill_the_features_and_leave_the_times_to_ours(data, how):
    holed = made_up.with_holes(data.drop(columns="died"), 0.1, np.random.default_rng(1))
    holed["died"] = data["died"]
    options = {
        "mice": {"imputer": "mice", "imputations": 3},
        "function": {"imputer": lambda table: table.fillna(0), "imputations": 3},
        "completed": {"completed": impute(holed, "y", imputations=3, random_state=1)},
    }[how]
    result = analyze(holed, "y", event="died", n_trees=40, random_state=1, **options)
    assert result.starred == ["x0"]
    assert np.ptp(result.cells[:, result.n_missing :], axis=0).mean() > 0


def test_rows_without_a_status_are_left_out(data):
    data["died"] = data["died"].astype("boolean").mask(data.index < 7)
    result = analyze(data, "y", event="died", **QUICK)
    assert result.rows_left_out == list(range(7))
    assert [note for note in result.notes if "7 rows" in note] == [
        "Left out 7 rows with no event status."
    ]


def test_the_command_combines_it_with_holes_groups_clusters_and_weights(data, tmp_path, capsys):
    holed = made_up.with_holes(data.drop(columns="died"), 0.1, np.random.default_rng(1))
    columns = {"died": 3 * data["died"], "ward": data.index % 40, "w": 1 + data.index % 3}
    holed.assign(**columns, kind=list("abcd") * 100).to_csv(tmp_path / "a.csv", index=False)
    flags = "--event died=3 --horizon 1 --weights w --cluster ward --group pair=x2,x3 --both"
    flags += f" --difference x0 pair --trees 40 --seed 1 --target y --out {tmp_path / 'a.html'}"
    assert main(["analyze", str(tmp_path / "a.csv"), *flags.split()]) == 0
    printed = capsys.readouterr().out
    assert "Conditional permutation importance for predicting y up to 1\n" in printed
    assert "x0 is more important" in printed
    assert "Ordinary importance" in (tmp_path / "a.html").read_text()


def test_both_kinds_are_saved_and_durations_are_reported_in_days(data, tmp_path):
    data["y"] = pd.to_timedelta(np.ceil(400 * data["y"]), "D")
    result = analyze(data, "y", event="died", horizon="365 days", conditional="both", **QUICK)
    assert "up to 365 days\n" in str(result)
    assert "(squared days)" in str(result)
    assert "A feature's ordinary importance is the rise" in result.methods
    result.save(tmp_path / "a.csv")
    result.save(tmp_path / "a.xlsx")
    ordinary = result.ordinary.table.set_index("feature").loc[result.table["feature"]]
    book = pd.read_excel(tmp_path / "a.xlsx", engine="openpyxl")
    for saved in (pd.read_csv(tmp_path / "a.csv"), book):
        assert_frame_equal(saved.iloc[:, : result.table.shape[1]], result.table, check_dtype=False)
        assert saved["ordinary_lower"].tolist() == pytest.approx(ordinary["lower"].tolist())


@pytest.mark.parametrize("seed", range(10))
def test_a_fifth_of_the_rows_reach_the_usual_horizon(seed):
    rng = np.random.default_rng(seed)
    times = rng.lognormal(rng.uniform(-9, 9), 1, 200)
    assert 0.2 <= np.mean(times >= usual_horizon(times)) < 0.3


@pytest.mark.parametrize("as_array", [False, True])
def test_the_column_behind_a_derived_event_is_no_feature(data, as_array):
    data = data.assign(status=np.where(data.pop("died"), 2, data.index % 2))
    data["cause"] = np.where(data["status"] == 2, np.resize(["heart", "lung"], 400), None)
    event = (data["status"] == 2).to_numpy() if as_array else data["status"] == 2
    result = analyze(data, "y", event=event, **QUICK)
    assert result.columns_left_out == dict.fromkeys(["status", "cause"], "tells the status")


def test_a_name_that_says_the_opposite_is_not_taken_at_its_ones(data):
    expected = analyze(data, "y", event="died", **QUICK).table
    data = data.assign(CNSR=1 - data.pop("died")).rename(columns={"y": "time"})
    for options in ({}, {"event": "CNSR"}):
        with pytest.raises(InputError, match=r"event=\{'CNSR': '0'\}"):
            analyze(data, "time", **options)
    for event in ({"CNSR": 0}, data["CNSR"] == 0):
        assert_frame_equal(analyze(data, "time", event=event, **QUICK).table, expected)


@pytest.mark.parametrize(
    ("no", "yes", "event"),
    [(None, "Dead", "died"), (np.nan, 1, "died"), (None, "x", "died"), (1, -1, {"died": -1})],
)
def test_ticks_and_negative_codes_mark_the_event(data, no, yes, event):
    expected = analyze(data, "y", event="died", **QUICK).table
    coded = data.assign(died=np.where(data["died"], yes, no))
    assert_frame_equal(analyze(coded, "y", event=event, **QUICK).table, expected)
