"""Checks that a model's calibration cache belongs to it, and chooses a builder that can read the cache."""

from dataclasses import replace

from jetfleet.builders.registry import BUILDERS
from jetfleet.errors import InputError
from jetfleet.models.formats.calibration_cache import USUAL_ALGORITHM, CacheContents, cache_contents
from jetfleet.models.network import ETLT, ONNX
from jetfleet.models.version import ModelVersion, Role
from jetfleet.store.files.blobs import Blobs

_PYTHON = "python"
# TensorRT names the tensors of the layers that a parser adds, such as "(Unnamed Layer* 7) [Shuffle]_output".
_UNNAMED = "(Unnamed "


def with_builder_for_cache(blobs: Blobs, version: ModelVersion) -> ModelVersion:
    """Returns the version with the python builder, if only that builder can read its cache."""
    cache, options = _cache_in_use(blobs, version), version.options
    if not cache or options.precision != "int8" or cache.algorithm == USUAL_ALGORITHM:
        return version
    opening = f"The calibration cache was made by {cache.algorithm}, but"
    again = "Calibrate again with IInt8EntropyCalibrator2"
    if options.dla_core is not None:
        raise InputError(f"{opening} a DLA needs {USUAL_ALGORITHM}. {again}, or build for the GPU.")
    if version.network.format == ETLT:
        raise InputError(f"{opening} the TAO converter needs {USUAL_ALGORITHM}. {again}.")
    if options.builder not in (None, _PYTHON):
        raise InputError(
            f"{opening} {options.builder} cannot read it. {again}, or choose the python builder."
        )
    if refused := BUILDERS[_PYTHON].refused_options(version.resolve()):
        raise InputError(
            f"{opening} only the python builder reads it, and that builder does not support "
            f"{refused[0].mention}. {again}, or remove the option."
        )
    return replace(version, options=replace(options, builder=_PYTHON))


def check_cache_names(blobs: Blobs, version: ModelVersion, cache_name: str) -> None:
    """Raises InputError if the cache has a scale for none of the model's tensors."""
    if (names := _compared_names(blobs, version)) and not names[0]:
        example = f" It names {names[1][0]!r}, for example." if names[1] else ""
        raise InputError(
            f"{cache_name} has no scale for any tensor of {version.files[0].name}, so it belongs to another "
            f"model.{example} Give a cache of this model, or calibration images (--calibration)."
        )


def cache_notes(blobs: Blobs, version: ModelVersion, earlier: ModelVersion | None) -> list[str]:
    if not version.file_as(Role.CALIBRATION_CACHE):
        return []
    if not (cache := _cache_in_use(blobs, version)):
        return ["The model has its scales in Q/DQ nodes, so TensorRT ignores the calibration cache."]
    notes = []
    if cache.algorithm != USUAL_ALGORITHM and not (earlier and earlier.options.builder == _PYTHON):
        notes.append(f"trtexec cannot read a cache from {cache.algorithm}, so the python builder is used.")
    # A correct cache may lack many of the model's tensors, so only names that the model lacks count.
    known, unknown = _compared_names(blobs, version) or ([], [])
    if len(unknown) > len(known):
        notes.append(
            f"The model has only {len(known)} of the {len(known) + len(unknown)} tensors that the "
            f"calibration cache names. It has no {unknown[0]!r}, for example. If the cache is from "
            "another export, calibrate again."
        )
    return notes


def _cache_in_use(blobs: Blobs, version: ModelVersion) -> CacheContents | None:
    file = version.file_as(Role.CALIBRATION_CACHE)
    return cache_contents(blobs.path(file.sha256)) if file and not version.network.quantized else None


def _compared_names(blobs: Blobs, version: ModelVersion) -> tuple[list[str], list[str]] | None:
    """Returns the cache's names that the model has, and those that it lacks. A TAO file cannot be read."""
    network = version.network
    if network.format == ETLT or not (cache := _cache_in_use(blobs, version)):
        return None
    tensors = {*network.inputs, *network.outputs, *network.inner_tensors}
    if network.format == ONNX:
        from jetfleet.models.formats.onnx import tensor_names

        tensors = tensor_names(blobs.path(version.files[0].sha256))
    named = [name for name in cache.names if not name.startswith(_UNNAMED)]
    return [name for name in named if name in tensors], [name for name in named if name not in tensors]
