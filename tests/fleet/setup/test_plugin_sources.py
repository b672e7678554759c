"""Getting the plugin library's sources without a terminal. The downloads come from a loopback server."""

import platform
import tarfile
from dataclasses import replace

import pytest

from jetfleet.boards.facts import Hardware
from jetfleet.errors import InputError, JetfleetError
from jetfleet.fleet.setup.edit import setup_archive
from jetfleet.fleet.setup.plugin_sources import prepared_archives
from jetfleet.planning.plugin_downloads import plugin_downloads
from tests.support.plugin_sources import SOURCES, serving_sources, write_folder
from tests.support.records import board_with

NANO = board_with("8.2.1", Hardware(architecture=platform.machine()))


def described(given, downloads=None):
    with prepared_archives(given, downloads) as archives:
        return {name: setup_archive(path, name) for name, path in archives.items()}


def test_each_release_has_its_own_address():
    boards = [
        board_with(each, Hardware(architecture="aarch64")) for each in ("7.1.3", "8.0.1", "8.2.1", "8.4.0")
    ]
    downloads = [plugin_downloads([board], {}) for board in boards]
    assert len({each.tensorrt.url for each in downloads}) == 4 and all(
        each.cmake.sha256 for each in downloads
    )
    assert all(part.url.startswith("https://github.com/") for each in downloads for part in each.all)
    for wrong, words in (
        (boards, "one release at a time"),
        ([board_with("8.5.2")], "None of"),
        ([board_with("6.0.1")], "no download"),
    ):
        with pytest.raises(InputError, match=words):
            plugin_downloads(wrong, {})


def test_a_download_has_its_submodule_and_always_the_same_hash(tmp_path, monkeypatch):
    with serving_sources(tmp_path, monkeypatch):
        first, second = (described({}, plugin_downloads([NANO], {})) for _ in range(2))
    facts = first["oss_plugins"].facts
    assert (facts.root, facts.version, facts.has_cub, first) == ("TensorRT/", "8.2", True, second)
    assert first["cmake"].facts.version == "3.22"


def test_a_download_that_is_missing_or_wrong_is_refused(tmp_path, monkeypatch):
    with serving_sources(tmp_path, monkeypatch):
        downloads = plugin_downloads([NANO], {})
        (tmp_path / "cmake.tar.gz").write_text("another file")
        with pytest.raises(JetfleetError, match="not the file that jetfleet expects"):
            described({}, downloads)
        (tmp_path / "cub-def.tar.gz").write_text("<html>Log in to this network</html>")
        with pytest.raises(InputError, match="cut off, damaged"):
            described({}, downloads)
        missing = replace(downloads.tensorrt, url=f"{downloads.tensorrt.url}x")
        with pytest.raises(JetfleetError, match=r"the server answered 404\), so nothing was changed"):
            described({}, replace(downloads, tensorrt=missing))


def test_a_folder_is_packed_without_its_history(tmp_path):
    folder = write_folder(tmp_path / "clone", SOURCES | {".git/HEAD": "", "build/a.o": ""})
    with (
        prepared_archives({"oss_plugins": folder}) as archives,
        tarfile.open(archives["oss_plugins"]) as packed,
    ):
        assert {each.name for each in packed if each.isfile()} == {f"TensorRT/{name}" for name in SOURCES}
    assert not archives["oss_plugins"].exists()
    with pytest.raises(InputError, match="not NVIDIA's TensorRT repository"):
        described({"oss_plugins": tmp_path})
