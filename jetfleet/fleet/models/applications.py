"""Decides which networks of a deepstream-app config are added as models, and under which names."""

import posixpath
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from jetfleet.errors import InputError
from jetfleet.fleet.models.add_remove import Attachments
from jetfleet.fleet.models.model_source import ModelSource
from jetfleet.fleet.models.sources import NoModelFileError, SourceFile
from jetfleet.models.options import OPTIONS
from jetfleet.models.user_overrides import GIE
from jetfleet.models.version import ModelVersion

# These options can have the same value for all networks of an application.
_SHARED_OPTIONS = ("config_folder", "precision", "fp16_fallback", "gpu_fallback", "workspace_mb", "compare")


def remembered_gie(file: SourceFile, earlier: ModelVersion | None) -> str | None:
    """Returns the group that a model came from, unless that is the config's first group.

    Without this, adding the config again would replace a secondary network with the primary one.
    """
    group = earlier.options.config_values.get(GIE) if earlier else None
    return group if file.gies and group not in file.gies[:1] else None


def check_suits_all(
    file: SourceFile, options: Mapping[str, Any], attachments: Attachments, model_file: Path | None
) -> None:
    """Raises InputError if the config has several networks, and the user gave something for only one."""
    given = [OPTIONS[name].flag for name in options if name not in _SHARED_OPTIONS]
    files = {
        "--model-file": model_file,
        "--weights": attachments.weights,
        "--calibration": attachments.calibration,
        "--sample": attachments.samples,
        "--plugin": attachments.plugins,
        "--with": attachments.companions,
    }
    given += [flag for flag, value in files.items() if value]
    if given and len(file.gies) > 1:
        raise InputError(
            f"{file.name} runs {len(file.gies)} networks, and {given[0]} can apply to only one. "
            f"Choose that network (--gie): {', '.join(file.gies)}."
        )


def all_sources(file: SourceFile, model_file: Path | None = None) -> list[ModelSource]:
    """Reads every network of the file. `model_file` is for the first network.

    If a later network has no model file, the first source gets a note instead.
    """
    sources, notes = [file.source(None, model_file)], []
    for group in file.gies[1:]:
        try:
            source = file.source(group)
        except NoModelFileError as error:
            notes.append(f"[{group}] is left out. To add it, choose it on its own (--gie). {error}")
            continue
        same = next((index for index, each in enumerate(sources) if _share_an_engine(each, source)), None)
        if same is None:
            sources.append(source)
        elif source.options["batch"] > sources[same].options["batch"]:
            # An engine also serves smaller batches.
            sources[same] = replace(source, gie=sources[same].gie)
    notes += file.app.left_out if file.app else []
    return [replace(sources[0], notes=sources[0].notes + notes), *sources[1:]]


def name_of_other(name: str, source: ModelSource) -> str:
    """Returns the model name for a network that is added together with the model `name`."""
    return f"{name.strip()}-{source.gie}"


def _share_an_engine(one: ModelSource, other: ModelSource) -> bool:
    paths = {posixpath.normpath(each.engine_path("/config") or "") for each in (one, other)}
    return len(paths) == 1 and one.hashes == other.hashes
