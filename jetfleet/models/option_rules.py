"""Decides which options a new model version inherits, checks them, and writes notes about them."""

from collections.abc import Mapping
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from jetfleet.errors import InputError
from jetfleet.models.network import CAFFE, DLR, ETLT, FORMAT_NAMES, ONNX, UFF, Network
from jetfleet.models.options import OPTIONS, BuildOptions
from jetfleet.models.preprocessing import parse_preprocessing
from jetfleet.models.quantization import changed_defaults, quantization_defaults
from jetfleet.models.shape_notes import shape_notes
from jetfleet.models.shapes import ShapeRange, suits_input
from jetfleet.models.version import ModelVersion, Role, timing_only_text

# A version in a new format inherits only these options. The others apply to one format's file.
OF_ANY_FORMAT = (*(name for name, option in OPTIONS.items() if option.survives_new_format), "config_values")


def inherited_options(network: Network, earlier: ModelVersion | None) -> BuildOptions:
    """Returns the options that a new version starts from.

    With no `earlier` version, these are the defaults.
    """
    preprocess = "letterbox" if network.is_ultralytics else None
    fresh = BuildOptions(preprocess=preprocess, **quantization_defaults(network))
    if earlier is None:
        return fresh
    options = replace(earlier.options, **changed_defaults(network, earlier.network, earlier.options))
    if earlier.network.format != network.format:
        return replace(fresh, **{name: getattr(options, name) for name in OF_ANY_FORMAT})
    # A new export may have renamed an input or fixed its size. A TAO file is encrypted, so its shapes cannot
    # be checked.
    shapes = {
        name: shape
        for name, shape in earlier.options.shapes.items()
        if network.format == ETLT or suits_input(network, name, shape)
    }
    return replace(options, shapes=shapes)


def fitted_options(network: Network, earlier: ModelVersion | None, given: Mapping[str, Any]) -> BuildOptions:
    """Returns the checked options of a new version: the inherited ones, overridden by `given`."""
    inherited, shapes = inherited_options(network, earlier), given.get("shapes", {})
    # Inherited shapes contain the old batch size, and would override a new one.
    is_replaced = (
        shapes
        if network.format == ETLT
        else network.format == ONNX and given.get("batch", inherited.batch) != inherited.batch
    )
    kept = {
        name: shape
        for name, shape in inherited.shapes.items()
        if not is_replaced
        or name in network.shape_inputs
        or (network.format == ONNX and None in network.inputs[name][1:])
    }
    if network.format == ONNX and given.get("batch"):
        on_dla = given.get("dla_core", inherited.dla_core) is not None
        kept |= {
            name: _with_batch(kept[name], given["batch"], on_dla)
            for name in kept
            if _has_free_batch(network, name)
        }
    options = replace(inherited, **{**given, "shapes": kept | shapes})
    if network.format in (CAFFE, UFF):
        options = _with_separate_batch(options, is_batch_given=bool(given.get("batch")), network=network)
    options.check()
    return options


def _has_free_batch(network: Network, name: str) -> bool:
    return name not in network.shape_inputs and network.inputs[name][:1] == [None]


def _with_batch(shape: ShapeRange, batch: int, on_dla: bool) -> ShapeRange:
    """Widens an inherited range, so that it takes a larger batch with the same other sizes."""
    if shape[2][0] >= batch:
        return shape
    # A DLA takes only one size.
    batches = (batch if on_dla else shape[0][0], batch, batch)
    return [[each, *sizes[1:]] for each, sizes in zip(batches, shape, strict=True)]


def check_against_network(model: ModelVersion) -> None:
    """Raises InputError if an option or an attached file does not suit the model's network."""
    network, options = model.network, model.options
    model.shapes  # noqa: B018 - Raises if a shape is missing or does not fit.
    _check_outputs(network, model.outputs)
    if options.batch and not model.has_implicit_batch and network.format != ETLT:
        _check_batch(model, options.batch)
    if options.input_order == "nc" and network.format == UFF:
        raise InputError("A UFF model does not support the input order nc. Use nchw or nhwc.")
    if model.file_as(Role.SAMPLES) and network.format != ONNX:
        raise InputError(
            f"A {FORMAT_NAMES[network.format]} model does not support samples, because jetfleet compares "
            "outputs only for ONNX models. Remove the samples."
        )
    if network.format == DLR and len(model.files) - len(model.files_as(Role.COMPANION)) > 1:
        raise InputError("A Neo/DLR model does not support plugins or calibration. Remove them.")
    if options.ultralytics and not network.is_ultralytics:
        raise InputError(
            f"{model.files[0].name} contains no Ultralytics metadata. Another tool may have removed it. "
            "Export the model again, or turn off the Ultralytics prefix."
        )
    if network.quantized and model.file_as(Role.CALIBRATION_DATA):
        raise InputError(
            "The model has its scales in Q/DQ nodes, so it needs no calibration. "
            "Give the calibration files as samples instead (--sample)."
        )


