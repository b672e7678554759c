"""Declares every request to a board's agent, with its arguments, its reply type and its timeout.

A class's name in snake case is the operation in `agent/server.py`, and its fields are the arguments. The
client validates every reply, so other code can rely on every key and can safely show any text.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar, Generic, Literal, TypeVar, cast, get_args

from msgspec import Struct, structs

from jetfleet.boards.replies import engines, jobs, readings, setup
from jetfleet.boards.replies.values import UP_TO_100, ByteCount, GpuCode, Line, Names, Output, Stored
from jetfleet.ssh.agent.validation import validate

Reply = TypeVar("Reply")

# The pings detect a dead connection. These timeouts are for a board that answers pings but not requests.
SHORT_TIMEOUT_S = 60
# Long enough to hash gigabytes on an SD card.
LONG_TIMEOUT_S = 900
_PER_ENGINE_S = 120
_MAX_LOGGED_LENGTH = 300


class Request(Struct, Generic[Reply]):
    """A request to the agent. `Reply` is the type of the value that the agent returns."""

    operation: ClassVar[str]
    # Whether the board answers without reading or writing large files.
    is_quick: ClassVar[bool] = False
    # A frequent request is logged only when it fails, or has an `outcome` that is new on its connection.
    is_frequent: ClassVar[bool] = False
    # The arguments that are private, or too long to be of use in the log.
    unlogged: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.operation = re.sub(r"(?<=.)([A-Z])", r"_\1", cls.__name__).lower()

    def __repr__(self) -> str:
        shown = (
            f"{name}={value!r:.{_MAX_LOGGED_LENGTH}}"
            for name, value in structs.asdict(self).items()
            if name not in ("password", *self.unlogged)
        )
        return f"{self.operation}({', '.join(shown)})"

    @classmethod
    def reply_type(cls) -> Any:
        return get_args(vars(cls)["__orig_bases__"][0])[0]

    def timeout_s(self) -> float:
        return SHORT_TIMEOUT_S if self.is_quick else LONG_TIMEOUT_S

    def checked_reply(self, value: object, payload: bytes) -> Reply:
        """Returns a clean copy of the agent's reply. Raises a ValueError if that is invalid."""
        reply = cast(Reply, validate(value, self.reply_type()))
        if not self.is_consistent(reply, payload):
            raise ValueError("the value does not agree with the request, or with itself")
        return reply

    def is_consistent(self, reply: Reply, payload: bytes) -> bool:
        """Checks what the type of the reply cannot express."""
        return True

    def outcome(self, reply: Reply) -> str:
        """Describes the reply for the log."""
        return "done"


class SudoRequest(Request[Reply], kw_only=True):
    """A request that may need root. `fleet/sudo.py` fills the password in."""

    password: str | None = None


class Ping(Request[None]):
    is_frequent = True


# Reading a board.


class Facts(Request[readings.Facts]):
    """Reads everything that a scan shows."""

    engine_paths: Sequence[str] = ()
    # The hashes of an earlier scan, by stamp. A file whose stamp is among them is not read again.
    known: Mapping[str, str] | None = None
    modules: Sequence[str] = ()
    plugins: Sequence[str] = ()
    lab: str | None = None
    lists_viewers: bool = False
    unlogged = ("known",)

    def timeout_s(self) -> float:
        return SHORT_TIMEOUT_S + min(LONG_TIMEOUT_S, _PER_ENGINE_S * len(self.engine_paths))


class Examine(Request[readings.HealthFacts]):
    """Reads what `doctor` needs in addition to a scan."""

    account: str | None


class Monitor(SudoRequest[readings.Telemetry]):
    """Returns the next lines of tegrastats, and starts it if necessary."""

    command: list[str]
    as_root: bool
    details: bool
    is_quick = is_frequent = True

    def is_consistent(self, reply: readings.Telemetry, payload: bytes) -> bool:
        return ("conditions" in reply) == ("processes" in reply)

    def outcome(self, reply: readings.Telemetry) -> str:
        return f"{'lines' if reply['lines'] else 'no lines'}{' as root' if self.as_root else ''}"


class ProcessViewers(Request[Names]):
    """Lists the other accounts that can read this account's command lines."""

    is_quick = True


