"""A progress bar for long runs."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from vimpci.runtime.workers import Progress, Workers

logger = logging.getLogger("vimpci")

_PATIENCE = 1.0  # seconds that a stage may take before its bar appears
_LAYOUT = "{l_bar}{bar}| {elapsed}, {remaining} to go"


@contextmanager
def watched_workers(n_jobs: int | None, progress: bool | Progress | None) -> Iterator[Workers]:
    """Workers that report to a callback, to a bar (True), or to a bar if anyone looks (None)."""
    if progress is None:
        progress = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
    if callable(progress) or not progress:
        yield Workers(n_jobs, progress or None)
    else:
        with _bar() as show, _log_shown():
            yield Workers(n_jobs, show)


@contextmanager
def _bar() -> Iterator[Progress]:
    """One bar for each stage in turn."""
    from tqdm import tqdm

    bar: Any = tqdm(disable=True)

    def show(label: str, done: int, total: int) -> None:
        nonlocal bar
        if done == 0:
            bar.close()
            looks = {"delay": _PATIENCE, "leave": False, "bar_format": _LAYOUT}
            bar = tqdm(desc=label, total=total, miniters=0, smoothing=0, **looks)
        bar.update(done - bar.n)

    try:
        yield show
    finally:
        bar.close()


@contextmanager
def _log_shown() -> Iterator[None]:
    """Tell whoever watches that a first run is compiling, unless they route the log themselves."""
    handler, level = logging.StreamHandler(), logger.level
    if not logger.hasHandlers() and level == logging.NOTSET:
        logger.addHandler(handler)
        logger.setLevel(logging.INFO)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
