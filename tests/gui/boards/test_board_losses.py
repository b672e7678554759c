"""The Edit and Remove dialogs show what would be lost, and ask for confirmation."""

from PySide6.QtWidgets import QMessageBox

from jetfleet.fleet import sudo
from jetfleet.fleet.boards.inventory import edit_board
from jetfleet.fleet.lab import Lab
from jetfleet.fleet.models.assignments import assign
from jetfleet.gui.boards.edit_dialog import EditDialog
from jetfleet.gui.boards.remove_dialog import RemoveDialog
from tests.support.bench import Bench
from tests.support.sshd import PASSWORD


def test_edit_asks_before_a_tag_goes(bench, host, user, window, store, tmp_path):
    edit_board(bench.lab, bench.add(host), tags=["line"])
    assign(store, bench.model("yolo").name, ["@line"])
    (source := tmp_path / "app.conf").write_text("threshold = 3")
    bench.set_up("@line", files={"~/app.conf": source})
    user.wait(lambda: window.bridge.snapshot.setups)
    user.choose(window.boards.menu, "Edit…")
    dialog = user.dialog(EditDialog)
    user.fill(dialog.ui.tags, "canary")

    def save():
        user.click(dialog.ui.ok_button)
        user.wait(lambda: any(box.isVisible() for box in dialog.findChildren(QMessageBox)))

    asked = user.answering("Go back", save)
    assert all(words in asked for words in ("@line", "yolo", "~/app.conf"))
    assert store.boards.named("nano").tags == ("line",)
    user.answering("Change tags", save)
    user.wait_for_dialogs_to_close(EditDialog)
    assert store.boards.named("nano").tags == ("canary",)


def test_remove_and_clean_asks_for_sudo(bench, host, user, window, store, workshop, onnx_file):
    [board] = bench.fleet([host], "yolo")
    # Another lab object gets the password, so that the window has to ask for it.
    with Lab(store) as lab:
        sudo.give_password(lab, board, PASSWORD)
        Bench(lab, workshop.key, onnx_file).set_up("n0", swap_mb=64)
    bench.sync()
    user.choose(window.boards.menu, "Remove…")
    dialog = user.dialog(RemoveDialog)
    ui = dialog.ui
    user.wait(lambda: "yolo.engine" in ui.details.toPlainText().partition("This stays")[2])
    user.look("remove-dialog", dialog)
    ui.clean.setChecked(True)
    user.wait(lambda: "Remove the swap file" in ui.details.toPlainText())
    user.click(ui.ok_button)
    user.fill(dialog.sudo.password, PASSWORD)
    user.look("remove-dialog-clean", dialog)
    assert host.engine("yolo").exists()
    user.finish(dialog)
    assert not (store.boards.all() or host.engine("yolo").exists() or (host.root / "jetfleet.swap").exists())


def test_remove_shows_the_commands_for_a_board_that_is_off(bench, host, user, window, store):
    bench.add(host, key_file=None, secrets={"password": PASSWORD})
    host.power_off()
    user.choose(window.boards.menu, "Remove…")
    dialog = user.dialog(RemoveDialog)
    user.click(dialog.ui.ok_button)
    user.wait(lambda: dialog.ui.heading.text() == "Removed nano.")
    user.look("remove-dialog-by-hand", dialog)
    assert "authorized_keys" in dialog.ui.details.toPlainText() and not store.boards.all()
    assert not dialog.ui.ok_button.isVisible()
