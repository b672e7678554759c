"""Runs a sync: scans the boards, makes a plan and starts its builds. It plans again whenever a build ends.

A sync stores no progress of its own. Each build that it starts is in the store, so the next sync can continue
with it.
"""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any

from jetfleet.app_log import log, log_ignored
from jetfleet.boards.board import Board
from jetfleet.builders.build_record import Build, Request, Run
from jetfleet.diagnosis.recurrence import Recurrence
from jetfleet.errors import BoardError, InputError, JetfleetError, describe
from jetfleet.fleet.builds.lifecycle import OFFLINE_TIMEOUT_S, Until, advance
from jetfleet.fleet.builds.rejections import share_rejections
from jetfleet.fleet.builds.restart_app import has_health_command
from jetfleet.fleet.events import Event, Following, Notice, Planned, RunCancelled, Syncing
from jetfleet.fleet.files.engine_cache import fetch
from jetfleet.fleet.files.repair import REPLACE_DAMAGED_FILE
from jetfleet.fleet.lab import Lab
from jetfleet.fleet.parallel import for_each, in_background
from jetfleet.fleet.sync.liveness import LivenessCheck
from jetfleet.fleet.sync.prepare_boards import BoardPreparation
from jetfleet.fleet.sync.preview import boards_to_contact
from jetfleet.fleet.sync.restarts import Restarts
from jetfleet.messages.runs import sync_title
from jetfleet.planning.engine_status import Action, Cell, PlanStep
from jetfleet.planning.lab_state import LabState
from jetfleet.planning.plan import Plan, SyncAttempts, SyncOptions, make_plan
from jetfleet.planning.setup import Setup, setup_of

# Each queued job needs a thread here, and a process on the board that takes memory from the build.
MOST_JOBS_ON_A_BOARD = 8


@dataclass(frozen=True)
class SyncOutcome:
    builds: list[Build]
    # The assigned engines that are neither ready nor under way.
    unmet: list[Cell]
    # The engines that wait for a copy from a twin. The copy needs this desktop to be running.
    waiting: list[Cell]
    problems: list[str]
    # The current state of every cell that the sync covers.
    cells: list[Cell]
    # The builds whose engine path had no file, so that no running application has an older engine.
    first_install_ids: Collection[str] = ()
    is_cancelled: bool = False

    @property
    def is_complete(self) -> bool:
        return not (self.unmet or self.problems or any(build.is_undone for build in self.builds))


@dataclass
class _Worker:
    """A background task of the sync. It returns a result, and never changes the sync's state."""

    # The board that the task needs.
    board_id: str
    future: Future[Any]
    # Called with the task's result, on the thread that runs the sync.
    on_done: Callable[[Any], None]
    is_collected: bool = False


def new_sync_run(
    boards: Sequence[Board], lab_size: int, model_names: Collection[str] | None, is_after_reflash: bool
) -> Run:
    """Returns the run for a sync of these boards, in a lab that has `lab_size` boards."""
    names = [board.name for board in boards]
    return Run(sync_title(names, len(boards) >= lab_size > 1, model_names, is_after_reflash))