def changes_between(earlier: ModelVersion, version: ModelVersion) -> list[str]:
    """Describes each file and option that differs between the two versions."""
    changes = []
    for role in Role:
        old, new = (each.contents_as(role) for each in (earlier, version))
        if old != new:
            what = f"file {version.files[0].name}" if role == Role.MODEL else role
            changes.append(f"{'new' if new else 'no'} {what}")
    return changes + version.options.changes_from(earlier.options)


def option_notes(version: ModelVersion, earlier: ModelVersion | None) -> list[str]:
    """Returns notes about the defaults that a new version uses, and about likely mistakes."""
    network, options = version.network, version.options
    notes = shape_notes(version)
    if version.timing_only:
        notes.append(timing_only_text(version))
    if earlier and _has_outdated_calibration(version, earlier):
        notes.append("The calibration cache was made for the earlier file. Retrained weights need a new one.")
    if network.format in (CAFFE, UFF) and not options.outputs:
        notes.append(
            f"jetfleet assumes that the outputs are {', '.join(version.outputs)}. "
            "To change that, name the outputs (--output)."
        )
    if not options.preprocess and version.files_as(Role.CALIBRATION_DATA, Role.SAMPLES):
        notes.append(
            f"Images are stretched and converted to RGB from 0 to 1 ({parse_preprocessing(None).text}). "
            "If the model was trained differently, give its preprocessing (--preprocess)."
        )
    if network.is_ultralytics and not (earlier or options.ultralytics or options.config_folder):
        notes.append(
            "This is an Ultralytics export. If the application loads the engine with YOLO(), "
            "turn on the Ultralytics prefix (--ultralytics)."
        )
    return notes


def _has_outdated_calibration(version: ModelVersion, earlier: ModelVersion) -> bool:
    roles = Role.MODEL, Role.WEIGHTS
    is_retrained = earlier.files_as(*roles) != version.files_as(*roles)
    return is_retrained and version.file_as(Role.CALIBRATION_CACHE) in earlier.files


def _with_separate_batch(options: BuildOptions, is_batch_given: bool, network: Network) -> BuildOptions:
    """Moves the batch size from the shapes to the batch option.

    Caffe and UFF engines have an implicit batch, but people often write a shape as 1x3x224x224.
    """
    shapes, batch = dict(options.shapes), options.batch
    for name, shape in options.shapes.items():
        if name in network.inputs and all(len(sizes) == len(network.inputs[name]) + 1 for sizes in shape):
            shapes[name] = [sizes[1:] for sizes in shape]
            batch = batch if is_batch_given else shape[2][0]
    return replace(options, shapes=shapes, batch=batch)


def _check_outputs(network: Network, names: list[str]) -> None:
    known = [*network.outputs, *network.inner_tensors]
    for name in names:
        if network.format != ETLT and name not in known:
            advice = "Check the name"
            if network.outputs:
                advice = f"Use {', '.join(map(repr, network.outputs))}"
            if near := [each for each in get_close_matches(name, known) if each not in network.outputs]:
                advice += f", or use an inner tensor such as {near[0]!r}"
            raise InputError(f"The model has no output {name!r}. {advice}.")
        if "," in name and network.format != ONNX:
            raise InputError(f"The output name {name!r} contains a comma. Give each output separately.")
    if not names and network.format in (CAFFE, UFF):
        raise InputError("The model file marks no output. Name at least one output (--output).")


def _check_batch(model: ModelVersion, batch: int) -> None:
    """Raises InputError if `batch` is larger than the batch dimension of the first input allows."""
    name, sizes = next(iter(model.network.inputs.items()), ("", []))
    largest = model.shapes[name][2][:1] if name in model.shapes else sizes[:1]
    if largest and (largest[0] or 1) < batch:
        advice = "Export the model with that batch size, or with a free one."
        if sizes[0] is None:
            advice = "Change the shape of the input."
        raise InputError(f"The input {name!r} takes a batch of {largest[0]} at most, not {batch}. {advice}")
