"""Runs the app as its command does, and watches it from inside. For `benchmarks.window`."""

import os
import sys
import time
from functools import partial
from itertools import pairwise
from pathlib import Path

TICK_MS = 4


def resident_mb(process="/proc/self"):
    return int(Path(process, "statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 2**20


def leave_once_filled(window):
    from PySide6.QtCore import QTimer

    def look():
        if window.bridge.snapshot.boards:
            window.grab()
            os._exit(0)

    QTimer(window, interval=TICK_MS, timeout=look).start()


def report_delays(window):
    """Once every board streams, twenty seconds on each page, so that what happens each minute is seen."""
    from PySide6.QtCore import QTimer

    from jetfleet.gui.shell.pages import PAGES

    bridge, ticks, shown = window.bridge, [], []
    views = {page.name: partial(window.pages.open, page.name) for page in PAGES}
    views["Builds, following one"] = lambda: bridge.build_wanted.emit(bridge.active_builds[0].id)
    views["Monitor, one board"] = lambda: bridge.readings_wanted.emit(bridge.snapshot.boards[:1])

    def turn():
        if shown:
            delays = sorted((after - before) * 1000 - TICK_MS for before, after in pairwise(ticks))
            print(
                f"  {shown[-1]:<22} p99 {delays[len(delays) * 99 // 100]:5.1f} ms, "
                f"worst {delays[-1]:4.0f} ms, {resident_mb():.0f} MB, "
                f"{streaming()} streaming, {len(bridge.active_builds)} building",
                flush=True,
            )
        if len(shown) == len(views):
            os._exit(0)
        shown.append([*views][len(shown)])
        views[shown[-1]]()
        QTimer.singleShot(2000, ticks.clear)
        QTimer.singleShot(22_000, turn)

    def streaming():
        return sum(bool(window.bridge.live.sample(board.id)) for board in window.bridge.snapshot.boards)

    def wait():
        if 0 < streaming() == len(window.bridge.snapshot.boards):
            turn()
            QTimer(window, interval=TICK_MS, timeout=lambda: ticks.append(time.perf_counter())).start()
        else:
            QTimer.singleShot(500, wait)

    wait()


def watch_event_loop(watch):
    from PySide6.QtWidgets import QApplication

    run_loop = QApplication.exec

    def watched_loop(_):
        from jetfleet.gui.shell.main_window import MainWindow

        watch(next(each for each in QApplication.topLevelWidgets() if isinstance(each, MainWindow)))
        run_loop()

    QApplication.exec = watched_loop


def main():
    from jetfleet.cli import window
    from jetfleet.cli.main import main as jetfleet

    watch, window_problem = globals()[sys.argv.pop()], window.window_problem

    def check_and_watch():
        # The order of the imports changes their time, so nothing is imported before the command does it.
        problem = window_problem()
        watch_event_loop(watch)
        return problem

    window.window_problem = check_and_watch
    jetfleet()


if __name__ == "__main__":
    main()
