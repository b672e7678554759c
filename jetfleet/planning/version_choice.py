"""Decides which version of a model a board gets, and with which options.

A board gets the canary if that is meant for it, and else the current version. It gets neither if they are
rejected. It then keeps what it has, or gets the last good version if it has nothing.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from jetfleet.boards.board import Board
from jetfleet.boards.status import EngineFile
from jetfleet.builders.build_record import Build
from jetfleet.builders.cache_keys import companions_key, environment_key, recipe, recipe_of, version_key
from jetfleet.builders.rejection import Rejection
from jetfleet.errors import InputError
from jetfleet.models.assigned import with_options
from jetfleet.models.version import ModelVersion, digest
from jetfleet.planning.assignments import Assignment, assigned_options, is_canary_on
from jetfleet.planning.build_history import BuildHistory
from jetfleet.planning.installed import has_contents
from jetfleet.planning.lab_state import LabState


@dataclass(frozen=True)
class Choice:
    """A version with the options of one board."""

    model: ModelVersion
    # The first part of its engine's key.
    recipe: str
    # Why the options do not fit the version. `model` then has its default options.
    problem: str | None = None
    # The version that the board would get if that were not rejected.
    skipped: ModelVersion | None = None
    # The rejection of `skipped`. Without one, that of `model`, which the board had before it was rejected.
    rejection: Rejection | None = None
    # The board is to keep an engine of no known version: a hand-made one, or one from another data folder.
    keeps_unknown_engine: bool = False

    @property
    def is_refused(self) -> bool:
        """Whether the version is rejected, and there is nothing to have instead."""
        return self.skipped is self.model and not self.keeps_unknown_engine

    def is_made_into(self, engine: EngineFile) -> bool:
        """Returns whether the board's record has this version's engine and companion files."""
        return has_contents(engine, self.recipe, companions_key(self.model))


class VersionChoices:
    """Makes the choices for one state of the lab. Boards with the same options share one result."""

    def __init__(self, state: LabState, history: BuildHistory) -> None:
        self._state, self._history = state, history
        self._canaries = {each.name: each for each in state.canaries}
        self._rejections: dict[str, list[Rejection]] = defaultdict(list)
        for rejection in state.rejections:
            self._rejections[rejection.model].append(rejection)
        self._with_options: dict[str, dict[str, Assignment]] = defaultdict(dict)
        for each in (each for each in state.assignments if each.options):
            self._with_options[each.model][each.target] = each
        self._environments: dict[str, str] = {}
        self._fitted: dict[tuple[str, int, str], Choice] = {}

    def environment_of(self, board: Board) -> str:
        """Returns the part of an engine key that comes from the board."""
        if board.id not in self._environments:
            self._environments[board.id] = environment_key(board.host)
        return self._environments[board.id]

    def is_same_everywhere(self, name: str) -> bool:
        return not (name in self._canaries or self._rejections.get(name) or self._with_options.get(name))

    def fit(self, version: ModelVersion, options: Mapping[str, Any]) -> Choice:
        case = version.name, version.number, repr(options)
        if case not in self._fitted:
            try:
                model = with_options(version, options)
                self._fitted[case] = Choice(model, recipe(model.resolve()))
            except InputError as error:
                # No engine has this recipe, so the cell never counts as ready.
                self._fitted[case] = Choice(version, digest(case)[:20], str(error))
        return self._fitted[case]

    def options_on(self, name: str, board: Board) -> dict[str, Any]:
        by_target = self._with_options.get(name, {})
        return (
            assigned_options(name, board, filter(None, map(by_target.get, board.targets)))
            if by_target
            else {}
        )

    def wanted(self, current: ModelVersion, board: Board) -> list[Choice]:
        """Returns what the board should get if nothing is rejected, and then its second choice if any."""
        canary, options = self._canaries.get(current.name), self.options_on(current.name, board)
        versions = [canary, current] if canary and is_canary_on(canary, board) else [current]
        return [self.fit(version, options) for version in versions]

    def rejection_of(self, choice: Choice, board: Board) -> Rejection | None:
        if not (rejections := self._rejections.get(choice.model.name)):
            return None
        key = f"{choice.recipe}-{self.environment_of(board)}"
        applying = [each for each in rejections if each.applies_to(choice.model, board, key)]
        return min(applying, key=lambda each: not each.is_from(board), default=None)

    def as_installed(self, install: Build | None) -> Choice | None:
        """Returns the version that a build installed, with the options that it had then."""
        for version in self._state.versions.get(install.model, ()) if install else ():
            if install and version.number == install.engine_version:
                choice = self.fit(version, install.request.options)
                # A model that was removed and added again reuses its version numbers.
                return choice if choice.recipe == recipe_of(install.engine_key or "") else None
        return None

    def version_of(self, engine: EngineFile, name: str, board: Board) -> Choice | None:
        """Returns the version of an engine that this lab installed, if this data folder knows it."""
        options = self.options_on(name, board)
        choices = (self.fit(version, options) for version in reversed(self._state.versions.get(name, ())))
        return self.as_installed(self._history.by_id.get(engine.job or "")) or next(
            (choice for choice in choices if choice.is_made_into(engine)), None
        )

    def choose(
        self, current: ModelVersion, board: Board, engine: EngineFile | None, install: Build | None
    ) -> Choice:
        """`engine` is the file at the engine path, and `install` is the last install there."""
        wanted, working = self.wanted(current, board), self._if_working(engine, board)
        if working and self._is_unknown_canary(working, wanted[0]):
            return replace(wanted[0], keeps_unknown_engine=True)
        first = self.rejection_of(wanted[0], board)
        if not first:
            return wanted[0]
        if working and wanted[0].is_made_into(working):
            return replace(wanted[0], rejection=first)
        if len(wanted) > 1 and not self.rejection_of(wanted[1], board):
            instead = wanted[1]
        else:
            instead = self._last_good(wanted[0], board, working, install)
        if first.recipe != wanted[0].recipe and instead.model is not wanted[0].model:
            # These options are not those that the version was rejected with, so they apply to its stand-in.
            refitted = self.fit(instead.model.stored, self.options_on(current.name, board))
            is_usable = not (
                refitted.problem or refitted.model.timing_only or self.rejection_of(refitted, board)
            )
            instead = refitted if is_usable else instead
        return replace(instead, skipped=wanted[0].model, rejection=first)

    def _if_working(self, engine: EngineFile | None, board: Board) -> EngineFile | None:
        """Returns the engine if this lab has installed it on this board, for the stack that it has now."""
        if not (engine and engine.sha256 and engine.job and engine.lab == self._state.lab_id):
            return None
        platform = self.environment_of(board).partition("-")[0]
        is_for_stack = engine.key is None or f"-{platform}-" in engine.key
        return engine if is_for_stack and engine.serial == board.hardware.serial else None

    def _is_unknown_canary(self, engine: EngineFile, wanted: Choice) -> bool:
        """Returns whether another data folder is trying out a successor of the wanted version here."""
        if engine.canary_of is None or engine.job in self._history.by_id:
            return False
        return engine.canary_of == content_key(wanted.model) and not wanted.is_made_into(engine)

    def _last_good(
        self, wanted: Choice, board: Board, working: EngineFile | None, install: Build | None
    ) -> Choice:
        name = wanted.model.name
        if working:
            return self.version_of(working, name, board) or replace(wanted, keeps_unknown_engine=True)
        installed = self.as_installed(install)
        if install and install.request.is_rollback and not installed:
            return replace(wanted, keeps_unknown_engine=True)
        options, versions = self.options_on(name, board), self._state.versions.get(name, [])
        earlier = versions_before(wanted.model, versions, self._history.installed_versions(name))
        choices = [*filter(None, [installed]), *(self.fit(version, options) for version in earlier)]
        return next(
            (each for each in choices if not (each.problem or self.rejection_of(each, board))), wanted
        )


def content_key(version: ModelVersion) -> str:
    """Returns a key that two data folders share if they have the same version."""
    return f"{version_key(version)}{companions_key(version)}"


def versions_before(
    version: ModelVersion, versions: Sequence[ModelVersion], installed: Iterable[int | None]
) -> list[ModelVersion]:
    """Returns the versions that can stand in for a rejected one. Those that a board has run come first."""
    numbers = set(installed)
    earlier = [each for each in versions if each.number < version.number and not each.canary_targets]
    return sorted(earlier, key=lambda each: (each.number not in numbers, -each.number))


def stand_in(
    rejected: ModelVersion,
    versions: Sequence[ModelVersion],
    builds: Iterable[Build],
    rejections: Sequence[Rejection],
) -> ModelVersion | None:
    """Returns the version that is in effect instead of a rejected one. `builds` are those of its model."""
    installed = (build.engine_version for build in builds if build.has_passed and not build.trial)
    earlier = versions_before(rejected, versions, installed)
    return next((each for each in earlier if not rejected_everywhere(each, rejections)), None)


def rejected_everywhere(version: ModelVersion, rejections: Iterable[Rejection]) -> Rejection | None:
    """Returns the rejection that keeps the version off every further board, if there is one."""
    of_model = (each for each in rejections if each.model == version.name and each.platform is None)
    return next((each for each in of_model if each.is_of(version)), None)
