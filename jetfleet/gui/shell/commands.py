"""What the menus, the dropped files and the pages can ask the window to open.

Each dialog is imported when it is first opened, so that the window starts sooner.
"""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from jetfleet.boards.board import Board
from jetfleet.gui.boards import lab_actions
from jetfleet.gui.boards.actions import BoardActions
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.shell.lab_menu import open_lab_file
from jetfleet.gui.shell.pages import Pages
from jetfleet.gui.widgets.prompts import choose_file
from jetfleet.planning.model_cells import ModelCells


class Commands(QObject):
    def __init__(self, bridge: Bridge, window: QWidget, pages: Pages) -> None:
        super().__init__(window)
        self._bridge, self._window, self._pages = bridge, window, pages
        self.board_actions = BoardActions(bridge, window, pages.selected_boards)
        bridge.page_wanted.connect(pages.open)
        bridge.model_added.connect(partial(pages.open, "Models"))
        bridge.engines_wanted.connect(partial(pages.open, "Engines"))
        bridge.run_wanted.connect(self._show_run)
        bridge.build_wanted.connect(self._show_build)
        bridge.board_wanted.connect(lambda board_id: pages.open("Boards").show_board(board_id))
        bridge.model_wanted.connect(lambda name: pages.open("Models").show_model(name))
        bridge.edit_model_wanted.connect(self._edit_model)
        bridge.assign_model_wanted.connect(self._assign_model)
        bridge.rebuild_model_wanted.connect(self._rebuild_model)
        bridge.readings_wanted.connect(lambda boards: pages.open("Monitor").show_readings(boards))
        bridge.alerts_wanted.connect(lambda: pages.open("Monitor").show_cards())
        bridge.new_build_wanted.connect(self.offer_build)
        bridge.rebuild_wanted.connect(self.offer_rebuild)
        bridge.assign_wanted.connect(self.offer_assignment)
        bridge.add_model_wanted.connect(lambda: pages.get("Models").choose_model())
        bridge.add_board_wanted.connect(partial(lab_actions.add_board, bridge, window))
        bridge.find_boards_wanted.connect(partial(lab_actions.find_boards, bridge, window))
        bridge.import_boards_wanted.connect(partial(lab_actions.choose_board_list, bridge, window))

    def offer_build(self, boards: list[Board]) -> None:
        from jetfleet.gui.builds.dialog import BuildDialog

        BuildDialog(self._bridge, self._window, board_ids={board.id for board in boards} or None).show()

    def offer_rebuild(self, boards: list[Board]) -> None:
        from jetfleet.gui.engines.rebuild_dialog import offer_rebuild

        offer_rebuild(self._bridge, self._window, boards)

    def offer_assignment(self) -> None:
        self._pages.get("Engines").assign()

    def choose_log(self) -> None:
        choose_file(self._window, "Choose a log", lambda path: self._open_log(path, []))

    def choose_capture(self) -> None:
        choose_file(self._window, "Choose the saved output of tegrastats", self._open_capture)

    def open_manual(self, page: str = "") -> None:
        from jetfleet.gui.help.manual import open_manual

        open_manual(self._window, page or self._pages.manual)

    def open_about(self) -> None:
        from jetfleet.gui.help.about import AboutDialog

        AboutDialog(self._bridge, self._window).show()

    def open_files(self, paths: list[Path]) -> None:
        """Opens dropped files, each as its content suggests."""
        from jetfleet.gui.shell.dropped_files import Kind, kind_of
        from jetfleet.models.formats.detect import MODEL_SUFFIXES

        kinds = {path: kind_of(path) for path in paths}
        models, logs, captures = (
            [path for path in paths if kinds[path] is kind] for kind in (Kind.MODEL, Kind.LOG, Kind.CAPTURE)
        )
        # A model file and its weights that are dropped together add one model.
        for path in [path for path in models if path.suffix.lower() in MODEL_SUFFIXES] or models[:1]:
            self._pages.get("Models").add_model(path)
        if models:
            return
        for path, kind in kinds.items():
            if kind is Kind.LOG:
                # A capture that comes with a log is added to that log.
                self._open_log(path, captures)
            elif kind is Kind.COMPILED:
                self.board_actions.check_file(file=str(path))
            elif kind is Kind.BOARDS:
                lab_actions.import_boards(self._bridge, self._window, path)
            elif kind is Kind.LAB:
                open_lab_file(self._bridge, self._window, path)
            elif not logs:
                self._open_capture(path)

    def _open_log(self, path: Path, captures: list[Path]) -> None:
        from jetfleet.gui.logs.dialog import LogDialog

        (dialog := LogDialog(self._bridge, self._window, path)).show()
        if captures:
            dialog.add_capture(captures[0])

    def _open_capture(self, path: Path) -> None:
        from jetfleet.gui.charts.charts_dialog import open_capture

        open_capture(self._bridge, self._window, path)

    def _edit_model(self, name: str) -> None:
        from jetfleet.gui.models.edit_dialog import EditModelDialog

        if model := next((each for each in self._bridge.snapshot.models if each.name == name), None):
            EditModelDialog(self._bridge, self._window, model).show()

    def _assign_model(self, name: str) -> None:
        from jetfleet.gui.models.assign_dialog import AssignDialog

        AssignDialog(self._bridge, self._window, name, ()).show()

    def _rebuild_model(self, name: str) -> None:
        from jetfleet.gui.engines.rebuild_dialog import offer_rebuild

        snapshot = self._bridge.snapshot
        if cells := ModelCells(snapshot.plan, snapshot.models).of(name):
            offer_rebuild(self._bridge, self._window, [cell.board for cell in cells], [name])

    def _show_build(self, build_id: str) -> None:
        self._pages.open("Builds").show_build(build_id)

    def _show_run(self, run_id: str) -> None:
        self._pages.open("Builds").show_run(run_id)
