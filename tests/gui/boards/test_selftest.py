"""The self-test, through the window."""

from jetfleet.gui.boards.selftest_dialog import SelftestDialog
from jetfleet.gui.theme.style import apply_theme
from tests.support.selftest_replay import read_report


def test_it_is_offered_can_be_cancelled_and_saves_a_report(bench, host, user, window, tmp_path, monkeypatch):
    user.wait(lambda: window.bridge.snapshot.lab_id)
    bench.add(host)
    user.is_needed_for("Check that jetfleet works with nano")
    user.look("selftest-offer")
    user.solve("Check that jetfleet works", "Run the self-test…")
    dialog = user.dialog(SelftestDialog)
    ui = dialog.ui
    user.wait(lambda: "without its connection" in ui.message.text())
    assert dialog.checks.texts[1].startswith("Module: The module is Nano 4GB")
    assert "selftest" not in window.needs.messages
    assert not (ui.save_button.isEnabled() or ui.ok_button.isEnabled())
    user.look("selftest-running", dialog)
    user.click(ui.cancel_button)
    user.wait(lambda: "was cancelled" in ui.message.text())
    assert dialog.checks.texts[-1].startswith("Clean up:") and not (host.home / ".jetfleet").exists()
    user.click(ui.cancel_button)
    user.wait_for_dialogs_to_close(SelftestDialog)

    monkeypatch.setattr("jetfleet.fleet.selftest.jobs.DISCONNECTED_S", 0)
    host.wrap_trtexec("echo '[E] [TRT] Cuda failure: out of memory'; exit 1")
    user.go_to("Boards")
    user.choose(window.boards.menu, "Self-test…")
    dialog = user.dialog(SelftestDialog)
    user.click(dialog.ui.save_button)
    assert "1 failed" in dialog.ui.message.text()
    assert not any("`" in text or "out-of-memory" in text for text in dialog.checks.texts)
    for theme in ("Dark", "Light"):
        apply_theme(theme)
        user.look(f"selftest-{theme}", dialog)
    apply_theme("")
    user.pick_file(tmp_path / "report.zip")
    user.wait(lambda: "Wrote" in dialog.ui.message.text())
    assert "out of memory" in read_report(tmp_path / "report.zip")["build-trtexec/log.txt"]
    assert not bench.store.builds.all()


def test_it_is_not_offered_in_a_lab_that_has_boards(bench, host, open_window, qtbot):
    bench.add(host)
    window = open_window(bench.lab)
    qtbot.waitUntil(lambda: bool(window.bridge.snapshot.boards))
    assert "selftest" not in window.needs.messages
