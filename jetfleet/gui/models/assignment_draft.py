"""The assignments of one model while the Assign dialog edits them."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from jetfleet.boards.board import Board
from jetfleet.errors import InputError
from jetfleet.fleet.models.board_fit import findings_by_board
from jetfleet.fleet.models.edit import edited_options
from jetfleet.messages.boards_and_builds import findings_texts
from jetfleet.models.assigned import layered
from jetfleet.models.inputs.sample_files import holds_samples
from jetfleet.models.option_rules import fitted_options
from jetfleet.models.options import ASSIGNABLE_OPTIONS
from jetfleet.models.version import ModelFile, ModelVersion, Role, timing_only_text
from jetfleet.planning.assignments import Assignment, assigned_options

_CALIBRATION_ROLES = (Role.CALIBRATION_CACHE, Role.CALIBRATION_DATA)


@dataclass(frozen=True)
class AssignmentDraft:
    model: ModelVersion
    boards: Sequence[Board]
    # By board id or @tag.
    assignments: Mapping[str, Assignment] = field(default_factory=dict)
    # A new calibration for INT8, which all assignments share.
    calibration: Path | None = None

    def own_options(self, target: str) -> dict[str, Any]:
        return self.assignments[target].options if target in self.assignments else {}

    def inherited_options(self, target: str) -> dict[str, Any]:
        """Returns the options that a board gets from the assignments of its tags."""
        tags = [each for each in self.assignments.values() if each.target != target]
        board = next((board for board in self.boards if board.id == target), None)
        return assigned_options(self.model.name, board, tags) if board else {}

    def with_options(
        self, target: str, options: dict[str, Any], calibration: Path | None
    ) -> "AssignmentDraft":
        assignment = replace(
            self.assignments.get(target, Assignment(self.model.name, target)), options=options
        )
        return replace(self, assignments={**self.assignments, target: assignment}, calibration=calibration)

    def version_on(self, target: str, own: Mapping[str, Any]) -> ModelVersion:
        """Returns the model with the options that it would have there, even if those do not fit it."""
        model, given = self.model, layered([self.inherited_options(target), own])
        with suppress(InputError):
            return replace(model, options=fitted_options(model.network, model, given))
        return replace(model, options=replace(model.options, **given))

    def options_from_form(
        self, target: str, own: Mapping[str, Any], entered: Mapping[str, Any]
    ) -> dict[str, Any]:
        """Returns an assignment's options, after the user has edited a form that was filled from `own`.

        An option that was not touched stays, even if the model has the same value today.
        """
        network, entered = self.model.network, {name: entered[name] for name in ASSIGNABLE_OPTIONS}
        edits = edited_options(network, self.version_on(target, own), entered)
        differences = edited_options(network, self.version_on(target, {}), entered | edits)
        kept = {name: value for name, value in own.items() if name not in edits}
        return kept | {name: value for name, value in differences.items() if name in edits}

    def warnings(self, target: str | None = None) -> list[str]:
        """Says what speaks against the model on the boards of one assignment, or of all."""
        targets = {target} if target else {*self.assignments}
        boards = [board for board in self.boards if not targets.isdisjoint(board.targets)]
        model = self._calibrated()
        found = findings_by_board(model, boards, [*self.assignments.values()])
        # This does not depend on the board, so it is no finding.
        int8 = replace(model, options=replace(model.options, precision="int8"))
        lacks_scales = int8.timing_only and any(each.target in targets for each in self.int8_assignments)
        return [
            *([timing_only_text(int8)] if lacks_scales else []),
            *(text for text, _ in findings_texts(found)),
        ]

    @property
    def int8_assignments(self) -> list[Assignment]:
        return [each for each in self.assignments.values() if self._precision_of(each) == "int8"]

    def _precision_of(self, assignment: Assignment) -> str:
        return str(assignment.options.get("precision", self.model.options.precision))

    def _calibrated(self) -> ModelVersion:
        if not self.calibration:
            return self.model
        role = Role.CALIBRATION_DATA if holds_samples(self.calibration) else Role.CALIBRATION_CACHE
        others = [file for file in self.model.files if file.role not in _CALIBRATION_ROLES]
        return replace(self.model, files=[*others, ModelFile(self.calibration.name, "", 0, role)])
