"""What the imitated tools share: the board's settings, and the load that the builders put on it."""

import functools
import json
import os
import time
from typing import Any, Tuple

ROOT = os.environ.get("JETFLEET_ROOT", "")
LIBRARY_FOLDER = "/usr/lib/aarch64-linux-gnu"
_LOAD = ROOT + "/run/simulated-load"
_LOAD_LASTS_S = 1.5
# The kernel keeps some of the RAM for itself.
USABLE_SHARE = 0.97


@functools.lru_cache()
def settings() -> Any:
    with open(ROOT + "/etc/simulation.json") as file:
        return json.load(file)


def version_numbers() -> Tuple[int, ...]:
    """Returns the four numbers of TensorRT's version."""
    return tuple(map(int, (settings()["tensorrt"] + ".0.0").split(".")[:4]))


@functools.lru_cache()
def release() -> Tuple[int, ...]:
    """Returns TensorRT's major and minor version."""
    return version_numbers()[:2]


def work(share_of_build: float, gpu_share: float, ram_mb: float = 600) -> None:
    """Waits for a share of the board's build time, and meanwhile shows this load in tegrastats."""
    until = time.monotonic() + share_of_build * settings()["build_seconds"] / settings().get("speed", 1)
    while time.monotonic() < until:
        _set_load(ram_mb, gpu_share)
        time.sleep(max(0, min(0.2, until - time.monotonic())))


def swap_mb() -> int:
    with open(ROOT + "/proc/swaps") as file:
        return sum(int(line.split()[2]) for line in list(file)[1:]) >> 10


def fits_in_memory(ram_mb: float) -> bool:
    """Returns whether the board's RAM and swap have room for a process of this size."""
    return bool(settings()["idle_ram_mb"] + ram_mb < settings()["ram_mb"] * USABLE_SHARE + swap_mb())


def _set_load(ram_mb: float, gpu_share: float) -> None:
    draft = "{}.{}".format(_LOAD, os.getpid())
    with open(draft, "w") as file:
        json.dump([time.monotonic(), ram_mb, gpu_share], file)
    os.replace(draft, _LOAD)


def current_load() -> Tuple[float, float]:
    """Returns the megabytes and the share of the GPU that a running build uses."""
    try:
        with open(_LOAD) as file:
            since, ram_mb, gpu_share = json.load(file)
    except FileNotFoundError:
        return 0, 0
    return (ram_mb, gpu_share) if time.monotonic() - since < _LOAD_LASTS_S else (0, 0)
