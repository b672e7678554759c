"""The model dialog for each kind of model, and the views of what came of them."""

import json

from PySide6.QtCore import Qt

from jetfleet.demo.board_image import CONVERTER
from jetfleet.demo.profiles import ORIN_NANO, XAVIER_NX
from jetfleet.gui.boards.setup_dialog import SetupDialog
from jetfleet.gui.builds.report_view import ReportDialog
from jetfleet.gui.models.dialog import ModelDialog
from tests.fleet.models.test_deepstream import TAO_CONFIG
from tests.support.model_files import write_caffe, write_etlt, write_uff, write_yolo


def opened(user, window, path, board_count):
    user.wait(lambda: len(window.bridge.snapshot.boards) == board_count)
    user.drop(path)
    dialog = user.dialog(ModelDialog)
    user.wait(lambda: "Inputs" in dialog.ui.summary.text())
    return dialog


def ticks(dialog):
    boards = dialog.ui.boards
    return [boards.item(row).checkState() == Qt.CheckState.Checked for row in range(boards.count())]


def ready(user, window, count):
    user.wait(lambda: sum(build.state == "ready" for build in window.bridge.snapshot.builds) == count)
    return window.bridge.snapshot.builds[0]


def test_caffe_fills_itself_in_and_shows_which_boards_can_take_it(user, window, bench, make_host, tmp_path):
    bench.fleet([make_host(), make_host(XAVIER_NX), make_host(ORIN_NANO)])
    prototxt, weights = write_caffe(tmp_path / "googlenet.prototxt")
    dialog = opened(user, window, prototxt, 3)
    ui = dialog.ui
    assert (ui.name.text(), ui.weights.text(), dialog.form.widget("outputs").text()) == (
        "googlenet",
        str(weights),
        "prob",
    )
    assert ticks(dialog) == [True, True, False] and "Caffe parser was removed" in ui.boards_hint.text()
    for device, expected in (
        ("DLA 0", [False, True, False]),
        ("GPU", [True, True, False]),
        ("DLA 1", [False, True, False]),
    ):
        dialog.form.widget("dla_core").setCurrentText(device)
        assert ticks(dialog) == expected
    user.look("model-dialog-caffe", dialog)
    user.finish(dialog)
    figures = ready(user, window, 1).figures
    assert (figures.device, figures.gpu_layer_count) == ("DLA 1", 1)


def test_uff_asks_for_its_shape(user, window, bench, host, tmp_path):
    bench.add(host)
    dialog = opened(user, window, write_uff(tmp_path / "a.uff"), 1)
    user.click(dialog.ui.ok_button)
    user.wait(lambda: "Give 'input_1' a shape" in dialog.ui.message.text())
    user.fill(dialog.form.shape_fields["input_1"], "32x32x3")
    dialog.form.widget("input_order").setCurrentText("NHWC")
    dialog.form.widget("batch").setValue(2)
    user.look("model-dialog-uff", dialog)
    user.finish(dialog)
    assert (
        "--uffNHWC" in ready(user, window, 1).command
        and json.loads(host.engine("a").read_text())["max_batch"] == 2
    )


def test_a_config_on_a_board_with_a_converter_from_the_set_up(user, window, bench, host, tmp_path):
    write_etlt(host.home / "app/models/net.etlt")
    host.write(host.home / "app/configs/pgie.txt", TAO_CONFIG)
    (converter := tmp_path / "tao-converter").write_text(CONVERTER)
    bench.add(host)
    user.wait(lambda: window.bridge.snapshot.boards)
    user.choose(window.boards.menu, "Set-up…")
    setup = user.dialog(SetupDialog)
    setup.form.add_file(converter, "~/jetfleet/tools/tao-converter")
    user.click(setup.ui.ok_button)
    user.wait(lambda: setup.ui.ok_button.text() == "Apply")
    user.look("setup-converter", setup)
    user.finish(setup)
    user.go_to("Models")
    user.click(window.models.from_board_button)
    dialog = user.dialog(ModelDialog)
    user.look("model-dialog-from-board", dialog)
    user.fill(dialog.ui.file, "nano:~/app/configs/pgie.txt")
    dialog.ui.file.editingFinished.emit()
    user.wait(dialog.ui.ok_button.isEnabled)
    assert (
        dialog.form.widget("batch").value(),
        dialog.ui.key.text(),
        dialog.form.widget("config_folder").text(),
    ) == (
        3,
        "",
        "~/app/configs",
    )
    user.look("model-dialog-config", dialog)
    user.finish(dialog)
    assert ready(user, window, 1).engine_path == str(host.home / "app/models/net.etlt_b3_gpu0_fp16.engine")


