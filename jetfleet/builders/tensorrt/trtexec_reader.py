"""Turns a trtexec command that the user already has into build options that give the same engine."""

import re
from copy import copy
from dataclasses import dataclass
from typing import Any

from jetfleet.builders.tensorrt.pasted_command import split_command
from jetfleet.builders.tensorrt.trtexec_flags import WRITING_FLAG, is_own_flag
from jetfleet.errors import InputError
from jetfleet.models.option_kinds import Switch
from jetfleet.models.options import OPTIONS, BuildOptions
from jetfleet.models.shape_text import ShapeRange, parse_shapes
from jetfleet.models.trtexec_releases import flag_of, flags_of_any_release
from jetfleet.text import did_you_mean

_SHAPE_FLAGS = ("--minShapes", "--optShapes", "--maxShapes")
_VARIABLE = re.compile(r"\$(\w+|\{[^}]*\}?|\([^)]*\)?|[@*])|`.*")
_SIZE = re.compile(r"(\d{1,15}(?:\.\d+)?)(?:([KMG])(?:i?B)?|(B))?", re.IGNORECASE | re.ASCII)
_UNITS_MB = {"B": 2.0**-20, "K": 2.0**-10, "M": 1, "G": 2**10}
# trtexec still accepts these earlier words.
_RENAMED_VALUES = {
    ("--profilingVerbosity", "default"): "layer_names_only",
    ("--profilingVerbosity", "verbose"): "detailed",
}
_LIBRARY_FLAGS = ("--dynamicPlugins", "--setPluginsToSerialize", "--leanDLLPath")
_REASONS = {
    "--loadEngine": "jetfleet builds from a model. This command does not say how that engine was built",
    "--timingCacheFile": "jetfleet keeps its own timing caches",
    "--explicitBatch": "an ONNX model has an explicit batch anyway, and TensorRT 10 rejects the flag",
    "--buildDLAStandalone": "it makes a DLA loadable, and jetfleet builds only engines",
    "--allowGPUFallback": "the command uses no DLA",
    "--calib": "trtexec uses a calibration cache only for INT8",
    "--layerPrecisions": "trtexec ignores it without --precisionConstraints=obey or prefer",
    "--output": "an ONNX file names its own outputs",
    **dict.fromkeys(("--batch", "--maxBatch"), "the batch size of an ONNX model is part of its shapes"),
    **dict.fromkeys(("--buildOnly", "--skipInference"), "jetfleet tests every engine that it builds"),
    **dict.fromkeys(("--loadInputs", "--loadRefOutputs", "--refPair"), "jetfleet tests with its own data"),
    **dict.fromkeys(("--profile", "--useProfile"), "jetfleet builds one optimization profile"),
    **dict.fromkeys(("--help", "--helpBuildRoute", "--dryRun", "--getPlanVersionOnly"), "it builds nothing"),
}


@dataclass(frozen=True)
class TrtexecCommand:
    """What a command says. The paths are as the command has them."""

    # Fields of BuildOptions. An option that trtexec has and the command leaves out is here with its default,
    # so that a new version does not inherit another value.
    options: dict[str, Any]
    model: str | None
    weights: str | None
    calibration: str | None
    plugins: list[str]
    # Names each argument that was not taken, or was taken with a difference.
    notes: list[str]


class _Arguments:
    """The arguments that have not been taken yet, and the notes about the others."""

    def __init__(self, arguments: list[str]) -> None:
        self.left = arguments
        self.notes: list[str] = []

    def has(self, *flags: str) -> bool:
        return any(flag_of(each) in flags for each in self.left)

    def take(self, *flags: str) -> list[str]:
        taken = [each for each in self.left if flag_of(each) in flags]
        self.left = [each for each in self.left if flag_of(each) not in flags]
        return [*dict.fromkeys(taken)]

    def values(self, *flags: str) -> list[str]:
        values = []
        for argument in self.take(*flags):
            flag, _, value = _expanded(argument).partition("=")
            if not value:
                raise InputError(f"{flag} has no value in the trtexec command. Write {flag}=VALUE.")
            values.append(value)
        return [*dict.fromkeys(values)]

    def value(self, *flags: str) -> str | None:
        given = [each for each in self.left if flag_of(each) in flags]
        if len(values := self.values(*flags)) > 1:
            raise InputError(f"The trtexec command has both {given[0]} and {given[-1]}. Remove one.")
        return values[0] if values else None

    def number(self, flag: str) -> int | None:
        if (value := self.value(flag)) and not re.fullmatch(r"-?[0-9]{1,9}", value):
            raise InputError(f"{flag} takes a whole number, and not {value!r}.")
        return int(value) if value else None

    def leave_out(self, argument: str, reason: str, advice: str = "") -> None:
        self.notes.append(f"{argument} was not taken, because {reason}.{advice}")


