import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import vimpci
from vimpci.runtime import digest

PROBE = """
from vimpci.callee import answer
from vimpci.runtime.jit import kernel

@kernel
def probe(number):
    return answer() * number
"""
CALLEE = """
from vimpci.runtime.jit import inline

@inline
def answer():
    return 1  # at first
"""


class Copy:
    """A copy of the package with one more kernel, which calls into another file."""

    def __init__(self, folder):
        self.package, self.cache = folder / "vimpci", folder / "cache"
        shutil.copytree(Path(vimpci.__file__).parent, self.package)
        (self.package / "probe.py").write_text(PROBE)
        (self.package / "callee.py").write_text(CALLEE)

    def edit(self, old, new):
        callee = self.package / "callee.py"
        callee.write_text(callee.read_text().replace(old, new))

    def run(self, before="pass", call="probe(1)", **environment):
        """The kernel's result in a new process, and where its code came from."""
        script = f"{before}; from vimpci.probe import probe"
        script += f"; print({call}, len(probe.stats.cache_misses))"
        places = {"PYTHONPATH": str(self.package.parent), "NUMBA_CACHE_DIR": str(self.cache)}
        done = subprocess.run(
            [sys.executable, "-B", "-c", script],
            env=os.environ | places | environment,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        result, n_compiled = done.stdout.split()
        self.warnings = done.stderr
        return float(result), "compiled" if int(n_compiled) else "cached"

    def files(self):
        return [path for path in self.cache.rglob("*") if path.is_file()]


@pytest.fixture
def copy(tmp_path):
    return Copy(tmp_path)


@pytest.mark.slow
def test_a_kernel_is_kept_for_each_signature_until_its_callee_changes(copy):
    assert copy.run(call="probe(1) + probe(0.5)") == (1.5, "compiled")
    assert copy.run(call="probe(0.5) + probe(1)") == (1.5, "cached")
    copy.edit("return 1", "return 2")
    assert copy.run() == (2, "compiled")


@pytest.mark.slow
def test_without_a_folder_to_write_to_no_stale_kernel_runs(copy):
    copy.cache.write_text("A file in the folder's place stops even the superuser.")
    assert copy.run() == (1, "compiled")
    assert "NUMBA_CACHE_DIR" in copy.warnings
    copy.edit("return 1", "return 2")
    assert copy.run() == (2, "compiled")


@pytest.mark.slow
@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:1000], lambda data: data[:1000] + bytes(100) + data[1100:]],
    ids=["truncated", "overwritten"],
)
def test_a_damaged_file_is_replaced(copy, damage):
    copy.run()
    (file,) = copy.files()
    file.write_bytes(damage(file.read_bytes()))
    assert copy.run() == (1, "compiled")
    assert copy.run() == (1, "cached")


def test_a_full_quota_only_warns(copy):
    pytest.importorskip("resource")
    quota = "from resource import *; setrlimit(RLIMIT_FSIZE, (500, 500))"
    assert copy.run(quota) == (1, "compiled")
    assert "cannot be kept" in copy.warnings
    assert copy.files() == []


@pytest.mark.slow
def test_a_filled_cache_is_used_without_writing_to_it(copy):
    copy.run()
    times = {path: path.stat().st_mtime_ns for path in [copy.cache, *copy.cache.rglob("*")]}
    for path in times:
        path.chmod(0o555)
    assert copy.run() == (1, "cached")
    assert times == {path: path.stat().st_mtime_ns for path in times}  # the superuser could write


@pytest.mark.slow
def test_processors_do_not_share_a_folder(copy):
    copy.run()
    assert copy.run(NUMBA_CPU_NAME="generic") == (1, "compiled")
    assert len(list(copy.cache.iterdir())) == 2
    assert copy.run() == (1, "cached")


@pytest.fixture
def package(tmp_path, monkeypatch):
    """Writes the modules of a small stand-in for the package, and has the digests read those."""

    def forget():
        for function in (digest._text, digest._file_of, digest._imported_files, digest._logic):
            function.cache_clear()

    def write(**modules):
        for name, text in modules.items():
            (tmp_path / f"vimpci/part/{name}.py").write_text(text)
        forget()

    (tmp_path / "vimpci/part").mkdir(parents=True)
    (tmp_path / "neighbour.py").touch()
    monkeypatch.setattr(digest, "_SOURCE_ROOT", tmp_path)
    yield write
    forget()


@pytest.mark.parametrize(
    "statement",
    [
        "from vimpci.part.used import name",
        "from vimpci.part import (\n    used as unused,  # (unused)\n)",
        "import neighbour, vimpci.part.used",
        "from . import used",
        "from .used import *",
        "from ..part import used",
        "def late():\n    try: pass\n    except OSError: from . import used",
        "'''\nfrom vimpci.part import unused\n'''; from . import used",
    ],
)
def test_every_form_of_import_is_followed(package, statement):
    package(user=statement, used="from . import deeper", deeper="", unused="")
    assert {path.stem for path in digest.sources("vimpci.part.user")} == {"user", "used", "deeper"}


def test_logic_changes_the_code_digest_but_comments_only_the_text_digest(package):
    def digests(text):
        package(user="from . import used", used=text)
        return digest.code_digest("vimpci.part.user"), digest.text_digest("vimpci.part.user")

    first, remarked, changed = map(digests, ["x = 1", '"""One."""\nx = 1  # a remark', "x = 2"])
    assert first[0] == remarked[0] != changed[0]
    assert len({first[1], remarked[1], changed[1]}) == 3
