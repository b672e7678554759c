"""Says which flags each release of trtexec accepts, and which of a job's commands each flag acts on.

The table `trtexec_flags.csv` follows NVIDIA's trtexec.cpp and sampleOptions.cpp at each release's tag.
"""

from enum import StrEnum
from functools import cache
from typing import NamedTuple

from jetfleet.resource_files import read_table
from jetfleet.text import did_you_mean

# TensorRT's major and minor version.
Release = tuple[int, ...]
# The releases that the table covers.
OLDEST, NEWEST = (5, 1), (11, 1)
# TensorRT 10 may still get releases, although the table goes on with 11.
_NEWEST_OF_10 = (10, 16)


class Use(StrEnum):
    """The commands that a flag acts on."""

    BUILD = "build"
    # The build, and every command that loads the engine.
    BOTH = "both"
    # Every command that loads the engine.
    RUNS = "runs"
    # Only the run that is timed.
    TIMING = "timing"
    # A run of its own, because the flag would change the timing or replace jetfleet's inputs and outputs.
    REPORT = "report"


class _Flag(NamedTuple):
    name: str
    first: Release
    # None if the newest release still has the flag.
    last: Release | None
    use: Use
    # The flag that does the same in other releases.
    other_name: str


@cache
def _flags() -> list[_Flag]:
    def release(text: str) -> Release:
        return tuple(map(int, text.split(".")))

    return [
        _Flag(
            row["flag"],
            release(row["first"]),
            release(row["last"]) if row["last"] else None,
            Use(row["use"]),
            row["other_name"],
        )
        for row in read_table("trtexec_flags.csv")
    ]


def flag_of(argument: str) -> str:
    return argument.partition("=")[0]


def release_text(release: Release) -> str:
    return ".".join(map(str, release))


def nearest_known(release: Release) -> Release:
    """Returns the release itself or, if it is newer than the table, the last one before it in the table."""
    return min(release, _NEWEST_OF_10 if release < (11,) else NEWEST)


@cache
def flags_of_release(release: Release) -> frozenset[str]:
    """Returns the flags that a release accepts, or those of the nearest known release."""
    release = nearest_known(release)
    return frozenset(each.name for each in _flags() if each.first <= release <= (each.last or release))


def flags_of_any_release() -> frozenset[str]:
    return frozenset(each.name for each in _flags())


def use_of(argument: str) -> Use:
    """Returns where an argument acts. A flag that is newer than the table is taken to act on the build."""
    flag = flag_of(argument)
    return next((each.use for each in _flags() if each.name == flag), Use.BUILD)


def is_missing(flag: str, release: Release) -> bool:
    """Says whether the table shows that this release rejects the flag."""
    if release < OLDEST or flag in flags_of_release(release):
        return False
    return release == nearest_known(release) or any(each.name == flag for each in _flags())


def missing_flag_advice(flag: str, release: Release) -> str:
    """Returns one sentence that says what to do about a flag that this release does not have."""
    accepted, rows = flags_of_release(release), [each for each in _flags() if each.name == flag]
    if not rows:
        nearest = did_you_mean(flag, sorted(accepted)) or did_you_mean(flag, (each.name for each in _flags()))
        return nearest.strip() or "Check its spelling, or remove it."
    if rows[0].other_name in accepted:
        return f"Use {rows[0].other_name} instead."
    if later := [each.first for each in rows if each.first > release]:
        return f"Remove it, or use a JetPack with TensorRT {release_text(later[0])} or newer."
    last = rows[-1].last
    return (
        f"Remove it, or use a JetPack with TensorRT {release_text(last)} or older." if last else "Remove it."
    )
