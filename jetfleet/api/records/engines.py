"""The records of status, sync and rollback."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

from jetfleet.api.records.base import time_text
from jetfleet.api.records.builds import BuildInfo
from jetfleet.messages.plan import cell_detail
from jetfleet.planning.engine_status import Action, Cell

if TYPE_CHECKING:
    from jetfleet.fleet.builds.earlier_engines import EarlierEngine, WayBack


@dataclass(frozen=True)
class CellInfo:
    """The state of one model's engine on one board: a cell of the Engines grid."""

    board: str
    model: str
    state: str
    reason: str | None
    cause: str | None
    detail: str | None
    engine_path: str
    latency_ms: float | None
    reduced_workspace_mb: int | None
    rolled_back: bool
    build: str | None
    board_state: str
    version: int | None
    comparison: str | None
    application: str | None
    # The newer version that the board does not get, because it is rejected.
    rejected_version: int | None

    @classmethod
    def of(cls, cell: Cell) -> Self:
        build = cell.build
        return cls(
            board=cell.board.name,
            model=cell.model.name,
            state=cell.state,
            reason=cell.reason,
            cause=cell.cause,
            detail=cell_detail(cell) or None,
            engine_path=cell.resolved_path,
            latency_ms=build.latency_ms if build else None,
            reduced_workspace_mb=build.reduced_workspace_mb if build else None,
            rolled_back=cell.is_rolled_back,
            build=build.id if build else None,
            board_state=cell.board.state,
            version=cell.version,
            comparison=cell.comparison,
            application=cell.application,
            rejected_version=cell.skipped.number if cell.skipped else None,
        )


@dataclass(frozen=True, kw_only=True)
class PlannedBuild(BuildInfo):
    """What a sync would do about one engine. It has an `id` only if the build is already active."""

    reason: str | None
    action: str | None
    twin: str | None
    estimate_s: float | None
    warning: str | None

    @classmethod
    def of_cell(cls, cell: Cell) -> Self:
        known: dict[str, Any] = {"reason": cell.reason, "engine_path": cell.resolved_path}
        if step := cell.step:
            active = cell.build if step.action is Action.FOLLOW else None
            origin = "built" if step.action is Action.BUILD else "reused"
            known |= {
                "id": active.id if active else None,
                "state": active.state if active else "queued",
                "origin": active.origin if active else origin,
                "action": step.action,
                "twin": step.twin.name if step.twin else None,
                "estimate_s": step.seconds,
                "warning": step.warning,
            }
        else:
            known["cause"] = cell.obstacle.cause if cell.obstacle else "unknown"
        return cls.not_started(cell.board.name, cell.model, detail=cell_detail(cell), **known)


@dataclass(frozen=True)
class KeptEngine:
    """One choice for a rollback. An engine that has to be built has no `sha256` and no `size`."""

    board: str
    sha256: str | None
    size: int | None
    model_version: int | None
    # "board", "cache", "twin" or "build".
    source: str
    # These three are from its last install on this board, or else on a twin.
    precision: str | None
    latency_ms: float | None
    installed_at: str | None
    rejected: bool
    # Whether a rollback chooses it if you name no version.
    default: bool
    internal: EarlierEngine = field(repr=False)

    @classmethod
    def of(cls, way: WayBack, choice: EarlierEngine) -> Self:
        source, install, model = choice.source, choice.install, choice.model
        return cls(
            board=way.board.name,
            sha256=source.sha256 if source else None,
            size=source.size if source else None,
            model_version=model.number if model else None,
            source=choice.origin,
            precision=(install.figures.precision if install else None)
            or (model.engine_precision if model else None),
            latency_ms=install.latency_ms if install else None,
            installed_at=time_text(install.created_at) if install else None,
            rejected=choice.is_rejected,
            default=choice is way.default,
            internal=choice,
        )


def failure_of(cell: Cell) -> BuildInfo:
    """Returns a failed build that explains why a sync started no build for this engine."""
    failure, cause = (cell.obstacle.failure, cell.obstacle.cause) if cell.obstacle else (None, "unknown")
    if failure and failure.board_id == cell.board.id:
        return BuildInfo.of(failure)
    return BuildInfo.not_started(cell.board.name, cell.model, detail=cell_detail(cell), cause=cause)
