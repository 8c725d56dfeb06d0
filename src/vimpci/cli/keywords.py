"""From the shell's words to the library's keywords. The table settles what a comma or "=" means."""

import csv
import re
from typing import TYPE_CHECKING, Any

import vimpci
from vimpci.errors import InputError
from vimpci.wording import quoted

if TYPE_CHECKING:
    import pandas as pd


def take_layout(options: dict[str, Any]) -> dict[str, Any]:
    """Take the keywords of `vimpci.read_table` out of `options`."""
    keywords = ("names", "header", "skip", "sheet", "sep", "encoding")
    layout = {keyword: options.pop(keyword) for keyword in keywords if keyword in options}
    if "sep" in layout:
        layout["sep"] = {"tab": "\t", r"\t": "\t", "space": " "}.get(layout["sep"], layout["sep"])
    if len(names := layout.get("names", ())) == 1:
        layout["names"] = split_list(names[0]) if "," in names[0] else names[0].split()
    return layout


def spell_as_keywords(options: dict[str, Any], frame: pd.DataFrame) -> None:
    """Turn the shell's words into the lists, dicts and tables that `vimpci.analyze` takes."""
    for keyword in filter(options.get, ("drop", "categorical", "absent")):
        options[keyword] = [name for word in options[keyword] for name in _names(word, frame)]
    if options.get("event") and options["event"] not in frame.columns:
        name, codes = _assignment(options["event"], frame)
        options["event"] = name if name == options["event"] else {name: _cells(codes, frame)}
    for keyword in options.keys() & {"na", "keep"}:
        options[keyword] = [code for word in options[keyword] for code in _codes(word, frame)]
    if "groups" in options:
        options["groups"] = _groups(options["groups"], frame)
    if "ordered" in options:
        options["ordered"] = _orders(options["ordered"], frame)
    if "completed" in options:
        sets = [vimpci.read_table(file, target=options["target"]) for file in options["completed"]]
        options["completed"] = sets if len(sets) > 1 else sets[0]


def split_list(word: str) -> list[str]:
    items = next(csv.reader([" ".join(word.splitlines())], skipinitialspace=True), [])
    return [item.strip() for item in items if item.strip()]


def _names(word: str, frame: pd.DataFrame) -> list[str]:
    return [word] if word in frame.columns else split_list(word)


def _codes(word: str, frame: pd.DataFrame) -> list:
    """The codes in "-99,-98" or in "age=99"."""
    name, codes = _assignment(word, frame)
    if name in frame.columns and word not in frame.columns:
        return [{name: _cells(codes, frame)}]
    return _cells(word, frame)


def _assignment(word: str, frame: pd.DataFrame) -> tuple[str, str]:
    """The two sides of NAME=CELLS, either of which may hold another "=", as in lead=<=0.6."""
    sides = [(word[: at.start()], word[at.end() :]) for at in re.finditer("=", word)]
    return next((side for side in sides if side[0] in frame.columns), [*sides, (word, "")][0])


def _orders(words: list[str], frame: pd.DataFrame) -> dict[str, list[str]]:
    orders: dict[str, list[str]] = {}
    for word in words:
        name, levels = _assignment(word, frame)
        if not levels:
            raise InputError(
                f"--ordered takes a column and its levels, as in size=S,M,L; not {quoted(word)}."
            )
        orders.setdefault(name, []).extend(_cells(levels, frame))
    return orders


def _cells(word: str, frame: pd.DataFrame) -> list[str]:
    """The items of a list. A comma that the table's cells have is no list's."""
    whole = "," not in word or word in frame.columns or re.fullmatch(r"-?\d+,0+", word)
    return [word] if whole or frame.eq(word).any(axis=None) else split_list(word)


def _groups(words: list[str], frame: pd.DataFrame) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for word in words:
        name, _, members = word.partition("=")
        if not name or not members:
            raise InputError(
                f"--group takes a name and columns, as in size=a,b; not {quoted(word)}."
            )
        groups.setdefault(name, []).extend(_names(members, frame))
    return groups
