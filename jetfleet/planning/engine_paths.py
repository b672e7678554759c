"""Checks that an engine path is safe to write to.

A model without code needs no approval, but its author controls many of the bytes in its engine. So an engine
must never be written to a file that the board runs or reads settings from.
"""

import posixpath
import re

from jetfleet.errors import InputError
from jetfleet.models.options import checked_board_path
from jetfleet.models.version import ModelVersion, Role

# No system runs a file with one of these suffixes, unless it runs every file in the folder.
_ENGINE_SUFFIXES = (".engine", ".plan", ".trt")
_DATA_SUFFIXES = (".rt", ".bin", ".model", ".tensorcache", ".fp32", ".fp16", ".int8", ".so", ".gz", ".tgz")
_CONFIGURATION_FOLDER = re.compile(r"/(\.jetfleet|\.ssh|[^/]+\.d)/")
_SYSTEM_OR_HIDDEN = re.compile(r"^/(etc|usr|var|bin|sbin|lib|lib64|boot|run|proc|sys|dev)/|/\.[^/]*/")


def is_named_as_engine(path: str) -> bool:
    return path.lower().endswith(_ENGINE_SUFFIXES)


def checked_engine_path(path: str) -> str:
    """Returns the path, or raises if a shell, sshd, Python or jetfleet would run the file or read it."""
    path = checked_board_path(path, "an engine path")
    # /root is the home folder nearest to /, so it is the worst case for a path that contains `..`.
    absolute = posixpath.normpath(re.sub("^~", "/root", path))
    if folder := _CONFIGURATION_FOLDER.search(absolute):
        raise InputError(
            f"{path} cannot be an engine path, because the board runs the files in {folder[1]} or reads "
            "settings from them. Choose another folder."
        )
    # Digits after a dot are a version number, not a suffix.
    suffix = re.search(r"\.[^/.\d][^/.]*$", absolute)
    is_data = suffix is None or suffix[0].lower() in _DATA_SUFFIXES
    if not is_named_as_engine(path) and (not is_data or _SYSTEM_OR_HIDDEN.search(absolute)):
        raise InputError(
            f"{path} may be a file that the board runs or reads settings from. End the engine path with "
            ".engine, .plan or .trt. If your application needs this name, make it a link to the engine."
        )
    return path


def check_companion_names(model: ModelVersion, engine_path: str) -> None:
    """Raises if a companion file would leave the engine's folder, or replace a file that it must not."""
    for name in (file.name for file in model.files_as(Role.COMPANION)):
        if not name.isprintable() or set(name) & {"/", "\\"} or name.startswith(".") or not name:
            raise InputError(
                f"{name!r} cannot be the name of a companion file. It is installed in the engine's folder, "
                "so "
                "its name has no folder in it, and does not start with a dot. Rename the file."
            )
        if name == posixpath.basename(engine_path):
            raise InputError(
                f"The companion file {name} would replace the engine at {engine_path}. Rename it."
            )
