"""A canary and an undone version, on the Overview and in the grid of a lab that exists only as records."""

from dataclasses import replace

from jetfleet.builders.build_record import APPLICATION_FAILED, UNDONE
from jetfleet.builders.rejection import Grounds
from jetfleet.fleet.monitoring.alerts import alerts_between
from jetfleet.gui.boards.setup_dialog import SetupDialog
from jetfleet.planning.setup import Setup, service_commands
from tests.gui.overview.test_overview import window  # noqa: F401
from tests.support.recorded_lab import RecordedLab, show
from tests.support.user import cells

CRASH = {"command": "health", "status": 3, "output": "failed", "had_passed": True}


def test_an_undone_version_and_a_canary_wait_for_the_user(window, user):  # noqa: F811
    lab = RecordedLab(3, 2)
    for row in range(3):
        lab.install(row, 0, lab.first_version(0))
        lab.install(row, 1)
    before = replace(lab.state, builds=[*lab.state.builds])
    lab.build(0, 0, state="failed", cause=APPLICATION_FAILED, application=UNDONE)
    lab.reject(0, 0, Grounds.APPLICATION, CRASH)
    lab.install(1, 1, lab.add_canary(1, 1))
    show(window, lab.state)
    undone, canary = user.is_needed_for("failed with version 2"), user.is_needed_for("is a canary")
    assert len(user.needs()) == 2 and "The board is back on version 1." in undone.detail.text()
    assert [*undone.buttons.by_label] == ["Show the log", "Keep version 1…", "Try again…"]
    assert [*canary.buttons.by_label] == ["Revert…", "Promote…"]
    user.look_in_both_themes("overview-versions")
    assert "because the application on" in user.click_and_answer(
        undone.buttons.by_label["Try again…"], "Go back"
    )
    waits, went_back = (alert.text for alert in alerts_between(before, lab.state))
    assert waits.endswith("promote or revert it.") and went_back.endswith("so the board went back.")

    assert user.engines() == [
        ["Ready, rolled back", "Ready"],
        ["Ready, v2 rejected", "Ready, canary"],
        ["Ready, v2 rejected", "Ready"],
    ]
    grid = window.engines.grid
    assert " · v3 · " in cells(grid)[1][1]
    headings = [grid.cells.model_heading(column).detail for column in range(2)]
    assert headings == ["Current: v1 · v2 rejected", "Current: v2 · v3 canary"]
    user.look_in_both_themes("engines-versions")


def test_a_systemd_unit_fills_the_commands_of_a_set_up(window, user):  # noqa: F811
    show(window, (lab := RecordedLab(1, 0)).state)
    (dialog := SetupDialog(window.bridge, window, lab.boards[0])).show()
    ui, commands = dialog.ui, service_commands("camera")
    ui.tabs.setCurrentIndex(1)
    user.fill(ui.health_command, "curl -fs localhost")
    user.fill(ui.service, "other")
    user.fill(ui.service, "camera")
    ui.health_watch_s.setValue(0)
    given = dialog.form.read("board", Setup()).given
    assert given == commands | {"health_command": "curl -fs localhost", "health_watch_s": 0}
    user.look_in_both_themes("setup-application", dialog)
    user.fill(ui.service, "two words")
    user.click(ui.ok_button)
    assert "is not the name of a systemd unit" in ui.message.text()
    dialog.form.fill(stored := Setup(**commands, health_timeout_s=5), [])
    assert ui.service.text() == "camera" and not dialog.form.read("board", stored).given
