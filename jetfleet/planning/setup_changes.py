"""Lists the changes that make a board match its set-up.

An item that was removed from the set-up is undone.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from msgspec import Struct

from jetfleet.boards.board import Board
from jetfleet.boards.replies.setup import SetupState
from jetfleet.planning import plugin_library
from jetfleet.planning.setup import AWAITS_APPROVAL, Setup, SetupFile, shell_command
from jetfleet.text import did_you_mean, size_text

_SPARE_DISK_BYTES = 512 << 20


class SetPowerMode(Struct):
    name: str
    # The mode to restore when the power mode is removed from the set-up.
    undo_to: str | None


class ForgetPowerMode(Struct):
    pass


class SetClocks(Struct):
    pinned: bool


class SetSwap(Struct):
    size_mb: int


class PlaceFile(Struct):
    path: str
    file: SetupFile


class TakeBackFile(Struct):
    path: str


class PlacePluginLibrary(Struct):
    key: str


class TakeBackPluginLibrary(Struct):
    pass


Action = (
    SetPowerMode
    | ForgetPowerMode
    | SetClocks
    | SetSwap
    | PlaceFile
    | TakeBackFile
    | PlacePluginLibrary
    | TakeBackPluginLibrary
)


@dataclass(frozen=True)
class Change:
    """One change to a board, with the text that describes it to the user."""

    text: str
    action: Action
    needs_root: bool = True
    # Why the change cannot be made.
    obstacle: str | None = None
    # The user did not ask for this change, so a failure is only a notice.
    is_optional: bool = False
    awaits_approval: bool = False
    # The board has a newer set-up than the lab, so the change requires --take-over.
    is_conflict: bool = False

    @property
    def proposal(self) -> str:
        return f"{self.text} (as root)" if self.needs_root else self.text

    @property
    def is_blocking(self) -> bool:
        return bool(self.obstacle) and not self.is_optional


def setup_changes(
    board: Board, setup: Setup, found: SetupState, cached_keys: Collection[str]
) -> list[Change]:
    """Returns the changes in the order to make them. `found` is the state that the board reported."""
    ledger = found["ledger"]
    power = [
        _if_approved(each, setup, "power_mode") for each in _power_mode(board, setup, ledger["power_mode"])
    ]
    changes_mode = any(isinstance(change.action, SetPowerMode) and not change.obstacle for change in power)
    # Clocks are pinned for one power mode, so they must be unpinned before the mode changes.
    unpins = ledger["clocks"] and (not setup.jetson_clocks or (changes_mode and found["clocks_pinned"]))
    pins = setup.jetson_clocks and (changes_mode or not found["clocks_pinned"])
    pinning = Change("Pin the clocks with jetson_clocks", SetClocks(pinned=True))
    return [
        *([Change("Unpin the clocks", SetClocks(pinned=False))] if unpins else []),
        *power,
        *([_if_approved(pinning, setup, "jetson_clocks")] if pins else []),
        *(_if_approved(change, setup, "swap_mb") for change in _swap(board, setup.swap_mb or 0, found)),
        *_files(board, setup, found),
        *_plugin_library(board, setup, found, cached_keys),
    ]


def as_conflict(change: Change, board: Board) -> Change:
    """Blocks a change that would undo a set-up which is newer than the lab's."""
    obstacle = (
        f"The set-up on {board.name} is newer than the one in this data folder. Was a backup restored? "
        "Apply the newest lab file, or enter the set-up again. To make this change anyway, run `jetfleet "
        "sync --take-over`."
    )
    return replace(change, obstacle=obstacle, is_conflict=True)


def run_text(command: str) -> str:
    return "run as root" if shell_command(command)["as_root"] else "run"


def stop_start_texts(setup: Setup) -> list[str]:
    """Describes what the set-up stops and starts around each build."""
    texts = [
        f"{when} each build, {run_text(command)}: {command}"
        for when, command in (("Before", setup.stop_command), ("After", setup.start_command))
        if command
    ]
    if setup.health_command:
        timeout_s, watch_s = setup.health_times
        texts.append(
            f"After each start, {run_text(setup.health_command)}: {setup.health_command}. It has to pass "
            "within "
            f"{timeout_s} s, and with a new engine keep passing for {watch_s} s. If not, the earlier engine "
            "is put back"
        )
    if setup.log_command:
        texts.append(f"If the application fails, {run_text(setup.log_command)}: {setup.log_command}")
    if setup.stop_desktop:
        texts.append("Stop the board's desktop during each build, which closes the programs open on it")
    return texts or ["Stop no programs during builds"]


