"""The Results page, on labs that exist only as records."""

import csv
import subprocess
import sys
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QFileDialog

from jetfleet.diagnosis.figures import NOT_COMPARED
from jetfleet.fleet.monitoring.watcher import Watcher
from jetfleet.gui.builds.report_view import ReportDialog
from jetfleet.gui.charts.bar_chart import Bar
from jetfleet.gui.theme.colours import Hue, Surface, Tone, colour
from tests.support.accessibility import unnamed_controls, unreachable_controls
from tests.support.timed_lab import REPORT, TimedLab, usual_lab
from tests.support.user import cells


@pytest.fixture
def show(bench, window, user):
    def show_results(lab, report=REPORT):
        for build in lab.builds:
            lab.write_report(bench.store, build, report)
        with bench.store.database.writing():
            lab.write_to(bench.store)
        user.wait(lambda: len(window.bridge.snapshot.builds) == len(lab.builds))
        window.resize(1366, 768)
        user.go_to("Results")
        user.wait(lambda: window.results.charts.layers.chart.title)
        return window.results

    return show_results


@pytest.fixture(autouse=True)
def boards_stay_online(monkeypatch):
    monkeypatch.setattr(Watcher, "_start_workers", lambda *_: None)


def column(page, heading):
    model = page.table.model()
    headings = [
        model.headerData(each, Qt.Orientation.Horizontal).strip() for each in range(model.columnCount())
    ]
    return [row[headings.index(heading)].strip() for row in cells(page.table)]


def click_bar(qtbot, card, text):
    [area] = [area for area, part in card.bars.rows() if isinstance(part, Bar) and part.text == text]
    qtbot.mouseClick(card.bars, Qt.MouseButton.LeftButton, pos=area.center().toPoint())


def test_the_headline_and_the_charts_follow_the_selected_result(show, user, window, qtbot):
    page = show(usual_lab())
    user.look_everywhere("results")
    assert page.headline.title.text() == "On Xavier NX, INT8 is 1.7 times as fast as FP16"
    assert page.charts.latency.chart.description.startswith(
        "Nano 4GB, JetPack 4.6.1  ·  MAXN: FP32 159; FP16 99.2 installed. Xavier NX"
    )
    assert page.charts.energy.chart.groups[2].note == "No reading of the total power"
    assert [group.figure[0] for group in page.charts.changes.chart.groups[:2]] == ["−11%", "−8%"]
    assert page.charts.layers.chart.subtitle == "nx-1, INT8"
    assert [bar.text for bar in page.charts.layers.chart.groups[0].bars[:2]] == ["2.00", "1.20"]
    click_bar(qtbot, page.charts.latency, "99.2")
    assert page.headline.title.text() == "On Nano 4GB, FP16 is 1.6 times as fast as FP32"
    assert page.headline.message.tone is Tone.GOOD
    user.wait(lambda: page.charts.layers.chart.subtitle == "nano-0, FP16")
    # Version 1 is listed only among the earlier runs.
    click_bar(qtbot, page.charts.changes, "110")
    user.wait(lambda: [each.build.engine_version for each in page.table.results.selected()] == [1])
    assert page.every_run.isChecked()
    window.resize(1000, 540)
    user.look("results-small")
    assert (window.width(), page.table.horizontalScrollBar().maximum()) == (1000, 0)
    window.bridge.build_wanted.connect((wanted := []).append)
    user.click(page.build_button)
    assert wanted == [page.table.results.selected()[0].build.id]


def test_the_table_is_in_natural_order_and_is_filtered_and_exported(show, user, tmp_path):
    lab = usual_lab(33)
    lab.add_version("fp16", name="a-detector-with-a-long-name-for-the-second-line")
    lab.run("nx-1", 5, device="DLA 0", batch=4, gpu_layer_count=1, throttling="thermal")
    page = show(lab)
    assert column(page, "Runs on") == ["DLA 0 + GPU"] and column(page, "Notes") == ["installed, throttled"]
    page.model.setCurrentText("All models")
    user.wait(lambda: len(page.table.results.records) > 1)
    user.look("results-all-models")
    user.fill(page.search, "nano fp16")
    assert column(page, "Board") == [f"nano-{number}" for number in range(0, 33, 4)]
    assert column(page, "Median")[0] == "98.7 ms" and page.headline.title.text().startswith("On Nano 4GB")
    page.exports()[0].act()
    user.pick_file(target := tmp_path / "results.csv")
    user.is_told("Wrote 9 results to results.csv")
    rows = csv.DictReader(target.read_text("utf-8-sig").splitlines())
    assert [row["board"] for row in rows] == column(page, "Board")
    user.fill(page.search, "nothing like it")
    assert not page.build_button.isEnabled() and page.charts.latency.chart.groups


