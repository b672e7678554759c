"""The main workflow through the real window, against real sshd with the agent under Python 3.6."""

from jetfleet.boards.telemetry.channels import LOAD, MEMORY, POWER, TEMPERATURE
from jetfleet.demo.profiles import NANO, ORIN_NANO, XAVIER_NX
from jetfleet.gui.boards.add_dialog import BoardDialog
from jetfleet.gui.builds.timeline_painter import strips_of
from jetfleet.gui.charts.charts_dialog import ChartsDialog
from jetfleet.gui.models.dialog import ModelDialog
from jetfleet.gui.theme.colours import curve_colour
from tests.support.sshd import PASSWORD
from tests.support.user import cells


def add_board(user, window, name, address):
    user.choose(window.menuBar(), "Lab", "Add board…")
    dialog = user.dialog(BoardDialog)
    for field, text in ((dialog.ui.address, address), (dialog.ui.name, name), (dialog.ui.password, PASSWORD)):
        user.fill(field, text)
    user.click(dialog.ui.ok_button)
    user.wait(dialog.ui.host_key.isVisible)
    assert dialog.ui.fingerprint.text().startswith("SHA256:") and not dialog.ui.ok_button.isEnabled()
    user.look("board-dialog", dialog)
    user.click(dialog.ui.trust_button)
    user.wait_for_dialogs_to_close(BoardDialog)


def points(view, chart, curve):
    return list(view.chart.timeline.series.values.get((chart, curve), []))


def test_the_story(user, window, make_host, make_cable, onnx_file):
    hosts = {profile.name: make_host(profile, build_seconds=2) for profile in (NANO, XAVIER_NX, ORIN_NANO)}
    cables = {name: make_cable(host) for name, host in hosts.items()}
    gates = [host.hold_builds() for host in hosts.values()]
    user.look("first-start")
    for name, cable in cables.items():
        add_board(user, window, name, cable.address)
    user.wait(lambda: len(cells(window.boards.table)) == 3)
    assert [row[:2] + row[3:9] for row in cells(window.boards.table)] == [
        ["nano", "Online", "Nano 4GB", "4.6.1", "32.7.1", "10.2", "8.2.1", "8.2.1"],
        ["nx", "Online", "Xavier NX 8GB", "5.1.2", "35.4.1", "11.4", "8.6.0", "8.5.2"],
        ["orin", "Online", "Orin Nano 8GB", "6.2", "36.4.3", "12.6", "9.3.0", "10.3.0"],
    ]
    user.is_told("kept in memory only")
    user.look("boards")

    user.drop(onnx_file("detector.onnx", depth=8))
    dialog = user.dialog(ModelDialog)
    user.wait(dialog.ui.ok_button.isEnabled)
    assert (dialog.ui.name.text(), dialog.form.shape_fields["images"].text()) == ("detector", "1x3x224x224")
    user.look("model-dialog", dialog)
    user.click(dialog.ui.ok_button)

    page = window.builds
    user.wait(lambda: page.isVisible() and len(page.run_view.builds) == 3)
    user.click_row(page.run_view.grid, 0)
    view = page.view
    user.wait(lambda: view.isVisible() and len(points(view, MEMORY, "RAM")) >= 2 and view.log.model.lines)
    assert page.title.text() == "detector on nano"
    user.click(view.panel.command_button)
    assert "--fp16" in view.panel.text.toPlainText()
    user.click(view.panel.command_button)

    for cable in cables.values():
        cable.unplug()
    user.wait(lambda: view.callout.title.text() == "Reconnecting to nano")
    user.look("build-reconnecting")
    for gate in gates:
        gate.unlink()
    job = hosts["nano"].job(view.build.id)
    user.wait((job / "result.json").exists)
    for cable in cables.values():
        cable.plug()

    on_board = [line.split(" ", 2)[2] for line in (job / "log").read_text().splitlines()]
    sample_count = len((job / "telemetry").read_text().splitlines())
    user.wait(lambda: [build.state for build in window.bridge.snapshot.builds] == ["ready"] * 3)
    user.wait(
        lambda: (
            len(view.log.model.lines) == len(on_board) and len(points(view, MEMORY, "RAM")) == sample_count
        )
    )
    assert [line.text for line in view.log.model.lines] == on_board
    for chart, curve in (
        (MEMORY, "Swap"),
        (LOAD, "GPU"),
        (LOAD, "CPU"),
        (TEMPERATURE, "GPU"),
        (POWER, "POM_5V_IN"),
    ):
        assert len(points(view, chart, curve)) == sample_count and len(set(points(view, chart, curve))) > 1
    assert f"Peak RAM {view.build.peak_ram_mb} MB of 3963 MB" in view.chart.accessibleDescription()
    assert view.log.header.errors.isHidden() and view.log.header.warnings.isHidden()
    user.click(view.panel.details_button)
    assert f"Installed at {hosts['nano'].engine('detector')}" in view.panel.text.toPlainText()
    user.click(view.panel.details_button)
    assert all(host.engine("detector").is_file() for host in hosts.values())
    user.look("build-ready")

    # Some pairs of PySide6 and pyqtgraph draw axes and no curves.
    page.export.fill()
    user.choose(page.export, "Open all sensors and rails")
    readings = user.dialog(ChartsDialog)
    user.wait(lambda: readings.charts.sources)
    image, blue = user.look("charts", readings.charts), curve_colour(0).rgb()
    columns = range(100, image.width() - 250, 10)
    assert (
        sum(any(image.pixel(x, y) == blue for y in range(image.height())) for x in columns) > len(columns) / 2
    )

    readings.close()
    user.click_row(page.list, 2)
    user.wait(lambda: page.title.text() == "detector on nx" and points(view, MEMORY, "RAM"))
    power = strips_of(view.chart.timeline.series)[-1]
    assert power.channel is None and "root only" in power.when_missing
