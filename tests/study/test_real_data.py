import hashlib
import re
import tarfile
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from types import SimpleNamespace

import pooch
import pytest
import yaml
from pandas.testing import assert_frame_equal
from runs import settings

from vimpci.errors import InputError
from vimpci.study.jobs.design import cells
from vimpci.study.jobs.download import RETRIES, obtain
from vimpci.study.real_data import Source
from vimpci.study.stages.fetch import fetch, read_dataset

CONTENT = b"a,b\n1,2\n"


class Unsteady(SimpleHTTPRequestHandler):
    """Answers with each of `errors` once, and then with the file."""

    errors = iter(())

    def do_GET(self):
        status = next(self.errors, None)
        return self.send_error(status) if status else super().do_GET()


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The seconds that downloads would have waited."""
    waited = []
    monkeypatch.setattr(pooch.core, "time", SimpleNamespace(sleep=waited.append))
    return waited


@pytest.fixture(scope="module")
def publisher(tmp_path_factory):
    """Makes a `Source` for a file on a loopback server."""
    folder = tmp_path_factory.mktemp("publisher")
    (folder / "plain").write_bytes(CONTENT)
    (folder / "altered").write_bytes(CONTENT + b"3,4\n")
    (folder / "page.zip").write_text("<html>Moved</html>")
    with zipfile.ZipFile(folder / "data.zip", "w") as archive:
        archive.writestr("table.csv", CONTENT)
    with tarfile.open(folder / "12345", "w:gz") as archive:
        archive.add(folder / "plain", "inner/table.csv")
    handler = partial(Unsteady, directory=folder)
    with HTTPServer(("127.0.0.1", 0), handler) as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address, sha256 = f"http://127.0.0.1:{server.server_port}", hashlib.sha256(CONTENT)
        yield lambda name, member="": Source(
            "table.csv", 1, sha256.hexdigest(), f"{address}/{name}", member
        )
        server.shutdown()


@pytest.mark.parametrize(
    "where", [("plain",), ("data.zip", "table.csv"), ("12345", "inner/table.csv")]
)
def test_a_download_leaves_the_file_and_nothing_else(publisher, tmp_path, where):
    path = obtain(publisher(*where), tmp_path / "data")
    assert list((tmp_path / "data").iterdir()) == [path]
    assert path.read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        (("altered",), "checksum is wrong"),
        (("gone",), "404"),
        (("page.zip", "table.csv"), "not a zip file"),
        (("data.zip", "renamed.csv"), "lacks renamed.csv"),
    ],
)
def test_a_failed_download_says_where_to_get_and_put_the_file(publisher, tmp_path, where, cause):
    source = publisher(*where)
    with pytest.raises(InputError, match=cause) as refusal:
        obtain(source, tmp_path)
    assert source.url in str(refusal.value)
    assert str(tmp_path / "table.csv") in str(refusal.value)
    assert not list(tmp_path.iterdir())


def test_a_download_outlasts_passing_errors(publisher, tmp_path, monkeypatch, pauses):
    monkeypatch.setattr(Unsteady, "errors", iter([403, 502, 502]))
    assert obtain(publisher("data.zip", "table.csv"), tmp_path).read_bytes() == CONTENT
    assert pauses == [1, 2, 3]


def test_after_the_last_attempt_the_advice_runs_the_study_without_the_data_set(
    publisher, tmp_path, monkeypatch, pauses
):
    monkeypatch.setattr(Unsteady, "errors", iter([502] * (RETRIES + 1)))
    with pytest.raises(InputError, match="502") as refusal:
        obtain(publisher("plain"), tmp_path)
    assert sum(pauses) > 30
    key, value = re.search(r"--config '(\w+)=(.*?)'", str(refusal.value)).groups()
    design = cells(settings(data_dir=str(tmp_path), **{key: yaml.safe_load(value)}))
    assert {cell.functions[0] for cell in design if cell.basis == "benchmark"} == {"boston"}


def test_a_held_file_that_differs_is_refused_and_left_alone(publisher, tmp_path):
    (tmp_path / "table.csv").write_bytes(b"mine")
    with pytest.raises(InputError, match="differs from the publisher's"):
        obtain(publisher("plain"), tmp_path)
    assert (tmp_path / "table.csv").read_bytes() == b"mine"


def test_the_bundled_boston_equals_the_publishers(real_data, tmp_path):
    bundled, published = read_dataset("boston", tmp_path), read_dataset("boston", real_data)
    assert_frame_equal(bundled, published, check_dtype=False, check_exact=True)


@pytest.mark.parametrize(
    ("name", "shape", "drop", "first_target"),
    [
        ("boston", (506, 13), [], 24),
        ("california", (20_640, 8), [], 452_600),
        ("concrete", (1_030, 8), [], 79.986),
        ("wine", (1_599, 11), [], 5),
        ("bike", (17_379, 14), ["instant", "dteday"], 16),
    ],
)
def test_each_data_set_has_the_papers_shape(
    real_data, monkeypatch, name, shape, drop, first_target
):
    monkeypatch.setenv("VIMPCI_DATA_DIR", str(real_data))
    batch = {"seed": 1, "scenario": "benchmark", "n": shape[0], "functions": [name]}
    data = fetch({}, batch=batch | {"start": 0, "stop": 1}, drop=drop)
    assert data["X"].shape == (1, 1, *shape)
    assert len(set(data["features"])) == shape[1]
    assert data["y"].flat[0] == pytest.approx(first_target, abs=1e-3)
