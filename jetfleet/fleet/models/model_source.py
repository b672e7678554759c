"""Describes a model that is about to be added: its file, and what its DeepStream config says."""

import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from jetfleet.fleet.models.add_remove import Attachments
from jetfleet.models.formats.deepstream import NvinferConfig
from jetfleet.models.inputs.sample_files import holds_samples
from jetfleet.models.network import Network
from jetfleet.models.option_rules import fitted_options
from jetfleet.models.preprocessing import parse_preprocessing
from jetfleet.models.user_overrides import CALIBRATION, MODEL, OWN_KEY, WEIGHTS, merged_options, own_choices
from jetfleet.models.version import ModelFile, ModelVersion, Role, digest
from jetfleet.store.files.blobs import describe_file


@dataclass(frozen=True)
class ModelSource:
    """A model file on this computer, with the settings from its DeepStream config if it has one."""

    path: Path
    network: Network
    # With the overrides of the application's config, if the user gave that.
    config: NvinferConfig | None = None
    # Fields of BuildOptions.
    options: dict[str, Any] = field(default_factory=dict)
    # The files that the config names, if they exist, and its key.
    attachments: Attachments = field(default_factory=Attachments)
    # The SHA-256 of the model, weights and calibration cache that the config names, if they can be read.
    hashes: dict[str, str] = field(default_factory=dict)
    # The config asks for INT8, but there are no scales. `options` then has FP16, which nvinfer builds too.
    lacks_scales: bool = False
    # The group of the deepstream-app config that runs this network.
    gie: str | None = None
    # The path from the folder of the config that the user gave to the folder of the nvinfer config.
    inner_folder: str = ""
    # What the user should know about the application, even if the model does not change.
    notes: list[str] = field(default_factory=list)
    # The file is the one that the lab has stored, and `path` is only its name.
    is_stored: bool = False
    # The label file that the nvinfer config names, if it exists.
    label_file: Path | None = None

    @classmethod
    def stored(cls, model: ModelVersion) -> "ModelSource":
        return cls(Path(model.files[0].name), model.network, is_stored=True)

    def hashed(self) -> "ModelSource":
        """Returns the source with the hash of its model file, which tells whether the file is new."""
        return self if self.hashes else replace(self, hashes={MODEL: describe_file(self.path).sha256})

    def own_choices(self, earlier: ModelVersion | None) -> dict[str, Any]:
        """Returns the values that the user chose for the previous version.

        The config must not change them.
        """
        if not (self.config and earlier):
            return {}
        return own_choices(earlier, self.network, self.calibrated(earlier).options | self.hashes)

    def calibrated(self, earlier: ModelVersion | None, given: Attachments | None = None) -> "ModelSource":
        """Returns the source with the config's INT8, if the user or `earlier` gives a calibration."""
        given = given or Attachments()
        is_inherited = (
            earlier
            and earlier.network.format == self.network.format
            and earlier.has_calibration
            and not given.drops_calibration
        )
        if self.lacks_scales and (given.calibration or is_inherited):
            return replace(self, options=self.options | {"precision": "int8"}, lacks_scales=False)
        return self

    def following(self, earlier: ModelVersion | None, resets_to_config: bool = False) -> "ModelSource":
        """Returns the source for the version after `earlier`. The user's choices override the config."""
        if not (self.config and earlier):
            return self
        own, files = {} if resets_to_config else self.own_choices(earlier), self.attachments
        # An attachment that is None is inherited from the previous version.
        attachments = replace(
            files,
            weights=None if WEIGHTS in own else files.weights,
            calibration=None if CALIBRATION in own else files.calibration,
            key=None if OWN_KEY in own else files.key,
        )
        options = merged_options(earlier, self.network, self.options, own)
        return replace(self, options=options, attachments=attachments)

    def engine_path(self, config_folder: str | None) -> str | None:
        """Returns the config's engine path, or None if it has none or it is relative to an unknown folder."""
        engine = self.config.engine if self.config else None
        if engine and (engine.startswith("/") or config_folder):
            return posixpath.join(config_folder or "", engine)
        return None


def draft_version(
    source: ModelSource,
    name: str,
    given: Mapping[str, Any],
    attachments: Attachments,
    earlier: ModelVersion | None,
    uses_int8: bool = False,
) -> ModelVersion:
    """Returns the version that `add_from` would make, as far as that is known without reading the files.

    A file that has not been read counts as new. Use the result only for checks and forecasts.
    `uses_int8` says that an assignment needs the calibration.
    """
    options = fitted_options(source.network, earlier, given)

    def files(paths: Sequence[Path] | None, role: Role, *others: Role) -> list[ModelFile]:
        if paths is not None:
            return [ModelFile(path.name, digest(str(path)), 0, role) for path in paths]
        is_inherited = earlier and earlier.network.format == source.network.format
        return earlier.files_as(role, *others) if earlier and is_inherited else []

    model = files(None, Role.MODEL)
    if not source.is_stored and [file.sha256 for file in model] != [source.hashes.get(MODEL)]:
        model = files([source.path], Role.MODEL)
    weights, calibration = attachments.weights or source.attachments.weights, []
    if attachments.calibration:
        role = Role.CALIBRATION_DATA if holds_samples(attachments.calibration) else Role.CALIBRATION_CACHE
        calibration = files([attachments.calibration], role)
    elif (uses_int8 or options.precision == "int8") and not attachments.drops_calibration:
        calibration = files(None, Role.CALIBRATION_CACHE, Role.CALIBRATION_DATA)
    attached = [
        *files([weights] if weights else None, Role.WEIGHTS),
        *calibration,
        *files(attachments.samples, Role.SAMPLES),
        *files(attachments.plugins, Role.PLUGIN),
        *attachments.stored_companions,
        *files(attachments.companions, Role.COMPANION),
        *(files(None, Role.MEAN_IMAGE) if parse_preprocessing(options.preprocess).mean_image else []),
    ]
    return ModelVersion(name, earlier.number + 1 if earlier else 1, model + attached, source.network, options)
