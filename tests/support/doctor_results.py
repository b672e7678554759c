"""The results of `doctor` for a lab of records, from the real checks."""

from dataclasses import replace

from jetfleet.boards.facts import Hardware
from jetfleet.boards.status import Status
from jetfleet.fleet.boards.doctor import Result
from jetfleet.health import resources
from jetfleet.health.outcome import unchecked


def results_of_lab(boards):
    """No board has swap. The second and the third are short of disk, and the first six are at 5 W."""
    results = []
    for place, board in enumerate(boards):
        free_mb, mode = 100 * place if place in (1, 2) else 9000 + place, "5W" if place < 6 else "MAXN"
        hardware = Hardware(ram_mb=3964, swap_mb=0, disk_free_mb=free_mb, power_mode=mode)
        board = replace(board, hardware=hardware, status=Status(power_modes={"MAXN": 0, "5W": 1}))
        outcomes = {
            "gpu-access": unchecked("there are no GPU device nodes"),
            "swap": resources.check_swap(board, {}),
            "disk": resources.check_disk(board, {}),
            "power-mode": resources.check_power_mode(board, None),
            "clock": resources.check_clock(0, 0),
        }
        results += [Result(board.name, check, outcome) for check, outcome in outcomes.items()]
    return results
