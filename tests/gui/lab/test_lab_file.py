import tomllib

from PySide6.QtWidgets import QFileDialog, QMessageBox

from jetfleet.fleet.boards.inventory import describe_board
from jetfleet.gui.boards.setup_dialog import SetupDialog
from jetfleet.gui.lab.approval_dialog import ApprovalDialog
from jetfleet.gui.lab.lab_file_dialog import LabFileDialog
from jetfleet.planning.setup import Setup
from tests.support.sshd import public_key


def test_a_lab_file_is_shown_applied_approved_and_exported(bench, host, window, user, onnx_file, tmp_path):
    bench.model("old")
    (tmp_path / "app.conf").write_text("threshold = <b>3</b>\n")
    text = f"""
        [boards.nano]
        address = "{host.address}"
        host_key = "{public_key(host.host_keys[0])}"
        [models.net]
        file = "{onnx_file().name}"
        boards = ["nano"]
        [setup.nano]
        stop_command = "sudo systemctl stop app"
        start_command = "sudo systemctl start app"
        files = {{ "/etc/app.conf" = "app.conf" }}
    """
    (path := tmp_path / "lab.toml").write_text(text.replace("address", "adress"))
    user.choose(window.menuBar(), "Lab", "Apply a lab file…")
    user.pick_file(path)
    dialog = user.dialog(LabFileDialog)
    user.wait(lambda: "line 3, boards.nano.adress" in dialog.ui.message.text())
    user.look("lab-file-fault", dialog)
    path.write_text(text)
    user.click(dialog.ui.ok_button)
    user.wait(lambda: "kept: the model old" in dialog.ui.changes.toPlainText())
    for box, words in ((dialog.ui.prune, "Remove the model old"), (dialog.ui.trust, "Accept the host key")):
        box.click()
        user.wait(lambda words=words: words in dialog.ui.changes.toPlainText())
    user.look("lab-file", dialog)
    assert dialog.ui.changes.toPlainText().startswith("This deletes or replaces:\n• The model old, with")
    assert bench.store.boards.all() == []
    user.finish(dialog)
    assert [each.name for each in bench.store.models.all()] == ["net"] and bench.store.logins.board_pins()

    user.click(user.dialog(ApprovalDialog).ui.cancel_button)
    user.is_needed_for("Approve")
    user.look("approval-need")
    user.solve("Approve", "Read and approve…")
    dialog = user.dialog(ApprovalDialog)
    user.wait(lambda: "| threshold = <b>3</b>" in dialog.ui.lines.toPlainText())
    user.look("approval", dialog)
    user.finish(dialog)
    user.wait(lambda: "approval" not in window.needs.messages)

    user.choose(window.menuBar(), "Lab", "Export the lab…")
    user.pick_file(exported := tmp_path / "exported.toml")
    user.wait(exported.exists)
    assert tomllib.loads(exported.read_text())["models"]["net"]["boards"] == ["nano"]

    exported.write_text(f'{exported.read_text()}[boards.new]\naddress = "me@127.0.0.1:1"\n')
    user.wait_for_dialogs_to_close(QFileDialog)
    user.choose(window.menuBar(), "Lab", "Export the lab…")
    # Its own question about the file would block the test.
    user.dialog(QFileDialog).setOption(QFileDialog.Option.DontConfirmOverwrite)
    user.pick_file(exported)
    asked = user.answering("Export", lambda: user.wait(lambda: window.findChildren(QMessageBox)))
    assert "boards.new, which the lab does not have" in asked
    user.wait(lambda: "boards.new" not in exported.read_text())


def test_the_set_up_dialog_approves_no_command_that_it_only_showed(bench, window, user):
    bench.store.boards.add_unreached([board := describe_board("me@127.0.0.1:1", "nano")])
    theirs = Setup(stop_command="true\n", start_command="x" * 40_000)
    bench.store.setups.propose({board.id: theirs})
    user.wait(lambda: window.bridge.snapshot.setups)
    dialog = SetupDialog(window.bridge, window, board)
    dialog.ui.swap.setValue(64)
    assert dialog.form.read("nano", theirs).given == {"swap_mb": 64}
