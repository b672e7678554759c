"""Answers the desktop's requests on standard input and output.

`signal` and `threading` are slow to import, so this uses the low-level modules behind them.
"""

import _signal  # type: ignore[import-not-found]
import _thread
import os
import sys
from typing import Any, Dict

from . import frames

# The desktop sends pings. If nothing arrives for this long, an alarm ends the agent, which frees its locks.
_SILENCE_S = 30
# A module is compiled when it is first used, which makes a scan noticeably faster on a Nano.
_OPERATIONS = {
    "facts": "readings.facts.collect",
    "output_of": "run_command.output_of",
    "plugin_library_code": "system.stack.plugin_library_code",
    "find_texts": "binaries.find_texts",
    "locate_libraries": "system.libraries.locate",
    "resolve_libraries": "system.libraries.resolve",
    "runtimes_of": "system.libraries.runtimes_of",
    "monitor": "readings.monitor.read",
    "process_viewers": "system.accounts.process_viewers",
    "examine": "readings.health.examine",
    "authorize": "system.authorized_keys.authorize",
    "revoke": "system.authorized_keys.revoke",
    "end_lingering": "jobs.logind.end_lingering",
    "remove_engines": "engines.uninstall.remove_engines",
    "remove_working_files": "files.working_files.remove_working_files",
    "setup_of_others": "jobs.other_labs.setup_of_others",
    "survey": "files.transfer.survey",
    "start_upload": "files.transfer.start_upload",
    "write_upload": "files.transfer.write_upload",
    "finish_upload": "files.transfer.finish_upload",
    "arrange": "files.transfer.arrange",
    "read_chunk": "files.transfer.read_chunk",
    "describe": "files.transfer.describe",
    "claim": "files.prune.claim",
    "prune": "files.prune.prune",
    "inspect_engine": "engines.records.inspect_engine",
    "run": "shell.run",
    "setup_state": "setup.state",
    "set_power_mode": "setup.set_power_mode",
    "forget_power_mode": "setup.forget_power_mode",
    "note_edit_time": "setup.note_edit_time",
    "set_clocks": "setup.set_clocks",
    "set_swap": "setup.set_swap",
    "place_file": "setup.place_file",
    "take_back_file": "setup.take_back_file",
    "place_plugin_library": "setup.place_plugin_library",
    "take_back_plugin_library": "setup.take_back_plugin_library",
    "discard_job": "files.prune.discard_job",
    "check_destination": "engines.destination.check_destination",
    "finalize": "runner.finalize.finalize",
    "add_rejections": "rejections.add_rejections",
    "start_job": "runner.job_start.start_job",
    "follow": "jobs.job_status.follow",
    "cancel": "jobs.job_status.cancel",
    "enter_selftest": "selftest.enter_selftest",
    "end_selftest": "selftest.end_selftest",
    "ping": "server.ping",
}
# Every other request runs in its own thread, so that a slow request delays no other.
_IN_ORDER = ("ping", "write_upload", "read_chunk")
_sending = _thread.allocate_lock()


def main() -> None:
    # shutil would import these, which costs almost a megabyte of the board's memory.
    sys.modules.update(bz2=None, lzma=None)  # type: ignore[call-overload]
    _send(frames.GREETING)
    while True:
        _signal.alarm(_SILENCE_S)
        request, payload = frames.decode(_read_exactly)
        if payload:
            request["arguments"]["payload"] = payload
        if request["operation"] in _IN_ORDER:
            _answer(request)
        else:
            _thread.start_new_thread(_answer, (request,))


def ping() -> None:
    """Does nothing. The reply shows that the connection works."""


def _answer(request: Dict[str, Any]) -> None:
    try:
        module, _, function = _OPERATIONS[request["operation"]].rpartition(".")
        value = getattr(__import__(module, globals(), None, [function], 1), function)(**request["arguments"])
        value, payload = value if isinstance(value, tuple) else (value, b"")
        reply = frames.encode({"id": request["id"], "value": value}, payload)
    except Exception as error:
        from .errors import error_report

        reply = frames.encode({"id": request["id"], "error": error_report(error)})
    _send(reply)


def _send(data: bytes) -> None:
    with _sending:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()


def _read_exactly(size: int) -> bytes:
    data = sys.stdin.buffer.read(size)
    if len(data) < size:
        from .disk import UNINTERRUPTED

        # Every other write to disk can be interrupted safely, so the agent does not wait for its threads.
        UNINTERRUPTED.acquire()
        os._exit(0)
    return data
