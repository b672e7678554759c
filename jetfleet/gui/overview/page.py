"""The Overview page, which answers: is my lab all right, and what needs me?"""

from functools import cached_property
from itertools import pairwise

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QMenu, QScrollArea, QWidget

from jetfleet.boards.board import Board
from jetfleet.fleet.events import Snapshot
from jetfleet.gui.boards.actions import BoardActions
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.core.build_progress import estimate_text, seconds_left_in_lab
from jetfleet.gui.core.filters import board_words
from jetfleet.gui.overview.card import BoardCard
from jetfleet.gui.overview.card_grid import CardGrid
from jetfleet.gui.overview.needs import Needs
from jetfleet.gui.overview.needs_list import NeedsList
from jetfleet.gui.theme.spacing import PADDING
from jetfleet.gui.theme.style import Role
from jetfleet.gui.widgets.controls import STRETCH, button, column, filter_field
from jetfleet.gui.widgets.page import Page, dotted
from jetfleet.text import counted

_SUMMARY_EVERY_MS = 1000
# A smaller lab is in view as a whole.
_FEWEST_BOARDS_TO_FILTER = 9


class OverviewPage(Page):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__(
            bridge,
            "Overview",
            "Welcome to jetfleet",
            "It builds TensorRT engines on your Jetsons, checks their answers, and keeps them in place.",
        )
        self._selected: list[Board] = []
        self.needs = Needs(bridge, self)
        self.needs_list, self.grid = NeedsList(self.needs), CardGrid(bridge)
        self.search = filter_field("Filter the boards")
        self.add_board_button = button("Add board…", bridge.add_board_wanted.emit)
        self.add_model_button = button("Add model…", bridge.add_model_wanted.emit)
        self.rebuild_button = button("Rebuild all…", self._rebuild_all, Role.PRIMARY)
        self.set_controls(self.search, self.add_board_button, self.add_model_button, self.rebuild_button)
        content = QWidget()
        content.setLayout(column(column(self.needs_list, self.grid, spacing=PADDING), STRETCH, spacing=0))
        self._scroller = QScrollArea(widgetResizable=True)
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroller.setWidget(content)
        self.set_content(column(self._scroller))
        self.needs_list.hide()
        for watched in (self._scroller, self.needs_list):
            watched.installEventFilter(self)
        self.needs.changed.connect(self._show_needs)
        self.search.textChanged.connect(self._show_boards)
        self.grid.opened.connect(self._open)
        self.grid.focused.connect(self._select)
        self.grid.menu_wanted.connect(self._open_menu)
        timer = QTimer(self, interval=_SUMMARY_EVERY_MS)
        timer.timeout.connect(self._show_summary)
        timer.start()

    def show_lab(self, snapshot: Snapshot) -> None:
        self.search.setVisible(len(snapshot.boards) >= _FEWEST_BOARDS_TO_FILTER or bool(self.search.text()))
        self.rebuild_button.setEnabled(bool(snapshot.plan.cells or snapshot.setups))
        self.rebuild_button.setToolTip("" if self.rebuild_button.isEnabled() else "Assign a model first.")
        self._show_boards()
        self._show_needs()

    def selected_board_ids(self) -> set[str | None]:
        return {board.id for board in self._selected}

    def hideEvent(self, event: QHideEvent) -> None:
        # No card is marked when the page comes back.
        self._selected = []

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Show, QEvent.Type.Hide):
            taken = 0 if self.needs_list.isHidden() else self.needs_list.height() + PADDING
            self.grid.set_room(self._scroller.height(), taken)
        return False

    def _show_summary(self) -> None:
        if not self.isVisible():
            return
        snapshot, plan = self.bridge.snapshot, self.bridge.snapshot.plan
        # The engines of a board that cannot be reached may be gone, so they do not count as ready.
        online = [board.id for board in snapshot.boards if board.state == "online"]
        ready = sum(plan.ready_by_board[each] for each in online)
        unchecked = sum(plan.unchecked_by_board[each] for each in online)
        running = sum(build.state == "running" for build in self.bridge.active_builds)
        self.summary.setText(
            dotted(
                f"{ready} of {counted(len(plan.cells), 'engine')} ready" if plan.cells else "No engines yet",
                f"{unchecked} with outputs not checked" if unchecked else None,
                f"{running} building" if running else None,
                estimate_text(seconds_left_in_lab(self.bridge), is_active=bool(running)),
                None if self.needs.messages else "nothing needs you",
            )
        )

    def _show_needs(self) -> None:
        if self.isVisible():
            self.set_empty(not (self.bridge.snapshot.boards or self.needs.messages))
            self.needs_list.refresh()
            self._show_summary()
            # Qt puts new widgets at the end of the order of Tab, which would be after the cards.
            stops = [self.rebuild_button, *self.needs_list.buttons(), *self.grid.cards.values()]
            for before, after in pairwise(
                each for each in stops if each.focusPolicy() & Qt.FocusPolicy.TabFocus
            ):
                self.setTabOrder(before, after)

    def _show_boards(self) -> None:
        boards = self.bridge.snapshot.boards
        for word in self.search.text().casefold().split():
            boards = [board for board in boards if word in board_words(board).casefold()]
        self.grid.show_boards(boards)

    def _rebuild_all(self) -> None:
        self.bridge.rebuild_wanted.emit(self.bridge.snapshot.boards)

    def _select(self, card: BoardCard) -> None:
        self._selected = [card.board]
        self._scroller.ensureWidgetVisible(card, 0, PADDING)

    def _open(self, card: BoardCard) -> None:
        """Opens what the card is about: its build, or else its readings, or else the board's problem."""
        self._select(card)
        if build := card.doing.build:
            self.bridge.build_wanted.emit(build.id)
        elif card.board.state == "online":
            self.bridge.readings_wanted.emit([card.board])
        else:
            self.bridge.board_wanted.emit(card.board.id)

    def _open_menu(self, card: BoardCard, place: QPoint) -> None:
        self._select(card)
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Details", lambda: self.bridge.board_wanted.emit(card.board.id))
        menu.addActions(self._board_actions.all)
        menu.popup(place)

    @cached_property
    def _board_actions(self) -> BoardActions:
        return BoardActions(self.bridge, self, lambda: self._selected)
