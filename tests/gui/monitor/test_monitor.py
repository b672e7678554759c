"""Live readings, their history, and alerts."""

import csv
import os
import shutil
import subprocess
import sys
import time

import pytest
from PySide6.QtCore import QItemSelectionModel

from jetfleet.boards.telemetry.channels import CORES, DLA, LOAD, MEMORY
from jetfleet.demo.profiles import AGX_XAVIER, ORIN_NANO, XAVIER_NX
from jetfleet.fleet.boards.removal import remove_board
from jetfleet.gui.charts.charts_dialog import ChartsDialog
from jetfleet.gui.charts.legend import Entry
from jetfleet.gui.core.recent_readings import GAUGES
from jetfleet.gui.monitor.sudo_readings_dialog import RootReadingsDialog
from tests.support.readings import day_of_readings
from tests.support.sshd import PASSWORD
from tests.support.user import cells

AS_ROOT = """#!/bin/sh
more=${SIMULATED_ROOT:+EMC_FREQ 7%@1600 NVDLA0 1100 NVDLA1 off}
while :; do echo "RAM 1000/7620MB $more GR3D_FREQ 1% "; sleep 0.1; done
"""
SERVICE = """
from jeepney import MessageType, new_method_return
from jeepney.bus_messages import message_bus
from jeepney.io.blocking import open_dbus_connection
from jetfleet.fleet.parallel import in_background
from jetfleet.gui.shell.notifications import notify_over_dbus
with open_dbus_connection() as bus:
    bus.send_and_get_reply(message_bus.RequestName("org.freedesktop.Notifications"))
    sent = in_background(notify_over_dbus, "<b>nano</b> stopped")
    while (call := bus.receive(timeout=30)).header.message_type is not MessageType.method_call:
        pass
    bus.send(new_method_return(call, "u", (1,)))
    print(call.body[4], sent.result())
"""


def history_of(user, window, *rows):
    user.go_to("Monitor")
    table = window.monitor.table
    user.wait(lambda: len(table.boards.records) > max(rows))
    table.clearSelection()
    flags = QItemSelectionModel.SelectionFlag
    for row in rows:
        table.selectionModel().select(table.boards.index(row, 0), flags.Select | flags.Rows)
    user.click(window.monitor.open_button)
    history = window.monitor.history
    user.wait(lambda: len(history.charts.sources) == len(rows) and all(history.charts.sources.values()))
    return history


def test_a_day_in_the_lab(user, window, bench, make_host, store, tmp_path):
    hosts = [
        make_host(build_seconds=2),
        make_host(XAVIER_NX),
        make_host(ORIN_NANO),
        make_host(AGX_XAVIER),
        make_host(),
    ]
    hosts[0].write("proc/77/statm", f"0 {(200 << 20) // os.sysconf('SC_PAGE_SIZE')}")
    hosts[0].write("proc/77/comm", "chromium\n")
    boards = bench.fleet(hosts)
    for seed, board in enumerate(boards[:2]):
        store.telemetry().append(board.id, day_of_readings(time.time() - 1500, seed))
    hosts[4].power_off()
    build = bench.build(bench.model(), boards[0])
    user.wait(lambda: all(window.bridge.live.sample(board.id) for board in boards[:4]))
    assert window.bridge.live.text(boards[0].id, GAUGES[0]).endswith("/3.9 GB")
    window.resize(1366, 700)
    user.go_to("Monitor")
    user.look("monitor-simulated")
    history = history_of(user, window, 0)
    user.wait(lambda: history.charts.by_title[CORES].curves.keys() == {"#0", "#1", "#2", "#3"})
    user.wait(lambda: window.monitor.processes.chart.description == "chromium 200.")
    assert history.charts.top.width() > 500
    user.look("history-now")
    history.charts.moment_clicked.emit(build.created_at + build.duration_s / 2 + 0.5, 0)
    assert window.builds.isVisible()
    user.go_to("Monitor")
    history.span.setCurrentText("24 hours")
    user.wait(lambda: len(history.charts.sources.get("n0", ())) > 80_000)
    user.look_everywhere("history-day")
    for ago_s, has_reading in ((700, False), (5000, True)):
        history.charts.set_cursor(time.time() - ago_s)
        assert (history.charts.by_title[MEMORY].legend.entries[0].reading != "–") == has_reading
    window.bridge.status.connect((messages := []).append)
    for action in history.export.actions():
        history.charts.set_range(time.time() - 5100, time.time() - 5000)
        action.trigger()
        history.charts.set_range(time.time() - 3000, time.time())
        user.pick_file(tmp_path / "a")
    user.wait(lambda: any("samples to" in each for each in messages) and (tmp_path / "a.png").exists())
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))
    assert (
        abs(len(rows) - 100) <= 1
        and int(rows[0]["Memory Total (MB)"]) == 7620
        and (tmp_path / "a.png").stat().st_size > 5000
    )
    user.click(history.back_button)
    assert list(history_of(user, window, 0, 1).charts.by_title[LOAD].curves) == ["n0", "n1"]
    user.look("history-overlaid")
    remove_board(bench.lab, boards[0])
    user.wait(lambda: window.monitor.title.text() == "n1")
    remove_board(bench.lab, boards[1])
    user.wait(window.monitor.table.isVisible)


