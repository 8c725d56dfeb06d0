"""What, besides our code and settings, can move the last bit of a result."""

import platform
from importlib.metadata import version

import numpy as np


def describe_computer() -> str:
    """One line, equal on computers that should give equal numbers."""
    instructions = np.show_config(mode="dicts")["SIMD Extensions"].get("found", [])
    return " ".join(
        [
            platform.system(),
            platform.machine(),
            *instructions,
            *platform.libc_ver(),
            *(f"{package} {version(package)}" for package in ("numpy", "scipy", "numba")),
        ]
    )
