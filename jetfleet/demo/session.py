"""Sets up a simulated lab in a temporary folder, and clears it away again."""

import json
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from jetfleet.agent.jobs import is_locked
from jetfleet.demo.board_image import USER, write_board
from jetfleet.demo.profiles import LAB
from jetfleet.demo.sample_models import write_samples
from jetfleet.errors import JetfleetError
from jetfleet.fleet.boards import add_board, describe_board
from jetfleet.fleet.lab import Lab
from jetfleet.fleet.login import Answers
from jetfleet.fleet.models import add_model
from jetfleet.fleet.parallel import for_each
from jetfleet.ssh.private_keys import key_from_text, new_private_key
from jetfleet.store.boards import Board
from jetfleet.store.store import Store

SIMULATED = (
    "Simulated lab: the SSH links and jetfleet are real; the boards, engines and timings are imitations."
)
_FIRST_SERIAL = 1420000000001
_STOP_WITHIN_S = 5


@dataclass(frozen=True)
class DemoSession:
    data_folder: Path
    _server_input: IO[str]

    def cut_links(self, seconds: float) -> None:
        """What a sleeping laptop does to its connections."""
        print(seconds, file=self._server_input, flush=True)


@contextmanager
def demo_session(board_count: int, build_seconds: float) -> Iterator[DemoSession]:
    with TemporaryDirectory(prefix="jetfleet-demo-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        boards = _write_boards(folder / "boards", board_count, build_seconds)
        key_file = folder / "demo_key"
        key_file.write_text(new_private_key())
        request = {"key": key_from_text(key_file.read_text()).get_base64(), "boards": list(boards.values())}
        command = [sys.executable, "-m", "jetfleet.demo.ssh_server"]
        # A session of its own keeps Ctrl-C from it: it ends when its input closes.
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, start_new_session=True
        ) as server:
            assert server.stdin and server.stdout
            try:
                print(json.dumps(request), file=server.stdin, flush=True)
                samples = write_samples(folder / "models")
                ports = dict(zip(boards, json.loads(server.stdout.readline()), strict=True))
                _fill_lab(folder / "data", ports, key_file, samples)
                yield DemoSession(folder / "data", server.stdin)
            finally:
                _stop_jobs(folder / "boards")


def _write_boards(folder: Path, count: int, build_seconds: float) -> dict[str, dict[str, str]]:
    numbers: Counter[str] = Counter()
    boards = {}
    for serial, profile in enumerate(islice(cycle(LAB), count), _FIRST_SERIAL):
        numbers[profile.name] += 1
        name = f"{profile.name}-{numbers[profile.name]}"
        boards[name] = write_board(folder / name, profile, str(serial), Path(sys.executable), build_seconds)
    return boards


def _fill_lab(data_folder: Path, ports: dict[str, int], key_file: Path, samples: dict[str, Path]) -> None:
    with Store(data_folder) as store, Lab(store) as lab:

        def add(name: str) -> Board:
            board = describe_board(f"{USER}@127.0.0.1:{ports[name]}", name, tags=["simulated"])
            return add_board(lab, board, Answers(key_file=key_file, trust_new=True))

        for outcome in for_each(ports, add):
            if isinstance(outcome, JetfleetError):
                raise outcome
        for name, path in samples.items():
            add_model(store, path, name, {})


def _stop_jobs(boards_folder: Path) -> None:
    """Jobs outlive their links, which is the point of them; these must not outlive the demo."""
    jobs = list(boards_folder.glob("*/home/*/.jetfleet/jobs/*"))
    for job in jobs:
        (job / "cancel").touch()
    deadline = time.monotonic() + _STOP_WITHIN_S
    while any(is_locked(str(job / "alive")) for job in jobs) and time.monotonic() < deadline:
        time.sleep(0.05)
