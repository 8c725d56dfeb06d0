"""Finds an imputer by name: the function `<name>` of the file `<name>.py` in this folder.

Nothing is imported until it is asked for, so one imputer's code is never in another's digest.
"""

import importlib
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from vimpci.errors import InputError
from vimpci.wording import quoted, suggestion

if TYPE_CHECKING:
    import numpy as np

Imputer = Callable[..., "np.ndarray"]
"""``(data, seed, n_sets, workers=SERIAL, **options)`` to cells of shape (n_sets, n_missing).

Cells are in the order of ``data.X[data.missing]``. Set r depends on the seed and on r alone.
"""

_FOLDER = Path(__file__).parent


def find_imputer(name: str) -> Imputer:
    """The imputer called `name`, in any letter case.

    Examples
    --------
    >>> find_imputer("missRanger").__name__
    'missranger'
    """
    return getattr(importlib.import_module(imputer_module(name)), name.lower())


def imputer_module(name: str) -> str:
    """The name of the module that holds an imputer, found without importing it."""
    names = imputer_names()
    if name.lower() not in names:
        raise InputError(f"Unknown imputer {quoted(name)}. {suggestion(name, names)}")
    return f"vimpci.imputers.{name.lower()}"


def imputer_names() -> list[str]:
    """The names of all imputers, in alphabetical order."""
    files = _FOLDER.glob("*.py")
    return sorted(f.stem for f in files if f"\ndef {f.stem}(" in f.read_text(encoding="utf-8"))
