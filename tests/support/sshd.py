"""Simulated boards behind a real OpenSSH server on loopback, with Python 3.6 as their python3.

sshd runs without privileges (as `nobody` when the tests are root), so file permissions are real.
nss_wrapper gives it an account with a password, and does not change the machine's own accounts.
"""

import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from dataclasses import replace
from itertools import count
from pathlib import Path

from jetfleet.demo.board_image import USER, write_board
from jetfleet.demo.profiles import NANO
from tests.support.board_pythons import TOOLS, BoardPythons, requests_sent
from tests.support.imitated_tensorrt import install_tensorrt
from tests.support.waiting import wait_until

PASSWORD = "pä$$ 'word' 9"
IS_ROOT = os.geteuid() == 0
_UID, _GID = (65534, 65534) if IS_ROOT else (os.getuid(), os.getgid())
AS_BOARD_USER = {"user": _UID, "group": _GID, "extra_groups": []} if IS_ROOT else {}
_serials = count(1421000000001)


def make_key(path, kind="ed25519", passphrase="", *options):
    path.parent.mkdir(parents=True, exist_ok=True)
    subprocess.run(["ssh-keygen", "-q", "-t", kind, "-N", passphrase, "-f", path, *options], check=True)
    return path


def public_key(path):
    return " ".join(Path(f"{path}.pub").read_text().split()[:2])


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Workshop:
    """A folder that the boards' user can read, with the programs that all boards share."""

    def __init__(self):
        assert (TOOLS / "python3.6").is_dir(), "run scripts/test once: it installs sshd and Python 3.6"
        self.folder = Path(tempfile.mkdtemp(prefix="jetfleet-test-"))
        self.folder.chmod(0o755)
        unused = shutil.ignore_patterns("site-packages", "include", "share", "*.a", "test", "idlelib")
        for name in ("python3.6", "openssh"):
            shutil.copytree(TOOLS / name, self.folder / name, symlinks=True, ignore=unused)
        self.python = self.folder / "python3.6/bin/python3.6"
        self.pythons = BoardPythons(self.folder)
        self.key = make_key(self.folder / "user_key")
        hashing = ["openssl", "passwd", "-6", "-stdin"]
        self.password_hash = subprocess.check_output(hashing, input=PASSWORD.encode()).decode().strip()

    def close(self):
        shutil.rmtree(self.folder)


