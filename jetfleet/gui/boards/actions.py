"""The actions for the selected boards. The menu bar, the table and its buttons share them.

Each dialog is imported when it is first opened, so that the window starts sooner.
"""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from jetfleet.boards.board import Board
from jetfleet.gui.core.bridge import Bridge


def log_in(bridge: Bridge, parent: QWidget, boards: list[Board], together: bool = False) -> None:
    """Opens the login dialog. Several boards, or one with `together`, get the dialog that lists them."""
    from jetfleet.gui.boards.add_dialog import BoardDialog
    from jetfleet.gui.boards.first_login_dialog import FirstLoginDialog

    if together or len(boards) > 1:
        FirstLoginDialog(bridge, parent, boards).show()
    else:
        BoardDialog(bridge, parent, boards[0]).show()


def review_host_keys(bridge: Bridge, parent: QWidget, boards: list[Board]) -> None:
    """Opens the review of boards that have a new host key."""
    from jetfleet.gui.boards.reflash_dialog import offer_trust

    offer_trust(bridge, parent, *boards)


def edit_board(bridge: Bridge, parent: QWidget, board: Board) -> None:
    from jetfleet.gui.boards.edit_dialog import EditDialog

    EditDialog(bridge, parent, board).show()


class BoardActions:
    def __init__(self, bridge: Bridge, page: QWidget, selected: Callable[[], list[Board]]) -> None:
        self._bridge = bridge
        self._page = page
        self._selected = selected
        self.all: list[QAction] = []
        self._for_one: list[QAction] = []
        self.rebuild = self._add("&Rebuild…", bridge.rebuild_wanted.emit)
        self.build = self._add("&Build…", bridge.new_build_wanted.emit)
        self._add_for_one("&Set-up…", self._set_up)
        self._add("Re&adings", bridge.readings_wanted.emit)
        self._add("&Doctor…", self.examine)
        self._add_for_one("Chec&k a file…", self.check_file)
        self.selftest = self._add_for_one("Sel&f-test…", self._selftest)
        self._add_separator()
        self._add_for_one("Open a &terminal here", self._open_terminal)
        self._add("Run a &command…", self._run_command)
        self._add("Reb&oot…", self._reboot)
        self._add_separator()
        self._add_for_one("&Edit…", partial(edit_board, bridge, page))
        self._add("&Log in…", partial(log_in, bridge, page))
        self._add("Re&move…", self._remove)

    def enable(self) -> None:
        count = len(self._selected())
        for action in self.all:
            action.setEnabled(count == 1 if action in self._for_one else count > 0)

    def _add(self, text: str, handler: Callable[[list[Board]], None]) -> QAction:
        action = QAction(text, self._page)
        action.triggered.connect(lambda: handler(self._selected()))
        self.all.append(action)
        return action

    def _add_for_one(self, text: str, handler: Callable[[Board], None]) -> QAction:
        self._for_one.append(self._add(text, lambda boards: handler(boards[0])))
        return self._for_one[-1]

    def _add_separator(self) -> None:
        self.all.append(QAction(self._page))
        self.all[-1].setSeparator(True)

    def examine(self, boards: list[Board]) -> None:
        from jetfleet.gui.boards.doctor_dialog import DoctorDialog

        DoctorDialog(self._bridge, self._page, boards).show()

    def check_file(self, board: Board | None = None, file: str = "") -> None:
        from jetfleet.gui.boards.check_dialog import CheckDialog

        CheckDialog(self._bridge, self._page, board, file).show()

    def _open_terminal(self, board: Board) -> None:
        from jetfleet.fleet.boards.terminal import open_terminal

        self._bridge.run(partial(open_terminal, self._bridge.lab, board))

    def _selftest(self, board: Board) -> None:
        from jetfleet.gui.boards.selftest_dialog import SelftestDialog

        SelftestDialog(self._bridge, self._page, board).show()

    def _set_up(self, board: Board) -> None:
        from jetfleet.gui.boards.setup_dialog import SetupDialog

        SetupDialog(self._bridge, self._page, board).show()

    def _run_command(self, boards: list[Board]) -> None:
        from jetfleet.gui.boards.run_dialog import RunDialog

        RunDialog(self._bridge, self._page, boards).show()

    def _reboot(self, boards: list[Board]) -> None:
        from jetfleet.gui.boards.reboot_dialog import RebootDialog

        RebootDialog(self._bridge, self._page, boards).show()

    def _remove(self, boards: list[Board]) -> None:
        from jetfleet.gui.boards.remove_dialog import RemoveDialog

        RemoveDialog(self._bridge, self._page, boards).show()
