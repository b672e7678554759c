"""Parses the raw facts that the agent read on a board."""

import re
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from jetfleet.boards.module import identify_module
from jetfleet.boards.stack import Stack, identify_stack
from jetfleet.boards.status import Status, read_status
from jetfleet.text import printable

if TYPE_CHECKING:
    # Commands that contact no board start faster without these imports.
    from jetfleet.boards.replies.readings import Facts, StackFacts


@dataclass(frozen=True)
class Hardware:
    """The facts about a board other than its stack. Any of them may be missing."""

    model: str | None = None
    module: str | None = None
    serial: str | None = None
    compute_capability: str | None = None
    dla_cores: int | None = None
    int8: bool | None = None
    hostname: str | None = None
    system: str | None = None
    architecture: str | None = None
    power_mode: str | None = None
    ram_mb: int | None = None
    swap_mb: int | None = None
    zram_mb: int | None = None
    disk_free_mb: int | None = None
    # What tells the module from another one of the same name, such as "Industrial".
    variant: str | None = None


@dataclass(frozen=True)
class Inventory:
    """Everything that one scan found on a board."""

    hardware: Hardware = field(default_factory=Hardware)
    stack: Stack = field(default_factory=Stack)
    status: Status = field(default_factory=Status)
    models_folder: str = ""
    # The fields of each of this lab's rejections that the board has.
    rejections: list[dict[str, Any]] = field(default_factory=list)


def read_inventory(facts: "Facts") -> Inventory:
    model = _first_string(facts.get("model"))
    meminfo = facts.get("meminfo") or ""
    ram_mb = _megabytes(meminfo, "MemTotal")
    module = identify_module(model, (facts.get("compatible") or "").split("\0"), ram_mb)
    disk_free = facts.get("disk_free_bytes")
    hardware = Hardware(
        model=model,
        module=module.name,
        serial=_serial(facts.get("serial")),
        compute_capability=module.compute_capability,
        dla_cores=module.dla_cores,
        int8=module.int8,
        hostname=_first_string(facts.get("hostname")),
        system=_line_value(r'^PRETTY_NAME="?([^"\n]+)', facts.get("os_release")),
        architecture=_first_string(facts.get("architecture")),
        power_mode=_line_value(r"NV Power Mode: *(.+)", facts.get("nvpmodel")),
        ram_mb=ram_mb,
        swap_mb=_megabytes(meminfo, "SwapTotal"),
        zram_mb=_zram_mb(facts.get("swaps")),
        disk_free_mb=None if disk_free is None else disk_free >> 20,
        variant=module.variant,
    )
    # A running build frees its memory before the next build starts, so that memory counts as available.
    available = (_megabytes(text or "", "MemAvailable") for text in (meminfo, facts.get("idle_meminfo")))
    library = facts.get("plugin_library")
    return Inventory(
        hardware,
        replace(read_stack(facts), plugin_library=library["sha256"] if library else None),
        read_status(facts, max((amount for amount in available if amount is not None), default=None)),
        facts.get("models_folder") or "",
        [*map(dict, facts.get("rejections") or [])],
    )


def read_stack(facts: "StackFacts") -> Stack:
    """Returns the stack without its plugin library."""
    return identify_stack(
        facts.get("packages") or {},
        facts.get("tegra_release"),
        facts.get("cuda_folder"),
        facts.get("deepstream_version"),
    )


def _first_string(text: str | None) -> str | None:
    return printable((text or "").partition("\0")[0]).strip() or None


def _line_value(pattern: str, text: str | None) -> str | None:
    found = re.search(pattern, text or "", re.MULTILINE)
    return _first_string(found[1]) if found else None


def _serial(text: str | None) -> str | None:
    """Returns the serial number, or None if it is invalid.

    A blank EEPROM reads as one repeated byte, which would make different boards look like the same board.
    """
    serial = _first_string(text)
    return serial if serial and serial.isascii() and len(set(serial)) > 1 else None


def _megabytes(meminfo: str, name: str) -> int | None:
    kilobytes = _line_value(rf"^{name}:[ \t]*(\d{{1,10}}) kB", meminfo)
    return None if kilobytes is None else int(kilobytes) >> 10


def _zram_mb(swaps: str | None) -> int | None:
    if swaps is None:
        return None
    return sum(map(int, re.findall(r"^/dev/zram\d+\s+\w+\s+(\d{1,10})\b", swaps, re.MULTILINE))) >> 10
