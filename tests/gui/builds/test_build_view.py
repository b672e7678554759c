"""The build view, mostly with finished builds whose logs are stored locally."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel

from jetfleet.boards.telemetry.channels import RAM
from jetfleet.builders.build_record import Request
from jetfleet.gui.builds.timeline_painter import reading_text, strips_of
from jetfleet.gui.theme.colours import Tone, colour
from tests.support.user import cells

ERRORS = {120: "[E] first <b>error</b>", 121: "[E] its consequence", 400: "[E] much later"}


@pytest.fixture
def view(user, window, bench, host):
    """A failed build of ten minutes, with a line and a sample for each second, on a Thor-like board."""
    build = bench.store.builds.open(bench.add(host, "<i>nano</i>"), bench.model(), Request("~/net.engine"))
    bench.store.builds.update(build.id, state="failed", detail="<h1>Why</h1>", line=121, duration_s=600)
    log = "".join(f"{second}.0 | {ERRORS.get(second, f'[I] line {second}')}\n" for second in range(600))
    rails = "GPU 618/592 CPU 1236/1236 SOC 2318/2318 CV 0/0 VDDRQ 154/154 SYS5V 2934/2934"
    samples = "".join(
        f"{second}.0 | RAM {1000 + second}/3963MB CPU [9%@1] GR3D_FREQ @[494] {rails}\n"
        for second in range(600)
    )
    bench.store.job_logs(build.id).append([0, 0], [log.encode(), samples.encode()])
    user.go_to("Builds")
    user.wait(lambda: window.builds.view.log.model.lines and window.builds.view.build.state == "failed")
    user.wait(lambda: window.builds.view.chart.timeline.series)
    return window.builds.view


def test_it_opens_at_the_line_that_shows_the_cause(user, view):
    assert (view.log.current_line, view.chart.cursor_s) == (120, 120)
    marked = view.log.model.index(120, 2)
    assert (marked.data(), marked.data(Qt.ItemDataRole.ForegroundRole)) == (ERRORS[120], colour(Tone.BAD))
    assert view.chart.timeline.error_seconds == list(ERRORS)
    user.look("build-failed")
    assert view.log.table.viewport().rect().contains(view.log.table.visualRect(view.log.model.index(120, 0)))


def test_clicking_an_error_moves_the_cursor_and_the_reverse(user, view):
    user.click_row(view.log.table, 400)
    assert reading_text(view.chart.timeline.series, RAM, "{:.0f} MB", view.chart.cursor_s) == "1400 MB"
    user.click_chart(123)
    assert (view.log.current_line, view.chart.cursor_s) == (120, 120)
    user.click_chart(300)
    assert view.log.current_line == pytest.approx(300, abs=2)
    assert view.chart.cursor_s == pytest.approx(300, abs=2)


def test_next_previous_and_copy(user, view, qtbot):
    visited = []
    for button in (view.log.header.next_button,) * 3 + (view.log.header.previous_button,):
        user.click(button)
        visited.append(view.log.current_line)
    assert visited == [121, 400, 120, 400]
    qtbot.keyClick(view.log.table, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert QApplication.clipboard().text() == ERRORS[400]


def test_a_missing_reading_says_so_and_has_no_curve(view):
    series = view.chart.timeline.series
    missing = [each.when_missing for each in strips_of(series) if each.channel not in series.values]
    assert missing == ["This board's tegrastats reports no GPU load.", "No temperature readings."]


def test_no_label_reads_its_text_as_markup(window, view):
    labels = [label for label in window.findChildren(QLabel) if "<" in label.text()]
    assert len(labels) >= 2
    assert {label.textFormat() for label in labels} == {Qt.TextFormat.PlainText}


def test_search_and_the_filter_by_level(user, view):
    log = view.log
    user.fill(log.header.search, "LINE 59")
    user.wait(lambda: log.model.rowCount() == 11)
    log.header.search.clear()
    user.choose(log.header.menu, "Errors")
    assert [row[2] for row in cells(log.table)] == list(
        ERRORS.values()
    ) and "3 of 600" in log.header.lines.text()
    log.select_line(7)
    assert (log.current_line, log.model.rowCount()) == (7, 600)


def test_a_running_build_folds_repeats_across_chunks_and_says_how_long_is_left(user, window, bench, host):
    board, model, builds = bench.add(host), bench.model(), bench.store.builds
    builds.update(builds.open(board, model, Request("~/a")).id, state="ready", duration_s=400, latency_ms=1)
    host.wrap_trtexec('while :; do echo "[01/19/2022-18:47:$((n++))] [W] again"; sleep 0.1; done')
    build = bench.start(model, board)
    window.bridge.build_wanted.emit(build.id)
    view = window.builds.view
    user.wait(lambda: len(view.log.model.lines) > 12 and "min left" in view.callout.detail.text())
    assert cells(view.log.table)[1][2].startswith(f"[{len(view.log.model.lines) - 1} times] ")
    assert view.callout.title.text().endswith("%") and view.log.model.rowCount() == 2
