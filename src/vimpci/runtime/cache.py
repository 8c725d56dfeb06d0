"""Compiled kernels on disk. Whatever goes wrong here costs a compilation, and nothing else.

Numba's own cache overlooks changes to callees in other files, falls back to other folders where
it cannot write, and raises on a damaged file or a full disk.
"""

import hashlib
import logging
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from platformdirs import user_cache_path

from vimpci.runtime.digest import text_digest

logger = logging.getLogger("vimpci")

_CHECKSUM_BYTES = hashlib.sha256().digest_size


class KernelCache(NullCache):
    """One file for each processor, state of the source, kernel and signature."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._root = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("vimpci"))
        self._name = f"{function.__module__}.{function.__name__}"
        self._digest = text_digest(function.__module__)  # now, as the files may be edited later

    def load_overload(self, signature: Any, context: Any) -> Any:
        """The compiled kernel, or None."""
        context.refresh()
        try:
            stored = self._path(signature, context).read_bytes()
        except OSError:
            return None
        checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        if checksum != hashlib.sha256(content).digest():  # damaged, or still being written
            return None
        return CompileResult._rebuild(context, *pickle.loads(content))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        """Store the compiled kernel if that is possible."""
        if compiled.library.has_dynamic_globals:  # it holds addresses of this process
            return
        path = self._path(signature, compiled.target_context)
        content = serialize.dumps(compiled._reduce())
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(hashlib.sha256(content).digest() + content)
        except OSError as error:
            _warn_once(self._root, error.strerror)
            with suppress(OSError):
                path.unlink()

    def _path(self, signature: Any, context: Any) -> Path:
        system, processor, features = context.codegen().magic_tuple()
        versions = sys.implementation.cache_tag, *(m.__version__ for m in (numba, llvmlite, np))
        target = _short_digest(system, features, versions, numba.config.BOUNDSCHECK)
        name = f"{self._name}-{_short_digest(*signature)}"
        return self._root / f"{processor}-{target}" / self._digest / name


def _short_digest(*parts: object) -> str:
    return hashlib.sha256(str([str(part) for part in parts]).encode()).hexdigest()[:16]


@cache
def _warn_once(folder: Path, reason: str) -> None:
    logger.warning(
        f"Compiled code cannot be kept in {folder} ({reason}), so the next run compiles again. "
        "Set NUMBA_CACHE_DIR to a folder that can be written to."
    )
