"""Diagnosis in the window: a dropped log, the fix buttons, doctor, check and the report."""

from PySide6.QtWidgets import QApplication

from jetfleet.demo.profiles import XAVIER_NX
from jetfleet.demo.session import demo_session
from jetfleet.fleet.lab import Lab
from jetfleet.gui.boards.check_dialog import CheckDialog
from jetfleet.gui.boards.doctor_dialog import DoctorDialog
from jetfleet.gui.boards.run_dialog import RunDialog
from jetfleet.gui.boards.setup_dialog import SetupDialog
from jetfleet.gui.builds.dialog import BuildDialog
from jetfleet.gui.logs.dialog import LogDialog
from jetfleet.store.store import Store
from tests.support.compilers import compile_c
from tests.support.model_files import write_caffe
from tests.support.user import User, cells

LOG = (
    "$ trtexec --onnx=<b>a</b>.onnx\n"
    + "[W] One or more weights outside the range of INT32 was clamped\n" * 12
    + "[W] The engine may be slow\n[E] a.cpp (4) - Cuda Error in run: 98 (invalid device function)\n"
    "[W] GPU memory allocation error\n[E] Engine set up failed\n"
)


def test_a_dropped_log(user, window, bench, host, tmp_path):
    bench.add(host)
    user.wait(lambda: window.bridge.snapshot.boards)
    (tmp_path / "out.txt").write_text(LOG)
    user.drop(tmp_path / "out.txt")
    dialog = user.dialog(LogDialog)
    user.wait(lambda: dialog.log.current_line == 14)
    assert [row[1] for row in cells(dialog.log.ui.table)] == ["1", "2", "14", "15", "16", "17"]
    assert cells(dialog.log.ui.table)[1][2].startswith("[12 harmless lines] [W] One")
    dialog.ui.board.setCurrentText("nano")
    (tmp_path / "stats").write_text("RAM 3289/3963MB")
    dialog.add_capture(tmp_path / "stats")
    user.wait(lambda: "(sm_53). Memory is not the cause" in dialog.ui.verdict_text.text())
    user.look("dropped-log", dialog)
    dialog.log.ui.fold.setChecked(False)
    assert (len(cells(dialog.log.ui.table)), dialog.log.current_line) == (17, 14)


def test_the_demo_replays_the_misleading_failure(qtbot, open_window):
    with demo_session(2, build_seconds=3) as session, Store(session.data_folder) as store, Lab(store) as lab:
        window = open_window(lab, session)
        user, view = User(qtbot, window), window.builds.view
        user.click(window.demo_panel.replay_button)
        user.wait(lambda: "Memory is not the cause" in view.ui.verdict_text.text() and view.fixes.buttons)
        user.look("misleading-memory")
        user.choose(view.ui.export_button.menu(), "Copy for a forum")
        user.wait(lambda: "**Cause: plugin-wrong-arch.**" in QApplication.clipboard().text())
        user.click(view.fixes.buttons["Rebuild the plugin library"])
        assert "release/8.2" in user.dialog(SetupDialog).ui.message.text()
        user.dialog(SetupDialog).reject()
        user.choose(window.menuBar(), "Lab", "Doctor…")
        doctor = user.dialog(DoctorDialog)
        user.wait(lambda: doctor.ui.message.text() == "1 finding on nano-1.")
        assert doctor.remarks.texts[0].startswith(
            "nano-1 · plugin-library: libnvinfer_plugin has code for sm_75"
        )
        doctor.ui.every_check.setChecked(True)
        user.look("doctor", doctor)
        assert len(doctor.remarks.texts) == 2 * 16


def test_a_button_changes_the_model_and_offers_the_build(user, window, bench, make_host, tmp_path):
    prototxt, weights = write_caffe(tmp_path / "a.prototxt")
    model = bench.model("net", prototxt, weights=weights, dla_core=0, gpu_fallback=False)
    assert bench.build(model, bench.add(make_host(XAVIER_NX))).cause == "dla-unsupported-layer"
    user.go_to("Builds")
    fixes = window.builds.view.fixes
    user.wait(lambda: list(fixes.buttons) == ["Allow GPU fallback", "Build for the GPU"])
    user.click_and_answer(fixes.buttons["Allow GPU fallback"], "Change the model")
    user.wait(lambda: window.findChildren(BuildDialog))
    user.finish(user.dialog(BuildDialog))
    user.wait(lambda: window.bridge.snapshot.builds[0].state == "ready")
    assert window.bridge.snapshot.builds[0].model_version == 2 and not fixes.buttons


