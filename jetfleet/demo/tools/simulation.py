"""What the imitated tools share: the board's settings, and the load that trtexec puts on it."""

import json
import os
import time
from typing import Any, Tuple

ROOT = os.environ.get("JETFLEET_ROOT", "")
_LOAD = ROOT + "/run/simulated-load"
_LOAD_LASTS_S = 1.5


def settings() -> Any:
    with open(ROOT + "/etc/simulation.json") as file:
        return json.load(file)


def set_load(ram_mb: float, gpu_share: float) -> None:
    with open(_LOAD + ".new", "w") as file:
        json.dump([time.monotonic(), ram_mb, gpu_share], file)
    os.replace(_LOAD + ".new", _LOAD)


def current_load() -> Tuple[float, float]:
    try:
        with open(_LOAD) as file:
            since, ram_mb, gpu_share = json.load(file)
    except FileNotFoundError:
        return 0, 0
    return (ram_mb, gpu_share) if time.monotonic() - since < _LOAD_LASTS_S else (0, 0)
