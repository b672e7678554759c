"""The Models page, and editing a model."""

from dataclasses import replace
from functools import reduce
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QRect, QSize

from jetfleet.fleet.monitoring.watcher import Watcher
from jetfleet.gui.models import scrolling_dialog
from jetfleet.gui.models.card_places import card_places
from jetfleet.gui.models.dialog import ModelDialog
from jetfleet.gui.models.edit_dialog import EditModelDialog
from jetfleet.gui.theme.colours import Tone
from jetfleet.models.options import BuildOptions
from jetfleet.models.version import Role
from jetfleet.planning.assignments import Assignment
from tests.support.accessibility import unnamed_controls, unreachable_controls
from tests.support.large_lab import made_up_lab
from tests.support.model_files import write_caffe, write_yolo
from tests.support.recorded_lab import RecordedLab, show


@pytest.fixture
def window(bench, open_window, monkeypatch):
    monkeypatch.setattr(Watcher, "run", lambda _: None)
    opened = open_window(bench.lab)
    opened.resize(1366, 768)
    opened.pages.open("Models")
    return opened


@pytest.fixture
def page(window):
    return window.models


@pytest.fixture
def lab(store):
    """Returns a function that puts the stored models on three boards, which exist only as records."""

    def with_stored_models():
        recorded = RecordedLab(3, 0)
        recorded.models[:] = store.models.all()
        recorded.state.assignments[:] = [Assignment(each.name, "@fleet") for each in recorded.models]
        return recorded

    return with_stored_models


def edit(user, page):
    user.click(page.edit_button)
    return user.dialog(EditModelDialog)


def save(user, dialog):
    user.click(dialog.ui.add_button)
    user.wait_for_dialogs_to_close(ModelDialog)


def texts(card):
    return [row.texts for row in card.list.rows]


def test_a_model_shows_its_versions_tensors_options_and_boards(window, page, user, bench, lab, tmp_path):
    first = bench.model("yolo", write_yolo(tmp_path / "yolo.onnx", batch="n"), precision="fp32")
    bench.api.add_model(name="yolo", precision="fp16", workspace_mb=512)
    bench.api.add_model(name="yolo", batch=4)
    bench.model("<b>lanes")
    recorded = lab()
    recorded.install(0, 1)
    recorded.install(1, 1, latency_ms=4.56)
    recorded.install(2, 1, first, latency_ms=9.1)
    show(window, recorded.state)
    window.bridge.model_wanted.emit("yolo")
    details = page.details
    user.wait(lambda: len(details.versions.list.rows) == 3)
    assert [(row.detail, row.remark) for row in details.versions.list.rows] == [
        ("batch 1 → 4", "on 2 boards"),
        ("FP32 → FP16, workspace automatic → 512 MB", ""),
        ("First version", f"on {recorded.boards[2].name}"),
    ]
    inputs, outputs = texts(details.tensors)
    assert inputs[:2] == ["images", "input"] and inputs[2].startswith("FP32 · 1–4 × 3 × ")
    assert outputs[1] == "output" and outputs[2].startswith("FP32 · n × ")
    assert texts(details.options)[:2] == [["Workspace", "512 MB"], ["Batch", "4"]]
    assert [(row.detail, row.figure) for row in details.boards.list.rows] == [
        ("Ready · v3 · FP16", "12.3 ms"),
        ("Ready · v3 · FP16", "4.56 ms"),
        ("Out of date · needs v3 · FP16", "has v1"),
    ]
    assert (page.list.rows[1].detail, page.list.rows[1].tone) == ("v3 · FP16 · 2 of 3 ready", Tone.WARNING)
    user.look_everywhere("models")
    window.resize(1000, 540)
    user.look("models-small")


@pytest.mark.parametrize("size", [QSize(560, 380), QSize(860, 580), QSize(1350, 900)])
@pytest.mark.parametrize("heights", [[90] * 4, [4000, 130, 90, 120], [180, 3000, 2000, 500]])
def test_the_cards_do_not_overlap_and_fill_a_wide_page(size, heights):
    places = card_places(size, heights, line=16)
    assert not any(one.intersects(other) for one, other in combinations(places, 2))
    whole = reduce(QRect.united, places)
    assert whole.width() == size.width() and (size.width() == 560 or whole.height() == size.height())


def test_a_large_lab_is_filtered_and_a_model_is_found_behind_the_filter(window, page, user, store):
    state = made_up_lab(100, 40, 600)
    for version in (replace(state.models[0], number=1, options=BuildOptions()), state.models[0]):
        store.models.add(version)
    show(window, state)
    user.wait(lambda: len(page.details.versions.list.rows) == 2)
    user.look_everywhere("models-100")
    user.fill(page.search, "RESNET fp32")
    assert [row.title for row in page.list.rows] == ["resnet50-25"] and page.name.text() == "resnet50-25"
    window.bridge.model_wanted.emit("yolov8s-6")
    assert (page.search.text(), page.name.text()) == ("", "yolov8s-6")


