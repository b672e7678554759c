import gc
import os
import subprocess

import keyring
import onnx
import pytest
from keyring.backends import fail

from jetfleet.demo.sample_models import convolution_network
from jetfleet.fleet.lab import Lab
from jetfleet.store.store import Store
from tests.support.bench import Bench
from tests.support.cable import Cable
from tests.support.command_line import CommandLine
from tests.support.namespaces import network  # noqa: F401
from tests.support.sshd import IS_ROOT, SshBoard, Workshop
from tests.support.systemd import systemd  # noqa: F401

pytest_plugins = ["tests.support.tiers"]

if not os.environ.get("DISPLAY"):
    os.environ["QT_QPA_PLATFORM"] = "offscreen"


def pytest_collection_finish():
    # The imported modules stay until the end, so the garbage collector need not scan them again and again.
    gc.freeze()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Gives each test an empty home folder, and hides the developer's keys, ssh-agent, keyring and lab."""
    folder = tmp_path / "home"
    (folder / ".ssh").mkdir(parents=True)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("JETFLEET_HOME", str(folder / "lab data ü?%"))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    for name in ("SSH_AUTH_SOCK", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "FORCE_COLOR"):
        monkeypatch.delenv(name, raising=False)
    keyring.set_keyring(fail.Keyring())
    return folder


@pytest.fixture(scope="session")
def workshop():
    shop = Workshop()
    yield shop
    shop.close()


@pytest.fixture
def make_host(workshop):
    hosts = []

    def make(*arguments, **settings):
        hosts.append(SshBoard(workshop, *arguments, **settings))
        return hosts[-1]

    yield make
    for host in hosts:
        host.close()


@pytest.fixture
def host(make_host):
    return make_host()


@pytest.fixture
def make_cable():
    cables = []

    def make(host):
        cables.append(Cable(host.port))
        return cables[-1]

    yield make
    for cable in cables:
        cable.close()


@pytest.fixture
def small_disk(host):
    """Mounts a real file system of a few megabytes on the board."""
    mounted = []

    def mount(folder, megabytes):
        folder.mkdir(parents=True, exist_ok=True)
        command = ["mount", "-t", "tmpfs", "-o", f"size={megabytes}m", "tmpfs", folder]
        if not IS_ROOT or subprocess.run(command).returncode:
            pytest.skip("a small disk needs the right to mount")
        mounted.append(folder)
        host.give_to_user()
        return folder

    yield mount
    for folder in mounted:
        subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.fixture
def onnx_file(tmp_path):
    def write(name="net.onnx", **shape):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        onnx.save(convolution_network(**{"depth": 2, "width": 8, **shape}), path)
        return path

    return write


@pytest.fixture
def store():
    with Store() as opened:
        yield opened


@pytest.fixture
def bench(store, workshop, onnx_file):
    with Lab(store) as lab:
        yield Bench(lab, workshop.key, onnx_file)


@pytest.fixture
def jetfleet():
    command_line = CommandLine()
    yield command_line
    command_line.close()
