"""Shows the selected board: its problem, notes, hardware, software, set-up and history."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from jetfleet.boards.board import Board
from jetfleet.errors import describe
from jetfleet.gui.boards.fact_list import FactList
from jetfleet.gui.boards.problems import problem_of
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.core.words import last_seen_text
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.fonts import TextStyle
from jetfleet.gui.theme.painting import text_width
from jetfleet.gui.theme.spacing import GAP, MARGIN, NEAR, PADDING
from jetfleet.gui.theme.style import Role, set_role
from jetfleet.gui.widgets.callout import Callout
from jetfleet.gui.widgets.controls import Line, button, column, label, row
from jetfleet.gui.widgets.forms import show_abridged
from jetfleet.gui.widgets.page import dotted
from jetfleet.messages import boards_and_builds as wording
from jetfleet.planning.setup import setup_of
from jetfleet.store.records.history import HistoryEntry
from jetfleet.text import counted, listed

_SOFTWARE = ("JetPack", "L4T", "CUDA", "cuDNN", "TensorRT", "DeepStream", "System", "Host name")
# These are in the line beside the board's name.
_IN_HEADING = ("Module", "Address")
_MAX_NOTE_LINES, _MAX_CHANGES = 4, 3
# In a narrower panel, the four sections take two rows.
_DIGITS_FOR_ONE_ROW = 110


class BoardDetails(QFrame):
    # The panel wants another height.
    changed = Signal()

    def __init__(self, bridge: Bridge, *buttons: QWidget) -> None:
        super().__init__()
        self._bridge = bridge
        self._board: Board | None = None
        self._changes: list[HistoryEntry] = []
        self._is_reading = self._is_history_stale = False
        set_role(self, Role.CARD)
        self.title, self.subtitle = Line(style=TextStyle.HEADLINE), Line(ink=Tone.NEUTRAL)
        self.problem = Callout(fills_main_button=False)
        self.notes = label(wraps=True)
        self.notes.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.hardware, self.software = FactList("Hardware"), FactList("Software")
        self.setup = FactList("Models and set-up", "None yet. jetfleet restores both after a reflash.")
        self.history = FactList("History", "Nothing has changed since the board was added.")
        self.history_button = button("Show the whole history…", self._open_history, Role.LINK)
        self.history_button.hide()
        self.history.add_footer(self.history_button)
        self._sections = row(spacing=MARGIN)
        for pair in (((self.hardware, 6), (self.software, 5)), ((self.setup, 5), (self.history, 5))):
            half = row(spacing=MARGIN)
            for section, stretch in pair:
                half.addWidget(section, stretch)
            self._sections.addLayout(half, sum(stretch for _, stretch in pair))
        self._body = QWidget()
        self._body.setLayout(column(self.problem, self.notes, self._sections, spacing=GAP))
        self._scroller = QScrollArea(widgetResizable=True)
        self._scroller.setAccessibleName("Details of the selected board")
        self._scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroller.setWidget(self._body)
        self._body.setAutoFillBackground(False)
        self._scroller.viewport().setAutoFillBackground(False)
        self.fold_button = button("Hide details", self._toggle, Role.QUIET)
        self._heading = row(self.title, self.subtitle, self.fold_button, *buttons)
        self._heading.insertSpacing(1, NEAR)
        self._heading.setStretch(2, 1)
        layout = column(self._heading, self._scroller, spacing=GAP)
        layout.setContentsMargins(PADDING, GAP, PADDING, GAP)
        self.setLayout(layout)
        self._fold(bool(bridge.settings.number("boards/folded", 0)))

    def show_boards(self, selected: Sequence[Board]) -> None:
        """Shows the first of the selected boards."""
        board, snapshot = selected[0], self._bridge.snapshot
        if not self._board or board.id != self._board.id:
            self._show_history([])
        self._board = board
        self.title.setText(board.name)
        seen = last_seen_text(board) if board.state != "online" else ""
        module = wording.module_text(board) if board.seen_at else ""
        others = f"and {counted(len(selected) - 1, 'other board')} selected"
        self.subtitle.setText(others if selected[1:] else dotted(seen, module, board.display_address))
        if problem := problem_of(self._bridge, self, board):
            self.problem.show_message(problem)
        self.problem.setVisible(bool(problem))
        show_abridged(self.notes, board.notes, _MAX_NOTE_LINES)
        self.notes.setVisible(bool(board.notes))
        facts = [fact for fact in wording.board_facts(board) if fact[0] not in _IN_HEADING]
        self.hardware.show_facts([fact for fact in facts if fact[0] not in _SOFTWARE])
        self.software.show_facts([fact for fact in facts if fact[0] in _SOFTWARE])
        models = listed([cell.model.name for cell in snapshot.plan.rows.get(board.id, ())])
        named = [("Models", models), ("Tags", " ".join(f"@{tag}" for tag in board.tags))]
        setup = wording.setup_facts(setup_of(board, snapshot.setups))
        self.setup.show_facts([*(fact for fact in named if fact[1]), *setup])
        self._read_history()

    def arrange_for(self, width: int) -> int:
        """Arranges the sections for a width, and returns the height at which nothing has to be scrolled."""
        directions = self._sections.Direction
        is_wide = width >= text_width("0" * _DIGITS_FOR_ONE_ROW)
        self._sections.setDirection(directions.LeftToRight if is_wide else directions.TopToBottom)
        frame = 2 * self.frameWidth()
        height = self._heading.sizeHint().height() + 2 * GAP + frame
        if self._scroller.isHidden():
            return height
        return height + GAP + self._body.heightForWidth(width - 2 * PADDING - frame)

    def _toggle(self) -> None:
        self._fold(not self._scroller.isHidden())
        self._bridge.settings.setValue("boards/folded", int(self._scroller.isHidden()))
        self.changed.emit()

    def _fold(self, is_folded: bool) -> None:
        self._scroller.setHidden(is_folded)
        self.fold_button.setText("Show details" if is_folded else "Hide details")

    def _read_history(self) -> None:
        """Reads the history in a worker. Holding an arrow key starts no second worker."""
        self._is_history_stale = self._is_reading
        if self._board and not self._is_reading:
            self._is_reading = True
            work = partial(self._bridge.lab.store.history.of, self._board.id)
            self._bridge.run(work, partial(self._on_history, self._board.id), self._on_history_error)

    def _on_history(self, board_id: str, changes: list[HistoryEntry]) -> None:
        self._is_reading = False
        if self._board and board_id == self._board.id and changes != self._changes:
            self._show_history(changes)
            self.changed.emit()
        if self._is_history_stale:
            self._read_history()

    def _on_history_error(self, error: Exception) -> None:
        self._is_reading = False
        self._bridge.notice.emit(describe(error))

    def _show_history(self, changes: list[HistoryEntry]) -> None:
        self._changes = changes
        self.history.show_facts(
            [(f"{datetime.fromtimestamp(each.at):%d %b}", _headline(each)) for each in changes[:_MAX_CHANGES]]
        )
        self.history_button.setVisible(bool(changes))

    def _open_history(self) -> None:
        from jetfleet.gui.boards.history_dialog import HistoryDialog

        HistoryDialog(self, self.title.text(), self._changes).show()


def _headline(change: HistoryEntry) -> str:
    """Returns a change without its fingerprint, which the whole history has."""
    if "SHA256:" in change.text:
        return "Reflashed" if change.kind == "reflashed" else "The jump host got a new host key"
    return change.text
