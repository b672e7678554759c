"""Searching a saved log."""

import pytest
from PySide6.QtCore import Qt

from jetfleet.gui.logs.dialog import LogDialog
from tests.support.user import cells

SPECIAL = "\x1b[1;31mnote\x1b[0m: bad\nÜberlauf\r\na 50%\ra 100%\n[E] foo 1\n[E] bar\n[E] foo 2\n"


@pytest.fixture
def log(user, window, tmp_path):
    (tmp_path / "a.log").write_bytes(("plain\n" * 200 + SPECIAL + "plain\n" * 200).encode())
    user.drop(tmp_path / "a.log")
    dialog = user.dialog(LogDialog)
    user.wait(lambda: dialog.found)
    return dialog.log


def search(user, log, text):
    user.fill(log.header.search, text)
    user.wait(lambda: log.model.filter.text == text)
    return [row[2] for row in cells(log.table)]


def test_a_search_matches_the_visible_text(user, log):
    for text, found in {"NOTE: bad": ["note: bad"], "31m": [], "überlauf": ["Überlauf"], "50%": []}.items():
        assert search(user, log, text) == found


def test_the_position_is_kept_after_a_search(user, log):
    log.select_line(203)
    assert search(user, log, "zzz") == []
    search(user, log, "")
    assert log.current_line == 203 and 150 < log.table.rowAt(0) < 203


def test_next_error_skips_errors_that_the_search_hides(user, qtbot, log):
    log.select_line(203)
    search(user, log, "foo")
    log.window().activateWindow()
    user.wait(log.isActiveWindow)
    qtbot.keyClick(log.table, Qt.Key.Key_F8)
    assert (log.current_line, log.header.search.text()) == (205, "foo")
