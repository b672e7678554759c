"""The table of results. It leaves out the least useful columns when it is narrow."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from jetfleet.builders.build_record import Build
from jetfleet.diagnosis.figures import AGREES, DIFFERS, PARTLY_COMPARED
from jetfleet.fleet.builds.results import (
    agreement_margin,
    device_text,
    number_text,
    power_mode_text,
    precision_text,
    version_of,
    with_unit,
)
from jetfleet.fleet.results.configurations import was_throttled
from jetfleet.gui.builds.report_view import agreement_tone
from jetfleet.gui.results.loading import ResultRow
from jetfleet.gui.theme.colours import Colour, Hue, Tone
from jetfleet.gui.theme.fonts import TextStyle
from jetfleet.gui.theme.painting import chip_width, draw_chip, draw_text, text_width
from jetfleet.gui.theme.spacing import NEAR, TIGHT
from jetfleet.gui.widgets.record_table import Column, Index, RecordTable

_OUTPUT_TEXTS: dict[str | None, str] = {DIFFERS: "wrong", PARTLY_COMPARED: "partly checked"}
_WIDEST_COLUMN = 200


def _outputs_text(build: Build) -> str:
    if build.figures.comparison == AGREES:
        margin = agreement_margin(build.figures)
        return f"within {margin}" if margin else "agree"
    return _OUTPUT_TEXTS.get(build.figures.comparison, "not checked")


def _chips(result: ResultRow) -> list[tuple[str, Colour]]:
    build = result.build
    is_well = build.figures.comparison == AGREES and not build.reduced_workspace_mb
    chips: tuple[tuple[str, Colour, object], ...] = (
        ("installed", Tone.GOOD if is_well else Tone.WARNING, result.is_installed),
        ("throttled", Tone.WARNING, was_throttled(build)),
        ("reduced", Tone.WARNING, build.reduced_workspace_mb),
        ("timing only", Tone.WARNING, build.figures.timing_only),
        ("fastest", Hue.PURPLE, result.is_fastest),
        ("trial", Tone.NEUTRAL, build.trial and not build.figures.timing_only),
    )
    return [(text, ink) for text, ink, applies in chips if applies]


def _number(heading: str, read: Callable[[Build], float | None], unit: str = "") -> Column[ResultRow]:
    def text(result: ResultRow) -> str | None:
        value = read(result.build)
        return with_unit(value, unit) if unit or value is None else number_text(value)

    return Column(heading, text, is_number=True, order=lambda result: read(result.build))


_COLUMNS: list[Column[ResultRow]] = [
    Column("Model", lambda each: each.build.model),
    Column("Board", lambda each: each.build.board),
    Column("Version", lambda each: (version := version_of(each.build)) and f"v{version}"),
    Column("JetPack", lambda each: each.build.figures.jetpack),
    Column("Precision", lambda each: precision_text(each.build.figures)),
    Column("Runs on", lambda each: device_text(each.build.figures)),
    Column("Batch", lambda each: each.build.figures.batch, is_number=True),
    Column("Power mode", lambda each: power_mode_text(each.build.figures)),
    Column("Clocks", lambda each: each.build.figures.clocks),
    _number("Median", lambda build: build.latency_ms, "ms"),
    _number("p99", lambda build: build.figures.p99_ms, "ms"),
    _number("Per second", lambda build: build.figures.inferences_per_s),
    _number("Energy", lambda build: build.figures.energy_mj, "mJ"),
    _number("RAM", lambda build: build.figures.run_ram_mb, "MB"),
    Column(
        "Outputs",
        lambda each: _outputs_text(each.build),
        tone=lambda each: agreement_tone(each.build.figures.comparison),
    ),
    Column("Notes", lambda each: ", ".join(text for text, _ in _chips(each))),
]
_PLACES = {column.heading: place for place, column in enumerate(_COLUMNS)}
# The first is left out first. The details of a result have them all.
_DISPENSABLE = (
    "Clocks",
    "RAM",
    "p99",
    "Per second",
    "Power mode",
    "JetPack",
    "Energy",
    "Runs on",
    "Batch",
    "Version",
)
# These say nothing while every row has the usual value.
_USUAL = {"Runs on": "GPU", "Batch": 1}


class ResultsTable(QTableView):
    def __init__(self, search: QLineEdit) -> None:
        super().__init__()
        self.setAccessibleName("Results")
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self._idle = {"Model"}
        self.results = RecordTable(self, _COLUMNS, lambda each: each.build.id, _WIDEST_COLUMN, search)
        self.setItemDelegateForColumn(_PLACES["Notes"], _Chips(self))
        self.selectionModel().currentRowChanged.connect(self._reveal_selection)

    def show_rows(self, rows: Sequence[ResultRow], names_models: bool) -> None:
        self._idle = set() if names_models else {"Model"}
        for heading, usual in _USUAL.items():
            if all(_COLUMNS[_PLACES[heading]].value(each) in (usual, None) for each in rows):
                self._idle.add(heading)
        self.results.set_records(rows)
        self._choose_columns()

    def height_for(self, row_count: int) -> int:
        rows = row_count * self.verticalHeader().defaultSectionSize()
        return self.horizontalHeader().sizeHint().height() + rows + 2 * self.frameWidth()

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.height_for(1))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._choose_columns()
        self._reveal_selection()

    def _reveal_selection(self) -> None:
        # Qt does not scroll to a cell of a hidden column, and the first column is usually hidden.
        self.scrollTo(self.currentIndex().siblingAtColumn(_PLACES["Board"]))

    def _choose_columns(self) -> None:
        for place, column in enumerate(_COLUMNS):
            self.setColumnHidden(place, column.heading in self._idle)
        room = self.viewport().width() - chip_width("installed") - chip_width("throttled") - 2 * NEAR
        for heading in _DISPENSABLE:
            if sum(map(self.columnWidth, range(len(_COLUMNS) - 1))) > room:
                self.hideColumn(_PLACES[heading])


class _Chips(QStyledItemDelegate):
    def __init__(self, table: ResultsTable) -> None:
        super().__init__(table)
        self._table = table

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.text = ""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        chips, area = _chips(self._table.results.records[index.row()]), QRectF(option.rect)
        area.setLeft(area.left() + TIGHT)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for place, (text, ink) in enumerate(chips):
            rest = f"+{len(chips) - place}"
            kept = text_width(rest, TextStyle.SMALL) if place < len(chips) - 1 else 0
            if place and chip_width(text) + kept > area.width():
                draw_text(painter, area, rest, TextStyle.SMALL, Tone.NEUTRAL)
                break
            area.setLeft(area.left() + draw_chip(painter, area.left(), area.center().y(), text, ink) + TIGHT)
        painter.restore()
