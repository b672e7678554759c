"""The desktop bundle. It is one test, so that no second worker builds it again."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from importlib.metadata import distributions

import pytest

from jetfleet.diagnosis.figures import AGREES
from tests.support.installing import check_window, copy_project, own_display, run, run_offline
from tests.support.secret_service import run_with_secret_service
from tests.support.sshd import PASSWORD

# Qt offers all of these under the LGPL.
_QT_LIBRARIES = {"Core", "DBus", "Gui", "OpenGL", "OpenGLWidgets", "Svg", "UiTools", "WaylandClient"}
_QT_LIBRARIES |= {"Widgets", "XcbQpa"}
_IMPORT_EVERYTHING = """
import importlib, pkgutil, jetfleet, psycopg, zeroconf
for module in pkgutil.walk_packages(jetfleet.__path__, "jetfleet."):
    if not module.name.endswith(("__main__", "migrations.env")) and "board_scripts" not in module.name:
        importlib.import_module(module.name)
import pyqtgraph
application, chart = pyqtgraph.mkQApp(), pyqtgraph.PlotWidget()
empty = chart.grab().toImage()
chart.plot([0, 1, 0])
assert chart.grab().toImage() != empty
assert not jetfleet.gui.theme.icons.named_icon("key").isNull()
"""
_QUICK_DEMO = """
from jetfleet.demo.session import demo_session
with demo_session(1, build_seconds=0.3) as session:
    print(session.data_folder, flush=True)
    input()
"""


@pytest.mark.timeout(600)
def test_the_bundle_works_wherever_it_is_put(tmp_path, home, make_host, monkeypatch):
    project = copy_project(tmp_path / "project")
    run_offline(sys.executable, project / "packaging/build_bundle.py", project / "dist")
    bundle = (project / "dist/jetfleet").rename(tmp_path / "my apps ü 100%")
    shutil.rmtree(project)
    monkeypatch.chdir(tmp_path)
    check_licences(bundle)
    jetfleet = install(bundle, home)
    check_window("jetfleet", jetfleet)
    check_window("jetfleet (simulated lab)", jetfleet, "demo", "--boards", "1")
    with own_display() as environment:
        run(bundle / "_internal/python3", "-c", _IMPORT_EVERYTHING, env=environment)
    check_keyring(jetfleet, make_host(settings=["PubkeyAuthentication no"]), tmp_path)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([bundle / "_internal/python3", "-c", _QUICK_DEMO], **pipes) as demo:
        monkeypatch.setenv("JETFLEET_HOME", demo.stdout.readline().strip())
        [build] = json.loads(run(jetfleet, "sync", "--model", "classifier", "--json").stdout)
        assert (build["state"], build["comparison"]) == ("ready", AGREES)
        check_what_ssh_inherits(jetfleet, tmp_path)
        demo.communicate("\n")
    run(bundle / "install.sh", "--remove")
    assert not list((home / ".local").rglob("jetfleet*"))
    shutil.rmtree(bundle)


def check_licences(bundle):
    names = [path.name for path in bundle.rglob("*.so*")]
    assert {found[1] for name in names if (found := re.match(r"libQt6(\w+)", name))} == _QT_LIBRARIES
    assert not [name for name in names if re.search("readline|dbm|virtualkeyboard|lottie", name)]
    notices = (bundle / "licenses/README.txt").read_text()
    for name in [each.name for each in distributions(path=[str(bundle / "packages")])]:
        assert f"\n{name} " in notices and any((bundle / "licenses" / name).iterdir())
    assert (bundle / "licenses/libxcb-cursor0/copyright").exists()


def install(bundle, home):
    run(bundle / "install.sh")
    entry = home / ".local/share/applications/jetfleet.desktop"
    assert run("desktop-file-validate", entry).stdout == ""
    assert f'Exec="{bundle}/jetfleet"'.replace("%", "%%") in entry.read_text().splitlines()
    assert (home / ".local/share/icons/hicolor/scalable/apps/jetfleet.svg").exists()
    return home / ".local/bin/jetfleet"


def check_keyring(jetfleet, host, folder):
    script = f"""
        echo {shlex.quote(PASSWORD)} | {jetfleet} board add {host.address} --trust --password-stdin >&2
        {jetfleet} scan --json
    """
    assert json.loads(run_with_secret_service(script, folder).stdout)[0]["state"] == "online"


def check_what_ssh_inherits(jetfleet, folder):
    (folder / "ssh").write_text("#!/bin/sh\nenv | grep -E '^(LD_|_PYI_|QT_PLUGIN)'; true\n")
    (folder / "ssh").chmod(0o755)
    plain = {name: value for name, value in os.environ.items() if not name.startswith("LD_")}
    for given in ({}, {"LD_LIBRARY_PATH": "/opt/mine"}):
        environment = plain | given | {"PATH": f"{folder}:{plain['PATH']}"}
        shown = run(jetfleet, "board", "terminal", "nano-1", env=environment).stdout
        assert dict(line.split("=") for line in shown.splitlines()) == given
