"""Interrupts an install and an undo at every step. The agent's functions are called directly."""

import contextlib
import hashlib
import itertools
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from jetfleet.agent.disk import OWN_FOLDER_VARIABLE, read_json, write_json
from jetfleet.agent.engines.records import read_record
from jetfleet.agent.engines.writers import Writer
from jetfleet.agent.rejections import read_rejections
from jetfleet.agent.runner import finalize as finalize_module
from jetfleet.agent.runner.application_restart import ApplicationRestart, finish_installs
from jetfleet.agent.runner.finalize import finalize
from tests.faults.steps import interrupt

ENGINE = "net.engine"
BY_HAND = {ENGINE: "the user's engine", "labels": "the user's labels", "zones": "the user's zones"}
BY_HAND["mask"] = "the user's mask"
# The second version changes a file, adds one, replaces one of the user's, gives one back and drops one.
VERSIONS = {
    "good": {ENGINE: "engine 1", "labels": "cat", "zones": "door", "config": "fast", "same": "same"},
    "bad": {ENGINE: "engine 2", "labels": "crash", "mask": "round", "parser": "code", "same": "same"},
    "next": {ENGINE: "engine 3", "labels": "dog"},
}
CRASH = {"command": "start", "status": 1, "output": ""}
# Without an earlier version, the board has only the user's files.
every_case = pytest.mark.parametrize(
    ("before", "how"), [(None, "kill"), ("good", "kill"), ("good", "power"), ("good", "full disk")]
)

pytestmark = pytest.mark.full


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


def files_of(version):
    return BY_HAND | VERSIONS.get(version, {})


class Application:
    """Takes the place of a job's pause. It does not start with the labels of the bad version."""

    commands = ()

    def __init__(self, board, meanwhile):
        self._board, self._meanwhile = board, meanwhile

    def start(self, again=""):
        has_crashed = self._board.files()["labels"] == "crash"
        if not again:
            self._meanwhile()
        return CRASH if has_crashed else None

    def stop(self, again=""):
        return None

    def printed(self):
        return ""


class Board:
    def __init__(self, root):
        self.root, self.folder, self.own = root, root / "app", root / "own"

    def reset(self, version):
        """Gives the board the user's files, and then installs the version, if any."""
        for folder in (self.folder, self.own):
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
        for name, text in BY_HAND.items():
            (self.folder / name).write_text(text)
        if version:
            self.build(version)
            self.install(version)
            assert self.restart() is None

    def build(self, version):
        """Leaves a finished job, whose id is the version's name."""
        folder, files = self.own / "jobs" / version, VERSIONS[version]
        folder.mkdir(parents=True)
        for name, text in files.items():
            (folder / name).write_text(text)
        beside = {name: {"source": str(folder / name), "sha256": sha256(files[name])} for name in files}
        del beside[ENGINE]
        job = dict.fromkeys(["key", "companions_key"], version) | dict.fromkeys(
            ["lab", "owner", "serial"], "a"
        )
        job |= {"engine_path": str(self.folder / ENGINE), "product": ENGINE, "inputs": {}, "take_over": False}
        job |= {"sequence": [*VERSIONS].index(version) + 1, "libraries": beside, "companions": [*beside]}
        job["rejects_if_unhealthy"] = [{"id": version, "is_lifted": False, "created_at": 0}]
        write_json(str(folder / "job.json"), job)
        write_json(str(folder / "result.json"), {"product": {"sha256": sha256(files[ENGINE])}})

    def install(self, version, **more):
        return finalize(version, {"state": "ready"}, has_application=True, **more)

    def restart(self, meanwhile=lambda: None):
        """Does what a job's runner does after its steps. Returns why the application is down, if it is."""
        pause = {"subject": "the application", "waiting": {}}
        restart = ApplicationRestart("restart", {"lab": "a", "writer": None}, pause, lambda *_: None)
        restart.pause = Application(self, meanwhile)
        restart.claim_installs()
        return restart.start(None)

    def files(self):
        return {path.name: path.read_text() for path in self.folder.glob("[!.]*")}

    def undone(self, version):
        return read_json(str(self.own / "jobs" / version / "undone.json"))

    def has_kept(self, text):
        paths = [*self.folder.glob("[!.]*"), *self.own.glob(f"engines/*/{sha256(text)}*")]
        return any(path.read_text() == text for path in paths)

    def check(self, *versions):
        """The files and the record are those of one of these versions, and none of the user's is lost."""
        version = read_record(str(self.folder / ENGINE)).get("job")
        assert version in versions and self.files() == files_of(version)
        assert all(map(self.has_kept, BY_HAND.values()))

    def check_is_tidy(self):
        assert not [*self.folder.glob(".*"), *self.own.glob("engines/*/*.new")]


