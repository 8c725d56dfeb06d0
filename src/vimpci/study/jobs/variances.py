"""Finds a variance method by name, so that neither one's code is in the other's digest."""

from importlib import import_module
from typing import Any

MODULES = {"Jackknife": "vimpci.inference.jackknife", "HalfSamples": "vimpci.inference.halves"}


def make_variance(name: str, options: dict[str, Any]) -> Any:
    """An instance of the class `name`."""
    return getattr(import_module(MODULES[name]), name)(**options)
