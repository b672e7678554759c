"""Set-up, notes, commands and reboots, through the window."""

import pytest

from jetfleet.fleet.boards.inventory import edit_board
from jetfleet.gui.boards.edit_dialog import EditDialog
from jetfleet.gui.boards.reboot_dialog import RebootDialog
from jetfleet.gui.boards.run_dialog import RunDialog
from jetfleet.gui.boards.setup_dialog import SetupDialog
from jetfleet.planning.setup import Setup
from tests.support.accessibility import unnamed_controls, unreachable_controls
from tests.support.sshd import PASSWORD
from tests.support.user import cells


@pytest.fixture
def board(bench, host):
    """A board that was added with a key, so its sudo password is not known."""
    return bench.add(host)


def open_dialog(user, window, entry, kind):
    user.choose(window.boards.menu, entry)
    return user.dialog(kind)


def give_sudo_password(user, dialog):
    user.click(dialog.ui.ok_button)
    user.fill(dialog.sudo.password, PASSWORD)


def test_set_up_is_shown_first_then_applied_and_undone(board, user, window, host, store, tmp_path):
    (source := tmp_path / "app.conf").write_text("threshold = 3")
    dialog = open_dialog(user, window, "Set-up…", SetupDialog)
    ui = dialog.ui
    assert ui.swap.isVisible() and not any(each.isVisible() for each in (ui.cmake, ui.files, ui.stop_command))
    assert (ui.power_mode.currentText(), ui.swap.text()[:13]) == ("Not set (now MAXN)", "Not set (now ")
    user.look("setup-new", dialog)
    ui.power_mode.setCurrentText("5W")
    dialog.form.add_file(source)
    for place in (3, 2, 0, 1):
        ui.tabs.setCurrentIndex(place)
        user.look(f"setup-tab-{place}", dialog)
        assert not unnamed_controls(dialog) + unreachable_controls(dialog)
    user.fill(ui.stop_command, "sudo systemctl stop app")
    user.click(ui.ok_button)
    user.wait(lambda: "needs both" in ui.message.text())
    user.fill(ui.start_command, "sudo systemctl start app")
    user.click(ui.ok_button)
    user.wait(lambda: ui.ok_button.text() == "Apply")
    ui.swap.setValue(64)
    assert (ui.ok_button.text(), ui.changes.toPlainText()) == ("Show changes", "")
    user.click(ui.ok_button)
    user.wait(lambda: "MAXN → 5W" in ui.changes.toPlainText())
    assert not store.setups.all() and not (host.home / "app.conf").exists()
    user.click(ui.ok_button)
    user.fill(dialog.sudo.password, "wrong")
    user.click(ui.ok_button)
    user.wait(lambda: "refused" in ui.message.text())
    user.look("setup-dialog", dialog)
    user.fill(dialog.sudo.password, PASSWORD)
    user.finish(dialog)
    assert (host.home / "app.conf").read_text() == "threshold = 3"
    assert store.boards.get(board.id).hardware.power_mode == "5W"
    user.wait(lambda: ("Swap file", "64.0 MB") in window.boards.details.setup.facts)

    dialog = open_dialog(user, window, "Set-up…", SetupDialog)
    assert cells(dialog.ui.files) == [["app.conf", "~/app.conf"]]
    titles = [dialog.ui.tabs.tabText(place) for place in range(4)]
    assert titles == ["Power and memory (2)", "Application (2)", "Files (1)", "Plugin library"]
    user.click(dialog.ui.clear_button)
    user.click(dialog.ui.ok_button)
    user.wait(lambda: "5W → MAXN" in dialog.ui.changes.toPlainText())
    user.finish(dialog)
    assert not (host.home / "app.conf").exists() and not (host.root / "jetfleet.swap").exists()
    assert store.boards.get(board.id).hardware.power_mode == "MAXN"


def test_notes_and_tags(board, user, window):
    dialog = open_dialog(user, window, "Edit…", EditDialog)
    user.fill(dialog.ui.address, "nowhere")
    user.click(dialog.ui.ok_button)
    user.wait(lambda: "USER@HOST" in dialog.ui.message.text())
    user.fill(dialog.ui.address, str(board.address))
    user.fill(dialog.ui.tags, "bench, @camera")
    dialog.ui.notes.setPlainText("<b>Shelf 2</b>\nThe fan rattles")
    user.look("edit-dialog", dialog)
    user.finish(dialog)
    user.wait(lambda: window.boards.details.notes.text() == "<b>Shelf 2</b>\nThe fan rattles")
    assert "@bench @camera" in cells(window.boards.table)[0]
    user.look("notes")


def test_run_a_command_and_reboot(board, user, window, store):
    dialog = open_dialog(user, window, "Run a command…", RunDialog)
    user.fill(dialog.ui.command, "echo '<b>hello'; exit 3")
    user.click(dialog.ui.ok_button)
    user.wait(lambda: dialog.ui.message.text() == "The command failed on nano.")
    assert dialog.ui.output.toPlainText().startswith("nano | <b>hello\nnano | The command on nano exited")
    user.look("run-dialog", dialog)
    user.click(dialog.ui.cancel_button)
    dialog = open_dialog(user, window, "Reboot…", RebootDialog)
    give_sudo_password(user, dialog)
    user.look("reboot-dialog", dialog)
    user.finish(dialog)
    assert [each.kind for each in store.history.of(board.id)] == ["reboot"]


def test_open_a_terminal(board, user, window, tmp_path, monkeypatch):
    emulator, told = tmp_path / "terminal", tmp_path / "told"
    emulator.write_text(f'#!/bin/sh\necho "$@" > {told}\n')
    emulator.chmod(0o755)
    monkeypatch.setenv("TERMINAL", str(emulator))
    user.choose(window.boards.menu, "Open a terminal here")
    user.wait(lambda: told.exists() and told.read_text().endswith("-m jetfleet board terminal -- nano\n"))


def test_open_dialogs_keep_to_their_board_and_to_their_own_changes(
    board, user, window, bench, make_host, store
):
    editing = open_dialog(user, window, "Edit…", EditDialog)
    setting_up = open_dialog(user, window, "Set-up…", SetupDialog)
    setting_up.ui.tabs.setCurrentWidget(setting_up.ui.application)
    user.fill(setting_up.ui.stop_command, "true")
    user.fill(setting_up.ui.start_command, "true")
    user.click(setting_up.ui.ok_button)
    user.wait(lambda: setting_up.ui.ok_button.text() == "Apply")
    bench.set_up("nano", jetson_clocks=False)
    edit_board(bench.lab, board, name="renamed", tags=["new"])
    bench.add(make_host(), "nano")
    user.wait(lambda: len(window.bridge.snapshot.boards) == 2)
    editing.ui.notes.setPlainText("A note")
    user.finish(editing)
    user.finish(setting_up)
    now = store.boards.get(board.id)
    assert (now.name, now.tags, now.notes) == ("renamed", ("new",), "A note")
    assert store.setups.all() == {
        board.id: Setup(jetson_clocks=False, stop_command="true", start_command="true")
    }
