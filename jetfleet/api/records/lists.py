"""The results that are lists of records, with more attributes about the call as a whole.

The records are imported and made only when they are first read. A command that prints a table needs none, and
a large lab has tens of thousands.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar, overload

from jetfleet.planning.application import ApplicationState

if TYPE_CHECKING:
    from jetfleet.api.records.builds import BuildInfo
    from jetfleet.api.records.engines import CellInfo, KeptEngine, PlannedBuild
    from jetfleet.boards.board import Board
    from jetfleet.builders.build_record import Build
    from jetfleet.errors import JetfleetError
    from jetfleet.fleet.builds.earlier_engines import WayBack
    from jetfleet.fleet.sync.preview import Preview
    from jetfleet.fleet.sync.run import SyncOutcome
    from jetfleet.models.version import ModelVersion
    from jetfleet.planning.engine_status import Cell

Record = TypeVar("Record")


class RecordList(Sequence[Record]):
    """A read-only list of records."""

    @abstractmethod
    def _make_records(self) -> list[Record]: ...

    @cached_property
    def _records(self) -> list[Record]:
        return self._make_records()

    def json_value(self) -> list[Record]:
        return self._records

    @overload
    def __getitem__(self, index: int) -> Record: ...
    @overload
    def __getitem__(self, index: slice) -> list[Record]: ...
    def __getitem__(self, index: int | slice) -> Record | list[Record]:
        return self._records[index]

    def __iter__(self) -> Iterator[Record]:
        return iter(self._records)

    def __len__(self) -> int:
        return len(self._records)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list | RecordList) and self._records == list(other)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._records!r})"


class BuildList(RecordList["BuildInfo"]):
    """A list of builds. `errors` says why some could not be followed; those builds are still active."""

    def __init__(self, builds: list[Build], errors: Sequence[JetfleetError] = ()) -> None:
        self.internal = builds
        self.errors = [*errors]

    @property
    def ok(self) -> bool:
        """Whether there is no error, and every build that has ended is ready."""
        return not self.errors and all(build.is_active or build.state == "ready" for build in self.internal)

    def _make_records(self) -> list[BuildInfo]:
        from jetfleet.api.records.builds import BuildInfo

        return [*map(BuildInfo.of, self.internal)]


class EngineStatus(RecordList["CellInfo"]):
    """A list of cells."""

    def __init__(self, cells: list[Cell], followed: list[Build], stopped_applications: list[str]) -> None:
        self.internal = cells
        # The builds that were active before the boards were asked.
        self.followed = BuildList(followed)
        # A message for each board whose application is down.
        self.stopped_applications = stopped_applications

    @property
    def all_answered(self) -> bool:
        """Whether every board with a cell answered. The cells of the others are as they were last seen."""
        return not any(cell.board.problem for cell in self.internal)

    @property
    def ok(self) -> bool:
        """Whether every board answered, every engine is ready, and no application needs a restart.

        It is False if no model is assigned. Otherwise a CI job with the wrong data folder would pass.
        """
        are_ready = bool(self.internal) and all(
            cell.state == "ready" and cell.application is not ApplicationState.RESTART_NEEDED
            for cell in self.internal
        )
        return are_ready and self.all_answered and not self.stopped_applications

    def _make_records(self) -> list[CellInfo]:
        from jetfleet.api.records.engines import CellInfo

        return [*map(CellInfo.of, self.internal)]


class SyncResult(RecordList["BuildInfo"]):
    """The builds of a sync. An engine for which no build could start is listed as a failed build."""

    def __init__(self, outcome: SyncOutcome) -> None:
        self.internal = outcome
        # Whether every assigned engine is ready or, with `detach`, is being built.
        self.ok = outcome.is_complete
        # The errors that do not belong to a build, such as a failed set-up.
        self.problems = outcome.problems
        attempted = {(build.board_id, build.model) for build in outcome.builds}
        self.cells_without_build = [
            cell for cell in outcome.unmet if (cell.board.id, cell.model.name) not in attempted
        ]

    def _make_records(self) -> list[BuildInfo]:
        from jetfleet.api.records.builds import BuildInfo
        from jetfleet.api.records.engines import failure_of

        return [*map(BuildInfo.of, self.internal.builds), *map(failure_of, self.cells_without_build)]


class SyncPreview(RecordList["PlannedBuild"]):
    """The builds and copies that a sync would make."""

    def __init__(self, preview: Preview) -> None:
        self.internal = preview
        # Whether the sync could do everything that is assigned or set up.
        self.ok = preview.is_complete
        self.problems = preview.problems
        # The board's name and a description, for each change of a set-up.
        self.setup_changes = [(board.name, change.proposal) for board, change in preview.changes]

    def _make_records(self) -> list[PlannedBuild]:
        from jetfleet.api.records.engines import PlannedBuild

        return [PlannedBuild.of_cell(cell) for cell in self.internal.plan.cells if cell.step or cell.obstacle]


class RollbackResult(BuildList):
    """The builds of a rollback. A board that could not start one is listed as a failed build."""

    def __init__(
        self,
        ended: BuildList,
        model: ModelVersion,
        refused: list[tuple[Board, JetfleetError]],
        unchanged: Sequence[WayBack],
    ) -> None:
        from jetfleet.api.records.builds import BuildInfo

        super().__init__(ended.internal, ended.errors)
        # A sentence for each board that was far enough back already.
        self.notes = [
            f"{way.board.name} stays on "
            + (f"version {way.installed.number}" if way.installed else "its earlier engine")
            + ", which it has already."
            for way in unchanged
        ]
        self.refused = [
            BuildInfo.not_started(board.name, model, detail=str(error), cause="unknown")
            for board, error in refused
        ]

    @property
    def ok(self) -> bool:
        """Whether the earlier engine was installed on every board."""
        return all(build.state == "ready" for build in self)

    def _make_records(self) -> list[BuildInfo]:
        return [*super()._make_records(), *self.refused]


class KeptEngines(RecordList["KeptEngine"]):
    """A list of earlier engines. `errors` has one error for each board that did not answer."""

    def __init__(self, ways: list[WayBack], errors: list[JetfleetError]) -> None:
        self.internal = ways
        self.errors = errors

    def _make_records(self) -> list[KeptEngine]:
        from jetfleet.api.records.engines import KeptEngine

        return [KeptEngine.of(way, choice) for way in self.internal for choice in way.choices]
