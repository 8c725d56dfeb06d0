"""A table as `analyze` would use it, for showing, whether or not it could be analysed."""

from functools import partial
from typing import Any

from vimpci.analysis.absent import with_absent
from vimpci.analysis.preparation import prepare
from vimpci.errors import InputError
from vimpci.questions import ask
from vimpci.tables.table import Table

_UNSET: dict[str, Any] = dict.fromkeys(["event", "horizon", "weights", "task"])
_UNSET |= {"preset": "default", "independent": False}


def described(data: Any, target: Any = None, **options: Any) -> tuple[Table, InputError | None]:
    """The prepared table; or a draft of it, and what an analysis would stop at."""
    prepared, absent = partial(prepare, data, target, **_UNSET | options), options.get("absent")
    draft = None if target is not None else prepared(draft=True)
    try:
        ask(draft.questions if draft else ())
        return with_absent(draft or prepared(), absent), None
    except InputError as stop:
        return with_absent(draft or prepared(draft=True), absent), stop
