"""The Results page, which answers: which configuration should this board run?"""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QPoint, QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QSplitter

from jetfleet.builders.build_record import Build
from jetfleet.diagnosis.figures import Report
from jetfleet.errors import describe
from jetfleet.exchange.reports.results_csv import write_results
from jetfleet.fleet.builds.results import precision_text, version_of
from jetfleet.fleet.events import Snapshot
from jetfleet.fleet.results.comparison import Comparison
from jetfleet.fleet.results.configurations import BoardKind
from jetfleet.fleet.results.headline import Standing
from jetfleet.gui.builds.report_view import ReportDialog
from jetfleet.gui.charts.bar_chart import BarChart
from jetfleet.gui.charts.layer_bars import layer_chart
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.results.chart_grid import ChartGrid
from jetfleet.gui.results.loading import ALL_MODELS, ShownResults, load_results
from jetfleet.gui.results.pictures import changes_chart, energy_chart, latency_chart
from jetfleet.gui.results.table import ResultsTable
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.spacing import GAP
from jetfleet.gui.theme.style import Role
from jetfleet.gui.widgets.callout import Callout, Message, Offer, menu_of
from jetfleet.gui.widgets.controls import button, column, filter_field
from jetfleet.gui.widgets.page import Page, dotted
from jetfleet.gui.widgets.prompts import choose_where_to_save
from jetfleet.text import counted

_TONES = {
    Standing.IN_USE: Tone.GOOD,
    Standing.AVAILABLE: Tone.BUSY,
    Standing.CAVEAT: Tone.WARNING,
    Standing.WRONG: Tone.BAD,
}
_MODEL_CHARACTERS = 11
_MOST_TABLE_SHARE = 0.35