def read_trtexec_command(text: str) -> TrtexecCommand:
    """Reads a pasted command, and opens no file. Raises InputError if the command cannot be understood."""
    pasted = split_command(text)
    arguments = _Arguments(_only_flags(pasted.arguments))
    for name in map(flag_of, pasted.variables):
        advice = " If it names a plugin library, give that with --plugin." if name == "LD_PRELOAD" else ""
        arguments.leave_out(name, "it is an environment variable", advice)
    is_onnx = arguments.has("--onnx")
    options = {name: copy(each.default) for name, each in OPTIONS.items() if each.replaces or each.trtexec}
    options |= _declared_options(arguments) | _dla_options(arguments)
    options |= {"precision": _precision(arguments, options), "shapes": _shapes(arguments)}
    options |= {"workspace_mb": _workspace(arguments), **_engine_path(arguments)}
    if not is_onnx:
        options |= _implicit_batch_options(arguments)
    model, weights = arguments.value("--onnx", "--deploy", "--uff"), arguments.value("--model")
    calibration = arguments.value("--calib") if options["precision"] == "int8" else None
    plugins = arguments.values("--plugins", "--staticPlugins")
    options["extra_arguments"] = _extra_arguments(arguments, options["dla_core"] is not None)
    BuildOptions(**options).check()
    return TrtexecCommand(options, model, weights, calibration, plugins, arguments.notes)


def _expanded(argument: str) -> str:
    """Returns the argument, or raises InputError if only a shell knows its value."""
    if found := _VARIABLE.search(argument):
        raise InputError(f"The trtexec command has {found[0]} in {argument!r}. Replace it with its value.")
    return argument


def _only_flags(words: list[str]) -> list[str]:
    for word in words:
        if not _expanded(flag_of(word)).startswith("-"):
            raise InputError(
                f"{word!r} in the trtexec command is not a flag. Write each value as --flag=value, and put "
                "quotes around a value that contains a space."
            )
    return words


def _declared_options(arguments: _Arguments) -> dict[str, Any]:
    """Takes the options that declare a trtexec flag."""
    options: dict[str, Any] = {}
    has_constraints = any(f"--precisionConstraints={each}" in arguments.left for each in ("obey", "prefer"))
    for name, option in OPTIONS.items():
        if not option.trtexec or (name == "layer_precisions" and not has_constraints):
            continue
        flag = option.trtexec.flag
        if isinstance(option.kind, Switch):
            # trtexec ignores the value of a switch, even if it is "false".
            options[name] = bool(arguments.take(flag))
        elif value := arguments.value(flag):
            options[name] = option.kind.from_command_line(_RENAMED_VALUES.get((flag, value), value))
    # The option for layer precisions adds this argument itself.
    if options.get("layer_precisions") and "--precisionConstraints=obey" in arguments.left:
        arguments.value("--precisionConstraints")
    return options


def _dla_options(arguments: _Arguments) -> dict[str, Any]:
    # The older --useDLA counts cores from 1, because 0 means the GPU.
    core, older = arguments.number("--useDLACore"), arguments.number("--useDLA")
    core = (older or 0) - 1 if core is None else core
    return {"dla_core": core, "gpu_fallback": bool(arguments.take("--allowGPUFallback"))} if core >= 0 else {}


def _precision(arguments: _Arguments, options: dict[str, Any]) -> str:
    flags = {*map(flag_of, arguments.take(*OPTIONS["precision"].replaces, "--half2"))}
    on_dla = options["dla_core"] is not None
    if options["strongly_typed"]:
        for flag in sorted(flags):
            arguments.leave_out(flag, "a strongly typed network has the types of its file")
    elif "--best" in flags:
        arguments.notes.append(
            "--best was taken as INT8 with FP16. To allow BF16 too, as TensorRT 10 does, add --bf16."
        )
        return "int8"
    elif "--int8" in flags:
        if len(flags) == 1:
            arguments.notes.append("--int8 was taken as INT8 with FP16, because jetfleet always allows both.")
        return "int8"
    elif flags:
        return "fp16"
    # trtexec turns FP16 on for a DLA.
    return "fp16" if on_dla else "fp32"


