"""How a time to an event is read and guarded, short of growing a forest."""

import made_up
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from vimpci import InputError
from vimpci.analysis.preparation import prepare
from vimpci.questions import OpenQuestions
from vimpci.wording import shell_wording

UNSET = {"preset": "default", "independent": True, "event": None, "horizon": None}
UNSET |= {"weights": None, "task": None}
DATA = made_up.follow_up(np.random.default_rng(0))
DIED, TIME, PLAIN = DATA["died"], DATA["y"], DATA.drop(columns="died")


def prepared(data, target="y", **options):
    return prepare(data, target, **UNSET | options)


def stop(data, target="y", **options):
    with pytest.raises(OpenQuestions) as stopped:
        prepared(data, target, **options)
    return str(stopped.value)


def coded(name, no, yes):
    return PLAIN.assign(**{name: DIED.map({False: no, True: yes})})


def assert_read_rightly(table):
    assert_array_equal(table.dataset.censored, prepared(DATA, event="died").dataset.censored)


@pytest.mark.parametrize(
    ("name", "no", "yes", "is_pasted"),
    [
        ("os_cnsr", 1, 0, True),
        ("PFSCNSR", 1, 0, True),
        ("censored_flag", 1, 0, True),
        ("right_censored", True, False, True),
        ("still_alive", True, False, True),
        ("Alive at last contact", "Yes", "No", True),
        ("censored", "x", None, True),
        ("status", "censored", None, True),
        ("censored", 2, 1, False),
        ("censoring", 1, 0, False),
        ("cens", 1, 0, False),
        ("cens", 0, 1, False),
        ("death", 2, 1, False),
        ("death", 1, 2, False),
        ("not_censored", 0, 1, False),
        ("event_free", 1, 0, False),
        ("overall_survival", 1, 0, False),
        ("status", "+", None, False),
        ("status", "A", "D", False),
        ("status", "C", "F", False),
    ],
)
def test_a_status_that_could_be_inverted_stops_and_only_a_right_answer_is_pasted(
    name, no, yes, is_pasted
):
    data, right = coded(name, no, yes), {name: "" if yes is None else str(yes)}
    message = stop(data, event=name)
    assert f"event={right}" in message
    assert message.endswith(f"add: event={right}" if is_pasted else "answer to 1 yourself.")
    assert_read_rightly(prepared(data, event=right))


@pytest.mark.parametrize(
    ("name", "no", "yes"),
    [
        ("survived", "alive", "dead"),
        ("censored", "censored", "not censored"),
        ("alive", "yes", "dead"),
        ("status", "nein", "ja"),
        ("status", "No relapse", "Relapse"),
        ("dfs_status", "0:DiseaseFree", "1:Recurred/Progressed"),
        ("survival_status", 0, 1),
        ("license_lapsed", 0, 1),
        ("vital_status", 1, 2),
    ],
)
def test_telling_words_and_plain_names_need_no_question(name, no, yes):
    assert_read_rightly(prepared(coded(name, no, yes), event=name))


def test_a_reading_by_habit_offers_its_opposite():
    assert "event={'status': '1'}" in prepared(coded("status", 1, 2), event="status").notes[-1]


def test_a_series_from_elsewhere_is_judged_by_its_name_unless_it_is_true_or_false():
    censored = (1 - DIED).rename("CNSR")
    assert "True for an event" in stop(PLAIN, event=censored)
    assert_read_rightly(prepared(PLAIN, event=censored == 0))


@pytest.mark.parametrize(
    ("time", "status", "no", "yes", "answer"),
    [
        ("OS", "Death", 0, 1, "'Death'"),
        ("AVAL", "CNSR", 1, 0, "{'CNSR': '0'}"),
        ("PFS", "PFS_event", 0, 1, "'PFS_event'"),
        ("os_time", "os_cnsr", 1, 0, "{'os_cnsr': '0'}"),
        ("time", "outcome", 0, 1, "'outcome'"),
        ("PFI.time", "PFI", 0, 1, "'PFI'"),
        ("Survival (months)", "Status", "Alive", "Dead", "'Status'"),
        ("days_to_stroke", "stroke", "no", "yes", "'stroke'"),
        ("mace_days", "mace_event", 0, 1, "'mace_event'"),
        ("survtime", "survived", "alive", "dead", "'survived'"),
        ("months", "fate", "alive", "dead", "'fate'"),
        ("time", "cens", 0, 1, None),
        ("time", "status", "A", "D", None),
        ("PFS", "death", 0, 1, None),
    ],
)
def test_trial_names_stop_and_no_guess_is_pasted(time, status, no, yes, answer):
    data = coded(status, no, yes).rename(columns={"y": time})
    assert stop(data, time).endswith(f"add: event={answer}" if answer else "yourself.")
    assert f"make '{time}' the target" in stop(data, status)


@pytest.mark.parametrize(("time", "status"), [("OS", "Death"), ("RFS", "Recurrence")])
def test_each_endpoint_goes_with_its_own_status(time, status):
    data = PLAIN.rename(columns={"y": time}).assign(Recurrence=DIED, Death=DIED[::-1].to_numpy())
    assert stop(data, time).endswith(f"add: event='{status}'")


@pytest.mark.parametrize(
    ("number", "flag"),
    [
        ("delivery_time", "delivery_status"),
        ("smoking_years", "smoking"),
        ("duration", "outcome"),
        ("time", "census_region"),
        ("reaction_time", "correct"),
        ("age", "death"),
        ("deaths", "status"),
    ],
)
def test_ordinary_tables_do_not_stop(number, flag):
    assert flag in prepared(coded(flag, 0, 1).rename(columns={"y": number}), number).names


