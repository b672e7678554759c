"""The window asks before a model's code runs, and before a build shows a TAO key."""

from PySide6.QtWidgets import QMessageBox

from jetfleet.fleet.models.assignments import assign
from jetfleet.gui.builds.dialog import BuildDialog
from jetfleet.gui.engines.rebuild_dialog import RebuildDialog
from jetfleet.gui.engines.rollback_dialog import RollbackDialog
from jetfleet.gui.lab.approval_dialog import ApprovalDialog
from jetfleet.gui.models.dialog import ModelDialog
from jetfleet.ssh.secret_store import SecretStore
from tests.fleet.builders.test_key_exposure import add_account
from tests.fleet.builders.test_tao import install_converter, tao  # noqa: F401
from tests.fleet.setup.test_model_approval import apply_model, forget_approvals, waiting
from tests.gui.models.test_model_kinds import opened, ready
from tests.support.model_files import ETLT_KEY, write_etlt, write_plugin_library
from tests.support.user import User


def answer(user, window, text):
    user.wait(lambda: any(box.isVisible() for box in window.findChildren(QMessageBox)))
    return user.answering(text, lambda: None)


def test_the_model_dialog_approves_only_what_was_typed_and_the_overview_the_rest(
    user, window, bench, tmp_path
):
    library, theirs = write_plugin_library(tmp_path / "libmine.so", "A"), "--plugins=/opt/theirs.so"
    apply_model(
        bench, tmp_path, file=bench.onnx_file().name, plugins=[library.name], extra_arguments=[theirs]
    )
    user.is_needed_for("Approve")
    dialog = opened(user, window, bench.onnx_file(seed=2), 0)
    user.click(dialog.ui.more_button)
    arguments = dialog.form.widget("extra_arguments")
    user.fill(arguments, f"{arguments.text()} --plugins=/opt/mine.so")
    user.click(dialog.ui.add_button)
    user.wait_for_dialogs_to_close(ModelDialog)
    assert len(bench.store.models.named("net").options.extra_arguments) == 2
    assert waiting(bench.store) == ["libmine.so", theirs]

    user.look("model-code-need")
    user.solve("Approve", "Read and approve…")
    approval = user.dialog(ApprovalDialog)
    user.wait(lambda: theirs in approval.ui.lines.toPlainText())
    user.look("model-code-approval", approval)
    user.finish(approval)
    user.wait(lambda: "approval" not in window.needs.messages)
    assert waiting(bench.store) == []


def test_a_rollback_offers_the_code_of_its_version_for_approval(open_window, qtbot, bench, host, tmp_path):
    bench.fleet([host], "net")
    for plugins in ([write_plugin_library(tmp_path / "libmine.so", "A")], []):
        bench.model(plugins=plugins)
        bench.sync()
    forget_approvals(bench.store)
    user = User(qtbot, window := open_window(bench.lab))
    user.wait(lambda: window.bridge.snapshot.plan.cells)
    (dialog := RollbackDialog(window.bridge, window, window.bridge.snapshot.plan.cells)).show()
    user.click(dialog.ui.ok_button)
    user.wait(lambda: window.findChildren(ApprovalDialog))
    user.look("rollback-needs-approval", dialog)
    user.finish(user.dialog(ApprovalDialog))
    user.finish(dialog)
    ready(user, window, 3)

    forget_approvals(bench.store)
    host.engine("net").unlink()
    bench.grid()
    user.solve("Approve", "Read and approve…")
    approval = user.dialog(ApprovalDialog)
    user.wait(lambda: "--model net --version" in approval.ui.code.text())
    user.finish(approval)
    user.wait(lambda: "approval" not in window.needs.messages)


def test_each_dialog_that_builds_asks_about_new_accounts(user, window, bench, host, tmp_path):
    install_converter(host)
    add_account(host, "ana")
    board = bench.add(host)
    dialog = opened(user, window, write_etlt(tmp_path / "net.etlt"), 1)
    user.fill(dialog.ui.key, ETLT_KEY)
    user.fill(dialog.form.widget("outputs"), "predictions/Softmax")
    user.fill(dialog.form.shape_fields["input_1"], "3x32x32")
    user.click(dialog.ui.ok_button)
    assert "On nano, ana could read the key of net" in answer(user, window, "Go back")
    assert bench.store.builds.all() == []
    dialog.reject()

    (rebuild := RebuildDialog(window.bridge, window, [board], None)).show()
    user.wait(rebuild.ui.ok_button.isEnabled)
    user.look("rebuild-shows-key", rebuild)
    user.click(rebuild.ui.ok_button)
    user.look("key-question", user.dialog(QMessageBox))
    answer(user, window, "Build anyway")
    ready(user, window, 1)

    add_account(host, "ben")
    (build := BuildDialog(window.bridge, window, "net", [board.id])).show()
    user.click(build.ui.ok_button)
    assert "On nano, ben could read" in answer(user, window, "Build anyway")
    ready(user, window, 2)


def test_skipping_builds_the_rest_and_remembers_nothing(user, window, bench, host, tao):  # noqa: F811
    install_converter(host)
    add_account(host, "ana")
    boards = bench.fleet([host], "plain")
    assign(bench.store, tao().name, ["n0"])
    (rebuild := RebuildDialog(window.bridge, window, boards, None)).show()
    user.click_and_answer(rebuild.ui.ok_button, "Skip these builds")
    user.is_told("Rebuild ended: 1 built")
    user.is_needed_for("Other accounts on n0 could see")
    assert [build.model for build in bench.store.builds.all()] == ["plain"]
    assert bench.store.logins.key_viewers() == {}


def test_removing_a_model_says_that_a_locked_keyring_keeps_its_key(user, window, tao, monkeypatch):  # noqa: F811
    tao()
    monkeypatch.setattr(SecretStore, "forget", lambda *_: False)
    user.go_to("Models")
    user.click(window.models.remove_button)
    answer(user, window, "Remove")
    user.is_told("may still have the key of net")
