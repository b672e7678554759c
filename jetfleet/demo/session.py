"""Creates a simulated lab in a temporary folder, and deletes it afterwards."""

import json
import secrets
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, ClassVar

import keyring

from jetfleet.api.consent import Login
from jetfleet.api.lab_api import LabApi, open_lab
from jetfleet.builders.build_record import Build
from jetfleet.demo.board_image import USER, write_plugin_library
from jetfleet.demo.history import Report, add_history
from jetfleet.demo.keyring_in_memory import KeyringInMemory
from jetfleet.demo.profiles import LAB, NANO, reflashed
from jetfleet.demo.sample_models import (
    MODEL_OF_APPLICATION,
    MODEL_WITH_PLUGIN,
    PLUGIN,
    write_crashing_classifier,
    write_labels,
    write_samples,
)
from jetfleet.demo.simulated_board import SimulatedBoard
from jetfleet.fleet.lab import Lab
from jetfleet.fleet.parallel import partition_results

_FIRST_SERIAL = 1420000000001
_ASSIGNED = ("classifier", "detector")
_ANOTHER_GPU = 75
# The Nanos run the application, because they are twins: one tries a new version before the other gets it.
_CAMERA_TAG = "camera"
# Older boards take longer to build.
_SLOWNESS = {"nano": 1.5, "orin": 0.8}


@dataclass(frozen=True)
class DemoSession:
    """Controls the simulated boards of a running demo."""

    label: ClassVar[str] = (
        "Simulated lab: jetfleet and its SSH connections are real. The boards, engines and timings are not."
    )

    data_folder: Path
    _boards: dict[str, SimulatedBoard]
    _server_input: IO[str]

    @property
    def board_names(self) -> list[str]:
        return list(self._boards)

    @property
    def boards_folder(self) -> Path:
        """The folder that has the root folder of each board."""
        return self.data_folder.with_name("boards")

    @property
    def boards_with_application(self) -> list[str]:
        return [*filter(_has_application, self._boards)]

    def add_history(self, lab: Lab, report: Report) -> None:
        """Gives the lab a past, and leaves work for a rebuild. Only one board of each profile gets builds."""
        boards = dict(islice(self._boards.items(), len(LAB)))
        add_history(LabApi.around(lab), boards, self.data_folder.with_name("models"), report)

    def cut_links(self, seconds: float) -> None:
        """Interrupts all SSH connections for some seconds, as happens when a laptop sleeps."""
        print("cut", seconds, file=self._server_input, flush=True)

    def reflash(self, name: str, other_jetpack: bool) -> None:
        """Simulates a reflash, with a new host key, an empty home folder and the default power mode."""
        board = self._boards[name]
        print("rekey", self.board_names.index(name), file=self._server_input, flush=True)
        board.switch_off()
        shutil.rmtree(board.root, ignore_errors=True)
        board.flash(reflashed(board.profile, other_jetpack))

    def replay_misleading_failure(self, lab: Lab, name: str) -> list[Build]:
        """Gives a board a plugin library for another GPU, and builds a model that uses it."""
        tensorrt = (
            lab.link(lab.store.boards.named(name).id).scan().stack.packages["tensorrt"].partition("-")[0]
        )
        write_plugin_library(self._boards[name].root, tensorrt, _ANOTHER_GPU, PLUGIN)
        api = LabApi.around(lab)
        return api.queue_builds(MODEL_WITH_PLUGIN, api.scan(name)).internal

    def add_crashing_version(self, lab: Lab) -> str:
        """Adds a version that passes its tests and crashes the application. Returns the model's name."""
        seed = 100 + len(lab.store.models.versions(MODEL_OF_APPLICATION))
        path, companions = write_crashing_classifier(self.data_folder.with_name("models"), seed)
        api = LabApi.around(lab)
        # A board can only go back if it has had a version that works.
        api.sync(self.boards_with_application, models=[MODEL_OF_APPLICATION])
        api.add_model(path, name=MODEL_OF_APPLICATION, companions=companions, only=[f"@{_CAMERA_TAG}"])
        return MODEL_OF_APPLICATION


@contextmanager
def demo_session(
    board_count: int, build_seconds: float, detector_precision: str = "fp16"
) -> Iterator[DemoSession]:
    """Starts the simulated boards, and fills a temporary lab with them and with sample models."""
    keyring.set_keyring(KeyringInMemory())
    # The boards run commands as this user, so other users of this computer must not be able to log in.
    password = secrets.token_urlsafe(16)
    with TemporaryDirectory(prefix="jetfleet-demo-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        boards = _name_boards(folder / "boards", board_count, build_seconds, password)
        request = {"password": password, "boards": [board.flash(board.profile) for board in boards.values()]}
        command = [sys.executable, "-P", "-m", "jetfleet.demo.ssh_server"]
        # In its own session, the server does not receive Ctrl-C. It exits when its input closes.
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, start_new_session=True
        ) as server:
            assert server.stdin and server.stdout
            try:
                print(json.dumps(request), file=server.stdin, flush=True)
                samples = write_samples(folder / "models")
                ports = dict(zip(boards, json.loads(server.stdout.readline()), strict=True))
                _fill_lab(folder / "data", ports, password, samples, detector_precision)
                yield DemoSession(folder / "data", boards, server.stdin)
            finally:
                for board in boards.values():
                    board.switch_off()
                # A worker thread that is stopping may open the database once more. Under the old name, that
                # would create files while the folder is being deleted.
                if (folder / "data").exists():
                    (folder / "data").rename(folder / "closed")


def window_demo_session(board_count: int) -> AbstractContextManager[DemoSession]:
    """Starts a lab whose builds are slow enough to watch. Its history begins with a detector in FP32."""
    return demo_session(board_count, build_seconds=30, detector_precision="fp32")


def _name_boards(folder: Path, count: int, build_seconds: float, password: str) -> dict[str, SimulatedBoard]:
    numbers: Counter[str] = Counter()
    boards = {}
    for serial, profile in enumerate(islice(cycle(LAB), count), _FIRST_SERIAL):
        numbers[profile.name] += 1
        name = f"{profile.name}-{numbers[profile.name]}"
        seconds = build_seconds * _SLOWNESS.get(profile.name, 1)
        boards[name] = SimulatedBoard(folder / name, profile, str(serial), seconds, password)
    return boards


def _has_application(board_name: str) -> bool:
    return board_name.startswith(NANO.name)


def _fill_lab(
    data_folder: Path, ports: dict[str, int], password: str, samples: dict[str, Path], detector_precision: str
) -> None:
    with open_lab(data_folder) as lab:

        def add(name: str) -> None:
            address = f"{USER}@127.0.0.1:{ports[name]}"
            tags = ["simulated", *[_CAMERA_TAG] * _has_application(name)]
            lab.add_board(address, name=name, tags=tags, login=Login(password=password, trust=True))

        _, failures = partition_results(list(ports), add)
        if failures:
            raise failures[0][1]
        for name, path in samples.items():
            precision = detector_precision if name == "detector" else "fp16"
            labels = [write_labels(path.parent)] if name == MODEL_OF_APPLICATION else None
            lab.add_model(path, name=name, precision=precision, companions=labels)
        for name in _ASSIGNED:
            lab.assign(name, ["@simulated"])
        if "orin-1" in ports:
            lab.assign("classifier", ["orin-1"], batch=4)
        lab.set_up(
            [f"@{_CAMERA_TAG}"],
            stop_command="camera-app stop",
            start_command="camera-app start",
            health_command="camera-app status",
            health_timeout_s=3,
            health_watch_s=0,
        )
