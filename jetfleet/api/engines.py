"""Checking, syncing and rolling back the assigned engines."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from jetfleet.api.builds import BuildMethods
from jetfleet.api.session import Boards, OneBoard, OneModel, as_list

if TYPE_CHECKING:
    from jetfleet.api.records.builds import BuildInfo
    from jetfleet.api.records.lists import EngineStatus, KeptEngines, RollbackResult, SyncPreview, SyncResult
    from jetfleet.builders.build_record import Run
    from jetfleet.planning.plan import SyncOptions


class EngineMethods(BuildMethods):
    def status(self, boards: Boards | None = None) -> EngineStatus:
        """Returns the state of each assigned engine. It first installs the engines of finished builds."""
        from jetfleet.api.records.lists import EngineStatus
        from jetfleet.fleet.sync.preview import survey_engines
        from jetfleet.planning.application import down_problem, is_down

        store, chosen = self.store, self._boards_to_contact(boards)
        active = store.builds.active()
        cells = survey_engines(self.core, chosen)
        ids, setups = {board.id for board in chosen}, store.setups.all()
        down = [down_problem(each) for each in store.boards.all() if each.id in ids and is_down(each, setups)]
        return EngineStatus(cells, [store.builds.get(build.id) for build in active], down)

    def sync(
        self,
        boards: Boards | None = None,
        *,
        models: Iterable[str] | None = None,
        native: bool = False,
        detach: bool = False,
        take_over: bool = False,
        show_key_to: Iterable[str] = (),
        wait_for_tools: bool = False,
        run: Run | None = None,
    ) -> SyncResult:
        """Applies the boards' set-ups, and builds or copies every assigned engine that is not ready.

        `native` builds on each board instead of copying. With `wait_for_tools`, a board that has no CUDA or
        TensorRT is synced as soon as it has them. `run` gives the builds a run of your own, with its title.
        """
        from jetfleet.api.records.lists import SyncResult
        from jetfleet.fleet.builds.lifecycle import Until
        from jetfleet.fleet.sync.run import Sync, new_sync_run

        lab, options = self.core, self._sync_options(models, native, take_over, show_key_to)
        chosen = self._boards_to_contact(boards)
        self._allow_key_viewers(chosen, options.key_viewers)
        self._front_end.before_sync(lab, chosen, options)
        run = run or new_sync_run(chosen, len(self.store.boards.all()), options.model_names, wait_for_tools)
        with self._front_end.showing_sync(lab):
            outcome = Sync(lab, chosen, options, run).run(
                Until.SUBMITTED if detach else Until.ENDED, wait_for_tools
            )
        return SyncResult(outcome)

    def preview_sync(
        self,
        boards: Boards | None = None,
        *,
        models: Iterable[str] | None = None,
        native: bool = False,
        take_over: bool = False,
        show_key_to: Iterable[str] = (),
    ) -> SyncPreview:
        """Asks the boards, and returns what `sync` would do. It changes nothing."""
        from jetfleet.api.records.lists import SyncPreview
        from jetfleet.fleet.sync.preview import preview_sync

        options = self._sync_options(models, native, take_over, show_key_to)
        return SyncPreview(preview_sync(self.core, self._boards_to_contact(boards), options))

    def kept_engines(self, model: OneModel, boards: Boards) -> KeptEngines:
        """Returns the earlier engines that `rollback` can go back to, newest first."""
        from jetfleet.api.records.lists import KeptEngines
        from jetfleet.fleet.builds.rollback import kept_engines
        from jetfleet.fleet.parallel import partition_results

        lab, version = self.core, self._model(model)
        kept, errors = partition_results(
            self._boards_to_contact(boards), lambda board: kept_engines(lab, version, board)
        )
        return KeptEngines(kept, [error for _, error in errors])

    def rollback(
        self, model: OneModel, boards: Boards, *, to: str | None = None, take_over: bool = False
    ) -> RollbackResult:
        """Tests and reinstalls an earlier engine. `to` is the start of its hash. Default: the last one."""
        from jetfleet.api.records.lists import RollbackResult
        from jetfleet.builders.build_record import Run
        from jetfleet.fleet.builds.lifecycle import Until
        from jetfleet.fleet.parallel import partition_results
        from jetfleet.messages.runs import rollback_title

        version = self._model(model)
        run = Run(rollback_title([version.name]))
        chosen = self._boards_to_contact(boards)
        self._before_stop_and_start(chosen)
        queued, refused = partition_results(
            chosen, lambda board: self.queue_rollback(version, board, to=to, take_over=take_over, run=run)
        )
        ended = self._advance([self._build(build) for _, build in queued], Until.ENDED)
        return RollbackResult(ended, version, refused)

    def queue_rollback(
        self,
        model: OneModel,
        board: OneBoard,
        *,
        to: str | None = None,
        take_over: bool = False,
        run: Run | None = None,
    ) -> BuildInfo:
        """Queues a rollback on one board. `wait`, or an open window, then runs it.

        Rollbacks that are given the same `run` are listed together.
        """
        from jetfleet.api.records.builds import BuildInfo
        from jetfleet.fleet.builds.rollback import record_rollback

        return BuildInfo.of(
            record_rollback(self.core, self._model(model), self._board(board), to or "", take_over, run)
        )

    def _sync_options(
        self, models: Iterable[str] | None, native: bool, take_over: bool, show_key_to: Iterable[str]
    ) -> SyncOptions:
        from jetfleet.planning.plan import SyncOptions

        names = None if models is None else [self._model(name).name for name in as_list(models)]
        return SyncOptions(
            native=native, take_over=take_over, model_names=names, key_viewers=as_list(show_key_to)
        )
