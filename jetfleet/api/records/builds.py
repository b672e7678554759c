"""The record of a build."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from jetfleet.api.records.base import field_names, time_text
from jetfleet.diagnosis.figures import Figures

if TYPE_CHECKING:
    from jetfleet.builders.build_record import Build, Run
    from jetfleet.models.version import ModelVersion


@dataclass(frozen=True, kw_only=True, init=False, repr=False, eq=False)
class _BuildFields:
    """The fields that are copied from the stored build, which has the same names."""

    id: str | None
    board: str
    model: str
    state: str
    origin: str | None
    cause: str | None
    engine_path: str | None
    peak_ram_mb: int | None
    latency_ms: float | None
    model_version: int
    trial: bool | None
    command: str | None
    detail: str | None
    fix: str | None
    line: int | None
    duration_s: float | None
    attempts: list[dict[str, Any]] | None
    reduced_workspace_mb: int | None
    restart_needed: bool | None
    engine_version: int | None
    application: str | None
    run: Run | None


_COPIED = field_names(_BuildFields)


@dataclass(frozen=True, kw_only=True)
class BuildInfo(Figures, _BuildFields):
    """One attempt to get an engine ready on one board. It has no `id` if it could not be started."""

    created_at: str | None

    @classmethod
    def of(cls, build: Build, **more: Any) -> Self:
        copied = {name: getattr(build, name) for name in _COPIED}
        return cls(**copied, **vars(build.figures), created_at=time_text(build.created_at), **more)

    @classmethod
    def not_started(cls, board: str, model: ModelVersion, **known: Any) -> Self:
        """Returns a failed build as a placeholder for a build that could not be started."""
        values: dict[str, Any] = dict.fromkeys(field_names(cls))
        values |= {"board": board, "model": model.name, "model_version": model.number, "state": "failed"}
        return cls(**values | known)
