"""Which of the flags that jetfleet uses a given trtexec accepts. An unknown flag is fatal to it."""

import re

from jetfleet.boards.stack import version_key

OLDEST = (7, 1)
_NEWEST = (10, 16)
# First and last release, from NVIDIA's sampleOptions.cpp at each tag.
_RELEASES = {
    "--fp16": (OLDEST, _NEWEST),
    "--int8": (OLDEST, _NEWEST),
    "--calib": (OLDEST, _NEWEST),
    "--workspace": (OLDEST, (8, 6)),
    "--memPoolSize": ((8, 4), _NEWEST),
    "--timingCacheFile": ((8, 0), _NEWEST),
    "--buildOnly": (OLDEST, (8, 6)),
    "--skipInference": ((8, 6), _NEWEST),
}


def known_flags(tensorrt: str | None) -> frozenset[str] | None:
    """None for a release that the table does not cover: its own `--help` has to decide."""
    release = version_key(tensorrt or "")[:2]
    if not release or release > _NEWEST:
        return None
    return frozenset(flag for flag, (first, last) in _RELEASES.items() if first <= release <= last)


def flags_in_help(help_text: str) -> frozenset[str]:
    """Only those that open an entry: descriptions go on mentioning flags that are gone."""
    return frozenset(re.findall(r"^[ \t]{0,8}(--\w+)", help_text, re.MULTILINE))
