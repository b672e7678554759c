"""Finds the fixes that jetfleet can apply to failed builds: changes to boards or to a model, or a retry."""

from collections.abc import Iterator, Sequence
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
from jetfleet.planning.build_history import BuildHistory
from jetfleet.planning.lab_state import LabState, options_subject
from jetfleet.planning.setup import setup_of
from jetfleet.planning.version_choice import Choice, VersionChoices
from jetfleet.text import listed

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
            if not (build.is_active or build.state == "ready" or build.is_undone)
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
        choice, is_rollback = self._choice_for(first), first.request.is_rollback
        model = choice.model
        if is_rollback and self.state.edit_times.get(options_subject(first.model), 0) > first.created_at:
            return []
        is_outdated = not is_rollback and any(map(self._is_outdated, builds))
        # A new version would follow the rejected one, and not the one that stands in for it.
        found = [*self._changes(names, builds, not (is_outdated or is_rollback or choice.skipped))]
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
        return is_lasting and not (self._is_outdated(build) or self._has_changed_since(build))

    def _is_outdated(self, build: Build) -> bool:
        model = self._choice_for(build).model
        return (build.model_version, build.request.options) != (model.number, model.own_options)

    def _choice_for(self, build: Build) -> Choice:
        """Returns the version that a sync would give the build's board now."""
        board = self._board_of(build)
        engine = board.status.engines.get(build.request.destination or "")
        return self._choices.choose(self._models[build.model], board, engine, None)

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
        model, setups = self._choice_for(builds[0]).model, self.state.setups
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
        model, boards = self._choice_for(builds[0]).model, self._boards_of(builds)
        # The board's last assignment with options has the highest priority.
        own = {each.target for each in self.state.assignments if each.model == model.name and each.options}
        targets = {
            next((each for each in reversed(board.targets) if each in own), board.id) for board in boards
        }
        has_own_options = any(build.request.options for build in builds)
        if not has_own_options:
            targets = set(model.canary_targets)
        retried_ids = {build.board_id for build in builds if not build.trial}
        others = [
            board
            for board in self.state.boards
            if model.name in self._paths[board.id]
            and board.id not in retried_ids
            and (not targets or targets.intersection(board.targets))
        ]
        fix = Fix(
            name,
            action,
            f"Makes a new version of {model.name}.",
            boards,
            options=options,
            other_boards=others,
        )
        if not has_own_options:
            return fix
        places = sorted(each if each.startswith("@") else self._boards[each].name for each in targets)
        return replace(
            fix, effect=f"Changes the options of {model.name} on {listed(places)}.", assignment_places=places
        )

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
    def _choices(self) -> VersionChoices:
        return VersionChoices(self.state, BuildHistory(self.state.builds if self.state.rejections else []))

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


def remedies_for(build: Build, state: LabState) -> list[Fix]:
    """Returns the fixes that change something, for a build that has just ended."""
    return [fix for fix in FixFinder(state).fixes([build]) if fix.name != RETRY]


def _may_pass_unchanged(build: Build) -> bool:
    if build.state != "failed" or build.cause == APPLICATION_FAILED:
        return True
    return build.recurs != Recurrence.ALWAYS and build.cause not in _ALWAYS_RECURRING