def test_an_edit_needs_no_file_and_says_what_is_rebuilt(window, page, user, bench, store, lab, tmp_path):
    bench.model("yolo", original := write_yolo(tmp_path / "yolo.onnx", batch="n"), precision="fp32")
    original.unlink()
    recorded = lab()
    for row in range(3):
        recorded.install(row, 0)
    show(window, recorded.state)
    dialog = edit(user, page)
    preview, precision = dialog.preview, dialog.form.widget("precision")
    assert precision.currentText() == "FP32" and preview.title.text() == "Nothing has changed"
    assert not (dialog.ui.add_button.isEnabled() or dialog.ui.ok_button.isEnabled())
    user.look("edit-unchanged", dialog)

    user.click(dialog.ui.more_button)
    dialog.form.widget("verbose_log").setChecked(True)
    user.wait(lambda: preview.detail.text() == "No engine has to be built.")
    user.look("edit-more", dialog)
    assert not unnamed_controls(dialog) and not unreachable_controls(dialog)
    dialog.form.widget("verbose_log").setChecked(False)
    user.click(dialog.ui.more_button)
    precision.setCurrentText("FP16")
    assert preview.title.text() == "Version 2: FP32 → FP16"
    user.wait(lambda: preview.detail.text().startswith("The engine is built on nano-0, nx-1 and "))
    user.look("edit", dialog)
    save(user, dialog)
    assert user.is_told("version 2") == "yolo is now at version 2: FP32 → FP16."
    first, second = store.models.versions("yolo")
    assert (second.files, second.options) == (first.files, replace(first.options, precision="fp16"))


def test_an_edit_keeps_its_changes_when_the_file_is_replaced(
    window, page, user, bench, store, lab, onnx_file
):
    first = bench.model("net", onnx_file("net.onnx"))
    show(window, lab().state)
    dialog = edit(user, page)
    for path, precision, title in (
        (onnx_file("same.onnx"), "FP16", "Nothing has changed"),
        (onnx_file("retrained.onnx", seed=5), "FP32", "Version 2: new file, FP16 → FP32"),
    ):
        dialog.form.widget("precision").setCurrentText(precision)
        user.fill(dialog.ui.file, str(path))
        dialog.ui.file.editingFinished.emit()
        user.wait(lambda title=title: dialog.preview.isVisible() and dialog.preview.title.text() == title)
    save(user, dialog)
    second = store.models.named("net")
    assert (second.number, second.precision) == (2, "fp32") and second.files != first.files


def test_an_edit_adds_and_removes_samples(window, page, user, bench, store, lab, tmp_path):
    bench.model("net")
    np.save(array := tmp_path / "a.npy", np.zeros((3, 224, 224), np.float32))
    for text, change in ((str(array), "Version 2: new samples"), ("", "Version 3: samples removed")):
        show(window, lab().state)
        dialog = edit(user, page)
        user.fill(dialog.ui.samples, text)
        assert dialog.preview.title.text() == change
        save(user, dialog)
        assert bool(store.models.named("net").file_as(Role.SAMPLES)) == bool(text)


def test_an_edit_keeps_the_weights_and_its_notes_name_no_flag(
    window, page, user, bench, store, lab, tmp_path
):
    prototxt, weights = write_caffe(tmp_path / "net.prototxt")
    first = bench.model("net", prototxt, weights=weights)
    show(window, lab().state)
    dialog = edit(user, page)
    assert dialog.preview.is_unchanged
    dialog.form.widget("batch").setValue(4)
    save(user, dialog)
    assert user.is_told("assumes").endswith("To change that, name the outputs.")
    assert (store.models.named("net").files, store.models.named("net").batch) == (first.files, 4)


def test_the_dialog_fits_its_fields_and_scrolls_on_a_low_screen(window, page, user, bench, lab, monkeypatch):
    bench.model()
    show(window, lab().state)
    dialog = edit(user, page)
    ui, room = dialog.ui, 600
    monkeypatch.setattr(scrolling_dialog, "USUAL_FRAME", dialog.screen().availableGeometry().height() - room)
    dialog.form.widget("strongly_typed").setText("A label in a very wide font. " * 4)
    ui.more_button.click()
    user.wait(ui.scroller.verticalScrollBar().maximum)
    user.look("edit-low-screen", dialog)
    assert dialog.height() == room and ui.fields.width() <= ui.scroller.viewport().width() < dialog.width()
    ui.more_button.click()
    user.wait(lambda: dialog.height() < room and not ui.scroller.verticalScrollBar().maximum())
