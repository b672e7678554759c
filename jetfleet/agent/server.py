"""Answers the desktop's requests on standard input and output."""

import functools
import os
import signal
import sys
import threading
from typing import Any, Callable, Dict, Optional

from . import authorized_keys, engines, facts, files, frames, jobs

# The desktop pings while it is there. After this much silence the alarm ends the agent, and frees its locks.
_SILENCE_S = 30
# The others get a thread each, so that a slow request holds up nothing else.
_IN_ORDER = ("ping", "write_upload")


class Server:
    def __init__(self, sources: Dict[str, str]) -> None:
        self._sending = threading.Lock()
        self._upload: Optional[files.Upload] = None
        self._operations: Dict[str, Callable[..., Any]] = {
            "ping": lambda: None,
            "facts": facts.collect,
            "output_of": facts.output_of,
            "authorize": authorized_keys.authorize,
            "survey": files.survey,
            "start_upload": self._start_upload,
            "write_upload": lambda payload: self._current_upload().write(payload),
            "finish_upload": lambda: self._current_upload().finish(),
            "arrange": files.arrange,
            "check_destination": engines.check_destination,
            "start_job": functools.partial(jobs.start, sources),
            "follow": jobs.follow,
            "cancel": jobs.cancel,
            "settle": engines.settle,
        }

    def serve(self) -> None:
        self._send(frames.GREETING)
        while True:
            signal.alarm(_SILENCE_S)
            request, payload = frames.decode(_read_exactly)
            signal.alarm(0)
            if payload:
                request["arguments"]["payload"] = payload
            if request["operation"] in _IN_ORDER:
                self._answer(request)
            else:
                threading.Thread(target=self._answer, args=(request,), daemon=True).start()

    def _answer(self, request: Dict[str, Any]) -> None:
        reply, payload = {"id": request["id"]}, b""
        try:
            value = self._operations[request["operation"]](**request["arguments"])
            reply["value"], payload = value if isinstance(value, tuple) else (value, b"")
        except OSError as error:
            reply["error"] = {"errno": error.errno, "message": error.strerror, "path": error.filename}
        except Exception as error:
            reply["error"] = {"errno": None, "message": repr(error), "path": None}
        self._send(frames.encode(reply, payload))

    def _send(self, data: bytes) -> None:
        with self._sending:
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()

    def _start_upload(self, sha256: str, size: int) -> int:
        self._upload = None  # Lets go of an upload that failed, and with it of its lock.
        self._upload = files.Upload(sha256, size)
        return self._upload.offset

    def _current_upload(self) -> files.Upload:
        if self._upload is None:
            raise ValueError("no upload was started")
        return self._upload


def _read_exactly(size: int) -> bytes:
    data = sys.stdin.buffer.read(size)
    if len(data) < size:
        # Every write to disk is safe to cut short, so there is nothing to wait for.
        os._exit(0)
    return data


def main(sources: Dict[str, str]) -> None:
    Server(sources).serve()
