import contextlib
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.waiting import wait_until

pytestmark = pytest.mark.full


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


def processes_in(folder):
    """The command lines of the processes of the simulated boards in this folder."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if f"JETFLEET_ROOT={folder}".encode() in (process / "environ").read_bytes():
                found.append((process / "cmdline").read_text())
    return found


def test_the_application_ends_with_a_demo_that_is_killed(scratch):
    script = (
        "import jetfleet; from jetfleet.demo.session import demo_session\n"
        "with demo_session(1, 0.1) as session, jetfleet.open_lab(session.data_folder) as lab:\n"
        "    print(lab.sync(models=['classifier']).ok, flush=True); input()"
    )
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", script], stdin=pipe, stdout=pipe, text=True) as demo:
        assert demo.stdout.readline() == "True\n"
        assert any("camera-app" in each for each in processes_in(scratch))
        demo.kill()
    wait_until(lambda: not processes_in(scratch))


def test_with_no_display_it_plays_the_story_and_leaves_nothing(jetfleet, monkeypatch, scratch, home):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    outcome = jetfleet("demo", "--boards", "3")
    assert outcome.out.startswith("Simulated lab")
    assert outcome.out.count("(reused)") == 2 and "unsupported-dtype" in outcome.out
    assert "not checked" not in outcome.out + outcome.err
    assert "key-changed" in outcome.out and "Restore the power mode" in outcome.err
    assert "The engine that it had before is back" in outcome.out + outcome.err
    assert "(out of memory)" in outcome.out and not processes_in(scratch)
    assert list(scratch.iterdir()) == []
    assert [path.name for path in home.rglob("*")] == [".ssh"]


def test_with_a_display_it_opens_the_window_and_clears_up_when_told_to_stop(jetfleet, scratch):
    if not os.environ.get("DISPLAY"):
        pytest.skip("there is no display")
    demo = jetfleet.start("demo", "--boards", "2")
    wait_until(lambda: "jetfleet (simulated lab)" in subprocess.getoutput("xwininfo -root -tree"))
    demo.send_signal(signal.SIGTERM)
    assert demo.communicate() == ("", "")
    assert (demo.returncode, list(scratch.iterdir())) == (0, [])


def test_a_signal_just_before_the_event_loop_still_ends_the_window(tmp_path):
    if not os.environ.get("DISPLAY"):
        pytest.skip("there is no display")
    script = (
        "import pathlib, signal, sys; from jetfleet.gui import app; "
        "app.MainWindow.show = lambda window: signal.raise_signal(signal.SIGTERM); "
        "app.run_window(pathlib.Path(sys.argv[1]))"
    )
    assert subprocess.run([sys.executable, "-c", script, tmp_path], timeout=60).returncode == 0
