"""Diagnosis in the window: a dropped log, and a check of a file."""

from jetfleet.demo.profiles import XAVIER_NX
from jetfleet.gui.boards.check_dialog import CheckDialog
from jetfleet.gui.logs.dialog import LogDialog
from tests.support.accessibility import unnamed_controls, unreachable_controls
from tests.support.compilers import compile_c
from tests.support.user import cells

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
    assert [row[1] for row in cells(dialog.log.table)] == ["1", "2", "14", "15", "16", "17"]
    assert cells(dialog.log.table)[1][2].startswith("[12 harmless lines] [W] One")
    dialog.ui.board.setCurrentText("nano")
    (tmp_path / "stats").write_text("RAM 3289/3963MB")
    dialog.add_capture(tmp_path / "stats")
    user.wait(lambda: "(sm_53). Memory is not the cause" in dialog.callout.message.detail)
    user.look("dropped-log", dialog)
    dialog.log.header.fold.setChecked(False)
    assert (len(cells(dialog.log.table)), dialog.log.current_line) == (17, 14)


def test_a_dropped_engine_is_checked(user, window, bench, make_host):
    hosts = [make_host(), make_host(XAVIER_NX)]
    bench.build(bench.model(), bench.fleet(hosts)[0])
    user.wait(lambda: len(window.bridge.snapshot.boards) == 2)
    user.drop(hosts[0].engine("net"))
    dialog = user.dialog(CheckDialog)
    for board, words in (("n0", "No problem found on n0"), ("n1", "cannot work on n1")):
        dialog.ui.board.setCurrentText(board)
        user.click(dialog.ui.ok_button)
        user.wait(lambda words=words: words in dialog.headline.title.text())
    assert dialog.findings.rows[0].callout.title.text() == "The engine is for another TensorRT"
    user.look("check", dialog)
    user.click(dialog.ui.more_button)
    assert not unnamed_controls(dialog) + unreachable_controls(dialog)
    user.look("check-unfolded", dialog)


def test_neither_a_cut_off_log_nor_a_file_with_gaps_is_shown_as_a_pass(user, window, bench, host, tmp_path):
    bench.add(host)
    user.wait(lambda: window.bridge.snapshot.boards)
    (tmp_path / "out.txt").write_text("&&&& RUNNING TensorRT.trtexec\n[I] Starting inference\n")
    user.drop(tmp_path / "out.txt")
    log = user.dialog(LogDialog)
    user.wait(lambda: "shows no success" in log.callout.message.detail)
    user.look("cut-off-log", log)
    log.accept()
    (tmp_path / "odd.txt").write_text(
        "[I] [MemUsageChange] Init CUDA: CPU +1, GPU +0, now: CPU 20, GPU 3000 (MiB)\n"
        "[E] Error Code 7: Odd Error (/a/Conv: the moon is full)\n[E] Building engine failed\n"
    )
    user.drop(tmp_path / "odd.txt")
    odd = user.dialog(LogDialog)
    user.wait(lambda: "building the engine. It stopped at the layer /a/Conv" in odd.callout.message.detail)
    assert "3000 MB" in odd.callout.message.detail and "fixed shapes" in odd.callout.message.detail
    user.look("unknown-cause", odd)
    user.drop(compile_c(tmp_path / "liba.so", ""))
    check = user.dialog(CheckDialog)
    user.click(check.ui.ok_button)
    user.wait(lambda: "not everything could be checked" in check.headline.title.text())
    user.click(check.findings.fold_button)
    assert len(check.findings.folded_rows) == 2
    user.look("check-with-gaps", check)