def test_alerts(user, window, bench, make_host):
    hosts = [make_host(), make_host()]
    hosts[0].write("usr/bin/tegrastats", "#!/bin/sh\nwhile :; do echo RAM 3900/3963MB; sleep 0.05; done")
    hosts[0].write("sys/class/thermal/cooling_device1/cur_state", "2")
    boards = bench.fleet(hosts)
    bench.build(bench.model(), boards[1])
    user.wait(lambda: window.bridge.live.sample(boards[1].id))
    hosts[1].power_off()
    user.wait(lambda: any("stopped answering" in each.text for each in window.bridge.alerts))
    hosts[1].reflash()
    user.wait(lambda: len(window.bridge.alerts) == 5)
    assert window.sidebar.pages["Monitor"].toolTip() == "4 new alerts"
    user.go_to("Monitor")
    assert not window.sidebar.pages["Monitor"].badge
    user.look("alerts")
    assert sorted(row[0].partition(" after")[0][:36] for row in cells(window.monitor.alerts.list))[:3] == [
        "The memory of n0 is nearly full: 390",
        "n0 is being throttled (thermal).",
        "n1 has a new host key. Was it reflas",
    ]


def test_a_desktop_notification_is_plain_text():
    if not shutil.which("dbus-run-session"):
        pytest.skip("there is no D-Bus")
    result = subprocess.run(
        ["dbus-run-session", sys.executable, "-c", SERVICE], capture_output=True, text=True
    )
    assert result.stdout == "&lt;b&gt;nano&lt;/b&gt; stopped None\n", result.stderr


def test_root_is_asked_for_and_its_readings_then_appear(user, window, bench, host):
    host.write("usr/bin/tegrastats", AS_ROOT)
    board = bench.add(host)
    history = history_of(user, window, 0)
    assert Entry("EMC", "not reported") in history.charts.by_title[LOAD].legend.entries
    user.click(history.as_root)
    dialog = user.dialog(RootReadingsDialog)
    user.click(dialog.ui.ok_button)
    user.fill(dialog.sudo.password, PASSWORD)
    user.finish(dialog)
    user.wait(lambda: list(history.charts.by_title[DLA].curves) == ["DLA 0", "DLA 1"])
    assert window.bridge.settings.value("as_root") == board.id
    user.wait(
        lambda: sum("tegrastats" in each and "monitor" not in each for each in host.processes().values()) == 1
    )


def test_a_dropped_capture_is_charted(user, window, tmp_path):
    (tmp_path / "stats.log").write_text("RAM 1000/3963MB (lfb 2x4MB) CPU [5%@1,off]\n" * 30)
    user.drop(tmp_path / "stats.log")
    dialog = user.dialog(ChartsDialog)
    user.wait(lambda: dialog.charts.sources)
    assert list(dialog.charts.by_title[MEMORY].curves["Largest free blocks"].values) == [8] * 30
    dialog.close()
    user.wait_for_dialogs_to_close(ChartsDialog)
