"""The actions that add, list and scan the lab's boards. Each imports its dialog when it is chosen."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from jetfleet.boards.board import Board
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.widgets.prompts import choose_file, choose_where_to_save
from jetfleet.text import counted

if TYPE_CHECKING:
    from jetfleet.api.records.boards import BoardInfo


def add_board(bridge: Bridge, parent: QWidget) -> None:
    from jetfleet.gui.boards.add_dialog import BoardDialog

    BoardDialog(bridge, parent).show()


def find_boards(bridge: Bridge, parent: QWidget) -> None:
    from jetfleet.gui.boards.find_dialog import FindDialog

    FindDialog(bridge, parent).show()


def choose_board_list(bridge: Bridge, parent: QWidget) -> None:
    title = "Choose a CSV file, an Ansible inventory or an ssh config"
    choose_file(parent, title, partial(import_boards, bridge, parent))


def import_boards(bridge: Bridge, parent: QWidget, path: Path) -> None:
    from jetfleet.gui.boards.import_dialog import ImportDialog

    ImportDialog(bridge, parent, path).show()


def import_ssh_config(bridge: Bridge, parent: QWidget) -> None:
    from jetfleet.exchange.boards.ssh_config import own_config_path

    import_boards(bridge, parent, own_config_path())


def export_boards(bridge: Bridge, parent: QWidget, suggested_name: str) -> None:
    def write(path: Path) -> None:
        # The file dialog has already asked whether to replace the file.
        boards = bridge.api.export_boards(path, overwrite=True)
        bridge.post(bridge.status.emit, f"Wrote {counted(len(boards), 'board')} to {path}.")

    choose_where_to_save(
        parent, "Export the boards", suggested_name, lambda path: bridge.run(partial(write, path))
    )


def scan_boards(bridge: Bridge, boards: list[Board] | None = None) -> None:
    """Scans the given boards, or by default all of them."""

    def report(scanned: list["BoardInfo"]) -> None:
        answered = sum(not board.error for board in scanned)
        bridge.status.emit(f"{answered} of {counted(len(scanned), 'board')} answered.")

    def scan(chosen: list[Board]) -> list["BoardInfo"]:
        scanned = bridge.api.scan(chosen)
        bridge.watcher.publish_scans()
        return scanned

    boards = bridge.snapshot.boards if boards is None else boards
    bridge.status.emit(f"Scanning {counted(len(boards), 'board')}…")
    bridge.run(partial(scan, boards), report)
