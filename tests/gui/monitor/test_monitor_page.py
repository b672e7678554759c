"""The Monitor page, with boards and readings that exist only as records."""

import math
import time
from dataclasses import replace

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QMenu

from jetfleet.boards.telemetry.channels import LOAD, MEMORY, rows_of
from jetfleet.boards.telemetry.series import Series
from jetfleet.boards.telemetry.tegrastats import Sample
from jetfleet.fleet.events import Alert, MemoryHolders, Reading
from jetfleet.fleet.monitoring.watcher import Watcher
from jetfleet.gui.core import recent_readings
from jetfleet.gui.theme.colours import Surface, Tone, colour
from tests.support.timed_lab import TimedLab
from tests.support.user import cells


@pytest.fixture(autouse=True)
def readings_stay_live(monkeypatch):
    monkeypatch.setattr(Watcher, "_start_workers", lambda *_: None)
    monkeypatch.setattr(recent_readings, "GAP_S", 600)


def sample_of(board, number, age_s):
    """The first board's memory is full. A Nano reports no power."""
    wave, total = math.sin(age_s / (9 + number % 7) + number) * min(1, age_s), board.hardware.ram_mb
    used = total if number == 0 else round(2000 + 300 * wave)
    power = {} if board.name.startswith("nano") else {"VDD_IN": round(9000 + 2500 * wave)}
    load, heat = round(50 + 40 * wave), {"GPU": 50 + number % 20 + 3 * wave}
    return Sample(used, total, 512, 2048, load, [load // 2, 10], heat, power)


@pytest.fixture
def show(bench, window, user):
    def show_monitor(board_count):
        """Every board has ten minutes of readings, and built from nine minutes ago until one minute ago."""
        lab, now = TimedLab(board_count), time.time()
        lab.add_version("fp16")
        for name in lab.boards:
            lab.run(name, 20)
        lab.builds = [replace(each, started_at=now - 540, duration_s=480) for each in lab.builds]
        with bench.store.database.writing():
            lab.write_to(bench.store)
        for number, board in enumerate(lab.boards.values()):
            samples = [(now - age_s, sample_of(board, number, age_s)) for age_s in range(600, -1, -2)]
            rows = [row for at, sample in samples for row in rows_of(at, sample, False)]
            bench.store.telemetry().append(board.id, Series.of_rows(rows))
            for at, sample in samples[-60:]:
                window.bridge.live.add(Reading(board.id, at, sample, False))
        user.wait(lambda: len(window.bridge.snapshot.builds) == board_count)
        window.resize(1366, 768)
        user.go_to("Monitor")
        return window.monitor

    return show_monitor


def test_every_reading_of_every_board_is_listed_and_opens_its_history(show, user, window, bench, qtbot):
    page = show(4)
    bench.store.boards.record_problem(page.table.boards.records[3].id, "offline", "It is off.")
    user.wait(lambda: page.table.boards.records[3].absence[1] == "Does not answer")
    user.look_everywhere("monitor")
    assert cells(page.table)[1:3] == [
        ["nano-0", "3.9/3.9 GB", "0.5/2.0 GB", "18%", "50%", "50 °C", "–"],
        ["nx-1", "2.0/6.7 GB", "0.5/2.0 GB", "18%", "50%", "51 °C", "9.0 W"],
    ]
    assert page.summary.text().split("  ·  ") == [
        *("3 of 4 boards reporting", "nano-0 is fullest, at 100%", "agx-2 is hottest, at 52 °C")
    ]
    user.fill(page.search, "xavier nx")
    [board] = page.table.boards.records
    bench.lab.publish(
        MemoryHolders(board.id, [("deepstream-app", 7, 1210), ("Xorg", 8, 210), ("dockerd", 9, 80)])
    )
    qtbot.keyClick(page.table, Qt.Key.Key_Return)
    history = page.history
    user.wait(lambda: history.charts.sources and page.processes.chart.groups)
    user.look_everywhere("history")
    assert (page.title.text(), history.span.currentText()) == (
        "nx-1",
        "10 minutes",
    ) and page.alerts.isVisible()
    assert history.ceiling.total_mb == window.bridge.live.sample(board.id).ram_total_mb
    history.span.setCurrentIndex(0)
    user.wait(lambda: history.charts.sources)
    left, right = history.charts.top.viewRange()[0]
    assert right - left == pytest.approx(60) and page.summary.text().endswith("the last minute")
    user.click(history.earlier_button)
    assert "1 minute until" in page.summary.text() and history.later_button.isEnabled()
    window.resize(1000, 540)
    user.wait(lambda: history.charts.sources)
    user.look("history-small")
    user.click(history.back_button)
    page.search.clear()
    user.look("monitor-small")
    assert page.title.text() == "Monitor" and page.table.horizontalScrollBar().maximum() == 0


def test_an_overlay_of_thirty_boards_shows_a_full_nano_as_full_and_no_solid_shade(show, user):
    page = show(30)
    user.look_everywhere("monitor-many")
    page.table.selectAll()
    assert page.open_button.text() == "Overlay 30 boards"
    user.click(page.open_button)
    charts = page.history.charts
    user.wait(lambda: len(charts.by_title[MEMORY].curves) == 30)
    user.look_everywhere("overlay")
    memory = charts.by_title[MEMORY]
    readings = {entry.name: entry.reading for entry in memory.legend.entries}
    assert (readings["nano-0"], readings["nano-4"], readings["nx-1"]) == ("100 %", "50 %", "29 %")
    assert 100 < memory.view.viewRange()[1][1] < 120
    picture, moment = charts.viewport().grab().toImage(), time.time() - 300

    def colour_at(view, value):
        return picture.pixelColor(charts.mapFromScene(view.mapViewToScene(QPointF(moment, value))))

    assert colour_at(charts.by_title[LOAD].view, 108) == colour_at(memory.view, 87) == colour(Surface.CARD)
    assert colour_at(memory.view, memory.view.viewRange()[1][1] - 1) == colour(Tone.GOOD)
    charts.moment_clicked.emit(moment, 0)
    menu = user.dialog(QMenu)
    assert len(menu.actions()) == 30
    menu.close()
    exported = page.history.export.picture()
    assert exported.width() > 2 * charts.width() and not exported.hasAlphaChannel()


def test_alerts_have_their_tones_and_open_what_they_are_about(bench, window, user, qtbot):
    lab = TimedLab()
    lab.add_version("fp16")
    well, reduced, failed = (lab.run(name, 20) for name in ("nano-0", "nx-1", "agx-2"))
    lab.builds = [
        well,
        replace(reduced, reduced_workspace_mb=256),
        replace(failed, state="failed", cause="disk-full"),
    ]
    user.wait(lambda: window.bridge.snapshot.lab_id)
    with bench.store.database.writing():
        lab.write_to(bench.store)
    user.wait(lambda: len(window.bridge.alerts) == 3)
    bench.lab.publish(
        Alert(time.time(), "<b>nx-1</b> is being throttled (thermal).", board_id=reduced.board_id)
    )
    user.go_to("Monitor")
    card = window.monitor.alerts
    user.wait(lambda: len(card.alerts.records) == 4)
    user.look("alerts-tones")
    tones = {row.alert.build_id: row.tone for row in card.alerts.records}
    assert tones == {None: Tone.WARNING, well.id: Tone.GOOD, reduced.id: Tone.WARNING, failed.id: Tone.BAD}
    user.click_row(card.list, 0)
    qtbot.keyClick(card.list, Qt.Key.Key_Return)
    assert window.monitor.title.text() == "nx-1" and card.isVisible()
