"""Combines a trtexec command line with what the user gives beside it."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from jetfleet.builders.tensorrt.trtexec_reader import read_trtexec_command
from jetfleet.errors import InputError
from jetfleet.fleet.models.add_remove import Attachments
from jetfleet.models.formats.detect import is_config

_File = str | os.PathLike[str] | None


def with_trtexec_command(
    text: str, file: _File, options: Mapping[str, Any], attachments: Attachments, stored_name: str | None
) -> tuple[_File, dict[str, Any], Attachments, list[str]]:
    """Returns the model file, the options, the attachments, and notes about what was not taken.

    What the user gives wins. The command's files are used if this computer has them, because the command may
    be from a board. `stored_name` is the name of the file that the lab has for this model, if it has one.
    """
    if file is not None and is_config(Path(file)):
        raise InputError(
            "A DeepStream config has its own options. Leave out --trtexec, or give the model file."
        )
    command = read_trtexec_command(text)
    notes = [*command.notes]

    def found(name: str | None, flag: str) -> Path | None:
        path = Path(os.path.expanduser(name)) if name else None
        if path and not path.exists():
            notes.append(f"The command names {name}, which is not on this computer. Give that file ({flag}).")
            return None
        return path

    if file is None and command.model:
        file = Path(os.path.expanduser(command.model))
        if file.name == stored_name and not file.exists():
            notes.append(f"{command.model} is not on this computer, so the model keeps the file that it has.")
            file = None
        elif not file.exists():
            raise InputError(
                f"The command names {command.model}, which is not on this computer. Give the model file too."
            )
    combined = command.options | dict(options)
    if "shapes" in options:
        combined["shapes"] = command.options.get("shapes", {}) | options["shapes"]
    takes_calibration = combined["precision"] == "int8" and not attachments.drops_calibration
    plugins = attachments.plugins
    if plugins is None:
        plugins = [path for name in command.plugins if (path := found(name, "--plugin"))] or None
    attachments = replace(
        attachments,
        weights=attachments.weights or found(command.weights, "--weights"),
        calibration=attachments.calibration
        or found(command.calibration if takes_calibration else None, "--calibration"),
        plugins=plugins,
    )
    return file, combined, attachments, notes
