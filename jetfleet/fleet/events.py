"""The events that jetfleet publishes while it works. Any thread can publish an event."""

from dataclasses import dataclass, field
from functools import cached_property

from jetfleet.boards.telemetry.tegrastats import Sample
from jetfleet.builders.build_record import Build, Run
from jetfleet.planning.engine_status import Action, Cell
from jetfleet.planning.lab_state import LabState
from jetfleet.planning.plan import Plan, SyncOptions
from jetfleet.planning.runs import RunBuilds, group_by_run
from jetfleet.planning.time_left import UsualTimes


@dataclass(frozen=True)
class Notice:
    """Information for the user that is not an error."""

    text: str


@dataclass(frozen=True)
class Transfer:
    """The progress of an upload to a board, in bytes."""

    board: str
    model: str
    sent: int
    total: int


@dataclass(frozen=True)
class Activity:
    """What a build is waiting for on this computer. `text` is None when the wait is over."""

    build_id: str
    text: str | None
    is_trouble: bool = False


@dataclass(frozen=True)
class Following:
    """A sync has started a build, or has found one that is already queued or running."""

    build_id: str


@dataclass(frozen=True)
class Syncing:
    """A sync has started or ended. `options` says what it covers, and is None when it has ended."""

    run: Run
    options: SyncOptions | None


@dataclass(frozen=True)
class Preparing:
    """What a sync is doing on a board before it builds there. `text` is None when that is done."""

    run_id: str
    board_id: str
    text: str | None


@dataclass(frozen=True)
class Planned:
    """A sync's plan has changed. `cells` has the board id and model name of each engine that it works on."""

    run_id: str
    cells: frozenset[tuple[str, str]]


@dataclass(frozen=True)
class RunCancelled:
    """A whole run is being cancelled in this process."""

    run_id: str


@dataclass(frozen=True)
class SetupChanged:
    """A set-up change was made on a board."""

    board: str
    text: str


@dataclass(frozen=True)
class Reading:
    """One sample of a board's telemetry."""

    board_id: str
    # The time of the sample, on this computer's clock.
    at: float
    sample: Sample
    follows_gap: bool


@dataclass(frozen=True)
class MemoryHolders:
    """The processes that use the most memory on a board."""

    board_id: str
    # Each entry is a name, a process id and the memory in megabytes.
    processes: list[tuple[str, int, int]]


@dataclass(frozen=True)
class Alert:
    """A change in a board or a build that the user is notified of."""

    at: float
    text: str
    is_trouble: bool = True
    # The board or the build that the alert is about.
    board_id: str | None = None
    build_id: str | None = None
    # Whether the alert reports a success in which something was not checked.
    has_caveat: bool = False
    # Whether the alert warns of something that has not happened yet.
    is_forecast: bool = False


@dataclass(frozen=True)
class Snapshot(LabState):
    """The state of the whole lab and what a sync would do. It is published after every change."""

    plan: Plan = field(default_factory=Plan)

    @cached_property
    def runs(self) -> list[RunBuilds]:
        """The builds by run, newest first."""
        return group_by_run(self.builds)

    @cached_property
    def usual_times(self) -> UsualTimes:
        return UsualTimes(self.builds)

    @cached_property
    def queues(self) -> dict[str | None, list[Build]]:
        """The active builds by board id, newest first."""
        queues: dict[str | None, list[Build]] = {}
        for build in self.builds:
            if build.is_active:
                queues.setdefault(build.board_id, []).append(build)
        return queues

    @cached_property
    def earlier_failures(self) -> dict[str, str]:
        """By the id of an active build, the twin on which the same engine has failed in the same run."""
        active = [build for queue in self.queues.values() for build in queue if build.run and build.is_native]
        failed = {
            (build.run, build.engine_key): build.board
            for build in (self.builds if active else ())
            if build.state == "failed" and build.is_native
        }
        return {each.id: board for each in active if (board := failed.get((each.run, each.engine_key)))}

    @cached_property
    def cells_to_start(self) -> list[Cell]:
        """The cells for which a sync would start a build or a copy."""
        return [cell for cell in self.plan.cells if cell.step and cell.step.action is not Action.FOLLOW]


Event = (
    Notice
    | Transfer
    | Activity
    | Following
    | Syncing
    | Preparing
    | Planned
    | RunCancelled
    | SetupChanged
    | Reading
    | MemoryHolders
    | Alert
    | Snapshot
)
