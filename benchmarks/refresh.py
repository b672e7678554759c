"""The window on a lab whose boards are connected and streaming, for `benchmarks.scan`."""

import time
from contextlib import contextmanager

from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication

from jetfleet.gui.app import tune_interpreter_for_threads
from jetfleet.gui.shell.main_window import MainWindow


@contextmanager
def open_window(lab):
    """Gives what presses Scan and waits until the table has every board's answer."""
    application = QApplication.instance() or QApplication(["jetfleet", "-platform", "offscreen"])
    tune_interpreter_for_threads(application)
    window = MainWindow(lab)
    bridge = window.bridge
    window.pages.open("Boards")
    window.show()

    def wait_until(is_done):
        while not is_done():
            application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def refresh():
        pressed_at = time.time()
        window.boards.scan_button.click()
        wait_until(lambda: all(board.seen_at > pressed_at for board in bridge.snapshot.boards))

    boards = lab.store.boards.all()
    wait_until(lambda: all(bridge.live.sample(board.id) for board in boards))
    yield refresh
    lab.closing.set()
    bridge.monitor.close()
    window.close()
