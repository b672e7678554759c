"""Reflashed boards, noticed and brought back through the window."""

import shutil

import pytest
from PySide6.QtCore import Qt

from jetfleet import Login
from jetfleet.demo.session import demo_session
from jetfleet.fleet.boards.inventory import scan_boards
from jetfleet.fleet.lab import Lab
from jetfleet.gui.boards.reflash_dialog import TrustDialog, offer_trust
from jetfleet.gui.boards.restore_sudo_dialog import RestoreSudoDialog
from jetfleet.gui.theme.fonts import fixed_font
from jetfleet.store.store import Store
from tests.support.accessibility import unnamed_controls, unreachable_controls
from tests.support.sshd import PASSWORD
from tests.support.user import User

TRUST = "Trust and rebuild"
BY_PASSWORD = {"key_file": None, "secrets": {"password": PASSWORD}}


@pytest.fixture(autouse=True)
def short_pause(monkeypatch):
    monkeypatch.setattr("jetfleet.gui.boards.click_guard._PAUSE_MS", 1)


@pytest.fixture
def synced(bench, host):
    [board] = bench.fleet([host], "a", "b", **BY_PASSWORD)
    bench.sync()
    return board


def fingerprint(host):
    return host.fingerprint_line.split()[1]


def entry_showing(user, *hosts):
    """Waits until "Needs you" shows the keys of these hosts, and its button can be clicked."""
    entry = user.is_needed_for("new host key")
    user.wait(lambda: all(fingerprint(each) in entry.detail.text() for each in hosts))
    user.wait(entry.buttons.by_label[TRUST].isEnabled)
    return entry


def opened_dialog(user, window, kind=TrustDialog):
    user.wait(lambda: any(each.isVisible() for each in window.findChildren(kind)))
    return user.dialog(kind)


def wait_for_engines(user, window, origins):
    """Waits until the rebuild has ended, and its builds, oldest first, got their engines in these ways."""

    def is_done():
        snapshot = window.bridge.snapshot
        found = [each.origin for each in snapshot.builds[: len(origins)] if each.state == "ready"]
        is_well = all(cell.state == "ready" and cell.board.state == "online" for cell in snapshot.plan.cells)
        return is_well and sorted(found) == origins and not window.bridge.syncs

    user.wait(is_done)


def test_one_click_brings_it_back_with_no_build(synced, user, window, host, store):
    host.reflash(power_mode="5W")
    entry = entry_showing(user, host)
    assert entry.title.text() == "n0 has a new host key. Was it reflashed?"
    assert entry.message.detail.splitlines() == [
        f"{fingerprint(host)}  ·  Its saved password will go to {host.address}.",
        "With the same JetPack, 2 engines come from the cache. jetfleet restores power mode MAXN.",
    ]
    assert f"{fixed_font().family()}'>{fingerprint(host)}<" in entry.detail.text()
    user.look_everywhere("reflash-entry")
    assert not host.logins_tried()
    user.click(button := entry.buttons.by_label[TRUST])
    assert entry.title.text() == "Logging in to n0…" and not button.isEnabled()
    user.look("reflash-working")
    wait_for_engines(user, window, ["reused"] * 2)
    assert store.boards.named("n0").hardware.power_mode == "MAXN" and len(store.builds.all()) == 4
    assert not (user.needs() or window.findChildren(TrustDialog))


def test_enter_presses_the_focused_button_and_accepts_no_key_in_a_field(bench, user, window, host, qtbot):
    bench.fleet([host], **BY_PASSWORD)
    host.reflash()
    details = entry_showing(user, host).buttons.by_label["Details"]
    details.setFocus()
    qtbot.keyClick(details, Qt.Key.Key_Return)
    dialog = user.dialog(TrustDialog)
    ui, [row] = dialog.ui, dialog.rows.values()
    user.wait(lambda: row.fingerprint.text() == fingerprint(host) and ui.ok_button.isEnabled())
    user.look("trust-dialog", dialog)
    assert "ssh_host_ed25519_key" in ui.check_command.text() and ui.check_command.isVisible()
    assert not (unnamed_controls(dialog) or unreachable_controls(dialog))
    user.click(details)
    assert user.dialog(TrustDialog) is dialog
    for field in (ui.password, ui.user, ui.key_file):
        field.setFocus()
        qtbot.keyClick(field, Qt.Key.Key_Return)
        assert field.isEnabled() and not host.logins_tried()
    ui.ok_button.setFocus()
    qtbot.keyClick(ui.ok_button, Qt.Key.Key_Return)
    assert not ui.ok_button.isEnabled()
    user.wait_for_dialogs_to_close(TrustDialog)
    user.wait(lambda: window.bridge.snapshot.boards[0].state == "online")


