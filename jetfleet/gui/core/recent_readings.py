"""Keeps the last two minutes of each board's readings, for sparklines."""

import time
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass

from jetfleet.boards.telemetry.tegrastats import Sample
from jetfleet.fleet.events import Reading
from jetfleet.fleet.monitoring.telemetry import GAP_S

_SPAN_S = 120
_STEP_S = 2
_HEADROOM = 1.25


@dataclass(frozen=True, eq=False)
class Gauge:
    name: str
    # Returns the height of the sparkline, from 0 to 1, or None if the sample has no such reading.
    fraction: Callable[[Sample], float | None]
    text: Callable[[Sample], str]
    # Without a ceiling, `fraction` may exceed 1, and the sparkline is scaled to its own peak.
    has_ceiling: bool = True


RAM = Gauge(
    "RAM",
    lambda each: each.ram_used_mb / (each.ram_total_mb or 1),
    lambda each: f"{each.ram_used_mb / 1024:.1f}/{each.ram_total_mb / 1024:.1f} GB",
)
GPU = Gauge(
    "GPU",
    lambda each: None if each.gpu_percent is None else each.gpu_percent / 100,
    lambda each: f"{each.gpu_percent}%",
)
HEAT = Gauge(
    "Heat",
    lambda each: (hottest := each.hottest_c) and (hottest - 20) / 80,
    lambda each: f"{each.hottest_c:.0f} °C",
)
SWAP = Gauge(
    "Swap",
    lambda each: (each.swap_used_mb or 0) / each.swap_total_mb if each.swap_total_mb else None,
    lambda each: f"{(each.swap_used_mb or 0) / 1024:.1f}/{(each.swap_total_mb or 0) / 1024:.1f} GB",
)
CPU = Gauge(
    "CPU",
    lambda each: (load := each.mean_cpu_percent) and load / 100,
    lambda each: f"{each.mean_cpu_percent:.0f}%",
)
POWER = Gauge(
    "Power",
    lambda each: each.total_power_mw,
    lambda each: f"{(each.total_power_mw or 0) / 1000:.1f} W",
    has_ceiling=False,
)
# The three that sum up a board.
GAUGES = (RAM, GPU, HEAT)
_RECORDED = (*GAUGES, SWAP, CPU, POWER)


class RecentReadings:
    def __init__(self) -> None:
        # For each board, the name, process ID and megabytes of the processes that use the most memory.
        self.largest_processes: dict[str, list[tuple[str, int, int]]] = {}
        self._latest: dict[str, Reading] = {}
        # For each board, the start time of each step and the peak of each gauge during that step.
        self._steps: dict[str, deque[tuple[float, list[float | None]]]] = defaultdict(
            lambda: deque(maxlen=_SPAN_S // _STEP_S)
        )

    def add(self, reading: Reading) -> None:
        self._latest[reading.board_id], steps = reading, self._steps[reading.board_id]
        fractions, at = (
            [gauge.fraction(reading.sample) for gauge in _RECORDED],
            reading.at // _STEP_S * _STEP_S,
        )
        if steps and steps[-1][0] == at:
            fractions = [
                new if old is None else max(old, new or 0)
                for old, new in zip(steps.pop()[1], fractions, strict=True)
            ]
        steps.append((at, fractions))

    def sample(self, board_id: str) -> Sample | None:
        """Returns the board's latest sample, or None if that sample is out of date."""
        reading = self._latest.get(board_id)
        return reading.sample if reading and time.time() - reading.at <= GAP_S else None

    def text(self, board_id: str, gauge: Gauge) -> str:
        sample = self.sample(board_id)
        return "–" if sample is None or gauge.fraction(sample) is None else gauge.text(sample)

    def history(self, board_id: str, gauge: Gauge) -> list[list[tuple[float, float]]]:
        """Returns the age in seconds and the fraction of each recent step. A gap starts a new list."""
        index, now, last_at = _RECORDED.index(gauge), time.time(), 0.0
        runs: list[list[tuple[float, float]]] = []
        steps, top = self._steps.get(board_id, ()), 1.0
        if not gauge.has_ceiling:
            top = _HEADROOM * max((fractions[index] or 0 for _, fractions in steps), default=0) or 1
        for at, fractions in steps:
            if (fraction := fractions[index]) is not None and now - at <= _SPAN_S:
                if at - last_at > GAP_S + _STEP_S:
                    runs.append([])
                runs[-1].append((now - at, min(1, max(0, fraction / top))))
                last_at = at
        return runs
