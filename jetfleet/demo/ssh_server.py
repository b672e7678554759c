"""Serves simulated boards over SSH on loopback, for as long as standard input is open.

The first line of input is `{"password": …, "boards": [environment, …]}`. The first line of output lists
the ports. Each further line of input is a command:

- `cut SECONDS` closes every connection, and refuses new ones for that long.
- `rekey NUMBER` gives one board a new host key.
"""

import contextlib
import hmac
import json
import math
import os
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import paramiko
from paramiko.common import (
    AUTH_FAILED,
    AUTH_SUCCESSFUL,
    OPEN_FAILED_ADMINISTRATIVELY_PROHIBITED,
    OPEN_SUCCEEDED,
)

from jetfleet.demo.tools.system import end_processes
from jetfleet.fleet.parallel import in_background
from jetfleet.ssh.paramiko_fixes import LINK_FAILURES
from jetfleet.ssh.private_keys import key_from_text, new_private_key


class SimulatedBoard(paramiko.ServerInterface):
    def __init__(self, environment: dict[str, str], password: str) -> None:
        self._environment = environment
        self._password = password
        self._host_key = key_from_text(new_private_key())
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._transports: list[paramiko.Transport] = []
        self._cut_until = 0.0
        self.port = self._listener.getsockname()[1]

    def serve(self) -> None:
        while True:
            connection, _ = self._listener.accept()
            if time.monotonic() < self._cut_until:
                connection.close()
                continue
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            transport = paramiko.Transport(connection)
            transport.add_server_key(self._host_key)
            transport.start_server(threading.Event(), self)
            self._transports = [*filter(paramiko.Transport.is_active, self._transports), transport]

    def cut_links(self, seconds: float) -> None:
        self._cut_until = time.monotonic() + seconds
        for transport in self._transports:
            transport.close()

    def replace_host_key(self) -> None:
        self._host_key = key_from_text(new_private_key())
        self.cut_links(0)

    def get_allowed_auths(self, username: str) -> str:
        return "publickey,password"

    def check_auth_publickey(self, username: str, key: paramiko.PKey) -> int:
        authorized = Path(self._environment["HOME"], ".ssh", "authorized_keys")
        is_listed = authorized.exists() and key.get_base64() in authorized.read_text().split()
        return AUTH_SUCCESSFUL if is_listed else AUTH_FAILED

    def check_auth_password(self, username: str, password: str) -> int:
        return (
            AUTH_SUCCESSFUL
            if hmac.compare_digest(password.encode(), self._password.encode())
            else AUTH_FAILED
        )

    def check_channel_request(self, kind: str, chanid: int) -> int:
        return OPEN_SUCCEEDED if kind == "session" else OPEN_FAILED_ADMINISTRATIVELY_PROHIBITED

    def check_channel_exec_request(self, channel: paramiko.Channel, command: bytes) -> bool:
        in_background(self._run, channel, command)
        return True

    def _run(self, channel: paramiko.Channel, command: bytes) -> None:
        pipe = subprocess.PIPE
        with (
            contextlib.suppress(*LINK_FAILURES),
            subprocess.Popen(
                [b"/bin/sh", b"-c", command], stdin=pipe, stdout=pipe, stderr=pipe, env=self._environment
            ) as process,
        ):
            stdin, stdout, stderr = process.stdin, process.stdout, process.stderr
            assert stdin and stdout and stderr

            def forward_input(data: bytes) -> None:
                stdin.write(data)
                stdin.flush()

            in_background(_pump, channel.recv, forward_input).add_done_callback(lambda _: process.terminate())
            errors = in_background(_pump, partial(os.read, stderr.fileno()), channel.sendall_stderr)
            _pump(partial(os.read, stdout.fileno()), channel.sendall)
            errors.result()
            channel.send_exit_status(abs(process.wait()))
            channel.close()


def _pump(read: Callable[[int], bytes], write: Callable[[bytes], None]) -> None:
    with contextlib.suppress(*LINK_FAILURES, ValueError):
        while data := read(1 << 16):
            write(data)


def main() -> None:
    request = json.loads(sys.stdin.readline())
    boards = [SimulatedBoard(environment, request["password"]) for environment in request["boards"]]
    for board in boards:
        in_background(board.serve)
    print(json.dumps([board.port for board in boards]), flush=True)
    for command, number in map(str.split, sys.stdin):
        if command == "rekey":
            boards[int(number)].replace_host_key()
        else:
            for board in boards:
                board.cut_links(float(number))
    # A demo that was killed has not switched its boards off.
    for board, environment in zip(boards, request["boards"], strict=True):
        board.cut_links(math.inf)
        end_processes(environment["JETFLEET_ROOT"])


if __name__ == "__main__":
    main()