class Sync:
    """One run of sync. Only the thread that calls `run` changes its state."""

    def __init__(
        self, lab: Lab, boards: Sequence[Board], options: SyncOptions, run: Run | None = None
    ) -> None:
        self._lab = lab
        self._run = run or new_sync_run(boards, len(lab.store.boards.all()), options.model_names, False)
        # It is done once the run is cancelled. A future, because the sync waits for it among its workers.
        self._cancelled: Future[None] = Future()
        self._boards = boards_to_contact(lab, boards)
        self._options = replace(options, board_ids={board.id for board in self._boards})
        self._tried = SyncAttempts()
        self._preparation = BoardPreparation(lab, options.take_over, self._run.id)
        self._liveness = LivenessCheck(lab, self._preparation.prepare)
        # The key is a build id, the hash of an engine that is being downloaded, or "restart BOARD_ID".
        self._workers: dict[str, _Worker] = {}
        self._checked_hashes: set[str] = set()
        self._started_ids: set[str] = set()
        self._first_install_ids: set[str] = set()
        self._announced: frozenset[tuple[str, str]] | None = None
        self._retried_after_damage: set[tuple[str | None, str]] = set()
        self._restarts = Restarts(lab)

    def run(self, until: Until = Until.ENDED, waits_for_tools: bool = False) -> SyncOutcome:
        """Runs the sync. With `waits_for_tools`, it waits until a board without CUDA or TensorRT has them."""
        subscription = self._lab.events.subscribe(self._on_event)
        self._lab.publish(Syncing(self._run, self._options))
        try:
            problems = self._liveness.start(self._boards)
            while not self._lab.closing.is_set():
                self._collect_finished()
                was_cancelled = self._cancelled.done()
                was_compiling = {each.id for each in self._boards if self._preparation.is_compiling(each.id)}
                plan = self._plan_and_start(until)
                # This includes a worker that ended during the planning, so that the loop plans again.
                if under_way := self._under_way(was_compiling):
                    next_check = self._liveness.next_change(
                        {each.board_id for each in self._workers.values()}
                    )
                    wakers = [next_check] if was_cancelled else [next_check, self._cancelled]
                    wait([*under_way, *wakers], return_when=FIRST_COMPLETED)
                elif self._cancelled.done() or not (
                    self._liveness.reconnect_offline_boards()
                    or (waits_for_tools and self._preparation.await_tools(plan))
                ):
                    break
        finally:
            self._liveness.stop()
            subscription.cancel()
            self._lab.publish(Syncing(self._run, None))
        return self._outcome(until, problems)

    def _on_event(self, event: Event) -> None:
        if isinstance(event, RunCancelled) and event.run_id == self._run.id:
            self._cancel()

    def _cancel(self) -> None:
        # Both callers hold the planning lock.
        if not self._cancelled.done():
            self._cancelled.set_result(None)

    def _is_cancelled(self, state: LabState) -> bool:
        if any(build.request.stops_run and build.run == self._run for build in state.builds):
            self._cancel()
        return self._cancelled.done()

    def _announce(self, plan: Plan) -> None:
        cells = frozenset((cell.board.id, cell.model.name) for cell in plan.cells if cell.step)
        if self._boards and cells != self._announced:
            self._announced = cells
            self._lab.publish(Planned(self._run.id, cells))

    def _plan_and_start(self, until: Until) -> Plan:
        """Makes a plan, and starts a worker for each of its steps that has none."""
        plan, new_builds = self._plan_and_record_builds(until)
        self._announce(plan)
        self._started_ids.update(build.id for build in new_builds)
        steps = [cell.step for cell in plan.cells if cell.step]
        for step in steps:
            if not step.build and step.action is Action.FETCH:
                self._fetch(step)
        for build in [*new_builds, *(step.build for step in steps if step.build)]:
            self._start_following(build, until, counts_as_tried=True)
        self._follow_outdated_builds(plan, until)
        self._restart_applications(plan)
        log.debug(
            "Sync: %s, %d blocked", {action.name: n for action, n in plan.actions.items()}, plan.blocked
        )
        return plan

    def _plan_and_record_builds(self, until: Until) -> tuple[Plan, list[Build]]:
        store = self._lab.store
        # An engine's key includes the plugin library, so a board that is compiling one builds nothing yet.
        ready_ids = {board.id for board in self._boards if not self._preparation.is_compiling(board.id)}
        options = replace(self._options, board_ids=ready_ids)
        with store.lock("planning"):
            if self._is_cancelled(state := store.state()):
                return Plan(), []
            plan = make_plan(state, options, self._tried_so_far())
            while not self._are_cached_engines_intact(plan.doing(Action.COPY)):
                plan = make_plan(store.state(), options, self._tried_so_far())
            # Copies come first, because they take seconds and a board runs its jobs in order.
            cells = [*plan.doing(Action.CHECK, Action.COPY), *plan.doing(Action.BUILD)]
            if until is not Until.SUBMITTED:
                cells = _within_job_limit(cells, plan)
            return plan, [*map(self._record_build, cells)]

    def _record_build(self, cell: Cell) -> Build:
        build = self._lab.store.builds.open(cell.board, cell.model, self._request(cell))
        if cell.engine and cell.engine.sha256 is None:
            self._first_install_ids.add(build.id)
        return build

    def _follow_outdated_builds(self, plan: Plan, until: Until) -> None:
        """Follows active builds of earlier versions too, so that they do not install an engine later."""
        places = {(cell.board.id, cell.model.name, cell.path) for cell in plan.cells}
        for build in self._lab.store.builds.active():
            if (build.board_id, build.model, build.request.destination) in places:
                self._start_following(build, until, counts_as_tried=not build.cancel_requested)

    def _restart_applications(self, plan: Plan) -> None:
        busy_ids = {worker.board_id for worker in self._workers.values() if not worker.is_collected}
        for board in plan.restarts:
            if board.id not in busy_ids and self._restarts.claim(board):
                restart = in_background(self._restarts.restart, board)
                self._workers[f"restart {board.id}"] = _Worker(board.id, restart, lambda _: None)

    def _tried_so_far(self) -> SyncAttempts:
        return replace(self._tried, absent_ids=self._liveness.absent_ids)

    def _start_following(self, build: Build, until: Until, counts_as_tried: bool) -> None:
        if (
            build.board_id
            and build.id not in self._workers
            and build.board_id not in self._liveness.absent_ids
        ):
            if counts_as_tried:
                self._tried.build_ids.add(build.id)
            self._lab.publish(Following(build.id))
            self._workers[build.id] = _Worker(
                build.board_id,
                in_background(self._follow, build, until),
                partial(self._after_following, build),
            )

    def _request(self, cell: Cell) -> Request:
        source = cell.step.source if cell.step else None
        is_recheck = bool(source and cell.engine and source.kept_path == cell.engine.target)
        options = self._options
        return Request(
            cell.path,
            options.take_over,
            not options.native,
            source,
            bool(cell.hold),
            is_recheck=is_recheck,
            run=self._run,
        )

    def _are_cached_engines_intact(self, copies: Sequence[Cell]) -> bool:
        """Checks the engines to copy. The cache deletes a damaged one, so the next plan does not use it."""
        hashes = {cell.step.source.sha256 for cell in copies if cell.step and cell.step.source}
        self._checked_hashes.update(filter(self._lab.store.cache.check, hashes - self._checked_hashes))
        return hashes <= self._checked_hashes

    def _follow(self, build: Build, until: Until) -> Build | None:
        """Advances the build and returns it. Returns None if its board cannot be used."""
        try:
            is_from_earlier = until is Until.SUBMITTED and build.id not in self._started_ids
            if is_from_earlier and has_health_command(self._lab, build.board_id):
                # An earlier detached sync has left this build, whose engine may wait for a health check.
                advance(self._lab, build.id, Until.CAUGHT_UP, 0, may_restart=True)
            return advance(self._lab, build.id, until, OFFLINE_TIMEOUT_S)
        except (BoardError, InputError) as error:
            log_ignored(error, f"following build {build.short_id}")
            return None

    def _after_following(self, before: Build, after: Build | None) -> None:
        if after is None:
            self._liveness.mark_absent(before.board_id or "")
        build = after or before
        if build.id in self._started_ids:
            self._restarts.note(build)
        if self._may_retry(build):
            self._checked_hashes.clear()
            self._tried.build_ids.discard(build.id)

    def _may_retry(self, build: Build) -> bool:
        """Returns whether this sync may start another build in place of one that has ended.

        It may replace an earlier sync's build that passed, was interrupted or had a temporary failure. It
        repeats its own build only once, and only after a damaged file.
        """
        if build.id not in self._started_ids:
            is_temporary_failure = (
                build.state == "failed" and not build.is_undone and build.recurs == Recurrence.NEVER
            )
            return is_temporary_failure or build.state in ("ready", "interrupted")
        cell = (build.board_id, build.model)
        if REPLACE_DAMAGED_FILE not in build.remedies or cell in self._retried_after_damage:
            return False
        self._retried_after_damage.add(cell)
        return True

    def _fetch(self, step: PlanStep) -> None:
        """Starts downloading an engine from a twin into the cache, unless that is already under way."""
        twin, source, path = step.twin, step.source, step.twin_path
        assert twin and source and path

        def download() -> bool:
            try:
                fetch(self._lab, twin.id, path, step.cache_key, source)
            except (JetfleetError, OSError) as error:
                self._lab.publish(
                    Notice(f"An engine could not be fetched from {twin.name}. {describe(error)}")
                )
                return False
            return True

        def on_done(has_succeeded: bool) -> None:
            if not has_succeeded:
                self._tried.failed_fetches.add((twin.id, source.sha256))

        earlier = self._workers.get(source.sha256)
        if earlier is None or earlier.is_collected:
            self._workers[source.sha256] = _Worker(twin.id, in_background(download), on_done)

    def _collect_finished(self) -> None:
        """Takes the results of the workers that have ended, and raises the error of one that failed."""
        for worker in self._workers.values():
            if worker.future.done() and not worker.is_collected:
                worker.is_collected = True
                worker.on_done(worker.future.result())
        for compilation in [*self._preparation.compiling.values()]:
            if compilation.done():
                compilation.result()

    def _under_way(self, compiling_ids: set[str]) -> list[Future[Any]]:
        """Returns the work to wait for. It excludes the work on absent boards."""
        work = [(each.board_id, each.future) for each in self._workers.values() if not each.is_collected]
        work += [(board_id, self._preparation.compiling[board_id]) for board_id in compiling_ids]
        if self._cancelled.done():
            # Its own builds are stopping. It does not wait for another run's build, or for a compilation.
            own = [each for key, each in self._workers.items() if key in self._started_ids]
            work = [(each.board_id, each.future) for each in own if not each.is_collected]
        return [future for board_id, future in work if board_id not in self._liveness.absent_ids]

    def _share_rejections(self) -> None:
        if self._lab.store.rejections.all():
            connected = [board.id for board in self._boards if self._lab.is_connected(board.id)]
            for_each(connected, partial(share_rejections, self._lab))

    def _outcome(self, until: Until, problems: list[str]) -> SyncOutcome:
        self._share_rejections()
        state = self._lab.store.state()
        cells = make_plan(state, self._options, self._tried_so_far()).cells
        ids = {*self._workers, *self._preparation.caught_up_ids}
        leaves_builds_running = until is Until.SUBMITTED
        covered = [*filter(self._options.covers_board, state.boards)]
        unreached = [
            board.problem for board in covered if board.problem and setup_of(board, state.setups) != Setup()
        ]
        return SyncOutcome(
            builds=[build for build in reversed(state.builds) if build.id in ids],
            unmet=[
                cell
                for cell in cells
                if cell.obstacle
                or (cell.step and not (leaves_builds_running and cell.board.state == "online"))
            ],
            cells=cells,
            first_install_ids=self._first_install_ids,
            is_cancelled=self._cancelled.done(),
            waiting=[cell for cell in cells if cell.step and cell.step.action is Action.WAIT],
            problems=[
                *unreached,
                *problems,
                *chain(*self._preparation.problems.values()),
                *self._restarts.problems(covered, state.setups),
            ],
        )


def _within_job_limit(starting: Sequence[Cell], plan: Plan) -> list[Cell]:
    """Returns the cells that can start without exceeding a board's job limit.

    A later plan starts the rest.
    """
    jobs, chosen = Counter(cell.board.id for cell in plan.doing(Action.FOLLOW)), []
    for cell in starting:
        jobs[cell.board.id] += 1
        if jobs[cell.board.id] <= MOST_JOBS_ON_A_BOARD:
            chosen.append(cell)
    return chosen
