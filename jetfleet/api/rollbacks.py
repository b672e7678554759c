"""Rolling boards back to earlier engines."""

from __future__ import annotations

from typing import TYPE_CHECKING

from jetfleet.api.builds import BuildMethods
from jetfleet.api.session import Boards, OneBoard, OneModel

if TYPE_CHECKING:
    from jetfleet.api.records.builds import BuildInfo
    from jetfleet.api.records.lists import KeptEngines, RollbackResult
    from jetfleet.builders.build_record import Run


class RollbackMethods(BuildMethods):
    def kept_engines(self, model: OneModel, boards: Boards) -> KeptEngines:
        """Returns the earlier engines that `rollback` can go back to, newest first."""
        from jetfleet.api.records.lists import KeptEngines
        from jetfleet.fleet.builds.earlier_engines import WayBack
        from jetfleet.fleet.parallel import partition_results

        lab, name = self.core, self._model(model).name
        ways, errors = partition_results(
            self._boards_to_contact(boards), lambda board: WayBack(lab, name, board)
        )
        return KeptEngines([way for _, way in ways], [error for _, error in errors])

    def rollback(
        self,
        model: OneModel,
        boards: Boards,
        *,
        version: int | None = None,
        to: str | None = None,
        take_over: bool = False,
    ) -> RollbackResult:
        """Tests and installs an earlier engine, and rejects the newer ones on these boards and their twins.

        Choose the engine by its `version`, or with `to` by the start of its hash. By default, it is the last
        good one that the board had.
        """
        from jetfleet.api.records.lists import RollbackResult
        from jetfleet.builders.build_record import Run
        from jetfleet.fleet.builds.earlier_engines import WayBack
        from jetfleet.fleet.builds.lifecycle import Until
        from jetfleet.fleet.builds.rollback import already_back, record_rollback
        from jetfleet.fleet.parallel import partition_results
        from jetfleet.messages.runs import rollback_title

        lab, current = self.core, self._model(model)
        self.store.models.named(current.name, version)
        run, chosen = Run(rollback_title([current.name])), self._boards_to_contact(boards)
        found, refused = partition_results(chosen, lambda board: WayBack(lab, current.name, board))
        unchanged = [] if to else already_back([way for _, way in found], version)
        ways = [way for _, way in found if way not in unchanged]
        self._before_install([way.board for way in ways], current)
        for way in ways:
            if to_build := way.to_build(version):
                self._front_end.before_build(lab, to_build, [way.board])
        queued, errors = partition_results(
            ways, lambda way: record_rollback(lab, way, to or "", version, take_over, run)
        )
        ended = self._advance([build for _, build in queued], Until.ENDED)
        return RollbackResult(
            ended, current, refused + [(way.board, error) for way, error in errors], unchanged
        )

    def queue_rollback(
        self,
        model: OneModel,
        board: OneBoard,
        *,
        version: int | None = None,
        to: str | None = None,
        take_over: bool = False,
        run: Run | None = None,
    ) -> BuildInfo:
        """Queues a rollback on one board. `wait`, or an open window, then runs it.

        Rollbacks that are given the same `run` are listed together.
        """
        from jetfleet.api.records.builds import BuildInfo
        from jetfleet.fleet.builds.earlier_engines import WayBack
        from jetfleet.fleet.builds.rollback import record_rollback

        name = self.store.models.named(self._model(model).name, version).name
        way = WayBack(self.core, name, self._board(board))
        return BuildInfo.of(record_rollback(self.core, way, to or "", version, take_over, run))
