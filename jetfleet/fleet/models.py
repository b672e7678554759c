"""Adding and removing models."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from io import BytesIO
from pathlib import Path
from typing import Any

from jetfleet.builders.trtexec import check_extra_arguments
from jetfleet.errors import InputError
from jetfleet.models.calibration import read_calibration
from jetfleet.models.network import Network
from jetfleet.models.options import BuildOptions
from jetfleet.models.shapes import engine_shapes, fits, range_text
from jetfleet.models.version import CALIBRATION_NAME, ModelFile, ModelVersion, timing_only_text
from jetfleet.store.store import Store
from jetfleet.text import checked_name


@dataclass(frozen=True)
class AddedModel:
    version: ModelVersion
    is_new: bool
    changes: list[str]
    notes: list[str]

    @property
    def summary(self) -> str:
        name, number = self.version.name, self.version.number
        if not self.is_new:
            return f"Nothing changed: {name} stays at version {number}."
        return (
            f"{name} is now at version {number}: {'; '.join(self.changes)}."
            if self.changes
            else f"Added {name}."
        )


def inspect_model(path: Path) -> Network:
    from jetfleet.models.onnx_file import inspect_onnx  # onnx is slow to import.

    return inspect_onnx(path)


def add_model(
    store: Store, path: Path, name: str, given: Mapping[str, Any], calibration: Path | None = None
) -> AddedModel:
    """`given` holds fields of BuildOptions. The rest are inherited from the model's last version."""
    name = checked_name(name, "model name")
    network = inspect_model(path)
    with store.blobs.lock():
        earlier = store.models.find(name)
        options = _options(network, earlier.options if earlier else BuildOptions(), given)
        _check_engine_path_is_free(store, name, options)
        scales = read_calibration(calibration, options) if calibration else None
        files = [store.blobs.add(path, path.name)]
        files += [store.blobs.add(path.parent / side_file, side_file) for side_file in network.side_files]
        if scales:
            files.append(store.blobs.add_stream(BytesIO(scales), CALIBRATION_NAME))
        elif earlier and earlier.calibration and options.precision == "int8":
            files.append(earlier.calibration)
        version = ModelVersion(name, earlier.number + 1 if earlier else 1, files, network, options)
        changes = _changes(earlier, version) if earlier else []
        if earlier and not changes:
            return AddedModel(earlier, False, [], [])
        store.models.add(version)
    return AddedModel(version, True, changes, _notes(version, earlier))


def remove_model(store: Store, name: str) -> None:
    """Its past builds stay, and so do its engines on the boards."""
    store.models.named(name)
    for build in store.builds.active():
        if build.model == name:
            raise InputError(
                f"{name} is still being built on {build.board}; wait, or cancel {build.short_id}."
            )
    with store.blobs.lock():
        store.models.remove(name)
        store.drop_unused_files()


def _options(network: Network, inherited: BuildOptions, given: Mapping[str, Any]) -> BuildOptions:
    # A new export may have renamed an input, or fixed its size.
    still_fitting = {
        name: shape
        for name, shape in inherited.shapes.items()
        if name in network.dynamic_inputs and fits(shape, network.inputs[name])
    }
    options = replace(inherited, **{**given, "shapes": still_fitting | given.get("shapes", {})})
    options.check()
    check_extra_arguments(options.extra_arguments)
    engine_shapes(network, options.shapes)
    return options


def _check_engine_path_is_free(store: Store, name: str, options: BuildOptions) -> None:
    path = options.engine_path_for(name)
    for other in store.models.all():
        if other.name != name and other.engine_path == path:
            raise InputError(
                f"The engine of {other.name} already goes to {path}; choose another engine path."
            )


def _weights(version: ModelVersion) -> list[str]:
    return [file.sha256 for file in version.files if file != version.calibration]


def _changes(earlier: ModelVersion, version: ModelVersion) -> list[str]:
    changes = [f"new file {version.files[0].name}"] if _weights(earlier) != _weights(version) else []
    if earlier.calibration != version.calibration:
        changes.append("new calibration cache" if version.calibration else "no calibration cache")
    return changes + version.options.changes_from(earlier.options)


def _notes(version: ModelVersion, earlier: ModelVersion | None) -> list[str]:
    notes = [
        f"The batch size of {name!r} is free, so it is built as {range_text(shape)}; "
        "give a shape to change that."
        for name, shape in engine_shapes(version.network, version.options.shapes).items()
        if name not in version.options.shapes
    ]
    if version.timing_only:
        notes.append(timing_only_text(version))
    kept: ModelFile | None = earlier.calibration if earlier else None
    if earlier and kept and kept == version.calibration and _weights(earlier) != _weights(version):
        notes.append("The calibration cache was made for the earlier file; retrained weights need a new one.")
    return notes
