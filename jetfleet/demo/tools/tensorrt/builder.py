"""An imitation of TensorRT's builder. It checks a network, waits for the build time, and makes an engine."""

import binascii
import math
import os
import time
from typing import Any, Callable, Dict, List, NamedTuple, Optional

from ..console import LibraryError, Log, be_killed_for_memory
from ..simulation import fits_in_memory, release, settings, work
from . import dla, plugins, quantization
from .engine import Engine, read
from .network import FREE, Layer, Network, fits

# The minimum, optimum and maximum shape of each input.
Profile = Dict[str, List[List[int]]]
_SHALLOW_LAYERS = 50


class Config(NamedTuple):
    # 0 means an explicit batch.
    max_batch: int
    workspace_mb: float
    fp16: bool
    int8: bool
    dla_core: Optional[int]
    gpu_fallback: bool
    profile: Profile


def build(network: Network, config: Config, log: Log) -> Engine:
    """Builds as the programs do. They give TensorRT the shapes of the dynamic inputs only."""
    dynamic = [each.name for each in network.inputs if FREE in each.dimensions]
    profile = {name: config.profile[name] for name in dynamic if name in config.profile}
    for name, _, dimensions, _ in network.inputs:
        if name in network.shape_inputs:
            profile[name] = config.profile.get(name) or [[1] * next(iter(dimensions), 1)] * 3
    config = config._replace(profile=profile)
    for_dla = [] if config.dla_core is None else network.layers
    return build_with(
        network, config, log, for_dla, dla.is_not_gpu_only, lambda: _time_tactics(network, config, log)
    )


def build_with(
    network: Network,
    config: Config,
    log: Log,
    for_dla: List[Layer],
    dla_supports: Callable[[Layer], bool],
    optimize: Callable[[], None],
) -> Engine:
    """Builds an engine, with the parts in which the programs and the Python module differ as arguments.

    `for_dla` lists the layers that the caller wants on the DLA. `optimize` is the slow step of the build.
    """
    board, layers = settings(), network.layers
    _validate(network, config.profile)
    _check_size_names(network, config.profile)
    quantization.check_precision(layers, config.int8)
    if for_dla and config.dla_core not in range(dla.core_count()):
        raise LibraryError("Parameter check failed, condition: dlaCore < getNbDLACores()")
    # The DLA supports neither FP32 nor dynamic shapes.
    is_usable = (config.fp16 or config.int8) and all(low == high for low, _, high in config.profile.values())
    on_dla = dla.place(for_dla, lambda layer: is_usable and dla_supports(layer), config.gpu_fallback, log)
    on_gpu = [layer for layer in layers if layer not in on_dla]
    names = dla.list_layers(layers, on_gpu, log)
    optimize()
    form = "Detected {} inputs and {} output network tensors."
    log("I", form.format(len(network.inputs), len(network.outputs)))
    return {
        "mark": "simulated engine, not for use",
        "tensorrt": board["tensorrt"],
        "gpu": board["compatible"][-1],
        "made": time.time(),
        **config._asdict(),
        "workspace_mb": min(config.workspace_mb, board["ram_mb"]),
        "inputs": network.inputs,
        "outputs": network.outputs,
        "shape_inputs": network.shape_inputs,
        "layers": names,
        "plugins": sorted({layer.kind for layer in layers if layer.is_plugin}),
        "gpu_layers": [layer.name for layer in on_gpu],
        "uses_dla": bool(on_dla),
        "cost": len(layers) * (0.5 if config.fp16 else 1),
        "distortion": board.get("built_distortion"),
        **_model_for_evaluator(network),
    }


def _model_for_evaluator(network: Network) -> Dict[str, Any]:
    # ONNX Runtime cannot run TensorRT's plugins.
    if (
        not settings().get("evaluator")
        or network.onnx is None
        or any(each.is_plugin for each in network.layers)
    ):
        return {}
    side_files = {name: _base64(read(os.path.join(network.folder, name))) for name in network.side_files}
    return {"onnx": _base64(network.onnx), "side_files": side_files}


