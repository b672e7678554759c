"""An imitation of tegrastats as an ordinary user sees it. Its figures follow the imitated trtexec."""

import random
import sys
import time
from typing import Any

from .simulation import USABLE_SHARE, current_load, settings, swap_mb

_IDLE_C, _RISE_C = 38, 24


class Readings:
    """Makes one line after another. The temperature follows the load slowly."""

    def __init__(self, board: Any) -> None:
        self._board = board
        self._degrees = float(_IDLE_C)

    def line(self, load_mb: float, gpu_share: float, swap_total_mb: int) -> str:
        board = self._board
        total = board["ram_mb"]
        wanted = board["idle_ram_mb"] + load_mb + random.uniform(0, 25)
        used = int(min(total * USABLE_SHARE, wanted))
        swapped = min(swap_total_mb, max((used - total * 0.65) * 0.6, wanted - used, 0))
        self._degrees += (_IDLE_C + _RISE_C * gpu_share - self._degrees) * 0.06
        busy_core = 25 + 70 * (1 - gpu_share) if load_mb else 4
        loads = [busy_core * random.uniform(0.8, 1)] + [
            random.uniform(0, 12) for _ in range(board["cores"] - 1)
        ]
        words = [
            time.strftime("%m-%d-%Y %H:%M:%S") if board["stamps_time"] else "",
            "RAM {}/{}MB (lfb {}x4MB)".format(used, total, (total - used) // 12),
            "SWAP {}/{}MB (cached 0MB)".format(int(swapped), swap_total_mb),
            "CPU [{}]".format(",".join("{:.0f}%@1420".format(load) for load in loads)),
            "GR3D_FREQ {:.0f}%".format(99 * gpu_share),
        ]
        words += [
            "{}@{:g}C".format(name, 50 if name == "PMIC" else round(self._degrees + index * 0.8, 1))
            for index, name in enumerate(board["sensors"])
        ]
        for name, (idle_mw, loaded_mw) in board["rails"].items():
            draw = int((idle_mw + (loaded_mw - idle_mw) * gpu_share) * random.uniform(0.97, 1.03))
            words.append("{0} {1}{2}/{1}{2}".format(name, draw, "mW" if board["stamps_time"] else ""))
        return " ".join(words).strip()


def main() -> None:
    readings = Readings(settings())
    interval_s = int(sys.argv[sys.argv.index("--interval") + 1]) / 1000 if "--interval" in sys.argv else 1
    while True:
        load_mb, gpu_share = current_load()
        # Some real releases reportedly do not flush, so that their lines arrive late through a pipe.
        print(readings.line(load_mb, gpu_share, swap_mb()))
        time.sleep(interval_s / settings().get("speed", 1))