def test_every_chart_is_exported_as_a_sharp_and_opaque_picture(show, user, tmp_path):
    page = show(usual_lab())
    offers = page.exports()[1:]
    assert [offer.label.removesuffix(" as PNG…") for offer in offers] == [
        *("Latency", "Energy per inference", "What changed", "Slowest layers")
    ]
    for number, offer in enumerate(offers):
        offer.act()
        user.pick_file(tmp_path / f"{number}.png")
        user.is_told(f"Wrote {number}.png")
        user.wait_for_dialogs_to_close(QFileDialog)
        picture = QImage(str(tmp_path / f"{number}.png"))
        assert picture.width() > 1600 and not picture.hasAlphaChannel()
        assert picture.pixelColor(0, 0) == colour(Surface.CARD)
    latency = QImage(str(tmp_path / "0.png"))
    down_the_bars = {latency.pixelColor(140, y).name() for y in range(latency.height())}
    assert down_the_bars >= {colour(hue).name() for hue in (Hue.GREY, Hue.BLUE, Hue.PURPLE)}


def test_one_unchecked_result_is_amber_and_says_what_is_missing(show, user):
    lab = TimedLab()
    lab.add_version("fp16")
    lab.run("nano-0", 101, comparison=NOT_COMPARED, comparison_detail="it has plugins", energy_mj=None)
    page = show(lab)
    user.look_everywhere("results-one")
    assert page.headline.title.text() == "On Nano 4GB, FP16 takes 101 ms, but its outputs were not checked"
    assert page.headline.message.tone is Tone.WARNING and column(page, "Outputs") == ["not checked"]
    assert page.charts.latency.chart.groups[0].bars[0].marks == [("installed", Tone.WARNING)]
    assert "total power" in page.charts.energy.chart.description and page.charts.changes.isHidden()


def test_agreement_has_one_measure_and_the_others_are_on_request(show, user):
    lab = TimedLab()
    lab.add_version("fp16")
    lab.run("nx-1", 20, device="DLA 1", gpu_layer_count=1)
    page = show(lab, replace(REPORT, gpu_layers=[REPORT.layers[1][0]]))
    assert column(page, "Outputs") == ["within 0.01%"]
    assert [len(bar.marks) for bar in page.charts.layers.chart.groups[0].bars[:3]] == [1, 2, 1]
    user.click(page.details_button)
    dialog = user.dialog(ReportDialog)
    user.wait(dialog.outputs.topLevelItemCount)

    def shown():
        output, places = dialog.outputs.topLevelItem(0), range(dialog.outputs.columnCount())
        return [output.text(each).strip() for each in places if not dialog.outputs.isColumnHidden(each)]

    assert "within 0.01% on 4 samples" in dialog.verdict.detail.text()
    assert shown() == ["output0", "agrees", "0.01%", ""]
    user.look("report-outputs", dialog)
    dialog.more_measures.click()
    assert shown() == ["output0", "agrees", "0.01%", "0.971978", "0.31", ""]
    assert (dialog.layers.topLevelItemCount(), dialog.gpu_layers.topLevelItemCount()) == (40, 1)
    assert not unnamed_controls(dialog) and not unreachable_controls(dialog)
    for index in (1, 3):
        dialog.tabs.setCurrentIndex(index)
        user.look(f"report-tab-{index}", dialog)


def test_a_lab_without_results_shows_the_first_steps(user, window):
    user.go_to("Results")
    user.wait(lambda: window.results.first_steps and window.results.first_steps.isVisible())
    assert not window.results.table.isVisible()


def test_the_page_needs_no_plotting_library():
    code = "import sys, jetfleet.gui.results.page; print({'pyqtgraph', 'numpy'} & sys.modules.keys())"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
