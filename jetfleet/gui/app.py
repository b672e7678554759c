"""Starts the window, and shuts it down cleanly."""

import gc
import itertools
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QApplication

from jetfleet.errors import describe
from jetfleet.fleet.events import Notice
from jetfleet.fleet.lab import Lab
from jetfleet.gui.shell.demo_panel import DemoControls
from jetfleet.gui.shell.main_window import MainWindow
from jetfleet.gui.shell.open_lab import open_store
from jetfleet.gui.theme.style import apply_theme
from jetfleet.resource_files import read_resource

_FULL_COLLECTION_EVERY_S = 300


def run_window(data_folder: Path | None = None, demo: DemoControls | None = None) -> None:
    application = QApplication(["jetfleet"])
    # Wayland finds the icon by this name.
    application.setDesktopFileName("jetfleet")
    icon = QPixmap()
    icon.loadFromData(read_resource("jetfleet.svg").encode())
    application.setWindowIcon(QIcon(icon))
    with open_store(data_folder) as store, Lab(store) as lab:
        tune_interpreter_for_threads(application)
        for stop in (signal.SIGINT, signal.SIGTERM):
            # The exit is queued, because it has no effect before the event loop has started.
            signal.signal(stop, lambda *_: QTimer.singleShot(0, application.exit))
        # A busy dialog could refuse quit(), and the process would keep running with no window to close.
        application.lastWindowClosed.connect(application.exit)
        if demo and not _prepare_demo(lab, demo):
            return
        window = MainWindow(lab, demo)
        if demo:
            window.bridge.run(window.bridge.api.sync)
        # Qt passes an exception in a slot to this hook.
        sys.excepthook = lambda kind, error, trace: _show_unhandled_error(lab, error)
        window.show()
        application.exec()
        window.bridge.monitor.close()
        # Qt would otherwise write the file at exit, after the demo has deleted its folder.
        window.bridge.settings.sync()


def _prepare_demo(lab: Lab, demo: DemoControls) -> bool:
    from jetfleet.gui.shell.demo_splash import prepare_demo

    apply_theme("")
    return prepare_demo(lab, demo)


def _show_unhandled_error(lab: Lab, error: BaseException) -> None:
    if isinstance(error, Exception):
        print(message := describe(error), file=sys.stderr)
        lab.publish(Notice(message))


def tune_interpreter_for_threads(application: QApplication) -> None:
    """Configures thread switching and garbage collection for a window with many worker threads."""
    # Each call from Qt into Python may wait this long for a busy worker thread.
    sys.setswitchinterval(0.0005)
    # Automatic collection also runs in worker threads, and Qt crashes if a widget is destroyed there.
    gc.disable()
    # Imported modules are never freed, so the collector can skip them.
    gc.freeze()
    rounds, timer = itertools.count(1), QTimer(application, interval=1000)
    timer.timeout.connect(lambda: gc.collect(0 if next(rounds) % _FULL_COLLECTION_EVERY_S else 2))
    timer.start()
