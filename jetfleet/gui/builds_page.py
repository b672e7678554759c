"""Every build, newest first, beside the view of the selected one."""

from datetime import datetime

from PySide6.QtWidgets import QWidget

from jetfleet.builders.build import Build
from jetfleet.fleet.events import Snapshot
from jetfleet.fleet.wording import state_text
from jetfleet.gui.bridge import Bridge
from jetfleet.gui.build_dialog import BuildDialog
from jetfleet.gui.build_view import BuildView
from jetfleet.gui.forms import fill_with_form
from jetfleet.gui.record_table import Column, RecordTable
from jetfleet.gui.theme import state_tone


def _entry(build: Build) -> str:
    started = datetime.fromtimestamp(build.created_at)
    kind = " (rollback)" if build.request.is_rollback else "" if build.is_native else " (copy)"
    return f"{build.model} on {build.board}{kind}\n{state_text(build)} · {started:%d %b %H:%M}"


class BuildsPage(QWidget):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self._wanted_id: str | None = None
        self.ui = fill_with_form(self, "builds_page")
        column: Column[Build] = Column("Build", _entry, tone=lambda build: state_tone(build.state))
        self.table = RecordTable(self.ui.list, [column], key=lambda build: build.id)
        self.view = BuildView(bridge)
        self.ui.filled.addWidget(self.view)
        self.ui.filled.setStretchFactor(1, 1)
        self.ui.filled.setSizes([235, 950])
        self.ui.list.setStyleSheet("QListView::item { padding: 5px 2px; }")
        self.ui.build_button.clicked.connect(self.new_build)
        self.ui.empty_button.clicked.connect(self.new_build)
        self.ui.list.selectionModel().selectionChanged.connect(self._show_selection)
        bridge.lab_changed.connect(self._show_builds)

    def new_build(self) -> None:
        BuildDialog(self._bridge, self).show()

    def show_build(self, build_id: str) -> None:
        """Now, or as soon as a snapshot has it."""
        self._wanted_id = None if self.table.select(build_id) else build_id

    def _show_builds(self, snapshot: Snapshot) -> None:
        self.table.set_records(snapshot.builds)
        self.ui.content.setCurrentWidget(self.ui.filled if snapshot.builds else self.ui.empty)
        if self._wanted_id:
            self.show_build(self._wanted_id)
        if snapshot.builds and not self.table.selected():
            self.table.select(snapshot.builds[0].id)
        self._show_selection()

    def _show_selection(self) -> None:
        for build in self.table.selected():
            self.view.show_build(build)