@pytest.fixture
def board(monkeypatch):
    # On a real disk, the thousands of renames and fsyncs would take most of the time.
    with TemporaryDirectory(dir="/dev/shm") as folder:
        monkeypatch.setenv(OWN_FOLDER_VARIABLE, f"{folder}/own")
        yield Board(Path(folder))


def each_step(prepare, function, how):
    """Yields after each interruption."""
    for step in itertools.count():
        prepare()
        if not interrupt(function, step, how):
            break
        print("Interrupted at step", step)
        yield
    assert step > 20


@every_case
def test_an_interrupted_install_is_all_or_none_and_can_be_finished_and_undone(board, before, how):
    def prepare():
        board.reset(before)
        board.build("bad")

    for _ in each_step(prepare, lambda: board.install("bad"), how):
        finish_installs(Writer())
        board.check(before, "bad")
        assert board.install("bad")["state"] == "ready"
        board.check("bad")
        board.check_is_tidy()
        assert board.restart() is None
        board.check(before)


@every_case
def test_an_interrupted_undo_is_all_or_none_and_the_next_restart_finishes_it(board, before, how):
    def prepare():
        board.reset(before)
        board.build("bad")
        board.install("bad")

    for _ in each_step(prepare, board.restart, how):
        finish_installs(Writer())
        board.check(before, "bad")
        assert board.restart() is None
        board.check(before)
        board.check_is_tidy()
        assert [each["id"] for each in read_rejections("a")] == ["bad"]
        assert board.undone("bad")["error"] is None


def test_an_interrupted_install_over_an_untried_version_keeps_the_way_back(board):
    def prepare():
        board.reset("good")
        for version in ("bad", "next"):
            board.build(version)
        board.install("bad")

    for _ in each_step(prepare, lambda: board.install("next"), "kill"):
        assert board.restart() is None
        board.check("good", "next")


def test_an_undo_keeps_a_file_that_someone_has_edited_since_the_install(board):
    board.reset("good")
    board.build("bad")
    board.install("bad")
    for name in ("mask", "parser"):
        (board.folder / name).write_text(f"an edited {name}")
    assert board.restart() is None
    board.check("good")
    assert board.has_kept("an edited mask") and board.has_kept("an edited parser")


def test_a_bad_version_is_reported_although_a_later_install_has_replaced_it(board):
    board.reset("good")
    for version in ("bad", "next"):
        board.build(version)
    board.install("bad")
    assert board.restart(meanwhile=lambda: board.install("next")) == CRASH
    assert board.restart() is None
    board.check("next")
    assert board.undone("bad")["failure"] == CRASH and not board.undone("next")


def test_a_repeated_late_install_gets_a_restart_job_of_its_own(board, monkeypatch):
    def start_job(job_id, *_):
        (board.own / "jobs" / job_id).mkdir()
        (board.own / "jobs" / job_id / "log").touch()

    monkeypatch.setattr(finalize_module, "start_job", start_job)
    board.reset("good")
    board.build("bad")
    # The agent was killed after it had started this one, which then found nothing to do.
    start_job("restart-bad-1")
    board.install("bad", restart={"pauses": []})
    assert len([*board.own.glob("jobs/restart-*")]) == 2


@pytest.fixture
def fill_disk(board):
    """Puts the board on a small disk. Returns a function that fills it, but for some pages."""
    mounting = ["mount", "-t", "tmpfs", "-o", "size=1m", "tmpfs", board.root]
    if subprocess.run(mounting, capture_output=True).returncode:
        pytest.skip("there is no right to mount")

    def fill(free_pages=0):
        with (board.root / "filler").open("wb", buffering=0) as file:
            with contextlib.suppress(OSError):
                while True:
                    file.write(bytes(4096))
            file.truncate(file.tell() - 4096 * free_pages)
        return Path(file.name)

    yield fill
    subprocess.run(["umount", "--lazy", board.root], check=True)


@pytest.mark.parametrize("before", [None, "good"])
def test_whatever_room_an_install_finds_it_is_undone_on_a_disk_that_is_really_full(board, fill_disk, before):
    installed = []
    room = range(0, 48, 2)
    for free_pages in room:
        board.reset(before)
        board.build("bad")
        filler = fill_disk(free_pages)
        with contextlib.suppress(OSError):
            installed.append(board.install("bad"))
        board.check(before, "bad")
        board.check_is_tidy()
        was_installed = board.files() == files_of("bad")
        # An application in a crash loop can fill a disk with its log.
        assert board.restart(meanwhile=fill_disk) is None
        board.check(before)
        assert not was_installed or (board.undone("bad") and read_rejections("a"))
        filler.unlink()
    assert 0 < len(installed) < len(room)
