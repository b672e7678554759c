"""Starts the application after a job and checks its health. If it fails with new files, they are undone.

This runs in a job's runner, so it needs no desktop.
"""

import contextlib
import os
import time
from typing import Any, Callable, Dict, List, Optional

from ..disk import FINALIZE_LOCK, own_lock, read_json, write_json
from ..engines import undo
from ..engines.swap import finish_interrupted, interrupted_targets
from ..engines.writers import Writer
from ..jobs import job_status
from ..jobs.application import has_new_files, note_started, note_starting, note_stopping
from .health_check import application_log, check_health, refuse_hanging_check
from .job_pauses import Pause

_AGAIN = " again"
_Failure = Optional[Dict[str, Any]]
# Takes the kind of the lines, and the lines.
_Append = Callable[[bytes, List[bytes]], None]


def finish_installs(writer: Writer) -> None:
    """Finishes the installs whose agent was killed. Call it with the finalize lock."""
    for target in interrupted_targets():
        # One that needs root waits for a job that has it.
        with contextlib.suppress(OSError):
            finish_interrupted(target, writer)


class ApplicationRestart:
    """The application's pause in one job."""

    def __init__(self, job_id: str, job: Dict[str, Any], settings: Dict[str, Any], append: _Append) -> None:
        self._id, self._job, self._append = job_id, job, append
        self._writer = Writer(job["writer"])
        self.pause = Pause(settings, self._note)
        # The records of the installs that this start of the application decides on.
        self._installs: List[Dict[str, Any]] = []
        self._began = 0.0

    def is_needless(self) -> bool:
        """Returns whether this job only has to load new files, and another job has done that already."""
        if not self._job.get("only_for_new_files"):
            return False
        with own_lock(FINALIZE_LOCK):
            finish_installs(self._writer)
            return not has_new_files(self._job["lab"])

    def before_stop(self) -> None:
        # A restart or a rollback has to be possible if the application itself is what hangs.
        if self._job.get("engine_path") and not self._job["is_rollback"]:
            refuse_hanging_check(self.pause)
        note_stopping(self._job["lab"])

    def claim_installs(self) -> None:
        """Notes which installs the application is about to load. Call it with the finalize lock."""
        finish_installs(self._writer)
        note_starting(self._job["lab"])
        self._installs, self._began = undo.unverified_installs(self._job["lab"]), time.monotonic()

    def start(self, stop_failure: _Failure) -> _Failure:
        """Starts the application. Returns why it is down in the end, or None if it runs."""
        failure = self.pause.start() or check_health(self.pause, bool(self._installs), self._note)
        if failure:
            self._log(b"#", ["The application has failed. This is the end of its log:"])
            self._log(b"|", application_log(self.pause))
        # After a failed stop, the old application may still run. It may pass, or make the start fail.
        if stop_failure and (not failure or failure["command"] == "start"):
            failure = failure or stop_failure
        elif failure:
            failure = self._go_back(failure)
        else:
            self._confirm(self._installs)
        note_started(self._job["lab"], failure)
        return failure

    def _go_back(self, failure: Dict[str, Any]) -> _Failure:
        undoable = [
            each for each in self._installs if each["unverified"]["before"] and undo.is_unchanged(each)
        ]
        undone = []
        if undoable:
            # The stop command may fail, because the application has died.
            self.pause.stop(_AGAIN)
        with own_lock(FINALIZE_LOCK):
            finish_installs(self._writer)
            for install in self._installs:
                if undo.is_replaced(install):
                    # The application may run with the later version, which must not make this one ready.
                    self._report(install, failure, "a later install had already replaced this one")
                elif install in undoable and undo.is_unchanged(install) and self._undo(install, failure):
                    undone.append(install)
        self._confirm([each for each in self._installs if each not in undoable])
        if not undoable:
            return failure
        return self.pause.start(_AGAIN) or check_health(self.pause, not undone, self._note)

    def _undo(self, install: Dict[str, Any], failure: Dict[str, Any]) -> bool:
        undo.release_space(install)
        # This is written first, so that the build never counts as ready if the runner is killed now.
        self._report(install, failure, None)
        try:
            undo.undo(install, failure, self._writer)
        except OSError as error:
            self._report(install, failure, str(error.strerror))
            self._note("{} could not be put back: {}.".format(install["path"], error.strerror))
            return False
        self._note("The earlier version is back at {}.".format(install["path"]))
        return True

    def _confirm(self, installs: List[Dict[str, Any]]) -> None:
        with contextlib.suppress(OSError), own_lock(FINALIZE_LOCK):
            for install in installs:
                undo.confirm(install)

    def _report(self, install: Dict[str, Any], failure: Dict[str, Any], error: Optional[str]) -> None:
        outcome = {"failure": failure, "error": error, "verdict": install["verdict"]}
        with contextlib.suppress(OSError):
            write_json(job_status.job_path(install["unverified"]["job"], job_status.UNDONE), outcome)

    def _note(self, text: str) -> None:
        self._log(b"#", [text])

    def _log(self, kind: bytes, texts: List[str]) -> None:
        """Writes to this job's log, and to the logs of the other jobs whose engines are being tried."""
        lines = [text.encode(errors="replace") for text in texts]
        # The application must be restarted even if the disk is full.
        with contextlib.suppress(OSError):
            self._append(kind, lines)
        for job_id in {install["unverified"]["job"] for install in self._installs} - {self._id}:
            result = read_json(job_status.job_path(job_id, "result.json"))
            if result and os.path.exists(job_status.job_path(job_id, "log")):
                seconds = result["seconds"] + time.monotonic() - self._began
                with contextlib.suppress(OSError), open(job_status.job_path(job_id, "log"), "ab") as log:
                    log.write(job_status.log_lines(seconds, kind, lines))