def test_a_key_that_changes_again_gets_nothing_and_is_shown(bench, user, window, host):
    bench.fleet([host], **BY_PASSWORD)
    host.reflash()
    entry = entry_showing(user, host)
    host.reflash()
    entry.buttons.by_label[TRUST].click()
    entry = entry_showing(user, host)
    assert entry.title.text() == "n0 showed yet another new host key, so nothing was sent"
    assert not (host.logins_tried() or window.findChildren(TrustDialog))

    user.click(entry.buttons.by_label["Details"])
    dialog = user.dialog(TrustDialog)
    [row] = dialog.rows.values()
    user.wait(dialog.ui.ok_button.isEnabled)
    host.reflash()
    user.click(dialog.ui.ok_button)
    user.wait(lambda: row.fingerprint.text() == fingerprint(host))
    assert "nothing was sent" in row.remark.text() and not (
        host.logins_tried() or dialog.ui.ok_button.isDefault()
    )


def test_a_board_that_is_off_at_the_click_is_offered_again_when_it_is_back(bench, user, window, host):
    [board] = bench.fleet([host], **BY_PASSWORD)
    host.reflash()
    entry = entry_showing(user, host)
    host.power_off()
    entry.buttons.by_label[TRUST].click()
    user.is_told("cannot be reached")
    user.wait(lambda: window.bridge.snapshot.boards[0].state == "offline")
    assert not any("host key" in title for title in user.needs())
    offer_trust(window.bridge, window, board)
    dialog = user.dialog(TrustDialog)
    [row] = dialog.rows.values()
    user.wait(lambda: "cannot be reached" in row.remark.text())
    assert dialog.ui.ok_button.text() == "Try again"
    host.start()
    user.click(dialog.ui.ok_button)
    user.wait(lambda: dialog.ui.ok_button.text() == TRUST)
    assert row.fingerprint.text() == fingerprint(host) and not host.logins_tried()


def test_another_jetpack_and_login_without_tensorrt_at_first(synced, user, window, host, tmp_path, qtbot):
    host.reflash("lab", l4t="32.5.1", tensorrt="7.1.3.0", ms_per_layer=2)
    packages = host.read("var/lib/dpkg/status")
    host.write("var/lib/dpkg/status", "")
    shutil.move(host.trtexec, tmp_path / "trtexec")
    user.click(entry_showing(user, host).buttons.by_label[TRUST])
    dialog = opened_dialog(user, window)
    assert "refused the password" in dialog.rows[synced.id].remark.text()
    user.fill(dialog.ui.user, "lab")
    user.look("trust-dialog-login", dialog)
    # The click has accepted the key already.
    qtbot.keyClick(dialog.ui.user, Qt.Key.Key_Return)
    user.is_told("apt")
    shutil.move(tmp_path / "trtexec", host.trtexec)
    host.write("var/lib/dpkg/status", packages)
    wait_for_engines(user, window, ["built"] * 2)


