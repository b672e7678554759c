"""The check box of the model dialog that makes the new version a canary for the ticked boards."""

from PySide6.QtWidgets import QCheckBox

from jetfleet.gui.widgets.board_checklist import BoardChecklist
from jetfleet.models.version import ModelVersion
from jetfleet.planning.assignments import is_canary_on
from jetfleet.planning.lab_state import LabState


class CanaryChoice:
    def __init__(self, box: QCheckBox, checklist: BoardChecklist) -> None:
        self._box, self._checklist = box, checklist
        # The model's present canary, and the ids of its boards.
        self.canary: ModelVersion | None = None
        self._canary_ids: set[str] = set()
        self._ticked_before: set[str] = set()
        self._is_possible = False

    @property
    def is_chosen(self) -> bool:
        return self._is_possible and self._box.isChecked()

    @property
    def targets(self) -> list[str]:
        """The board ids and @tags of the new canary. It keeps the tags of a canary for the same boards."""
        ticked = [board.id for board in self._checklist.ticked()] if self.is_chosen else []
        return (
            [*self.canary.canary_targets]
            if self.canary and ticked and {*ticked} == self._canary_ids
            else ticked
        )

    def follow(self, state: LabState, current: ModelVersion | None, canary: ModelVersion | None) -> None:
        """Takes the versions of the model that the form names. A new model cannot have a canary."""
        self.canary, self._is_possible = canary, bool(current and state.boards)
        self._canary_ids = {board.id for board in state.boards if canary and is_canary_on(canary, board)}
        text = "&Try it on the ticked boards only"
        self._box.setText(f"{text}, starting from the canary (version {canary.number})" if canary else text)

    def propose_boards(self) -> None:
        """Ticks the present canary's boards, or else one board. Without a canary, it restores the ticks."""
        ticked = [board.id for board in self._checklist.ticked()]
        if self.is_chosen:
            self._ticked_before = {*ticked}
        self._checklist.tick((self._canary_ids or ticked[:1]) if self.is_chosen else self._ticked_before)
