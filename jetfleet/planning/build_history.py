"""Uses earlier builds to predict how long a build takes, how much memory it needs, and whether it fails."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import takewhile

from jetfleet.boards.board import Board
from jetfleet.builders.build_record import Build, ExistingEngine
from jetfleet.builders.cache_keys import platform_of, recipe_of, without_power_mode
from jetfleet.diagnosis.recurrence import Recurrence
from jetfleet.diagnosis.verdict import RUN_STEP
from jetfleet.planning.setup import Setup

# Free memory varies by about this much on an idle board.
_NOTICEABLE_MB = 200


class BuildHistory:
    """Indexes the lab's builds for the planner. Every list of builds is sorted newest first."""

    def __init__(self, builds: Sequence[Build]) -> None:
        self.by_id = {build.id: build for build in builds}
        self._by_cell: dict[tuple[str | None, str], list[Build]] = defaultdict(list)
        self._by_engine: dict[str, list[Build]] = defaultdict(list)
        self._installs: dict[tuple[str | None, str], Build] = {}
        self._installs_of: dict[str, list[Build]] = defaultdict(list)
        # The newest entry for each module and model.
        self._load_test_s: dict[tuple[str | None, str], float] = {}
        self._native: dict[tuple[str | None, str], Build] = {}
        self._native_on_stack: dict[tuple[str | None, str, str | None], Build] = {}
        for build in builds:
            if build.has_passed:
                self._index_passed(build)
            if not build.trial:
                self._by_cell[build.board_id, build.model].append(build)
                if build.is_native:
                    self._by_engine[without_power_mode(build.key)].append(build)

    def on_board(self, board: Board, model: str) -> Sequence[Build]:
        """Returns the model's builds on this board, without trials."""
        return self._by_cell.get((board.id, model), ())

    def last_install(self, board: Board, model: str) -> Build | None:
        return self._installs.get((board.id, model))

    def installed_versions(self, model: str) -> set[int | None]:
        """Returns the numbers of the model's versions that some board has had."""
        return {build.engine_version for build in self._installs_of.get(model, ())}

    def was_healthy(self, model: str, key: str, companions_key: str) -> bool:
        """Returns whether an application has run with this engine and these companion files."""
        return any(
            (build.state, build.application, build.request.companions_key)
            == ("ready", "started", companions_key)
            and without_power_mode(build.engine_key) == without_power_mode(key)
            for build in self._installs_of.get(model, ())
        )

    def native_builds(self, key: str) -> list[Build]:
        """Returns the builds that built this engine instead of copying it, in any power mode."""
        return self._by_engine.get(without_power_mode(key), [])

    def build_seconds(self, board: Board, model: str) -> float | None:
        build = self._last_native(board, model)
        return build.duration_s if build else None

    def load_test_seconds(self, board: Board, model: str) -> float | None:
        return self._load_test_s.get((board.hardware.module, model))

    def memory_warning(self, board: Board, model: str, setup: Setup) -> str | None:
        """Returns a warning if the model's last build needed more RAM than the board has free."""
        earlier, free_mb = self._last_native(board, model), usable_ram_mb(board, setup)
        needed_mb = earlier.ram_needed_mb if earlier else None
        if not needed_mb or free_mb is None or needed_mb <= free_mb:
            return None
        warning = (
            f"The last build of {model} needed {needed_mb} MB of RAM at its peak, but {board.name} has only "
            f"{free_mb} MB free."
        )
        if processes := ", ".join(board.status.memory_holders):
            warning += f" These processes use the most memory: {processes}."
        return warning

    def recurring_failure(self, key: str, model_version: int, room_now_mb: int | None) -> Build | None:
        """Returns an earlier failure, on this board or on a twin, that another build would repeat."""
        since_success = takewhile(lambda build: not build.has_passed, self.native_builds(key))
        # A version with the same key may have different samples, or may turn the comparison off.
        failures = (
            build
            for build in since_success
            if build.state == "failed"
            and (build.cause != "wrong-outputs" or build.model_version == model_version)
        )
        # A failure that may or may not recur counts only when its cause has been seen twice.
        seen_once: dict[str | None, Build] = {}
        for build in failures:
            has_more_room = (room_now_mb or 0) > (build.room_mb or 0) + _NOTICEABLE_MB
            if build.recurs == Recurrence.ALWAYS:
                return build
            if build.recurs == Recurrence.MAYBE and not (build.cause == "out-of-memory" and has_more_room):
                if build.cause in seen_once:
                    return seen_once[build.cause]
                seen_once[build.cause] = build
        return None

    def _last_native(self, board: Board, model: str) -> Build | None:
        kind = board.hardware.module, model
        return self._native_on_stack.get((*kind, board.stack_id)) or self._native.get(kind)

    def _index_passed(self, passed: Build) -> None:
        kind = passed.module, passed.model
        if not passed.trial:
            self._installs.setdefault((passed.board_id, passed.model), passed)
            self._installs_of[passed.model].append(passed)
        if passed.is_native:
            self._native.setdefault(kind, passed)
            self._native_on_stack.setdefault((*kind, passed.stack_id), passed)
        for attempt in passed.attempts:
            if attempt["step"] == RUN_STEP:
                self._load_test_s.setdefault(kind, attempt["seconds"])


def cached_earlier_engine(
    cache: Mapping[str, ExistingEngine], install: Build, key: str
) -> ExistingEngine | None:
    """Returns the cached engine of `install`, if its version is not that of `key` and it still runs there."""
    earlier = install.engine_key
    if not earlier or recipe_of(earlier) == recipe_of(key) or platform_of(earlier) != platform_of(key):
        return None
    return replace(cache[earlier], model_version=install.engine_version) if earlier in cache else None


def usable_ram_mb(board: Board, setup: Setup) -> int | None:
    """Returns the RAM that a build on this board can use."""
    # How much RAM an application frees is unknown until it is stopped, so all the RAM counts as usable.
    return board.hardware.ram_mb if setup.stop_start_hooks() else board.status.ram_available_mb


def room_mb(board: Board, setup: Setup) -> int:
    """Returns the usable RAM plus the swap."""
    return (usable_ram_mb(board, setup) or 0) + (board.hardware.swap_mb or 0)
