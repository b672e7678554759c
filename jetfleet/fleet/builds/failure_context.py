"""Judges a job with what is known besides its log: telemetry, free disk space and the board's state."""

from collections.abc import Sequence
from dataclasses import replace

from jetfleet.boards.board import Board
from jetfleet.boards.gpu_code import Fit, fit_of
from jetfleet.boards.replies.jobs import JobAttempt, JobResult, JobStatus
from jetfleet.boards.throttling import memory_kills, throttling_text
from jetfleet.diagnosis.context import FailureContext
from jetfleet.diagnosis.cross_checks import board_restarted
from jetfleet.diagnosis.evidence import LogSection
from jetfleet.diagnosis.logs.levels import LogLine
from jetfleet.diagnosis.root_cause import Case
from jetfleet.diagnosis.rules import load_rules
from jetfleet.diagnosis.verdict import BUILDING_STEPS, Attempt, Verdict, judge
from jetfleet.fleet.events import Notice
from jetfleet.fleet.jobs.log_reader import TimedSample
from jetfleet.fleet.lab import Lab
from jetfleet.models.network import ETLT
from jetfleet.models.version import ModelVersion, Role
from jetfleet.ssh.agent import protocol
from jetfleet.text import listed

_REBUILD = "Build again. The installed engine was not changed."


def judge_job(
    lab: Lab,
    board: Board,
    log: Sequence[LogLine],
    samples: Sequence[TimedSample],
    result: JobResult,
    is_native: bool,
    uses_plugins: bool,
    model_format: str | None = None,
) -> Verdict:
    """Returns the verdict for a job that has a result.

    With `uses_plugins`, a failure is judged again if the board's plugin library has no code for its GPU.
    """
    rules, attempts = load_rules(), result["attempts"]
    if rules.problem:
        lab.publish(Notice(rules.problem))
    built = [each["product_bytes"] for each in attempts if each["step"] in BUILDING_STEPS]

    def judged(libraries: Sequence[str]) -> Verdict:
        known = FailureContext(
            board,
            free_disk_bytes=result["free_bytes"],
            incompatible_libraries=libraries,
            model_format=model_format,
        )
        with_context = [_attempt(each, samples, known) for each in attempts]
        return judge(log, with_context, built[-1] if built else 0, rules, is_native)

    verdict = judged([])
    libraries = incompatible_libraries(lab, board) if verdict.state == "failed" and uses_plugins else []
    return judged(libraries) if libraries else verdict


def uses_stock_plugins(model: ModelVersion) -> bool:
    """Returns whether the model may use plugins from the board's own libnvinfer_plugin.

    A model's own libraries are checked before the build. A TAO file is encrypted, so it may use any plugin.
    """
    may_have = model.network.custom_operators or model.network.format == ETLT
    return bool(may_have) and not model.file_as(Role.PLUGIN)


def incompatible_libraries(lab: Lab, board: Board) -> list[str]:
    code = lab.link(board.id).agent().call(protocol.PluginLibraryCode())
    if fit_of(code, board.hardware.compute_capability) is not Fit.NONE:
        return []
    return [f"the board's libnvinfer_plugin, which has code for {listed(code)}"]


def judge_interruption(
    board: Board, log: Sequence[LogLine], samples: Sequence[TimedSample], status: JobStatus
) -> Verdict:
    """Returns the verdict for a job that ended without a result."""
    if status["phase"] == "missing":
        return Verdict(
            "interrupted", "unknown", "The job is missing from the board's home folder.", "Build again."
        )
    if status["ends_at_logout"] and not status["has_restarted"]:
        return Verdict(
            "interrupted",
            "unknown",
            "The build was killed when the SSH session closed, because KillUserProcesses is enabled on "
            f"{board.name}.",
            "Stay connected during a build, or set KillUserProcesses=no in /etc/systemd/logind.conf on the "
            "board.",
        )
    if not status["has_restarted"]:
        how = (
            "The board restarted, the job was killed, or its files were damaged,"
            if status["has_restarted"] is None
            else "The job was killed"
        )
        return Verdict("interrupted", "unknown", f"{how} during the build.", _REBUILD)
    last_line = LogSection([(len(log), log[-1])] if log else [], load_rules())
    case = Case(last_line, FailureContext(board, [sample for _, sample in samples]))
    return Verdict.of(board_restarted(case), "interrupted")


def _attempt(attempt: JobAttempt, samples: Sequence[TimedSample], known: FailureContext) -> Attempt:
    began, conditions = attempt["began"], attempt["conditions"]
    circumstances = replace(
        known,
        samples=[sample for at, sample in samples if began <= at <= began + attempt["seconds"]],
        memory_kills=memory_kills(*conditions),
        throttling=throttling_text(*conditions),
    )
    return Attempt(attempt["step"], attempt["status"], attempt["prints_verdict"], circumstances)