def test_several_boards_take_one_click_and_only_the_odd_ones_ask(bench, user, window, make_host, store):
    same, renamed, replaced = hosts = [make_host() for _ in range(3)]
    boards = bench.fleet(hosts, "a", **BY_PASSWORD)
    bench.sync()
    replaced.serial = "1429999999999"
    same.reflash(), renamed.reflash("lab"), replaced.reflash()
    entry = entry_showing(user, *hosts)
    assert all(each.address in entry.detail.text() for each in hosts)
    assert "3 engines come from the cache" in entry.detail.text()
    user.look_everywhere("reflash-three")
    user.click(entry.buttons.by_label[TRUST])
    dialog = opened_dialog(user, window)
    assert [*dialog.rows] == [board.id for board in boards[1:]]
    other = dialog.rows[boards[2].id]
    assert "serial number is 1429999999999" in other.remark.text() and not other.is_ticked
    user.look("trust-dialog-odd", dialog)
    user.fill(dialog.ui.user, "lab")
    user.click(dialog.ui.ok_button)
    user.wait(lambda: len(dialog.rows) == 1 and other.adopt_button.isEnabled())
    user.look("trust-dialog-other", dialog)
    assert not ((replaced.home / ".jetfleet").exists() or dialog.ui.ok_button.isVisible())
    user.wait(lambda: user.needs()[:1] == ["A different board may have the address of n2"])
    user.click(other.adopt_button)
    wait_for_engines(user, window, ["reused"] * 3)
    assert store.boards.named("n2").hardware.serial == "1429999999999"


def test_many_boards_take_one_dialog_one_password_and_one_sync(bench, user, window, make_host, monkeypatch):
    hosts = [make_host() for _ in range(4)]
    boards = bench.fleet(hosts)
    syncs = []
    monkeypatch.setattr(
        "jetfleet.gui.core.sync_runner.start_sync", lambda _, boards, *a, **k: syncs.append(boards)
    )
    for host in hosts:
        host.reflash()
    scan_boards(bench.lab, boards)
    user.solve("n0, n1, n2 and n3 have new host keys", "Review and rebuild…")
    dialog = user.dialog(TrustDialog)
    rows = [*dialog.rows.values()]
    user.wait(dialog.ui.ok_button.isEnabled)
    assert [each.fingerprint.text() for each in rows] == [*map(fingerprint, hosts)]
    assert all(host.address in each.destination.text() for host, each in zip(hosts, rows, strict=True))
    rows[3].tick.click()
    user.look("trust-dialog-many", dialog)
    assert dialog.ui.ok_button.text() == "Trust 3 boards and rebuild"
    user.click(dialog.ui.ok_button)
    user.wait(lambda: dialog.ui.ok_button.text() == "Log in and rebuild")
    user.fill(dialog.ui.password, PASSWORD)
    user.finish(dialog)
    assert [[board.name for board in each] for each in syncs] == [["n0", "n1", "n2"]]
    assert not hosts[3].logins_tried()
    assert "No password is saved" in entry_showing(user, hosts[3]).detail.text()


def test_sudo_is_asked_for_only_when_the_restore_needs_it(bench, user, window, host, store, workshop):
    bench.fleet([host])
    host.reflash(power_mode="5W")
    host.authorize(workshop.key)
    user.click(entry_showing(user, host).buttons.by_label[TRUST])
    dialog = opened_dialog(user, window, RestoreSudoDialog)
    user.fill(dialog.sudo.password, PASSWORD)
    user.look("restore-sudo", dialog)
    user.finish(dialog)
    user.wait(lambda: store.boards.named("n0").hardware.power_mode == "MAXN" and not window.bridge.syncs)


def test_a_jump_hosts_key_and_then_the_boards_own_are_each_shown(bench, user, window, make_host, workshop):
    gateway, host = make_host(), make_host()
    login = Login(key_file=workshop.key, trust=True)
    bench.api.add_board(host.address, name="n0", jump=gateway.address, login=login)
    host.replace_host_keys(), gateway.replace_host_keys()
    bench.api.scan()
    entry = entry_showing(user, gateway)
    assert "jump host of n0" in entry.title.text() and gateway.address in entry.detail.text()
    user.click(entry.buttons.by_label[TRUST])
    entry = entry_showing(user, host)
    assert entry.title.text().startswith("n0 has a new") and not host.logins_tried()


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
        user.solve("nx-1 has a new host key", TRUST)
        user.wait(lambda: window.bridge.syncs)
        user.wait(lambda: not window.bridge.syncs)
        board = store.boards.named("nx-1")
        assert (board.stack.jetpack, board.hardware.power_mode) == ("4.6.1", "MODE_20W_6CORE")
        assert [(each.origin, each.state) for each in store.builds.all()[:2]] == [("built", "ready")] * 2