def test_a_swapped_time_and_status_are_named():
    for data in (coded("status", "Alive", "Dead"), coded("status", 1, 2)):
        for task in (None, "classification"):
            with shell_wording(), pytest.raises(InputError, match="--target y with --event status"):
                prepared(data, "status", event="y", task=task)
    with pytest.raises(InputError, match="leave out event"):
        prepared(DATA.assign(kind=list("abcd") * 100), "kind", event="died")


CAUSES = pd.Series(np.resize(["heart", "lung", "stroke", "cancer", "other"], 400))
FIRST_DEATH = DATA.index == DIED.idxmax()


@pytest.mark.parametrize(
    ("cells", "reason"),
    [
        (TIME * 365.25, "time"),
        (-np.log(TIME), "time"),
        ((TIME * 12).round().mask(DATA.index % 7 == 0), "time"),
        (pd.to_timedelta(TIME, "D"), "time"),
        ((1 + DIED).mask(DATA.index < 5), "status"),
        (DIED ^ FIRST_DEATH, "status"),
        (CAUSES.where(DIED, "alive"), "status"),
        (CAUSES.where(DIED & ~FIRST_DEATH), "status"),
        ((DATA["x2"] + 9).where(DIED, 0), "status"),
    ],
)
def test_what_restates_the_outcome_is_left_out_unless_it_is_kept(cells, reason):
    data = DATA.assign(leak=cells)
    table = prepared(data, event="died", keep={"leak": 0})
    assert table.left_out == {"died": "event status", "leak": f"tells the {reason}"}
    assert any("keep=['leak']" in note for note in table.notes)
    assert "leak" in prepared(data, event="died", keep=["leak", {"leak": 0}]).names


def test_a_structured_target_leaves_its_columns_out():
    y = np.array(list(zip(DIED, TIME, strict=True)), [("dead", "?"), ("days", "f8")])
    assert prepared(DATA.rename(columns={"y": "time"}), y).names == ["x0", "x1", "x2", "x3"]


@pytest.mark.parametrize(
    "cells",
    [
        TIME.where(DATA.index % 10 > 0, TIME / 2),
        TIME.where(DATA.index % 3 == 0, TIME * DATA.index / 500),
        (30.4 * TIME).where(DATA.index % 4 > 0, TIME),
        TIME.gt(1),
        DIED ^ (DATA.index % 40 == 0),
        CAUSES.where(DIED & (DATA.index % 4 > 0)),
    ],
)
def test_what_nearly_restates_it_is_asked_about(cells):
    data = DATA.assign(leak=cells)
    assert "drop=['leak']" in stop(data, event="died")
    assert "leak" in prepared(data, event="died", keep="leak").names


def test_gaps_that_do_not_apply_can_still_restate_the_status():
    data = DATA.assign(cause=CAUSES.where(DIED))
    assert prepared(data, event="died", absent="cause").left_out["cause"] == "tells the status"


def test_another_endpoint_is_asked_about():
    other = made_up.follow_up(np.random.default_rng(1))
    data, names = DATA.assign(pfs_days=other["y"], relapse=other["died"]), ["pfs_days", "relapse"]
    assert f"drop={names}" in stop(data, event="died")
    assert_read_rightly(prepared(data, event="died", drop=names))
    assert set(names) < set(prepared(data, event="died", keep=names).names)


@pytest.mark.parametrize("seed", range(10))
def test_chance_and_strong_predictors_are_no_leaks(seed):
    rng = np.random.default_rng(seed)
    small = pd.DataFrame(rng.integers(0, rng.integers(2, 15, 60), (20, 60))).add_prefix("x")
    small = small.mask(rng.random(small.shape) < 0.3).assign(y=rng.permutation(20) + 1.5)
    table = prepare(small, "y", **UNSET | {"event": np.arange(20) < 15, "draft": True})
    assert not any(reason.startswith("tells") for reason in table.left_out.values())
    strong = DATA.assign(
        marker=DIED ^ (rng.random(400) < 0.1),
        score=TIME * rng.lognormal(0, 0.1, 400),
        stage=pd.qcut(TIME * rng.lognormal(0, 0.2, 400), 4, labels=False) + 1,
    )
    assert prepared(strong, event="died").left_out == {"died": "event status"}


def test_the_date_of_entry_stays_though_it_gives_every_censored_time():
    entry, died = np.linspace(0.5, 9, 400), DATA.index % 50 == 7
    data = PLAIN.assign(entry=entry, y=(10 - entry) / np.where(died, 3, 1))
    assert "entry" in prepared(data, event=died).names


@pytest.mark.parametrize("horizon", [pd.Timedelta(days=365), np.timedelta64(365, "D"), "365 days"])
def test_durations_are_measured_in_days_and_their_horizon_has_a_unit(horizon):
    days = DATA.assign(y=np.ceil(TIME * 400))
    data = days.assign(y=pd.to_timedelta(days["y"], "D"))
    table = prepared(data, event="died", horizon=horizon)
    assert_array_equal(table.dataset.y, prepared(days, event="died", horizon=365).dataset.y)
    assert "Measured the target in days: 'y'." in table.notes
    with pytest.raises(InputError, match="horizon='365 days'"):
        prepared(data, event="died", horizon=365)


def test_no_note_speaks_of_a_column_that_was_left_out_later():
    rng, patient = np.random.default_rng(0), np.repeat(np.arange(60), 4)
    data = pd.DataFrame({"id": patient, "age": rng.normal(size=60)[patient]})
    data["y"] = rng.normal(size=60)[patient] + rng.normal(0, 0.3, 240)
    assert "Used as ordered numbers: 'id'" in prepared(data).notes[0]
    table = prepared(data, independent=False)
    assert (table.left_out, table.notes) == ({"id": "cluster labels"}, ())