class ResultsPage(Page):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__(
            bridge,
            "Results",
            "No engine has run yet",
            "Each engine is timed on its board. Here you compare boards, precisions, versions and JetPacks.",
        )
        self.shown: ShownResults | None = None
        # The model that the user chose, or that was shown first.
        self._model: str | None = None
        # Only one load runs at a time. A change during it starts another afterwards.
        self._is_loading = self._is_outdated = False
        # A result that was clicked in a chart, and is listed only among the earlier runs.
        self._wanted_id = ""
        self._layers_id = ""
        self._is_split_by_user = False
        self._add_controls()
        self.headline = Callout(fills_main_button=False)
        self.details_button = button("Details…", self._show_details, Role.LINK)
        self.details_button.setToolTip("The outputs, all layers, and how this result was measured")
        self.charts, self.table = ChartGrid(bridge, self.details_button), ResultsTable(self.search)
        self._splitter = QSplitter(Qt.Orientation.Vertical)
        for part in (self.charts, self.table):
            self._splitter.addWidget(part)
        self._splitter.setCollapsible(1, False)
        content = column(self.headline, self._splitter, spacing=GAP)
        content.setStretch(1, 1)
        self.set_content(content)
        self.setFocusProxy(self.table)
        self.headline.hide()
        self._splitter.hide()
        self._connect()

    def show_lab(self, snapshot: Snapshot) -> None:
        self._load()

    def selected_board_ids(self) -> set[str | None]:
        return {each.build.board_id for each in self.table.results.selected()}

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._share_height()
        return False

    def _add_controls(self) -> None:
        self.search = filter_field("Filter the results")
        self.every_run = QCheckBox("Earlier runs")
        self.every_run.setToolTip("List every run, and not only the newest for each set of conditions")
        self.model = QComboBox(minimumContentsLength=_MODEL_CHARACTERS, maxVisibleItems=20)
        self.model.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        # In a narrow window, the filter and this list shrink before the title does.
        self.model.setMinimumWidth(self.search.minimumWidth())
        self.title.setMinimumWidth(self.title.sizeHint().width())
        self.model.setAccessibleName("Model")
        self.export_button = button("Export…", self._offer_exports)
        self.build_button = button("Show build", self._show_build, Role.PRIMARY)
        self.set_controls(self.every_run, self.search, self.model, self.export_button, self.build_button)

    def _connect(self) -> None:
        self.bridge.settings.keep_order("result_rows", self.table)
        self._splitter.installEventFilter(self)
        self._splitter.splitterMoved.connect(lambda: setattr(self, "_is_split_by_user", True))
        self.model.currentIndexChanged.connect(self._on_model)
        self.every_run.toggled.connect(self._load)
        self.search.textChanged.connect(self.table.results.select_first)
        self.table.activated.connect(self._show_build)
        self.table.selectionModel().selectionChanged.connect(self._show_selection)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.table.customContextMenuRequested.connect(self._open_table_menu)
        for card in self.charts.cards:
            card.chosen.connect(self._select)

    def _on_model(self) -> None:
        self._model = self.model.currentData()
        self._load()

    def _load(self) -> None:
        self._is_outdated = self._is_loading
        if not self._is_loading:
            self._is_loading = True
            wanted = self.bridge.snapshot, self._model, self.every_run.isChecked(), self.shown
            self.bridge.run(
                partial(load_results, self.bridge.lab.store, *wanted), self._on_loaded, self._on_error
            )

    def _on_error(self, error: Exception) -> None:
        self._is_loading, self.shown = False, None
        self.headline.show_message(Message(Tone.BAD, "The results cannot be read", describe(error)))
        self.headline.show()

    def _on_loaded(self, shown: ShownResults) -> None:
        self._is_loading = False
        is_for_another_model = self._is_outdated and self._model not in (None, shown.model)
        if shown is not self.shown and not is_for_another_model:
            self._show_results(shown)
        if self._is_outdated:
            self._load()
        elif self._wanted_id:
            self.table.results.select(self._wanted_id)
            self._wanted_id = ""

    def _show_results(self, shown: ShownResults) -> None:
        self.shown, self._model = shown, shown.model if shown.rows else None
        self.set_empty(not shown.rows)
        self._splitter.show()
        self._list_models(shown)
        self.table.show_rows(shown.rows, names_models=shown.model == ALL_MODELS)
        if shown.rows and not self._selected():
            self._select_leading_result(shown)
        self._show_selection()
        self._share_height()

    def _list_models(self, shown: ShownResults) -> None:
        names = [*shown.models, ALL_MODELS]
        with QSignalBlocker(self.model):
            if names != [self.model.itemData(index) for index in range(self.model.count())]:
                self.model.clear()
                for name in names:
                    self.model.addItem(name or "All models", name)
            self.model.setCurrentIndex(names.index(shown.model))

    def _select_leading_result(self, shown: ShownResults) -> None:
        """Selects a run of the configuration that the most important headline is about."""
        headlines = shown.comparisons[shown.model].headlines.values() if shown.model else ()
        ids = {build.id for each in [*headlines][:1] for build in each.subject.builds}
        listed = self.table.results.records
        if leading := next((each for each in listed if each.build.id in ids), None):
            self.table.results.select(leading.build.id)
        self.table.results.select_first()

    def _select(self, build_id: str) -> None:
        if not self.table.results.select(build_id) and not self.every_run.isChecked():
            self._wanted_id = build_id
            self.every_run.setChecked(True)

    def _selected(self) -> Build | None:
        return next((each.build for each in self.table.results.selected()), None)

    def _show_selection(self) -> None:
        build = self._selected()
        for each in (self.build_button, self.details_button):
            each.setEnabled(build is not None)
        if not (self.shown and self.shown.rows):
            return
        # While the filter matches nothing, the charts still show the chosen model.
        about = build if build and build.model in self.shown.comparisons else self.shown.rows[0].build
        comparison = self.shown.comparisons[about.model]
        subject = self._show_summary(self.shown, comparison)
        self._show_headline(comparison, about)
        charts = self.charts
        charts.latency.show_chart(latency_chart(comparison), subject)
        charts.energy.show_chart(energy_chart(comparison), f"{subject}, for the whole board")
        charts.changes.show_chart(
            changes_chart(comparison, BoardKind.of(about).module), f"Latency of {about.model}"
        )
        for card in charts.cards:
            card.highlight(about.id)
        charts.arrange()
        self._load_layers(about)

    def _show_summary(self, shown: ShownResults, comparison: Comparison) -> str:
        """Shows the line of figures, and returns the model's name with its newest version."""
        own = [each.build for each in shown.rows if each.build.model == comparison.model]
        version = max(version_of(build) or 0 for build in own)
        boards = counted(len({build.board for build in own}), "board")
        subject = f"{comparison.model}, version {version}" if version else comparison.model
        self.summary.setText(dotted(subject, f"{counted(len(own), 'result')} from {boards}"))
        return subject

    def _show_headline(self, comparison: Comparison, build: Build) -> None:
        said = comparison.headlines.get(BoardKind.of(build))
        is_in_lab = any(model.name == build.model for model in self.bridge.snapshot.models)
        offers = (
            [Offer("Change the precision…", partial(self.bridge.edit_model_wanted.emit, build.model))]
            if is_in_lab
            else []
        )
        if said:
            icon = "lightning-fill" if said.standing is Standing.AVAILABLE else ""
            message = Message(_TONES[said.standing], said.text, said.detail, offers, icon)
        else:
            # Only an engine that failed its new check has a result and no time.
            message = Message(Tone.BAD, f"On {build.board}, the engine gives wrong outputs", "", offers)
        self.headline.show_message(message)
        self.headline.show()

    def _load_layers(self, build: Build) -> None:
        if build.id != self._layers_id:
            self._layers_id = build.id
            self.bridge.run(
                self.bridge.lab.store.job_logs(build.id).report,
                partial(self._show_layers, build),
                partial(self._show_layers_error, build),
            )

    def _show_layers(self, build: Build, report: Report) -> None:
        if build.id == self._layers_id:
            name = ", ".join(filter(None, [build.board, precision_text(build.figures)]))
            self.charts.layers.show_chart(layer_chart(report, name), build.model)
            self.charts.arrange()

    def _show_layers_error(self, build: Build, error: Exception) -> None:
        if build.id == self._layers_id:
            self.charts.layers.show_chart(BarChart("Slowest layers", when_empty=describe(error)), build.model)

    def _share_height(self) -> None:
        """Gives the table whole rows, up to a third of the page, until the user drags the divider."""
        if self.shown and not self._is_split_by_user:
            room, count = self._splitter.height() - GAP, 1
            while (
                count < len(self.shown.rows) and self.table.height_for(count + 1) <= room * _MOST_TABLE_SHARE
            ):
                count += 1
            height = self.table.height_for(count)
            self._splitter.setSizes([room - height, height])

    def exports(self) -> list[Offer]:
        pictures = [
            Offer(f"{card.chart.title.partition(',')[0]} as PNG…", card.export)
            for card in self.charts.cards
            if card.chart.groups
        ]
        return [Offer("Table as CSV…", self._choose_csv_file), *pictures]

    def _offer_exports(self) -> None:
        self._open_menu(
            self.exports(), self.export_button.mapToGlobal(self.export_button.rect().bottomLeft())
        )

    def _open_table_menu(self, place: QPoint) -> None:
        own = [Offer("Show build", self._show_build), Offer("Details…", self._show_details)]
        offers = [*(own if self._selected() else []), Offer("Export as CSV…", self._choose_csv_file)]
        self._open_menu(offers, self.table.viewport().mapToGlobal(place))

    def _open_menu(self, offers: list[Offer], place: QPoint) -> None:
        menu = menu_of(offers, self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(place)

    def _choose_csv_file(self) -> None:
        builds = [each.build for each in self.table.results.records]

        def save(path: Path) -> None:
            done = f"Wrote {counted(len(builds), 'result')} to {path.name}"
            self.bridge.run(partial(write_results, builds, path), lambda _: self.bridge.status.emit(done))

        choose_where_to_save(self, "Export the results", "results.csv", save)

    def _show_build(self) -> None:
        if build := self._selected():
            self.bridge.build_wanted.emit(build.id)

    def _show_details(self) -> None:
        if build := self._selected():
            ReportDialog(self.bridge, self, build).show()
