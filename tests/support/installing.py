"""Installs jetfleet outside the checkout, using only uv's cache, and starts the installed program."""

import os
import shutil
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.support.command_line import shows_fault
from tests.support.waiting import wait_until

PROJECT = Path(__file__).parents[2]
LOCK = (PROJECT / "requirements.lock").as_uri()
# Copied before any test replaces the home folder, because uv's cache is in the real one.
_OFFLINE = {**os.environ, "UV_OFFLINE": "1", "UV_BUILD_CONSTRAINT": LOCK}


def copy_project(folder):
    for name in ("jetfleet", "ui", "resources", "docs", "packaging"):
        shutil.copytree(PROJECT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "requirements.lock", "README.md", "LICENSE"):
        shutil.copy(PROJECT / name, folder)
    return folder


def run(*command, status=0, **options):
    finished = subprocess.run(command, capture_output=True, text=True, **options)
    assert finished.returncode == status and not shows_fault(finished.stderr), (
        finished.stdout + finished.stderr
    )
    return finished


def run_offline(*command, **variables):
    return run(*command, env=_OFFLINE | variables)


@contextmanager
def own_display():
    """Starts a separate X server, so that a search by title cannot find another test's window."""
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield os.environ | {"DISPLAY": f":{server.stdout.readline().strip()}", "QT_QPA_PLATFORM": "xcb"}
        finally:
            server.terminate()


def check_window(title, *command):
    """Checks that the command opens a window with an icon, and exits silently on SIGTERM."""
    with (
        own_display() as environment,
        subprocess.Popen(
            command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        ) as app,
    ):

        def properties():
            return subprocess.run(["xprop", "-name", title], env=environment, capture_output=True).stdout

        try:
            wait_until(lambda: app.poll() is not None or b"_NET_WM_ICON(" in properties(), timeout=120)
        finally:
            app.send_signal(signal.SIGTERM)
        assert (app.communicate()[0], app.returncode) == ("", 0)
