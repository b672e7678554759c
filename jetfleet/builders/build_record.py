"""The record of one attempt to get a model's engine ready on one board: the request and the result."""

import uuid
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from jetfleet.builders.rejection import Rejection
from jetfleet.diagnosis.figures import Figures
from jetfleet.diagnosis.recurrence import Recurrence

ACTIVE_STATES = ("queued", "running")
# The cause of a build whose engine passed, and whose application's stop, start or health command failed.
APPLICATION_FAILED = "application-failed"
# A build's `application` if the application failed with its engine, and the board put the earlier one back.
UNDONE = "rolled-back"


class SubmitState(StrEnum):
    """How far the job's submission to its board has got.

    After a crash, any process can continue from here.
    """

    PENDING = "pending"
    # The job was sent, but only the board knows whether it arrived.
    OFFERED = "offered"
    ACCEPTED = "accepted"


@dataclass(frozen=True)
class ExistingEngine:
    """An engine that is already built. It is in the desktop's cache, or at `kept_path` on the board."""

    sha256: str
    size: int
    # None for an engine that this lab did not build.
    key: str | None
    built_on: str | None = None
    model_version: int | None = None
    reduced_workspace_mb: int | None = None
    kept_path: str | None = None


@dataclass(frozen=True)
class Run:
    """One sync, rollback or request to build. Each of its builds names it."""

    # Such as "Rebuild all" or "Roll back yolo".
    title: str
    id: str = field(default_factory=lambda: str(uuid.uuid4()))


@dataclass(frozen=True)
class Request:
    """What a build was asked to do."""

    # Where to install the engine. None for a trial, which installs nothing.
    destination: str | None
    take_over: bool = False
    shares_timings: bool = True
    # If this is set, nothing is built. The existing engine is tested and installed.
    source: ExistingEngine | None = None
    is_rollback: bool = False
    # In a team: the desktop that requested the build.
    desktop: str = ""
    # The source is the installed engine itself, which is run again and stays in place.
    is_recheck: bool = False
    # None for a build from a release that had no runs.
    run: Run | None = None
    # The whole run was cancelled while this build was active, so its sync must start no more builds.
    stops_run: bool = False
    # The options of the board's assignment, and the key of the version's companion files.
    options: dict[str, Any] = field(default_factory=dict)
    companions_key: str = ""
    # The user asked for this very build, so no rejection stops it.
    is_forced: bool = False
    # What a rollback rejects once its engine is installed.
    rejects: list[Rejection] = field(default_factory=list)


@dataclass(frozen=True)
class Build:
    id: str
    board_id: str | None
    board: str
    module: str | None
    model: str
    model_version: int
    key: str
    request: Request
    created_at: float
    stack_id: str | None = None
    state: str = "queued"
    handover: str = SubmitState.PENDING
    cancel_requested: bool = False
    command: str | None = None
    engine_path: str | None = None
    # When this desktop first saw it running.
    started_at: float | None = None
    # The board's free RAM plus its swap, for this build.
    room_mb: int | None = None
    # The store's revision at its last change.
    revision: int = 0
    cause: str | None = None
    recurs: str = Recurrence.NEVER
    detail: str | None = None
    fix: str | None = None
    line: int | None = None
    # The names of the fixes that jetfleet could apply.
    remedies: list[str] = field(default_factory=list)
    latency_ms: float | None = None
    peak_ram_mb: int | None = None
    # The peak RAM minus what the board used before the build.
    ram_needed_mb: int | None = None
    duration_s: float | None = None
    # Each has `step`, `workspace_mb`, `status` and `seconds`.
    attempts: list[dict[str, Any]] = field(default_factory=list)
    reduced_workspace_mb: int | None = None
    engine_sha256: str | None = None
    engine_size: int | None = None
    restart_needed: bool = False
    # The application's state when the build ended. None if it has no stop and start commands.
    application: str | None = None
    figures: Figures = field(default_factory=Figures)
    # The folders on the board that its job reads.
    folders: list[str] = field(default_factory=list)

    @property
    def is_active(self) -> bool:
        return self.state in ACTIVE_STATES

    @property
    def has_passed(self) -> bool:
        """Whether its engine passed every check, and stayed installed unless the build was a trial."""
        if self.cause == APPLICATION_FAILED:
            return self.engine_sha256 is not None and not self.is_undone
        return self.state == "ready"

    @property
    def is_undone(self) -> bool:
        return self.application == UNDONE

    @property
    def run(self) -> Run | None:
        return self.request.run

    @property
    def trial(self) -> bool:
        return self.request.destination is None

    @property
    def is_native(self) -> bool:
        """Whether the engine is built on this board, and not reused."""
        return self.request.source is None

    @property
    def origin(self) -> str:
        return "built" if self.is_native else "reused"

    @property
    def engine_key(self) -> str | None:
        """The key of the engine that is installed. It can differ from `key`, as it does in a rollback."""
        return self.request.source.key if self.request.source else self.key

    @property
    def engine_version(self) -> int | None:
        return self.request.source.model_version if self.request.source else self.model_version

    @property
    def short_id(self) -> str:
        return self.id[:8]
