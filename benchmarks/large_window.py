"""The window's part of `benchmarks.large_lab`. It saves what it sees in the folder $SCREENSHOTS."""

import json
import math
import os
import sys
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog

from jetfleet.boards.facts import Inventory
from jetfleet.fleet.lab import Lab
from jetfleet.fleet.monitoring.watcher import Watcher
from jetfleet.gui.app import tune_interpreter_for_threads
from jetfleet.gui.boards.check_dialog import CheckDialog
from jetfleet.gui.boards.doctor_dialog import DoctorDialog
from jetfleet.gui.boards.setup_dialog import SetupDialog
from jetfleet.gui.builds.dialog import BuildDialog
from jetfleet.gui.shell.main_window import MainWindow
from jetfleet.gui.shell.pages import PAGES
from jetfleet.store.store import Store

RESCAN_EVERY_S, BUSY_S = 60, 4


def wait(condition):
    while not condition():
        QApplication.processEvents()
        time.sleep(0.02)


def idle(seconds):
    due = time.monotonic() + seconds
    wait(lambda: time.monotonic() > due)


def held(title, act, widget):
    """For how long the window's thread is busy, up to the paint."""
    began = time.thread_time()
    act()
    QApplication.processEvents()
    picture = (widget() if callable(widget) else widget).grab()
    seconds = time.thread_time() - began
    if folder := os.environ.get("SCREENSHOTS"):
        picture.save(str(Path(folder, f"{title}.png")))
    return f"window: {title}", seconds


def pages(window):
    for entry in PAGES:
        name = entry.name.lower()
        yield held(f"{name}, show", partial(window.pages.open, entry.name), window)
        page = window.pages.currentWidget()
        if search := getattr(page, "search", None):
            yield held(f"{name}, filter", partial(search.setText, "o-1"), window)
            search.clear()
        if table := getattr(page, "table", None):
            sort = partial(table.sortByColumn, 1, Qt.SortOrder.DescendingOrder)
            yield held(f"{name}, sort", sort, window)
        yield held(f"{name}, a change", partial(window.bridge.lab_changed.emit, changed(window)), window)
    window.pages.open("Engines")
    yield held("engines, select all", window.engines.grid.selectAll, window)
    window.engines.grid.clearSelection()


def changed(window):
    """A snapshot after a change to one board, which the pages have not heard of."""
    bridge, before = window.bridge, window.bridge.snapshot
    bridge.blockSignals(True)
    bridge.lab.store.boards.edit(replace(before.boards[-1], notes=str(time.time())))
    wait(lambda: bridge.snapshot is not before)
    bridge.blockSignals(False)
    return bridge.snapshot


def rescan(store, board):
    store.boards.record_seen(board.id, Inventory(board.hardware, board.stack, board.status))


def dialogs(window, openers):
    def shown():
        return next(each for each in window.findChildren(QDialog) if each.isVisible())

    def until_answered(open_dialog):
        open_dialog()
        wait(lambda: all(widget.isEnabled() for widget in shown()._disabled[-1:]))

    for title, open_dialog in openers.items():
        yield held(f"{title} dialog", partial(until_answered, open_dialog), shown)
        shown().close()


def busy_share(store, boards):
    """Of a core, while each of these boards reports once a minute."""
    began, cpu_s, own_s = time.monotonic(), time.process_time(), 0
    for board in boards[: math.ceil(len(boards) * BUSY_S / RESCAN_EVERY_S)]:
        own_s -= time.thread_time()
        rescan(store, board)
        own_s += time.thread_time()
        idle(min(BUSY_S, RESCAN_EVERY_S / len(boards)))
    return (time.process_time() - cpu_s - own_s) / (time.monotonic() - began)


def measure(window):
    bridge = window.bridge
    wait(lambda: bridge.snapshot.boards)
    window.grab()
    yield "window: start, until filled", time.process_time()
    yield from pages(window)
    cpu_s = time.process_time() - time.thread_time()
    boards = changed(window).boards
    yield "window: a change, in the background", time.process_time() - time.thread_time() - cpu_s
    window.pages.open("Boards")
    yield "window: share of a core, boards reporting", busy_share(bridge.lab.store, boards)
    openers = {
        "assign": window.engines.assign,
        "build": lambda: BuildDialog(bridge, window).show(),
        "model": partial(window.models.add_model, Path(sys.argv[1])),
        "check": lambda: CheckDialog(bridge, window).show(),
        "set-up": lambda: SetupDialog(bridge, window, boards[0]).show(),
        "rebuild": window.engines.rebuild_all,
        "doctor": lambda: DoctorDialog(bridge, window, boards).show(),
    }
    yield from dialogs(window, openers)


def main():
    # The made-up boards pass for online until a dialog asks them.
    Watcher._start_workers = lambda *_: None
    with Store() as store, Lab(store) as lab:
        application = QApplication(["jetfleet"])
        tune_interpreter_for_threads(application)
        window = MainWindow(lab)
        window.show()
        print(json.dumps([*measure(window)]), flush=True)
        os._exit(0)


if __name__ == "__main__":
    main()