class PluginLibraryCode(Request[GpuCode]):
    pass


class FindTexts(Request[Names]):
    """Searches a binary file for a regular expression."""

    path: str
    pattern: str


class LocateLibraries(Request[readings.Libraries]):
    pattern: str
    own_folders: list[str]


class ResolveLibraries(Request[Output | None]):
    """Returns the output of ldd for a file."""

    path: str


class RuntimesOf(Request[Annotated[list[Line], UP_TO_100]]):
    """Finds the libraries of the Python package `tvm` or `dlr`."""

    package: str


# Running commands.


class OutputOf(Request[Output | None]):
    """Runs a program without a shell, and returns its output."""

    arguments: list[str]
    timeout: float

    def timeout_s(self) -> float:
        return SHORT_TIMEOUT_S + self.timeout


class Run(SudoRequest[jobs.CommandOutcome]):
    """Runs a bash script."""

    script: str
    as_root: bool
    timeout: float
    arguments: Sequence[str] = ()
    unlogged = ("script", "arguments")

    def timeout_s(self) -> float:
        return SHORT_TIMEOUT_S + self.timeout

    def outcome(self, reply: jobs.CommandOutcome) -> str:
        return f"exit status {reply['status']}"


# Sending and fetching files.


class Survey(Request[jobs.MissingFiles]):
    """Reports which of these files the board is missing, and its free space."""

    # The size of each file, by its hash.
    sizes: dict[str, int]


class Claim(Request[jobs.MissingBytes]):
    """Protects a model's files from being pruned by another lab, and reports the missing ones."""

    lab: str
    folder: str
    # The sizes, by hash.
    files: dict[str, int]


class StartUpload(Request[ByteCount]):
    """Starts or resumes an upload. The reply is the offset to send from."""

    sha256: str
    size: int

    def is_consistent(self, reply: int, payload: bytes) -> bool:
        return reply <= self.size

    def outcome(self, reply: int) -> str:
        return f"from byte {reply}"


class WriteUpload(Request[None]):
    """The payload is the next chunk of the file."""

    is_frequent = True


class FinishUpload(Request[None]):
    pass


class Arrange(Request[Line]):
    """Links uploaded files into a model's folder under their names. The reply is the folder's path."""

    folder: str
    # Each has a `name`, a `sha256` and a `size`.
    files: list[dict[str, object]]


class Describe(Request[jobs.DescribedFile]):
    """Returns the real path, the size and the hash of a file."""

    path: str


class ReadChunk(Request[None]):
    """The payload of the reply is the chunk."""

    path: str
    offset: int
    size: int
    is_quick = is_frequent = True

    def is_consistent(self, reply: None, payload: bytes) -> bool:
        return len(payload) <= self.size

    def outcome(self, reply: None) -> str:
        return f"reading {self.path}"


class Prune(Request[None]):
    lab: str
    folders_in_use: list[str]
    jobs_in_use: list[str]
    spare_bytes: int
    most_jobs: int


# Jobs and engines.


class StartJob(SudoRequest[bool]):
    """Starts a job. The reply says whether lingering was turned on for it."""

    job_id: str
    job: Mapping[str, object]
    secret: str
    # A job contains the user's stop and start commands.
    unlogged = ("job", "secret")


class Follow(Request[jobs.JobStatus]):
    """Returns a job's status, and the new lines of its log and telemetry."""

    job_id: str
    offsets: list[int]
    known_phase: str
    wait: float
    is_quick = is_frequent = True

    def is_consistent(self, reply: jobs.JobStatus, payload: bytes) -> bool:
        # Both parts of the payload must end with a newline, so that no line is longer than a frame.
        ends, result = (reply["sizes"][0], len(payload)), reply["result"]
        if sum(reply["sizes"]) != len(payload) or any(payload[end - 1 : end] != b"\n" for end in ends if end):
            return False
        if result is None:
            return reply["phase"] != "awaiting-verdict"
        return result["caches"].keys() <= result["files"].keys()

    def outcome(self, reply: jobs.JobStatus) -> str:
        stderr = f", and its runner printed:\n{reply['runner_stderr']}" if reply["runner_stderr"] else ""
        return f"job {self.job_id} is {reply['phase']}{stderr}"


