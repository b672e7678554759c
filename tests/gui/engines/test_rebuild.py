"""The Engines grid, Rebuild and rolling back, through the window."""

import threading

from PySide6.QtCore import Qt

from jetfleet.demo.profiles import ORIN_NANO
from jetfleet.fleet.boards.inventory import edit_board
from jetfleet.fleet.models.assignments import assign
from jetfleet.gui.engines.rebuild_dialog import RebuildDialog
from jetfleet.gui.engines.rollback_dialog import RollbackDialog
from jetfleet.gui.models.assign_dialog import AssignDialog
from jetfleet.gui.models.dialog import ModelDialog
from tests.support.user import cells


def grid(window):
    return [[text.split()[0].rstrip(":") for text in row] for row in cells(window.engines.ui.grid)]


def rebuild(user, button):
    user.click(button)
    dialog = user.dialog(RebuildDialog)
    user.wait(dialog.ui.steps.isEnabled)
    return dialog


def test_assign_see_the_plan_and_rebuild(user, window, bench, make_host):
    hosts = [make_host(), make_host(), make_host(ORIN_NANO)]
    for board in bench.fleet(hosts, "net")[:2]:
        edit_board(bench.lab, board, tags=["line"])
    bench.retrain("<b>other", seed=3)
    page = window.engines.ui
    user.go_to("Engines")
    user.wait(lambda: grid(window) == [["–", "stale"]] * 3)

    user.click_row(page.grid, 2, 0)
    user.click(page.assign_button)
    dialog = user.dialog(AssignDialog)
    targets = dialog.ui.targets
    assert [targets.item(row, 0).checkState() == Qt.CheckState.Checked for row in range(4)] == [0, 0, 0, 1]
    targets.item(0, 1).setText("~/jetfleet/engines/net.engine")
    assert targets.item(1, 0).text() == "n0  (assigned through @line)" and not dialog.ui.model.isEnabled()
    user.click(dialog.ui.ok_button)
    user.wait(lambda: "net already uses the engine path" in dialog.ui.message.text())
    assert {each.model for each in bench.store.assignments.all()} == {"net"}
    user.look("assign-dialog", dialog)
    targets.item(0, 1).setText("~/app/other.engine")
    user.finish(dialog)
    user.wait(lambda: cells(page.grid) == [["stale: not built"] * 2] * 3)

    gates = [host.hold_builds() for host in hosts]
    dialog = rebuild(user, page.rebuild_all_button)
    assert dialog.ui.summary.text().startswith("4 builds, 2 copies. No estimate")
    user.look("rebuild-dialog", dialog)
    dialog.ui.native.setChecked(True)
    user.wait(lambda: dialog.ui.summary.text().startswith("6 builds."))
    dialog.ui.native.setChecked(False)
    user.finish(dialog)
    user.wait(lambda: [sorted(row) for row in grid(window)] == [["building", "queued"]] * 3)
    user.look("engines-building")
    window.close()
    question = user.answering("Go back", window.close)
    assert (
        question.count("copy after") == 2
        and question.count("continues on the board") >= 3
        and window.isVisible()
    )
    for gate in gates:
        gate.unlink()
    user.is_told("4 built, 2 copied")
    user.wait(lambda: grid(window) == [["ready"] * 2] * 3)
    assert (hosts[1].home / "app/other.engine").is_file()

    dialog = rebuild(user, page.rebuild_all_button)
    assert dialog.ui.summary.text() == "Every assigned engine is in place."
    assert not dialog.ui.ok_button.isEnabled()
    user.click(dialog.ui.cancel_button)

    hosts[0].engine("net").write_text("altered")
    hosts[1].engine("net").unlink()
    user.choose(window.menuBar(), "Lab", "Scan boards")
    user.wait(
        lambda: [row[1] for row in cells(page.grid)[:2]] == ["stale: file altered", "stale: file missing"]
    )
    user.click_row(page.grid, 1, 1)
    assert "Rebuild will copy from the cache" in page.details_text.text()
    user.look("engines")
    user.finish(rebuild(user, page.rebuild_button))
    user.wait(lambda: [row[1] for row in grid(window)] == ["stale", "ready", "ready"])
    user.click(page.show_build_button)
    user.wait(lambda: "Reused the engine" in window.builds.view.ui.verdict_text.text())


def test_a_dropped_version_is_built_once_for_its_twins_and_rolled_back(
    user, window, bench, make_host, onnx_file
):
    hosts = [make_host(), make_host()]
    bench.fleet(hosts, "net")
    bench.add(make_host(), "spare")
    bench.sync()
    first = hosts[0].engine("net").read_bytes()
    user.wait(lambda: grid(window) == [["ready"], ["ready"], ["–"]])
    user.drop(onnx_file(seed=7))
    user.finish(user.dialog(ModelDialog))
    user.is_told("1 built, 1 copied")
    assert hosts[0].engine("net").read_bytes() == hosts[1].engine("net").read_bytes() != first

    user.go_to("Engines")
    user.click_row(window.engines.ui.grid, 0)
    user.click(window.engines.ui.rollback_button)
    dialog = user.dialog(RollbackDialog)
    user.wait(lambda: dialog.choices)
    assert dialog.choices[0][1].currentText().startswith("version 1")
    user.look("rollback-dialog", dialog)
    user.finish(dialog)
    user.wait(lambda: "rolled back" in cells(window.engines.ui.grid)[0][0])
    assert hosts[0].engine("net").read_bytes() == first
    assert grid(window) == [["ready"], ["ready"], ["–"]]


def test_cancelling_ends_the_rebuild(user, window, bench, make_host):
    hosts = [make_host(), make_host()]
    bench.fleet(hosts, "net")
    for host in hosts:
        host.hold_builds()
    page = window.engines.ui
    user.go_to("Engines")
    user.wait(lambda: grid(window) == [["stale"]] * 2)
    user.finish(rebuild(user, page.rebuild_all_button))
    user.wait(lambda: sorted(grid(window)) == [["building"], ["queued"]])
    page.grid.selectAll()
    user.click_and_answer(page.cancel_button, "Cancel builds")
    user.is_needed_for("2 engines are not built")
    assert [build.state for build in bench.store.builds.all()] == ["cancelled"]


def test_a_model_assigned_during_a_scan_is_checked_at_once(open_window, qtbot, bench, host, monkeypatch):
    link = bench.lab.link(bench.add(host).id)
    bench.model()
    scan, window_has_assignment = link.scan, threading.Event()

    def scan_and_assign():
        monkeypatch.setattr(link, "scan", scan)
        scan()
        assign(bench.store, "net", ["nano"])
        window_has_assignment.wait(30)

    monkeypatch.setattr(link, "scan", scan_and_assign)
    grid = open_window(bench.lab).engines.ui.grid
    qtbot.waitUntil(lambda: cells(grid) == [["stale: not checked"]], timeout=30_000)
    window_has_assignment.set()
    qtbot.waitUntil(lambda: cells(grid) == [["stale: not built"]], timeout=20_000)
