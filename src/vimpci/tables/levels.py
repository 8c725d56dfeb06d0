"""Which spellings in a column of text are one level."""

import re
import unicodedata
from collections import defaultdict

import numpy as np

from vimpci.wording import listed, quoted

_ABBREVIATED_ANSWERS = ({"m", "f"}, {"y", "n"})
_REGIONS = {"EU", "EMEA", "APAC", "LATAM"}


def tidy(spelling: str) -> str:
    """A spelling without the differences that nobody can see: spaces, and forms of one letter."""
    return " ".join(unicodedata.normalize("NFKC", spelling).replace("\u200b", "").split())


def folded(spelling: str) -> str:
    """A tidy spelling without case or a final full stop."""
    return tidy(spelling).casefold().removesuffix(".")


def merge_spellings(spellings: list[str], counts: np.ndarray) -> tuple[list[str], tuple[str, ...]]:
    """The level of each spelling, named by its commonest one, and notes on what was merged.

    Case is ignored once two spellings of a word show that it was typed carelessly. In short
    codes such as the genotypes AA, Aa and aa it carries meaning.

    Examples
    --------
    >>> merge_spellings(["male", "Male", "female"], np.array([1, 5, 5]))[0]
    ['Male', 'Male', 'female']
    >>> merge_spellings(["AA", "Aa", "aa"], np.array([1, 5, 5]))[0]
    ['AA', 'Aa', 'aa']
    """
    keys = [folded(spelling) for spelling in spellings]
    if len(set(keys)) == len(keys):
        return spellings, ()
    alike = defaultdict(list)
    for i in np.argsort(-counts, kind="stable").tolist():
        alike[keys[i]].append(spellings[i])
    clashes = [group for group in alike.values() if len(group) > 1]
    careless = set(alike) in _ABBREVIATED_ANSWERS or any(map(_is_one_word, clashes))
    key = folded if careless else tidy
    usual = {key(spelling): spelling for group in clashes for spelling in reversed(group)}
    levels = [usual.get(key(spelling), spelling) for spelling in spellings]
    merged = [
        f"{quoted(a)} as {quoted(b)}" for a, b in zip(spellings, levels, strict=True) if a != b
    ]
    notes = [f"Read {listed(merged, most=3)}"] if merged else []
    if not careless and any(len(set(map(tidy, group))) > 1 for group in clashes):
        notes.append("Kept codes apart that differ only in case")
    return levels, tuple(notes)


def _is_one_word(spellings: list[str]) -> bool:
    """Whether the rarer spellings are the commonest in another of the usual cases."""
    word = folded(spellings[0])
    usual_cases = {word, word.upper(), word.title(), word.capitalize()}
    return (
        len(set(filter(str.isalpha, word))) >= 3
        and len(set(map(tidy, spellings))) > 1
        and all(tidy(spelling).removesuffix(".") in usual_cases for spelling in spellings[1:])
    )


def could_include_na(levels: list[str]) -> bool:
    """Whether NA would be at home among these levels, as Namibia or North America."""
    two_capitals = all(re.fullmatch("[A-Z]{2}", level) for level in levels)
    return len(levels) >= 2 and (two_capitals or not _REGIONS.isdisjoint(levels))
