"""Which values of a status mark the event. Read the wrong way round, it spoils every number."""

import re
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from vimpci.errors import InputError
from vimpci.questions import Answer, Question
from vimpci.tables.cells import as_text
from vimpci.tables.column import Column
from vimpci.tables.identifiers import name_words
from vimpci.tables.labels import Label, cell_named
from vimpci.wording import listed, option, quoted

MOST_STATUSES = 4
BLANK = ""

_ENDING = (
    r"(dead|died|death|deceased|event|failed|failure|relapsed?|recurred|recurrence|progressed"
    r"|progression)"
)
# Telling words say what happened, whatever the column is called.
_HAPPENED = re.compile(rf"(1 )?{_ENDING}( (or )?{_ENDING})?|(not |un)censored|not alive")
_DID_NOT = re.compile(
    rf"(0 )?(alive|living|censor(ed)?|not? {_ENDING}|(disease|{_ENDING}) free|lost to follow ?up)"
)
# Truth values only affirm or deny the column's name.
_TRUE = re.compile(r"1|true|t|yes|y|ja|oui|s[ií]")
_FALSE = re.compile(r"0|false|f|no|n|none|nein|nee|non")
_TICKS = {"x", "✓", "✔", "☑", "checked"}  # not + or *, which mark censored times in print

CENSORING_NAME = re.compile(r"cnsr|(?<!li)cens(?!us|e)|alive")
_OPPOSITE_NAME = re.compile(r"cnsr|censored|alive|living|surviv(ed|es|or|ing)")
_UNCLEAR_NAME = re.compile(r"\b(free|lost|ongoing|no|not|non|without)\b|surv(ival)?( flag)?$")
_R_STATUS = re.compile(r"stat(us)?$|^$")
_REVERSING = re.compile(r"\b(no|not|non|or|dead|died)\b|uncens")


class Status(NamedTuple):
    """For each row 1 for an event, 0 for none, or NaN; and a sentence on how that was read."""

    events: np.ndarray
    note: str


def read_status(
    column: Column, codes: list, labels: Sequence[Label], *, is_column: bool, by_name: bool
) -> Status | Question:
    """The events, or the question that must settle them. Its name counts only if `by_name`."""
    values = np.unique(column.observed)
    cells, name = list(map(as_text, column.decoded(values))), quoted(column.name)
    found, meaning = distinct_cells(column), column.name if by_name else ""
    if codes:
        with_blank = [*cells, *[BLANK] * bool(np.isnan(column.values).any())]
        events = [cell for code in codes for cell in _coded(code, with_blank, labels, name)]
    elif (usual := usual_events(meaning, found)) is not None:
        events = usual
    else:
        return _question(column.name, found, is_column)
    note = f"An event is where {name} is {listed(map(_spelt, events))}; any other time is censored."
    if found == ["1", "2"] and is_column and not codes:
        note += f" If it is the other way round, use {option('event', {column.name: '1'})}."
    had_event = np.isin(column.values, values[np.isin(cells, events)])
    # If only one side is marked, a blank is the other, and no gap.
    blank = 1 if BLANK in events else 0 if BLANK in found else np.nan
    return Status(np.where(np.isnan(column.values), blank, had_event), note)


def distinct_cells(column: Column) -> list[str]:
    """A status's values as sorted text. Beside a single mark, the blank is one of them."""
    cells = sorted(map(as_text, column.decoded(np.unique(column.observed))), key=str.lower)
    return [*cells, BLANK] if len(cells) == 1 and np.isnan(column.values).any() else cells


def usual_events(name: Hashable, cells: list[str]) -> list[str] | None:
    """Those of a status's `cells` that mark the event, or None if that is not certain.

    Examples
    --------
    >>> usual_events("died", ["no", "yes"]), usual_events("still alive", ["no", "yes"])
    (['yes'], None)
    """
    words, misleads = list(map(_plain, cells)), _may_mislead(name)
    sides = [_side(word, with_truths=not misleads) for word in words]
    if words == ["1", "2"]:  # R's package survival has 2 for an event; questionnaires, 2 for no
        return cells[1:] if _R_STATUS.search(name_words(name)) and not misleads else None
    if BLANK in cells:
        return cells[:1] if sides[0] or (words[0] in _TICKS and not misleads) else None
    if sides == [None] and not misleads:
        return cells
    # One known word settles its partner. A letter does not: F and C are failed and censored.
    if len(cells) == 2 and sides.count(None) == 1 and all(map(_is_word, words)):
        sides = [False in sides if side is None else side for side in sides]
    return None if None in sides else [c for c, side in zip(cells, sides, strict=True) if side]


def event_answers(name: Hashable, cells: list[str]) -> list[Answer]:
    """An answer for each of a status's `cells` that could mark the event."""
    words, spelt = {cell: _plain(cell) for cell in cells}, name_words(name)
    likely = []
    if _OPPOSITE_NAME.search(spelt) and not _REVERSING.search(spelt):
        likely = [c for c in cells if c == BLANK or _FALSE.fullmatch(words[c])]
    is_censored = {c: _side(w, not _may_mislead(name)) is False for c, w in words.items()}
    likely = likely or [c for c in cells if not is_censored[c] or words[c] in ("f", "n")] or cells
    return [Answer(f"if {_spelt(cell)} is the event", "event", {name: cell}) for cell in likely]


def is_telling(cell: str) -> bool:
    """Whether a value says by itself if there was an event, as "dead" does and "yes" does not."""
    return _side(_plain(cell), with_truths=False) is not None


def is_usual(cell: str) -> bool:
    """Whether a value is one that statuses often have."""
    return _side(_plain(cell), with_truths=True) is not None or _plain(cell) in _TICKS


def _may_mislead(name: Hashable) -> bool:
    words, rules = name_words(name), (CENSORING_NAME, _OPPOSITE_NAME, _UNCLEAR_NAME)
    return any(rule.search(words) for rule in rules)


def _side(word: str, with_truths: bool) -> bool | None:
    if _HAPPENED.fullmatch(word) or (with_truths and _TRUE.fullmatch(word)):
        return True
    return False if _DID_NOT.fullmatch(word) or (with_truths and _FALSE.fullmatch(word)) else None


def _is_word(word: str) -> bool:
    return len(word) > 1 and word[0].isalpha()


def _coded(code: object, cells: list[str], labels: Sequence[Label], name: str) -> list[str]:
    """The cells that a code names: as it is spelt, by its value label, or in a looser spelling."""
    text = as_text(code)
    exact = [cell for cell in (text, as_text(cell_named(code, labels))) if cell in cells]
    if not (found := exact[:1] or [cell for cell in cells if _plain(cell) == _plain(text)]):
        raise InputError(
            f"No row of {name} is {_spelt(text)}. It has {listed(map(_spelt, cells))}."
        )
    return found


def _question(name: Hashable, cells: list[str], is_column: bool) -> Question:
    text = f"{quoted(name)} has the values {listed(map(_spelt, cells), most=8)}"
    text += (
        ", and by its name it may mark the rows without an event." if _may_mislead(name) else "."
    )
    if not is_column:
        return Question(f"{text} Give {option('event')} as True for an event, and False for none.")
    text += " Say which mark the event; the others count as censored."
    if len(answers := event_answers(name, cells)) > MOST_STATUSES:
        return Question(f"{text} Use {option('event', {name: ['CODE']})}.")
    return Question(text, *answers, is_toss_up=len(answers) > 1)


def _plain(cell: str) -> str:
    return "-" * cell.startswith("-") + name_words(cell) or cell


def _spelt(cell: str) -> str:
    return quoted(cell) if cell else "blank"
