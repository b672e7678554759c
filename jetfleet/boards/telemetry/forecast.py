"""Foresees the end of a board's memory from the recent growth of its RAM and swap."""

import math
from collections import deque
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from jetfleet.boards.telemetry.tegrastats import Sample

# Loading CUDA and cuDNN takes a gigabyte in about ten seconds, so the growth has to last longer than that.
_BLOCK_S, _BLOCKS = 6, 4
# A warning starts when the end is this near, and is withdrawn when it is further away than the second.
_WARN_WITHIN_S, _CALM_BEYOND_S = 60, 180
# The projection has to hold for this long, because one reading can be high by chance.
_CONFIRMED_AFTER_S = 2
_LEAST_RAM_SHARE = 0.75
# The kernel keeps this much of the RAM for itself, and kills a process before that is used.
_RESERVED_SHARE = 0.03
# With less room than this, the readings' own noise is as large as the growth that is left.
_NO_ROOM_MB = 50


@dataclass(frozen=True)
class Shortage:
    """Memory is about to run out. `seconds_left` is 0 if it is full already."""

    seconds_left: float
    growth_mb_per_s: float

    @property
    def text(self) -> str:
        if not self.seconds_left:
            return "Memory is full, so the builder may be killed at any moment."
        rate = max(1, round(self.growth_mb_per_s))
        return f"Memory is climbing by {rate} MB a second, and may run out in about {self._round_s} s."

    @property
    def label(self) -> str:
        return f"Memory runs out in about {self._round_s} s" if self.seconds_left else "Memory is full"

    @property
    def _round_s(self) -> int:
        return math.ceil(self.seconds_left / 10) * 10


class MemoryForecast:
    """Takes the readings of one process's run, in order. `shortage` is set while a warning is due."""

    def __init__(self) -> None:
        self.shortage: Shortage | None = None
        self._first_s: float | None = None
        self._calm_at_s = 0.0
        self._recent: deque[tuple[float, int]] = deque()

    def add(self, seconds: float, sample: Sample) -> None:
        used_mb = sample.ram_used_mb + (sample.swap_used_mb or 0)
        self._first_s = seconds if self._first_s is None else self._first_s
        self._recent.append((seconds, used_mb))
        while self._recent[0][0] <= seconds - _BLOCK_S * _BLOCKS:
            self._recent.popleft()
        room_mb = sample.ram_total_mb * (1 - _RESERVED_SHARE) + (sample.swap_total_mb or 0) - used_mb
        is_known = seconds - self._first_s >= _BLOCK_S * _BLOCKS
        projected = None
        if self.shortage and room_mb < _NO_ROOM_MB:
            projected = Shortage(0, 0)
        elif is_known and sample.ram_used_mb >= sample.ram_total_mb * _LEAST_RAM_SHARE:
            projected = self._projected(seconds, max(room_mb, _NO_ROOM_MB))
        if projected is None:
            self._calm_at_s = seconds
        self.shortage = projected if seconds - self._calm_at_s > _CONFIRMED_AFTER_S else None

    def _projected(self, now_s: float, room_mb: float) -> Shortage | None:
        blocks: list[list[int]] = [[] for _ in range(_BLOCKS)]
        for seconds, used_mb in self._recent:
            blocks[-1 - min(_BLOCKS - 1, max(0, int((now_s - seconds) // _BLOCK_S)))].append(used_mb)
        if not all(blocks):
            return None
        # A median ignores the spike of one tactic, and the smallest gain ignores one large allocation.
        gains = [later - earlier for earlier, later in pairwise(median(block) for block in blocks)]
        if (gain_mb := min(gains)) <= 0:
            return None
        # Growth that is slowing down is expected to go on slowing down at the same rate. The last median is
        # half a block old.
        slowing = min(1, math.sqrt(gains[-1] / gains[0]))
        for block in range((_CALM_BEYOND_S if self.shortage else _WARN_WITHIN_S) // _BLOCK_S):
            if (step_mb := gain_mb * slowing ** (block + 1.5)) >= room_mb:
                return Shortage((block + room_mb / step_mb) * _BLOCK_S, gain_mb / _BLOCK_S)
            room_mb -= step_mb
        return None
