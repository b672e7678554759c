"""Requests to a board's agent, from any thread, over one channel."""

import contextlib
import itertools
import threading
from concurrent.futures import Future
from typing import Any

from jetfleet.agent import frames
from jetfleet.errors import OfflineError
from jetfleet.ssh.agent_launch import launch_agent
from jetfleet.ssh.board_faults import fault_error
from jetfleet.ssh.connection import LINK_FAILURES, Connection

Reply = tuple[Any, bytes]

# paramiko's keepalive never waits for an answer. The agent answers these pings, so a link is dead
# when the channel has been silent for its whole time-out.
_PING_EVERY_S = 4
# Long enough to hash gigabytes on an SD card. A dead link is noticed by the pings, not by this.
_DEADLINE_S = 900
# The largest packet that OpenSSH takes, less paramiko's margin.
_PACKET_BYTES = 32768 - 64


class AgentClient:
    """Owns the connection, and closes it when the link dies."""

    def __init__(self, connection: Connection) -> None:
        self.board = connection.board
        self._connection = connection
        self._ids = itertools.count()
        self._waiting: dict[int, Future[Reply]] = {}
        self._sending = threading.Lock()
        self._closed = threading.Event()
        try:
            self._channel, unread = launch_agent(connection)
        except BaseException as error:
            connection.close()
            if isinstance(error, LINK_FAILURES):
                raise self._lost() from error
            raise
        self._unread = bytearray(unread)
        for work in (self._receive, self._ping):
            threading.Thread(target=work, name=f"{work.__name__} {self.board}", daemon=True).start()

    @property
    def is_open(self) -> bool:
        return not self._closed.is_set()

    def call(self, operation: str, **arguments: Any) -> Any:
        return self.wait(self.send(operation, **arguments))[0]

    def send(self, operation: str, payload: bytes = b"", **arguments: Any) -> Future[Reply]:
        request_id = next(self._ids)
        reply = self._waiting[request_id] = Future()
        frame = frames.encode({"id": request_id, "operation": operation, "arguments": arguments}, payload)
        try:
            with self._sending:
                # sendall copies all that is left after each packet.
                for start in range(0, len(frame), _PACKET_BYTES):
                    self._channel.sendall(frame[start : start + _PACKET_BYTES])
        except LINK_FAILURES:
            self.close()
        if not self.is_open:
            raise self._lost()
        return reply

    def wait(self, reply: Future[Reply]) -> Reply:
        try:
            return reply.result(_DEADLINE_S)
        except TimeoutError:
            self.close()
            raise self._lost() from None

    def close(self) -> None:
        self._closed.set()
        self._connection.close()
        with contextlib.suppress(KeyError):
            while True:
                self._waiting.popitem()[1].set_exception(self._lost())

    def _lost(self) -> OfflineError:
        return OfflineError(f"{self.board} stopped answering; check its power and its network.")

    def _ping(self) -> None:
        with contextlib.suppress(OfflineError):
            while not self._closed.wait(_PING_EVERY_S):
                self.send("ping")

    def _receive(self) -> None:
        # A frame that makes no sense leaves the stream out of step, which is as good as a dead link.
        with contextlib.suppress(*LINK_FAILURES, ValueError, LookupError, TypeError):
            while True:
                message, payload = frames.decode(self._read_exactly)
                if "error" in message:
                    error = fault_error(self.board, message["error"])
                    self._waiting.pop(message["id"]).set_exception(error)
                else:
                    self._waiting.pop(message["id"]).set_result((message.get("value"), payload))
        self.close()

    def _read_exactly(self, size: int) -> bytes:
        while len(self._unread) < size:
            more = self._channel.recv(1 << 20)
            if not more:
                raise EOFError
            self._unread += more
        data = bytes(self._unread[:size])
        del self._unread[:size]
        return data
