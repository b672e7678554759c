"""Declares the build options, which say how a model's engine is built.

Each option is declared here and nowhere else. The command line, the dialog, the lab file, the checks and the
keys follow from its declaration. docs/contributing.md shows how to add one.
"""

import posixpath
import re
from dataclasses import dataclass, field, fields
from typing import Any

from jetfleet.errors import InputError
from jetfleet.models.network import CAFFE, DLR, ETLT, ONNX, UFF
from jetfleet.models.option_declaration import Keys, Option, TrtexecFlag, declared_options
from jetfleet.models.option_formats import parse_formats, parse_layer_precisions
from jetfleet.models.option_kinds import Choice, Number, Shapes, Switch, Text, Texts, option_text
from jetfleet.models.preprocessing import parse_preprocessing
from jetfleet.models.shapes import ShapeRange


def checked_board_path(path: str, kind: str) -> str:
    """Returns the normalised path of a file on a board, or raises InputError. `kind` appears in the error."""
    if not (path.startswith(("/", "~/")) and path.isprintable() and posixpath.basename(path).strip(".")):
        raise InputError(
            f"{path!r} is not {kind}. Give the path of a file on the board, starting with / or ~/."
        )
    return _normalised(path)


def _check_board_folder(path: str) -> None:
    if not f"{path}/".startswith(("/", "~/")):
        raise InputError(f"{path!r} is not a folder on the board. Start the path with / or ~/.")


def _normalised(path: str) -> str:
    return re.sub(r"/(\.?/)+", "/", path)


