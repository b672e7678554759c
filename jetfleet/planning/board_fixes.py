"""A fix, and the fixes that change a board. Both a failed build and a finding of `doctor` can have one."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from jetfleet.boards.board import Board
from jetfleet.boards.stack import version_key
from jetfleet.builders.build_record import Build
from jetfleet.planning import plugin_library
from jetfleet.planning.setup import Setup, boards_with_root_hooks, setup_of

SWAP, STOP_DESKTOP, JOIN_GROUPS, PLUGIN_LIBRARY = "swap", "stop-desktop", "join-groups", "rebuild-plugin"
# The most swap that the disk has room for is added.
_MORE_SWAP_GB = (4, 2, 1)
# The build needs some of the disk too.
_SPARE_DISK_MB = 1024
_FIRST_L4T_WITH_RENDER_NODES = (36,)


@dataclass(frozen=True)
class Fix:
    """A change that jetfleet can make, and the builds that it then tries again."""

    name: str
    # What it does, such as "Add 4 GB of swap".
    action: str
    # A sentence or two about what else changes.
    effect: str
    boards: Sequence[Board]
    # Fields of Setup, and commands to run, by board id.
    settings: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    board_commands: Mapping[str, str] = field(default_factory=dict)
    # Fields of BuildOptions, which make a new version of the model.
    options: Mapping[str, Any] = field(default_factory=dict)
    # If these boards and @tags are named, the options go into their assignments instead.
    assignment_places: Sequence[str] = ()
    # The boards that the new version also reaches, at their next sync.
    other_boards: Sequence[Board] = ()
    builds: Sequence[Build] = ()

    @property
    def needs_root(self) -> bool:
        return bool(self.settings or self.board_commands or self.name == PLUGIN_LIBRARY)

    @property
    def label(self) -> str:
        """All that it does, such as "Add 4 GB of swap and retry"."""
        return (
            f"{self.action} and retry" if self.builds and (self.needs_root or self.options) else self.action
        )

    @property
    def command(self) -> list[str]:
        """The arguments of the jetfleet command that applies it."""
        return ["fix", *(build.short_id for build in self.builds), "--with", self.name]

    def root_boards(self, boards: Sequence[Board], setups: Mapping[str, Setup]) -> list[Board]:
        """Returns those of the lab's boards on which the change or the retry runs something as root."""
        retried_ids = {build.board_id for build in self.builds}
        hooked = boards_with_root_hooks((board for board in boards if board.id in retried_ids), setups)
        paths = {(build.board_id, build.request.destination) for build in self.builds}
        hooked += [
            board
            for board in boards
            if board.id in retried_ids
            and any(
                each.needs_root and (board.id, path) in paths for path, each in board.status.engines.items()
            )
        ]
        return [*{board.id: board for board in [*(self.boards if self.needs_root else ()), *hooked]}.values()]


def board_fix(name: str, boards: Sequence[Board], setups: Mapping[str, Setup]) -> Fix | None:
    """Returns the named fix for those of the boards on which it would change something, if there are any."""
    make = {SWAP: _swap, STOP_DESKTOP: _stop_desktop, JOIN_GROUPS: _join_groups, PLUGIN_LIBRARY: _library}
    fix = make[name](boards, setups) if name in make and boards else None
    return fix if fix and fix.boards else None


def _swap(boards: Sequence[Board], setups: Mapping[str, Setup]) -> Fix:
    fitting = {board.id: size for board in boards if (size := _swap_that_fits_gb(board))}
    boards, more_gb = [board for board in boards if board.id in fitting], min(fitting.values(), default=0)
    settings = {
        each.id: {"swap_mb": (setup_of(each, setups).swap_mb or 0) + (more_gb << 10)} for each in boards
    }
    effect = (
        f"The swap file takes {more_gb} GB of the disk, and is added to /etc/fstab. "
        "It is part of the set-up, so it survives a reflash."
    )
    return Fix(SWAP, f"Add {more_gb} GB of swap", effect, boards, settings)


def _swap_that_fits_gb(board: Board) -> int | None:
    free_mb = board.hardware.disk_free_mb
    fitting = (gb for gb in _MORE_SWAP_GB if free_mb is None or (gb << 10) + _SPARE_DISK_MB <= free_mb)
    return next(fitting, None)


def _stop_desktop(boards: Sequence[Board], setups: Mapping[str, Setup]) -> Fix:
    boards = [board for board in boards if not setup_of(board, setups).stop_desktop]
    effect = "Each build stops the board's desktop, which closes the programs on it, and starts it again."
    settings = {board.id: {"stop_desktop": True} for board in boards}
    return Fix(STOP_DESKTOP, "Stop the desktop for builds", effect, boards, settings)


def _join_groups(boards: Sequence[Board], _setups: Mapping[str, Setup]) -> Fix:
    commands = {}
    for board in boards:
        has_render_group = version_key(board.stack.l4t or "") >= _FIRST_L4T_WITH_RENDER_NODES
        groups = "video,render" if has_render_group else "video"
        commands[board.id] = f"sudo usermod -aG {groups} {shlex.quote(board.address.user)}"
    effect = "The account that jetfleet logs in with joins the groups that may use the GPU."
    return Fix(JOIN_GROUPS, "Give the account GPU access", effect, boards, board_commands=commands)


def _library(boards: Sequence[Board], setups: Mapping[str, Setup]) -> Fix:
    def lacks_sources(board: Board) -> bool:
        sources = setup_of(board, setups).oss_plugins
        return not sources or sources.facts.version != plugin_library.release_of(board)

    boards = [board for board in boards if plugin_library.is_needed(board) and lacks_sources(board)]
    # One archive of sources serves one release. The other boards get their turn afterwards.
    boards = [
        each for each in boards if plugin_library.release_of(each) == plugin_library.release_of(boards[0])
    ]
    effect = (
        "One board compiles NVIDIA's open-source library, which takes many minutes. The old library is kept. "
        "Afterwards, every engine there needs a rebuild."
    )
    return Fix(PLUGIN_LIBRARY, "Rebuild the plugin library", effect, boards)
