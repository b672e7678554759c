"""Describes one version of a model. Its files and its options never change."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Any

from jetfleet.models.network import CAFFE, DLR, Network
from jetfleet.models.options import BuildOptions
from jetfleet.models.shapes import ShapeRange, engine_shapes, has_implicit_batch


class Role(StrEnum):
    """The purpose of a file in a model. The values are stored."""

    # The model itself, and an ONNX file's external data.
    MODEL = "model"
    WEIGHTS = "weights"
    CALIBRATION_CACHE = "calibration cache"
    PLUGIN = "plugins"
    # These two are zip files of the user's images or arrays. A board receives tensors that are made from
    # them.
    CALIBRATION_DATA = "calibration data"
    SAMPLES = "samples"
    # A PPM file that the preprocessing subtracts from each of those images. It stays on the desktop.
    MEAN_IMAGE = "mean image"
    # Labels, a config or a parser library. They are installed beside the engine, and do not change it.
    COMPANION = "companion files"


class VersionState(StrEnum):
    """The part that a version plays in its model. The values are stored, and appear in JSON."""

    CURRENT = "current"
    # Only some boards get it.
    CANARY = "canary"
    EARLIER = "earlier"
    # This one is never stored. It follows from the lab's rejections.
    REJECTED = "rejected"


@dataclass(frozen=True)
class ModelFile:
    """One stored file of a model. `name` is relative to the model's folder, with forward slashes."""

    name: str
    sha256: str
    size: int
    role: str = Role.MODEL
    # For a library: its CPU architecture, as `uname -m` prints it.
    architecture: str | None = None
    # For a plugin: the GPUs that it is compiled for, such as "sm_53 compute_53".
    gpu_code: str = ""


@dataclass(frozen=True)
class FileSet:
    """Files that are uploaded together into one folder on a board, such as a model or an engine."""

    label: str
    files: list[ModelFile]

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    @cached_property
    def folder_name(self) -> str:
        """The name of its folder on a board. Sets with the same files share one folder."""
        return digest([(file.name, file.sha256) for file in self.files])[:16]


class _Model:
    """The properties that are derived from a model's files and one set of options."""

    name: str
    # The model itself comes first.
    files: list[ModelFile]
    network: Network
    options: BuildOptions

    def files_as(self, *roles: Role) -> list[ModelFile]:
        return [file for file in self.files if file.role in roles]

    def contents_as(self, role: Role) -> list[tuple[str, str]]:
        """Returns what identifies the files with this role. Only the name of a companion file matters."""
        return [(file.name if role == Role.COMPANION else "", file.sha256) for file in self.files_as(role)]

    def file_as(self, role: Role) -> ModelFile | None:
        return next(iter(self.files_as(role)), None)

    @cached_property
    def file_set(self) -> FileSet:
        return FileSet(
            self.name, self.files_as(Role.MODEL, Role.WEIGHTS, Role.CALIBRATION_CACHE, Role.PLUGIN)
        )

    @property
    def plugin_file_set(self) -> FileSet:
        """The only files of the model that a board needs to run an engine that was built elsewhere."""
        return FileSet(self.name, self.files_as(Role.PLUGIN))

    @property
    def companion_file_set(self) -> FileSet:
        return FileSet(self.name, self.files_as(Role.COMPANION))

    @property
    def files_beside_engine(self) -> list[ModelFile]:
        return self.files_as(Role.PLUGIN, Role.COMPANION)

    @property
    def size(self) -> int:
        return self.file_set.size

    @cached_property
    def shapes(self) -> dict[str, ShapeRange]:
        options = self.options
        on_dla = options.dla_core is not None
        return engine_shapes(self.network, options.shapes, options.batch, on_dla, options.ultralytics)

    @property
    def has_implicit_batch(self) -> bool:
        return has_implicit_batch(self.network, self.shapes)

    @property
    def feed_shapes(self) -> dict[str, list[int]]:
        """The shape of each input for timing and calibration. An implicit batch appears as 1."""
        fixed = {name: [size or 1 for size in sizes] for name, sizes in self.network.inputs.items()}
        # The range of a shape tensor holds its values, not its sizes.
        ranges = {name: each for name, each in self.shapes.items() if name not in self.network.shape_inputs}
        shapes = fixed | {name: shape[1] for name, shape in ranges.items()}
        return {name: [1, *sizes] if self.has_implicit_batch else sizes for name, sizes in shapes.items()}

    @property
    def batch(self) -> int:
        """The batch size of one timed inference."""
        leading = (sizes[0] for sizes in self.feed_shapes.values() if len(sizes) > 1)
        return (self.options.batch or 1) if self.has_implicit_batch else next(leading, 1)

    @property
    def outputs(self) -> list[str]:
        return self.options.outputs or self.network.outputs

    @property
    def precision(self) -> str | None:
        """The chosen precision. None for a Neo archive, whose precision was set when it was compiled."""
        return None if self.network.format == DLR else self.options.precision

    @property
    def engine_precision(self) -> str | None:
        """The precision to show. A strongly typed engine has the types of its file, such as fp8."""
        if not self.options.is_strongly_typed:
            return self.precision
        if self.network.quantized and not self.network.is_int8_only:
            return "+".join(self.network.quantized_types)
        return self.network.own_precision

    @property
    def has_types_of_its_precision(self) -> bool:
        """Whether the file already uses the chosen precision.

        A TensorRT without precision flags needs this.
        """
        types = {"fp16": self.network.half_precision, "int8": self.network.quantized}
        return types.get(self.options.precision, False)

    @property
    def has_calibration(self) -> bool:
        """Whether the model has a calibration cache, or data to make one from."""
        return bool(self.files_as(Role.CALIBRATION_CACHE, Role.CALIBRATION_DATA))

    @property
    def lacks_weights(self) -> bool:
        return self.network.format == CAFFE and not self.file_as(Role.WEIGHTS)

    @cached_property
    def timing_only(self) -> bool:
        """Whether the weights or the INT8 scales are missing, so that the engine is useful only for timing.

        trtexec fills in arbitrary values for them, and reports success.
        """
        has_scales = self.network.quantized or self.has_calibration
        return self.lacks_weights or (self.precision == "int8" and not has_scales)

    @cached_property
    def engine_path(self) -> str:
        return self.options.engine_path_for(self.name, self.network.format)


