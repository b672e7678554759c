"""A board's set-up: the settings, files and commands that the user wants on it. The default is empty."""

import re
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any

from jetfleet.boards.board import Board
from jetfleet.errors import InputError
from jetfleet.models.binaries.source_archives import ArchiveFacts
from jetfleet.models.version import FileSet, ModelFile, digest

# These identify a job's stop and start commands. They are stored in jobs on boards, so they must not change.
APPLICATION, DESKTOP = "the application", "the desktop"
AWAITS_APPROVAL = (
    "came from a lab file, a teammate or a backup, and waits for your approval. "
    "Review it with `jetfleet setup approve`."
)
COMMANDS = ("stop_command", "start_command", "health_command", "log_command")
HEALTH_TIMES = ("health_timeout_s", "health_watch_s")
# A Nano can take half a minute to load an engine, and an application often crashes only at its first frame.
HEALTH_TIMEOUT_S, HEALTH_WATCH_S, _LONGEST_HEALTH_S = 60, 15, 3600
_PAUSE_ITEMS = frozenset((*COMMANDS, "stop_desktop"))
_SMALLEST_SWAP_MB, _LARGEST_SWAP_MB = 16, 1 << 18
# `sudo -n` does not match: it is for an account that may run only that command without a password.
_SUDO = re.compile(r"\s*sudo\s+(?!-n\s)")
_UNIT = re.compile(r"[A-Za-z0-9_][A-Za-z0-9:_.@\\-]{0,254}")
# $1 is the job's folder. A desktop that was not running is not started.
# Stopping the desktop logs its user out. NetworkManager then ends that user's private connections, and cannot
# renew one whose password is in the user's keyring. The board could be out of reach until someone logs in.
# nmcli exits with 8 if NetworkManager is not running.
_STOP_DESKTOP = r"""sudo systemctl is-active --quiet display-manager || exit 0
unknown() { echo "nmcli did not say whether the network needs the desktop. Run nmcli to see why."; exit 1; }
active=$(nmcli -t -f UUID connection show --active 2>/dev/null)
case $? in 0 | 8 | 127) ;; *) unknown ;; esac
for uuid in $active; do
    settings=$(nmcli -t connection show uuid "$uuid") || unknown
    if grep -qE '^(connection\.permissions:user|802-1[^:]*-flags:[123])' <<< "$settings"; then
        name=$(sed -n 's/^connection\.id://p' <<< "$settings")
        echo "The network connection $name works only while its user is logged in." \
            "In the board's network settings, make it available to all users, and save its password for all."
        exit 1
    fi
done
touch "$1/desktop"; systemctl stop display-manager
"""
_START_DESKTOP = 'sudo test -e "$1/desktop" || exit 0; systemctl start display-manager'


@dataclass(frozen=True)
class SetupFile:
    """A stored file that a set-up puts on a board."""

    name: str
    sha256: str
    size: int
    mode: int

    @property
    def is_private(self) -> bool:
        return not self.mode & 0o044

    @property
    def file_set(self) -> FileSet:
        return FileSet(self.name, [ModelFile("file", self.sha256, self.size)])


@dataclass(frozen=True)
class Archive:
    """An archive of TensorRT's sources or of CMake."""

    file: SetupFile
    facts: ArchiveFacts

    @property
    def text(self) -> str:
        return f"{self.file.name} ({self.facts.version})"


@dataclass(frozen=True)
class Setup:
    """The set-up of a board or a tag. An item that is None comes from the board's tags, or is not changed."""

    power_mode: str | None = None
    jetson_clocks: bool | None = None
    swap_mb: int | None = None
    # By their paths on the board.
    files: dict[str, SetupFile] = field(default_factory=dict)
    stop_command: str | None = None
    start_command: str | None = None
    # It has to pass within the timeout after the start, and then keep passing for the time of the watch.
    health_command: str | None = None
    health_timeout_s: int | None = None
    health_watch_s: int | None = None
    # It prints the application's log after a failure.
    log_command: str | None = None
    stop_desktop: bool | None = None
    # The sources of NVIDIA's open-source plugin library, and a CMake for a board whose own is too old.
    oss_plugins: Archive | None = None
    cmake: Archive | None = None
    # The items that this computer must not apply until its user approves them.
    unapproved: tuple[str, ...] = field(default=(), compare=False)

    def hashes(self) -> dict[str, str]:
        """Returns the hash of each item that makes a board do something, by field name or by file path."""
        values = asdict(self)
        for name in ("unapproved", *HEALTH_TIMES):
            del values[name]
        files = values.pop("files")
        return {item: digest(value) for item, value in (values | files).items() if value}

    def why_hooks_may_not_run(self, board_name: str) -> str | None:
        """Returns the reason why the stop and start commands may not run, or None if they may.

        Without these commands nothing is built, because the application would keep running during the build.
        """
        if _PAUSE_ITEMS.isdisjoint(self.unapproved):
            return None
        return f"A command that {board_name} runs before or after a build {AWAITS_APPROVAL}"

    @property
    def stored_files(self) -> list[SetupFile]:
        return [
            *self.files.values(),
            *(archive.file for archive in (self.oss_plugins, self.cmake) if archive),
        ]

    def check(self) -> None:
        """Raises `InputError` if the set-up is invalid."""
        if self.swap_mb and not _SMALLEST_SWAP_MB <= self.swap_mb <= _LARGEST_SWAP_MB:
            raise InputError(
                f"A swap file of {self.swap_mb} MB is not possible. Give a size from {_SMALLEST_SWAP_MB} to "
                f"{_LARGEST_SWAP_MB} megabytes, such as 4096."
            )
        if bool(self.stop_command) != bool(self.start_command):
            raise InputError(
                "The application needs both a stop command and a start command. Give the missing one."
            )
        if any("\0" in (getattr(self, name) or "") for name in COMMANDS):
            raise InputError("A command cannot contain a NUL character. Remove it.")
        for seconds, least, what in (
            (self.health_timeout_s, 1, "timeout"),
            (self.health_watch_s, 0, "watch"),
        ):
            if seconds is not None and not least <= seconds <= _LONGEST_HEALTH_S:
                raise InputError(
                    f"The health {what} cannot be {seconds} s. Give {least} to {_LONGEST_HEALTH_S} seconds."
                )

    @property
    def health_times(self) -> tuple[int, int]:
        """The timeout and the watch in seconds, with their defaults."""
        watch_s = HEALTH_WATCH_S if self.health_watch_s is None else self.health_watch_s
        return self.health_timeout_s or HEALTH_TIMEOUT_S, watch_s

    def stop_start_hooks(self) -> list[dict[str, Any]]:
        """Returns the commands that run before and after a job, in the format that the job runner reads."""
        commands = {
            APPLICATION: (self.stop_command, self.start_command),
            DESKTOP: (_STOP_DESKTOP, _START_DESKTOP) if self.stop_desktop else (None, None),
        }
        pauses: list[dict[str, Any]] = [
            {"subject": subject, "stop": shell_command(stop), "start": shell_command(start)}
            for subject, (stop, start) in commands.items()
            if stop and start
        ]
        if self.start_command and self.health_command:
            timeout_s, watch_s = self.health_times
            pauses[0] |= {
                "health": shell_command(self.health_command),
                "timeout_s": timeout_s,
                "watch_s": watch_s,
            }
        if self.start_command and self.log_command:
            pauses[0]["log"] = shell_command(self.log_command)
        return pauses


