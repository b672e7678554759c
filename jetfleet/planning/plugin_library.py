"""Checks and plans the build of NVIDIA's open-source plugin library, which TAO models need on JetPack 4."""

import posixpath
import re
from collections.abc import Mapping
from typing import Any

from jetfleet.boards.board import Board
from jetfleet.boards.stack import version_key
from jetfleet.builders.job import Job, Step
from jetfleet.models.binaries.source_archives import clone_text
from jetfleet.models.version import digest
from jetfleet.planning.setup import Archive

KEY_START = "oss-plugins-"
LIBRARY = "libnvinfer_plugin.so"
# From this TensorRT version on, the standard library contains the TAO plugins.
_FIRST_WITH_TAO_PLUGINS = (8, 4, 1)
_OLDEST_CMAKE = (3, 13)
# The disk space for the sources and the compiled files.
NEEDED_BYTES = 1 << 30


def is_needed(board: Board) -> bool:
    """Says whether the board's TensorRT is too old to contain the TAO plugins."""
    return () < version_key(board.stack.tensorrt or "") < _FIRST_WITH_TAO_PLUGINS


def release_of(board: Board) -> str:
    """Returns the major and minor version of the board's TensorRT, such as 8.2."""
    return ".".join(map(str, board.host.tensorrt_release))


def library_key(board: Board, sources: Archive) -> str:
    """Returns the cache key, which is the same for all boards that can share one build of the library.

    The key does not depend on the plugin library that is installed.
    """
    facts = [sources.file.sha256, board.hardware.compute_capability, board.stack.packages]
    return f"{KEY_START}{digest(facts)[:20]}"


def why_not_these_sources(board: Board, sources: Archive, found: Mapping[str, Any]) -> str | None:
    """Returns the reason why these sources cannot be built for the board, or None if they can."""
    if sources.facts.version != release_of(board):
        return (
            f"{sources.file.name} is TensorRT {sources.facts.version}, but {board.name} has "
            f"{board.stack.tensorrt}. {_how_to_get_sources(board)}"
        )
    if not sources.facts.has_cub and version_key(board.stack.cuda or "") < (11,):
        return f"{sources.file.name} does not contain its submodules. {_how_to_get_sources(board)}"
    if not (board.hardware.compute_capability and found["plugin_library"]):
        return (
            f"jetfleet cannot build the plugin library for {board.name}, because it did not find the "
            "board's GPU type or its installed plugin library."
        )
    return None


def why_no_build(board: Board, cmake: Archive | None, tools: Mapping[str, Any]) -> str | None:
    """Returns the reason why the board's tools cannot build the library, or None if they can."""
    if missing := [name for name in ("nvcc", "make", "g++") if not tools[name]]:
        package = "nvidia-jetpack" if "nvcc" in missing else "build-essential"
        return (
            f"{board.name} has no {missing[0]}. "
            f"Run `sudo apt update && sudo apt install {package}` on the board."
        )
    if _has_recent_cmake(tools):
        return None
    machine = board.hardware.architecture
    fix = f"Add Kitware's cmake-3.22.6-linux-{machine}.tar.gz, or a later version, to the set-up (--cmake)."
    if cmake is None:
        version = _installed_cmake_version(tools)
        installed = f"CMake {version}" if version else "no CMake"
        return f"{board.name} has {installed}, but the build requires CMake 3.13 or later. {fix}"
    if version_key(cmake.facts.version) < _OLDEST_CMAKE or cmake.facts.architecture != machine:
        return f"{cmake.file.name} is CMake {cmake.facts.version} for {cmake.facts.architecture}. {fix}"
    return None


def needed_cmake(cmake: Archive | None, tools: Mapping[str, Any]) -> Archive | None:
    """Returns the CMake archive to upload, or None if the board's own CMake is new enough."""
    return None if _has_recent_cmake(tools) else cmake


def plan_library(
    board: Board, found: Mapping[str, Any], sources: tuple[Archive, str], cmake: tuple[Archive, str] | None
) -> Job:
    """Returns the job that builds the library. Each archive is given with its path on the board."""
    program = f"./cmake/{cmake[0].facts.root}bin/cmake" if cmake else "cmake"
    settings = {
        "GPU_ARCHS": (board.hardware.compute_capability or "").replace(".", ""),
        "TRT_LIB_DIR": posixpath.dirname(found["plugin_library"]["path"]),
        # Without this setting, the sources require CUDA 11.
        "CUDA_VERSION": board.stack.cuda,
        "CMAKE_CUDA_COMPILER": found["tools"]["nvcc"],
        # Building the parsers or the samples would download protobuf.
        "BUILD_PARSERS": "OFF",
        "BUILD_SAMPLES": "OFF",
    }
    unpacked = {"sources": sources, **({"cmake": cmake} if cmake else {})}
    commands = [
        *([["tar", "-xf", path, f"--one-top-level={folder}"]] for folder, (_, path) in unpacked.items()),
        [
            [
                program,
                f"-Ssources/{sources[0].facts.root}",
                "-Bbuild",
                *(f"-D{name}={value}" for name, value in settings.items()),
            ]
        ],
        [
            [program, "--build", "build", "--target", "nvinfer_plugin", "--parallel", count]
            for count in ("4", "1")
        ],
        [["cp", "-L", f"build/{LIBRARY}", LIBRARY]],
        # Every TensorRT program on the board will load the library, so test that it loads.
        [["python3", "-c", f"import ctypes; ctypes.CDLL('./{LIBRARY}').initLibNvInferPlugins"]],
    ]
    return Job([Step("plugin library", each, "Killed", prints_verdict=False) for each in commands], LIBRARY)


def _how_to_get_sources(board: Board) -> str:
    by_hand = f"To get the sources, {clone_text(release_of(board))}."
    return f"{by_hand} jetfleet can also download them (--download-oss-plugins)."


def _installed_cmake_version(tools: Mapping[str, Any]) -> str | None:
    """Returns the version of the CMake that is installed on the board."""
    found = re.search(r"cmake version (\d[\d.]*)", tools["cmake"] or "")
    return found[1] if found else None


def _has_recent_cmake(tools: Mapping[str, Any]) -> bool:
    return version_key(_installed_cmake_version(tools) or "") >= _OLDEST_CMAKE
