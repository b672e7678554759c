"""A build's details: the output comparison, the slowest layers, and the layers that fell back to the GPU."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem, QWidget

from jetfleet.builders.build_record import Build
from jetfleet.diagnosis.figures import AGREES, DIFFERS, Agreement, Report
from jetfleet.fleet.builds.results import AGREEMENT_HEADINGS, agreement_cells, layer_cells
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.icons import icon
from jetfleet.gui.widgets.forms import Dialog, fill_with_form
from jetfleet.messages.boards_and_builds import checks_text

_TONES = {AGREES: Tone.GOOD, DIFFERS: Tone.BAD}


class ReportView(QWidget):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self._build_id: str | None = None
        self.ui = fill_with_form(self, "report_view")
        self.ui.outputs.setHeaderLabels(AGREEMENT_HEADINGS)
        for tree in (self.ui.layers, self.ui.gpu_layers):
            tree.setRootIsDecorated(False)

    def show_build(self, build: Build) -> None:
        if build.id != self._build_id:
            self._build_id = build.id
            self.ui.summary.setText(
                f"{build.model} on {build.board}. {checks_text(build) or build.detail or ''}"
            )
            job_logs = self._bridge.lab.store.job_logs(build.id)
            self._bridge.run(job_logs.report, partial(self._show_report, build.id))

    def _show_report(self, build_id: str, report: Report) -> None:
        if build_id != self._build_id:
            return
        ui = self.ui
        lists = {
            ui.outputs: [_agreement_item(output) for output in report.outputs],
            ui.layers: [QTreeWidgetItem(cells) for cells in layer_cells(report)],
            ui.gpu_layers: [QTreeWidgetItem([name]) for name in report.gpu_layers],
        }
        for index, (tree, items) in enumerate(lists.items()):
            _fill(tree, items)
            ui.tabs.setTabVisible(index, bool(items))
        ui.tabs.setVisible(any(lists.values()))


class ReportDialog(Dialog):
    def __init__(self, bridge: Bridge, parent: QWidget, build: Build) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Build {build.short_id}")
        self.ui = fill_with_form(self, "report_dialog")
        self.view = ReportView(bridge)
        self.ui.holder.layout().addWidget(self.view)
        self.ui.close_button.clicked.connect(self.accept)
        self.view.show_build(build)


def _agreement_item(agreement: Agreement, is_channel: bool = False) -> QTreeWidgetItem:
    item = QTreeWidgetItem(agreement_cells(agreement, is_channel))
    item.setIcon(1, icon(_TONES.get(agreement.result, Tone.NEUTRAL)))
    item.addChildren([_agreement_item(channel, is_channel=True) for channel in agreement.channels])
    return item


def _fill(tree: QTreeWidget, items: Sequence[QTreeWidgetItem]) -> None:
    tree.clear()
    tree.addTopLevelItems(items)
    for item in items:
        item.setExpanded(len(items) == 1 or item.text(1) == DIFFERS)
    for column in range(tree.columnCount() - 1):
        tree.resizeColumnToContents(column)
        tree.setColumnWidth(column, tree.columnWidth(column) + 16)
