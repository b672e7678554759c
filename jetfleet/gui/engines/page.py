"""The Engines page, which answers: does each board have the right engine, and if not, what fixes that?"""

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QCheckBox, QSizePolicy

from jetfleet.fleet.events import Snapshot
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.core.cell_look import build_of
from jetfleet.gui.engines.cell_messages import CellMessages
from jetfleet.gui.engines.grid import EngineGrid
from jetfleet.gui.theme.painting import line_height
from jetfleet.gui.theme.spacing import GAP, NEAR
from jetfleet.gui.theme.style import Role
from jetfleet.gui.widgets.build_history import BuildHistoryCard
from jetfleet.gui.widgets.callout import Callout, menu_of
from jetfleet.gui.widgets.controls import button, card, column, filter_field
from jetfleet.gui.widgets.page import Page, dotted
from jetfleet.messages.plan import step_counts
from jetfleet.planning.engine_status import Action

_PROGRESS_EVERY_MS = 500
# The history is shown if the page is this many lines taller than the grid. The title and the details need 11.
_LINES_BESIDE_GRID = 21


class EnginesPage(Page):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__(
            bridge, "Engines", "No engines yet", "This page shows each model’s engine on each board."
        )
        self.search = filter_field("Filter the boards and models")
        self.search.setToolTip("Filter by board name, model name, module or @tag")
        self.only_unready = QCheckBox("Not ready")
        self.only_unready.setToolTip("Hide the boards and models whose engines are all ready")
        self.assign_button = button("Assign…", self.assign)
        self.assign_button.setToolTip("Assign a model to boards or tags")
        self.rebuild_all_button = button("Rebuild all…", self.rebuild_all, Role.PRIMARY)
        self.rebuild_all_button.setToolTip("Review and run the plan for the whole lab (Ctrl+R)")
        self.set_controls(self.search, self.only_unready, self.assign_button, self.rebuild_all_button)
        self.grid = EngineGrid(bridge)
        self.details = Callout(fills_main_button=False)
        self.history = BuildHistoryCard(bridge, "History", "This board has no build of this model yet.")
        self.details.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Minimum)
        self._messages = CellMessages(bridge, self, self.grid)
        self._grid_card = card(column(self.grid), NEAR)
        self._stack = column(self._grid_card, self.details, self.history, spacing=GAP)
        self.set_content(self._stack)
        self.setFocusProxy(self.grid)
        self.grid.chosen.connect(self._show_selection)
        self.grid.activated.connect(self._open_current)
        self.grid.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.grid.customContextMenuRequested.connect(self._open_menu)
        for changed in (self.search.textChanged, self.only_unready.toggled):
            changed.connect(lambda: self.show_lab(bridge.snapshot))
        timer = QTimer(self, interval=_PROGRESS_EVERY_MS)
        timer.timeout.connect(self._show_progress)
        timer.start()

    def show_lab(self, snapshot: Snapshot) -> None:
        self.set_empty(not (snapshot.boards and snapshot.models))
        self.summary.setText(_summary(self.bridge))
        self.grid.show_lab(snapshot, self.search.text().casefold().split(), self.only_unready.isChecked())
        self._show_selection()

    def selected_board_ids(self) -> set[str | None]:
        return {board.id for board, _, _ in self.grid.selected_positions()}

    def rebuild_all(self) -> None:
        self.bridge.rebuild_wanted.emit(self.bridge.snapshot.boards)

    def assign(self) -> None:
        self._messages.actions.assign()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_history()

    def _show_progress(self) -> None:
        if self.isVisible() and self.bridge.active_builds:
            self.grid.refresh()
            self._show_details()

    def _show_selection(self) -> None:
        self._show_details()
        self._show_history()

    def _show_details(self) -> None:
        if message := self._messages.message():
            self.details.show_message(message)
        self.details.setVisible(message is not None)

    def _show_history(self) -> None:
        """Fills the room that a small grid leaves with the builds of the current cell."""
        has_room = self.height() - self.grid.sizeHint().height() >= _LINES_BESIDE_GRID * line_height()
        position = self.grid.current_position() if has_room else None
        if position:
            board, model, _ = position
            builds = self.bridge.snapshot.builds
            self.history.show_builds(
                each for each in builds if each.board_id == board.id and each.model == model.name
            )
            self.history.note.setText(f"{model.name} on {board.name}")
        self.history.setVisible(bool(position))
        self._stack.setStretchFactor(self._grid_card, 0 if position else 1)
        self._stack.setStretchFactor(self.history, 1)

    def _open_current(self) -> None:
        if not (position := self.grid.current_position()):
            return
        if not (cell := position[2]):
            self.assign()
        elif build := build_of(cell):
            self.bridge.build_wanted.emit(build.id)

    def _open_menu(self, place: QPoint) -> None:
        menu = menu_of(self._messages.menu(), self.grid)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(self.grid.viewport().mapToGlobal(place))


def _summary(bridge: Bridge) -> str:
    snapshot, plan = bridge.snapshot, bridge.snapshot.plan
    if not plan.cells:
        return "No model is assigned to a board yet"
    # The engines of a board that cannot be reached may be gone, so they do not count as ready.
    online = [board.id for board in snapshot.boards if board.state == "online"]
    ready = sum(plan.ready_by_board[each] for each in online)
    unchecked = sum(plan.unchecked_by_board[each] for each in online)
    absent = [board.id for board in snapshot.boards if board.state != "online"]
    blocked = plan.blocked - sum(cell.step is None for each in absent for cell in plan.rows.get(each, ()))
    active, steps = plan.actions[Action.FOLLOW], ", ".join(step_counts(plan))
    return dotted(
        f"{ready} of {len(plan.cells)} ready",
        f"{unchecked} not checked" if unchecked else None,
        f"{blocked} failed or blocked" if blocked else None,
        f"{active} in progress" if active else None,
        steps and f"{'waiting' if bridge.waiting_cells() else 'to do'}: {steps}",
    )