def _if_approved(change: Change, setup: Setup, *items: str) -> Change:
    if any(item in setup.unapproved for item in items):
        return replace(change, obstacle=f"It {AWAITS_APPROVAL}", awaits_approval=True)
    return change


def _power_mode(board: Board, setup: Setup, original: str | None) -> Iterator[Change]:
    now, modes = board.hardware.power_mode, board.status.power_modes
    wanted = setup.power_mode or original or board.power_mode_to_restore
    if wanted and wanted != now:
        offered = ", ".join(modes) or "none"
        unknown = f"{board.name} has no power mode {wanted}. Its modes are: {offered}."
        verb = "Change" if setup.power_mode else "Restore"
        undo_to = (original or board.power_mode_to_restore or now) if setup.power_mode else None
        yield Change(
            f"{verb} the power mode: {now or 'unknown'} → {wanted}",
            SetPowerMode(wanted, undo_to),
            obstacle=None if wanted in modes else unknown + did_you_mean(wanted, modes),
            is_optional=not (setup.power_mode or original),
        )
    if original and not setup.power_mode:
        yield Change("Stop managing the power mode", ForgetPowerMode(), needs_root=False)


def _swap(board: Board, wanted_mb: int, found: SetupState) -> Iterator[Change]:
    if wanted_mb and wanted_mb != found["swap_mb"]:
        needed = (wanted_mb - found["swap_mb"] << 20) + _SPARE_DISK_BYTES
        shortage = (
            f"{board.name} has only {size_text(found['free_bytes'])} of disk free. Choose a smaller swap "
            "file."
        )
        yield Change(
            f"Make a swap file of {size_text(wanted_mb << 20)}, /jetfleet.swap, and list it in /etc/fstab",
            SetSwap(wanted_mb),
            obstacle=shortage if needed > found["free_bytes"] else None,
        )
    elif not wanted_mb and found["ledger"]["swap"]:
        yield Change("Remove the swap file /jetfleet.swap, and its line in /etc/fstab", SetSwap(0))


def _files(board: Board, setup: Setup, found: SetupState) -> Iterator[Change]:
    for path, placed in found["ledger"]["files"].items():
        if path not in setup.files:
            there = found["files"][path]
            is_edited = there["exists"] and there["sha256"] != placed["sha256"]
            undo_text = f"Restore the original {path}" if there["has_original"] else f"Delete {path}"
            text = f"Keep {path}, because it was edited on the board" if is_edited else undo_text
            yield Change(text, TakeBackFile(path), there["needs_root"] and not is_edited)
    for path, file in setup.files.items():
        there = found["files"][path]
        if there["sha256"] != file.sha256:
            text = (
                f"Replace {path} with {file.name}, keeping the old file" if there["exists"] else f"Add {path}"
            )
            folder = f"{path} is a folder on {board.name}. Add the file's name, as in {path}/{file.name}."
            obstacle = folder if there["is_folder"] else None
            placing = Change(text, PlaceFile(path, file), there["needs_root"], obstacle)
            yield _if_approved(placing, setup, path)


def _plugin_library(
    board: Board, setup: Setup, found: SetupState, cached_keys: Collection[str]
) -> Iterator[Change]:
    placed, there = found["ledger"].get("plugin_library"), found["plugin_library"]
    if not (setup.oss_plugins and plugin_library.is_needed(board)):
        if placed:
            yield Change("Restore TensorRT's stock plugin library", TakeBackPluginLibrary())
        return
    key = plugin_library.library_key(board, setup.oss_plugins)
    if placed and there and (placed["key"], placed["sha256"]) == (key, there["sha256"]):
        return
    obstacle = plugin_library.why_not_these_sources(board, setup.oss_plugins, found)
    if key not in cached_keys and found["tools"]:
        obstacle = obstacle or plugin_library.why_no_build(board, setup.cmake, found["tools"])
    origin = "from the cache" if key in cached_keys else f"built for SM {board.hardware.compute_capability}"
    text = f"Replace TensorRT's plugin library with the open-source one, {origin}, keeping the stock file"
    yield _if_approved(
        Change(text, PlacePluginLibrary(key), obstacle=obstacle), setup, "oss_plugins", "cmake"
    )
