"""A small real application for a simulated board, and the set-up that stops, starts and checks it."""

import hashlib
import os
from pathlib import Path

# It loads the engine and its labels, says what it has loaded, and then runs. It dies as a real one would: at
# once if the engine is not among those that it can load, and a moment later if the labels say "flaky".
_PROGRAM = """\
import hashlib, os, sys, time
folder, engine = sys.argv[1:]
labels = os.path.join(os.path.dirname(engine), "labels.txt")
text = open(labels).read() if os.path.exists(labels) else ""
sha256 = hashlib.sha256(open(engine, "rb").read()).hexdigest()
print("Loading " + engine, flush=True)
loadable = os.path.join(folder, "loadable")
if "crash" in text or (os.path.exists(loadable) and sha256 not in open(loadable).read()):
    print("[TRT] [E] 1: [defaultAllocator.cpp::allocate::20] Error Code 1: Cuda Runtime (out of memory)")
    sys.exit(1)
with open(os.path.join(folder, "running.new"), "w") as file:
    file.write("{} {} {}".format(os.getpid(), sha256, text))
os.rename(file.name, os.path.join(folder, "running"))
time.sleep(0.6 if "flaky" in text else 600)
sys.exit("The camera has stopped sending frames.")
"""


class CameraApp:
    def __init__(self, host, engine=None):
        self.host, self.engine = host, engine or host.engine("net")
        self.folder = host.write("app/camera.py", _PROGRAM).parent
        self.command = f"{host.workshop.python} {self.folder}/camera.py {self.folder} {self.engine}"
        pid = f"$(cut -d' ' -f1 {self.folder}/running)"
        self.setup = {
            "stop_command": f"kill {pid}; rm -f {self.folder}/running; echo stop >> {self.folder}/diary",
            "start_command": f"echo start >> {self.folder}/diary; setsid {self.command} &",
            "health_command": f"grep -q camera /proc/{pid}/cmdline",
            "health_timeout_s": 2,
            "health_watch_s": 0,
        }

    def loads_only_this_engine(self):
        self.host.write("app/loadable", _hash(self.engine))

    def loads_any_engine(self):
        (self.folder / "loadable").unlink()

    @property
    def loaded(self):
        """The hash of the engine and the labels that the application has loaded, or None before that."""
        path = self.folder / "running"
        return tuple(path.read_text().split(" ", 2)[1:]) if path.exists() else None

    @property
    def runs_what_is_installed(self):
        labels = self.engine.with_name("labels.txt")
        return self.loaded == (_hash(self.engine), labels.read_text() if labels.exists() else "")

    @property
    def is_alive(self):
        path = self.folder / "running"
        return path.exists() and os.path.exists(f"/proc/{path.read_text().split()[0]}/cwd")

    @property
    def diary(self):
        path = self.folder / "diary"
        return path.read_text().split() if path.exists() else []


def _hash(path: Path):
    return hashlib.sha256(path.read_bytes()).hexdigest()