class Cancel(Request[None]):
    job_id: str
    is_quick = is_frequent = True

    def outcome(self, reply: None) -> str:
        return f"job {self.job_id} is cancelled"


class DiscardJob(Request[Line]):
    """Cancels a job and deletes its folder. The reply is the new path of the job's log."""

    job_id: str
    keeps_log: bool = True


class Finalize(SudoRequest[Stored[jobs.VerdictRecord]]):
    """Records the verdict, and installs a ready engine. The reply is the first verdict that the job got."""

    job_id: str
    verdict: Mapping[str, object]
    keep_product: bool = False
    has_application: bool = False
    # A job that restarts the application. The board starts it unless this job will do that itself.
    restart: Mapping[str, object] | None = None
    unlogged = ("restart",)

    def is_consistent(self, reply: jobs.VerdictRecord, payload: bytes) -> bool:
        return reply["state"] != "ready" or reply.get("latency_ms") is not None

    def outcome(self, reply: jobs.VerdictRecord) -> str:
        return reply["state"]


class AddRejections(Request[None]):
    lab: str
    rejections: Sequence[Mapping[str, object]]
    is_quick = True


class InspectEngine(Request[engines.InspectedEngine]):
    path: str
    known: Mapping[str, str]
    libraries: Sequence[str] = ()
    unlogged = ("known",)


class CheckDestination(Request[engines.Destination]):
    path: str
    lab: str
    take_over: bool
    known: Mapping[str, str]
    libraries: Sequence[str] = ()
    unlogged = ("known",)


# The set-up.


class SetupState(Request[setup.SetupState]):
    lab: str
    paths: list[str]
    compiles: bool = False

    def is_consistent(self, reply: setup.SetupState, payload: bytes) -> bool:
        has_every_file = {*self.paths, *reply["ledger"]["files"]} <= reply["files"].keys()
        return has_every_file and (reply["tools"] is not None or not self.compiles)


class NoteEditTime(Request[None]):
    lab: str
    edited_at: float


class SetPowerMode(SudoRequest[Output]):
    """The reply is what nvpmodel printed."""

    lab: str
    number: int
    undo_to: str | None
    may_reboot: bool


class ForgetPowerMode(Request[None]):
    lab: str


class SetClocks(SudoRequest[None]):
    lab: str
    pinned: bool


class SetSwap(SudoRequest[None]):
    lab: str
    size_mb: int


class PlaceFile(SudoRequest[None]):
    lab: str
    path: str
    source: str
    sha256: str
    mode: int


class TakeBackFile(SudoRequest[None]):
    """Undoes `PlaceFile`."""

    lab: str
    path: str


class PlacePluginLibrary(SudoRequest[None]):
    lab: str
    key: str
    source: str
    sha256: str


class TakeBackPluginLibrary(SudoRequest[None]):
    lab: str


# The self-test. `owner` identifies the computer and the lab that run it.


class EnterSelftest(Request[None]):
    """Makes this agent and its jobs work in the self-test's folder, instead of ~/.jetfleet."""

    owner: str
    is_quick = True


class EndSelftest(Request[Literal["clean", "in-use", "lingering"]]):
    """Stops the self-test's jobs, and deletes its folder. Close the connection afterwards."""

    owner: str


# Joining and leaving a lab.


class Authorize(Request[bool]):
    """Adds a line to authorized_keys. The reply is False if its key was already there."""

    line: str
    is_quick = True
    unlogged = ("line",)


class Revoke(Request[setup.RevokedKeys]):
    """Removes a key from authorized_keys."""

    line: str
    dry_run: bool
    unlogged = ("line",)


class SetupOfOthers(Request[setup.OtherSetups]):
    lab: str


class RemoveEngines(SudoRequest[setup.RemovedEngines]):
    lab: str
    dry_run: bool


class RemoveWorkingFiles(Request[setup.RemovedFiles]):
    lab: str
    engines_go: bool
    dry_run: bool


class EndLingering(Request[setup.LingeringOutcome]):
    lab: str
    logged_periods: list[list[float]]
    dry_run: bool
