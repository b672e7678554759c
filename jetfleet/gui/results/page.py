"""The Results page: a table of the engines' measurements, and the details of the selected engine."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from jetfleet.builders.build_record import Build
from jetfleet.exchange.reports.results_csv import write_results
from jetfleet.fleet.builds.results import RESULT_COLUMNS, has_result, results
from jetfleet.gui.builds.report_view import ReportView
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.widgets.forms import fill_with_form, offer_in_menu
from jetfleet.gui.widgets.prompts import choose_where_to_save
from jetfleet.gui.widgets.record_table import Column, RecordTable
from jetfleet.text import counted

_COLUMNS: list[Column[Build]] = [
    Column(
        column.heading, column.text, is_number=bool(column.form), order=column.value if column.form else None
    )
    for column in RESULT_COLUMNS
]


class ResultsPage(QWidget):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self.ui = ui = fill_with_form(self, "results_page")
        self.table = RecordTable(ui.table, _COLUMNS, key=lambda build: build.id, search=ui.search)
        self._shown_for: tuple[object, ...] = ()
        self.report = ReportView(bridge)
        ui.filled.addWidget(self.report)
        ui.filled.setSizes([450, 300])
        bridge.settings.keep_splitter("results", ui.filled)
        bridge.settings.keep_order("results", ui.table)
        offer_in_menu(ui.table, [ui.build_button, ui.export_button])
        ui.model.currentIndexChanged.connect(self._refresh)
        ui.search.textChanged.connect(self.table.select_first)
        ui.every_run.toggled.connect(self._refresh)
        ui.export_button.clicked.connect(self._choose_file)
        ui.build_button.clicked.connect(self._show_build)
        ui.table.doubleClicked.connect(self._show_build)
        ui.table.selectionModel().selectionChanged.connect(self._show_selection)
        bridge.lab_changed.connect(self._refresh)

    def showEvent(self, event: object) -> None:
        self._refresh()

    def _export(self, builds: Sequence[Build], path: Path) -> None:
        done = f"Wrote {counted(len(builds), 'result')} to {path}"
        self._bridge.run(partial(write_results, builds, path), lambda _: self._bridge.status.emit(done))

    def _choose_file(self) -> None:
        choose_where_to_save(
            self, "Export the results", "results.csv", partial(self._export, self.table.records)
        )

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        ui, builds = self.ui, [*filter(has_result, self._bridge.snapshot.builds)]
        if (wanted := (builds, ui.model.currentData(), ui.every_run.isChecked())) == self._shown_for:
            return
        self._shown_for, names = wanted, [None, *sorted({build.model for build in builds})]
        if names != [ui.model.itemData(index) for index in range(ui.model.count())]:
            with QSignalBlocker(ui.model):
                chosen = ui.model.currentData()
                ui.model.clear()
                for name in names:
                    ui.model.addItem(name or "All models", name)
                ui.model.setCurrentIndex(names.index(chosen) if chosen in names else 0)
        shown = results(builds, [*filter(None, [ui.model.currentData()])], ui.every_run.isChecked())
        self.table.set_records(shown)
        ui.content.setCurrentWidget(ui.filled if shown else ui.empty)
        for widget in (ui.search, ui.model, ui.every_run, ui.build_button, ui.export_button):
            widget.setEnabled(bool(shown))
        self.table.select_first()

    def _show_selection(self) -> None:
        for build in self.table.selected():
            self.report.show_build(build)

    def _show_build(self) -> None:
        for build in self.table.selected():
            self._bridge.build_wanted.emit(build.id)
