"""A reflashed board, noticed and brought back through the window."""

import shutil

import pytest

from jetfleet.demo.session import demo_session
from jetfleet.fleet.lab import Lab
from jetfleet.gui.boards.reflash_dialog import TrustDialog
from jetfleet.store.store import Store
from tests.support.sshd import PASSWORD
from tests.support.user import User, cells


@pytest.fixture
def synced(bench, host):
    [board] = bench.fleet([host], "a", "b", key_file=None, secrets={"password": PASSWORD})
    bench.sync()
    return board


def review(user, window):
    user.solve("new host key", "Review and rebuild…")
    dialog = user.dialog(TrustDialog)
    user.wait(dialog.ui.ok_button.isEnabled)
    return dialog


def wait_for_status(user, window, text):
    user.is_told(text)


def test_one_button_brings_it_back_with_no_build(synced, user, window, host):
    host.reflash(power_mode="5W")
    user.is_needed_for("n0 has a new host key. Was it reflashed?")
    user.look("reflash-banner")
    dialog = review(user, window)
    ui = dialog.ui
    on_console = host.fingerprint_line
    assert ui.fingerprint.text() in on_console.split() and "ssh_host_ed25519_key" in ui.check_command.text()
    assert "another machine" in ui.warning.text() and "password will be sent" in ui.warning.text()
    assert (ui.user.text(), ui.password.text()) == ("jetson", PASSWORD)
    user.look("trust-dialog", dialog)
    assert not host.logins_tried()
    assert cells(window.engines.ui.grid)[0][0].startswith("last seen ready")
    assert review(user, window) is dialog
    user.click(ui.ok_button)
    # The login cannot be cancelled, so closing the dialog must not stop the rebuild.
    dialog.close()
    wait_for_status(user, window, "0 built, 2 copied")
    user.wait(lambda: cells(window.boards.ui.table)[0][9:12] == ["2/2 ready", "–", "MAXN"])
    assert window.engines.isVisible() and not user.needs()


def test_another_jetpack_and_login_without_tensorrt_at_first(synced, user, window, host, tmp_path):
    host.reflash("lab", l4t="32.5.1", tensorrt="7.1.3.0", ms_per_layer=2)
    packages = host.read("var/lib/dpkg/status")
    host.write("var/lib/dpkg/status", "")
    shutil.move(host.trtexec, tmp_path / "trtexec")
    dialog = review(user, window)
    user.click(dialog.ui.ok_button)
    user.wait(lambda: "refused" in dialog.ui.message.text())
    user.fill(dialog.ui.user, "lab")
    user.finish(dialog)
    user.is_told("apt")
    user.look("tools-missing")
    shutil.move(tmp_path / "trtexec", host.trtexec)
    host.write("var/lib/dpkg/status", packages)
    wait_for_status(user, window, "2 built, 0 copied")
    user.go_to("Boards")
    details = window.boards.details.ui
    details.tabs.setCurrentWidget(details.history_tab)
    user.wait(lambda: {row[1] for row in cells(details.history)} >= {"reflashed", "stack", "latency"})
    user.look("history")


def test_another_board_gets_nothing_until_it_is_adopted(synced, user, window, host, store):
    host.serial = "1429999999999"
    host.reflash()
    dialog = review(user, window)
    user.click(dialog.ui.ok_button)
    user.wait(dialog.ui.adoption.isVisible)
    assert (
        "serial number is 1429999999999" in dialog.ui.adoption_text.text()
        and not dialog.ui.ok_button.isEnabled()
    )
    assert not (host.home / ".jetfleet/files").exists()
    assert store.boards.named("n0").state == "different-board"
    user.look("trust-dialog-other", dialog)
    user.click(dialog.ui.adopt_button)
    wait_for_status(user, window, "0 built, 2 copied")
    assert store.boards.named("n0").hardware.serial == "1429999999999"


def test_a_board_that_is_off_at_the_review_can_be_looked_for_again(synced, user, window, host):
    host.reflash()
    entry = user.is_needed_for("new host key")
    host.power_off()
    entry.buttons.by_label["Review and rebuild…"].click()
    dialog = user.dialog(TrustDialog)
    user.wait(lambda: "cannot be reached" in dialog.ui.message.text())
    host.start()
    user.click(dialog.ui.ok_button)
    user.wait(dialog.ui.fingerprint.isVisible)
    assert dialog.ui.ok_button.text() == "Trust and rebuild" and not host.logins_tried()


def test_the_demo_lets_the_user_reflash_a_board(qtbot, open_window):
    with (
        demo_session(2, build_seconds=0.3) as session,
        Store(session.data_folder) as store,
        Lab(store) as lab,
    ):
        window = open_window(lab, session)
        user = User(qtbot, window)
        user.wait(lambda: lab.is_connected(store.boards.named("nx-1").id))
        user.choose(window.demo_panel.reflash_menu, "nx-1", "With another JetPack")
        dialog = review(user, window)
        user.look("demo")
        user.finish(dialog)
        wait_for_status(user, window, "2 built, 0 copied")
        board = store.boards.named("nx-1")
        assert (board.stack.jetpack, board.hardware.power_mode) == ("4.6.1", "MODE_20W_6CORE")
