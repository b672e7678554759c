"""Lists what a board can be rolled back to, and where each of those engines comes from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from jetfleet.app_log import ignoring
from jetfleet.boards.board import Board
from jetfleet.boards.replies.engines import InspectedEngine, KeptEngine
from jetfleet.boards.status import read_engine
from jetfleet.builders.build_record import Build, ExistingEngine
from jetfleet.builders.cache_keys import companions_key, environment_key, recipe_of, without_power_mode
from jetfleet.errors import BoardError
from jetfleet.fleet.lab import Lab
from jetfleet.models.version import ModelVersion
from jetfleet.planning.assignments import destination
from jetfleet.planning.build_history import BuildHistory
from jetfleet.planning.version_choice import Choice, VersionChoices
from jetfleet.ssh.agent import protocol

# Each twin that is asked costs a login.
_MOST_TWINS_ASKED = 3


class Origin(StrEnum):
    """Where an earlier engine comes from. The values appear in JSON."""

    BOARD = "board"
    CACHE = "cache"
    TWIN = "twin"
    BUILD = "build"


@dataclass(frozen=True)
class EarlierEngine:
    """One choice for a rollback."""

    # None for an engine of no known version, such as a hand-made one.
    model: ModelVersion | None
    # None if the engine has to be built.
    source: ExistingEngine | None
    # Its place among the version numbers. A hand-made engine lies just below the version that replaced it.
    position: float
    # The versions that have this engine and these companion files.
    numbers: tuple[int, ...] = ()
    # Its last install on this board, or else on a twin. That has its precision, latency and date.
    install: Build | None = None
    was_on_board: bool = True
    is_rejected: bool = False
    twin: Board | None = None
    twin_path: str | None = None

    @property
    def origin(self) -> Origin:
        if self.source is None:
            return Origin.BUILD
        return Origin.TWIN if self.twin else Origin.BOARD if self.source.kept_path else Origin.CACHE


class WayBack:
    """What one board has of a model, and its choices for a rollback. Making one scans the board."""

    def __init__(self, lab: Lab, name: str, board: Board) -> None:
        store, link = lab.store, lab.link(board.id)
        known, current = link.scan().status.hashes, store.models.named(name)
        self._lab, self._versions = lab, store.models.versions(name)
        self._state = state = replace(store.state(), versions={name: self._versions})
        self._history = BuildHistory([build for build in state.builds if build.model == name])
        self._choices = VersionChoices(state, self._history)
        self.board = board = store.boards.get(board.id)
        self.path = destination(current, board, state.assignments)
        self._inspected = link.agent().call(protocol.InspectEngine(path=self.path, known=known))
        self._engine = engine = read_engine(self._inspected)
        self._installs = [build for build in self._history.on_board(board, name) if build.has_passed]
        self._wanted = self._choices.wanted(current, board)
        self._installed = self._choices.version_of(engine, name, board) if engine.job else None
        self.wanted = self._wanted[0].model
        self.installed = self._installed.model if self._installed else None
        is_rejected = self._choices.rejection_of(self._wanted[0], board) is not None
        self.is_held_back = is_rejected and not self._wanted[0].is_made_into(engine)
        of_versions = [self._earlier_engine(choice, numbers) for choice, numbers in self._earlier_versions()]
        # Newest first.
        self.choices = sorted([*of_versions, *self._unknown_engines()], key=lambda each: -each.position)

    @cached_property
    def position(self) -> float:
        """Every choice lies below this version number, apart from the same version with earlier options."""
        if self.installed:
            return self.installed.number
        for kept in self._inspected["kept"]:
            if self._engine.job and kept["sha256"] == self._engine.sha256:
                return self._position_of(kept)
        if self._engine.key:
            # Another data folder installed it, so none of the versions here is known to be earlier.
            return 0.75
        last = self._choices.as_installed(next(iter(self._installs), None))
        return min(self.wanted.number, last.model.number + 0.75) if last else self.wanted.number

    @property
    def default(self) -> EarlierEngine | None:
        """The last good engine that the board had, or else the last good version."""
        good = [each for each in self.choices if not each.is_rejected]
        was_current = (each for each in good if each.model and not each.model.canary_targets)
        return next((each for each in good if each.was_on_board), None) or next(was_current, None)

    def to_build(self, version: int | None) -> ModelVersion | None:
        """Returns the model if a rollback to this version, or the default one, has to build its engine."""
        of_version = (each for each in self.choices if version in each.numbers)
        chosen = self.default if version is None else next(of_version, None)
        return chosen.model if chosen and chosen.source is None else None

    def passed_over(self, earlier: EarlierEngine) -> list[ModelVersion]:
        """Returns the versions that the board must not get after this rollback, and could get now."""
        options = self._choices.options_on(self.wanted.name, self.board)
        later = [each for each in self._versions if earlier.position < each.number <= self.wanted.number]
        choices = [*filter(None, [self._installed]), *(self._choices.fit(each, options) for each in later)]
        choices += [each for each in self._wanted if each.model.number >= earlier.position]
        by_content = {_content(each): each for each in choices}
        if earlier.model:
            by_content.pop(_content(self._choices.fit(earlier.model, earlier.model.own_options)), None)
        rejections = ((each, self._choices.rejection_of(each, self.board)) for each in by_content.values())
        return [each.model for each, known in rejections if not (known and known.is_from(self.board))]

    def _earlier_versions(self) -> list[tuple[Choice, list[int]]]:
        """Returns each different engine of the earlier versions, with the numbers of those versions."""
        options = self._choices.options_on(self.wanted.name, self.board)
        ran = [*filter(None, map(self._choices.as_installed, self._installs))]
        numbers = {each.model.number for each in ran}
        others = [self._choices.fit(each, options) for each in self._versions if each.number not in numbers]
        found: dict[tuple[str, str], tuple[Choice, list[int]]] = {}
        for choice in sorted([*ran, *others], key=lambda each: -each.model.number):
            number = choice.model.number
            # The installed version counts with the options that it had before, unless those were rejected.
            had_other_options = number == self.position and self.installed and choice in ran
            is_earlier = number < self.position or (
                had_other_options and not self._choices.rejection_of(choice, self.board)
            )
            if is_earlier and not (choice.problem or choice.model.timing_only or self._is_in_place(choice)):
                found.setdefault(_content(choice), (choice, []))[1].append(number)
        return [*found.values()]

    def _is_in_place(self, choice: Choice) -> bool:
        return choice.is_made_into(self._engine) and self._fits(self._engine.key, choice)

    def _earlier_engine(self, choice: Choice, numbers: Sequence[int]) -> EarlierEngine:
        installs = [
            build
            for build in [*self._installs, *self._history.by_id.values()]
            if build.has_passed and not build.trial and self._fits(build.engine_key, choice)
        ]
        ran = map(self._choices.as_installed, self._installs)
        earlier = EarlierEngine(
            *(choice.model, None, choice.model.number, tuple(numbers), next(iter(installs), None)),
            was_on_board=any(each and _content(each) == _content(choice) for each in ran),
            is_rejected=self._choices.rejection_of(choice, self.board) is not None,
        )
        if source := self._on(self._inspected, choice) or self._cached(choice):
            return replace(earlier, source=source)
        for twin in self._twins_that_had(choice, installs):
            with ignoring(BoardError, doing=f"looking for an earlier engine on {twin.name}"):
                path = destination(choice.model, twin, self._state.assignments)
                request = protocol.InspectEngine(path=path, known=twin.status.hashes)
                source = self._on(self._lab.link(twin.id).agent().call(request), choice)
                if source and self._state.approved_code.allows_engine(choice.model, source.sha256):
                    copy = replace(source, kept_path=None, built_on=twin.name)
                    return replace(earlier, source=copy, twin=twin, twin_path=source.kept_path)
        return earlier

    def _fits(self, key: str | None, choice: Choice) -> bool:
        """Returns whether the engine with this key is the version's, and runs on the board's stack."""
        return without_power_mode(key) == without_power_mode(self._key(choice))

    def _key(self, choice: Choice) -> str:
        return f"{choice.recipe}-{environment_key(self.board.host)}"

    def _on(self, inspected: InspectedEngine, choice: Choice) -> ExistingEngine | None:
        """Returns the version's engine if a board has it, in place or kept."""
        engine, number = read_engine(inspected), choice.model.number
        if engine.sha256 and engine.lab == self._state.lab_id and self._fits(engine.key, choice):
            source = ExistingEngine(engine.sha256, engine.size, engine.key, None, number)
            return replace(source, kept_path=engine.target)
        kept = next((each for each in inspected["kept"] if self._fits(each["key"], choice)), None)
        return replace(self._source(kept), model_version=number) if kept else None

    def _cached(self, choice: Choice) -> ExistingEngine | None:
        for key in [self._key(choice), *(build.engine_key for build in self._installs)]:
            cached = self._state.cache.get(key or "") if self._fits(key, choice) else None
            is_allowed = cached and self._state.approved_code.allows_engine(choice.model, cached.sha256)
            if cached and is_allowed and self._lab.store.cache.check(cached.sha256):
                return replace(cached, model_version=choice.model.number)
        return None

    def _twins_that_had(self, choice: Choice, installs: Sequence[Build]) -> list[Board]:
        ids, key = {build.board_id for build in installs}, self._key(choice)
        online = [each for each in self._state.boards if each.state == "online" and each.id != self.board.id]
        have = [each for each in online if any(engine.key == key for engine in each.status.engines.values())]
        return [*have, *(each for each in online if each.id in ids and each not in have)][:_MOST_TWINS_ASKED]

    def _unknown_engines(self) -> Iterator[EarlierEngine]:
        """Yields the kept engines that are hand-made, or are of a version that this data folder lacks."""
        rejected = {each.recipe for each in self._state.rejections}
        for kept in self._inspected["kept"]:
            engine = replace(self._engine, key=kept["key"], job=kept["job"])
            engine = replace(engine, companions_key=kept.get("companions_key"))
            is_known = kept["key"] and self._choices.version_of(engine, self.wanted.name, self.board)
            if not (is_known or kept["sha256"] == self._engine.sha256):
                position, is_rejected = self._position_of(kept), recipe_of(kept["key"] or "") in rejected
                if position < self.position or not kept["key"]:
                    install = self._history.by_id.get(kept["job"] or "")
                    is_later = position > self.position
                    yield EarlierEngine(
                        None, self._source(kept), position, (), install, True, is_rejected or is_later
                    )

    def _position_of(self, kept: KeptEngine) -> float:
        # The first release did not record the successor, but the list has the last replaced engine first.
        last_job = self._engine.job if kept is self._inspected["kept"][0] else None
        successor = self._history.by_id.get(kept.get("replaced_by") or last_job or "")
        return (successor.model_version if successor else 1) - 0.5

    def _source(self, kept: KeptEngine) -> ExistingEngine:
        build = self._history.by_id.get(kept["job"] or "")
        reduced_mb = build.reduced_workspace_mb if build else None
        return ExistingEngine(kept["sha256"], kept["size"], kept["key"], None, None, reduced_mb, kept["path"])


def _content(choice: Choice) -> tuple[str, str]:
    return choice.recipe, companions_key(choice.model)
