"""A board of the lab, with the facts from its last scan."""

from dataclasses import dataclass, field
from functools import cached_property

from jetfleet.boards.address import Address, route_name
from jetfleet.boards.environment import Environment
from jetfleet.boards.facts import Hardware
from jetfleet.boards.stack import Stack
from jetfleet.boards.status import Status
from jetfleet.errors import LoginError, UnknownHostKeyError

# In these states, the board may have been reflashed or replaced.
NEEDS_REVIEW = ("key-changed", "different-board")


@dataclass(frozen=True)
class Board:
    id: str
    name: str
    address: Address
    jump: Address | None = None
    tags: tuple[str, ...] = ()
    state: str = "unknown"
    problem: str | None = None
    seen_at: float | None = None
    hardware: Hardware = field(default_factory=Hardware)
    stack: Stack = field(default_factory=Stack)
    stack_id: str | None = None
    status: Status = field(default_factory=Status)
    notes: str = ""
    former_addresses: tuple[Address, ...] = ()
    # The power mode from before a reflash. It is cleared when the board has that mode again.
    power_mode_to_restore: str | None = None

    @cached_property
    def host(self) -> Environment:
        """The environment of the board's own operating system."""
        hardware, status = self.hardware, self.status
        return Environment(
            name=self.name,
            board_id=self.id,
            stack=self.stack,
            tools=status.tools,
            python_modules=status.modules,
            plugins=status.plugins,
            module=hardware.module,
            architecture=hardware.architecture,
            compute_capability=hardware.compute_capability,
            dla_cores=hardware.dla_cores,
            int8=hardware.int8,
            power_mode=hardware.power_mode,
            variant=hardware.variant,
            loader_errors=tuple(status.loader_errors),
        )

    @property
    def route(self) -> str:
        return route_name(self.address, self.jump)

    @property
    def display_address(self) -> str:
        """The address to show to the user, including the jump host."""
        return f"{self.address} via {self.jump}" if self.jump else str(self.address)

    @property
    def login(self) -> tuple[str, str]:
        """The user and the route. Two boards cannot be added with the same pair."""
        return self.address.user, self.route

    @property
    def jump_route(self) -> str | None:
        return route_name(self.jump, None) if self.jump else None

    @property
    def targets(self) -> list[str]:
        """The targets that select this board in an assignment or a set-up.

        The last has the highest priority.
        """
        return [*(f"@{tag}" for tag in reversed(self.tags)), self.id]


def awaits_first_login(board: Board) -> bool:
    """Returns whether the board has answered, and its first login needs the user's input."""
    if board.state == UnknownHostKeyError.state:
        return board.problem is not None
    return board.state == LoginError.state and board.seen_at is None
