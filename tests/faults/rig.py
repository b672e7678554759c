"""The small lab that takes the faults: a desktop and two twins, each with disks that can fill up."""

import contextlib
import json
import os
import subprocess
import uuid
from pathlib import Path

import numpy as np
from onnx.reference import ReferenceEvaluator

from jetfleet.fleet.lab import Lab
from jetfleet.models.inputs.tensors import seeded_feed
from jetfleet.store.store import Store
from tests.faults.versions import Version
from tests.support.bench import Bench
from tests.support.cable import Cable
from tests.support.sshd import IS_ROOT, SshBoard

# The larger one's engine takes several chunks, and the second connection.
WIDTHS = {"small": 8, "large": 180}
_TEGRASTATS = """#!/bin/bash
exec 8<> "$JETFLEET_ROOT/never-written"
while echo "RAM 1000/3964MB (lfb 9x4MB) CPU [9%@1420] GR3D_FREQ 50% GPU@40C"; do read -rt 0.1 -u 8; done
"""
_APPLICATION = "application/application.sh"
_SET_UP = {
    **{f"{name}_command": f'"$JETFLEET_ROOT/{_APPLICATION}" {name}' for name in ("stop", "start", "health")},
    "health_timeout_s": 20,
    "health_watch_s": 20,
}


def _exported(outputs):
    return json.dumps([{"name": name, "values": values.ravel().tolist()} for name, values in outputs.items()])


def _is_application(command):
    return command.endswith(f"{_APPLICATION}\0run\0")


class Board:
    def __init__(self, name, rig, has_engine_disk, has_application):
        self.name, self.host, self.has_application = name, SshBoard(rig.workshop), has_application
        host = self.host
        rig.cleanup.callback(host.power_off)
        self.cable = rig.cleanup.enter_context(contextlib.closing(Cable(host.port)))
        self.disks = rig.mount(host.root / "disk") + (rig.mount(host.root / "ssd") if has_engine_disk else [])
        self.own, self.engines = (
            host.root / "disk/own",
            host.root / ("ssd" if has_engine_disk else "disk") / "app",
        )
        for folder, link in ((self.own, ".jetfleet"), (self.engines, "jetfleet/engines")):
            folder.mkdir(parents=True)
            (host.home / link).parent.mkdir(exist_ok=True)
            (host.home / link).symlink_to(folder)
        os.mkfifo(host.root / "never-written")
        host.write(host.trtexec, Path(__file__).with_name("trtexec.sh").read_text())
        host.write("usr/bin/tegrastats", _TEGRASTATS)
        host.write(_APPLICATION, Path(__file__).with_name("application.sh").read_text()).chmod(0o755)
        os.mkfifo(host.root / "application/messages")
        host.write("diary", "")
        host.write("answers/wrong", _exported({"scores": np.arange(8.0)}))
        self.set("outputs", "right")
        self.set("tensorrt", host.profile.tensorrt)
        self.boot()

    def set(self, name, text):
        """Changes a file that the stand-in reads, in one step."""
        self.host.write("setting", text).replace(self.host.root / name)

    def upgrade(self):
        release, _, build = self.host.profile.tensorrt.rpartition(".")
        self.host.upgrade_tensorrt(f"{release}.{int(build) + 1}")
        self.set("tensorrt", self.host.profile.tensorrt)

    def boot(self):
        self.host.write("proc/sys/kernel/random/boot_id", str(uuid.uuid4()))

    def switch_on(self):
        """The application starts with the board, and loads whatever is installed."""
        if self.has_application:
            silent = {"capture_output": False, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            self.host.run(self.host.root / _APPLICATION, "boot", **silent)
        self.host.start()

    def loaded(self):
        """The hash of each file that the application has loaded, by name. None if it does not run."""
        if not any(map(_is_application, self.host.processes().values())):
            return None
        lines = map(str.split, self.host.read("application/loaded").splitlines())
        return {Path(path).name: sha256 for sha256, path in lines}

    def other_processes(self):
        return [each for each in self.host.processes().values() if not _is_application(each)]

    def diary(self, kind):
        lines = map(str.split, self.host.read("diary").splitlines())
        return [subject for noted, subject in lines if noted == kind]

    def engine(self, model):
        return self.engines / f"{model}.engine"


class Rig:
    def __init__(self, workshop, onnx_file, cleanup, applications):
        self.workshop, self.cleanup, self._onnx_file = workshop, cleanup, onnx_file
        self.data = Path(os.environ["JETFLEET_HOME"])
        self.disks = self.mount(self.data)
        self.boards = [Board(f"n{number}", self, bool(number), number < applications) for number in range(2)]
        # Each model's file as it was added last, and all its versions.
        self.current, self.versions = {}, {name: [] for name in WIDTHS}
        for name in WIDTHS:
            self.add_version(name, 1, {f"{name}.labels": b"good\n"})
        with self.bench() as bench:
            bench.fleet([board.cable for board in self.boards])
            for name in WIDTHS:
                bench.api.assign(name, [board.name for board in self.boards])
            for board in self.boards[:applications]:
                bench.set_up(board.name, **_SET_UP)

    def mount(self, folder):
        """An empty list without the right to mount; then no disk is filled."""
        folder.mkdir(parents=True)
        if (
            not IS_ROOT
            or subprocess.run(["mount", "-t", "tmpfs", "-o", "size=96m", "tmpfs", folder]).returncode
        ):
            return []
        self.cleanup.callback(subprocess.run, ["umount", "--lazy", folder], check=True)
        return [folder]

    def add_version(self, name, seed, companions, canary_on=None):
        """Without a seed, the version has the model file of the last one."""
        if seed is not None:
            self.current[name] = self._onnx_file(
                f"{name}.onnx", seed=seed, width=WIDTHS[name], input_shape=(1, 3, 8, 8)
            )
        paths = [self.current[name].with_name(each) for each in companions]
        for path in paths:
            path.write_bytes(companions[path.name])
        with self.bench() as bench:
            only = [canary_on.name] if canary_on else None
            bench.api.add_model(self.current[name], name=name, companions=paths, only=only)
            model = max(bench.store.models.versions(name), key=lambda each: each.number)
        self._write_answers(name, model)
        self.versions[name].append(Version(model.number, self.current[name].read_bytes(), companions))
        return self.versions[name][-1]

    def _write_answers(self, name, model):
        session = ReferenceEvaluator(str(self.current[name]))
        answer = _exported({"scores": session.run(None, seeded_feed(model))[0]})
        for board in self.boards:
            board.host.write(f"answers/{model.files[0].sha256}", answer)

    @contextlib.contextmanager
    def bench(self):
        with Store() as store, Lab(store) as lab:
            yield Bench(lab, self.workshop.key, self._onnx_file)
