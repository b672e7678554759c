"""The window in its own process, with a store that cannot be opened and with an internal error."""

import subprocess
import sys

SCRIPT = """
import pathlib, sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMessageBox
from jetfleet.gui import app

folder, answers = pathlib.Path(sys.argv[1]), ["Retry", sys.argv[2]]
ask, show = QMessageBox.exec, app.MainWindow.show

def answer(box):
    print(box.text())
    button = box.button(QMessageBox.StandardButton[answers.pop(0)])
    if not answers:
        (folder / "jetfleet.db").unlink()
    QTimer.singleShot(0, button.click)
    return ask(box)

def show_and_fail(window):
    show(window)
    window.bridge.notice.connect(lambda text: (print(text), window.close()))
    window.overview.add_board_button.clicked.connect(lambda: 1 / 0)
    QTimer.singleShot(0, window.overview.add_board_button.click)

QMessageBox.exec, app.MainWindow.show = answer, show_and_fail
app.run_window(folder)
"""


def started_on_a_damaged_store(folder, last_answer):
    (folder / "jetfleet.db").write_bytes(b"not a database" * 100)
    command = [sys.executable, "-c", SCRIPT, folder, last_answer]
    return subprocess.run(command, capture_output=True, text=True, timeout=60)


def test_retry_opens_a_repaired_store_and_an_error_in_a_slot_becomes_a_notice(qapp, tmp_path):
    ended = started_on_a_damaged_store(tmp_path, "Retry")
    first, second, notice = ended.stdout.splitlines()
    assert first == second and "jetfleet.db" in first
    assert "Internal error in jetfleet (ZeroDivisionError" in notice
    assert ended.returncode == 0 and "Traceback" not in ended.stderr


def test_close_raises_the_error_in_the_command(qapp, tmp_path):
    ended = started_on_a_damaged_store(tmp_path, "Close")
    said = ended.stdout.splitlines()
    assert ended.returncode == 1 and len(said) == 2 and said[0] in ended.stderr
