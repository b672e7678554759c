"""The values that replies are made of, each with its limits."""

from enum import Enum, StrEnum, auto
from typing import Annotated, Literal, NamedTuple, NotRequired, TypedDict, TypeVar

from msgspec import Meta

T = TypeVar("T")


class TruncateAt(NamedTuple):
    """Marks a text that is never rejected. It is cut to this length, and loses its control characters."""

    length: int
    # For the device tree, which has a NUL after each text.
    separator: str | None = None


class Origin(Enum):
    """Marks a value that the running agent did not make itself."""

    # Any release of jetfleet may have written it on the board. It may have keys that this one does not
    # know, and an unknown choice in it means that a newer release wrote it.
    STORED = auto()
    # Another account can write it, and must not be able to lock jetfleet out. An invalid one becomes None.
    FOREIGN = auto()


def _pattern(expression: str) -> Meta:
    return Meta(pattern=rf"(?a)\A(?:{expression})\Z")


MANY = Meta(max_length=10_000)
UP_TO_1000 = Meta(max_length=1000)
UP_TO_100 = Meta(max_length=100)

Stored = Annotated[T, Origin.STORED]
Foreign = Annotated[T | None, Origin.FOREIGN]
Pair = Annotated[list[T], Meta(min_length=2, max_length=2)]

Name = Annotated[str, TruncateAt(255)]
Line = Annotated[str, TruncateAt(4096)]
FileText = Annotated[str, TruncateAt(64 << 10)]
Output = Annotated[str, TruncateAt(1 << 20)]
Names = Annotated[list[Name], MANY]
Lines = Annotated[list[Line], MANY]

ByteCount = Annotated[int, Meta(ge=0, le=1 << 60)]
Number = Annotated[int, Meta(ge=0, le=1 << 32)]
ExitStatus = Annotated[int, Meta(ge=-255, le=255)]
Seconds = Annotated[float, Meta(ge=0, le=1e9)]
# From 1970 to about the year 9000, which fits in a datetime.
Timestamp = Annotated[float, Meta(ge=0, le=2e11)]

# These four become the names of files and of cache entries on this computer.
Sha256 = Annotated[str, _pattern("[0-9a-f]{64}")]
CacheName = Annotated[str, _pattern("(timing|calibration)-[0-9a-f-]{1,100}")]
JobFileName = Annotated[str, _pattern(r"\w[\w.-]{0,100}")]
EngineKey = Annotated[str, _pattern(r"\w{1,64}-\w{1,64}-\w{1,64}")]

GpuCode = Annotated[list[Annotated[str, _pattern(r"(sm|compute)_\d{1,3}a?")]], Meta(max_length=4000)]
Comparison = Literal["agrees", "differs", "partly compared", "not compared"]
# The contents of the files that show clocks and throttling, by path.
Conditions = Annotated[dict[Name, Annotated[str, TruncateAt(100)]], UP_TO_1000]


class FileIdentity(TypedDict):
    # The inode, size and times of the file. The stamp changes whenever the file is written.
    stamp: Name
    size: ByteCount
    sha256: Sha256


class ErrorCode(StrEnum):
    """Why the agent or a job's runner failed."""

    # A system call failed, and `errno` says why.
    SYSTEM = "system"
    # Only the message says why.
    FAILED = "failed"
    # A file does not have the hash that it should.
    DAMAGED = "damaged"
    # Another lab installed the engine at the path. The message is that lab's owner.
    OTHER_LAB = "other-lab"
    NEWER_RECORD = "newer-record"
    SUDO_NEEDS_PASSWORD = "sudo-needs-password"
    SUDO_WRONG_PASSWORD = "sudo-wrong-password"
    SUDO_REFUSED = "sudo-refused"
    # The health command did not end. The message is its timeout.
    HEALTH_HANGS = "health-hangs"
    # A bug in jetfleet. It comes with a traceback.
    INTERNAL = "internal"


class ErrorReport(TypedDict):
    # The result files of the first release have no code.
    code: NotRequired[ErrorCode]
    errno: Number | None
    message: Line | None
    path: Foreign[Line]
    traceback: NotRequired[FileText]
