"""The Engines grid, Rebuild and rolling back, through the window."""

import threading

from PySide6.QtCore import Qt

from jetfleet.demo.profiles import ORIN_NANO
from jetfleet.demo.sample_models import write_samples
from jetfleet.fleet.boards.inventory import edit_board
from jetfleet.fleet.models.assignments import assign
from jetfleet.gui.engines.cell_painting import NOT_ASSIGNED
from jetfleet.gui.engines.rebuild_dialog import RebuildDialog
from jetfleet.gui.engines.rollback_dialog import RollbackDialog
from jetfleet.gui.models.assign_dialog import AssignDialog
from jetfleet.gui.models.dialog import ModelDialog
from tests.support.user import User, cells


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
    page = window.engines
    user.go_to("Engines")
    user.wait(lambda: user.engines() == [[NOT_ASSIGNED, "Not built"]] * 3)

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
    user.wait(lambda: user.engines() == [["Not built"] * 2] * 3)

    gates = [host.hold_builds() for host in hosts]
    dialog = rebuild(user, page.rebuild_all_button)
    assert dialog.ui.summary.text().startswith("4 builds, 2 copies. No estimate")
    user.look("rebuild-dialog", dialog)
    dialog.ui.native.setChecked(True)
    user.wait(lambda: dialog.ui.summary.text().startswith("6 builds."))
    dialog.ui.native.setChecked(False)
    user.finish(dialog)
    assert window.builds.isVisible() and window.builds.title.text() == "Rebuild all"
    expected = [["Building", "Queued"], *[["Building", "Waiting"]] * 2]
    user.wait(lambda: sorted(map(sorted, user.engines())) == expected)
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
    user.wait(lambda: user.engines() == [["Ready"] * 2] * 3)
    assert (hosts[1].home / "app/other.engine").is_file()

    dialog = rebuild(user, page.rebuild_all_button)
    assert dialog.ui.summary.text() == "Every assigned engine is in place."
    assert not dialog.ui.ok_button.isEnabled()
    user.click(dialog.ui.cancel_button)

    hosts[0].engine("net").write_text("altered")
    hosts[1].engine("net").unlink()
    user.choose(window.menuBar(), "Lab", "Scan boards")
    user.wait(lambda: [row[1] for row in user.engines()[:2]] == ["File altered", "File missing"])
    user.click_row(page.grid, 1, 1)
    assert "Rebuild will copy from the cache" in page.details.message.detail
    user.look("engines")
    user.finish(rebuild(user, page.details.buttons.by_label["Rebuild…"]))
    user.wait(lambda: [row[1] for row in user.engines()] == ["File altered", "Ready", "Ready"])
    user.act_on_engines("Show build")
    user.wait(lambda: "copy from" in window.builds.summary.text())


def test_a_dropped_version_is_built_once_for_its_twins_and_rolled_back(
    user, window, bench, make_host, onnx_file
):
    hosts = [make_host(), make_host()]
    bench.fleet(hosts, "net")
    bench.add(make_host(), "spare")
    bench.sync()
    first = hosts[0].engine("net").read_bytes()
    user.wait(lambda: user.engines() == [["Ready"], ["Ready"], [NOT_ASSIGNED]])
    user.drop(onnx_file(seed=7))
    user.finish(user.dialog(ModelDialog))
    user.is_told("1 built, 1 copied")
    assert hosts[0].engine("net").read_bytes() == hosts[1].engine("net").read_bytes() != first

    user.go_to("Engines")
    user.click_row(window.engines.grid, 0)
    user.act_on_engines("Roll back…")
    dialog = user.dialog(RollbackDialog)
    user.wait(lambda: dialog.choices)
    assert dialog.choices[0][1].currentText().startswith("Version 1 · FP16 · ")
    user.look("rollback-dialog", dialog)
    user.finish(dialog)
    user.wait(lambda: user.engines()[0] == ["Ready, rolled back"])
    assert [" · v1 · " in text for [text] in cells(window.engines.grid)] == [True, False, False]
    assert hosts[0].engine("net").read_bytes() == first


def test_cancelling_ends_the_rebuild(user, window, bench, make_host):
    hosts = [make_host(), make_host()]
    bench.fleet(hosts, "net")
    for host in hosts:
        host.hold_builds()
    page = window.engines
    user.go_to("Engines")
    user.wait(lambda: user.engines() == [["Not built"]] * 2)
    user.finish(rebuild(user, page.rebuild_all_button))
    user.wait(lambda: sorted(user.engines()) == [["Building"], ["Waiting"]])
    page.grid.selectAll()
    user.answering("Cancel builds", lambda: user.act_on_engines("Cancel builds…"))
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
    user = User(qtbot, open_window(bench.lab))
    qtbot.waitUntil(lambda: user.engines() == [["Not scanned yet"]], timeout=30_000)
    window_has_assignment.set()
    qtbot.waitUntil(lambda: user.engines() == [["Not built"]], timeout=20_000)


def test_cancel_all_ends_the_run_and_starts_no_copy(user, window, bench, make_host):
    hosts = [make_host(), make_host()]
    bench.fleet(hosts, "net")
    for host in hosts:
        host.hold_builds()
    user.go_to("Overview")
    user.finish(rebuild(user, window.overview.rebuild_button))
    user.wait(lambda: [build.state for build in window.bridge.snapshot.builds] == ["running"])
    user.click_and_answer(window.builds.cancel_button, "Cancel all")
    user.is_told("Rebuild cancelled")
    user.wait(lambda: "Rebuild…" in window.builds.run_view.callout.buttons.by_label)
    assert [build.state for build in bench.store.builds.all()] == ["cancelled"]


def test_assign_names_the_ticked_boards_that_cannot_build_the_model(user, window, bench, make_host, tmp_path):
    bench.fleet([make_host(), make_host(ORIN_NANO)])
    bench.model(path=write_samples(tmp_path / "samples")["uint8-camera"])
    user.wait(lambda: window.bridge.snapshot.models)
    window.bridge.assign_wanted.emit()
    ui = user.dialog(AssignDialog).ui
    ui.targets.item(1, 0).setCheckState(Qt.CheckState.Checked)
    assert not ui.message.isVisible()
    ui.targets.item(0, 0).setCheckState(Qt.CheckState.Checked)
    assert "n0" in ui.message.text() and "8.5" in ui.message.text()
    user.look("assign-warning", user.dialog(AssignDialog))
