"""Adds a model from its source. For a DeepStream config, it combines the config's values with the user's."""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from jetfleet.app_log import hide_in_log
from jetfleet.errors import InputError
from jetfleet.fleet.lab import Lab
from jetfleet.fleet.models.add_remove import AddedModel, Attachments, add_model
from jetfleet.fleet.models.labels import label_problem
from jetfleet.fleet.models.model_source import ModelSource
from jetfleet.fleet.models.new_version import Release, version_to_follow
from jetfleet.models.formats.deepstream import NvinferConfig
from jetfleet.models.network import CAFFE
from jetfleet.models.preprocessing import parse_preprocessing
from jetfleet.models.user_overrides import (
    CALIBRATION,
    GIE,
    INNER_FOLDER,
    OWN_KEY,
    WEIGHTS,
    overruled_changes,
    values_to_remember,
)
from jetfleet.models.version import ModelVersion, Role


@dataclass(frozen=True)
class Combined:
    """The options and attachments of a new version that comes from a config."""

    source: ModelSource
    config: NvinferConfig
    # Fields of BuildOptions.
    options: dict[str, Any]
    attachments: Attachments
    # What the config itself asks for.
    from_config: dict[str, Any]

    def notes(self, version: ModelVersion) -> list[str]:
        """Returns what the user should know about how the config was applied to a new version."""
        config, notes = self.config, self.config.notes()
        if self.source.lacks_scales and version.precision == "fp16":
            notes.append(_fp16_note(config))
        if parse_preprocessing(version.options.preprocess).mean_image and not version.file_as(
            Role.MEAN_IMAGE
        ):
            notes.append(
                f"{config.name} names the mean-file {config.mean_image}, which does not exist. The engine "
                "does not need it, but calibration images and sample images do."
            )
        if version.files_as(Role.CALIBRATION_DATA, Role.SAMPLES) and config.is_on("input-tensor-from-meta"):
            notes.append(
                f"With input-tensor-from-meta in {config.name}, another plugin prepares the application's "
                "images. Check that the model's preprocessing (--preprocess) matches that plugin's."
            )
        return notes + self._label_notes(version)

    def _label_notes(self, version: ModelVersion) -> list[str]:
        """Checks the label file that the config names, unless a companion file takes its place."""
        name, file = self.config.labels, self.source.label_file
        if not (name and file) or posixpath.basename(name) in dict(version.contents_as(Role.COMPANION)):
            return []
        return [*filter(None, [label_problem(self.config, name, file, version.network, self.source.path)])]


def add_from(
    lab: Lab,
    source: ModelSource,
    name: str,
    given: Mapping[str, Any],
    attachments: Attachments,
    resets_to_config: bool = False,
    release: Release | None = None,
) -> AddedModel:
    """Adds the source as a model.

    The values in `given` override a config. So do the values that the user chose for an earlier version,
    unless `resets_to_config` is true.
    """
    if source.config is None:
        if resets_to_config:
            raise InputError(f"{source.path.name} is not a DeepStream config. Leave out --reset-to-config.")
        return add_model(
            lab.store, source.path, name, given, attachments, lab.model_keys, source.network, release
        )
    earlier = version_to_follow(lab.store, name.strip(), release or Release())
    combined = combine(lab, source, given, attachments, earlier, resets_to_config)
    added = add_model(
        lab.store,
        source.path,
        name,
        combined.options,
        combined.attachments,
        lab.model_keys,
        source.network,
        release,
        source.config,
    )
    notes = [*added.notes, *(combined.notes(added.version) if added.is_new else []), *source.notes]
    return replace(added, notes=notes + _kept_notes(combined, earlier, added.version, attachments))


def combine(
    lab: Lab,
    source: ModelSource,
    given: Mapping[str, Any],
    attachments: Attachments,
    earlier: ModelVersion | None = None,
    resets_to_config: bool = False,
) -> Combined:
    """Combines a config with what the user gives now, and with what the user chose for `earlier`."""
    source = source.calibrated(earlier, attachments)
    assert source.config
    proposed = source.following(earlier, resets_to_config)
    options = proposed.options | dict(given)
    options["shapes"] = given.get("shapes") or proposed.options.get("shapes", {})
    from_config = source.options | source.hashes | {GIE: source.gie, INNER_FOLDER: source.inner_folder}
    if engine_path := _engine_path_of(source, options, earlier):
        from_config["engine_path"] = engine_path
        options["engine_path"] = options.get("engine_path") or engine_path
    if options["precision"] != "int8":
        from_config[CALIBRATION] = None
    merged = _with_files_of(proposed.attachments, attachments, options)
    _check_named_files(source, source.config, options, merged, earlier)
    merged = replace(merged, key=_key(lab, source, merged, earlier))
    if merged.key:
        from_config[OWN_KEY] = merged.key != source.attachments.key
    options["config_values"] = values_to_remember(earlier, from_config)
    return Combined(source, source.config, options, merged, from_config)


