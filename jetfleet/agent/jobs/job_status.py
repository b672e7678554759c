"""Cancels and reports on jobs. A job's whole state is the files in its folder."""

import fcntl
import os
import time
from typing import Any, Dict, List, Optional, Tuple

from ..disk import is_newer, names_in, own_path, read_any_format, read_json, read_text, system_text

_MAX_CHUNK_BYTES = 1 << 20
_POLL_INTERVAL_S = 0.05
# The file in a job's folder for the runner's standard error, and how much of its end is reported.
RUNNER_STDERR, _REPORTED_STDERR = "runner.log", 16384
# A job's folder has the first file from its install until the application has run with the engine. It has the
# second if the application failed, and the install was undone.
UNVERIFIED, UNDONE = "unverified", "undone.json"
# The subject of the pause that stops the application.
APPLICATION = "the application"


def job_path(job_id: str, *parts: str) -> str:
    return own_path("jobs", job_id, *parts)


def read_job(job_id: str) -> Optional[Dict[str, Any]]:
    """Returns the job's description, or None if that is missing or damaged.

    A newer jetfleet's job reads as the job of an unknown lab, so that it is neither used nor deleted.
    """
    job: Optional[Dict[str, Any]] = read_any_format(job_path(job_id, "job.json"))
    return {"lab": "?"} if is_newer(job) else job


def is_alive(job_id: str) -> bool:
    """Checks the runner's lock. A process id would be unreliable, because ids are reused."""
    return is_locked(job_path(job_id, "alive"))


def is_locked(path: str) -> bool:
    try:
        with open(path) as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except (FileNotFoundError, NotADirectoryError):
        pass
    return False


def running_jobs() -> List[str]:
    """Lists the jobs whose runner is alive, including those that wait in the queue."""
    return [job_id for job_id in names_in("jobs") if is_alive(job_id)]


def meminfo_before_running_job() -> Optional[str]:
    started = (read_json(job_path(job_id, "started.json")) for job_id in running_jobs())
    return next((start["meminfo"] for start in started if start), None)


def boot_id() -> Optional[str]:
    return system_text("/proc/sys/kernel/random/boot_id")


def cancel(job_id: str) -> None:
    if os.path.isdir(job_path(job_id)):
        open(job_path(job_id, "cancel"), "w").close()


def is_cancelled(job_id: str) -> bool:
    """Returns whether the job was cancelled. Deleting a job's folder also cancels it."""
    return has_file(job_id, "cancel") or not os.path.isdir(job_path(job_id))


def follow(job_id: str, offsets: List[int], known_phase: str, wait: float) -> Tuple[Dict[str, Any], bytes]:
    """Returns the job's status, and the complete lines of its log and telemetry after `offsets`.

    Waits up to `wait` seconds for a new line or a new phase.
    """
    deadline = time.monotonic() + wait
    while True:
        # The phase is read first. If the job has ended, the files that are read afterwards are complete.
        phase, result = _phase(job_id)
        chunks = [_lines_from(job_path(job_id, name), at) for name, at in zip(("log", "telemetry"), offsets)]
        if any(chunks) or phase != known_phase or time.monotonic() >= deadline:
            break
        time.sleep(_POLL_INTERVAL_S)
    status: Dict[str, Any] = {"phase": phase, "sizes": [len(chunk) for chunk in chunks], "result": result}
    is_over = phase not in ("queued", "running")
    # This also refuses the result of a newer jetfleet's job.
    job = (read_json(job_path(job_id, "job.json")) if is_over else None) or {}
    stderr = read_text(job_path(job_id, RUNNER_STDERR)) if is_over else None
    status["runner_stderr"] = (stderr or "")[-_REPORTED_STDERR:]
    status["has_restarted"] = job["boot"] != boot_id() if job.get("boot") else None
    status["ends_at_logout"] = job.get("ends_at_logout", False)
    undone = read_json(job_path(job_id, UNDONE)) if is_over else None
    status["undone"] = undone and {name: undone[name] for name in ("failure", "error")}
    status["is_unverified"] = has_file(job_id, UNVERIFIED)
    status["has_verdict"] = has_file(job_id, "verdict.json")
    return dict(status, was_paused=has_file(job_id, "paused")), b"".join(chunks)


def _phase(job_id: str) -> Tuple[str, Optional[Dict[str, Any]]]:
    """Returns the job's phase, and its result if it has one."""
    is_running = is_alive(job_id)
    result = read_json(job_path(job_id, "result.json"))
    if is_running:
        if result and will_start_application(job_id) and not has_file(job_id, "verdict.json"):
            return "awaiting-verdict", result
        return "running" if has_file(job_id, "started.json") or has_file(job_id, "paused") else "queued", None
    if result:
        # Another job may be about to try the application with this job's engine.
        is_tried = has_file(job_id, UNVERIFIED) or has_file(job_id, UNDONE)
        if is_tried and any(_is_trying(each, job_id) for each in running_jobs()):
            return "running", None
        return "ended", result
    return "interrupted" if was_started(job_id) else "missing", None


def _is_trying(runner_id: str, job_id: str) -> bool:
    """Returns whether a running job will start the application with the engine of `job_id`, or has."""
    lab = (read_job(job_id) or {}).get("lab")
    if not stops_application(read_job(runner_id) or {}, lab):
        return False
    return has_file(job_id, UNVERIFIED) or has_file(runner_id, "starting")


def stops_application(job: Dict[str, Any], lab: Optional[str]) -> bool:
    return job.get("lab") == lab and any(pause["subject"] == APPLICATION for pause in job.get("pauses", []))


def will_start_application(job_id: str) -> bool:
    """Returns whether the job has stopped programs, and has not begun to start them again."""
    return is_alive(job_id) and has_file(job_id, "paused") and not has_file(job_id, "starting")


def log_lines(seconds: float, kind: bytes, lines: List[bytes]) -> bytes:
    """Returns the lines as a job's log and telemetry store them."""
    prefix = b"%.3f %s " % (seconds, kind)
    return b"".join(prefix + line.replace(b"\n", b" ") + b"\n" for line in lines)


def was_started(job_id: str) -> bool:
    """Checks several files, so that the loss of one file does not make a job run twice."""
    return has_file(job_id, "job.json") or has_file(job_id, "log") or is_alive(job_id)


def has_file(job_id: str, name: str) -> bool:
    return os.path.exists(job_path(job_id, name))


def _lines_from(path: str, offset: int) -> bytes:
    try:
        with open(path, "rb") as file:
            file.seek(offset)
            chunk = file.read(_MAX_CHUNK_BYTES)
    except OSError:
        # The result has the file's size and hash, so the desktop detects the loss.
        return b""
    return chunk[: chunk.rfind(b"\n") + 1]
