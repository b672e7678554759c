"""The Engines page, on labs that exist only as records."""

import time
from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QPushButton

from jetfleet.builders.build_record import ExistingEngine
from jetfleet.diagnosis.figures import NOT_COMPARED
from jetfleet.fleet.builds.earlier_engines import EarlierEngine
from jetfleet.fleet.monitoring.watcher import Watcher
from jetfleet.gui.core import cell_look
from jetfleet.gui.core.build_progress import Progress
from jetfleet.gui.core.words import when_text
from jetfleet.gui.engines.rollback_dialog import RollbackDialog
from jetfleet.gui.models.assign_dialog import AssignDialog
from jetfleet.gui.theme.colours import Tone
from jetfleet.planning.assignments import Assignment
from tests.support.accessibility import unnamed_controls
from tests.support.counting import calls_of
from tests.support.kept_engines import kept_engines
from tests.support.large_lab import made_up_lab
from tests.support.recorded_lab import RecordedLab, show
from tests.support.user import cells

UNSUPPORTED = {
    "state": "failed",
    "cause": "unsupported-dtype",
    "recurs": "always",
    "detail": "This TensorRT does not support the UINT8 input of the model.",
}


@pytest.fixture
def window(bench, open_window, monkeypatch):
    monkeypatch.setattr(Watcher, "run", lambda _: None)
    opened = open_window(bench.lab)
    opened.resize(1366, 768)
    opened.pages.open("Engines")
    return opened


@pytest.fixture
def page(window):
    return window.engines


def roll_back(lab, row, column):
    first = lab.install(row, column, lab.first_version(column), latency_ms=20.06)
    lab.install(row, column)
    kept = ExistingEngine(first.engine_sha256, 2 << 20, first.key, model_version=1, kept_path="/kept")
    lab.install(row, column, lab.first_version(column), kept, latency_ms=20.4)
    lab.reject(row, column)


def lab_of_every_state():
    lab = RecordedLab(4, 4)
    uncalibrated = replace(lab.models[3].options, precision="int8")
    lab.models[3] = replace(lab.models[3], options=uncalibrated)
    lab.install(0, 0)
    lab.install(1, 0, comparison=NOT_COMPARED, latency_ms=4.5)
    roll_back(lab, 2, 0)
    lab.install(3, 0, reduced_workspace_mb=64, latency_ms=101.2)
    for row in range(3):
        lab.install(row, 1, lab.first_version(1))
    lab.build(0, 1, state="running", started_at=time.time() - 240)
    lab.build(1, 1, **UNSUPPORTED)
    lab.build(0, 2)
    lab.install(1, 2)
    lab.state.assignments[:] = [
        Assignment(model.name, board.id)
        for row, board in enumerate(lab.boards)
        for column, model in enumerate(lab.models)
        if (row, column) != (3, 2)
    ]
    return lab


def test_each_cell_says_its_state_in_plain_words(window, page, user):
    show(window, lab_of_every_state().state)
    texts, look_at = cells(page.grid), page.grid.cells.look_at
    assert [row[0] for row in texts] == [
        "Ready · v2 · FP16 · 12.3 ms",
        "Ready, not checked · v2 · FP16 · 4.50 ms",
        "Ready, rolled back · v1 · FP32 · 20.4 ms",
        "Ready, reduced · v2 · FP16 · 101 ms",
    ]
    assert [look_at(row, 0).tone for row in range(4)] == [Tone.GOOD, *[Tone.WARNING] * 3]
    assert texts[0][1].startswith("Building · v1 → v2 · FP16")
    assert texts[1][1] == "Failed · Unsupported data type · has v1"
    assert texts[2][1] == "Out of date · needs v2 · FP16 · has v1"
    assert (texts[0][2], texts[3][2]) == ("Queued · v2 · FP16", "Not assigned")
    assert texts[0][3] == "Blocked · No usable INT8 scales · needs v2"
    assert len({look_at(0, column).icon for column in range(4)}) == 4
    user.click_row(page.grid, 1, 1)
    user.look_everywhere("engines")
    window.resize(1000, 540)
    user.look("engines-small")
    assert page.grid.horizontalScrollBar().maximum() == 0


