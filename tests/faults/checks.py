"""The invariants. They rest on the files, the processes and the stand-in's diary, not on the app's word."""

import contextlib
import ctypes
import hashlib
import json
import os
import re
import sqlite3
import struct
from collections import Counter

from tests.support.command_line import own_log, shows_fault
from tests.support.waiting import wait_until

_IN_MODIFY, _IN_MOVED_FROM, _IN_MOVED_TO, _IN_CREATE, _IN_DELETE = 0x2, 0x40, 0x80, 0x100, 0x200
_EVENT = struct.Struct("iIII")
_JOB_ID_LINE = 37
# A restart that tries a job's engine writes to that job's log, even if its build has ended by then.
_LATER_START = re.compile(rb"[\d.]+ # Starting the application again")


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def _builder_of(engine):
    return engine[: _JOB_ID_LINE - 1].decode()


def rows(rig, query):
    with contextlib.closing(sqlite3.connect(rig.data / "jetfleet.db", timeout=60)) as database:
        return database.execute(query).fetchall()


class Inspector:
    def __init__(self, rig):
        self._rig = rig
        self._checked_builds = set()
        # The files that the test itself has spoilt.
        self.damaged = set()
        # By device and inode: engines that it hit after their last check, on the way to their path.
        self.hit_too_late = set()
        # The jobs during which their board's TensorRT was upgraded.
        self.overtaken_jobs = set()
        # The hashes of the engines that it has spoilt. An undo puts back whatever it finds.
        self._spoilt_engines = set()
        self._watches = {board: self._watch(board.engines) for board in rig.boards}

    def note_damage(self, path):
        self.damaged.add(path)
        if path.suffix == ".engine":
            self._spoilt_engines.add(sha256(_read(path)))

    def _watch(self, folder):
        """The kernel reports every change, however short-lived."""
        libc = ctypes.CDLL(None)
        events = self._rig.cleanup.enter_context(open(libc.inotify_init1(os.O_NONBLOCK), "rb", 0))  # noqa: SIM115
        mask = _IN_MODIFY | _IN_MOVED_FROM | _IN_MOVED_TO | _IN_CREATE | _IN_DELETE
        assert libc.inotify_add_watch(events.fileno(), bytes(folder), mask) >= 0
        return events

    def _engine_events(self, board):
        while data := self._watches[board].read(1 << 16):
            while data:
                _, mask, _, length = _EVENT.unpack_from(data)
                name, data = data[_EVENT.size :][:length].rstrip(b"\0").decode(), data[_EVENT.size + length :]
                if not name.startswith("."):
                    yield name, mask

    def look_at_engines(self):
        for board in self._rig.boards:
            for name, mask in self._engine_events(board):
                is_engine = name.endswith(".engine")
                assert mask == _IN_MOVED_TO or (mask == _IN_MOVED_FROM and not is_engine), (
                    f"{name} on {board.name} was changed in place ({mask:#x})"
                )
                if is_engine and sha256(_read(board.engines / name)) not in self._spoilt_engines:
                    self._check_engine(board, board.engines / name)

    @contextlib.contextmanager
    def overlooking(self, board):
        self.look_at_engines()
        yield
        list(self._engine_events(board))

    def _check_engine(self, board, path):
        engine, where = path.read_bytes(), f"{path.name} on {board.name}"
        if (path.stat().st_dev, path.stat().st_ino) in self.hit_too_late:
            return
        assert any(sha256(engine) in each.diary("built") for each in self._rig.boards), (
            f"{where} is not whole"
        )
        assert sha256(engine) in board.diary("ran"), f"{where} has never run there"
        assert sha256(engine) in board.diary("answered"), f"{where} has never given the right answers there"
        assert _builder_of(engine) not in self.overtaken_jobs, f"{where} was built during an upgrade"
        added = [version.model for version in self._rig.versions[path.stem]]
        assert engine[_JOB_ID_LINE:] in added, f"{where} was built from a damaged model"

    def installed(self, board, name):
        """Returns the versions that have exactly the board's engine and companion files."""
        files = {path.name: path.read_bytes() for path in board.engines.glob(f"{name}.*")}
        model = files.pop(f"{name}.engine", b"")[_JOB_ID_LINE:]
        return [each for each in self._rig.versions[name] if (each.model, each.companions) == (model, files)]

    def check_board_is_whole(self, board):
        """Each model is at one version. The application runs with those files, and no version is bad."""
        files = {path.name: sha256(path.read_bytes()) for path in board.engines.iterdir()}
        assert all(name.partition(".")[0] in self._rig.versions for name in files), f"left over: {files}"
        for name in self._rig.versions:
            versions = self.installed(board, name)
            assert versions, f"{board.name} has a mixture of versions of {name}: {files}"
            assert not (board.has_application and versions[0].is_bad), f"{board.name} has a bad {name}"
        if board.has_application:
            assert board.loaded(), f"the application on {board.name} is down"
            assert board.loaded() == files, f"the application on {board.name} has loaded other files"

    def check_app(self, app):
        said = app.output.read_text()
        assert not shows_fault(said), f"{app.kind} crashed: {own_log()}"
        if not app.was_killed:
            assert not app.report["leaked"], f"{app.kind} leaked {app.report['leaked']}"
            assert app.report.get("connections", 0) <= 2 * len(self._rig.boards), f"{app.kind} leaked links"

    def check_at_rest(self, releases):
        rig = self._rig
        assert rows(rig, "PRAGMA integrity_check") == [("ok",)] and not rows(rig, "PRAGMA foreign_key_check")
        self.look_at_engines()
        for build in rows(
            rig, "SELECT id, board, state, recurs, detail, figures, model, model_version FROM builds"
        ):
            if build[0] not in self._checked_builds:
                self._checked_builds.add(build[0])
                self._check_build(*build)
        self.damaged.clear()
        self.hit_too_late.clear()
        for board in rig.boards:
            self._check_nothing_is_left(board)
            self.check_board_is_whole(board)
            for name in rig.versions:
                self._check_engine(board, board.engine(name))
                found, allowed = (
                    {each.number for each in versions}
                    for versions in (self.installed(board, name), releases.allowed(name, board))
                )
                assert found & allowed, f"{board.name} has {name} {found}, and not one of {allowed}"
                built_for = f"{_builder_of(board.engine(name).read_bytes())}@{board.host.profile.tensorrt}"
                assert any(built_for in each.diary("stack") for each in rig.boards), (
                    f"{name} is for another stack"
                )
            assert not board.diary("overlap"), f"two tools ran at once on {board.name}"
            for step in ("building", "loading"):
                assert max(Counter(board.diary(step)).values(), default=1) == 1, "a job ran twice"

    def _check_nothing_is_left(self, board):
        # Silent connections are still open, so their agents have to give up by themselves.
        with contextlib.suppress(AssertionError):
            wait_until(lambda: board.cable.is_idle and not board.other_processes())
        assert not board.other_processes(), f"processes are left on {board.name}: {board.other_processes()}"
        assert board.cable.is_idle, f"a connection to {board.name} is left"
        board.cable.drop_connections()

    def _check_build(self, build_id, board_name, state, recurs, detail, figures, model, number):
        assert state not in ("queued", "running"), f"{build_id} is left {state}"
        [board] = [each for each in self._rig.boards if each.name == board_name]
        assert state != "failed" or recurs == "never" or build_id in board.diary("wrong"), (
            f"{build_id} is held against its model: {detail}"
        )
        if state == "ready":
            is_bad = any(each.number == number and each.is_bad for each in self._rig.versions[model])
            assert not (is_bad and board.has_application), f"{build_id} is ready with bad {model} {number}"
            assert json.loads(figures)["comparison"] == "agrees", f"{build_id} is ready and was not compared"
            assert build_id not in {*board.diary("wrong"), *self.overtaken_jobs}, (
                f"{build_id} must not be ready"
            )
        for name in ("log", "telemetry"):
            mirror, original = (
                self._rig.data / "builds" / build_id / name,
                board.own / "jobs" / build_id / name,
            )
            # Only a job that has ended by itself leaves a hash, by which a damaged mirror is known.
            if (
                original.exists()
                and original not in self.damaged
                and (state == "ready" or mirror not in self.damaged)
            ):
                whole_lines, copy = b"".join(original.read_bytes().rpartition(b"\n")[:2]), _read(mirror)
                rest = whole_lines[len(copy) :]
                assert whole_lines.startswith(copy) and (not rest or _LATER_START.match(rest)), (
                    f"the {name} of {build_id} is not the board's, which ends with {rest[-500:]}"
                )
        if state == "ready":
            log = _read(self._rig.data / "builds" / build_id / "log")
            ticks = [(int(tick), int(count)) for tick, count in re.findall(rb"tick (\d+) of (\d+)\n", log)]
            counts = (30, 10) if build_id in board.diary("building") else (10,)
            assert ticks == [(tick, count) for count in counts for tick in range(count)], (
                f"{build_id} lost lines"
            )


def _read(path):
    return path.read_bytes() if path.exists() else b""