def test_an_ultralytics_export_asks_and_a_wrong_channel_is_named(user, window, bench, make_host, tmp_path):
    hosts = [make_host(), make_host(ORIN_NANO)]
    hosts[0].simulate(built_distortion="zero-scores")
    bench.fleet(hosts)
    dialog = opened(user, window, write_yolo(tmp_path / "yolo.onnx", batch="n", ultralytics=True), 2)
    assert dialog.form.widget("ultralytics").isVisible() and not dialog.ui.ok_button.isEnabled()
    user.click(dialog.ui.more_button)
    user.look("model-dialog-ultralytics", dialog)
    dialog.form.widget("ultralytics").setCurrentIndex(0)
    user.finish(dialog)
    user.wait(lambda: {build.state for build in window.bridge.snapshot.builds} == {"ready", "failed"})
    assert hosts[1].engine("yolo").read_bytes()[4:].startswith(b'{"author": "Ultralytics"')
    failed = next(each for each in window.bridge.snapshot.builds if each.state == "failed")
    (report := ReportDialog(window.bridge, window, failed)).show()
    user.wait(report.outputs.topLevelItemCount)
    channels = [report.outputs.topLevelItem(0).child(index).text(1) for index in (3, 4)]
    assert ["differs" in each.lower() for each in channels] == [False, True]
    report.close()
    # The next version opens as the last one was left, and changes nothing.
    again = opened(user, window, tmp_path / "yolo.onnx", 2)
    user.click(again.ui.add_button)
    user.is_told("Nothing changed")


def test_the_python_builder_shows_its_progress(user, window, bench, host):
    host.wrap_trtexec("echo '[I] Progress 40%: Building engine > Timing tactics'; sleep 60")
    build = bench.start(bench.model(), bench.add(host))
    window.bridge.build_wanted.emit(build.id)
    callout = window.builds.view.callout
    user.wait(lambda: callout.title.text() == "Building  ·  40%")
    assert callout.detail.text().startswith("Building engine > Timing tactics.")
    user.look("build-progress")


def test_a_name_that_passes_through_another_models_keeps_the_entries(user, window, bench, host, onnx_file):
    bench.add(host)
    bench.model("yolo", dla_core=0, extra_arguments=["--noTF32"])
    user.wait(lambda: window.bridge.snapshot.models)
    dialog = opened(user, window, onnx_file("other.onnx"), 1)
    dialog.form.widget("precision").setCurrentText("FP32")
    user.fill(dialog.form.shape_fields["images"], "images=2x3x224x224")
    entered = dialog.form.options()
    for name in ("yol", "yolo", "yolo-"):
        dialog.ui.name.setText(name)
        assert (dialog.form.options() == entered) == (name != "yolo")
    assert ticks(dialog) == [True]


def test_a_new_version_keeps_its_weights_whatever_lies_beside_the_network(user, window, bench, tmp_path):
    prototxt, _ = write_caffe(tmp_path / "net.prototxt")
    bench.model("net", prototxt, weights=write_caffe(tmp_path / "final.prototxt", seed=1)[1])
    user.wait(lambda: window.bridge.snapshot.models)
    assert opened(user, window, prototxt, 0).form.attachments().weights is None


def test_an_applications_networks_are_added_together_or_alone(user, window, store, onnx_file, tmp_path):
    model = onnx_file()
    (tmp_path / "a.txt").write_text("[property]\nonnx-file=net.onnx\nmodel-engine-file=a.engine\n")
    (tmp_path / "b.txt").write_text("[property]\nmodel-engine-file=/opt/b.engine\nbatch-size=8\n")
    (app := tmp_path / "app.txt").write_text(
        "[primary-gie]\nenable=1\nconfig-file=a.txt\nbatch-size=4\n"
        "[secondary-gie0]\nenable=1\nconfig-file=a.txt\nmodel-engine-file=c.engine\n"
        "[secondary-gie1]\nenable=1\nconfig-file=b.txt\n"
    )
    dialog = opened(user, window, app, 0)
    user.fill(dialog.form.widget("config_folder"), "~/app")
    user.look("model-dialog-application", dialog)
    user.click(dialog.ui.add_button)
    user.wait_for_dialogs_to_close(ModelDialog)
    user.wait(lambda: len(window.bridge.snapshot.models) == 2)
    dialog = opened(user, window, app, 0)
    user.fill(dialog.ui.name, "plates")
    dialog.ui.gie.setCurrentIndex(3)
    dialog.ui.gie.activated.emit(3)
    user.fill(dialog.ui.model_file, str(model))
    user.look("model-dialog-model-file", dialog)
    dialog.ui.model_file.editingFinished.emit()
    user.wait(dialog.ui.add_button.isEnabled)
    user.click(dialog.ui.add_button)
    user.wait_for_dialogs_to_close(ModelDialog)
    assert {each.name: (each.engine_path, each.batch) for each in store.models.all()} == {
        "net": ("~/app/a.engine", 4),
        "net-secondary-gie0": ("~/app/c.engine", 1),
        "plates": ("/opt/b.engine", 8),
    }


def test_the_dialog_says_why_it_cannot_check_the_boards(user, window, bench, host, tmp_path):
    bench.add(host)
    dialog = opened(user, window, write_yolo(tmp_path / "a.onnx"), 1)
    field = dialog.form.widget("input_formats")
    field.setText("fp16")
    field.editingFinished.emit()
    assert "cannot be checked yet. The format 'fp16' has no layout" in dialog.ui.boards_hint.text()
