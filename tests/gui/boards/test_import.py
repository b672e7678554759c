"""Boards come in from a file or a search, and get their first login."""

import pytest
from PySide6.QtCore import Qt

from jetfleet.fleet.boards.inventory import describe_board
from jetfleet.gui.boards.add_dialog import BoardDialog
from jetfleet.gui.boards.find_dialog import FindDialog
from jetfleet.gui.boards.first_login_dialog import FirstLoginDialog
from jetfleet.gui.boards.import_dialog import ImportDialog
from jetfleet.gui.shell.dropped_files import Kind, kind_of
from tests.support.listings import write
from tests.support.sshd import PASSWORD
from tests.support.user import cells


def states(window):
    return {board.name: board.state for board in window.bridge.snapshot.boards}


def lab_menu(window):
    return window.menuBar().actions()[0].menu()


def test_a_dropped_spreadsheet_with_a_bad_row_and_a_board_that_comes_on_later(
    user, window, qtbot, make_host, tmp_path
):
    on, doubted, off = (make_host(authorized=False) for _ in range(3))
    off.power_off()
    rows = [f"<b>on</b>;{on.address};bench", f"doubted;{doubted.address};", f"off;{off.address};", "bad;;"]
    user.look("first-start")
    user.drop(write(tmp_path / "lab.csv", "\n".join(["Name;Host;Tags", *rows])))
    dialog = user.dialog(ImportDialog)
    user.wait(dialog.ui.problems.isVisible)
    user.look("import", dialog)
    assert "line 5" in dialog.ui.problems_text.text() and not dialog.ui.ok_button.isEnabled()
    dialog.ui.leave_out.click()
    user.finish(dialog)

    dialog = user.dialog(FirstLoginDialog)
    user.fill(dialog.ui.password, PASSWORD)
    user.look("first-login", dialog)
    assert cells(dialog.ui.rows)[0][3] == on.fingerprint_line.split()[1]
    qtbot.keyClick(dialog.ui.password, Qt.Key.Key_Return)
    assert dialog.ui.password.isEnabled() and not on.logins_tried()
    dialog.ui.rows.topLevelItem(1).setCheckState(0, Qt.CheckState.Unchecked)
    assert dialog.ui.ok_button.text() == "Trust 1 key and log in"
    user.click(dialog.ui.ok_button)
    user.wait(lambda: cells(dialog.ui.rows)[0][2] == "Online")
    user.click(dialog.ui.cancel_button)

    off.start()
    user.is_needed_for("doubted and off need a first login")
    user.look("waiting")
    assert not off.logins_tried() and not doubted.logins_tried()
    user.solve("need a first login", "Log in…")
    dialog = user.dialog(FirstLoginDialog)
    user.click(dialog.ui.ok_button)
    user.wait(lambda: [row[2] for row in cells(dialog.ui.rows)] == ["Login refused"] * 2)
    user.fill(dialog.ui.password, PASSWORD)
    user.finish(dialog)
    user.wait(lambda: set(states(window).values()) == {"online"})
    assert not any("first login" in title for title in user.needs())

    user.choose(lab_menu(window), "Export boards for Ansible…")
    user.pick_file(tmp_path / "out.yml")
    user.is_told("Wrote 3 boards")
    assert off.serial in (tmp_path / "out.yml").read_text()


def test_the_ssh_config_from_the_menu_and_by_alias(user, window, make_host, workshop, home):
    hosts = {"a": make_host(), "b": make_host()}
    blocks = [f"Host {alias}\nPort {host.port}\n" for alias, host in hosts.items()]
    shared = f"Host *\nHostName 127.0.0.1\nUser jetson\nIdentityFile {workshop.key}\n"
    write(home / ".ssh/config", "".join([*blocks, shared]))
    user.choose(lab_menu(window), "Import ~/.ssh/config…")
    dialog = user.dialog(ImportDialog)
    user.wait(lambda: cells(dialog.ui.rows))
    dialog.ui.rows.topLevelItem(1).setCheckState(0, Qt.CheckState.Unchecked)
    user.finish(dialog)
    user.finish(user.dialog(FirstLoginDialog))
    assert "Connection from" not in hosts["b"].server_log

    user.click(window.boards.add_button)
    dialog = user.dialog(BoardDialog)
    user.fill(dialog.ui.address, "b")
    user.click(dialog.ui.ok_button)
    user.click(dialog.ui.trust_button)
    user.wait(lambda: states(window) == {"a": "online", "b": "online"})


def test_a_jump_hosts_password_goes_to_that_jump_host_alone(user, window, bench, make_host, workshop):
    asked, other, host = make_host(authorized=False), make_host(authorized=False), make_host()
    boards = [describe_board(host.address, f"n{n}", each.address) for n, each in enumerate([asked, other])]
    bench.store.boards.add_unreached(boards)
    (dialog := FirstLoginDialog(window.bridge, window, boards)).show()
    user.fill(dialog.ui.key_file, str(workshop.key))
    user.click(dialog.ui.ok_button)
    user.fill(dialog.ui.answer, PASSWORD)
    user.look("jump-password", dialog)
    assert asked.address in dialog.ui.question_text.text()
    user.click(dialog.ui.ok_button)
    user.wait(lambda: other.address in dialog.ui.question_text.text())
    assert cells(dialog.ui.rows)[0][3] == host.fingerprint_line.split()[1]
    dialog.ui.rows.topLevelItem(1).setCheckState(0, Qt.CheckState.Unchecked)
    user.click(dialog.ui.ok_button)
    user.wait(lambda: cells(dialog.ui.rows)[0][2] == "Online")
    assert "password" not in other.server_log + host.server_log


def test_a_board_is_found_on_request_and_added(network, user, window, make_host):
    _, host = network.add_host(make_host, "198.51.100.11", authorized=False)
    user.choose(lab_menu(window), "Find boards…")
    dialog = user.dialog(FindDialog)
    user.click(dialog.ui.usb_button)
    user.wait(lambda: "no USB network" in dialog.ui.message.text())
    assert "Connection from" not in host.server_log
    user.fill(dialog.ui.range, "198.51.100.10-12")
    user.click(dialog.ui.range_button)
    user.click(dialog.ui.ok_button)
    user.look("find", dialog)
    dialog = user.dialog(BoardDialog)
    dialog.ui.address.insert("jetson")
    assert dialog.ui.address.text() == "jetson@198.51.100.11"
    user.fill(dialog.ui.password, PASSWORD)
    user.click(dialog.ui.ok_button)
    user.wait(dialog.ui.trust_button.isVisible)
    assert not host.logins_tried()
    user.click(dialog.ui.trust_button)
    user.wait(lambda: states(window) == {"198.51.100.11": "online"})


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("hosts", "nano-1\n", Kind.BOARDS),
        ("production", "[nanos]\na ansible_user=ada\n", Kind.BOARDS),
        ("lab.yml", "all:\n  hosts:\n    a:\n", Kind.BOARDS),
        ("config", "Host a\n  User ada\n", Kind.BOARDS),
        ("sheet.txt", "Name\tIP\na\t127.0.0.2\n", Kind.BOARDS),
        ("infer.yml", "property:\n  onnx-file: a.onnx\n", Kind.MODEL),
        ("build.txt", "Host key verification failed.\nHost Latency\n", Kind.LOG),
        ("lab.toml", "[boards]\n", Kind.LAB),
    ],
)
def test_what_a_dropped_file_is_taken_for(tmp_path, name, content, kind):
    assert kind_of(write(tmp_path / name, content)) is kind
