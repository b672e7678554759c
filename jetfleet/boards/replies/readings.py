"""What a board says about itself, for a scan, for `doctor` and for the monitor."""

from typing import Annotated, Literal, NotRequired, TypedDict

from msgspec import Meta

from jetfleet.boards.replies.engines import InspectedEngine
from jetfleet.boards.replies.values import (
    MANY,
    UP_TO_100,
    UP_TO_1000,
    ByteCount,
    Conditions,
    ExitStatus,
    FileIdentity,
    FileText,
    Foreign,
    GpuCode,
    Line,
    Lines,
    Name,
    Names,
    Number,
    Stored,
    Timestamp,
    TruncateAt,
)

DeviceTreeText = Annotated[str, TruncateAt(255, separator="\0")]
# The files for each library name. The loader uses the first.
Libraries = Annotated[dict[Name, Annotated[list[Line], Meta(min_length=1, max_length=100)]], MANY]
# What ldd says about the libraries that trtexec needs and cannot load.
LoaderErrors = Annotated[list[Name], UP_TO_100]


class Process(TypedDict):
    pid: Annotated[int, Meta(ge=0, le=1 << 30)]
    name: Name | None
    bytes: ByteCount


class FailedCommand(TypedDict):
    command: Literal["stop", "start", "health"]
    # None if it did not end in time.
    status: ExitStatus | None
    output: Line
    # For the health command: whether it had passed before it failed, and how long it had to pass.
    had_passed: NotRequired[bool]
    timeout_s: NotRequired[Number]


class ApplicationRecord(TypedDict):
    failure: FailedCommand | None
    is_left_stopped: bool
    has_new_files: bool
    restart_is_coming: bool
    is_starting: bool


class RejectionRecord(TypedDict):
    """Has the fields of a `Rejection`."""

    id: Name
    model: Name
    grounds: Literal["rollback", "application", "revert"]
    created_at: Timestamp
    version_key: Name
    recipe: Name
    companions_key: Name | None
    platform: Name | None
    with_any_options: bool
    board_id: Name | None
    board: Name | None
    failure: FailedCommand | None
    is_lifted: bool


class Occupant(TypedDict):
    """The job that is running on the board."""

    label: Name
    owner: Name
    lab: Name


class ScanQuestions(TypedDict):
    """What a scan looks for besides its usual facts."""

    modules: list[str]
    plugins: list[str]
    lists_viewers: bool


class StackFacts(TypedDict):
    tegra_release: Line | None
    deepstream_version: Line | None
    cuda_folder: Name | None
    packages: Annotated[dict[Name, Name], MANY]


class Facts(StackFacts):
    model: DeviceTreeText | None
    compatible: DeviceTreeText | None
    serial: DeviceTreeText | None
    hostname: Name | None
    architecture: Name | None
    os_release: Line | None
    nvpmodel: Line | None
    nvpmodel_conf: FileText | None
    meminfo: FileText | None
    # /proc/meminfo from before the running job started.
    idle_meminfo: FileText | None
    swaps: FileText | None
    application: Stored[ApplicationRecord] | None
    rejections: Annotated[list[Stored[RejectionRecord]], UP_TO_1000]
    disk_free_bytes: ByteCount
    plugin_library: FileIdentity | None
    plugins: Annotated[dict[Line, bool], MANY]
    modules: Annotated[dict[Name, bool], UP_TO_100]
    engines: Annotated[dict[Line, InspectedEngine], MANY]
    occupant: Foreign[Stored[Occupant]]
    largest_processes: Annotated[list[Process], UP_TO_100]
    process_viewers: Names
    loader_errors: LoaderErrors | None
    tools: Annotated[dict[Name, Line], UP_TO_100]
    models_folder: Line


class Account(TypedDict):
    uid: Number
    gids: Annotated[list[Number], MANY]


class DeviceNode(TypedDict):
    path: Name
    mode: Number
    uid: Number
    gid: Number
    group: Name
    is_usable: bool


class HealthFacts(TypedDict):
    time: Timestamp
    nodes: Annotated[list[DeviceNode], UP_TO_1000]
    account: Account | None
    other_account: Account | None
    libraries: Libraries
    hashes: Annotated[dict[Line, Line], MANY]
    plugin_code: GpuCode
    # What Python printed when it imported tensorrt.
    bindings: FileText | None
    conditions: Conditions
    temperatures: Annotated[dict[Name, Annotated[str, TruncateAt(20)] | None], UP_TO_1000]
    unreadable_sensors: Lines
    unreadable_loader_paths: Lines
    # None if ldd did not answer.
    loader_errors: LoaderErrors | None


class Telemetry(TypedDict):
    lines: Annotated[list[Line], Meta(max_length=1 << 17)]
    # These two are present if details were requested.
    conditions: NotRequired[Conditions]
    processes: NotRequired[Annotated[list[Process], UP_TO_100]]
