"""What the use cases report while they work. Events are published from any thread."""

from dataclasses import dataclass

from jetfleet.models.version import ModelVersion
from jetfleet.store.boards import Board
from jetfleet.store.builds import Build


@dataclass(frozen=True)
class Notice:
    """Something that the user should know, though nothing failed."""

    text: str


@dataclass(frozen=True)
class Transfer:
    board: str
    model: str
    sent: int
    total: int


@dataclass(frozen=True)
class Activity:
    """What is holding a build up on this side of the link. None when nothing is."""

    build_id: str
    text: str | None
    is_trouble: bool = False


@dataclass(frozen=True)
class Snapshot:
    """The whole lab, after anything in it changed."""

    boards: list[Board]
    models: list[ModelVersion]
    builds: list[Build]


Event = Notice | Transfer | Activity | Snapshot
