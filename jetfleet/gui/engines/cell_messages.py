"""Explains the cells that are selected in the Engines grid, and offers what can be done about them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QApplication, QWidget

from jetfleet.boards.board import Board
from jetfleet.builders.build_record import Build
from jetfleet.diagnosis.figures import AGREES
from jetfleet.gui.builds.fix_offers import fix_offers
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.core.build_progress import progress_of, time_left_text
from jetfleet.gui.core.cell_look import CellLook, build_of, installed_engine, joined, look_of
from jetfleet.gui.engines.cell_actions import CellActions, active_builds
from jetfleet.gui.engines.grid import EngineGrid
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.versions.messages import canary_offers, is_canary_cell, try_again_offer
from jetfleet.gui.widgets.callout import Message, Offer
from jetfleet.messages.boards_and_builds import join_sentences
from jetfleet.messages.plain_text import plain_sentences
from jetfleet.messages.plan import cell_detail, step_text
from jetfleet.messages.verdicts import verdict_of, verdict_of_obstacle
from jetfleet.messages.window_words import for_window
from jetfleet.models.option_words import options_text
from jetfleet.models.version import ModelVersion
from jetfleet.planning.application import ApplicationState
from jetfleet.planning.engine_status import Action, Cell, CellState, Reason
from jetfleet.planning.version_texts import promote_text
from jetfleet.text import counted

# Reading more cells than this after each change of the lab would slow the window.
_MOST_READ = 500
_SELECTION_ICON = "selection"


class CellMessages:
    def __init__(self, bridge: Bridge, parent: QWidget, grid: EngineGrid) -> None:
        self._bridge, self._parent, self._grid = bridge, parent, grid
        self.actions = actions = CellActions(bridge, parent, grid)
        self._assign = Offer("Assign…", actions.assign)
        self._rebuild = Offer("Rebuild…", actions.rebuild)
        self._roll_back = Offer("Roll back…", actions.roll_back)
        self._cancel = Offer("Cancel builds…", actions.cancel)

    def message(self) -> Message | None:
        """Describes the selection. It is None if the grid is empty."""
        if (count := self._grid.selected_count()) > 1:
            return self._about_several(count)
        if not (position := self.actions.only_position()):
            return None
        board, model, cell = position
        return self._about_cell(cell) if cell else self._about_unassigned(board, model)

    def menu(self) -> list[Offer]:
        """Returns everything that can be done with the selection."""
        cells = self.actions.cells()
        cell = cells[0] if len(cells) == 1 else None
        can_roll_back = any(each.board.state == "online" for each in cells)
        copy = partial(QApplication.clipboard().setText, cell.resolved_path) if cell else None
        has_engine = cell and cell.board.state == "online" and cell.engine and cell.engine.sha256
        return [
            self._show_build(cell),
            _only_if(cells, self._rebuild),
            _only_if(can_roll_back, self._roll_back),
            _only_if(active_builds(cells), self._cancel),
            self._assign,
            Offer("Download engine…", partial(self.actions.download, cell) if cell and has_engine else None),
            Offer("Copy the engine path", copy),
        ]

    def _about_unassigned(self, board: Board, model: ModelVersion) -> Message:
        detail = "Assign the model, and Rebuild keeps its engine up to date."
        return Message(Tone.NEUTRAL, f"{model.name} is not assigned to {board.name}", detail, [self._assign])

    def _about_several(self, count: int) -> Message:
        if count > _MOST_READ:
            offers = [*([self._cancel] if self._bridge.active_builds else []), self._roll_back, self._rebuild]
            return Message(Tone.NEUTRAL, f"{count:,} cells are selected", "", offers, _SELECTION_ICON)
        cells = self._grid.selected_cells()
        tally = Counter(look_of(self._bridge, cell).label.lower() for cell in cells)
        tally["not assigned"] = count - len(cells)
        offers = [
            *([self._assign] if len(cells) < count else []),
            *([self._cancel] if active_builds(cells) else []),
            *([self._roll_back] if any(cell.board.state == "online" for cell in cells) else []),
            *([self._rebuild] if cells else []),
        ]
        detail = joined(*(f"{number} {label}" for label, number in tally.most_common() if number))
        return Message(
            Tone.NEUTRAL, f"{counted(len(cells), 'engine')} selected", detail, offers, _SELECTION_ICON
        )

    def _about_cell(self, cell: Cell) -> Message:
        look, failure = look_of(self._bridge, cell), _failure_of(cell)
        is_settled = cell.board.state == "online" and not self._bridge.is_waiting(cell)
        if failure and is_settled:
            verdict, is_own = verdict_of(failure), failure.board_id == cell.board.id
            twin = None if is_own else f"The build failed on its twin {failure.board}."
            headline, detail = verdict.headline, join_sentences(twin, verdict.detail, _what_stays(cell))
            fixes = fix_offers(self._bridge, self._parent, [failure]) or self._fixes(cell)
        else:
            headline, fixes = look.label, self._fixes(cell)
            detail = " ".join(plain_sentences(for_window(self._detail(cell, look))))
            if is_settled and cell.obstacle and not cell.conflict:
                headline += f". {verdict_of_obstacle(cell.obstacle).headline}"
        if cell.board.state == "online" and _may_want_rollback(cell):
            fixes = [self._roll_back, *fixes]
        show_build = self._show_build(cell)
        offers = [show_build, *fixes] if show_build.act else fixes
        title = f"{cell.model.name} on {cell.board.name}: {headline}"
        return Message(look.tone, title, detail, offers, look.icon)

    def _detail(self, cell: Cell, look: CellLook) -> str:
        build, step = cell.build, cell.step
        if cell.board.state != "online":
            return cell.board.problem or f"{cell.board.name} has not been reached yet."
        if build and build.is_active and not cell.is_in_place:
            progress = progress_of(self._bridge, build)
            doing = joined(look.detail, time_left_text(progress.seconds_left), progress.note) or look.label
            return join_sentences(
                f"{doing.rstrip('.')}.", progress.memory_warning, build.detail, _what_stays(cell)
            )
        if cell.is_in_place:
            return _installed_detail(cell, look)
        sentences = [cell.obstacle.text if cell.obstacle else cell_detail(cell), _what_stays(cell)]
        if step and step.action is not Action.FOLLOW:
            opening = "Next:" if self._bridge.is_waiting(cell) else "Rebuild will"
            sentences += [
                f"{opening} {step_text(cell)}{' it' * (step.action is Action.BUILD)}.",
                step.warning or "",
            ]
        return join_sentences(*sentences)

    def _fixes(self, cell: Cell) -> list[Offer]:
        obstacle = cell.obstacle
        if active_builds([cell]):
            return [Offer("Cancel build…", self.actions.cancel)]
        if cell.board.state != "online" or (obstacle and obstacle.cause == "tool-missing"):
            return [Offer("Show the board", partial(self._bridge.board_wanted.emit, cell.board.id))]
        if cell.is_in_place:
            is_due = cell.application in (ApplicationState.DOWN, ApplicationState.RESTART_NEEDED)
            return [Offer("Restart…", self.actions.rebuild)] if is_due else self._version_offers(cell)
        if obstacle and obstacle.is_rejection:
            return self._version_offers(cell)
        if obstacle and obstacle.needs_consent:
            if any(each.model == cell.model.name for each in self._bridge.snapshot.plan.key_exposures):
                return [Offer("Review…", self.actions.rebuild)]
            return [Offer("Read and approve…", partial(self.actions.approve, cell))]
        if cell.conflict:
            return [Offer("Review…", self.actions.rebuild)]
        if obstacle:
            return [Offer("Edit the model…", partial(self._bridge.edit_model_wanted.emit, cell.model.name))]
        return [] if self._bridge.is_waiting(cell) else [self._rebuild]

    def _version_offers(self, cell: Cell) -> list[Offer]:
        if cell.skipped:
            again = try_again_offer(self._bridge, self._parent, cell.skipped)
            return [replace(again, label=f"Try version {cell.skipped.number} again…")]
        if is_canary_cell(cell) and not (cell.rejection or cell.keeps_unknown_engine):
            return canary_offers(self._bridge, self._parent, cell.model)[-1:]
        return []

    def _show_build(self, cell: Cell | None) -> Offer:
        build = cell and build_of(cell)
        return Offer("Show build", partial(self._bridge.build_wanted.emit, build.id) if build else None)


def _failure_of(cell: Cell) -> Build | None:
    return cell.build if cell.state == CellState.FAILED and not cell.is_in_place else None


def _may_want_rollback(cell: Cell) -> bool:
    """A rollback also helps a board that has lost its engine, and cannot build the newest version."""
    is_stuck = bool(cell.obstacle or _failure_of(cell)) and not cell.installer
    return cell.is_in_place or (is_stuck and cell.reason is Reason.NEW_VERSION)


def _installed_detail(cell: Cell, look: CellLook) -> str:
    build = cell.build
    figures = joined(installed_engine(cell, "Version "), look.figure)
    needs_restart = build and build.restart_needed and not cell.application
    return join_sentences(
        figures and f"{figures}.",
        "It is a canary, which only some boards get." if cell.version and is_canary_cell(cell) else None,
        f"Its assignment’s own options: {options_text(own)}." if (own := cell.model.own_options) else None,
        "Its outputs agree with ONNX Runtime’s." if cell.comparison == AGREES else None,
        # A button stands for that advice.
        cell_detail(cell).replace(promote_text(cell.skipped), "") if cell.skipped else cell_detail(cell),
        "If an application was running when this engine was installed, restart it."
        if needs_restart
        else None,
    )


def _what_stays(cell: Cell) -> str:
    return f"The board still has version {version}." if (version := cell.installed_version) else ""


def _only_if(condition: Sequence[object] | bool, offer: Offer) -> Offer:
    return offer if condition else Offer(offer.label)
