"""Finds the fixes that jetfleet can apply to failed builds: changes to boards or to a model, or a retry."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from jetfleet.boards.board import Board
from jetfleet.builders.build_record import APPLICATION_FAILED, Build
from jetfleet.builders.cache_keys import environment_key, platform_of
from jetfleet.diagnosis.recurrence import Recurrence
from jetfleet.errors import InputError
from jetfleet.models.network import DLR
from jetfleet.models.option_rules import fitted_options
from jetfleet.models.version import ModelVersion, Role
from jetfleet.planning.application import is_down
from jetfleet.planning.assignments import paths_by_board
from jetfleet.planning.board_fixes import PLUGIN_LIBRARY, SWAP, Fix, board_fix
from jetfleet.planning.lab_state import LabState
from jetfleet.planning.setup import Setup, setup_of

RETRY = "retry"
_OPTION_FIXES: dict[str, tuple[str, dict[str, Any]]] = {
    "allow-fallback": ("Allow GPU fallback", {"gpu_fallback": True}),
    "use-gpu": ("Build for the GPU", {"dla_core": None}),
    **{f"use-{each}": (f"Build as {each.upper()}", {"precision": each}) for each in ("int8", "fp16", "fp32")},
}
# A build that is refused before it starts has no log, so no rule has named its fixes.
_FIXES_OF_REFUSALS = {"dla-unavailable": ["use-gpu"]}
# With these causes, the same model fails again on the same board, even if its build was only refused.
_ALWAYS_RECURRING = (
    *("unsupported-op", "unsupported-dtype", "unsupported-onnx-version", "shape-profile", "bad-option"),
    *("wrong-tensor-name", "int8-calibration", "dla-unavailable", "dla-unsupported-layer", "wrong-outputs"),
)
# With these, a retry is possible, but a change to the model is more likely to help.
_USUALLY_RECURRING = ("wrong-key", "model-corrupt", "tensorrt-bug", "out-of-memory", "wrong-binary-arch")
_SMALLEST_LARGER_WORKSPACE_MB = 256


class FixFinder:
    """Finds the fixes in one state of the lab."""

    def __init__(self, state: LabState) -> None:
        self.state = state
        self._boards = {board.id: board for board in state.boards}
        self._models = {model.name: model for model in state.models}

    def unresolved(self, builds: Sequence[Build]) -> list[Build]:
        """Returns those of the builds that gave no engine, and that nothing has taken the place of."""
        return [
            build
            for build in builds
            if not (build.is_active or build.state == "ready")
            and build.board_id in self._boards
            and build.model in self._models
            and build.created_at >= self._latest.get((build.board_id, build.model, build.trial), 0)
            and (not build.has_passed or is_down(self._board_of(build), self.state.setups))
        ]

    def fixes(self, builds: Sequence[Build]) -> list[Fix]:
        """Returns the fixes for builds of one model that failed with the same cause, the best first."""
        if not (builds := self.unresolved(builds)):
            return []
        first = builds[0]
        names = [*dict.fromkeys(name for build in builds for name in build.remedies)]
        names = names or _FIXES_OF_REFUSALS.get(first.cause or "", [])
        model = self._models[first.model]
        is_outdated = any(build.model_version != model.number for build in builds)
        if is_outdated and first.request.is_rollback:
            return []
        found = [
            *self._changes(names, builds, may_change_model=not (is_outdated or first.request.is_rollback))
        ]
        boards = self._boards_of(builds)
        if first.has_passed:
            effect = "Runs the application's stop and start commands again."
            found = [Fix(RETRY, "Restart the application", effect, boards)]
        elif is_outdated:
            effect = f"{model.name} has changed since this build."
            found.insert(0, Fix(RETRY, f"Retry with version {model.number}", effect, boards))
        elif any(map(self._has_changed_since, builds)):
            found.insert(0, Fix(RETRY, "Retry", "The board has changed since this build.", boards))
        elif any(map(_may_pass_unchanged, builds)):
            found.append(Fix(RETRY, "Retry", "Tries again, and changes nothing.", boards))
        return [replace(fix, builds=builds) for fix in found]

    def needs_another_model(self, build: Build) -> bool:
        """Returns whether a change to the model is more likely to help than a retry."""
        is_lasting = build.cause in _USUALLY_RECURRING or not _may_pass_unchanged(build)
        is_current = build.model_version == self._models[build.model].number
        return is_lasting and is_current and not self._has_changed_since(build)

    def is_assigned(self, build: Build) -> bool:
        """Returns whether a sync would repeat the build."""
        is_special = build.trial or build.request.is_rollback or build.request.take_over
        return not is_special and build.model in self._paths[self._board_of(build).id]

    def awaits_library(self, build: Build) -> bool:
        """Returns whether the set-up has the plugin library's sources, which the next sync compiles."""
        has_sources = setup_of(self._board_of(build), self.state.setups).oss_plugins
        return PLUGIN_LIBRARY in build.remedies and bool(has_sources)

    def _changes(
        self, names: Sequence[str], builds: Sequence[Build], may_change_model: bool
    ) -> Iterator[Fix]:
        model, setups = self._models[builds[0].model], self.state.setups
        if any(setup_of(board, setups).swap_mb for board in self._boards_of(builds)):
            # Swap has been tried, so the other fixes come first.
            names = sorted(names, key=SWAP.__eq__)
        for name in names:
            concerned = [build for build in builds if self._may_help(name, build)]
            if fix := board_fix(name, self._boards_of(concerned), setups):
                yield fix
            elif may_change_model and (change := self._option_change(name, model, builds)):
                yield self._model_fix(name, *change, builds)

    def _may_help(self, name: str, build: Build) -> bool:
        if name == SWAP:
            has_swap_file = setup_of(self._board_of(build), self.state.setups).swap_mb
            return not (has_swap_file and self._is_set_up_since(build))
        if name == PLUGIN_LIBRARY and build.cause == "plugin-wrong-arch":
            # The model's own library would stay as it is.
            return not self._models[build.model].file_as(Role.PLUGIN)
        return True

    def _option_change(
        self, name: str, model: ModelVersion, builds: Sequence[Build]
    ) -> tuple[str, dict[str, Any]] | None:
        change = self._larger_workspace(builds) if name == "more-workspace" else _OPTION_FIXES.get(name)
        if change is None or model.network.format == DLR:
            return None
        options = change[1]
        is_applied = all(getattr(model.options, option) == value for option, value in options.items())
        if is_applied or ("precision" in options and model.options.is_strongly_typed):
            return None
        try:
            fitted_options(model.network, model, options)
        except InputError:
            # The model's other options rule it out, as the DLA rules out FP32.
            return None
        return change

    def _larger_workspace(self, builds: Sequence[Build]) -> tuple[str, dict[str, Any]] | None:
        tried_mb = max((each["workspace_mb"] or 0 for build in builds for each in build.attempts), default=0)
        ram_mb = min(board.hardware.ram_mb or 0 for board in self._boards_of(builds))
        larger_mb = min(max(4 * tried_mb, _SMALLEST_LARGER_WORKSPACE_MB), ram_mb * 3 // 4)
        if larger_mb <= tried_mb or builds[0].figures.builder == "tvm":
            return None
        return f"Raise the workspace to {larger_mb} MB", {"workspace_mb": larger_mb}

    def _model_fix(self, name: str, action: str, options: dict[str, Any], builds: Sequence[Build]) -> Fix:
        model = self._models[builds[0].model]
        retried_ids = {build.board_id for build in builds if not build.trial}
        others = [
            board
            for board in self.state.boards
            if model.name in self._paths[board.id] and board.id not in retried_ids
        ]
        effect = f"Makes version {model.number + 1} of {model.name}."
        return Fix(name, action, effect, self._boards_of(builds), options=options, other_boards=others)

    def _has_changed_since(self, build: Build) -> bool:
        platform = platform_of(f"-{environment_key(self._board_of(build).host)}")
        return (
            self._is_set_up_since(build) or platform != platform_of(build.key) or self.awaits_library(build)
        )

    def _is_set_up_since(self, build: Build) -> bool:
        return self.state.edit_times.get(build.board_id or "", 0) > build.created_at

    def _board_of(self, build: Build) -> Board:
        return self._boards[build.board_id or ""]

    def _boards_of(self, builds: Sequence[Build]) -> list[Board]:
        return [*{build.board_id: self._board_of(build) for build in builds}.values()]

    @cached_property
    def _paths(self) -> dict[str, dict[str, str]]:
        return paths_by_board(self.state.boards, self.state.models, self.state.assignments)

    @cached_property
    def _latest(self) -> dict[tuple[str | None, str, bool], float]:
        """When the newest build and the newest trial of each model were started on each board."""
        return {
            (build.board_id, build.model, build.request.destination is None): build.created_at
            for build in reversed(self.state.builds)
            if build.state != "cancelled"
        }


def remedies_for(
    build: Build, boards: Sequence[Board], models: Sequence[ModelVersion], setups: Mapping[str, Setup]
) -> list[Fix]:
    """Returns the fixes that change something, for a build that has just ended."""
    finder = FixFinder(LabState(boards=[*boards], models=[*models], setups={**setups}))
    return [fix for fix in finder.fixes([build]) if fix.name != RETRY]


def _may_pass_unchanged(build: Build) -> bool:
    if build.state != "failed" or build.cause == APPLICATION_FAILED:
        return True
    return build.recurs != Recurrence.ALWAYS and build.cause not in _ALWAYS_RECURRING
