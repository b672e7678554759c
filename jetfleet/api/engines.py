"""Checking, syncing and downloading the assigned engines."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from jetfleet.api.rollbacks import RollbackMethods
from jetfleet.api.session import Boards, FilePath, OneBoard, OneModel, as_list, local_path

if TYPE_CHECKING:
    from jetfleet.api.records.lists import EngineStatus, SyncPreview, SyncResult
    from jetfleet.builders.build_record import Run
    from jetfleet.fleet.files.pull import Pulled
    from jetfleet.planning.plan import SyncOptions


class EngineMethods(RollbackMethods):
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

    def pull(self, model: OneModel, board: OneBoard, file: FilePath, *, overwrite: bool = False) -> Pulled:
        """Downloads the engine that is installed on a board. Replacing another file requires `overwrite`."""
        from jetfleet.fleet.files.pull import pull_engine

        current = self.store.models.named(self._model(model).name)
        [chosen] = self._boards_to_contact(self._board(board))
        return pull_engine(self.core, current, chosen, local_path(file), overwrite)

    def _sync_options(
        self, models: Iterable[str] | None, native: bool, take_over: bool, show_key_to: Iterable[str]
    ) -> SyncOptions:
        from jetfleet.planning.plan import SyncOptions

        names = None if models is None else [self._model(name).name for name in as_list(models)]
        return SyncOptions(
            native=native, take_over=take_over, model_names=names, key_viewers=as_list(show_key_to)
        )
