"""The Builds page: the list of runs and their builds, and a view of what is selected."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from jetfleet.builders.build_record import Build
from jetfleet.fleet.events import Snapshot
from jetfleet.gui.builds.export_menu import ExportMenu
from jetfleet.gui.builds.list_rows import Child
from jetfleet.gui.builds.run_list import RunList
from jetfleet.gui.builds.run_view import RunView
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.theme.painting import line_height
from jetfleet.gui.theme.spacing import NEAR
from jetfleet.gui.widgets.controls import button, card, column, filter_field, row
from jetfleet.gui.widgets.forms import offer_in_menu
from jetfleet.gui.widgets.page import Page

if TYPE_CHECKING:
    from jetfleet.gui.builds.view import BuildView

# The list's usual and least width, in lines of text.
_LIST_LINES, _LEAST_LIST_LINES = 15, 11
_SUMMARY_EVERY_MS = 1000
# A sync announces every board that it prepares, so those changes are gathered.
_GATHERING_MS = 100


class BuildsPage(Page):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__(
            bridge,
            "Builds",
            "No builds yet",
            "Each build appears here, with its board's memory, its log, and the fix if it fails.",
        )
        # The run or build to select as soon as it is in the list.
        self._wanted_id: str | None = None
        self.search, self.list, self.run_view = (
            filter_field("Filter the builds"),
            RunList(bridge),
            RunView(bridge),
        )
        self.export = ExportMenu(bridge, self, self._shown_view)
        self.export_button = button("Export", lambda: self.export.show_below(self.export_button))
        self.build_button = button("Build…", self.new_build)
        self.cancel_button = button("Cancel all", lambda: self._shown_view().cancel())
        self._build_controls = QWidget()
        self.set_controls(self._build_controls, self.export_button, self.build_button, self.cancel_button)
        self._views = QStackedWidget()
        self._views.addWidget(self.run_view)
        self.set_content(column(self._split()))
        self.setFocusProxy(self.list)
        offer_in_menu(self.list, [self.build_button, self.cancel_button])
        self.search.textChanged.connect(self._filter)
        self.list.chosen.connect(self._on_chosen)
        self.run_view.grid.opened.connect(self._open_card)
        self._gathering = QTimer(self, interval=_GATHERING_MS, singleShot=True)
        self._gathering.timeout.connect(self._refresh)
        bridge.runs_changed.connect(self._refresh_soon)
        timer = QTimer(self, interval=_SUMMARY_EVERY_MS)
        timer.timeout.connect(self._show_summary)
        timer.start()

    @cached_property
    def view(self) -> "BuildView":
        from jetfleet.gui.builds.view import BuildView  # NumPy is slow to import.

        view = BuildView(self.bridge)
        self._views.addWidget(view)
        self._build_controls.setLayout(row(view.panel.details_button, view.panel.command_button))
        return view

    @property
    def shown_build(self) -> Build | None:
        return None if self._views.currentWidget() is self.run_view else self.view.build

    def show_build(self, build_id: str) -> None:
        """Selects a build. If the current snapshot does not contain it, selects it when it appears."""
        self._wanted_id = build_id
        self.search.clear()
        self._refresh()

    def show_run(self, run_id: str) -> None:
        """Selects a run. If the current snapshot does not contain it, selects it when it appears."""
        self.show_build(run_id)

    def selected_board_ids(self) -> set[str | None]:
        return {build.board_id} if (build := self.shown_build) else set()

    def new_build(self) -> None:
        """Opens the Build dialog. If a build that has ended is shown, it offers to build that again."""
        from jetfleet.gui.builds.dialog import BuildDialog

        if (build := self.shown_build) and not build.is_active:
            BuildDialog(self.bridge, self, build.model, [build.board_id or ""]).show()
        else:
            BuildDialog(self.bridge, self).show()

    def next_problem(self) -> None:
        if self.isVisible() and self.shown_build:
            self.view.log.next_problem()

    def previous_problem(self) -> None:
        if self.isVisible() and self.shown_build:
            self.view.log.previous_problem()

    def show_lab(self, snapshot: Snapshot) -> None:
        is_empty = not (snapshot.builds or self.bridge.own_runs)
        self.set_empty(is_empty)
        if is_empty:
            self.title.setText("Builds")
            return
        self.list.refresh()
        if self._wanted_id and self.list.select(self._wanted_id):
            self._wanted_id = None
        self._show_selection()

    def _split(self) -> QSplitter:
        self.search.setMaximumWidth(self.maximumWidth())
        side = card(column(self.search, self.list, spacing=NEAR - 2), NEAR - 2)
        side.setMinimumWidth(_LEAST_LIST_LINES * line_height())
        splitter = QSplitter(childrenCollapsible=False)
        for part in (side, self._views):
            splitter.addWidget(part)
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([_LIST_LINES * line_height(), 1])
        self.bridge.settings.keep_splitter("runs", splitter)
        return splitter

    def _shown_view(self) -> "RunView | BuildView":
        return self.view if self.shown_build else self.run_view

    def _refresh(self) -> None:
        if self.isVisible() and self.bridge.snapshot.lab_id:
            self.show_lab(self.bridge.snapshot)

    def _refresh_soon(self) -> None:
        if not self._gathering.isActive():
            self._gathering.start()

    def _filter(self, text: str) -> None:
        self.list.filter_by(text)
        self._show_selection()

    def _on_chosen(self) -> None:
        self._wanted_id = None
        self._show_selection()

    def _open_card(self, build_id: str) -> None:
        self.show_build(build_id)
        # The card has gone, and the keyboard's focus would otherwise fall on some button.
        self.list.setFocus()

    def _show_selection(self) -> None:
        rows, selected = self.list.rows, self.list.selected()
        if not selected:
            return
        if len(selected) > 1:
            # A run stands for its builds only if none of them is selected itself.
            parents = {each.group.id for each in selected if isinstance(each, Child)}
            selected = [each for each in selected if isinstance(each, Child) or each.id not in parents]
        first = selected[0]
        compared = {each.id: each for row in selected for each in rows.builds_of(row)} if selected[1:] else {}
        build = None if len(compared) > 1 else rows.only_build(first)
        if build:
            self.view.show_build(build)
        elif len(compared) > 1:
            self.run_view.show_comparison([*compared.values()])
        elif isinstance(first, Child):
            self.run_view.show_run(rows.state(first.group), only_copies=first.is_copies)
        else:
            self.run_view.show_run(rows.state(first))
        self._views.setCurrentWidget(self.view if build else self.run_view)
        self._show_heading(build)

    def _show_heading(self, build: Build | None) -> None:
        self.title.setText(f"{build.model} on {build.board}" if build else self.run_view.title)
        self._show_summary()
        self._build_controls.setVisible(build is not None)
        self.export_button.setEnabled(bool(build or self.run_view.builds))
        self.build_button.setText("Build again…" if build and not build.is_active else "Build…")
        self.cancel_button.setText("Cancel build" if build else "Cancel all")
        self.cancel_button.setVisible(build.is_active if build else self.run_view.can_cancel)

    def _show_summary(self) -> None:
        if self.isVisible() and self.list.rows.rows:
            self.summary.setText(self._shown_view().summary())
