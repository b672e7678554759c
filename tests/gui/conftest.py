import gc

import pytest

from jetfleet.gui.shell.main_window import MainWindow
from tests.support.user import User


@pytest.fixture
def open_window(qtbot):
    # As in the app, only the window's thread may collect garbage.
    gc.disable()
    windows = []

    def open_on(lab, demo=None):
        windows.append(MainWindow(lab, demo))
        windows[-1].show()
        qtbot.waitExposed(windows[-1])
        return windows[-1]

    yield open_on
    for window in windows:
        window.bridge.lab.closing.set()
        window.deleteLater()
    qtbot.wait(50)
    gc.collect()
    gc.enable()


@pytest.fixture
def window(bench, open_window):
    """The window, on the Boards page."""
    opened = open_window(bench.lab)
    opened.pages.open("Boards")
    return opened


@pytest.fixture
def user(qtbot, window):
    return User(qtbot, window)
