"""Fingerprints of the package's own code, so that stale kernels and results are noticed."""

import ast
import hashlib
from collections.abc import Iterator
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

_SOURCE_ROOT = Path(__file__).parents[2]


def code_digest(*modules: str) -> str:
    """Digest of what `modules` and all they import *do*: comments and layout don't count."""
    return _digest([_logic(path) for path in sources(*modules)])


def text_digest(module: str) -> str:
    """Digest of the bytes of `module` and all it imports; quick enough for every start-up."""
    return _digest([_text(path) for path in sources(module)])


def sources(*modules: str) -> list[Path]:
    """The files of `modules` and of all the package's modules that they reach by imports."""
    found: set[Path] = set()
    pending = [path for module in modules if (path := _file_of(module))]
    while pending:
        path = pending.pop()
        if path not in found:
            found.add(path)
            pending += _imported_files(path)
    return sorted(found)


def _digest(parts: list[str]) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:16]


@cache
def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8")


@cache
def _file_of(module: str) -> Path | None:
    if module.partition(".")[0] != "vimpci":  # once installed, other packages lie beside it
        return None
    stem = _SOURCE_ROOT.joinpath(*module.split("."))
    return next((p for p in (stem.with_suffix(".py"), stem / "__init__.py") if p.is_file()), None)


@cache
def _imported_files(path: Path) -> list[Path]:
    package, files = ".".join(path.parent.relative_to(_SOURCE_ROOT).parts), []
    for statement in _statements(ast.parse(_text(path))):
        if isinstance(statement, ast.Import):
            files += [_file_of(name.name) for name in statement.names]
        elif isinstance(statement, ast.ImportFrom):
            origin = resolve_name("." * statement.level + (statement.module or ""), package)
            files += [_file_of(f"{origin}.{n.name}") or _file_of(origin) for n in statement.names]
    return [file for file in files if file]


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """Like `ast.walk` but several times as fast, since it enters no expression."""
    for field in ("body", "orelse", "finalbody", "handlers", "cases"):
        for child in getattr(node, field, ()):
            yield child
            yield from _statements(child)


@cache
def _logic(path: Path) -> str:
    return _spell(ast.parse(_text(path)))


def _spell(node: object) -> str:
    """Like `ast.dump`, without docstrings and without the empty fields that Pythons differ in."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return ""
    if isinstance(node, ast.AST):
        fields = (f"{k}={_spell(v)}" for k, v in ast.iter_fields(node) if v not in (None, []))
        return f"{type(node).__name__}({','.join(fields)})"
    if isinstance(node, list):
        return f"[{','.join(filter(None, map(_spell, node)))}]"
    return repr(node)
