"""Takes the manual's pictures, and the README's animation, in the simulated lab.

    xvfb-run --server-args '-screen 0 1920x1080x24' .venv/bin/python scripts/pictures.py [FOLDER]

With a folder, it leaves `docs/` alone. It saves each view there instead, in both themes and two sizes.
"""

import itertools
import sys
import time
from pathlib import Path

from PIL import Image, ImageQt
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QApplication

from jetfleet.demo.session import window_demo_session
from jetfleet.fleet.lab import Lab
from jetfleet.gui.app import tune_interpreter_for_threads
from jetfleet.gui.core.sync_runner import start_sync
from jetfleet.gui.shell.main_window import MainWindow
from jetfleet.gui.theme.style import apply_theme
from jetfleet.planning.plan import SyncOptions
from jetfleet.store.store import Store

DOCS = Path(__file__).parents[1] / "docs"
IN_MANUAL = {"overview", "build", "engines", "results", "monitor"}
BOARDS, LAPTOP, DESKTOP = 8, (1366, 768), (1920, 1080)
# The animation shows the first minute of a rebuild, at seven times its speed.
FRAMES, FRAME_EVERY_S, FRAME_MS, LAST_FRAME_MS = 64, 1, 140, 2000
PATIENCE_S = 240


def pause(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(seconds * 1000), loop.quit)
    loop.exec()


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        if time.monotonic() > deadline:
            sys.exit("The simulated lab did not reach the state that the next picture shows.")
        pause(0.1)


class Camera:
    def __init__(self, window, folder):
        self._window, self._folder = window, folder
        self._set_up("Light", LAPTOP)

    def take(self, name):
        if self._folder:
            for theme, size in itertools.product(("Dark", "Light"), (DESKTOP, LAPTOP)):
                self._set_up(theme, size)
                self._picture().save(self._folder / f"{name}-{theme.lower()}-{size[0]}.png")
        elif name in IN_MANUAL:
            pause(1)
            self._picture().save(DOCS / f"{name}.png", optimize=True)

    def film(self):
        frames = []
        for _ in range(FRAMES):
            pause(FRAME_EVERY_S)
            frames.append(self._picture())
        # With one palette for all frames, the file holds only the pixels that change.
        width, height = LAPTOP
        sheet = Image.new("RGB", (width, height * FRAMES))
        for place, frame in enumerate(frames):
            sheet.paste(frame, (0, place * height))
        sheet = sheet.quantize(255, Image.Quantize.FASTOCTREE)
        first, *others = (sheet.crop((0, top, width, top + height)) for top in range(0, sheet.height, height))
        durations = [*[FRAME_MS] * len(others), LAST_FRAME_MS]
        path = (self._folder or DOCS) / "rebuild.gif"
        first.save(path, save_all=True, append_images=others, duration=durations, loop=0)

    def _set_up(self, theme, size):
        apply_theme(theme)
        self._window.resize(*size)
        pause(0.4)

    def _picture(self):
        return ImageQt.fromqimage(self._window.grab().toImage()).convert("RGB")


def tour(window, session, camera):
    bridge, pages = window.bridge, window.pages

    def failed_builds():
        return [build for build in bridge.snapshot.builds if build.state == "failed"]

    def rebuild():
        start_sync(bridge, bridge.snapshot.boards, SyncOptions())

    wait_until(lambda: len(bridge.snapshot.boards) == BOARDS)
    rebuild()
    wait_until(lambda: bridge.active_builds)
    camera.film()
    wait_until(lambda: not bridge.syncs)
    camera.take("run-ended")
    bridge.build_wanted.emit(failed_builds()[0].id)
    # The toasts about the rebuild would cover a corner of each picture.
    wait_until(lambda: not window.messages.toasts.shown)
    camera.take("build")
    for page in ("Boards", "Models", "Results", "Monitor"):
        pages.open(page)
        pause(1)
        camera.take(page.lower())
    session.reflash("nx-2", other_jetpack=False)
    bridge.api.add_model(name="classifier", precision="fp32")
    wait_until(lambda: "reflash" in window.needs.messages)
    rebuild()
    pause(16)
    camera.take("run")
    for page in ("Overview", "Engines"):
        pages.open(page)
        camera.take(page.lower())


def main():
    application = QApplication(["jetfleet"])
    with window_demo_session(BOARDS) as session, Store(session.data_folder) as store, Lab(store) as lab:
        tune_interpreter_for_threads(application)
        session.add_history(lab, lambda text, share: print(text, flush=True))
        window = MainWindow(lab, session)
        window.show()
        # Whatever is under the pointer is highlighted, and a toast would stay.
        QCursor.setPos(window.screen().geometry().bottomRight())
        tour(window, session, Camera(window, Path(sys.argv[1]) if sys.argv[1:] else None))
        window.bridge.monitor.close()


if __name__ == "__main__":
    main()
