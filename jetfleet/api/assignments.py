"""Assigning models to boards, with the engine path and the options that apply there."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from jetfleet.api.session import Boards, FilePath, OneModel, Session, local_path

if TYPE_CHECKING:
    from jetfleet.api.records.models import AssignmentInfo
    from jetfleet.planning.assignments import Assignment


class AssignmentMethods(Session):
    def assign(
        self,
        model: OneModel,
        boards: Boards,
        *,
        engine_path: str | None = None,
        calibration: FilePath | None = None,
        reset_options: bool = False,
        **options: Any,
    ) -> list[AssignmentInfo]:
        """Assigns a model to boards. An @tag also covers the boards that get the tag later.

        `options` are build options for these boards only, named as in `add_model`. The assignment keeps those
        that you leave out, unless `reset_options` is true. `calibration` is for INT8 on these boards. It
        belongs to the model, so it makes a new version.
        """
        from jetfleet.api.option_values import option_values
        from jetfleet.fleet.events import Notice
        from jetfleet.fleet.models.add_remove import Attachments, add_model
        from jetfleet.fleet.models.assignments import assign
        from jetfleet.fleet.models.companions import shared_companion_notes
        from jetfleet.fleet.models.new_version import check_may_add_calibration
        from jetfleet.models.code import typed_code

        store, name, names = self.store, self._model(model).name, self._names(boards)
        options = option_values(options)
        change = partial(assign, store, name, names, engine_path, options, reset_options)
        if calibration:
            check_may_add_calibration(store, name)
            attachments = Attachments(calibration=local_path(calibration))
            added = add_model(store, None, name, {}, attachments, assign_int8=change)
            for text in [added.summary, *added.notes] if added.is_new else []:
                self._deliver(Notice(text))
        else:
            change()
            for text in shared_companion_notes(store, store.models.named(name)):
                self._deliver(Notice(text))
        store.code_approvals.add(typed_code(options))
        return self.assignments(name)

    def unassign(self, model: OneModel, boards: Boards) -> list[AssignmentInfo]:
        """Removes a model's assignments to boards or @tags. The engines stay on the boards."""
        from jetfleet.fleet.models.assignments import unassign

        unassign(self.store, self._model(model).name, self._names(boards))
        return self.assignments(model)

    def change_assignments(self, model: str, changed: Sequence[Assignment], removed: Collection[str]) -> None:
        """Assigns and unassigns a model in one transaction. This is internal.

        `removed` has board ids and @tags.
        """
        from jetfleet.fleet.models.assignments import change_assignments
        from jetfleet.models.code import typed_code

        # A form shows the arguments that someone else may have stored, and saving it does not approve them.
        stored = {code for each in self.store.assignments.all() for code in typed_code(each.options)}
        change_assignments(self.store, model, changed, removed)
        self.store.code_approvals.add(
            {code for each in changed for code in typed_code(each.options)} - stored
        )

    def ensure_assigned(self, model: OneModel, boards: Boards) -> None:
        """Assigns a model to the boards that do not have it yet, either directly or through a tag."""
        from jetfleet.fleet.models.assignments import assign_if_missing

        assign_if_missing(self.store, self._model(model), self._boards(boards))

    def assignments(self, model: OneModel) -> list[AssignmentInfo]:
        """Returns each board that a model is assigned to, with the engine path and the options there."""
        from jetfleet.api.records.models import AssignmentInfo
        from jetfleet.fleet.models.board_fit import findings_by_board
        from jetfleet.planning.assignments import assigned_options, paths_by_board

        boards, version = self.store.boards.all(), self.store.models.named(self._model(model).name)
        own = [each for each in self.store.assignments.all() if each.model == version.name]
        paths = paths_by_board(boards, [version], own)
        assigned = [board for board in boards if paths[board.id]]
        findings = findings_by_board(version, assigned, own)
        return [
            AssignmentInfo.of(
                *(board.name, version.name, paths[board.id][version.name]),
                assigned_options(version.name, board, own),
                findings.get(board.name, []),
            )
            for board in assigned
        ]
