import gc

import pytest

from jetfleet.gui.main_window import MainWindow
from tests.support.user import User


@pytest.fixture
def window(qtbot, bench):
    # As in the app, only the window's thread may collect garbage.
    gc.disable()
    opened = MainWindow(bench.lab)
    opened.show()
    qtbot.waitExposed(opened)
    yield opened
    bench.lab.closing.set()
    opened.deleteLater()
    qtbot.wait(50)
    gc.collect()
    gc.enable()


@pytest.fixture
def user(qtbot, window):
    return User(qtbot, window)
