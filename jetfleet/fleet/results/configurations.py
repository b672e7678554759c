"""Merges a model's results into configurations. Twins that ran the same engine settings count as one."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median
from typing import NamedTuple

from jetfleet.boards.board import NEEDS_REVIEW, Board
from jetfleet.builders.build_record import Build
from jetfleet.diagnosis.figures import AGREES, DIFFERS, NOT_COMPARED, PARTLY_COMPARED, Figures
from jetfleet.fleet.builds.results import conditions_of, has_result, version_of
from jetfleet.text import natural_order

_WORST_FIRST = (DIFFERS, NOT_COMPARED, PARTLY_COMPARED, AGREES)


class BoardKind(NamedTuple):
    module: str
    jetpack: str | None
    tensorrt: str | None

    @classmethod
    def of(cls, build: Build) -> "BoardKind":
        # Boards of an unknown module may have nothing in common.
        return cls(build.module or build.board, build.figures.jetpack, build.figures.tensorrt)

    @property
    def stack(self) -> str:
        if self.jetpack:
            return f"JetPack {self.jetpack}"
        return f"TensorRT {self.tensorrt}" if self.tensorrt else "an unknown JetPack"


@dataclass(frozen=True, eq=False)
class Configuration:
    """One version of a model, with one set of conditions, on one kind of board."""

    kind: BoardKind
    # The newest run on each board, the newest first.
    builds: Sequence[Build]
    # The names of the boards that have this engine at their engine path.
    installed_on: Sequence[str]

    @property
    def newest(self) -> Build:
        return self.builds[0]

    @property
    def version(self) -> int | None:
        """The model's version. It is None for an engine that was made by hand."""
        return version_of(self.newest)

    @property
    def figures(self) -> Figures:
        """The newest run's figures. Its conditions are those of all the runs."""
        return self.newest.figures

    @cached_property
    def latency_ms(self) -> float:
        """The median over the boards, so that one hot board does not decide."""
        return median(build.latency_ms or 0 for build in self.builds)

    @cached_property
    def energy_mj(self) -> float | None:
        known = [build.figures.energy_mj for build in self.builds if build.figures.energy_mj]
        return median(known) if known else None

    @cached_property
    def least_checked(self) -> Build:
        """The run whose outputs compared worst."""
        return min(self.builds, key=lambda build: _WORST_FIRST.index(_comparison(build)))

    @property
    def comparison(self) -> str:
        return _comparison(self.least_checked)

    @property
    def was_throttled(self) -> bool:
        return any(map(was_throttled, self.builds))

    @property
    def is_reduced(self) -> bool:
        return any(build.reduced_workspace_mb for build in self.builds)


def was_throttled(build: Build) -> bool:
    return build.figures.throttling not in (None, "none")


def installed_builds(builds: Sequence[Build], boards: Sequence[Board]) -> list[Build]:
    """Returns the newest result of each engine that is on its board now. `builds` must be newest first."""
    trusted = {board.id: board for board in boards if board.state not in NEEDS_REVIEW}
    # The hash at each engine path, by board and path.
    held: dict[tuple[str, str], str | None] = {}
    found: dict[tuple[str, str], Build] = {}
    for build in filter(has_result, builds):
        board, path = trusted.get(build.board_id or ""), build.request.destination
        if board and path and build.stack_id == board.stack_id:
            source, scanned = build.request.source, board.status.engines.get(path)
            engine = build.engine_sha256 or (source.sha256 if source else None)
            is_after_scan = build.revision > board.status.revision
            in_place = held.setdefault(
                (board.id, path), engine if is_after_scan else scanned.sha256 if scanned else None
            )
            if engine and engine == in_place:
                found.setdefault((board.id, path), build)
    return [*found.values()]


def configurations(builds: Sequence[Build], installed: Collection[Build]) -> list[Configuration]:
    """Returns the configurations of one model, the newest first. `builds` must be newest first."""
    runs: dict[object, dict[str, Build]] = defaultdict(dict)
    holders: dict[object, set[str]] = defaultdict(set)
    for build in builds:
        if has_result(build):
            runs[_key(build)].setdefault(build.board, build)
    for build in installed:
        holders[_key(build)].add(build.board)
    return [
        Configuration(BoardKind.of(timed[0]), timed, sorted(holders[key], key=natural_order))
        for key, by_board in runs.items()
        if (timed := [build for build in by_board.values() if build.latency_ms])
    ]


def _key(build: Build) -> object:
    return (
        BoardKind.of(build),
        version_of(build),
        repr(sorted(build.request.options.items())),
        conditions_of(build.figures),
    )


def _comparison(build: Build) -> str:
    found = build.figures.comparison
    return found if found and found in _WORST_FIRST else NOT_COMPARED
