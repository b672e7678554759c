"""Builds with trtexec, or with the giexec that came before it."""

import shlex
from collections.abc import Iterator, Mapping
from dataclasses import replace

from jetfleet.boards.environment import Environment
from jetfleet.boards.loader_errors import load_problem
from jetfleet.builders.base import BuildContext, Builder, Finding
from jetfleet.builders.job import Job
from jetfleet.builders.tensorrt.checks import missing_tool, tensorrt_findings
from jetfleet.builders.tensorrt.input_formats import types_changed_by_trtexec
from jetfleet.builders.tensorrt.trtexec_commands import TrtexecTool, build_job, load_test_job
from jetfleet.builders.tensorrt.trtexec_findings import missing_flag_text, setting_findings
from jetfleet.builders.tensorrt.trtexec_flags import (
    POOL_SIZE_FLAG,
    WRITING_FLAG,
    flags_in_help,
    known_flags,
    refuse_own_flag,
    refuse_settings_given_twice,
)
from jetfleet.builders.tensorrt.trtexec_formats import (
    check_format_counts,
    chosen_input_types,
    why_formats_prevent_comparing,
)
from jetfleet.diagnosis.verdict import BUILD_AND_RUN_STEP
from jetfleet.errors import BoardError, InputError
from jetfleet.models.network import CAFFE, ONNX, UFF
from jetfleet.models.trtexec_releases import NEWEST, flag_of, flags_of_release
from jetfleet.models.version import ResolvedModel, Role


def trtexec_path(environment: Environment) -> str | None:
    return environment.tools.get("trtexec") or environment.tools.get("giexec")


class Trtexec(Builder):
    name = "trtexec"
    formats = (ONNX, CAFFE, UFF)

    def check_model(self, model: ResolvedModel) -> None:
        if model.file_as(Role.CALIBRATION_DATA):
            raise InputError(
                "trtexec cannot calibrate. Give a calibration cache, or choose the python builder."
            )
        refuse_settings_given_twice(model.options)
        check_format_counts(model)
        for argument in model.options.extra_arguments:
            flag = flag_of(argument)
            if not flag.startswith("--") or " " in flag or not argument.isprintable():
                raise InputError(f"{argument!r} is not a trtexec argument. Write one --flag or --flag=value.")
            refuse_own_flag(argument)
            if WRITING_FLAG.fullmatch(flag) and "/" in argument:
                raise InputError(
                    f"{flag} may write only in the job's folder, ~/.jetfleet/jobs/ID/ on the board. "
                    "Give a file name without a /."
                )

    def findings(self, model: ResolvedModel, environment: Environment) -> Iterator[Finding]:
        if problem := load_problem(environment.loader_errors, environment.stack):
            text = f"trtexec cannot run on {environment.name}, because {problem.reason}. {problem.fix}"
            yield Finding(text, problem.cause)
        if trtexec_path(environment) and (environment.stack.cuda or not environment.stack.tensorrt):
            yield from setting_findings(model, environment)
            yield from tensorrt_findings(model, environment)
        else:
            yield missing_tool(environment, "trtexec", "libnvinfer-bin")

    def build(self, context: BuildContext) -> Job:
        tool = self._tool(context)
        job = build_job(tool, context)
        [step] = job.steps
        name = step.name if _can_load(tool, context) else BUILD_AND_RUN_STEP
        builds = [_with_pools_joined(command) for command in step.alternatives]
        return replace(job, steps=[replace(step, name=name, alternatives=builds)])

    def test(self, context: BuildContext) -> Job:
        tool = self._tool(context)
        return load_test_job(tool, context) if _can_load(tool, context) else Job([])

    def why_no_outputs(self, model: ResolvedModel, environment: Environment) -> str | None:
        if () < environment.tensorrt_release < (5, 1) and list(model.network.inputs) != ["data"]:
            return "giexec takes no inputs, and cannot load the engine file that it saved"
        if () < environment.tensorrt_release < (7,):
            return f"the trtexec of TensorRT {environment.stack.tensorrt} takes no inputs"
        return why_formats_prevent_comparing(model, environment)

    def narrowed_types(self, environment: Environment) -> Mapping[str, str]:
        return {**super().narrowed_types(environment), **types_changed_by_trtexec(environment)}

    def input_types(self, model: ResolvedModel, environment: Environment) -> dict[str, str]:
        return super().input_types(model, environment) | chosen_input_types(model)

    def _tool(self, context: BuildContext) -> TrtexecTool:
        path = trtexec_path(context.environment) or ""
        if flags := known_flags(context.environment.stack.tensorrt):
            return TrtexecTool([path], flags)
        # Every release prints its usage when it is run without arguments. The early ones have no --help.
        flags = flags_in_help(context.output_of([path]))
        if not flags & {"--saveEngine", "--engine"}:
            raise BoardError(
                f"The trtexec on {context.environment.name} did not list its options. "
                f"Run `{shlex.quote(path)}` on the board to see why."
            )
        _check_arguments_in_help(context, flags)
        return TrtexecTool([path], flags)


def _check_arguments_in_help(context: BuildContext, listed: frozenset[str]) -> None:
    """Raises BoardError for an extra argument that a release outside jetfleet's table does not have."""
    # The usage text leaves out some flags that trtexec accepts, such as deprecated ones.
    accepted = listed | flags_of_release(context.environment.tensorrt_release or NEWEST)
    for flag in map(flag_of, context.model.options.extra_arguments):
        if flag not in accepted:
            raise BoardError(missing_flag_text(flag, context.environment), "bad-option")


def _with_pools_joined(command: list[str]) -> list[str]:
    """Merges all --memPoolSize arguments into one, with the workspace first.

    The user may set DLA pools with the same flag that jetfleet uses for the workspace.
    """
    pools = [
        word.removeprefix(POOL_SIZE_FLAG) for word in reversed(command) if word.startswith(POOL_SIZE_FLAG)
    ]
    others = [word for word in command if not word.startswith(POOL_SIZE_FLAG)]
    return [*others, POOL_SIZE_FLAG + ",".join(pools)] if pools else command


def _can_load(tool: TrtexecTool, context: BuildContext) -> bool:
    """Says whether the tool can load the engine that it saved.

    giexec can only if the single input is named data. Otherwise the run at the end of giexec's build is the
    only test.
    """
    return tool.prints_verdict or list(context.model.network.inputs) == ["data"]