def needs_root(pauses: list[dict[str, Any]]) -> bool:
    """Says whether any command of these pauses runs as root."""
    return any(
        pause[name]["as_root"]
        for pause in pauses
        for name in ("stop", "start", "health", "log")
        if name in pause
    )


def service_commands(unit: str) -> dict[str, str]:
    """Returns the application's commands for a systemd unit, by their fields in Setup."""
    if not _UNIT.fullmatch(unit):
        raise InputError(f"{unit!r} is not the name of a systemd unit. Give a name such as app.service.")
    unit = shlex.quote(unit)
    return {
        "stop_command": f"sudo systemctl stop {unit}",
        # This also resets the count of restarts, and lets a unit start that has hit its start limit.
        "start_command": f"sudo systemctl reset-failed {unit} 2> /dev/null; systemctl start {unit}",
        # A service in a crash loop is active for most of the time, so its restarts count too.
        "health_command": f"systemctl is-active {unit} && "
        f"! systemctl show -p NRestarts {unit} | grep '=[1-9]'",
        "log_command": f'sudo journalctl -u {unit} --no-pager -o cat -n 200 --since "@$STARTED_AT"',
    }


def service_of(setup: Setup) -> str | None:
    """Returns the systemd unit that the set-up's stop and start commands were made for, if there is one."""
    unit = (setup.stop_command or "").rpartition(" ")[2].strip("'")
    if not _UNIT.fullmatch(unit):
        return None
    made = service_commands(unit)
    is_made = all(getattr(setup, name) == made[name] for name in ("stop_command", "start_command"))
    return unit if is_made else None


def without_service_checks(setup: Setup) -> Setup:
    """Drops the health and log commands of a systemd unit, for an application that is started another way."""
    made = service_commands(unit) if (unit := service_of(setup)) else {}
    dropped: dict[str, Any] = {
        name: None
        for name in ("health_command", "log_command")
        if made and getattr(setup, name) == made[name]
    }
    return replace(
        setup, **dropped, unapproved=tuple(item for item in setup.unapproved if item not in dropped)
    )


def shell_command(text: str) -> dict[str, Any]:
    """Converts a command line to the format that the agent reads.

    If it starts with sudo, the whole line runs as root, because only that first sudo can get the password.
    """
    sudo = _SUDO.match(text)
    is_plain_sudo = sudo and not text.startswith("-", sudo.end())
    return {"script": text[sudo.end() :] if sudo and is_plain_sudo else text, "as_root": bool(sudo)}


def setup_of(board: Board, setups: Mapping[str, Setup]) -> Setup:
    """Returns the merged set-up of a board. The board's own items override those of its tags."""
    merged = Setup()
    for setup in filter(None, map(setups.get, board.targets)):
        given = {each.name: getattr(setup, each.name) for each in fields(Setup)}
        if setup.start_command:
            merged = without_service_checks(merged)
        given["files"] = merged.files | setup.files
        inherited = (item for item in merged.unapproved if given.get(item, setup.files.get(item)) is None)
        given["unapproved"] = (*inherited, *setup.unapproved)
        merged = replace(merged, **{name: value for name, value in given.items() if value is not None})
    return merged


def boards_with_root_hooks(boards: Iterable[Board], setups: Mapping[str, Setup]) -> list[Board]:
    """Returns the boards that have a stop or start command that runs as root."""
    return [board for board in boards if needs_root(setup_of(board, setups).stop_start_hooks())]
