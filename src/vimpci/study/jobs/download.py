"""Gets a publisher's file, and trusts it only if its checksum is right."""

import shutil
import tarfile
import tempfile
import zipfile
from pathlib import Path

import pooch

from vimpci.errors import InputError
from vimpci.study.jobs.files import atomic, checksum
from vimpci.study.real_data import Source

RETRIES = 8  # Pooch pauses for 1, 2, ... seconds before them: 36 in all


def obtain(source: Source, folder: Path) -> Path:
    """The file of `source` in `folder`, downloaded if it is not there."""
    path = source.held_in(folder)
    if path is None:
        path = folder / source.file
        try:
            _download(source, path)
        except (OSError, ValueError, tarfile.TarError, zipfile.BadZipFile) as error:
            cause = " ".join(str(error).split())
            raise InputError(f"{_advice(source, path)} The download failed: {cause}") from error
    elif checksum(path) != source.sha256:
        raise InputError(f"{path} differs from the publisher's file. {_advice(source, path)}")
    return path


def _download(source: Source, path: Path) -> None:
    pooch.get_logger().setLevel("WARNING")
    unpack = pooch.Unzip if source.url.endswith(".zip") else pooch.Untar
    with tempfile.TemporaryDirectory() as scratch:
        # Publishers repack their archives, so the checksum is that of the file inside.
        files = {"registry": {"download": None}, "urls": {"download": source.url}}
        publisher = pooch.create(scratch, "", **files, retry_if_failed=RETRIES)
        got = publisher.fetch("download", unpack([source.member]) if source.member else None)
        if not got:
            raise ValueError(f"the archive lacks {source.member}.")
        got = Path(got[0] if source.member else got)
        if checksum(got) != source.sha256:
            raise ValueError("its checksum is wrong.")
        with atomic(path) as temporary:
            shutil.copyfile(got, temporary)


def _advice(source: Source, path: Path) -> str:
    what = f"{source.member} from the archive {source.url}" if source.member else source.url
    return (
        f"Get {what} and save it as {path}, or name its folder with --config data_dir=PATH."
        " To run without the data sets that are not there: --config 'benchmark={download: false}'."
    )
