"""The Builds page: the list of builds, newest first, and a view of the selected build."""

from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from jetfleet.builders.build_record import Build
from jetfleet.fleet.events import Snapshot
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.theme.colours import state_tone
from jetfleet.gui.widgets.forms import fill_with_form, offer_in_menu
from jetfleet.gui.widgets.record_table import Column, RecordTable
from jetfleet.messages.boards_and_builds import marked_state_text, state_text, unchecked_mark

if TYPE_CHECKING:
    from jetfleet.gui.builds.view import BuildView


def _list_text(build: Build) -> str:
    started = datetime.fromtimestamp(build.created_at)
    if build.request.is_rollback:
        kind = " (rollback)"
    elif build.request.is_recheck:
        kind = " (check)"
    else:
        kind = "" if build.is_native else " (copy)"
    # The list is too narrow for both the duration and the mark for unchecked outputs.
    state = marked_state_text(build) if unchecked_mark(build) else state_text(build)
    return f"{build.model} on {build.board}{kind}\n{state} · {started:%d %b %H:%M}"


class BuildsPage(QWidget):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self._wanted_id: str | None = None
        self.ui = fill_with_form(self, "builds_page")
        column: Column[Build] = Column(
            "Build", _list_text, tone=lambda build: state_tone(build.state, unchecked_mark(build))
        )
        self.table = RecordTable(self.ui.list, [column], key=lambda build: build.id, search=self.ui.search)
        self.ui.compare_button.clicked.connect(self._compare)
        offer_in_menu(self.ui.list, [self.ui.compare_button, self.ui.build_button])
        self.ui.list.setStyleSheet("QListView::item { padding: 5px 2px; }")
        self.ui.build_button.clicked.connect(self.new_build)
        self.ui.empty_button.clicked.connect(self.new_build)
        self.ui.list.selectionModel().selectionChanged.connect(self._show_selection)
        bridge.lab_changed.connect(self._show_builds)

    @cached_property
    def view(self) -> "BuildView":
        from jetfleet.gui.builds.view import BuildView  # pyqtgraph is slow to import.

        view, splitter = BuildView(self._bridge), self.ui.filled
        splitter.addWidget(view)
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([235, 950])
        self._bridge.settings.keep_splitter("builds", splitter)
        return view

    def showEvent(self, event: object) -> None:
        self._show_builds(self._bridge.snapshot)

    def new_build(self) -> None:
        from jetfleet.gui.builds.dialog import BuildDialog

        BuildDialog(self._bridge, self).show()

    def next_problem(self) -> None:
        if self.ui.filled.isVisible():
            self.view.log.next_problem()

    def previous_problem(self) -> None:
        if self.ui.filled.isVisible():
            self.view.log.previous_problem()

    def show_build(self, build_id: str) -> None:
        """Selects a build. If the current snapshot does not contain it, selects it when it appears."""
        self.table.set_records(self._bridge.snapshot.builds)
        self._wanted_id = None if self.table.select(build_id) else build_id

    def show_run(self, run_id: str) -> None:
        self.table.select_first()

    def _show_builds(self, snapshot: Snapshot) -> None:
        if not self.isVisible():
            return
        self.table.set_records(snapshot.builds)
        self.ui.content.setCurrentWidget(self.ui.filled if snapshot.builds else self.ui.empty)
        if self._wanted_id:
            self.show_build(self._wanted_id)
        self.table.select_first()
        self._show_selection()

    def _show_selection(self) -> None:
        selected = self.table.selected()
        self.ui.compare_button.setVisible(len(selected) > 1)
        self.ui.compare_button.setText(f"Overlay {len(selected)} builds…")
        if selected:
            self.view.show_build(selected[0])

    def _compare(self) -> None:
        from jetfleet.gui.charts.charts_dialog import compare_builds

        compare_builds(self._bridge, self, self.table.selected())
