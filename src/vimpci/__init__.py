"""Confidence intervals for random-forest permutation importance when data are missing."""

from importlib import import_module
from typing import TYPE_CHECKING

# Each name is imported on first use, so that `vimpci --help` waits for neither pandas nor Numba.
_HOMES = {
    "Difference": "vimpci.analysis.result",
    "ForestImputer": "vimpci.analysis.forest_imputer",
    "ImportanceSelector": "vimpci.analysis.selector",
    "InputError": "vimpci.errors",
    "IntervalWarning": "vimpci.analysis.notes",
    "Result": "vimpci.analysis.result",
    "analyze": "vimpci.analysis.analyze",
    "impute": "vimpci.analysis.impute",
    "oob_importance": "vimpci.analysis.oob_importance",
    "read_table": "vimpci.files.read",
}
__all__ = [
    "Difference",
    "ForestImputer",
    "ImportanceSelector",
    "InputError",
    "IntervalWarning",
    "Result",
    "analyze",
    "impute",
    "oob_importance",
    "read_table",
]
__version__: str

if TYPE_CHECKING:
    from vimpci.analysis.analyze import analyze
    from vimpci.analysis.forest_imputer import ForestImputer
    from vimpci.analysis.impute import impute
    from vimpci.analysis.notes import IntervalWarning
    from vimpci.analysis.oob_importance import oob_importance
    from vimpci.analysis.result import Difference, Result
    from vimpci.analysis.selector import ImportanceSelector
    from vimpci.errors import InputError
    from vimpci.files.read import read_table
else:

    def __getattr__(name: str) -> object:
        if name == "__version__":
            return import_module("importlib.metadata").version("vimpci")
        if name not in _HOMES:
            raise AttributeError(f"module 'vimpci' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
