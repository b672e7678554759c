"""What a board says about the files at its engine paths."""

from typing import Annotated, NotRequired, TypedDict

from jetfleet.boards.replies.values import (
    MANY,
    UP_TO_1000,
    ByteCount,
    Comparison,
    EngineKey,
    FileIdentity,
    Foreign,
    Line,
    Name,
    Sha256,
    Stored,
    Timestamp,
)

LibraryHashes = Annotated[dict[Name, Sha256], UP_TO_1000]


class Install(TypedDict):
    """The install that put an engine in place. Every value is None for an engine that was made by hand."""

    key: Foreign[EngineKey]
    job: Foreign[Name]
    lab: Foreign[Name]
    owner: Foreign[Name]
    serial: Foreign[Name]
    check: Foreign[Name]
    asked_at: Foreign[Timestamp]
    companions_key: Foreign[Name]
    canary_of: Foreign[Name]
    comparison: Stored[Comparison] | None


class Candidate(TypedDict):
    """An engine that was built for the path, and waits in its job's folder."""

    sha256: Sha256
    size: ByteCount
    key: Foreign[EngineKey]
    job: Name
    lab: Name
    path: Line


class KeptEngine(TypedDict):
    """An engine that an install replaced."""

    sha256: Sha256
    size: ByteCount
    key: Foreign[EngineKey]
    job: Name | None
    path: Line
    libraries: NotRequired[LibraryHashes]
    companions: NotRequired[Annotated[list[Name], UP_TO_1000]]
    companions_key: NotRequired[Name | None]
    # The job that installed its successor.
    replaced_by: NotRequired[Name]


class InspectedEngine(TypedDict):
    target: Line
    file: FileIdentity | None
    needs_root: bool
    was_installed: bool
    installed: Install
    libraries: Annotated[dict[Name, FileIdentity | None], UP_TO_1000]
    recorded_libraries: LibraryHashes
    former_libraries: LibraryHashes
    candidate: Candidate | None
    kept: Annotated[list[Stored[KeptEngine]], MANY]


class Destination(TypedDict):
    """What could stop an install at an engine path."""

    path: Line
    needs_root: bool
    free_bytes: ByteCount
    mounted: Annotated[list[Line], UP_TO_1000]
    foreign_groups: Annotated[dict[Line, Name], UP_TO_1000]
