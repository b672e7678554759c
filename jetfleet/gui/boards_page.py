"""The table of boards, and everything known of the selected one."""

from datetime import datetime
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from jetfleet.boards.board import Board
from jetfleet.fleet import wording
from jetfleet.fleet.boards import remove_board, scan_boards
from jetfleet.fleet.events import Snapshot
from jetfleet.gui.board_dialog import BoardDialog
from jetfleet.gui.bridge import Bridge
from jetfleet.gui.build_dialog import BuildDialog
from jetfleet.gui.forms import confirm, fill_with_form
from jetfleet.gui.record_table import Column, RecordTable
from jetfleet.gui.theme import Tone, colour, state_tone, tint
from jetfleet.text import counted

_FACTS_PER_COLUMN = 6
_COLUMNS: list[Column[Board]] = [
    Column("Name", lambda board: board.name),
    Column("State", lambda board: board.state, tone=lambda board: state_tone(board.state)),
    Column("Module", wording.module_text),
    Column("JetPack", wording.jetpack_text),
    Column("L4T", lambda board: board.stack.l4t),
    Column("CUDA", lambda board: board.stack.cuda),
    Column("cuDNN", lambda board: board.stack.cudnn),
    Column("TensorRT", lambda board: board.stack.tensorrt),
    Column("Power mode", lambda board: board.hardware.power_mode),
    Column("Free disk", lambda board: wording.megabytes_text(board.hardware.disk_free_mb), is_number=True),
    Column("Address", lambda board: board.address),
    Column("Tags", lambda board: ", ".join(board.tags)),
]


class BoardsPage(QWidget):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self.ui = fill_with_form(self, "boards_page")
        self.table = RecordTable(self.ui.table, _COLUMNS, key=lambda board: board.id)
        self._fact_labels: list[QLabel] = []
        self.ui.add_button.clicked.connect(self.add_board)
        self.ui.empty_button.clicked.connect(self.add_board)
        self.ui.scan_button.clicked.connect(self.scan)
        self.ui.login_button.clicked.connect(self._log_in)
        self.ui.build_button.clicked.connect(self._build)
        self.ui.remove_button.clicked.connect(self._remove)
        self.ui.table.selectionModel().selectionChanged.connect(self._show_selection)
        bridge.lab_changed.connect(self._show_boards)
        self._show_selection()

    def add_board(self) -> None:
        BoardDialog(self._bridge, self).show()

    def scan(self) -> None:
        boards = self.table.records
        self._bridge.status.emit(f"Scanning {counted(len(boards), 'board')}…")
        self._bridge.run(partial(scan_boards, self._bridge.lab, boards), self._report_scan)

    def _report_scan(self, boards: list[Board]) -> None:
        answered = sum(not board.problem for board in boards)
        self._bridge.status.emit(f"{answered} of {counted(len(boards), 'board')} answered.")

    def _log_in(self) -> None:
        BoardDialog(self._bridge, self, self.table.selected()[0]).show()

    def _build(self) -> None:
        BuildDialog(self._bridge, self, board_ids={board.id for board in self.table.selected()}).show()

    def _remove(self) -> None:
        boards = self.table.selected()
        subject = boards[0].name if len(boards) == 1 else counted(len(boards), "board")
        consequence = (
            "Its host key and its password are forgotten. Past builds are kept, and the board is not changed."
        )
        if confirm(self, f"Remove {subject} from the lab?", consequence, "Remove"):
            for board in boards:
                self._bridge.run(partial(remove_board, self._bridge.lab, board))

    def _show_boards(self, snapshot: Snapshot) -> None:
        self.table.set_records(snapshot.boards)
        self.ui.content.setCurrentWidget(self.ui.filled if snapshot.boards else self.ui.empty)
        if snapshot.boards and not self.table.selected():
            self.table.select(snapshot.boards[0].id)
        self._show_selection()

    def _show_selection(self) -> None:
        selected = self.table.selected()
        self.ui.scan_button.setEnabled(bool(self.table.records))
        self.ui.login_button.setEnabled(len(selected) == 1)
        for widget in (self.ui.build_button, self.ui.remove_button):
            widget.setEnabled(bool(selected))
        self.ui.details.setVisible(bool(selected))
        self.ui.problem.setVisible(bool(selected and selected[0].problem))
        if selected:
            self._show_details(selected[0])

    def _show_details(self, board: Board) -> None:
        tint(self.ui.problem, Tone.WARNING if board.state == "offline" else Tone.BAD)
        self.ui.problem.setText(board.problem or "")
        is_stale = board.state != "online" and board.seen_at
        seen = (
            f", as last seen on {datetime.fromtimestamp(board.seen_at or 0):%Y-%m-%d at %H:%M}"
            if is_stale
            else ""
        )
        self.ui.details_title.setText(board.name + seen)
        for position, (name, value) in enumerate(wording.board_facts(board)):
            if position == len(self._fact_labels):
                self._add_fact(position, name)
            self._fact_labels[position].setText(value)

    def _add_fact(self, position: int, name: str) -> None:
        column, row = divmod(position, _FACTS_PER_COLUMN)
        caption = QLabel(name)
        caption.setStyleSheet(f"color: {colour(Tone.NEUTRAL).name()}")
        value = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        value.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        grid = self.ui.facts.layout()
        grid.addWidget(caption, row, 2 * column, Qt.AlignmentFlag.AlignTop)
        grid.addWidget(value, row, 2 * column + 1, Qt.AlignmentFlag.AlignTop)
        grid.setColumnStretch(2 * column + 1, 1 if column == 1 else 2)
        self._fact_labels.append(value)
