"""Runs one job in the job's folder, detached from the login that started it.

Lines of `log` and `telemetry` read `SECONDS KIND TEXT`. The seconds are the board's monotonic clock since
the job left the queue. The kind is `|` for a tool's output, `$` for a command and `#` for a remark.
"""

import contextlib
import fcntl
import hashlib
import os
import re
import select
import shlex
import signal
import sys
import time
from functools import partial
from typing import Any, Dict, List, Optional, Set, Tuple

from ..disk import (
    FINALIZE_LOCK,
    free_bytes,
    own_lock,
    read_json,
    remove,
    sync,
    system_text,
    write_json,
)
from ..errors import error_report, traceback_text
from ..hashing import identify
from ..jobs import job_status
from ..jobs.job_queue import announce, wait_for_turn
from ..jobs.tool_process import ToolProcess
from ..system.stack import stack_facts
from ..system.throttling import read_conditions
from .application_restart import ApplicationRestart
from .job_files import JobFiles
from .job_pauses import Pause
from .ultralytics_prefix import put_prefix, take_prefix

_POLL_INTERVAL_S = 0.1
_GRACE_S = 3
# How long a stopped application waits for a desktop to install the new engine.
_VERDICT_WITHIN_S = 10
_KILLED = (-signal.SIGKILL, 128 + signal.SIGKILL)
# This space is reserved at the start, so that the result can be written even if the disk fills up.
_RESERVE_BYTES = 64 << 10


