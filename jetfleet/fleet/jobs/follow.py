"""Follows a job on a board, and copies its log and telemetry to the desktop."""

import time
from typing import TYPE_CHECKING

from jetfleet.boards.replies.jobs import JobStatus
from jetfleet.errors import BoardError
from jetfleet.fleet.jobs.output_limit import enforce_output_limit
from jetfleet.ssh.agent import protocol
from jetfleet.ssh.agent.errors import internal_error
from jetfleet.store.files.job_logs import JobLogs

if TYPE_CHECKING:
    from jetfleet.ssh.agent.client import AgentClient

_FINAL_PHASES = ("ended", "interrupted", "missing")
_FRAME_OF_AGENT = 'File "<agent>/'


def runner_crash(board_name: str, status: JobStatus) -> BoardError | None:
    """Returns the error to report if a bug ended the job's runner before it had a result."""
    # A runner whose agent was killed before it had sent the code fails too, but outside of that code.
    has_crashed = not status["result"] and _FRAME_OF_AGENT in status["runner_stderr"]
    return internal_error(board_name, status["runner_stderr"]) if has_crashed else None


def poll_job(
    agent: "AgentClient", job_id: str, logs: JobLogs | None = None, known_phase: str = "", wait_s: float = 0
) -> tuple[JobStatus, int]:
    """Returns the job's status, and the number of new bytes of its log and telemetry.

    The new bytes are appended to `logs`. The board waits up to `wait_s` for new output or another phase.
    """
    if logs:
        enforce_output_limit(agent, job_id, logs)
    offsets = logs.offsets() if logs else [0, 0]
    status, data = agent.wait(
        agent.send(protocol.Follow(job_id=job_id, offsets=offsets, known_phase=known_phase, wait=wait_s))
    )
    if logs and data:
        log_size = status["sizes"][0]
        logs.append(offsets, [data[:log_size], data[log_size:]])
    return status, len(data)


def wait_for_job(
    agent: "AgentClient", job_id: str, logs: JobLogs, queue_timeout_s: float = float("inf")
) -> JobStatus:
    """Returns the job's status once it has ended, or once it has been queued for `queue_timeout_s`."""
    phase, deadline = "", time.monotonic() + queue_timeout_s
    while True:
        status, new_bytes = poll_job(agent, job_id, logs, phase, wait_s=1)
        phase = status["phase"]
        if (phase in _FINAL_PHASES and not new_bytes) or (phase == "queued" and time.monotonic() >= deadline):
            return status
        # A job that has ended writes nothing more, so the next request must not wait for it.
        phase = "" if phase in _FINAL_PHASES else phase
