"""The Boards page, on labs that are made from records."""

import time
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt

from jetfleet import LabApi
from jetfleet.boards.telemetry.tegrastats import parse_samples
from jetfleet.fleet.events import Reading
from jetfleet.fleet.monitoring.watcher import Watcher
from jetfleet.gui.boards.history_dialog import HistoryDialog
from jetfleet.gui.boards.table import fitted_widths
from jetfleet.messages.plain_text import without_commands
from tests.support.large_lab import fill, made_up_lab
from tests.support.user import User, cells

ANSWERS = ["Name", "State", "Module", "JetPack", "TensorRT", "Engines", "Memory", "Tags"]
STACK = {"JetPack", "L4T", "CUDA", "cuDNN", "TensorRT"}


@pytest.fixture
def open_lab(bench, open_window, qtbot, monkeypatch):
    # Without these, the watcher or a review would mark the made-up boards as offline.
    monkeypatch.setattr(Watcher, "_start_workers", lambda *_: None)
    monkeypatch.setattr(LabApi, "review_host_keys", lambda *_: [])

    def open_with(board_count, prefix=""):
        lab = made_up_lab(board_count, 3, 3 * board_count, bench.store.lab_id)
        fill(
            bench.store, replace(lab, boards=[replace(each, name=prefix + each.name) for each in lab.boards])
        )
        window = open_window(bench.lab)
        window.resize(1366, 768)
        user = User(qtbot, window)
        user.go_to("Boards")
        user.wait(lambda: len(window.boards.table.rows.records) == board_count and window.width() == 1366)
        for number, board in enumerate(lab.boards):
            add_readings(window.bridge.live, board, number)
        return window, user

    return open_with


def add_readings(live, board, number):
    total = board.hardware.ram_mb
    for age in range(100, -1, -2):
        used, load = int(total * (0.3 + number % 5 * 0.15 - age / 900)), (age // 3 + number * 31) % 100
        line = f"RAM {used}/{total}MB (lfb 4x4MB) CPU [5%@102] GR3D_FREQ {load}% CPU@{55 - age // 9}C"
        live.add(Reading(board.id, time.time() - age, parse_samples(line)[0], False))


def fits(table):
    return table.horizontalHeader().length() == table.viewport().width()


def test_columns_are_dropped_from_the_end_and_long_ones_get_the_spare_room():
    least, wanted = {"a": 50, "b": 30, "c": 30}, {"a": 90, "b": 30, "c": 30}
    assert fitted_widths("abc", least, wanted, 100) == {"a": 70, "b": 30}
    assert fitted_widths("abc", least, wanted, 110) == least
    assert fitted_widths("abc", least, wanted, 160) == {"a": 94, "b": 33, "c": 33}
    assert fitted_widths("abc", least, wanted, 20) == {"a": 20}


def test_a_large_lab_with_long_names_never_scrolls_sideways(open_lab):
    window, user = open_lab(40, "warehouse-north-loading-dock-camera-")
    page, table = window.boards, window.boards.table
    user.look_everywhere("boards-many")
    user.wait(lambda: window.width() == 1366 and fits(table))
    assert set(ANSWERS) <= set(table.headings)
    window.resize(1000, 540)
    user.wait(lambda: len(table.headings) < len(ANSWERS))
    user.look("boards-small")
    assert window.width() == 1000 and fits(table) and {"Name", "State", "Memory"} <= set(table.headings)
    page.view.setCurrentText("Columns: software stack")
    assert fits(table) and set(table.headings) >= STACK


def test_the_filter_finds_what_no_column_shows(open_lab, store):
    window, user = open_lab(8)
    page, [first, *_] = window.boards, window.bridge.snapshot.boards
    store.boards.record_problem(first.id, "key-changed", "It has a different host key.")
    user.wait(lambda: "New host key" in [row[1] for row in cells(page.table)])
    assert "Address" not in page.table.headings
    for words in (f"{first.address}", "key-changed", "new host", f"@{first.tags[1]} {first.stack.cudnn}"):
        user.fill(page.search, words)
        assert [row[0] for row in cells(page.table)] == [first.name]


def test_the_board_menu_follows_the_selection_when_the_page_is_shown_again(open_lab, qtbot):
    window, user = open_lab(3)
    boards, table = window.bridge.snapshot.boards, window.boards.table
    user.click_row(table, 1)
    assert window.pages.selected_boards() == [boards[1]]
    user.go_to("Overview")
    assert window.pages.selected_boards() == []
    user.choose(window.menuBar(), "Go", "Engines")
    qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Down)
    qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Down)
    assert window.pages.selected_boards() == [boards[2]]
    user.go_to("Boards")
    assert window.pages.selected_boards() == [boards[1]]
    qtbot.keyClick(table, Qt.Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)
    assert window.pages.selected_boards() == boards[1:]
    assert window.boards.details.subtitle.text() == "and 1 other board selected"


def test_the_details_have_the_facts_the_history_and_the_problem_with_its_button(open_lab, store):
    window, user = open_lab(3)
    details, board = window.boards.details, window.bridge.snapshot.boards[0]
    store.history.add(board.id, "reflashed", "New host key SHA256:abc")
    store.history.add(board.id, "stack", "JetPack 4.5.1 → 4.6.1; TensorRT 7.1.3 → 8.2.1")
    user.wait(lambda: len(details.history.facts) == 2)
    user.look_everywhere("boards-few")
    assert ("cuDNN", board.stack.cudnn) in details.software.facts and details.history.facts[1][
        1
    ] == "Reflashed"
    assert ("Serial number", board.hardware.serial) in details.hardware.facts and details.problem.isHidden()
    user.click(details.history_button)
    assert cells(user.dialog(HistoryDialog).table)[1][2] == "New host key SHA256:abc"
    user.look("board-history", user.dialog(HistoryDialog))
    for state, verb in (
        ("offline", "Try now"),
        ("auth-failed", "Log in…"),
        ("key-changed", "Review and rebuild…"),
    ):
        store.boards.record_problem(board.id, state, f"It is {state}. Run `jetfleet board trust a.b`.")
        user.wait(lambda verb=verb: verb in details.problem.buttons.by_label)
        assert details.problem.detail.text() == f"It is {state}." and "Last seen" in details.subtitle.text()
    user.look("boards-problem")


def test_advice_for_a_terminal_is_left_out():
    text = "n0 at 10.0.0.1 is odd. Run `jetfleet board edit 'a. b'`. Check it. Accept it with --trust."
    assert without_commands(text) == "n0 at 10.0.0.1 is odd. Check it."