class Runner:
    def __init__(self, job_id: str, job: Dict[str, Any], secret: bytes) -> None:
        self._id = job_id
        self._secret = secret
        self._job = job
        self._started: Optional[float] = None
        self._monitor: Optional[ToolProcess] = None
        self._attempts: List[Dict[str, Any]] = []
        self._application: Optional[ApplicationRestart] = None
        self._pauses: List[Pause] = []
        for pause in job["pauses"]:
            if pause["subject"] == job_status.APPLICATION:
                self._application = ApplicationRestart(job_id, job, pause, partial(self._append, "log"))
                self._pauses.append(self._application.pause)
            else:
                self._pauses.append(Pause(pause, self._note_if_possible))
        # The failure of each stop command that has run, or None, by subject.
        self._stopped: Dict[str, Optional[Dict[str, Any]]] = {}
        self._files = JobFiles(self._job)
        # With these hashes, the desktop checks that it has read exactly what was written.
        self._digests = {name: hashlib.sha256() for name in ("log", "telemetry")}
        self._sizes = dict.fromkeys(self._digests, 0)

    def run(self) -> None:
        result: Dict[str, Any] = {"attempts": self._attempts, "product": None, "error": None}
        lock = None
        try:
            with open("reserve", "wb") as reserve:
                reserve.write(bytes(_RESERVE_BYTES))
            if self._job["remark"]:
                self._note(self._job["remark"])
            lock = wait_for_turn(self._id, self._job["after"], self._note_waiting)
            if lock is not None and not (self._application and self._application.is_needless()):
                stack_before = stack_facts()
                result["product"] = self._work(lock)
                result["stacks"] = [stack_before, stack_facts()]
        except OSError as error:
            result["error"] = error_report(error)
        finally:
            if self._monitor:
                self._monitor.close()
        result.update(
            cancelled=job_status.is_cancelled(self._id), seconds=self._now(), free_bytes=free_bytes(".")
        )
        remove("reserve")
        kept = [self._job["product"], *self._job["caches"], *self._job["reports"]]
        for name in [*self._job["inputs"], *kept]:
            if not (result["product"] and name in kept):
                remove(name)
        result.update(caches=self._job["caches"], files={name: identify(name, {}) for name in kept[1:]})
        result["written"] = {
            name: {"size": size, "sha256": self._digests[name].hexdigest()}
            for name, size in self._sizes.items()
        }
        write_json(job_status.job_path(self._id, "result.json"), result)
        if self._stopped:
            self._restart_paused(result)
        if lock is not None:
            fcntl.flock(lock, fcntl.LOCK_UN)

    def _restart_paused(self, result: Dict[str, Any]) -> None:
        deadline = time.monotonic() + (_VERDICT_WITHIN_S if result["product"] else 0)
        while not os.path.exists("verdict.json") and time.monotonic() < deadline:
            time.sleep(0.02)
        # The lock waits for an install that has already begun.
        with own_lock(FINALIZE_LOCK):
            is_after_verdict = os.path.exists("verdict.json")
            with contextlib.suppress(OSError):
                open("starting", "w").close()
            if self._application:
                self._application.claim_installs()
        failures = {}
        for pause in (each for each in reversed(self._pauses) if each.subject in self._stopped):
            stop_failure = self._stopped[pause.subject]
            if self._application and pause is self._application.pause:
                failures[pause.subject] = self._application.start(stop_failure)
            else:
                failures[pause.subject] = pause.start() or stop_failure
        result["resumed"] = {
            "after_verdict": is_after_verdict,
            "started": {name: not each or each["command"] == "stop" for name, each in failures.items()},
            "failures": {name: each for name, each in failures.items() if each},
        }
        write_json(job_status.job_path(self._id, "result.json"), result)

    def _work(self, lock: int) -> Optional[Dict[str, Any]]:
        self._started = time.monotonic()
        announce({name: self._job[name] for name in ("lab", "owner", "label")})
        if self._application:
            self._application.before_stop()
        for pause in self._pauses:
            open("paused", "w").close()
            self._stopped[pause.subject] = pause.stop()
        start = {"meminfo": system_text("/proc/meminfo")}
        write_json(job_status.job_path(self._id, "started.json"), start)
        self._start_monitor()
        self._files.gather()
        product = self._job["product"]
        prefix = take_prefix(product) if product in self._job["inputs"] else self._job["prefix"].encode()
        if prefix:
            self._files.unwatch(product)
        for step in self._job["steps"]:
            # Once the product exists, later steps test it and must not change it.
            self._files.watch(product)
            has_passed = self._run_step(step, lock)
            self._files.check()
            if not has_passed:
                return None
        self._files.keep_caches()
        if not os.path.exists(product):
            return None
        # The verdict depends on these files, and the board may restart before it is made.
        for name in filter(os.path.exists, ["log", *self._job["reports"]]):
            sync(name)
        tested = self._files.watch(product)
        if prefix:
            put_prefix(product, prefix)
        sync(product)
        return identify(product, {}) if prefix else tested

    def _start_monitor(self) -> None:
        try:
            if self._job["monitor"]:
                self._monitor = ToolProcess(self._job["monitor"], terminal=True)
            else:
                self._note("This board has no tegrastats, so the build has no charts.")
        except OSError as error:
            self._note("tegrastats did not start ({}), so the build has no charts.".format(error.strerror))

    def _run_step(self, step: Dict[str, Any], lock: int) -> bool:
        for index, arguments in enumerate(step["alternatives"]):
            if job_status.is_cancelled(self._id):
                break
            if index:
                self._note("Trying again: attempt {} of {}.".format(index + 1, len(step["alternatives"])))
            status, seen = self._attempt(step, arguments, lock)
            if status and "drop_caches_on" in seen and self._files.drop_caches():
                self._note("Trying again without the cache, which the tool could not read.")
                status, seen = self._attempt(step, arguments, lock)
            if status == 0:
                return True
            if status not in _KILLED and "retry_on" not in seen:
                break
        return False

    def _attempt(self, step: Dict[str, Any], arguments: List[str], lock: int) -> Tuple[int, Set[str]]:
        """Runs one command.

        Returns its exit status, and the names of the patterns that its output matched.
        """
        self._append("log", b"$", [os.fsencode(" ".join(map(shlex.quote, arguments)))])
        began, before = self._now(), read_conditions()
        patterns = {name: step[name].encode() for name in ("retry_on", "drop_caches_on") if step[name]}
        status, seen = self._run_tool(arguments, patterns, lock)
        product = self._job["product"]
        size = os.path.getsize(product) if os.path.exists(product) else 0
        attempt = {"step": step["name"], "arguments": arguments, "status": status, "product_bytes": size}
        attempt.update(prints_verdict=step["prints_verdict"], conditions=[before, read_conditions()])
        self._attempts.append(dict(attempt, began=began, seconds=self._now() - began))
        if status:
            ending = "Ended by signal {}." if status < 0 else "Exited with status {}."
            self._note("Cancelled." if job_status.is_cancelled(self._id) else ending.format(abs(status)))
        return status, seen

    def _run_tool(self, arguments: List[str], patterns: Dict[str, bytes], lock: int) -> Tuple[int, Set[str]]:
        # The tool inherits the board's lock, in case the runner is killed and the tool survives.
        mask = self._job["mask"]
        secret = self._secret if mask in arguments else b""
        tool = ToolProcess(
            [os.fsdecode(secret) if each == mask else each for each in arguments],
            is_killed_first=True,
            pass_fds=[lock],
        )
        seen: Set[str] = set()
        cancelled_at: Optional[float] = None
        exited_at: Optional[float] = None
        try:
            # A child that left the process group may keep the pipe open forever, so the wait is limited.
            while exited_at is None or (tool.has_output and self._now() < exited_at + _GRACE_S):
                lines = self._log_output(tool, secret)
                seen.update(name for name in patterns for line in lines if re.search(patterns[name], line))
                if exited_at is None and tool.has_exited():
                    exited_at = self._now()
                    tool.signal_group(signal.SIGKILL)
                elif cancelled_at is None and job_status.is_cancelled(self._id):
                    cancelled_at = self._now()
                    tool.signal_group(signal.SIGTERM)
                elif cancelled_at is not None and self._now() > cancelled_at + _GRACE_S:
                    tool.signal_group(signal.SIGKILL)
        finally:
            status = tool.close()
        return status, seen

    def _log_output(self, tool: ToolProcess, secret: bytes) -> List[bytes]:
        sources = [source for source in (tool, self._monitor) if source and source.has_output]
        ready = select.select(sources, [], [], _POLL_INTERVAL_S if tool.has_output else 0.01)[0]
        if self._monitor and self._monitor in ready:
            self._append("telemetry", b"|", self._monitor.read_lines())
        lines = tool.read_lines() if tool in ready else []
        if secret:
            lines = [line.replace(secret, self._job["mask"].encode()) for line in lines]
        self._append("log", b"|", lines)
        return lines

    def _now(self) -> float:
        return 0.0 if self._started is None else time.monotonic() - self._started

    def _note_waiting(self) -> None:
        self._note("Waiting for another build on this board.")

    def _note(self, text: str) -> None:
        self._append("log", b"#", [text.encode()])

    def _note_if_possible(self, text: str) -> None:
        # A stopped program must be started again even if the disk is full.
        with contextlib.suppress(OSError):
            self._note(text)

    def _append(self, name: str, kind: bytes, lines: List[bytes]) -> None:
        if lines:
            data = job_status.log_lines(self._now(), kind, lines)
            with open(name, "ab") as file:
                file.write(data)
            self._digests[name].update(data)
            self._sizes[name] += len(data)


def main() -> None:
    secret = sys.stdin.buffer.read()
    # The agent waits only for the parent process, so the runner never becomes a zombie.
    if os.fork() != 0:
        return
    try:
        job = read_json("job.json")
        if job is None:
            sys.exit("job.json is missing or damaged.")
        Runner(sys.argv[-1], job, secret).run()
    except OSError as error:
        # A full disk or a deleted folder is not a bug, and the desktop reports any traceback as a bug.
        sys.exit("The runner could not continue: {}".format(error))
    except Exception as error:
        sys.exit(traceback_text(error))