def _shapes(arguments: _Arguments) -> dict[str, ShapeRange]:
    _leave_out_later_profiles(arguments)
    least, usual, most, timed = (
        {name: shape[1] for name, shape in parse_shapes(filter(None, [arguments.value(flag)])).items()}
        for flag in (*_SHAPE_FLAGS, "--shapes")
    )
    shapes = {}
    for name in least | usual | most | timed:
        # trtexec fills in a missing shape in this order.
        middle = usual.get(name) or most.get(name) or least.get(name) or timed[name]
        shapes[name] = [least.get(name, middle), middle, most.get(name, middle)]
        if timed.get(name, middle) != middle:
            arguments.leave_out(f"--shapes for {name!r}", "jetfleet times an engine with its usual shape")
    for value in arguments.values("--uffInput"):
        name, _, sizes = value.partition(",")
        shapes |= parse_shapes([f"{name}={sizes.replace(',', 'x')}"])
    return shapes


def _leave_out_later_profiles(arguments: _Arguments) -> None:
    starts = [place for place, each in enumerate(arguments.left) if flag_of(each) == "--profile"]
    if len(starts) > 1:
        later = _Arguments(arguments.left[starts[1] :])
        arguments.leave_out(" ".join(later.take("--profile", *_SHAPE_FLAGS)), _REASONS["--profile"])
        arguments.left[starts[1] :] = later.left
    arguments.take("--profile")


def _workspace(arguments: _Arguments) -> int | None:
    """Takes the workspace size. The other memory pools stay, as one argument."""
    pools = [pool for value in arguments.values("--memPoolSize") for pool in value.split(",")]
    if others := [pool for pool in pools if not pool.startswith("workspace:")]:
        arguments.left.append(f"--memPoolSize={','.join(others)}")
    arguments.left += [f"--workspace={pool.partition(':')[2]}" for pool in pools if pool not in others]
    if not (text := arguments.value("--workspace")):
        return None
    if not (found := _SIZE.fullmatch(text)):
        raise InputError(f"{text!r} is not a workspace size. Give a number of MB, such as 2048.")
    unit = found[2] or found[3]
    size = round(float(found[1]) * _UNITS_MB[(unit or "M").upper()])
    try:
        OPTIONS["workspace_mb"].check(size)
    except InputError as error:
        arguments.leave_out(f"The workspace size {text}", "it is out of range", f" {error}")
        return None
    if unit and text.upper() != f"{size}M":
        arguments.notes.append(
            f"The workspace size {text} was taken as {size} MB. Some releases of trtexec misread that unit."
        )
    return size


def _engine_path(arguments: _Arguments) -> dict[str, str]:
    path = arguments.value("--saveEngine", "--engine")
    if path and path.startswith(("/", "~/")):
        return {"engine_path": path}
    if path:
        advice = " To choose where the engine is installed, give --engine-path."
        arguments.leave_out(f"--saveEngine={path}", "the path does not start with / or ~/", advice)
    return {}


def _implicit_batch_options(arguments: _Arguments) -> dict[str, Any]:
    """Takes the options of a Caffe or UFF model."""
    largest, timed = arguments.number("--maxBatch"), arguments.number("--batch")
    if largest and timed not in (None, largest):
        arguments.leave_out(f"--batch={timed}", "jetfleet times an engine with its largest batch")
    return {
        "batch": largest or timed or None,
        "outputs": [name for value in arguments.values("--output") for name in value.split(",") if name],
        "input_order": "nhwc" if arguments.take("--uffNHWC") else "nchw",
    }


def _extra_arguments(arguments: _Arguments, on_dla: bool) -> list[str]:
    """Returns the remaining arguments that the builder accepts, and writes a note for each other one."""
    known = flags_of_any_release()
    extra: list[str] = []
    for argument in dict.fromkeys(arguments.left):
        flag, _, value = argument.partition("=")
        if flag not in known:
            arguments.leave_out(argument, "trtexec has no such flag", did_you_mean(flag, sorted(known)))
        elif reason := _REASONS.get("--buildDLAStandalone" if flag == "--safe" and on_dla else flag):
            arguments.leave_out(argument, reason)
        elif is_own_flag(flag):
            arguments.leave_out(argument, "jetfleet sets that flag itself")
        elif WRITING_FLAG.fullmatch(flag):
            arguments.leave_out(argument, "it writes a file")
        elif flag in _LIBRARY_FLAGS and not _expanded(value).startswith("/"):
            arguments.leave_out(
                argument, "the build runs in another folder", " Give the library's full path."
            )
        elif flag not in _LIBRARY_FLAGS and (
            twin := next((each for each in extra if flag_of(each) == flag), None)
        ):
            raise InputError(f"The trtexec command has both {twin} and {argument}. Remove one.")
        else:
            extra.append(_expanded(argument))
    return extra
