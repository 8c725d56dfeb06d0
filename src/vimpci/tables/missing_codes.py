"""Numbers that stand for "missing" without having been declared, such as -999."""

import re
from collections.abc import Sequence

import numpy as np

from vimpci.errors import InputError
from vimpci.tables.column import Column
from vimpci.tables.rules import Rules
from vimpci.wording import counted, listed, option, quoted

_CODE = re.compile(
    r"""-?9[9.]*9 | -?9+[5-8] | -?(8{2,}|7{3,}|6{3,}) | -[789] | -77 | -1{3,}  # 99.9, 998, -888
    | -[1-9]0{2,} | -?999+0+                                                   # -200, 99900
    | -3276[78] | 32767 | 65535 | -?214748364[78] | 4294967295 | -?[\d.]+e\+3\d  # ends of types""",
    re.VERBOSE,
)


def refuse_missing_codes(columns: Sequence[Column], rules: Rules) -> list[str]:
    """Stop at what is plainly a missing code. Return notes on what only might be one."""
    numeric = [column for column in columns if column.kind == "number"]
    repeated: dict[float, dict] = {}
    notes = []
    for column in numeric:
        for code, count in suspects(column.observed).items():
            if code in rules.keep.numbers(column.name) or _spelt(code) in rules.keep.words(
                column.name
            ):
                continue
            if count > 1:
                repeated.setdefault(code, {})[column.name] = count
            else:
                notes.append(
                    f"Kept a single far-outlying {_spelt(code)} in {quoted(column.name)} as data. "
                    f"If it means missing, say {option('na', {column.name: _typed(code)})}."
                )
    if not repeated:
        return notes

    codes = [_typed(code) for code in repeated]
    names = list(dict.fromkeys(name for counts in repeated.values() for name in counts))
    n_cells = sum(sum(counts.values()) for counts in repeated.values())
    as_missing = option("na", codes)
    others = (column for column in numeric if column.name not in names)
    if len(codes) == 1 and codes[0] > 0 and any(codes[0] in other.values for other in others):
        as_missing = option("na", dict.fromkeys(names, codes[0]))  # 99 is also somebody's weight
    raise InputError(
        f"{listed(map(str, codes))} looks like a code for missing values: it lies far from all "
        f"other values of {listed(map(quoted, names), most=3)}, in {counted(n_cells, 'cell')}. "
        f"Declare it as missing with {as_missing}, or as data with {option('keep', codes)}."
    )


def suspects(values: np.ndarray) -> dict[float, int]:
    """The extreme values that are spelt like codes and lie far from the rest, with their counts.

    Examples
    --------
    >>> suspects(np.array([-999, -999, 0, 0, 0, 2.5, 3.1, 4.0]))
    {-999.0: 2}
    >>> suspects(np.array([40, 61, 78, 93, 99, 99, 99.0]))
    {}
    """
    lowest = values.min(initial=0)
    if not (lowest <= -7 or lowest == -1 or _spelt_like_code(values.max(initial=0))):
        return {}
    distinct, counts = np.unique(values, return_counts=True)
    n_low, n_high = _n_codes_leading(distinct), _n_codes_leading(distinct[::-1])
    found: list[int] = []
    for low in range(max(n_low, 1), 0, -1):  # -999 and -998 hide each other: try them together
        rest = distinct[low : max(len(distinct) - n_high, low + 1)]
        if rest.size and _far_below(distinct[low - 1], rest, spelt_like_code=n_low > 0):
            found += range(low)
            break
    for high in range(len(distinct) - n_high, len(distinct)):
        if _far_above(distinct[high], distinct[len(found) : high]):
            found += range(high, len(distinct))
            break
    repeated_or_spelt = (i for i in found if counts[i] > 1 or _spelt_like_code(distinct[i]))
    return {float(distinct[i]): int(counts[i]) for i in repeated_or_spelt}


def _far_below(value: float, rest: np.ndarray, spelt_like_code: bool) -> bool:
    gap, span = rest[0] - value, rest[-1] - rest[0]
    if value > -7:
        return bool(value == -1 and len(rest) >= 10 and rest[0] >= 0 and gap > span / 3)
    if not spelt_like_code:
        return value.is_integer() and len(rest) >= 10 and gap > 5 * span
    if len(rest) == 1:  # -100 and 100 are two settings; -999 and 1 are a hole and a tick
        return "99" in _spelt(value) and abs(rest[0]) < -value / 10
    only_negative = rest[0] >= 0 and gap > 5 * np.median(np.diff(rest))
    return bool(only_negative or _stands_apart(gap, rest))


def _far_above(value: float, rest: np.ndarray) -> bool:
    if value < 77 or len(rest) < 2:
        return False
    prices = all(_spelt(price).endswith("9") for price in rest[-5:])
    return not prices and _stands_apart(value - rest[-1], rest)


def _stands_apart(gap: float, rest: np.ndarray) -> bool:
    """Whether a gap is too wide to be the thin tail of the other values."""
    span, widest = rest[-1] - rest[0], np.diff(rest).max()
    return bool(gap > span and gap > 3 * widest) or bool(gap > span / 3 and gap > 10 * widest)


def _n_codes_leading(distinct: np.ndarray) -> int:
    head = distinct[:4]
    return next((i for i, value in enumerate(head) if not _spelt_like_code(value)), len(head))


def _spelt_like_code(value: float) -> bool:
    return bool(_CODE.fullmatch(_spelt(value)))


def _spelt(value: float) -> str:
    return f"{value:.0f}" if value.is_integer() and abs(value) < 1e15 else f"{value:.7g}"


def _typed(code: float) -> int | float:
    """A code as the user would type it."""
    if abs(code) >= 1e6 and not (code.is_integer() and abs(code) < 1e15):
        return code
    return int(code) if code.is_integer() else float(_spelt(code))
