"""Builds an ONNX model with trtexec, then loads and times the engine in a second, fresh process."""

import posixpath
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict

from jetfleet.boards.inventory import Inventory
from jetfleet.boards.stack import Stack, version_key
from jetfleet.builders.job import CANDIDATE, TIMING_CACHE, Job, Step
from jetfleet.builders.trtexec_flags import OLDEST
from jetfleet.builders.workspace import fitting_workspace_mb, workspace_ladder_mb
from jetfleet.diagnosis.rules import load_rules
from jetfleet.diagnosis.verdict import BUILD_STEP, RUN_STEP
from jetfleet.errors import BoardError, InputError
from jetfleet.models.network import dimensions_text
from jetfleet.models.shapes import ShapeRange, engine_shapes
from jetfleet.models.version import CALIBRATION_NAME, ModelVersion, digest

# trtexec refuses a flag that is given twice, and these have options of their own.
_OWN_FLAGS = {
    *("--onnx", "--saveEngine", "--loadEngine", "--buildOnly", "--skipInference", "--timingCacheFile"),
    *("--fp16", "--int8", "--best", "--calib", "--workspace", "--help"),
    *("--shapes", "--minShapes", "--optShapes", "--maxShapes"),
}
# An engine built with these does not load without them.
_NEEDED_TO_LOAD = {"--plugins", "--staticPlugins", "--dynamicPlugins", "--useDLACore"}


def check_extra_arguments(arguments: Iterable[str]) -> None:
    for argument in arguments:
        flag = argument.partition("=")[0]
        if not flag.startswith("--") or " " in flag or not argument.isprintable():
            raise InputError(f"{argument!r} is not a trtexec argument; write one --flag or --flag=value.")
        if flag in _OWN_FLAGS or argument.startswith("--memPoolSize=workspace"):
            raise InputError(f"jetfleet sets {flag} itself; use the model's own options instead.")


def find_trtexec(board: str, stack: Stack, tools: Mapping[str, str]) -> str:
    tensorrt, path = stack.tensorrt, tools.get("trtexec")
    if tensorrt and version_key(tensorrt) < OLDEST:
        raise BoardError(
            f"{board} has TensorRT {tensorrt}, and ONNX builds need 7.1; flash JetPack 4.4 or newer.",
            "unsupported-onnx-version",
        )
    if path and (stack.cuda or not tensorrt):
        return path
    if tensorrt and stack.cuda:
        missing, package = "trtexec", "libnvinfer-bin"
    else:
        missing = " and no ".join(["CUDA"] * (not stack.cuda) + ["TensorRT"] * (not tensorrt))
        package = "nvidia-jetpack"
    raise BoardError(
        f"{board} has no {missing}; run `sudo apt update && sudo apt install {package}` there.",
        "tool-missing",
    )


def plan_job(board: str, model: ModelVersion, inventory: Inventory, flags: frozenset[str]) -> Job:
    """`flags` are those that the board's trtexec accepts."""
    folder = posixpath.join(inventory.models_folder, model.parcel.folder_name)
    trtexec, options = find_trtexec(board, inventory.stack, inventory.status.tools), model.options
    shapes = engine_shapes(model.network, options.shapes)
    uses_cache = "--timingCacheFile" in flags
    arguments = [
        trtexec,
        f"--onnx={posixpath.join(folder, model.files[0].name)}",
        f"--saveEngine={CANDIDATE}",
        *_precision_arguments(board, model, inventory, flags, folder),
        *_shape_arguments(shapes, {"--minShapes": 0, "--optShapes": 1, "--maxShapes": 2}),
        *([f"--timingCacheFile={TIMING_CACHE}"] if uses_cache else []),
        *_first_accepted(flags, {"--skipInference": "--skipInference", "--buildOnly": "--buildOnly"}),
        *options.extra_arguments,
    ]
    first_mb = options.workspace_mb or fitting_workspace_mb(inventory.status.ram_available_mb, model.size)
    builds = [[*arguments, *_workspace_arguments(flags, size)] for size in workspace_ladder_mb(first_mb)]
    hardware = inventory.hardware
    platform = [hardware.module, hardware.power_mode, asdict(inventory.stack)]
    builder_flags = [options.precision, options.extra_arguments]
    return Job(
        steps=[
            Step(BUILD_STEP, builds, retry_on=load_rules().causes["out-of-memory"].pattern.pattern),
            Step(RUN_STEP, [_run_command(trtexec, model, shapes)]),
        ],
        caches={TIMING_CACHE: f"timing-{digest([builder_flags, platform])[:16]}"} if uses_cache else {},
    )


def plan_load_test(trtexec: str, model: ModelVersion, engine: str, is_of_model: bool) -> Job:
    """For the engine at a path on the board. One that was made elsewhere may have other inputs."""
    commands = [_run_command(trtexec, model, engine_shapes(model.network, model.options.shapes))]
    if not is_of_model and (without_shapes := _run_command(trtexec, model, {})) not in commands:
        commands.append(without_shapes)
    return Job([Step(RUN_STEP, commands, retry_on="&&&& FAILED")], inputs={CANDIDATE: engine})


def workspace_of(arguments: Iterable[str]) -> int | None:
    found = (
        re.fullmatch(r"--(?:workspace=|memPoolSize=workspace:)(\d+)", argument) for argument in arguments
    )
    return next((int(match[1]) for match in found if match), None)


def _run_command(trtexec: str, model: ModelVersion, shapes: dict[str, ShapeRange]) -> list[str]:
    return [
        trtexec,
        f"--loadEngine={CANDIDATE}",
        *_shape_arguments(shapes, {"--shapes": 1}),
        *(extra for extra in model.options.extra_arguments if extra.partition("=")[0] in _NEEDED_TO_LOAD),
    ]


def _first_accepted(flags: frozenset[str], argument_by_flag: dict[str, str]) -> list[str]:
    return [argument for flag, argument in argument_by_flag.items() if flag in flags][:1]


def _workspace_arguments(flags: frozenset[str], size_mb: int) -> list[str]:
    # A bare number is MiB in every release. A suffix is dropped by some and misread by the rest.
    return _first_accepted(
        flags,
        {"--memPoolSize": f"--memPoolSize=workspace:{size_mb}", "--workspace": f"--workspace={size_mb}"},
    )


def _shape_arguments(shapes: dict[str, ShapeRange], position_by_flag: dict[str, int]) -> list[str]:
    return [
        flag + "=" + ",".join(f"{name}:{dimensions_text(shape[position])}" for name, shape in shapes.items())
        for flag, position in position_by_flag.items()
        if shapes
    ]


def _precision_arguments(
    board: str, model: ModelVersion, inventory: Inventory, flags: frozenset[str], folder: str
) -> list[str]:
    precision = model.options.precision
    if precision == "fp32":
        return []
    if precision == "int8" and inventory.hardware.int8 is False:
        raise BoardError(f"The GPU of {board} has no INT8; build {model.name} as fp16 there.", "bad-option")
    if f"--{precision}" not in flags:
        # From TensorRT 11 on, the types in the file decide.
        if model.network.quantized if precision == "int8" else model.network.half_precision:
            return []
        raise BoardError(
            f"The trtexec on {board} has no --{precision} and builds with the types in the file; "
            f"convert {model.name} to {precision} first, or give it the precision fp32.",
            "bad-option",
        )
    if precision == "fp16":
        return ["--fp16"]
    # With --fp16 as well, layers that have no INT8 kernel need not fall back to FP32.
    calibration = [f"--calib={posixpath.join(folder, CALIBRATION_NAME)}"] if model.calibration else []
    return ["--int8", "--fp16", *calibration]
