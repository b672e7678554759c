"""Opens the dialogs that act on the cells that are selected in the Engines grid."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path, PurePosixPath

from PySide6.QtWidgets import QWidget

from jetfleet.boards.board import Board
from jetfleet.builders.build_record import Build
from jetfleet.errors import describe
from jetfleet.fleet.files.pull import Pulled
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.engines.grid import EngineGrid
from jetfleet.gui.widgets.prompts import choose_where_to_save, confirm
from jetfleet.messages.window_words import for_window
from jetfleet.models.version import ModelVersion, VersionState
from jetfleet.planning.engine_status import Cell
from jetfleet.text import counted, size_text


class CellActions:
    def __init__(self, bridge: Bridge, parent: QWidget, grid: EngineGrid) -> None:
        self._bridge, self._parent, self._grid = bridge, parent, grid

    def only_position(self) -> tuple[Board, ModelVersion, Cell | None] | None:
        """Returns the first selected position, or the current one if nothing is selected."""
        return next(self._grid.selected_positions(), None) or self._grid.current_position()

    def cells(self) -> list[Cell]:
        if self._grid.selected_count() > 1:
            return self._grid.selected_cells()
        return [position[2]] if (position := self.only_position()) and position[2] else []

    def assign(self) -> None:
        from jetfleet.gui.models.assign_dialog import AssignDialog

        # The Lab menu can ask for this while another page is on show.
        current = self._grid.current_position() if self._grid.isVisible() else None
        name = current[1].name if current else None
        wanted = {
            board.id
            for board, model, cell in self._grid.selected_positions()
            if model.name == name and not cell
        }
        AssignDialog(self._bridge, self._parent, name, wanted).show()

    def rebuild(self) -> None:
        from jetfleet.gui.engines.rebuild_dialog import offer_rebuild

        cells = self.cells()
        boards = {cell.board.id: cell.board for cell in cells}
        offer_rebuild(self._bridge, self._parent, [*boards.values()], {cell.model.name for cell in cells})

    def roll_back(self) -> None:
        from jetfleet.gui.engines.rollback_dialog import RollbackDialog

        RollbackDialog(self._bridge, self._parent, self.cells()).show()

    def download(self, cell: Cell) -> None:
        bridge, subject = self._bridge, f"{cell.model.name} on {cell.board.name}"

        def report(pulled: Pulled) -> None:
            bridge.status.emit(f"Saved the engine of {subject} as {pulled.file} ({size_text(pulled.size)}).")

        def fail(error: Exception) -> None:
            bridge.notice.emit(for_window(describe(error)))

        def pull(file: Path) -> None:
            bridge.status.emit(f"Downloading the engine of {subject}…")
            # The file dialog has asked before it returns a file that exists.
            bridge.run(
                partial(bridge.api.pull, cell.model.name, cell.board, file, overwrite=True), report, fail
            )

        name = f"{cell.board.name}-{PurePosixPath(cell.path).name}"
        choose_where_to_save(self._parent, f"Save the engine of {subject}", name, pull)

    def cancel(self) -> None:
        if not (builds := active_builds(self.cells())):
            self._bridge.status.emit("None of the selected engines is being built.")
            return
        consequence = (
            "The builds' progress is lost. Boards that are waiting for these engines get no copy. "
            "The installed engines do not change."
        )

        def cancel() -> None:
            for build in builds:
                self._bridge.run(partial(self._bridge.api.cancel, build))

        confirm(
            self._parent, f"Cancel {counted(len(builds), 'build')}?", consequence, "Cancel builds", cancel
        )

    def approve(self, cell: Cell) -> None:
        from jetfleet.gui.lab.approval_dialog import ApprovalDialog

        # After a rollback, the code that waits is that of an earlier version.
        earlier = cell.model.stored if cell.model.state == VersionState.EARLIER else None
        ApprovalDialog(self._bridge, self._parent, earlier).show()


def active_builds(cells: Iterable[Cell]) -> list[Build]:
    return [cell.build for cell in cells if cell.build and cell.build.is_active]
