"""Finds the measured latency in trtexec's summary."""

import re
from collections.abc import Iterable

_NUMBER = r"(\d+(?:\.\d+)?(?:e[+-]?\d+)?)"
# Several labels end in "Latency", hence the bracket. TensorRT 7 puts each figure on a line of its own,
# and only the host's carry "end to end".
_MEDIAN = re.compile(rf"\] Latency: .*median = {_NUMBER} ms|\bmedian: {_NUMBER} ms \(end to end")


def median_latency_ms(lines: Iterable[str]) -> float | None:
    """Of one inference as the host sees it: copy in, compute, copy out."""
    for line in lines:
        if found := _MEDIAN.search(line):
            return float(found[1] or found[2])
    return None