def test_a_button_offers_to_join_the_gpus_groups(user, window, bench, host):
    host.wrap_trtexec("echo 'libnvrm_gpu.so: NvRmGpuLibOpen failed'; exit 1")
    bench.build(bench.model(), bench.add(host))
    user.go_to("Builds")
    user.wait(lambda: window.builds.view.fixes.buttons)
    user.click(window.builds.view.fixes.buttons["Join the GPU's groups"])
    assert user.dialog(RunDialog).ui.command.text() == "sudo usermod -aG video jetson"


def test_a_dropped_engine_is_checked(user, window, bench, make_host):
    hosts = [make_host(), make_host(XAVIER_NX)]
    bench.build(bench.model(), bench.fleet(hosts)[0])
    user.wait(lambda: len(window.bridge.snapshot.boards) == 2)
    user.drop(hosts[0].engine("net"))
    dialog = user.dialog(CheckDialog)
    for board, words in (("n0", "found no problem"), ("n1", "cannot work on n1")):
        dialog.ui.board.setCurrentText(board)
        user.click(dialog.ui.ok_button)
        user.wait(lambda words=words: words in dialog.ui.message.text())
    assert dialog.remarks.texts[0].startswith("engine-version-mismatch: ")
    user.look("check", dialog)


def test_a_doctor_whose_check_broke_does_not_report_a_healthy_board(user, window, bench, host):
    host.install_imitated_tensorrt()
    bench.add(host)
    (host.root / "proc/meminfo").chmod(0)
    user.wait(lambda: window.bridge.snapshot.boards)
    user.choose(window.menuBar(), "Lab", "Doctor…")
    doctor = user.dialog(DoctorDialog)
    user.wait(lambda: doctor.ui.message.text() == "1 check did not finish on nano.")
    assert doctor.remarks.texts[0].startswith("nano · swap: Not checked")
    user.look("doctor-unfinished", doctor)
    (host.root / "proc/meminfo").chmod(0o644)
    user.click(doctor.ui.ok_button)
    user.wait(lambda: doctor.ui.message.text() == "No findings on 1 board, but 1 check could not be made.")
    user.look("doctor-incomplete", doctor)


def test_neither_a_cut_off_log_nor_a_file_with_gaps_is_shown_as_a_pass(user, window, bench, host, tmp_path):
    bench.add(host)
    user.wait(lambda: window.bridge.snapshot.boards)
    (tmp_path / "out.txt").write_text("&&&& RUNNING TensorRT.trtexec\n[I] Starting inference\n")
    user.drop(tmp_path / "out.txt")
    log = user.dialog(LogDialog)
    user.wait(lambda: "shows no success" in log.ui.verdict_text.text())
    user.look("cut-off-log", log)
    log.accept()
    (tmp_path / "odd.txt").write_text(
        "[I] [MemUsageChange] Init CUDA: CPU +1, GPU +0, now: CPU 20, GPU 3000 (MiB)\n"
        "[E] Error Code 7: Odd Error (/a/Conv: the moon is full)\n[E] Building engine failed\n"
    )
    user.drop(tmp_path / "odd.txt")
    odd = user.dialog(LogDialog)
    user.wait(lambda: "building the engine. It stopped at the layer /a/Conv" in odd.ui.verdict_text.text())
    assert "3000 MB" in odd.ui.verdict_text.text() and "fixed shapes" in odd.ui.verdict_text.text()
    user.look("unknown-cause", odd)
    user.drop(compile_c(tmp_path / "liba.so", ""))
    check = user.dialog(CheckDialog)
    user.click(check.ui.ok_button)
    user.wait(lambda: "could not check everything" in check.ui.message.text())
    user.look("check-with-gaps", check)