def _base64(content: Any) -> str:
    return binascii.b2a_base64(content, newline=False).decode()


def _validate(network: Network, profile: Profile) -> None:
    invalid = "Network validation failed."
    if not network.outputs or not network.layers:
        raise LibraryError("Network must have at least one output", invalid)
    for name, _, dimensions, _ in network.inputs:
        if name in network.shape_inputs:
            if len(profile.get(name, [[]])[0]) != next(iter(dimensions), 1):
                raise LibraryError(name + ": optimization profile is missing values for shape input", invalid)
        elif name in profile:
            low, usual, high = profile[name]
            if not fits(usual, low, high):
                raise LibraryError(
                    name + ": the profile's dimensions must satisfy MIN <= OPT <= MAX.", invalid
                )
            if len(low) != len(dimensions) or any(
                size != FREE and not size == least == most for size, least, most in zip(dimensions, low, high)
            ):
                raise LibraryError(
                    name + ": profile 0 does not match the input's static dimensions.", invalid
                )
        elif FREE in dimensions and profile:
            raise LibraryError(name + ": dynamic input is missing dimensions in profile 0.", invalid)
        elif FREE in dimensions:
            raise LibraryError(
                "Network has dynamic or shape inputs, but no optimization profile has been defined.", invalid
            )


def _check_size_names(network: Network, profile: Profile) -> None:
    usual_sizes: Dict[str, int] = {}
    for name, _, _, symbols in network.inputs if release() >= (8, 2) else ():
        for symbol, size in zip(symbols, profile[name][1] if name in profile else ()):
            if symbol and usual_sizes.setdefault(symbol, size) != size:
                raise LibraryError(
                    "Error Code 4: Internal Error (kOPT values for profile 0 violate shape constraints: "
                    "Dimensions with name {} must be equal.)".format(symbol)
                )


def _time_tactics(network: Network, config: Config, log: Log) -> None:
    if config.workspace_mb < 1:
        # This happens when the size was given in the wrong unit.
        raise _no_implementation(network.layers[0])
    wanted_mb, count = min(config.workspace_mb, settings()["ram_mb"] / 4), len(network.layers)
    # On a board with this setting, the builder's memory keeps growing while it works on a deep network.
    growth_mb = max(0, count - _SHALLOW_LAYERS) * settings().get("mb_per_deep_layer", 0)
    form = "--------------- Timing " + ("{0}({2})" if release() < (6,) else "Runner: {0} ({1})")
    for index, layer in enumerate(network.layers):
        share, jitter = (index + 1) / count, index * 0.618 % 1
        log("V", form.format(layer.name, layer.kind, index))
        if index == count // 2 and wanted_mb < 1024:
            log("W", "Tactic Device request: 1060MB. Device memory is insufficient to use tactic.")
        ram_mb = 1100 * min(1, 4 * share) + wanted_mb * math.sin(share * 2.6) * (1 - 0.2 * jitter)
        ram_mb += share * growth_mb
        work(1 / count, 0.55 + 0.45 * jitter, ram_mb)
        if growth_mb and not fits_in_memory(ram_mb):
            be_killed_for_memory()
        if layer.is_plugin and plugins.is_for_another_gpu():
            _fail_to_launch(layer, log)


def _fail_to_launch(layer: Layer, log: Log) -> None:
    for _ in range(2):
        log(
            "E",
            "../builder/cudnnBuilderUtils.cpp (414) - Cuda Error in findFastestTactic: 98 (invalid device "
            "function)",
        )
        log("W", "GPU memory allocation error during getBestTactic: " + layer.name)
    raise _no_implementation(layer)


def _no_implementation(layer: Layer) -> LibraryError:
    return LibraryError(
        "Try increasing the workspace size with IBuilderConfig::setMaxWorkspaceSize().",
        "Internal Error (Could not find any implementation for node {}.)".format(layer.name),
    )
