"""Gives a finished job its verdict, has the board install a ready engine, and records the outcome."""

import shlex
from dataclasses import asdict, fields, replace
from typing import Any

from jetfleet.diagnosis.marking import LogLine
from jetfleet.diagnosis.verdict import BUILD_STEP, Attempt, Verdict, judge
from jetfleet.errors import BoardError, OfflineError
from jetfleet.fleet.lab import Lab
from jetfleet.fleet.tail import BuildTail
from jetfleet.ssh.agent_client import AgentClient
from jetfleet.ssh.board_faults import fault_error
from jetfleet.store.builds import Build
from jetfleet.text import printable

_REBUILD = "Build again. The engine in use was not touched."
_WITHOUT_A_RESULT = {
    "interrupted": Verdict(
        "interrupted", "unknown", "The board restarted, or the job was killed, during the build.", _REBUILD
    ),
    "missing": Verdict(
        "interrupted",
        "unknown",
        "The job is gone from the board's home folder.",
        "Build again.",
    ),
}


def settle(lab: Lab, agent: AgentClient, build: Build, phase: str, result: dict[str, Any] | None) -> None:
    """The mirror must be complete. Safe to repeat, in any process: the board keeps the first verdict."""
    tail = BuildTail(lab.store.mirror(build.id))
    log, samples = tail.new_lines(), tail.new_samples()
    verdict = _verdict(build, log, result) if result else _WITHOUT_A_RESULT[phase]
    if phase != "missing":
        verdict = _agree_with_board(agent, build, verdict)
    built_with = _build_attempts(result)[-1:] if result else []
    lab.store.builds.update(
        build.id,
        **asdict(verdict),
        command=printable(shlex.join(built_with[0]["arguments"])) if built_with else build.command,
        peak_ram_mb=max((sample.ram_used_mb for _, sample in samples), default=None),
        duration_s=result["seconds"]
        if result
        else max(
            [*(line.seconds for line in log[-1:]), *(seconds for seconds, _ in samples[-1:])], default=None
        ),
    )


def _build_attempts(result: dict[str, Any]) -> list[dict[str, Any]]:
    return [attempt for attempt in result["attempts"] if attempt["step"] == BUILD_STEP]


def _verdict(build: Build, log: list[LogLine], result: dict[str, Any]) -> Verdict:
    if result["cancelled"] or build.cancel_requested:
        return Verdict("cancelled")
    if result["error"]:
        return _failure(fault_error(build.board, result["error"]))
    builds = _build_attempts(result)
    attempts = [Attempt(attempt["step"], attempt["status"]) for attempt in result["attempts"]]
    verdict = judge(log, attempts, builds[-1]["product_bytes"] if builds else 0, result["free_bytes"])
    if verdict.state == "ready" and len(builds) > 1:
        detail = f"Memory ran out, so attempt {len(builds)} used a smaller workspace; it may be slower."
        return replace(verdict, detail=detail)
    return verdict


def _failure(error: BoardError) -> Verdict:
    return Verdict("failed", error.cause, str(error))


def _agree_with_board(
    agent: AgentClient, build: Build, verdict: Verdict, keep_product: bool = False
) -> Verdict:
    try:
        first = agent.call("settle", job_id=build.id, verdict=asdict(verdict), keep_product=keep_product)
    except OfflineError:
        raise
    except BoardError as error:
        if verdict.state != "ready":
            # A board too full to note a failure has failed all the same.
            return verdict
        # An hour's work is not thrown away because its folder became unwritable.
        fix = f"The engine passed its test and is still on the board, in ~/.jetfleet/jobs/{build.id}/."
        return _agree_with_board(agent, build, replace(_failure(error), fix=fix), keep_product=True)
    return Verdict(**{field.name: first[field.name] for field in fields(Verdict) if field.name in first})
