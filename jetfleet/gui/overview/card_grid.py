"""Lays out the boards' cards under their twins' headings. The arrow keys move between the cards."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from jetfleet.boards.board import Board
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.overview.card import BoardCard, card_size
from jetfleet.gui.overview.twins import TwinGroups, Twins, grid_rows
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.fonts import TextStyle
from jetfleet.gui.theme.painting import CENTRE, draw_text, line_height
from jetfleet.gui.theme.spacing import GAP, NEAR
from jetfleet.gui.widgets.empty_state import NO_MATCH

# With more boards than this, the cards are small.
_MOST_LARGE_CARDS = 16
_WIDEST_CARD, _TALLEST_CARD = 460, 320
_USUAL_NEEDS_HEIGHT = 100
# Each card is repainted once a second. They take turns, so that no single repaint holds up the window.
_TURNS, _TURN_MS = 20, 50
_ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class CardGrid(QWidget):
    opened = Signal(object)
    focused = Signal(object)
    menu_wanted = Signal(object, QPoint)

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge, self._twins = bridge, TwinGroups()
        # By board id, in the order on the page.
        self.cards: dict[str, BoardCard] = {}
        self.groups: list[Twins] = []
        self._headings: list[tuple[QRect, Twins]] = []
        self._rows: list[list[BoardCard]] = []
        self._view = self._taken = self._turn = 0
        timer = QTimer(self, interval=_TURN_MS)
        timer.timeout.connect(self._repaint_some)
        timer.start()

    def show_boards(self, boards: Sequence[Board]) -> None:
        groups, by_id = self._twins.of(boards), {board.id: board for board in boards}
        for board_id in self.cards.keys() - by_id.keys():
            self.cards[board_id].hide()
            self.cards[board_id].deleteLater()
        ids = [board_id for group in groups for board_id in group.board_ids]
        self.cards = {each: self.cards.get(each) or self._new_card(by_id[each]) for each in ids}
        for board_id, card in self.cards.items():
            card.show_board(by_id[board_id], self._bridge.snapshot.plan.rows.get(board_id, ()))
        if groups != self.groups:
            self.groups = groups
            self._arrange()
            self._keep_one_tab_stop()

    def set_room(self, view: int, taken: int) -> None:
        """Sets the height that is in view, and how much of it is taken. A few cards grow to fill the rest."""
        if (view, taken) != (self._view, self._taken):
            self._view, self._taken = view, taken
            self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._arrange()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if not self.cards:
                why = NO_MATCH if self._bridge.snapshot.boards else "The lab has no boards yet."
                draw_text(painter, QRectF(self.rect()), why, ink=Tone.NEUTRAL, side=CENTRE)
            for area, group in self._headings:
                if area.intersects(event.rect()):
                    used = draw_text(painter, QRectF(area), group.title, TextStyle.STRONG)
                    rest = QRectF(area.adjusted(used + NEAR + 2, 0, 0, 0))
                    draw_text(painter, rest, group.stack, TextStyle.SMALL, Tone.NEUTRAL)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(watched, BoardCard):
            if event.type() == QEvent.Type.FocusIn:
                self._keep_one_tab_stop()
                self.focused.emit(watched)
            elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
                return self._on_key(watched, event.key())
        return False

    def _on_key(self, card: BoardCard, key: int) -> bool:
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            card.click()
        elif key in _ARROWS:
            across, down = _ARROWS[key]
            if across:
                cards = [*self.cards.values()]
                target = _nearest(cards, cards.index(card) + across)
            else:
                number = next(number for number, row in enumerate(self._rows) if card in row)
                row = self._rows[min(max(number + down, 0), len(self._rows) - 1)]
                target = _nearest(row, self._rows[number].index(card))
            target.setFocus(Qt.FocusReason.TabFocusReason)
        else:
            return False
        return True

    def _new_card(self, board: Board) -> BoardCard:
        card = BoardCard(self._bridge, board, self)
        card.clicked.connect(partial(self._open, card))
        card.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        card.customContextMenuRequested.connect(lambda at: self.menu_wanted.emit(card, card.mapToGlobal(at)))
        card.installEventFilter(self)
        card.show()
        return card

    def _open(self, card: BoardCard) -> None:
        self.opened.emit(card)

    def _keep_one_tab_stop(self) -> None:
        """Makes Tab stop at only one card, so that it does not take a hundred presses to pass them."""
        cards = self.cards.values()
        stop = next((card for card in cards if card.hasFocus()), next(iter(cards), None))
        for card in cards:
            card.setFocusPolicy(Qt.FocusPolicy.TabFocus if card is stop else Qt.FocusPolicy.NoFocus)

    def _arrange(self) -> None:
        is_compact = len(self.cards) > _MOST_LARGE_CARDS
        gap, heading_height = NEAR if is_compact else GAP, line_height() + NEAR
        columns, height = self._grid_size(is_compact, gap, heading_height)
        step, top = (self.width() + gap) / columns, 0
        self._headings, self._rows = [], []
        for row in grid_rows(self.groups, columns):
            if row[0][0]:
                top += heading_height + (GAP - gap if top else 0)
            cards: list[BoardCard] = []
            self._rows.append(cards)
            for group, board_ids in row:
                if group:
                    left = round(len(cards) * step)
                    right = (
                        self.width()
                        if group is row[-1][0]
                        else round((len(cards) + len(board_ids)) * step) - gap
                    )
                    self._headings.append(
                        (QRect(left, top - heading_height, right - left, line_height()), group)
                    )
                for board_id in board_ids:
                    left, right = round(len(cards) * step), round((len(cards) + 1) * step) - gap
                    cards.append(card := self.cards[board_id])
                    card.is_compact = is_compact
                    card.setGeometry(left, top, right - left, height)
            top += height + gap
        self.setFixedHeight(top - gap if self.cards else max(self._view - self._taken, heading_height))
        self.update()

    def _grid_size(self, is_compact: bool, gap: int, heading_height: int) -> tuple[int, int]:
        """Returns the number of columns and the height of a card."""
        min_width, min_height = card_size(is_compact)
        most = max(1, (self.width() + gap) // (min_width + gap))
        if is_compact:
            return most, min_height

        def height_in(room: int, columns: int) -> int:
            rows = grid_rows(self.groups, columns)
            headings = sum(heading_height for row in rows if row[0][0])
            return (room + gap - headings) // max(1, len(rows)) - gap

        # The columns do not depend on "Needs you", so the cards keep their places when an entry appears.
        choices = range(min(most, max(1, -(-self.width() // _WIDEST_CARD))), most + 1)
        fitting = [
            each for each in choices if height_in(self._view - _USUAL_NEEDS_HEIGHT, each) >= min_height
        ]
        columns = min(fitting, key=lambda each: each * len(grid_rows(self.groups, each)), default=most)
        return columns, min(max(height_in(self._view - self._taken, columns), min_height), _TALLEST_CARD)

    def _repaint_some(self) -> None:
        if self.isVisible():
            self._turn = (self._turn + 1) % _TURNS
            for card in [*self.cards.values()][self._turn :: _TURNS]:
                card.update()


def _nearest(cards: list[BoardCard], place: int) -> BoardCard:
    return cards[min(max(place, 0), len(cards) - 1)]
