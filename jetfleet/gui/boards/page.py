"""The Boards page, which answers: what does each board run, and is it well?"""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QComboBox, QMenu, QSizePolicy, QWidget

from jetfleet.boards.board import Board
from jetfleet.fleet.events import Snapshot
from jetfleet.gui.boards.actions import BoardActions
from jetfleet.gui.boards.details import BoardDetails
from jetfleet.gui.boards.gauges import Gauges
from jetfleet.gui.boards.lab_actions import scan_boards
from jetfleet.gui.boards.rows import VIEWS, rows_of
from jetfleet.gui.boards.table import BoardTable
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.painting import line_height
from jetfleet.gui.theme.spacing import GAP
from jetfleet.gui.theme.style import Role
from jetfleet.gui.widgets.controls import button, column, filter_field
from jetfleet.gui.widgets.page import Page, dotted
from jetfleet.text import counted

# When the table and the details do not both fit, the details get at most this share of the height.
_DETAILS_SHARE = 0.5
_FEWEST_GAUGE_LINES = 6


class BoardsPage(Page):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__(
            bridge,
            "Boards",
            "No boards yet",
            "Add a Jetson by its address, or drop a list of boards here. A board needs only SSH and python3.",
        )
        self.search = filter_field("Filter the boards by name, state, version, address or tag")
        self.table = table = BoardTable(bridge.live, self.search)
        self.view = QComboBox()
        self.view.setAccessibleName("Columns")
        self.view.setToolTip("Choose the columns")
        self.view.addItems([*VIEWS])
        self.scan_button = button("Scan", lambda: scan_boards(bridge))
        self.scan_button.setToolTip("Read the hardware and software versions of every board again (F5)")
        self.add_button = button("Add board…", bridge.add_board_wanted.emit, Role.PRIMARY)
        self.set_controls(self.search, self.view, self.scan_button, self.add_button)
        self.board_actions = actions = BoardActions(bridge, self, self._selected)
        self.menu = QMenu("&Board", self)
        self.menu.addActions(actions.all)
        self.build_button = button("Build…", actions.build.trigger)
        self.build_button.setToolTip("Build a model on the selected boards")
        self.rebuild_button = button("Rebuild…", actions.rebuild.trigger)
        self.rebuild_button.setToolTip("Apply the set-up, and build the missing or outdated engines")
        self.more_button = button("More")
        self.more_button.setMenu(self.menu)
        self.details = BoardDetails(bridge, self.build_button, self.rebuild_button, self.more_button)
        self.gauges = Gauges(bridge.live)
        # Its parts are placed by `_arrange`, because their heights depend on each other.
        self._room = QWidget()
        self._room.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        for part in (table, self.details, self.gauges):
            part.setParent(self._room)
        self.set_content(column(self._room))
        self.setFocusProxy(table)
        self._room.installEventFilter(self)
        table.addActions(actions.all)
        table.activated.connect(lambda: bridge.readings_wanted.emit(self._selected()))
        table.selectionModel().selectionChanged.connect(self._show_selection)
        bridge.settings.keep_order("boards", table)
        self.search.textChanged.connect(table.rows.select_first)
        self.details.changed.connect(self._arrange)
        self.view.currentTextChanged.connect(self._show_view)
        self.view.setCurrentText(str(bridge.settings.value("boards/view", "")))
        self._show_selection()

    def show_board(self, board_id: str) -> None:
        self.table.rows.select(board_id)
        self.table.scrollTo(self.table.currentIndex())

    def selected_board_ids(self) -> set[str | None]:
        return {board.id for board in self._selected()}

    def show_lab(self, snapshot: Snapshot) -> None:
        boards, rows = snapshot.boards, rows_of(snapshot)
        self.set_empty(not boards)
        self.table.show_rows(rows)
        self.table.rows.select_first()
        online = sum(board.state == "online" for board in boards)
        building = sum(row.tone is Tone.BUSY for row in rows)
        releases = {board.stack.jetpack for board in boards} - {None}
        self.summary.setText(
            dotted(
                f"{online} of {counted(len(boards), 'board')} online",
                f"{building} building" if building else None,
                f"{len(releases)} JetPack releases" if len(releases) > 1 else None,
            )
        )
        self._show_selection()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._arrange()
        return False

    def _selected(self) -> list[Board]:
        return [row.board for row in self.table.rows.selected()]

    def _show_view(self, name: str) -> None:
        self.table.show_view(name)
        self.bridge.settings.setValue("boards/view", name)

    def _show_selection(self) -> None:
        selected = self._selected()
        self.board_actions.enable()
        self.details.setVisible(bool(selected))
        if selected:
            self.details.show_boards(selected)
            self.gauges.show_board(selected[0].id)
        self._arrange()

    def _arrange(self) -> None:
        """Gives the table its rows, the details what they need, and the charts what is left."""
        width, height = self._room.width(), self._room.height()
        if self.details.isHidden():
            self.table.setGeometry(0, 0, width, height)
            self.gauges.hide()
            return
        all_rows = self.table.height_for(len(self.bridge.snapshot.boards))
        most = max(round(height * _DETAILS_SHARE), height - all_rows - GAP)
        details = min(self.details.arrange_for(width), most)
        table = min(all_rows, height - details - GAP)
        self.table.setGeometry(0, 0, width, table)
        self.details.setGeometry(0, table + GAP, width, details)
        top = table + details + 2 * GAP
        self.gauges.setGeometry(0, top, width, height - top)
        is_online = any(board.state == "online" for board in self._selected()[:1])
        self.gauges.setVisible(is_online and height - top >= _FEWEST_GAUGE_LINES * line_height())
