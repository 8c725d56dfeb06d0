"""Users' names and our numbers, spelt so that they read well and stay text."""

import math
from collections.abc import Callable

import numpy as np

from vimpci.wording import printable


def shortened(name: object, length: int = 40) -> str:
    """A printable name without its middle: the ends are what tell long names apart.

    Examples
    --------
    >>> shortened("satisfaction with the food, wave 2", 20)
    'satisfaction… wave 2'
    """
    text = printable(name)
    tail = length // 3 + 1
    return text if len(text) <= length else f"{text[: length - tail - 1]}…{text[-tail:]}"


def percent(share: float) -> str:
    """A share in whole per cent, which never rounds to none or all.

    Examples
    --------
    >>> [percent(share) for share in (0, 0.001, 0.25, 0.999, 1)]
    ['0%', '<1%', '25%', '>99%', '100%']
    """
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def proportion(share: float) -> str:
    """A ratio in per cent, which may be negative or above 100.

    Examples
    --------
    >>> [proportion(share) for share in (-0.0001, -0.004, 0.0567, 1.234)]
    ['0.0%', '-0.4%', '5.7%', '123%']
    """
    return f"{share:z.1%}" if abs(share) < 0.0995 else f"{share:.0%}"


def probability(value: float) -> str:
    """A p-value or q-value.

    Examples
    --------
    >>> [probability(value) for value in (1e-9, 0.0123, 0.104, 0.4)]
    ['<0.001', '0.012', '0.104', '0.400']
    """
    return "<0.001" if value < 0.001 else f"{value:.3f}"


def number_format(values: np.ndarray, errors: np.ndarray) -> Callable[[float], str]:
    """One format for `values`, which gives their typical standard error two digits.

    Examples
    --------
    >>> spell = number_format(np.array([1234.5, 2.0]), np.array([80.0, 1.0, 3.0]))
    >>> spell(1234.5), spell(-0.004)
    ('1,234.5', '-0.004')
    >>> number_format(np.array([2e-18]), np.array([1e-19]))(2e-18)
    '2.00e-18'
    """
    largest = float(np.abs(values).max()) or 1.0
    errors = errors[errors > 0]
    typical = float(np.median(errors)) if errors.size else largest / 100
    decimals = max(0, 1 - math.floor(math.log10(typical)))
    if decimals > 6 or largest * 10**decimals >= 1e9:
        return "{:.2e}".format

    def spell(value: float) -> str:
        # Which side of zero a bound lies on is the finding, so it must survive rounding.
        vanishes = value != 0 and round(value, decimals) == 0
        return f"{value:.1g}" if vanishes else f"{value:z,.{decimals}f}"

    return spell


def rounded(value: float) -> str:
    """A lone number, to about four digits.

    Examples
    --------
    >>> rounded(98765.4), rounded(0.0123456), rounded(3e24)
    ('98,765', '0.01235', '3e+24')
    """
    return f"{value:,.0f}" if 1e3 <= abs(value) < 1e9 else f"{value:.4g}"
