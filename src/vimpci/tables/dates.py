"""Dates and times in text, as seconds, in each of the ways that they could be read."""

import re
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

DATE_ORDERS = {
    "dmy": "day first",
    "mdy": "month first",
    "ymd": "year first",
    "my": "month and year",
}
DATE_ORDERS |= {"md": "month and day", "hm": "hours and minutes", "ms": "minutes and seconds"}

_IN_ANY_ORDER = "%Y-%m-%d %d-%b-%Y %d-%b-%y %b-%d-%Y %b-%d-%y %Y-%b-%d %G-w%V-%u"
_IN_ANY_ORDER += " %Y-%m %m-%Y %Y-%b %b-%Y"
_IN_ONE_ORDER = {"dmy": "%d-%m-%Y %d-%m-%y", "mdy": "%m-%d-%Y %m-%d-%y", "ymd": "%y-%m-%d"}
_IN_ONE_ORDER |= {"my": "%b-%y %y-%b", "md": "%b-%d %d-%b"}
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_RESPELLINGS = {
    r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? |(?<=\d)(st|nd|rd|th)\b|日": "",
    rf"{_MONTH}(r?uary|ch|il|e|y|ust|t?ember|ober|t)\b": r"\1",
    r"(?<=\d{4})[- ]?w(\d\d?)$": r" w\1 1",  # a week stands for its Monday
    r"q([1-4])": lambda quarter: f" {3 * int(quarter[1]) - 2} ",
    r"[-/., 年月]+|(?<=\d{4})m(?=\d)|(?<=\d)(?=[a-z]{3})|(?<=[a-z]{3})(?=\d)": "-",
}
_TIME = re.compile(r"(?i)(\d{1,6}(?::[0-5]\d){1,2}(?:\.\d+)?) ?([ap]m)?")


def seconds_since_1970(dates: Any, layout: str = "mixed") -> np.ndarray:
    """Anything that pandas holds dates in or reads them from, as seconds in UTC, or NaN."""
    with warnings.catch_warnings(action="ignore"):  # of time zones that pandas does not know
        instants = pd.DatetimeIndex(pd.to_datetime(dates, utc=True, format=layout, errors="coerce"))
    return (instants.tz_localize(None).to_numpy() - np.datetime64(0, "s")) / np.timedelta64(1, "s")


def date_readings(cells: Sequence[str], first_year: int | None = None) -> dict[str, np.ndarray]:
    """The seconds for each order that fits some cell. Years of two digits start at `first_year`."""
    if not any(re.search(rf"(?i)\d{{4}}|\d\D+\d+\D+\d|{_MONTH}", cell) for cell in cells):
        return {"ymd": np.full(len(cells), np.nan)}
    iso = all(re.match(r"\d{4}-\d\d-\d\d", cell) for cell in cells)
    if iso and not np.isnan(seconds := seconds_since_1970(cells, "ISO8601")).any():
        return {"ymd": seconds}  # the quick way for most dates
    parts = pd.Series(cells, dtype=object).str.extract(
        r"(?s)(.*?)(?:(?:[T, ]+|(?<=\d{4}):)(\d\d?:\d\d.*))?$"
    )
    days, clock = parts[0].str.lower(), seconds_since_1970("1970-01-01 " + parts[1].fillna("0:00"))
    for spelling, plain in _RESPELLINGS.items():
        days = days.str.replace(spelling, plain, regex=True).str.strip("-")
    common = _parsed(days, _IN_ANY_ORDER, first_year)
    own = {order: _parsed(days[common.isna()], f, first_year) for order, f in _IN_ONE_ORDER.items()}
    if parts[0].str.match(r"\d+\.").any():  # nobody who writes points puts the month first
        del own["mdy"]
    steps = np.diff(np.unique(own["my"].dropna())) / 86400
    if len(steps) > 12 and np.ptp(steps) <= 3:  # days of the year would not follow so evenly
        del own["md"]
    orders = [order for order in own if own[order].notna().any()] or ["ymd"]
    return {order: common.fillna(own[order]).to_numpy() + clock for order in orders}


def are_months(sample: list[str]) -> bool:
    """Whether cells such as 01.2010 are months: a rate of 1.2010 has no zero and hardly moves."""
    months = {cell.partition(".")[0] for cell in sample}
    spelt = all(re.fullmatch(r"(0?[1-9]|1[0-2])\.(19|20)\d\d", cell) for cell in sample)
    return spelt and (len(months) > 3 or min(months) < "1")


def time_readings(cells: Sequence[str]) -> dict[str, np.ndarray]:
    """The seconds in times of day and durations, for each unit that 12:30 could be in."""
    units = ("ms", "hm") if any(re.fullmatch(r"[3-5]\d:\d\d", c) for c in cells) else ("hm", "ms")
    return {unit: np.array([_time(cell, unit) for cell in cells]) for unit in units}


def _parsed(days: pd.Series, layouts: str, first_year: int | None) -> pd.Series:
    seconds = pd.Series(np.nan, days.index)
    for layout in layouts.split():
        found = seconds_since_1970(days[seconds.isna()], layout)
        if first_year and "%y" in layout:
            start = seconds_since_1970([f"{first_year}-01-01"])
            found = start + (found - start) % (36525 * 86400)
        seconds[seconds.isna()] = np.where(found > -1e10, found, np.nan)  # 1-1000 is no month
    return seconds


def _time(cell: str, unit: str) -> float:
    match = _TIME.fullmatch(re.sub(r"^(\d\d)\.(\d\d)\.(\d\d)$", r"\1:\2:\3", cell))
    if not match:
        return np.nan
    first, *rest = map(float, match[1].split(":"))
    if match[2]:
        first = first % 12 + 12 * (match[2].lower() == "pm")
    elif len(rest) == 1 and (unit == "ms" or "." in cell):
        return 60 * first + rest[0]
    return 3600 * first + 60 * rest[0] + sum(rest[1:])
