"""The Rebuild dialog, which shows the plan of a sync and its estimated time, and starts the sync."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from jetfleet.boards.board import NEEDS_REVIEW, Board
from jetfleet.fleet.sync.preview import Preview
from jetfleet.gui.boards.reflash_dialog import offer_trust
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.core.cell_look import look_of
from jetfleet.gui.core.sync_runner import start_sync
from jetfleet.gui.theme.spacing import NEAR
from jetfleet.gui.widgets.key_prompt import ask_about_keys
from jetfleet.gui.widgets.record_table import Column, RecordTable
from jetfleet.gui.widgets.sudo_dialog import SudoDialog
from jetfleet.messages.plan import cell_detail, plan_text, step_text, step_time_text
from jetfleet.messages.verdicts import verdict_of
from jetfleet.messages.window_words import for_window
from jetfleet.models.version import VersionState
from jetfleet.planning.engine_status import Action, Cell
from jetfleet.planning.key_exposure import KeyExposure
from jetfleet.planning.plan import SyncOptions
from jetfleet.planning.setup import boards_with_root_hooks
from jetfleet.text import counted, listed, upper_first

_MOST_ROWS_IN_VIEW = 10


def offer_rebuild(
    bridge: Bridge, parent: QWidget, boards: Sequence[Board], model_names: Collection[str] | None = None
) -> None:
    """Opens the Rebuild dialog. For a single board that needs a review, opens the review dialog instead."""
    if len(boards) == 1 and boards[0].state in NEEDS_REVIEW:
        offer_trust(bridge, parent, boards[0])
    else:
        RebuildDialog(bridge, parent, boards, model_names).show()


class RebuildDialog(SudoDialog):
    def __init__(
        self, bridge: Bridge, parent: QWidget, boards: Sequence[Board], model_names: Collection[str] | None
    ) -> None:
        is_all = len(boards) == len(bridge.snapshot.boards) != 1
        subject = "the lab" if is_all else listed([board.name for board in boards])
        super().__init__(bridge, parent, "rebuild_dialog", f"Rebuild {subject}")
        self._boards = boards
        self._model_names = model_names
        self._root_boards: list[Board] = []
        self._key_exposures: list[KeyExposure] = []
        # The ids of the boards with an engine path that only root may write to.
        self._root_path_ids: set[str] = set()
        self._table = RecordTable(
            self.ui.steps, _columns(bridge), key=lambda cell: cell.board.id + cell.model.name, widest=170
        )
        for box in (self.ui.native, self.ui.take_over):
            box.toggled.connect(self._plan)
        self.ui.ok_button.clicked.connect(self._confirm)
        self._plan()

    def on_failure(self, error: Exception) -> None:
        self.ui.summary.clear()
        super().on_failure(error)

    def _options(self) -> SyncOptions:
        return SyncOptions(None, self.ui.native.isChecked(), self.ui.take_over.isChecked(), self._model_names)

    def _plan(self) -> None:
        self.ui.ok_button.setEnabled(False)
        self.ui.summary.setText("Checking the boards…")
        options = self._options()
        preview = partial(
            self.bridge.api.preview_sync,
            self._boards,
            models=options.model_names,
            native=options.native,
            take_over=options.take_over,
        )
        self.ask(lambda: preview().internal, self._show_plan)

    def _show_plan(self, preview: Preview) -> None:
        ui, plan = self.ui, preview.plan
        self._root_boards, self._key_exposures = preview.root_boards, plan.key_exposures
        self._root_path_ids = {cell.board.id for cell in plan.cells if cell.needs_root}
        self._table.set_records([*plan.doing(*Action), *(cell for cell in plan.cells if cell.obstacle)])
        rows = min(len(self._table.records), _MOST_ROWS_IN_VIEW) + 1
        ui.steps.setMinimumHeight(rows * ui.steps.verticalHeader().defaultSectionSize() + NEAR)
        only_restarts = bool(plan.restarts) and not (self._table.records or preview.changes)
        for widget in (ui.steps, ui.native):
            widget.setVisible(not only_restarts)
        ui.ok_button.setText("Restart" if only_restarts else "Rebuild")
        count = sum(not change.is_conflict for _, change in preview.changes)
        changes = f" {counted(count, 'set-up change')}." if count else ""
        ui.summary.setText(plan_text(plan) + changes)
        remarks = _remarks(preview)
        ui.remarks.setPlainText("\n".join(remarks))
        ui.remarks.setVisible(bool(remarks))
        has_conflict = any(cell.conflict for cell in plan.cells) or any(
            each.is_conflict for _, each in preview.changes
        )
        # A conflict with another library of the same name is found only when the build is prepared.
        has_libraries = any(
            cell.state == "failed" and cell.model.plugin_file_set.files for cell in plan.cells
        )
        ui.take_over.setVisible(has_conflict or ui.take_over.isChecked() or has_libraries)
        ui.ok_button.setEnabled(bool(plan.actions or plan.restarts or preview.changes or plan.key_exposures))
        if only_restarts:
            self.resize(self.width(), self.sizeHint().height())
        self.grow_to_fit()

    def _confirm(self) -> None:
        # A board that waits for the answer about a model key has no job in the plan yet, so `root_boards`
        # does not include it even if it needs sudo.
        waiting = [each.board for each in self._key_exposures]
        asked = boards_with_root_hooks(waiting, self.bridge.snapshot.setups)
        asked += [board for board in waiting if board.id in self._root_path_ids]
        with_keys = [*{board.id: board for board in [*self._root_boards, *asked]}.values()]
        ask_about_keys(
            self,
            partial(self.with_sudo_password, with_keys, self._start),
            self._key_exposures,
            skip=partial(self.with_sudo_password, self._root_boards, self._start),
        )

    def _start(self) -> None:
        start_sync(self.bridge, self._boards, self._options())
        self.accept()


def _columns(bridge: Bridge) -> list[Column[Cell]]:
    return [
        Column("Board", lambda cell: cell.board.name),
        Column("Model", lambda cell: cell.model.name),
        Column("Version", _version_text),
        Column("Now", lambda cell: look_of(bridge, cell).label, tone=lambda cell: look_of(bridge, cell).tone),
        Column("Time", step_time_text, is_number=True),
        Column("Plan", lambda cell: upper_first(for_window(step_text(cell)))),
    ]


def _version_text(cell: Cell) -> str | None:
    if cell.keeps_unknown_engine:
        return None
    return f"{cell.model.number}{', canary' if cell.model.state == VersionState.CANARY else ''}"


def _remarks(preview: Preview) -> list[str]:
    remarks = []
    blocked: dict[tuple[str, str], list[Cell]] = defaultdict(list)
    for board, change in preview.changes:
        obstacle = f" {change.obstacle}" if change.obstacle and not change.is_conflict else ""
        remarks.append(f"{board.name}: {change.proposal}.{obstacle}")
    remarks += [change.obstacle or "" for _, change in preview.changes if change.is_conflict]
    remarks += [f"{board.name}: Restart the application." for board in preview.plan.restarts]
    remarks += preview.problems
    for cell in preview.plan.cells:
        if cell.step and cell.step.warning:
            remarks.append(cell.step.warning)
        elif cell.board.state in NEEDS_REVIEW:
            remarks.append(f"{cell.board.name} is skipped until you have trusted it, on the Overview page.")
        elif cell.obstacle and cell.board.problem:
            remarks.append(cell.board.problem)
        elif cell.obstacle:
            blocked[
                cell.model.name, cell.obstacle.cause if cell.obstacle.failure else cell_detail(cell)
            ].append(cell)
    for (model, _), cells in blocked.items():
        failure = cells[0].obstacle and cells[0].obstacle.failure
        why = verdict_of(failure).detail if failure else cell_detail(cells[0])
        remarks.append(f"{model} on {listed([cell.board.name for cell in cells])}: {why}")
    return [for_window(each) for each in dict.fromkeys(remarks)]
