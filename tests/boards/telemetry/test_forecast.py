"""The warning that memory is about to run out."""

import math
import random

import numpy as np
import pytest

from jetfleet.boards.telemetry.forecast import MemoryForecast
from jetfleet.boards.telemetry.tegrastats import parse_samples
from tests.support.job_records import NANO_MB, reading

# The memory of a whole Nano during a real build that passed, from the [MemUsageChange] lines of its log.
REAL_BUILD = ([0, 2, 5, 7, 10, 263, 268], [2578, 2781, 3136, 3440, 3852, 3684, 3392])


def warnings(used_at, length_s, swap_mb=1982, noise_mb=25):
    """Returns the time and the shortage of each reading that has one."""
    forecast, noise, found = MemoryForecast(), random.Random(1), []
    for seconds in np.arange(0, length_s, 0.5):
        used_mb = used_at(seconds) + noise.uniform(-noise_mb, noise_mb)
        forecast.add(seconds, *parse_samples(reading(seconds, used_mb, swap_mb=swap_mb)))
        if forecast.shortage:
            found.append((seconds, forecast.shortage))
    return found


@pytest.mark.parametrize("swap_mb", [0, 1982])
@pytest.mark.parametrize("mb_per_s", [5, 20, 60])
def test_a_steady_climb_is_announced_early_and_until_the_end(swap_mb, mb_per_s):
    full_s = (NANO_MB * 0.97 + swap_mb - 900) / mb_per_s
    found = warnings(lambda seconds: 900 + mb_per_s * seconds, full_s + 10, swap_mb)
    first_s, first = found[0]
    assert 10 < full_s - first_s < 75 and 0.5 < first.seconds_left / (full_s - first_s) < 2
    assert first.growth_mb_per_s == pytest.approx(mb_per_s, rel=0.5)
    assert "may run out in about" in first.text and found[-1][1].text.startswith("Memory is full")


@pytest.mark.parametrize("swap_mb", [0, 1982])
@pytest.mark.parametrize(
    "used_at",
    [
        lambda seconds: np.interp(seconds, *REAL_BUILD),
        *(
            lambda seconds, tau=tau: 3600 - 2700 * math.exp(-seconds / tau)  # It levels off.
            for tau in (5, 20, 60, 150)
        ),
        lambda seconds: 3700,
        lambda seconds: 2600 if seconds < 100 else 3750,  # One large allocation.
        lambda seconds: 3000 + 750 * (seconds % 8 < 2),  # The spikes of tactics.
        lambda seconds: 3000 + 700 * (seconds % 10) / 10,
    ],
)
def test_no_warning_for_memory_that_stays_below_its_end(used_at, swap_mb):
    assert not warnings(used_at, 400, swap_mb)


def test_the_warning_is_withdrawn_when_the_climb_stops():
    found = warnings(lambda seconds: 900 + 30 * min(seconds, 140), 300)
    assert found and found[-1][0] < 155