def test_the_details_have_a_headline_and_the_buttons_that_fit(window, page, user):
    show(window, lab_of_every_state().state)

    def details(row, column):
        user.click_row(page.grid, row, column)
        return page.details.title.text(), [*page.details.buttons.by_label]

    title, buttons = details(1, 1)
    assert title.endswith(": A data type is not supported") and buttons[0] == "Show build" and buttons[1:]
    assert "The board still has version 1" in page.details.detail.text()
    assert details(0, 0)[1] == ["Show build", "Roll back…"]
    assert details(0, 1)[1] == ["Show build", "Cancel build…"]
    assert details(2, 1)[1] == ["Rebuild…"] and "Rebuild will build it." in page.details.detail.text()
    assert details(0, 3)[1] == ["Edit the model…"] and "no calibration" in page.details.detail.text()
    user.look("engines-blocked")
    filled = [each for each in page.findChildren(QPushButton) if each.property("role") == "primary"]
    assert filled == [page.rebuild_all_button]
    assert details(3, 2)[1] == ["Assign…"]
    user.click(page.details.buttons.by_label["Assign…"])
    dialog = user.dialog(AssignDialog)
    assert dialog.ui.model.currentText() == page.grid.cells.models[2].name
    assert dialog.ui.targets.item(dialog.ui.targets.rowCount() - 1, 0).checkState() == Qt.CheckState.Checked
    user.look("assign-dialog", dialog)
    assert not unnamed_controls(dialog)


def test_several_cells_are_counted_and_the_menu_offers_everything(window, page, user):
    show(window, lab_of_every_state().state)
    page.grid.selectRow(0)
    assert page.details.title.text() == "4 engines selected"
    assert page.details.detail.text() == "1 ready · 1 building · 1 queued · 1 blocked"
    assert [*page.details.buttons.by_label] == ["Cancel builds…", "Roll back…", "Rebuild…"]
    user.click_row(page.grid, 0, 0)
    page.grid.customContextMenuRequested.emit(QPoint(5, 5))
    menu = QApplication.activePopupWidget()
    assert [each.text() for each in menu.actions() if not each.isEnabled()] == ["Cancel builds…"]
    user.choose(menu, "Copy the engine path")
    menu.close()
    assert QApplication.clipboard().text() == page.grid.cells.models[0].engine_path


def test_after_a_rollback_the_page_shows_the_version_that_the_board_has(window, page, user):
    roll_back(lab := RecordedLab(3, 2), 0, 0)
    lab.install(1, 0)
    lab.install(2, 0, latency_ms=3.21)
    lab.install(0, 1)
    show(window, lab.state)
    assert page.grid.cells.model_heading(0).detail == "Current: v2"
    assert [row[0].split(" · ")[1] for row in cells(page.grid)] == ["v1", "v2", "v2"]
    assert page.details.detail.text().startswith("Version 1 · FP32 · 20.4 ms.")
    assert f"was rolled back on {lab.boards[0].name}" in page.details.detail.text()
    assert [*page.details.buttons.by_label] == ["Show build", "Roll back…", "Try version 2 again…"]
    assert [(row.title, row.figure, row.detail) for row in page.history.list.rows] == [
        ("Version 1", "FP32 · 20.4 ms", "Ready · rollback"),
        ("Version 2", "FP16 · 12.3 ms", "Ready"),
        ("Version 1", "FP32 · 20.1 ms", "Ready"),
    ]
    user.look_everywhere("engines-3-by-2")


