"""Sorting, filtering, menus, and what the window remembers."""

import subprocess
import sys

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QApplication, QLabel, QMenu

from jetfleet.fleet.boards.inventory import add_board, describe_board
from jetfleet.fleet.connection.login import Answers
from jetfleet.fleet.events import Alert
from jetfleet.fleet.lab import Lab
from jetfleet.gui.boards.doctor_dialog import DoctorDialog
from jetfleet.gui.models.dialog import ModelDialog
from jetfleet.gui.shell import notifications
from jetfleet.gui.widgets.empty_state import NO_MATCH
from tests.support.user import User, cells


def test_sorting_filtering_and_the_next_start(
    user, window, open_window, qtbot, bench, make_host, workshop, store
):
    for name, tags in (("nano-10", ["line"]), ("nano-2", ["line"]), ("<b>x", [])):
        board = describe_board(make_host().address, name, tags=tags)
        add_board(bench.lab, board, Answers(key_file=workshop.key, trust_new=True))
    table = window.boards.table
    user.wait(lambda: len(cells(table)) == 3)
    table.sortByColumn(0, Qt.SortOrder.DescendingOrder)
    window.activateWindow()
    user.choose(window.menuBar(), "Go", "Find")
    assert window.focusWidget() is window.boards.search
    user.fill(window.boards.search, "@LINE nano")
    assert [row[0] for row in cells(table)] == ["nano-10", "nano-2"]
    user.click_row(table, 0)
    user.fill(window.boards.search, "nothing")
    assert [each.text() for each in table.findChildren(QLabel) if each.isVisible()] == [NO_MATCH]
    assert window.boards.scan_button.isEnabled() and not window.boards.more_button.isVisible()
    user.choose(window.menuBar(), "View", "Dark")
    user.go_to("Monitor")
    window.resize(1100, 650)
    window.close()
    window.bridge.settings.sync()
    with Lab(store) as lab:
        again = open_window(lab)
        assert again.monitor.isVisible()
        again.pages.open("Boards")
        User(qtbot, again).wait(lambda: len(cells(again.boards.table)) == 3)
        assert [row[0] for row in cells(again.boards.table)] == ["nano-10", "nano-2", "<b>x"]
        assert (again.width(), again.height()) == (1100, 650)
        assert again.palette().color(QPalette.ColorRole.Base).lightness() < 128


def test_a_context_menu_offers_what_the_buttons_do(user, window, bench):
    bench.model()
    user.go_to("Models")
    user.wait(lambda: window.models.selected)
    window.models.list.customContextMenuRequested.emit(QPoint(5, 5))
    menu = QApplication.activePopupWidget()
    assert isinstance(menu, QMenu) and [each.text() for each in menu.actions()] == [
        "Edit…",
        "Build…",
        "Assign…",
        "Remove…",
    ]
    menu.close()


def test_long_messages_leave_the_buttons_on_the_screen(user, window):
    window.resize(1100, 600)
    lines = [f"n{number}: /{'long' * 100}" for number in range(100)]
    for line in lines[:10]:
        window.bridge.notice.emit(line)
    user.choose(window.menuBar(), "Lab", "Doctor…")
    dialog, screen = user.dialog(DoctorDialog), window.screen().availableGeometry()
    assert dialog.ui.message.text().startswith("Add a board first")
    dialog.move(0, screen.bottom() - dialog.height())
    dialog.show_message("\n".join(lines))
    user.look("long-message", dialog)
    assert screen.contains(dialog.geometry()) and (window.width(), window.height()) == (1100, 600)
    label = dialog.ui.message
    assert label.text().startswith("n0") and label.text().endswith("and 95 more")
    assert "n0:" in label.toolTip() and "n99:" in label.toolTip()
    assert all(
        window.centralWidget().rect().contains(each.geometry()) for each in window.messages.toasts.shown
    )


def test_alerts_that_come_together_make_one_notification(user, window, monkeypatch):
    sent = []
    monkeypatch.setattr(notifications, "notify", lambda _, text: sent.append(text))
    monkeypatch.setattr(notifications, "_GATHERING_MS", 0)
    monkeypatch.setattr(window, "isActiveWindow", lambda: False)
    for number in range(100):
        window.bridge.alert.emit(Alert(0, f"n{number}", is_trouble=number == 50))
    user.wait(lambda: sent)
    assert sent == ["n50\nn0\nand 98 more"] and window.sidebar.pages["Monitor"].badge
    user.go_to("Monitor")
    assert not window.sidebar.pages["Monitor"].badge


def test_the_model_dialog_uses_the_most_recently_named_file(user, window, onnx_file, tmp_path, monkeypatch):
    started = []
    monkeypatch.setattr(window.bridge, "run", lambda *work_and_replies: started.append(work_and_replies))
    window.models.add_model(tmp_path / "mistyped.onnx")
    dialog = user.dialog(ModelDialog)

    def name(file):
        dialog.ui.file.setText(str(file))
        dialog.ui.file.editingFinished.emit()

    name(onnx_file())
    (_, _, on_error), (work, on_done, _) = started
    on_error(FileNotFoundError())
    on_done(work())
    # The file is opened first, and its network is read in a second step.
    read, on_read, _ = started[2]
    on_read(read())
    assert dialog.ui.add_button.isEnabled() and not dialog.ui.message.isVisible()
    name("nano:")
    assert not dialog.ui.add_button.isEnabled()


def test_the_first_start_offers_the_demo(user, window, monkeypatch):
    started = []
    monkeypatch.setattr(
        "jetfleet.gui.widgets.first_steps.QProcess.startDetached", lambda *command: started.append(command)
    )
    user.go_to("Overview")
    user.wait(lambda: window.overview.first_steps)
    user.look("first-start")
    user.click(window.overview.first_steps.demo_button)
    assert started == [(sys.executable, ["-P", "-m", "jetfleet", "demo"])]


def test_the_window_starts_without_the_slow_libraries():
    script = "import sys, jetfleet.gui.app; print(*{'numpy', 'onnx', 'paramiko'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "\n"