@dataclass(frozen=True, eq=False)
class ResolvedModel(_Model):
    """A model's files with the options that apply to one build. Builders, checks and keys take this."""

    name: str
    files: list[ModelFile]
    network: Network
    options: BuildOptions


@dataclass(frozen=True)
class ModelVersion(_Model):
    """One version of a model as it is stored, with its default options."""

    name: str
    number: int
    files: list[ModelFile]
    network: Network
    options: BuildOptions
    state: str = VersionState.CURRENT
    # The board ids and @tags that a canary is for. An earlier version keeps them if it was never current.
    canary_targets: list[str] = field(default_factory=list)

    @property
    def stored(self) -> "ModelVersion":
        """The version without the options of any assignment."""
        return self

    @property
    def own_options(self) -> Mapping[str, Any]:
        """The options of an assignment that have been applied to it."""
        return {}

    def resolve(self, **overrides: Any) -> ResolvedModel:
        """Returns the model with its options, apart from those in `overrides`."""
        return self._resolved(replace(self.options, **overrides)) if overrides else self._with_own_options

    @cached_property
    def _with_own_options(self) -> ResolvedModel:
        return self._resolved(self.options)

    @cached_property
    def with_every_file(self) -> ResolvedModel:
        """The model with its default options, and also with the files that only an assignment uses."""
        return ResolvedModel(self.name, self.files, self.network, self.options)

    def _resolved(self, options: BuildOptions) -> ResolvedModel:
        return ResolvedModel(self.name, files_in_use(self.files, options), self.network, options)


def files_in_use(files: list[ModelFile], options: BuildOptions) -> list[ModelFile]:
    """Leaves out the calibration unless the precision is INT8. A version may have it for some boards only."""
    unused = () if options.precision == "int8" else (Role.CALIBRATION_CACHE, Role.CALIBRATION_DATA)
    return [file for file in files if file.role not in unused]


def timing_only_text(model: _Model) -> str:
    """Explains why the model's engine would be useful only for timing, and what the user can do."""
    if model.lacks_weights:
        problem, needed = "a Caffe network with no weights", "its .caffemodel"
    else:
        problem = "INT8 with no calibration and no Q/DQ nodes"
        needed = "a calibration cache or calibration images"
    return (
        f"{model.name} is {problem}, so its engine would give wrong results. "
        f"Give it {needed}, or run a trial build to measure only its speed."
    )


def digest(value: object) -> str:
    """Returns the SHA-256 of the value's JSON form."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