def test_a_rollback_lists_the_choices_and_leaves_a_board_that_is_back(window, page, user, monkeypatch):
    lab = RecordedLab(3, 2)
    first = lab.install(0, 0, v1 := lab.first_version(0), latency_ms=20.06)
    lab.install(0, 0)
    kept = ExistingEngine(first.engine_sha256, 2 << 20, first.key, model_version=1, kept_path="/kept")
    by_hand = EarlierEngine(None, ExistingEngine("d22f2bfb7329", 2 << 20, None, kept_path="/kept"), 0.5)
    ways = [
        kept_engines(lab.boards[0], [EarlierEngine(v1, kept, 1, (1,), first), by_hand]),
        kept_engines(lab.boards[1], [by_hand], position=1, installed=v1, is_held_back=True),
        kept_engines(lab.boards[2], [EarlierEngine(v1, None, 1, (1,), is_rejected=True)]),
    ]
    monkeypatch.setattr(RollbackDialog, "_kept_engines", lambda _, cell: ways[lab.boards.index(cell.board)])
    show(window, lab.state)
    page.grid.selectColumn(0)
    user.click(page.details.buttons.by_label["Roll back…"])
    dialog = user.dialog(RollbackDialog)
    user.wait(lambda: dialog.choices)
    boxes = [box for _, box in dialog.choices]
    assert [box.currentText() for box in boxes] == [
        f"Version 1 · FP32 · 20.1 ms · installed {when_text(first.created_at)} · on the board",
        *["Leave this board as it is"] * 2,
    ]
    assert boxes[0].itemText(1) == "Made by hand or elsewhere · 2.0 MB · on the board"
    dialog.for_all.setCurrentText("Version 1")
    assert (
        boxes[1].chosen is None and boxes[2].currentText() == "Version 1 · rejected · FP32 · has to be built"
    )
    assert "was rejected earlier" in dialog.ui.message.text()
    user.look_in_both_themes("rollback-dialog", dialog)


def test_a_build_shows_its_progress_and_turns_amber_in_a_retry(window, page, user, monkeypatch):
    (lab := RecordedLab(3, 2)).build(0, 0, state="running")
    monkeypatch.setattr(cell_look, "progress_of", lambda *_: Progress("Building", 0.4, 360))
    show(window, lab.state)
    look = page.grid.cells.look_at(0, 0)
    assert (look.tone, look.fraction, look.figure) == (Tone.BUSY, 0.4, "6 min left")
    monkeypatch.setattr(cell_look, "progress_of", lambda *_: Progress("Building", 0.1, 500, attempt=2))
    user.wait(lambda: page.details.title.text().endswith("Building, attempt 2"))
    assert page.grid.cells.look_at(0, 0).tone is Tone.WARNING


def test_the_engines_of_an_absent_board_are_grey_and_not_counted(window, page):
    (lab := RecordedLab(3, 1)).install(0, 0)
    lab.install(1, 0)
    lab.boards[0] = replace(lab.boards[0], state="offline", problem="It does not answer.")
    show(window, lab.state)
    assert cells(page.grid)[0] == ["Last seen: ready · v2 · FP32 · 12.3 ms"]
    assert page.grid.cells.look_at(0, 0).tone is Tone.NEUTRAL
    assert page.summary.text().startswith("1 of 3 ready  ·  to do")


def test_a_hundred_boards_fit_the_width_and_the_filter_keeps_the_selection(window, page, user):
    show(window, made_up_lab(100, 5, 600))
    user.look_everywhere("engines-100")
    assert page.grid.horizontalScrollBar().maximum() == 0 and not page.history.isVisible()
    user.click_row(page.grid, 15, 2)
    title = page.details.title.text()
    user.fill(page.search, "@site-3")
    assert page.grid.currentIndex().row() == 1 and page.details.title.text() == title
    user.fill(page.search, "nothing like it")
    assert cells(page.grid) == [] and not page.details.isVisible()


def test_the_work_after_a_change_does_not_grow_with_the_models(window, page):
    def calls(model_count):
        show(window, made_up_lab(40, model_count, 0))
        page.grid.selectAll()
        page.grid.repaint()
        return calls_of(lambda: page.show_lab(window.bridge.snapshot))

    assert calls(200) < 1.5 * calls(20)
