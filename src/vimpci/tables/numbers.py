"""Numbers as people write them: decimal commas, groups of thousands, currencies and units."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_TYPOGRAPHY = str.maketrans("−–－．，’\u00a0\u202f\u2009", "---.,'   ")  # noqa: RUF001
_WRITTEN = re.compile(
    r"""(?P<bracket>\()? (?P<sign>[-+]?) (?P<currency>[A-Z]{0,2}(?!\d)[$\x80-\uffff]\ *)?
    (?P<inner_sign>-?) (?P<digits>[\d.,] (?:[\d.,'\ ]*[\d.,])?) (?P<exponent>[eE][-+]?\d+)?
    (?P<final_sign>-?) \ ?(?P<unit>[%‰$€£¥°] | °?[^\W\d_][\w/]{0,9})? (?(bracket)\))""",
    re.VERBOSE,
)
_BOUND = re.compile(r"(?s)^(?:([<>]=?|[≤≥]) ?)?(.*?)( ?\+)?$")
FLAG = re.compile(r"^[*~≈]|([*†‡§#!↑↓]+|\(\D+\)|(?<=[\d ])(HH?|LL?|(?i:high|low)))$")
"""What a laboratory or a footnote adds to a number, as in 1.70* or 14 H."""
_SIDES = {"<": -1, "<=": -1, "≤": -1, ">": 1, ">=": 1, "≥": 1}
_ACCOUNTING_ZERO = re.compile(r"[$€£¥] *- *|- *[$€£¥]")
_INFINITY = re.compile(r"[-+]?(inf|infinity)", re.IGNORECASE | re.ASCII)
_DIGITS = {
    mark: re.compile(
        rf"(\d+|[1-9]\d{{0,2}}(\{group}\d{{2,3}})*\{group}\d{{3}}|\d{{1,3}}([ ']\d{{3}})+)"
        rf"(\{mark}\d*)?|\{mark}\d+"
    )
    for mark, group in (".,", ",.")
}


def parse_number(cell: str, mark: str) -> tuple[float, str]:
    """The value and the unit of a cell such as "1.234,5 kg" or "($1,200)". NaN if it has none."""
    if cell.endswith(")"):  # accountants put the currency outside the brackets
        cell = re.sub(r"^(\W) *\(", r"(\1", cell)
    parts = _WRITTEN.fullmatch(cell if cell.isascii() else cell.translate(_TYPOGRAPHY))
    if parts and parts["exponent"]:  # 1.360E+03 has no thousands
        mark = "," if "," in parts["digits"] else "."
    if not parts or not _DIGITS[mark].fullmatch(parts["digits"]):
        other = float(cell) if _INFINITY.fullmatch(cell) else np.nan
        return 0.0 if _ACCOUNTING_ZERO.fullmatch(cell) else other, ""
    digits = re.sub(rf"[^\d{mark}]", "", parts["digits"]).replace(",", ".")
    value = float(digits + (parts["exponent"] or ""))
    negative = parts["bracket"] or "-" in parts["sign"] + parts["inner_sign"] + parts["final_sign"]
    return -value if negative else value, (parts["currency"] or "").strip() + (parts["unit"] or "")


def as_number(word: str) -> float:
    """The value of a word that stands alone, such as -200,0; NaN unless it is a bare number."""
    value, unit = parse_number(word, mark_shown([word]) or ".")
    return np.nan if unit else value


def parse_numbers(cells: list[str], mark: str) -> tuple[np.ndarray, np.ndarray, str]:
    """The cells' values; -1 for a bound such as <5 and 1 for one such as 3+; and the usual unit.

    A cell in another unit is NaN. Zeros and bounds may go without the unit.
    """
    parts = [_BOUND.findall(cell)[0] for cell in cells]
    values, units = map(np.array, zip(*(parse_number(p[1], mark) for p in parts), strict=True))
    sides = np.array([_SIDES.get(sign, bool(plus)) for sign, _, plus in parts], float)
    usual = max(counts := Counter(units[np.abs(values) > 0]), key=counts.__getitem__, default="")
    fits = (units == usual) | ((units == "") & ((values == 0) | (sides != 0)))
    fits |= (values == 1) & (units != "") & (units + "s" == usual)  # 1 day, 2 days
    strict = [sign in ("<", ">") for sign, _, _ in parts]
    values = np.where(fits, beyond(values, sides * strict), np.nan)
    return values, sides * ~np.isnan(values), str(usual)


def beyond(limit: np.ndarray | float, steps: np.ndarray) -> np.ndarray:
    """Values that differ from `limit` just enough to be sorted apart from it."""
    return limit + 1e-9 * steps * np.where(np.isfinite(limit) & (limit != 0), np.abs(limit), 1)


def plain_numbers(text: pa.ChunkedArray, mark: str) -> np.ndarray | None:
    """The values of a column of bare numbers, or None: the quick way for nearly every column."""
    if mark == ",":  # points then group thousands, and must fail
        text = pc.replace_substring(pc.replace_substring(text, ".", "_"), ",", ".")
    try:
        text[:20].cast(pa.float64())  # Arrow is slow to give up on a long column of words
        return text.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        return None


def mark_shown(cells: Iterable[str]) -> str | None:
    """The decimal mark of most cells that can be read in one way only, as 2,5 but not 1,234."""
    votes: Counter[str] = Counter()
    for parts in filter(None, (_WRITTEN.fullmatch(cell.translate(_TYPOGRAPHY)) for cell in cells)):
        marks = [mark for mark, digits in _DIGITS.items() if digits.fullmatch(parts["digits"])]
        if parts["exponent"]:
            marks = [mark for mark in marks if mark in parts["digits"]]
        votes.update(marks if len(marks) == 1 else ())
        if votes.total() > 10:
            break
    return max(votes, key=votes.__getitem__, default=None)
