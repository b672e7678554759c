"""A build's details: how its outputs agree, its layers' times, its DLA fallbacks, and how it was timed."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QCheckBox, QTabWidget, QTreeWidget, QTreeWidgetItem, QWidget

from jetfleet.builders.build_record import Build
from jetfleet.diagnosis.figures import AGREES, DIFFERS, Agreement, Report
from jetfleet.fleet.builds.results import (
    AGREEMENT_HEADINGS,
    agreement_cells,
    layer_cells,
    measurement_facts,
)
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.icons import icon
from jetfleet.gui.theme.painting import line_height, text_width
from jetfleet.gui.theme.spacing import GAP, MARGIN, NEAR, PADDING
from jetfleet.gui.theme.style import Role
from jetfleet.gui.widgets.callout import Callout, Message
from jetfleet.gui.widgets.controls import STRETCH, button, column, label, row
from jetfleet.gui.widgets.forms import Dialog
from jetfleet.gui.widgets.record_table import plain_tooltip
from jetfleet.messages.boards_and_builds import UNCHECKED_MARKS, checks_text

_TONES = {AGREES: Tone.GOOD, DIFFERS: Tone.BAD}
_MORE_MEASURES = ("Cosine similarity", "Largest difference")
# They stand between the error and the note.
_MORE_COLUMNS = (3, 4)
_ERROR_MEANING = (
    "The error is the typical difference from ONNX Runtime's values, as a share of their spread. "
    "Unrelated numbers have about 140%. An output has the error of its worst group of channels."
)
_WIDEST_COLUMN = 280
# In characters and in lines.
_WIDTH, _HEIGHT = 100, 37


def agreement_tone(comparison: str | None) -> Tone:
    return _TONES.get(comparison or "", Tone.WARNING)


class ReportDialog(Dialog):
    def __init__(self, bridge: Bridge, parent: QWidget, build: Build) -> None:
        super().__init__(parent, f"Details of {build.model} on {build.board}")
        self.verdict = Callout()
        self.verdict.show_message(_verdict(build))
        *first, note = AGREEMENT_HEADINGS
        self.outputs = _tree("Outputs", [*first, *_MORE_MEASURES, note], numbers=(2, *_MORE_COLUMNS))
        self.outputs.resetIndentation()
        self.layers = _tree("Layers", ["Time, ms", "Share", "Layer"], numbers=(0, 1))
        self.gpu_layers = _tree("Layers on the GPU", ["Layers that the DLA cannot run"])
        self.facts = _tree("Measurement", ["Figure", "Value"])
        _fill(self.facts, [_item(self.facts, fact) for fact in measurement_facts(build)])
        self.more_measures = QCheckBox("More measures")
        self.more_measures.toggled.connect(self._show_more_measures)
        self._show_more_measures(False)
        meaning = row(label(_ERROR_MEANING, ink=Tone.NEUTRAL, wraps=True), self.more_measures, spacing=MARGIN)
        meaning.setStretch(0, 1)
        self.tabs = QTabWidget()
        self._trees = (self.outputs, self.layers, self.gpu_layers, self.facts)
        for tree in self._trees:
            layout = column(tree, meaning) if tree is self.outputs else column(tree)
            layout.setContentsMargins(0, GAP, 0, 0)
            (tab := QWidget()).setLayout(layout)
            self.tabs.addTab(tab, tree.accessibleName())
        self.close_button = button("Close", self.accept, Role.PRIMARY)
        layout = column(self.verdict, self.tabs, row(STRETCH, self.close_button), spacing=GAP)
        layout.setStretch(1, 1)
        layout.setContentsMargins(PADDING, PADDING, PADDING, PADDING)
        self.setLayout(layout)
        room = self.screen().availableSize() * 0.9
        self.resize(min(_WIDTH * text_width("0"), room.width()), min(_HEIGHT * line_height(), room.height()))
        bridge.run(bridge.lab.store.job_logs(build.id).report, self._show_report)

    def _show_report(self, report: Report) -> None:
        _fill(self.outputs, [self._agreement_item(output) for output in report.outputs])
        _fill(self.layers, [_item(self.layers, cells) for cells in layer_cells(report)])
        _fill(self.gpu_layers, [_item(self.gpu_layers, [name]) for name in report.gpu_layers])
        filled = [index for index, tree in enumerate(self._trees) if tree.topLevelItemCount()]
        for index in range(len(self._trees)):
            self.tabs.setTabVisible(index, index in filled)
        self.tabs.setCurrentIndex(filled[0])

    def _show_more_measures(self, is_wanted: bool) -> None:
        for each in _MORE_COLUMNS:
            self.outputs.setColumnHidden(each, not is_wanted)
        _fit_columns(self.outputs)

    def _agreement_item(self, agreement: Agreement, is_channel: bool = False) -> QTreeWidgetItem:
        *first, note = agreement_cells(agreement, is_channel)
        numbers = ((agreement.cosine, ".6f"), (agreement.largest_difference, ".3g"))
        more = ("" if value is None else format(value, form) for value, form in numbers)
        item = _item(self.outputs, [*first, *more, note])
        item.setIcon(1, icon(agreement_tone(agreement.result)))
        item.addChildren([self._agreement_item(channel, is_channel=True) for channel in agreement.channels])
        return item


def _verdict(build: Build) -> Message:
    comparison = build.figures.comparison
    if comparison == AGREES:
        title = "The outputs agree"
    elif comparison == DIFFERS:
        title = "The outputs are wrong"
    else:
        title = UNCHECKED_MARKS.get(comparison, "outputs not checked").capitalize()
    detail = build.detail if comparison == DIFFERS else checks_text(build)
    return Message(agreement_tone(comparison), title, detail or build.detail or "")


def _tree(name: str, headings: Sequence[str], numbers: Sequence[int] = ()) -> QTreeWidget:
    tree = QTreeWidget()
    tree.setIndentation(NEAR - 2)
    tree.setUniformRowHeights(True)
    tree.setAccessibleName(name)
    tree.setHeaderLabels(headings)
    tree.setTextElideMode(Qt.TextElideMode.ElideMiddle)
    for each in numbers:
        tree.headerItem().setTextAlignment(each, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    return tree


def _item(tree: QTreeWidget, cells: Sequence[str]) -> QTreeWidgetItem:
    """Returns a row whose cells are aligned as their headings are."""
    item = QTreeWidgetItem()
    for place, text in enumerate(cells):
        alignment = tree.headerItem().data(place, Qt.ItemDataRole.TextAlignmentRole)
        item.setData(place, Qt.ItemDataRole.TextAlignmentRole, alignment)
        item.setText(place, f"{text}\N{EN SPACE}" if alignment else text)
        if text and not alignment:
            item.setToolTip(place, plain_tooltip(text))
    item.setSizeHint(len(cells) - 1, QSize(0, line_height() + NEAR))
    return item


def _fill(tree: QTreeWidget, items: Sequence[QTreeWidgetItem]) -> None:
    tree.addTopLevelItems(items)
    for item in items:
        item.setExpanded(len(items) == 1 or item.text(1) == DIFFERS)
    _fit_columns(tree)


def _fit_columns(tree: QTreeWidget) -> None:
    for place in range(tree.columnCount() - 1):
        tree.resizeColumnToContents(place)
        tree.setColumnWidth(place, min(tree.columnWidth(place) + PADDING, _WIDEST_COLUMN))
