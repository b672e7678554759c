"""Chooses the builder for a model on a board, and puts its steps together."""

from collections.abc import Iterable
from dataclasses import replace

from jetfleet.boards.environment import Environment
from jetfleet.builders.base import BuildContext, Builder, Finding, warning
from jetfleet.builders.dlr import Dlr
from jetfleet.builders.job import Job
from jetfleet.builders.per_board import as_built_in, falls_back_to_fp16
from jetfleet.builders.tensorrt.checks import other_cpu
from jetfleet.builders.tensorrt.operators import plugin_names
from jetfleet.builders.tensorrt.python_api import TensorrtApi
from jetfleet.builders.tensorrt.tao_converter import TaoConverter
from jetfleet.builders.tensorrt.trtexec import Trtexec, trtexec_path
from jetfleet.builders.tvm import Tvm
from jetfleet.errors import BoardError, InputError
from jetfleet.models.formats.ultralytics import prefix_text
from jetfleet.models.network import ETLT, FORMAT_NAMES
from jetfleet.models.shape_notes import image_range
from jetfleet.models.version import ResolvedModel, Role
from jetfleet.text import did_you_mean

_TRTEXEC, _API = Trtexec(), TensorrtApi()


def _trtexec_or_api(environment: Environment) -> Builder:
    return _API if not trtexec_path(environment) and environment.python_modules.get("tensorrt") else _TRTEXEC


# The first builder that supports a format is the default for that format.
BUILDERS = {each.name: each for each in (_TRTEXEC, _API, TaoConverter(_trtexec_or_api), Tvm(), Dlr())}


def builders_for(model_format: str) -> list[str]:
    return [name for name, builder in BUILDERS.items() if model_format in builder.formats]


def usual_builder(model: ResolvedModel) -> Builder:
    """Returns the builder that the model uses on a board that has every tool."""
    asked, supported = model.options.builder, builders_for(model.network.format)
    if asked and asked not in supported:
        raise InputError(
            f"{asked!r} is not a builder for {FORMAT_NAMES[model.network.format]} models. "
            f"Use {' or '.join(supported)}.{did_you_mean(asked, supported)}"
        )
    calibrates = model.file_as(Role.CALIBRATION_DATA) and _API.name in supported
    return BUILDERS[asked or (_API.name if calibrates else supported[0])]


def builder_for(model: ResolvedModel, environment: Environment) -> Builder:
    """Returns the builder for this environment. The Python API can replace a missing trtexec."""
    model = as_built_in(environment, model)
    usual = usual_builder(model)
    may_use_api = usual is _TRTEXEC and not (model.options.builder or _API.refused_options(model))
    return _trtexec_or_api(environment) if may_use_api else usual


def findings(model: ResolvedModel, environment: Environment) -> list[Finding]:
    """Returns the known problems, based on the last scan. Those that stop the build come first."""
    found = [*builder_for(model, environment).findings(as_built_in(environment, model), environment)]
    for file in model.files_as(Role.COMPANION):
        found += other_cpu(file.name, file.architecture, environment)
    if falls_back_to_fp16(model, environment):
        text = f"The GPU of {environment.name} does not support INT8, so {model.name} is built as FP16 there."
        found.append(warning(text, "none"))
    return sorted(found, key=lambda finding: not finding.refuses)


def refusal(model: ResolvedModel, environment: Environment, is_building: bool) -> Finding | None:
    """Returns the first problem that stops the job.

    `is_building` is False if an existing engine is tested.
    """
    return _first_refusal(findings(model, environment), is_building)


def _first_refusal(found: Iterable[Finding], is_building: bool) -> Finding | None:
    return next(
        (each for each in found if each.refuses and (is_building or not each.only_for_building)), None
    )


class Refusals:
    """Checks many environments. A model that passes in one is not checked again in an identical one."""

    def __init__(self) -> None:
        # A finding's text names its board, so only the absence of findings or refusals can be shared.
        self._without_findings: set[tuple[ResolvedModel, str]] = set()
        self._accepted: set[tuple[ResolvedModel, str, bool]] = set()

    def first(self, model: ResolvedModel, environment: Environment, is_building: bool) -> Finding | None:
        case = model, environment.traits, is_building
        if case in self._accepted:
            return None
        if not (found := _first_refusal(self.findings(model, environment), is_building)):
            self._accepted.add(case)
        return found

    def warnings(self, model: ResolvedModel, environment: Environment) -> list[str]:
        """Returns the texts of the findings that do not stop a build."""
        return [each.text for each in self.findings(model, environment) if not each.refuses]

    def findings(self, model: ResolvedModel, environment: Environment) -> list[Finding]:
        case = model, environment.traits
        if case in self._without_findings:
            return []
        if not (found := findings(model, environment)):
            self._without_findings.add(case)
        return found


def questions(models: Iterable[ResolvedModel]) -> dict[str, list[str] | bool]:
    """Returns what a scan has to look for on a board, so that these models can be checked."""
    models = list(models)
    return {
        "modules": sorted({name for model in models for name in usual_builder(model).modules}),
        "plugins": sorted({name for model in models for name in plugin_names(model)}),
        "lists_viewers": any(model.network.format == ETLT for model in models),
    }


def plan_build(context: BuildContext) -> Job:
    """Returns the job that builds the engine and then tests it."""
    context = _as_built(context)
    builder, options = builder_for(context.model, context.environment), context.model.options
    network = context.model.network
    images = image_range(network, context.model.shapes)
    prefix = prefix_text(network.metadata, options.dla_core, images) if options.ultralytics else ""
    return replace(builder.build(context), prefix=prefix).then(builder.test(context))


def plan_load_test(context: BuildContext) -> Job:
    """Returns the job that tests an existing engine."""
    context = _as_built(context)
    job = builder_for(context.model, context.environment).test(replace(context, times_layers=False))
    if not job.steps:
        raise BoardError(
            f"The giexec on {context.environment.name} loads only engines whose input is named data. "
            "Build this engine on that board instead.",
            "bad-option",
        )
    return job


def _as_built(context: BuildContext) -> BuildContext:
    return replace(context, model=as_built_in(context.environment, context.model))
