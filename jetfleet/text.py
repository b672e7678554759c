"""Formats values as text, and checks names. Both the window and the commands use it."""

import re
import shlex
from collections.abc import Iterable, Sequence
from functools import lru_cache

from jetfleet.errors import InputError

_ESCAPES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
_CONTROLS = dict.fromkeys([*range(0x09), *range(0x0B, 0x20), *range(0x7F, 0xA0), *range(0xD800, 0xE000)])
_NUMBERS = re.compile(r"(\d{1,18})")
_LONGEST_NAME_BYTES = 200
_MOST_LISTED = 3


def printable(text: str) -> str:
    """Removes colour codes and control characters, which a board could use to control the terminal."""
    return text if text.isprintable() else _ESCAPES.sub("", text).translate(_CONTROLS)


def checked_name(name: str, kind: str) -> str:
    """Returns the name without surrounding spaces, or raises if it is invalid. `kind` appears in errors."""
    name = name.strip()
    if not name:
        raise InputError(f"The {kind} is empty. Enter one.")
    if not name.isprintable():
        raise InputError(f"The {kind} {name!r} contains a control character. Choose another.")
    if len(name.encode()) > _LONGEST_NAME_BYTES:
        raise InputError(f"The {kind} is longer than {_LONGEST_NAME_BYTES} bytes. Choose a shorter one.")
    return name


@lru_cache(maxsize=4096)
def natural_order(text: str) -> tuple[object, ...]:
    """Returns a sort key that ignores case and compares numbers by value, so nano-2 comes before nano-10."""
    parts = _NUMBERS.split(text.casefold())
    # The text itself decides between nano-1 and Nano-01, so that equal keys mean equal names.
    return tuple(int(part) if place % 2 else part for place, part in enumerate(parts)), text


def upper_first(text: str) -> str:
    """Makes the first letter a capital. Unlike `str.capitalize`, it leaves `FP16` and names as they are."""
    return text[:1].upper() + text[1:]


def lower_first(text: str) -> str:
    return text[:1].lower() + text[1:]


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """Returns a sentence such as " Did you mean nano-1?", or nothing if no known name is similar."""
    from difflib import get_close_matches

    by_lower_case = {name.lower(): name for name in known}
    nearest = get_close_matches(typed.lower(), by_lower_case, n=1)
    return f" Did you mean {by_lower_case[nearest[0]]}?" if nearest else ""


def command_text(*words: str) -> str:
    """Formats a jetfleet command for a message. The words are quoted, so it can be pasted into a shell."""
    return f"`jetfleet {shlex.join(words)}`"


def size_text(size_bytes: float) -> str:
    """Formats a size in powers of 1024, as tegrastats, `free` and `df -h` do."""
    for unit, scale in (("GB", 1 << 30), ("MB", 1 << 20), ("kB", 1 << 10)):
        if size_bytes >= scale:
            return f"{size_bytes / scale:.1f} {unit}"
    return f"{size_bytes:.0f} B"


def duration_text(seconds: float) -> str:
    """Formats a duration as `6:12` or `1:06:12`."""
    minutes, rest = divmod(int(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{rest:02}" if hours else f"{minutes}:{rest:02}"


def counted(number: int, noun: str) -> str:
    """Returns the number with its noun, such as `1 board` or `2 boards`."""
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def listed(names: Sequence[str]) -> str:
    """Joins names as `a, b and c`. A long list is shortened to `a, b, c and 9 more`."""
    shown = (
        [*names]
        if len(names) <= _MOST_LISTED + 1
        else [*names[:_MOST_LISTED], f"{len(names) - _MOST_LISTED} more"]
    )
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