class SshBoard:
    def __init__(
        self,
        workshop,
        profile=NANO,
        build_seconds=0.3,
        settings=(),
        authorized=True,
        ip="127.0.0.1",
        groups=(),
        **changes,
    ):
        self.workshop = workshop
        self.ip = ip
        self._groups = list(groups)
        # An open file, once `give_real_sudo` has given the board a mount namespace of its own.
        self.mount_namespace = None
        self.root = Path(tempfile.mkdtemp(prefix="board-", dir=workshop.folder))
        self.home = self.root / "home" / USER
        self.serial = str(next(_serials))
        self.port = free_port()
        self.settings = list(settings)
        self.trtexec = self.root / "usr/src/tensorrt/bin/trtexec"
        # Unless a test says otherwise, the board has this computer's CPU, so that real libraries load.
        self.profile, self._build_seconds = (
            replace(profile, **{"architecture": "all", **changes}),
            build_seconds,
        )
        self._flash(self.profile, USER)
        if authorized:
            self.authorize(workshop.key)
        self._process = None
        self.start()

    def _flash(self, profile, user):
        self._root_folders = []
        python, password_hash = self.workshop.python, self.workshop.password_hash
        self.environment = write_board(
            self.root,
            profile,
            self.serial,
            python,
            self._build_seconds,
            PASSWORD,
            self.workshop.pythons.evaluator,
        )
        self.write("etc/passwd", f"{user}:x:{_UID}:{_GID}::{self.home}:/bin/bash\n")
        self.write("etc/shadow", f"{user}:{password_hash}:19000:0:99999:7:::\n")
        self.write("etc/group", f"{user}:x:{_GID}:\n")
        self.host_keys = [make_key(self.root / f"etc/host_{kind}", kind) for kind in ("ed25519", "ecdsa")]

    def reflash(self, user=USER, **changes):
        """Gives the board new host keys and an empty home folder. Its serial number and address stay."""
        self.power_off()
        shutil.rmtree(self.root)
        self._flash(replace(self.profile, **changes), user)
        self.start()

    def swap_addresses(self, other):
        for host in (self, other):
            host.power_off()
        self.port, other.port = other.port, self.port
        for host in (self, other):
            host.start()

    def read(self, name):
        return (self.root / name).read_text()

    @property
    def fingerprint_line(self):
        """The line that the board's console prints for its host key."""
        return subprocess.check_output(["ssh-keygen", "-lf", f"{self.host_keys[0]}.pub"], text=True).strip()

    def logins_tried(self):
        return {"Accepted", "Failed", "Postponed"} & set(self.server_log.split())

    @property
    def address(self):
        return f"{USER}@{self.ip}:{self.port}"

    @property
    def server_log(self):
        return (self.root / "sshd.log").read_text()

    def engine(self, name):
        return self.home / "jetfleet/engines" / f"{name}.engine"

    def job(self, build_id):
        return self.home / ".jetfleet/jobs" / build_id

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        self.give_to_user()
        return path

    def give_to_user(self):
        if self._root_folders:
            skip = [word for folder in self._root_folders for word in ("-samefile", folder, "-prune", "-o")]
            subprocess.run(["find", self.root, *skip, "-exec", "chown", "-hf", f"{_UID}:{_GID}", "{}", "+"])
        elif IS_ROOT:
            subprocess.run(["chown", "-hRf", f"{_UID}:{_GID}", self.root])

    def root_folder(self, name):
        """Makes a folder that only root can write. `give_to_user` leaves it and its contents alone."""
        folder = self.root / name
        folder.mkdir(parents=True, exist_ok=True)
        os.chown(folder, 0, 0)
        folder.chmod(0o755)
        self._root_folders.append(folder)
        self.give_to_user()
        return folder

    def authorize(self, key):
        self.write(f"home/{USER}/.ssh/authorized_keys", public_key(key))

    def simulate(self, **settings):
        path = self.root / "etc/simulation.json"
        path.write_text(json.dumps(json.loads(path.read_text()) | settings))

    def install_python(self, *packages):
        """Makes ~/jetfleet/tools/python3 a Python 3.11 that has these real packages and no others.

        They are "tensorrt" (TensorRT-RTX, which brings no NumPy), "tvm", "dlr", "numpy" and "onnxruntime".
        """
        python = self.workshop.pythons.make_environment(self.root / "opt/python", packages)
        wrapper = self.write(self.home / "jetfleet/tools/python3", f'#!/bin/sh\nexec {python} "$@"\n')
        wrapper.chmod(0o755)
        return wrapper

    def install_imitated_tensorrt(self):
        """Lets the board's python3 import the imitated `tensorrt` module, until the board is reflashed."""
        install_tensorrt(self.root, self.workshop.python)
        self.give_to_user()

    def requests_sent(self):
        """Returns the calls that DLR would have made to AWS, one line each."""
        return requests_sent(self.root / "opt/python")

    def run(self, *command, **options):
        """Runs a program as the board's user, without going through sshd."""
        defaults = {"env": self.environment, "cwd": self.home, "capture_output": True, "text": True}
        options = defaults | options
        return subprocess.run(**self._as_user(command, options["cwd"]), **options)

    def in_namespace(self, *command):
        """Returns a command line that runs `command` in the board's own mount namespace."""
        return ["nsenter", f"--mount=/proc/{os.getpid()}/fd/{self.mount_namespace.fileno()}", *command]

    def _as_user(self, command, folder, groups=()):
        """Returns the arguments for `subprocess` that run a command as the board's user."""
        if not self.mount_namespace:
            return {"args": command, **AS_BOARD_USER, **({"extra_groups": groups} if IS_ROOT else {})}
        membership = f"--groups={','.join(map(str, groups))}" if groups else "--clear-groups"
        user = ["setpriv", f"--reuid={_UID}", f"--regid={_GID}", membership]
        return {"args": self.in_namespace(*user, "env", f"--chdir={folder}", *command)}

    def wrap_trtexec(self, script):
        """Makes trtexec run these shell lines first. Unless they exit, the imitation (`$real`) runs next."""
        real = self.trtexec.with_name("imitation")
        if not real.exists():
            self.trtexec.rename(real)
        self.write(self.trtexec, f'#!/bin/bash\nreal={real}\n{script}\nexec $real "$@"\n').chmod(0o755)

    def upgrade_tensorrt(self, version):
        """Changes the installed packages and the imitated tools, as apt would, and nothing else."""
        status = self.root / "var/lib/dpkg/status"
        self.write("status.new", status.read_text().replace(self.profile.tensorrt, version)).replace(status)
        self.simulate(tensorrt=version)
        self.profile = replace(self.profile, tensorrt=version)

    def hold_builds(self):
        """Makes builds wait and print numbered lines, until the test deletes the returned file."""
        gate = self.write("gate", "")
        self.wrap_trtexec(f'n=0; while [ -e {gate} ]; do echo "[I] tick $((n++))"; sleep 0.05; done')
        return gate

    def start(self):
        # The OpenSSH of JetPack 4 has no SetEnv setting, so the variables go into a file.
        variables = "".join(f"{name}={value}\n" for name, value in self.environment.items())
        self.write(self.home / ".ssh/environment", variables)
        openssh = self.workshop.folder / "openssh"
        # From 9.8 on, sshd is several programs.
        helpers = {"SshdSessionPath": "sshd-session", "SshdAuthPath": "sshd-auth"}
        settings = [
            *self.settings,
            f"ListenAddress {self.ip}:{self.port}",
            *(f"HostKey {key}" for key in self.host_keys),
            "PermitUserEnvironment yes",
            *(
                "PidFile none",
                "UsePAM no",
                "StrictModes no",
                "LogLevel VERBOSE",
                "PasswordAuthentication yes",
            ),
            *(f"{key} {path}" for key, name in helpers.items() for path in openssh.rglob(name)),
        ]
        if any(openssh.rglob("sshd-session")):
            settings.append("PerSourcePenalties no")
        config = self.write("etc/sshd_config", "\n".join(settings) + "\n")
        accounts = {
            f"NSS_WRAPPER_{name.upper()}": f"{self.root}/etc/{name}" for name in ("passwd", "shadow", "group")
        }
        log = self.write("sshd.log", "")
        self._process = subprocess.Popen(
            **self._as_user([openssh / "usr/sbin/sshd", "-D", "-f", config, "-E", log], "/", self._groups),
            env={"LD_PRELOAD": "libnss_wrapper.so", **accounts},
        )
        wait_until(lambda: "Server listening" in self.server_log or self._process.poll() is not None)
        assert self._process.poll() is None, self.server_log

    def processes(self):
        """Returns the command line of each process that this board's logins started, by process id."""
        found = {}
        for folder in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if f"JETFLEET_ROOT={self.root}".encode() in (folder / "environ").read_bytes().split(b"\0"):
                    found[int(folder.name)] = (folder / "cmdline").read_bytes().decode(errors="replace")
        return found

    def job_processes(self):
        return {pid: command for pid, command in self.processes().items() if "jetfleet-server" not in command}

    def power_off(self):
        self._process.kill()
        self._process.wait()
        while running := self.processes():
            # Stop them all before killing any, so that no process can record that another one died.
            for number in (signal.SIGSTOP, signal.SIGKILL):
                for pid in running:
                    with contextlib.suppress(ProcessLookupError):
                        os.kill(pid, number)

    def close(self):
        self.power_off()
        if self.mount_namespace:
            self.mount_namespace.close()

    def restart(self):
        self.power_off()
        self.start()

    def replace_host_keys(self):
        self.host_keys = [make_key(self.root / "etc/new_host_key")]
        self.restart()
