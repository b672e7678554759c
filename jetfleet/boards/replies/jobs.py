"""What a board says about a job or a command, and about the files that a job needs."""

from typing import Annotated, Literal, NotRequired, TypedDict

from msgspec import Meta

from jetfleet.boards.replies.readings import FailedCommand, StackFacts
from jetfleet.boards.replies.values import (
    MANY,
    UP_TO_100,
    ByteCount,
    CacheName,
    Comparison,
    Conditions,
    ErrorReport,
    ExitStatus,
    FileIdentity,
    FileText,
    JobFileName,
    Line,
    Name,
    Output,
    Pair,
    Seconds,
    Sha256,
    Stored,
)

# How many bytes of each file the board is missing, by the file's hash.
MissingBytes = Annotated[dict[Sha256, ByteCount], Meta(max_length=100_000)]
Phase = Literal["queued", "running", "awaiting-verdict", "ended", "interrupted", "missing"]


class MissingFiles(TypedDict):
    missing: MissingBytes
    free_bytes: ByteCount


class DescribedFile(TypedDict):
    path: Line
    home: Line
    file: FileIdentity | None


class CommandOutcome(TypedDict):
    status: ExitStatus | None
    is_late: bool
    output: Output
    is_cut: bool


class JobAttempt(TypedDict):
    """One run of one command of a job."""

    step: Name
    arguments: Annotated[list[FileText], MANY]
    status: ExitStatus
    product_bytes: ByteCount
    prints_verdict: bool
    # Before and after the command.
    conditions: Pair[Conditions]
    began: Seconds
    seconds: Seconds


class WrittenFile(TypedDict):
    size: Annotated[int, Meta(ge=0, le=512 << 20)]
    sha256: Sha256


class Resumed(TypedDict):
    """The result of restarting the programs that the job had stopped."""

    after_verdict: bool
    started: Annotated[dict[Name, bool], UP_TO_100]
    failures: NotRequired[Annotated[dict[Name, FailedCommand], UP_TO_100]]


class JobResult(TypedDict):
    """The job's result.json."""

    attempts: Annotated[list[JobAttempt], UP_TO_100]
    product: FileIdentity | None
    error: ErrorReport | None
    cancelled: bool
    seconds: Seconds
    free_bytes: ByteCount
    caches: Annotated[dict[JobFileName, CacheName], Meta(max_length=4)]
    files: Annotated[dict[JobFileName, FileIdentity | None], Meta(max_length=16)]
    written: dict[Literal["log", "telemetry"], WrittenFile]
    # Before and after the job.
    stacks: NotRequired[Pair[StackFacts]]
    resumed: NotRequired[Resumed]


class Undone(TypedDict):
    """Says that the application failed with the job's engine."""

    failure: FailedCommand
    # Why the earlier engine could not be put back. None if it is back.
    error: Line | None


class JobStatus(TypedDict):
    phase: Phase
    # The lengths of the two parts of the payload: new lines of the log, and new lines of the telemetry.
    sizes: Pair[ByteCount]
    result: Stored[JobResult] | None
    # Whether the board has restarted since the job began. None while it runs, and if that is not known.
    has_restarted: bool | None
    was_paused: bool
    ends_at_logout: bool
    runner_stderr: FileText
    has_verdict: bool
    # Its engine is installed, and no job has seen the application run with it.
    is_unverified: bool
    undone: Stored[Undone] | None


class ClosedPath(TypedDict):
    """The file or folder that keeps other accounts from reading an engine."""

    path: Line
    mode: Annotated[int, Meta(ge=0, le=0o777)]


class VerdictRecord(TypedDict):
    """The job's verdict.json."""

    state: Literal["ready", "failed", "cancelled", "interrupted"]
    cause: NotRequired[Name]
    detail: NotRequired[FileText | None]
    fix: NotRequired[FileText | None]
    line: NotRequired[Annotated[int, Meta(ge=1, le=1 << 30)] | None]
    latency_ms: NotRequired[Annotated[float, Meta(ge=0, le=1e18)] | None]
    recurs: NotRequired[Literal["always", "maybe", "never"]]
    remedies: NotRequired[Annotated[list[Name], UP_TO_100]]
    comparison: NotRequired[Comparison | None]
    comparison_detail: NotRequired[FileText | None]
    closed: NotRequired[ClosedPath | None]
    is_first_install: NotRequired[bool]
