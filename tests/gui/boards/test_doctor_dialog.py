"""Doctor in the window."""

from PySide6.QtWidgets import QApplication

from jetfleet.api.records.diagnostics import DoctorResult
from jetfleet.fleet.boards.inventory import describe_board
from jetfleet.gui.boards.doctor_dialog import DoctorDialog
from jetfleet.gui.theme.style import apply_theme
from tests.support.accessibility import unnamed_controls, unreachable_controls
from tests.support.doctor_results import results_of_lab
from tests.support.sshd import PASSWORD


def titles(doctor):
    return [each.callout.title.text() for each in doctor.findings.rows]


def test_thirty_boards_give_one_row_for_each_finding(user, window, bench, monkeypatch):
    boards = [describe_board(f"me{number}@127.0.0.1:1", f"nano-{number}") for number in range(1, 31)]
    bench.store.boards.add_unreached(boards)
    user.wait(lambda: len(window.bridge.snapshot.boards) == 30)
    results = [*map(DoctorResult.of, results_of_lab(boards))]
    monkeypatch.setattr(window.bridge.api, "doctor", lambda *_, **__: results)
    user.choose(window.menuBar(), "Lab", "Doctor…")
    doctor = user.dialog(DoctorDialog)
    user.wait(lambda: doctor.headline.title.text() == "3 findings on 30 boards")
    assert titles(doctor) == [
        "Too little memory for many builds",
        "The disk is almost full",
        "The power mode is slow",
        "GPU access: not checked",
    ]
    swap, disk = (each.callout for each in doctor.findings.rows[:2])
    assert (
        swap.detail.text()
        == "All 30 boards\nThe board has 3964 MB of RAM and no swap. Many builds need more."
    )
    assert [*swap.buttons.by_label] == ["Details", "Add 4 GB of swap"] and not doctor.findings.folded_rows
    assert "`" not in disk.detail.text() and not unnamed_controls(doctor) + unreachable_controls(doctor)
    user.look("doctor", doctor)
    user.click(disk.buttons.by_label["Details"])
    user.click(doctor.findings.fold_button)
    assert "“sudo apt clean”" in doctor.findings.rows[1].more.text() and doctor.findings.folded_rows
    apply_theme("Dark")
    user.look("doctor-unfolded", doctor)
    apply_theme("Light")
    user.click(doctor.copy_button)
    assert QApplication.clipboard().text().count("Many builds need more") == 1


def test_a_check_that_broke_is_not_healthy_and_a_button_applies_a_fix(user, window, bench, host):
    host.install_imitated_tensorrt()
    bench.api.give_sudo_password(bench.add(host), PASSWORD)
    (host.root / "proc/meminfo").chmod(0)
    user.wait(lambda: window.bridge.snapshot.boards)
    user.choose(window.menuBar(), "Lab", "Doctor…")
    doctor = user.dialog(DoctorDialog)
    user.wait(lambda: doctor.headline.title.text() == "1 check did not finish on nano")
    assert titles(doctor)[0] == "Memory and swap: the check did not finish"
    user.look("doctor-unfinished", doctor)
    (host.root / "proc/meminfo").chmod(0o644)
    host.write("proc/meminfo", "MemTotal: 4058112 kB\nSwapTotal: 0 kB")
    user.click(doctor.ui.ok_button)
    user.wait(lambda: doctor.headline.title.text() == "1 finding on nano")
    user.click(doctor.findings.rows[0].callout.buttons.by_label["Add 4 GB of swap"])
    user.is_told("Make a swap file of 4.0 GB")
    assert (host.root / "jetfleet.swap").exists() and not bench.store.builds.all()
