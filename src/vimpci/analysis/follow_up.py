"""Columns that look like a follow-up time and its status, though the user has not said so."""

import re

import numpy as np

from vimpci.analysis.status import (
    CENSORING_NAME,
    MOST_STATUSES,
    distinct_cells,
    event_answers,
    is_telling,
    is_usual,
    usual_events,
)
from vimpci.questions import Answer, Question
from vimpci.tables.column import Column
from vimpci.tables.identifiers import name_words
from vimpci.tables.table import Table
from vimpci.wording import listed, quoted

_ACRONYM = r"(os|pfs|dfs|rfs|efs|dss|css|mfs|dmfs|pfi|dfi|ttp|tte)"
_DEATH, _RELAPSE = r"(death|dead|died|deceased|mortality)", r"(relapsed?|recur(rence)?)"
_ENDING = rf"({_DEATH}|{_RELAPSE}|progression|failure|failed)"
_SURVIVAL = rf"({_ACRONYM}|((overall|\w+ free|\w+ specific) )?surv(ival)?|follow ?up)"
_ENDPOINT = rf"({_SURVIVAL}|{_ENDING}|overall|fu|event|censor(ing)?)"
_UNIT = r"(time|days|weeks|months|years|yrs|duration)"
_TIME_NAME = re.compile(
    rf"[a-z]?time|tt[a-z]|durat|aval|{_UNIT}|{_SURVIVAL}( (in )?({_UNIT}|day|month|year|mos?))?"
    rf"|({_ENDPOINT} ?)+((in )?{_UNIT} ?)+|time (in )?{_UNIT}"
    rf"|{_UNIT} (to |until |of )?(last )?{_ENDPOINT}( {_UNIT})?"
)
_MARKER = r"(status|stat|event|ind|indicator|flag)"
_STATUS_NAME = re.compile(
    rf"({_ENDPOINT} ?|vital )*(status|stat|event)( (observed|{_MARKER}))?"
    rf"|(is )?({_ENDING}|{_ACRONYM}|survived)( {_MARKER})?|delta"
)
_FILLER = re.compile(rf"{_UNIT}|{_MARKER}|to|until|of|in|is|cnsr|cens\w*|surv\w*|free|follow|up|fu")
_TOPICS = {
    "death": rf"{_DEATH}|os|overall|vital|alive",
    "relapse": rf"{_RELAPSE}|rfs|dfs|rfstime",
    "progression": r"progression|pfs|ttp",
}


def follow_up_questions(table: Table) -> list[Question]:
    """One, if the target is plainly a follow-up time or its status, and the other is a feature."""
    if (target := table.target) is None:
        return []
    is_time = _is_length(target)
    pairs = [(target, other) if is_time else (other, target) for other in table.features]
    if not (pairs := [pair for pair in pairs if _are_pair(*pair)]):
        return []
    best = max(_affinity(*pair) for pair in pairs)
    pairs = [pair for pair in pairs if _affinity(*pair) == best]
    (time, status), answers = pairs[0], []
    text = (
        f"{quoted(time.name)} and {quoted(status.name)} look like a time to an event and its "
        "status. A censored time, taken as an ordinary number, measures the length of follow-up."
    )
    if is_time:
        answers = [answer for _, status in pairs for answer in _answers(status, len(pairs) > 1)]
    else:
        text += f" To analyse the time to the event, make {quoted(time.name)} the target."
        answers = [Answer("to predict the status alone", "drop", [time.name for time, _ in pairs])]
    no_pair = Answer("if they are no such pair", "event", False)
    is_toss_up = is_time and (len(answers) > 1 or best[0] < 0)
    return [Question(text, *answers, no_pair, is_toss_up=is_toss_up)]


def other_endpoints(table: Table) -> list[Question]:
    """One, if features are named like another outcome of the same follow-up."""
    features = [f for f in table.features if f.name not in table.rules.kept_columns]
    times = [f.name for f in features if _is_named_time(f) and _is_length(f)]
    statuses = [f.name for f in features if _is_named_status(f) and _status_cells(f)]
    if not (times and statuses):
        return []
    return [
        Question(
            f"{listed(map(quoted, names := times + statuses))} look like another endpoint.",
            Answer("if they are known only after follow-up", "drop", names),
            Answer("if they were known at the start", "keep", names),
            is_toss_up=True,
        )
    ]


def _answers(status: Column, has_rivals: bool) -> list[Answer]:
    name, cells = status.name, distinct_cells(status)
    if usual_events(name, cells) is None:
        return event_answers(name, cells)
    case = f"if {quoted(name)} is the status" if has_rivals else "if they are"
    return [Answer(case, "event", name)]


def _are_pair(time: Column, status: Column) -> bool:
    words, other = name_words(time.name), name_words(status.name)
    is_named = _is_named_time(time)
    if not (is_named or re.search(rf"\b{_UNIT}\b", words)):
        return False
    if not ((cells := _status_cells(status)) and _is_length(time)):
        return False
    # `stroke_time` goes with `stroke_event`, but `delivery_time` not with `delivery_status`.
    is_marked = re.search(r"\b(to|until)\b", words) or re.search(r"\bevent\b", other)
    if _topics(time) and _topics(time) == _topics(status):
        is_named = is_named or bool(CENSORING_NAME.search(other))
        if is_marked:
            return True
    # An outcome is as often a test's or a call's, beside its duration.
    is_outcome = other == "outcome" and not re.fullmatch(rf"(?!time){_UNIT}", words)
    is_outcome = is_outcome and all(is_usual(cell) or cell.isdecimal() for cell in cells)
    return is_named and (_is_named_status(status) or is_outcome or sum(map(is_telling, cells)) > 1)


def _affinity(time: Column, status: Column) -> tuple[int, bool, bool]:
    """Of several endpoints, `OS` goes with `death`, and so does `dtime`. Below 0, they clash."""
    ours, theirs = _topics(time), _topics(status)
    words, other = name_words(time.name), name_words(status.name)
    is_initial = bool(re.fullmatch(r"[a-z]time", words))
    shared = 0 if is_initial or not (ours and theirs) else 1 if ours & theirs else -1
    is_own = words.split()[:1] == other.split()[:1] or (is_initial and words[:1] == other[:1])
    return shared, is_own, _is_named_status(status)


def _topics(column: Column) -> set[str]:
    """What a time or a status is about, by its name."""
    name = re.sub(r"^(fu|surv)(time|stat)$", "", name_words(column.name))
    words = (word for word in name.split() if not _FILLER.fullmatch(word))
    return {next((t for t, rule in _TOPICS.items() if re.fullmatch(rule, w)), w) for w in words}


def _is_named_time(column: Column) -> bool:
    return bool(_TIME_NAME.fullmatch(name_words(column.name)))


def _is_named_status(column: Column) -> bool:
    words = name_words(column.name)
    return bool(_STATUS_NAME.fullmatch(words) or CENSORING_NAME.search(words))


def _is_length(column: Column) -> bool:
    is_measured = column.kind in ("number", "time") and np.unique(column.observed).size > 5
    return bool(is_measured and column.observed.min() >= 0)


def _status_cells(column: Column) -> list[str]:
    """Its values, if they could be those of a status."""
    cells = distinct_cells(column) if np.unique(column.observed).size <= MOST_STATUSES else []
    # Letters such as A and D say nothing, but under the name of a status they are one.
    return cells if any(is_usual(c) or (len(c) == 1 and c in "Dd") for c in cells) else []
