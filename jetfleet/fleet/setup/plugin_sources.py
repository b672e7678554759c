"""Makes the archives that the plugin library is built from: by a download, or from the user's folder."""

import gzip
import http.client
import tarfile
import urllib.request
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from urllib.error import HTTPError

from jetfleet.app_log import log
from jetfleet.errors import InputError, JetfleetError
from jetfleet.models.binaries.archives import read_archive
from jetfleet.planning.plugin_downloads import Download, PluginDownloads
from jetfleet.store.files.blobs import describe_file
from jetfleet.text import size_text

_TIMEOUT_S = 60
_CHUNK_BYTES, _LARGEST_BYTES = 1 << 20, 1 << 30
_ROOT = PurePosixPath("TensorRT")
# A folder without this file is not packed, because it might be a whole home folder.
_MARK_OF_SOURCES = "plugin/InferPlugin.cpp"


@contextmanager
def prepared_archives(
    given: Mapping[str, Path], downloads: PluginDownloads | None = None
) -> Iterator[dict[str, Path]]:
    """Yields an archive for `oss_plugins` and `cmake`, as far as they are given or downloaded.

    The archives that this function makes are deleted afterwards.
    """
    with TemporaryDirectory(prefix="jetfleet-") as name:
        folder, archives = Path(name), dict(given)
        if downloads:
            archives["oss_plugins"] = _download_sources(downloads, folder)
            if downloads.cmake and "cmake" not in archives:
                archives["cmake"] = _download(
                    downloads.cmake, folder / downloads.cmake.url.rpartition("/")[2]
                )
        elif (sources := archives.get("oss_plugins")) and sources.is_dir():
            archives["oss_plugins"] = _pack_folder(sources, folder / f"{_ROOT}.tar.gz")
        yield archives


def _download_sources(downloads: PluginDownloads, folder: Path) -> Path:
    """Joins TensorRT and CUB into one archive. GitHub's archive of a repository has no submodules."""
    parts = {
        _ROOT: _download(downloads.tensorrt, folder / "sources.tar.gz"),
        _ROOT / "third_party/cub": _download(downloads.cub, folder / "cub.tar.gz"),
    }
    with _new_archive(joined := folder / f"{_ROOT}-{downloads.release}.tar.gz") as target:
        for place, part in parts.items():
            # This refuses an archive that is damaged, too large, or has paths that lead outside.
            for _ in read_archive(part, "a tar archive", lambda _: False):
                pass
            with tarfile.open(part) as source:
                for member in filter(tarfile.TarInfo.isfile, source):
                    content = source.extractfile(member)
                    member.name = str(place.joinpath(*PurePosixPath(member.name).parts[1:]))
                    target.addfile(_anonymous(member), content)
    return joined


def _pack_folder(folder: Path, archive: Path) -> Path:
    if not (folder / _MARK_OF_SOURCES).is_file():
        raise InputError(
            f"The folder {folder.name} is not NVIDIA's TensorRT repository, because it has no "
            f"{_MARK_OF_SOURCES}. Choose the repository's top folder."
        )

    def wanted(member: tarfile.TarInfo) -> tarfile.TarInfo | None:
        path = PurePosixPath(member.name)
        return None if path.name == ".git" or path == _ROOT / "build" else _anonymous(member)

    with _new_archive(archive) as target:
        target.add(folder.resolve(), str(_ROOT), filter=wanted)
    return archive


@contextmanager
def _new_archive(path: Path) -> Iterator[tarfile.TarFile]:
    # The library's key is made from the archive's hash, so the same sources must give the same bytes.
    with (
        gzip.GzipFile(path, "wb", compresslevel=1, mtime=0) as file,
        tarfile.open(None, "w", file) as archive,
    ):
        yield archive


def _anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = member.mtime = 0
    member.uname = member.gname = ""
    member.pax_headers = {}
    return member


def _download(download: Download, path: Path) -> Path:
    log.debug("Downloading %s", download.url)
    try:
        with urllib.request.urlopen(download.url, timeout=_TIMEOUT_S) as reply, path.open("wb") as file:
            while chunk := reply.read(_CHUNK_BYTES):
                file.write(chunk)
                if file.tell() > _LARGEST_BYTES:
                    raise _failure(download, f"it is larger than {size_text(_LARGEST_BYTES)}")
            if reply.length:
                raise _failure(download, "the connection ended early")
    except HTTPError as error:
        raise _failure(download, f"the server answered {error.code}") from None
    except (OSError, http.client.HTTPException) as error:
        reason = getattr(error, "reason", error)
        raise _failure(download, str(getattr(reason, "strerror", None) or reason)) from None
    if download.sha256 and describe_file(path).sha256 != download.sha256:
        raise _failure(download, "it is not the file that jetfleet expects")
    return path


def _failure(download: Download, reason: str) -> JetfleetError:
    return JetfleetError(
        f"{download.url} could not be downloaded ({reason}), so nothing was changed. Check this computer's "
        "internet connection, or give jetfleet the files yourself."
    )