@dataclass(frozen=True)
class BuildOptions:
    """The options of one build.

    The names and defaults of these fields are stored and are part of engine keys, so they must not change.
    """

    precision: str = field(
        default="fp16",
        metadata=Option(
            "--precision",
            Choice("fp32", "fp16", "int8"),
            label="precision",
            help="The number format that the engine computes with.",
            title="&Precision",
            formats=(ONNX, CAFFE, UFF, ETLT),
            may_be_ignored=True,
            survives_new_format=True,
            replaces={
                "--fp16": "--precision fp16",
                "--int8": "--precision int8",
                "--best": "--precision int8",
            },
        ).metadata,
    )
    shapes: dict[str, ShapeRange] = field(
        default_factory=dict,
        metadata=Option(
            "--shape",
            Shapes(),
            label="shapes",
            help="The size of an input, such as images=1x3x224x224, or its smallest, usual and largest size.",
            title="&Shapes",
            # The engine key has the shapes after the model has filled in the missing ones.
            keys=Keys.NONE,
            replaces=dict.fromkeys(
                ("--shapes", "--minShapes", "--optShapes", "--maxShapes", "--uffInput"), "--shape"
            ),
        ).metadata,
    )
    workspace_mb: int | None = field(
        default=None,
        metadata=Option(
            "--workspace",
            Number(1, 1 << 20, unit="MB", step=64),
            label="workspace (MB)",
            help="The maximum scratch memory that TensorRT may use.",
            if_unset="fit to the board's free memory",
            title="&Workspace",
            builders=("trtexec", "python", "tao"),
            may_be_ignored=True,
            survives_new_format=True,
            keys=Keys.ENGINE,
            replaces={"--workspace": "--workspace"},
        ).metadata,
    )
    extra_arguments: list[str] = field(
        default_factory=list,
        metadata=Option(
            "--arg",
            Texts("EXTRA"),
            label="extra arguments",
            help="An argument that is passed to the builder unchanged.",
            if_unset="none",
            title="E&xtra arguments",
            placeholder="Optional, for the builder: --noTF32 --duration=10",
            builders=("trtexec", "tao", "tvm"),
        ).metadata,
    )
    engine_path: str | None = field(
        default=None,
        metadata=Option(
            "--engine-path",
            Text("PATH", validate=lambda path: checked_board_path(path, "an engine path")),
            label="engine path",
            help="Where the engine is installed on the board.",
            if_unset="~/jetfleet/engines/NAME.engine",
            title="&Engine path",
            survives_new_format=True,
            keys=Keys.NONE,
        ).metadata,
    )
    builder: str | None = field(
        default=None,
        metadata=Option(
            "--builder",
            Text("trtexec|python|tvm", ignores_case=True),
            label="builder",
            help="The tool that makes the engine.",
            if_unset="chosen from the model and the board",
            title="Buil&der",
            keys=Keys.ENGINE,
        ).metadata,
    )
    dla_core: int | None = field(
        default=None,
        metadata=Option(
            "--dla",
            Number(0, metavar="CORE"),
            label="DLA core",
            help="Build for a DLA core, 0 or 1.",
            if_unset="the GPU",
            title="on the",
            builders=("trtexec", "python", "tao"),
            survives_new_format=True,
            replaces=dict.fromkeys(("--useDLACore", "--useDLA"), "--dla"),
        ).metadata,
    )
    gpu_fallback: bool = field(
        default=True,
        metadata=Option(
            "--gpu-fallback",
            Switch(),
            label="GPU fallback",
            help="Run the layers that the DLA does not support on the GPU.",
            title="Fall back to the GPU",
            builders=("trtexec", "python"),
            may_be_ignored=True,
            keys=Keys.ENGINE,
            replaces={"--allowGPUFallback": "--gpu-fallback"},
        ).metadata,
    )
    outputs: list[str] = field(
        default_factory=list,
        metadata=Option(
            "--output",
            Texts("NAME"),
            label="outputs",
            help="An output of a Caffe, UFF or TAO model.",
            if_unset="the file's own outputs",
            title="O&utputs",
            placeholder="Output names, separated by commas",
            keys=Keys.ENGINE,
            replaces={"--output": "--output"},
        ).metadata,
    )
    batch: int | None = field(
        default=None,
        metadata=Option(
            "--batch",
            Number(1, 4096),
            label="batch",
            help="The largest batch size. The engine is timed with this size.",
            if_unset="1",
            title="&Batch",
            survives_new_format=True,
            keys=Keys.ENGINE,
            replaces=dict.fromkeys(("--batch", "--maxBatch"), "--batch"),
        ).metadata,
    )
    input_order: str = field(
        default="nchw",
        metadata=Option(
            "--input-order",
            Choice("nchw", "nhwc", "nc"),
            label="input order",
            help="The order of the dimensions of a UFF or TAO input.",
            formats=(UFF, ETLT),
            keys=Keys.ENGINE,
            replaces={"--uffNHWC": "--input-order nhwc"},
        ).metadata,
    )
    preprocess: str | None = field(
        default=None,
        metadata=Option(
            "--preprocess",
            Text("STEPS", validate=parse_preprocessing),
            label="preprocess",
            help="How images become inputs: any of imagenet, bgr, letterbox, top-left, pad=N, nearest, "
            "mean=R,G,B and std=R,G,B. An input is (pixel - mean) / std, with pixels from 0 to 255.",
            if_unset="RGB from 0 to 1",
            title="P&reprocessing",
            placeholder="RGB from 0 to 1. Or: imagenet, bgr, letterbox, mean=R,G,B, std=R,G,B",
            formats=(ONNX, CAFFE, UFF),
            may_be_ignored=True,
            # The engine key has it only if the model is calibrated with images.
            keys=Keys.NONE,
        ).metadata,
    )
    ultralytics: bool = field(
        default=False,
        metadata=Option(
            "--ultralytics",
            Switch(),
            label="ultralytics",
            help="Install the engine with the prefix that YOLO() expects.",
            title="Ultra&lytics",
            placeholder="How does your application load the engine?",
            formats=(ONNX,),
            builders=("trtexec", "python"),
            keys=Keys.ENGINE,
        ).metadata,
    )
    compare: bool = field(
        default=True,
        metadata=Option(
            "--compare",
            Switch(),
            label="compare",
            help="Compare the engine's outputs with ONNX Runtime's.",
            title="Compare outputs with ONNX Runtime’s",
            formats=(ONNX,),
            may_be_ignored=True,
            keys=Keys.NONE,
        ).metadata,
    )
    config_folder: str | None = field(
        default=None,
        metadata=Option(
            "--config-folder",
            Text("PATH", validate=_check_board_folder),
            label="config folder",
            help="The folder on the boards that contains the DeepStream config.",
            title="Confi&g folder",
            placeholder="The folder of this config on the boards: ~/app/configs",
            survives_new_format=True,
            keys=Keys.NONE,
        ).metadata,
    )
    fp16_fallback: bool = field(
        default=False,
        metadata=Option(
            "--fp16-fallback",
            Switch(),
            label="FP16 fallback",
            help="Build an INT8 model as FP16 on a board whose GPU has no INT8, such as a Nano.",
            title="Use FP16 on boards without INT8",
            formats=(ONNX, CAFFE, UFF, ETLT),
            builders=("trtexec", "python", "tao"),
            may_be_ignored=True,
            survives_new_format=True,
            # It changes nothing on a board that has INT8, and the other boards have no engine without it.
            keys=Keys.NONE,
        ).metadata,
    )
    strongly_typed: bool = field(
        default=False,
        metadata=Option(
            "--strongly-typed",
            Switch(),
            label="strongly typed",
            help="Compute with the types in the ONNX file, whatever the precision is.",
            title="Use the file’s own types (strongly typed)",
            formats=(ONNX,),
            builders=("trtexec", "python"),
            trtexec=TrtexecFlag("--stronglyTyped", since=(10, 0)),
        ).metadata,
    )
    input_formats: str | None = field(
        default=None,
        metadata=Option(
            "--input-formats",
            Text("TYPE:LAYOUT,...", "fp16:chw", parse_formats, ignores_case=True),
            label="input formats",
            help="The type and layout of the engine's inputs: one format for all, or one for each input.",
            if_unset="the file's own types",
            placeholder="The file’s own. Or: fp16:chw",
            builders=("trtexec", "python"),
            trtexec=TrtexecFlag("--inputIOFormats", since=(7, 0)),
        ).metadata,
    )
    output_formats: str | None = field(
        default=None,
        metadata=Option(
            "--output-formats",
            Text("TYPE:LAYOUT,...", "fp16:chw", parse_formats, ignores_case=True),
            label="output formats",
            help="The type and layout of the engine's outputs: one format for all, or one for each output.",
            if_unset="the file's own types",
            placeholder="The file’s own. Or: fp16:chw",
            builders=("trtexec", "python"),
            trtexec=TrtexecFlag("--outputIOFormats", since=(7, 0)),
        ).metadata,
    )
    layer_precisions: str | None = field(
        default=None,
        metadata=Option(
            "--layer-precisions",
            Text("NAME:TYPE,...", "/head/Pow:fp32", parse_layer_precisions),
            label="layer precisions",
            help="The precision that each named layer must use.",
            if_unset="chosen by TensorRT",
            placeholder="Chosen by TensorRT. Or: /head/Pow:fp32,/head/Div:fp32",
            builders=("trtexec", "python"),
            trtexec=TrtexecFlag("--layerPrecisions", since=(8, 4), until=(10, 16)),
        ).metadata,
    )
    sparsity: str | None = field(
        default=None,
        metadata=Option(
            "--sparsity",
            Choice("enable", "force", unset="disable"),
            label="sparsity",
            help="Use sparse kernels for weights that were pruned to 2:4. With force, trtexec prunes them "
            "itself, which spoils the outputs.",
            if_unset="off",
            builders=("trtexec", "python"),
            trtexec=TrtexecFlag("--sparsity", since=(8, 0)),
        ).metadata,
    )
    optimization_level: int | None = field(
        default=None,
        metadata=Option(
            "--optimization-level",
            Number(0, 5),
            label="optimization level",
            help="From 0 to 5. A level above 3 takes longer to build, and may give a faster engine.",
            if_unset="TensorRT's default",
            builders=("trtexec", "python"),
            trtexec=TrtexecFlag("--builderOptimizationLevel", since=(8, 6)),
        ).metadata,
    )
    profiling_verbosity: str | None = field(
        default=None,
        metadata=Option(
            "--profiling-verbosity",
            Choice("none", "detailed", unset="layer_names_only"),
            label="profiling verbosity",
            help="How much the engine stores about its layers, for profilers and for the layer information.",
            if_unset="layer names only",
            title="Profiling",
            keys=Keys.ENGINE,
            builders=("trtexec", "python"),
            trtexec=TrtexecFlag("--profilingVerbosity", since=(8, 2)),
        ).metadata,
    )
    cuda_graph: bool = field(
        default=False,
        metadata=Option(
            "--cuda-graph",
            Switch(),
            label="CUDA graph",
            help="Time the engine with a CUDA graph. The engine itself does not change.",
            title="Time with a CUDA graph",
            keys=Keys.NONE,
            # Earlier releases accept the flag and do nothing.
            trtexec=TrtexecFlag("--useCudaGraph", since=(7, 1)),
        ).metadata,
    )
    verbose_log: bool = field(
        default=False,
        metadata=Option(
            "--verbose-log",
            Switch(),
            label="verbose log",
            help="Put TensorRT's verbose messages into the build's log.",
            keys=Keys.NONE,
            builders=("trtexec", "python"),
            trtexec=TrtexecFlag("--verbose", since=(5, 1)),
        ).metadata,
    )
    layer_info: bool = field(
        default=False,
        metadata=Option(
            "--layer-info",
            Switch(),
            label="layer information",
            help="List the engine's layers in the build's log.",
            title="List the layers in the log",
            keys=Keys.NONE,
            trtexec=TrtexecFlag("--dumpLayerInfo", since=(8, 2)),
        ).metadata,
    )
    # The values that the DeepStream config had when it was last added. This is not an option, so a change
    # here does not make a new version.
    config_values: dict[str, Any] = field(default_factory=dict, compare=False)

    def check(self) -> None:
        """Raises InputError for a value that is not valid, or for two values that contradict each other."""
        for option, value in self.chosen().items():
            option.check(value)
        if self.dla_core is not None and self.precision == "fp32":
            raise InputError("A DLA does not support FP32. Choose fp16 or int8, or build for the GPU.")
        if self.layer_precisions:
            self._check_layer_precisions(set(parse_layer_precisions(self.layer_precisions).values()))

    def _check_layer_precisions(self, precisions: set[str]) -> None:
        if self.strongly_typed:
            raise InputError(
                "A strongly typed network takes each layer's precision from the file. Remove the layer "
                "precisions, or turn off strong typing."
            )
        for needed, enabled_by in (("int8", ["int8"]), ("fp16", ["fp16", "int8"])):
            if needed in precisions and self.precision not in enabled_by:
                raise InputError(
                    f"A layer cannot use {needed} while the model's precision is {self.precision}. "
                    f"Set the model's precision to {needed}."
                )

    def chosen(self) -> dict[Option, Any]:
        """Returns the options that differ from their defaults, with their values."""
        values = ((option, getattr(self, name)) for name, option in OPTIONS.items())
        return {option: value for option, value in values if value != option.default}

    def trtexec_flags(self) -> list[tuple[Option, TrtexecFlag, Any]]:
        """Returns each chosen option that declares a trtexec flag, with that flag and the option's value."""
        return [(option, option.trtexec, value) for option, value in self.chosen().items() if option.trtexec]

    def trtexec_value(self, flag: str) -> str | None:
        """Returns the value that an option or an extra argument gives a trtexec flag.

        The result is "" for a flag that has no value, and None for a flag that is not set.
        """
        declared = (each.argument(value) for _, each, value in self.trtexec_flags())
        parts = (argument.partition("=") for argument in (*declared, *self.extra_arguments))
        return next((value for name, _, value in parts if name == flag), None)

    @property
    def is_strongly_typed(self) -> bool:
        return self.trtexec_value("--stronglyTyped") is not None

    @property
    def forces_sparsity(self) -> bool:
        return self.trtexec_value("--sparsity") == "force"

    def engine_path_for(self, model_name: str, model_format: str) -> str:
        """Returns where the engine is installed. The board expands `~`."""
        if model_format == DLR:
            suffix = ".tar.gz"
        elif self.builder == "tvm":
            # TVM loads a library only if it has the usual suffix.
            suffix = ".so"
        else:
            suffix = ".engine"
        default = f"~/jetfleet/engines/{model_name.replace('/', '%2F')}{suffix}"
        return _normalised(self.engine_path or default)

    def changes_from(self, earlier: "BuildOptions") -> list[str]:
        values = ((each, getattr(earlier, name), getattr(self, name)) for name, each in OPTIONS.items())
        return [
            f"{option.label}: {option_text(old)} → {option_text(new)}"
            for option, old, new in values
            if old != new
        ]


# The declarations of the fields that a user can set, by the name of the field.
OPTIONS = declared_options(fields(BuildOptions))
OPTION_NAMES = tuple(OPTIONS)
# An assignment has a field of its own for the path, and the config's folder only serves to find that path.
ASSIGNABLE_OPTIONS = {
    name: each for name, each in OPTIONS.items() if name not in ("engine_path", "config_folder")
}
