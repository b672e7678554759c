"""Versions, canaries and the options of assignments, on boards that exist only in the database."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from jetfleet.fleet.monitoring.watcher import Watcher
from jetfleet.gui.engines import rebuild_dialog
from jetfleet.gui.lab.lab_file_dialog import LabFileDialog
from jetfleet.gui.models.assign_dialog import AssignDialog
from jetfleet.gui.models.assignment_options_dialog import AssignmentOptionsDialog
from jetfleet.gui.models.dialog import ModelDialog
from jetfleet.gui.models.trtexec_dialog import TrtexecDialog
from jetfleet.models.version import Role
from tests.support.large_lab import fill, made_up_lab
from tests.support.model_files import write_yolo
from tests.support.recorded_lab import show


@pytest.fixture
def window(bench, store, open_window, monkeypatch, tmp_path):
    """The lab has three boards with the tag @fleet, and version 1 of yolo is assigned to them."""
    monkeypatch.setattr(Watcher, "run", lambda _: None)
    fill(store, made_up_lab(3, 0, 0))
    (labels := tmp_path / "labels.txt").write_text("cat\n")
    bench.model("yolo", write_yolo(tmp_path / "yolo.onnx", batch="n"), companions=[labels])
    bench.api.assign("yolo", "@fleet")
    opened = open_window(bench.lab)
    opened.resize(1366, 768)
    opened.pages.open("Models")
    show(opened, store.state())
    return opened


@pytest.fixture
def page(window):
    return window.models


@pytest.fixture
def edit(user, window, store):
    def open_dialog():
        show(window, store.state())
        user.click(window.models.edit_button)
        return user.dialog(ModelDialog)

    return open_dialog


def save(user, dialog):
    user.click(dialog.ui.add_button)
    user.wait_for_dialogs_to_close(ModelDialog)


def test_assignments_get_their_own_options_and_a_calibration(window, page, user, store, tmp_path):
    user.click(page.assign_button)
    dialog = user.dialog(AssignDialog)
    table = dialog.ui.targets

    def options_of(row):
        user.click_row(table, row, 2)
        return user.dialog(AssignmentOptionsDialog)

    tag = options_of(0)
    user.fill(tag.form.fields["shapes"].lines["images"], "4x3x64x")
    assert not tag.ui.ok_button.isEnabled() and tag.ui.message.text()
    user.fill(tag.form.fields["shapes"].lines["images"], "4x3x64x64")
    user.finish(tag)
    board = options_of(table.rowCount() - 1)
    assert board.form.fields["shapes"].lines["images"].text() == "4x3x64x64"
    board.form.fields["precision"].widget.setCurrentText("INT8")
    assert "no calibration" in board.ui.message.text()
    user.look("assignment-options-warning", board)
    np.save(calibration := tmp_path / "calibration.npy", np.zeros((4, 3, 64, 64), np.float32))
    user.fill(board.ui.calibration, str(calibration))
    assert "no calibration" not in board.ui.message.text()
    user.look_in_both_themes("assignment-options", board)
    user.finish(board)
    user.look_in_both_themes("assign-with-options", dialog)
    user.finish(dialog)

    last = store.boards.all()[-1]
    assert {each.target: each.options for each in store.assignments.all()} == {
        "@fleet": {"shapes": {"images": [[4, 3, 64, 64]] * 3}},
        last.id: {"precision": "int8"},
    }
    show(window, store.state())
    assert [f"On {last.name}", "INT8"] in [row.texts for row in page.details.options.list.rows]
    user.look("models-own-options")
    # The model itself is FP16, and its next version must keep the calibration.
    user.click(page.edit_button)
    assert user.dialog(ModelDialog).preview.title.text() == "Nothing has changed"


def test_a_canary_is_made_changed_reverted_and_promoted(
    window, page, user, store, edit, tmp_path, monkeypatch
):
    offered = []
    monkeypatch.setattr(rebuild_dialog, "offer_rebuild", lambda *given: offered.append(given[3]))
    first, versions = store.boards.all()[0], page.details.versions

    def wait_for_states(*states):
        show(window, store.state())
        user.wait(lambda: tuple(row.chip for row in versions.list.rows) == states)

    dialog = edit()
    dialog.ui.canary.click()
    assert not dialog.ui.add_button.isEnabled()
    (config := tmp_path / "app.conf").write_text("threshold=3\n")
    user.click(dialog.form.companions.add_button)
    user.pick_file(config)
    assert dialog.preview.title.text() == "Version 2, a canary: new app.conf"
    user.wait(lambda: "Working out" not in dialog.preview.detail.text())
    user.look_in_both_themes("edit-canary", dialog)
    save(user, dialog)

    dialog = edit()
    dialog.form.widget("precision").setCurrentText("FP32")
    user.wait(lambda: "This ends the canary, version 2." in dialog.preview.detail.text())
    dialog.ui.canary.click()
    assert dialog.form.companions.names.text() == "app.conf, labels.txt"
    user.choose(dialog.form.companions.menu, "labels.txt")
    assert dialog.preview.title.text() == "Version 3, a canary: labels.txt removed, FP16 → FP32"
    save(user, dialog)
    [canary] = store.state().canaries
    assert canary.canary_targets == [first.id]
    assert [file.name for file in canary.files_as(Role.COMPANION)] == ["app.conf"]
    wait_for_states("canary", "", "current")
    assert page.callout.title.text() == f"Version 3 of yolo is a canary for {first.name}"
    user.look_in_both_themes("models-canary")

    asked = user.click_and_answer(page.callout.buttons.by_label["Revert…"], "Revert")
    assert asked.startswith("Revert yolo to version 1?") and "Version 3 is rejected" in asked
    user.wait(lambda: offered == [["yolo"]])
    wait_for_states("rejected", "", "current")
    assert not (page.callout.isVisible() or versions.revert_button.isEnabled())
    assert user.click_and_answer(versions.promote_button, "Promote").startswith(
        "Try version 3 of yolo again?"
    )
    user.is_told("Version 3 of yolo is now current.")
    wait_for_states("current", "", "")
    user.click_row(versions.list, 2)
    user.click_and_answer(versions.revert_button, "Revert")
    user.wait(lambda: len(offered) == 3)
    wait_for_states("rejected", "", "current")
    dialog = edit()
    dialog.form.widget("precision").setCurrentText("FP32")
    user.wait(lambda: dialog.preview.title.text().startswith("Version 4: "))


def test_a_trtexec_command_fills_the_form_and_a_new_interface_needs_consent(user, store, edit, tmp_path):
    dialog, wider = edit(), write_yolo(tmp_path / "wider.onnx", classes=5, batch="n")
    user.click(dialog.ui.trtexec_button)
    pasting = user.dialog(TrtexecDialog)
    pasting.command.setPlainText("ls -l")
    user.click(pasting.ui.ok_button)
    user.wait(lambda: "is not a trtexec command" in pasting.ui.message.text())
    pasting.command.setPlainText(
        f"trtexec --onnx={wider} --workspace=512 --plugins=/no/such.so --iterations=9"
    )
    user.look_in_both_themes("trtexec-command", pasting)
    user.finish(pasting)
    user.wait(lambda: "new file, FP16 → FP32" in dialog.preview.title.text())
    notes = dialog.ui.pasted_notes.text()
    assert "workspace 512 MB" in notes and "/no/such.so" in notes and "--plugin)" not in notes
    user.look_in_both_themes("edit-from-trtexec", dialog)

    def answer(verb):
        def add():
            user.click(dialog.ui.add_button)
            user.wait(lambda: any(box.isVisible() for box in dialog.findChildren(QMessageBox)))

        return user.answering(verb, add)

    asked = answer("Go back")
    assert "changes its shape" in asked and "--" not in asked and store.models.named("yolo").number == 1
    answer("Accept")
    user.wait_for_dialogs_to_close(ModelDialog)
    assert store.models.named("yolo").options.workspace_mb == 512


def test_a_lab_file_with_a_new_interface_needs_consent(window, user, store, tmp_path):
    write_yolo(tmp_path / "wider.onnx", classes=5, batch="n")
    (path := tmp_path / "lab.toml").write_text('[models.yolo]\nfile = "wider.onnx"\nboards = ["@fleet"]\n')
    user.drop(path)
    dialog = user.dialog(LabFileDialog)
    user.wait(dialog.ui.new_interface.isVisible)
    assert (
        "changes its shape" in dialog.ui.changes.toPlainText() and "--" not in dialog.ui.changes.toPlainText()
    )
    user.look_in_both_themes("lab-file-interface", dialog)
    dialog.ui.new_interface.setCheckState(Qt.CheckState.Checked)
    user.wait(lambda: dialog.ui.ok_button.text() == "Apply")
    user.finish(dialog)
    assert store.models.named("yolo").number == 2