def _engine_path_of(
    source: ModelSource, options: Mapping[str, Any], earlier: ModelVersion | None
) -> str | None:
    """Returns the config's engine path. Raises if it cannot be resolved and the user has given no other."""
    folder = options.get("config_folder")
    # The folder of an application's config may not be that of its nvinfer config, which was added before.
    if not folder and earlier and earlier.options.config_values.get(INNER_FOLDER, "") == source.inner_folder:
        folder = earlier.options.config_folder
    config, engine_path = source.config, source.engine_path(folder)
    if config and config.engine and not (engine_path or options.get("engine_path")):
        subject = f"[{source.gie}]" if source.gie else config.name
        raise InputError(
            f"The model-engine-file of {subject} is relative to the config's folder on the board. "
            "Give that folder (--config-folder), or add the config from a board, as BOARD:PATH."
        )
    return engine_path


def _with_files_of(named: Attachments, given: Attachments, options: Mapping[str, Any]) -> Attachments:
    """Returns the user's attachments, completed with the files of the config that these options use."""
    takes_calibration = options["precision"] == "int8" and not given.drops_calibration
    takes_mean_image = parse_preprocessing(options["preprocess"]).mean_image
    return replace(
        given,
        weights=given.weights or named.weights,
        calibration=given.calibration or (named.calibration if takes_calibration else None),
        mean_image=given.mean_image or (named.mean_image if takes_mean_image else None),
        key=given.key or named.key,
    )


def _check_named_files(
    source: ModelSource,
    config: NvinferConfig,
    options: Mapping[str, Any],
    merged: Attachments,
    earlier: ModelVersion | None,
) -> None:
    """Raises InputError if the version needs a file that the config names, and that does not exist."""
    has_weights = merged.weights or WEIGHTS in source.own_choices(earlier)
    has_scales = (
        merged.calibration
        or source.attachments.calibration
        or merged.drops_calibration
        or source.network.quantized
        or (earlier and earlier.has_calibration)
    )
    for name, is_missing in (
        (config.weights, source.network.format == CAFFE and not has_weights),
        (config.calibration, options["precision"] == "int8" and not has_scales),
    ):
        if name and is_missing:
            raise InputError(
                f"{config.name} names {name}, which does not exist. Put the file there, or give another file."
            )


def _key(lab: Lab, source: ModelSource, merged: Attachments, earlier: ModelVersion | None) -> str | None:
    if not (config_key := source.attachments.key):
        return merged.key
    hide_in_log(config_key)
    # The key that the user gave earlier may be missing from a teammate's keyring.
    return merged.key or (lab.model_keys.get(earlier) if earlier else None) or config_key


def _fp16_note(config: NvinferConfig) -> str:
    problem = (
        f"its int8-calib-file {config.calibration} does not exist"
        if config.calibration
        else "it has no int8-calib-file"
    )
    # When nvinfer itself falls back, it saves the engine under another name, which it never loads.
    name = (
        " The engine keeps the name in model-engine-file, because DeepStream loads only that file."
        if "int8" in (config.engine or "").lower()
        else ""
    )
    return (
        f"{config.name} asks for INT8, but {problem}. The engine is built as FP16, as DeepStream would build "
        f"it.{name} For INT8, add the config again with a calibration cache or images (--calibration)."
    )


def _kept_notes(
    combined: Combined, earlier: ModelVersion | None, version: ModelVersion, given: Attachments
) -> list[str]:
    kept = overruled_changes(earlier, version, combined.from_config) if earlier else []
    if combined.from_config.get(OWN_KEY) and not given.key:
        kept.append("the key")
    if not kept:
        return []
    return [
        f"These values stay as in the last version, although {combined.config.name} differs: "
        f"{'; '.join(kept)}. To use the config's values, add it again and reset the options "
        "(--reset-to-config)."
    ]
