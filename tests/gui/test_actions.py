"""Invalid input in the dialogs, and the less common buttons."""

from PySide6.QtWidgets import QMessageBox

from jetfleet.gui.boards.add_dialog import BoardDialog
from jetfleet.gui.boards.remove_dialog import RemoveDialog
from jetfleet.gui.builds.dialog import BuildDialog
from jetfleet.gui.models.dialog import ModelDialog
from tests.support.sshd import PASSWORD, free_port, make_key
from tests.support.user import cells


def states(window):
    return [row[:2] for row in cells(window.pages.open("Boards").table)]


def test_the_board_dialog_stays_open_until_the_login_works(user, window, host, tmp_path):
    host.authorize(key := make_key(tmp_path / "locked", "ed25519", "sesame"))
    user.choose(window.menuBar(), "Lab", "Add board…")
    dialog = user.dialog(BoardDialog)
    ui = dialog.ui
    for address, message in (("nano", "USER@HOST"), (f"a@127.0.0.1:{free_port()}", "cannot be reached")):
        user.fill(ui.address, address)
        user.click(ui.ok_button)
        user.wait(lambda message=message: message in ui.message.text())
    user.fill(ui.address, host.address)
    user.fill(ui.key_file, str(key))
    user.click(ui.ok_button)
    user.click(ui.trust_button)
    user.wait(ui.question.isVisible)
    user.fill(ui.answer, "wrong")
    user.click(ui.ok_button)
    user.wait(lambda: "does not open" in ui.message.text())
    user.look("board-dialog-passphrase", dialog)
    user.fill(ui.answer, "sesame")
    user.click(ui.ok_button)
    user.wait(lambda: states(window) == [[f"127.0.0.1:{host.port}", "Online"]])


def test_a_board_goes_away_comes_back_and_needs_a_new_login(user, window, bench, host):
    bench.add(host)
    user.wait(lambda: states(window) == [["nano", "Online"]] and host.processes())
    host.power_off()
    user.wait(lambda: states(window) == [["nano", "Offline"]])
    assert "Last seen" in window.boards.details.subtitle.text()
    user.look("board-offline")
    (host.home / ".ssh/authorized_keys").unlink()
    host.start()
    user.wait(lambda: states(window) == [["nano", "Login refused"]])
    user.choose(window.boards.menu, "Log in…")
    dialog = user.dialog(BoardDialog)
    user.fill(dialog.ui.password, PASSWORD)
    user.click(dialog.ui.ok_button)
    user.wait(lambda: states(window) == [["nano", "Online"]])
    user.choose(window.boards.menu, "Remove…")
    user.finish(user.dialog(RemoveDialog))
    user.wait(lambda: window.boards.first_steps and window.boards.first_steps.isVisible())


def test_the_model_dialog_names_what_is_wrong(user, window, onnx_file, store):
    path = onnx_file(input_shape=("n", 3, "h", "w"))
    cut = path.with_name("cut.onnx")
    cut.write_bytes(path.read_bytes()[:500])
    user.drop(cut)
    dialog = user.dialog(ModelDialog)
    user.wait(lambda: "cut.onnx is cut off" in dialog.ui.message.text())
    assert not dialog.ui.add_button.isEnabled()
    user.click(dialog.ui.cancel_button)
    user.drop(path)
    dialog = user.dialog(ModelDialog)
    user.click(dialog.ui.add_button)
    user.wait(lambda: "has free sizes" in dialog.ui.message.text())
    user.look("model-dialog-shape", dialog)
    user.fill(dialog.form.shape_fields["images"], "1x3x64x64")
    user.click(dialog.ui.add_button)
    user.wait(lambda: window.models.isVisible() and window.models.selected)
    assert window.models.selected.options.shapes == {"images": [[1, 3, 64, 64]] * 3}
    user.look("models")
    user.click(window.models.remove_button)
    asked = user.answering("Remove", lambda: user.wait(lambda: window.findChildren(QMessageBox)))
    assert "The model net, with 1 version" in asked and "net.onnx" in asked
    user.wait(lambda: not store.models.all())


def test_send_only_then_build_and_cancel(user, window, bench, host):
    bench.add(host)
    bench.model()
    host.hold_builds()
    user.wait(lambda: window.bridge.snapshot.models)
    user.click(window.boards.build_button)
    user.look("build-dialog", user.dialog(BuildDialog))
    user.click(user.dialog(BuildDialog).ui.push_button)
    user.is_told("net on nano: sent")
    user.click(window.boards.build_button)
    user.click(user.dialog(BuildDialog).ui.ok_button)
    view = window.builds.view
    user.wait(lambda: len(view.log.model.lines) > 30)
    scroll_bar = view.log.table.verticalScrollBar()
    user.wait(lambda: scroll_bar.value() == scroll_bar.maximum() > 0)
    scroll_bar.setValue(0)
    user.wait(lambda: len(view.log.model.lines) > 60)
    assert scroll_bar.value() == 0
    user.click_and_answer(window.builds.cancel_button, "Cancel build")
    user.wait(lambda: view.build.state == "cancelled")
    assert [each.model for each in bench.store.assignments.all()] == ["net"]


def test_the_window_finalizes_a_build_that_a_command_started(user, window, bench, host, jetfleet):
    bench.add(host)
    bench.model()
    jetfleet("build", "net", "nano", "--detach")
    user.go_to("Builds")
    user.wait(lambda: [build.state for build in window.bridge.snapshot.builds] == ["ready"])
    assert host.engine("net").is_file()


def test_a_board_that_could_not_run_the_agent_is_soon_tried_again(open_window, qtbot, bench, host):
    bench.add(host)
    host.settings = ["ForceCommand echo System is booting up"]
    host.restart()
    window = open_window(bench.lab)
    qtbot.waitUntil(lambda: states(window) == [["nano", "Offline"]], timeout=30_000)
    host.settings = []
    host.restart()
    qtbot.waitUntil(lambda: states(window) == [["nano", "Online"]], timeout=30_000)
