"""Lists what has to be downloaded to build the open-source plugin library for some boards."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from jetfleet.boards.board import Board
from jetfleet.errors import InputError
from jetfleet.planning.plugin_library import is_needed, release_of
from jetfleet.planning.setup import Setup, setup_of
from jetfleet.resource_files import read_resource
from jetfleet.text import listed


@dataclass(frozen=True)
class Download:
    # What it is, such as "CMake".
    title: str
    url: str
    sha256: str | None = None


@dataclass(frozen=True)
class PluginDownloads:
    # TensorRT's major and minor version, such as "8.2".
    release: str
    tensorrt: Download
    cub: Download
    # None if every board's set-up has a CMake already.
    cmake: Download | None

    @property
    def all(self) -> list[Download]:
        return [each for each in (self.tensorrt, self.cub, self.cmake) if each]


def plugin_downloads(boards: Sequence[Board], setups: Mapping[str, Setup]) -> PluginDownloads:
    """Returns the downloads for those of the boards that need the library. Raises if no sources suit them."""
    needing = [*filter(is_needed, boards)]
    names, releases = listed([board.name for board in needing]), sorted({*map(release_of, needing)})
    if not needing:
        raise InputError("None of these boards has a TensorRT that needs the open-source plugins.")
    if len(releases) > 1:
        raise InputError(
            f"{names} have TensorRT {listed(releases)}. Set up the boards of one release at a time."
        )
    [release], known = releases, addresses()
    if release not in known["tensorrt"]:
        raise InputError(f"jetfleet has no download for TensorRT {release}. Give it the sources yourself.")
    lacking = [board for board in needing if not setup_of(board, setups).cmake]
    cmake = known["cmake"].get(lacking[0].hardware.architecture) if lacking else None
    return PluginDownloads(
        release,
        Download(f"The sources of TensorRT {release}", known["tensorrt"][release]),
        Download("CUB, which they include", **known["cub"]),
        Download("CMake, which compiles them", **cmake) if cmake else None,
    )


@cache
def addresses() -> dict[str, Any]:
    return tomllib.loads(read_resource("plugin_sources.toml"))
