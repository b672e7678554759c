"""The window on 100 simulated boards, each behind its own sshd, and the agent's cost. It needs a display."""

import os
import subprocess
import sys
import time
from contextlib import closing
from functools import partial
from pathlib import Path

from benchmarks.harness import lab_of, race, run
from benchmarks.probe import resident_mb
from jetfleet.demo.sample_models import write_samples
from jetfleet.fleet.monitoring.telemetry import Monitor

BOARDS, BUILDING, AGENT_S = 100, 10, 20
# A thousand lines a second, for as long as the board lives.
VERBOSE = """[[ $1 == --onnx* ]] && while sleep 0.25; do
seq -f "[01/19/2022-18:47:41] [V] [TRT] Tactic: $RANDOM%g Time: 0.5" 250; done"""
EMPTY_WINDOW = (
    "import os, pyqtgraph as pg; app = pg.mkQApp(); plot = pg.PlotWidget(); plot.show(); "
    "app.processEvents(); plot.grab(); os._exit(0)"
)
PROBE = [sys.executable, "-m", "benchmarks.probe"]


def measure_agent(bench, host):
    board = bench.store.boards.select(["board-0"])[0]
    bench.lab.link(board.id).scan()
    agent = Path("/proc", str(max(host.processes().keys() - host.job_processes().keys())))

    def busy_s():
        return sum(map(int, (agent / "stat").read_text().split()[13:15])) / os.sysconf("SC_CLK_TCK")

    with closing(Monitor(bench.lab)) as monitor:
        monitor.read(board, is_building=False)
        before, began = busy_s(), time.monotonic()
        while time.monotonic() - began < AGENT_S:
            monitor.read(board, is_building=False)
    print(
        f"The agent: {resident_mb(agent):.1f} MB, {(busy_s() - before) / AGENT_S:.2%} of a core", flush=True
    )


def main():
    # Real boards do not run on the desktop's processor. These inherit one core, and leave it the others.
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    with lab_of(BOARDS) as (workshop, bench, hosts):
        os.sched_setaffinity(0, cores)
        measure_agent(bench, hosts[0])
        model = bench.model(path=write_samples(workshop.folder / "models")["classifier"])
        for host in hosts[:BUILDING]:
            host.wrap_trtexec(VERBOSE)
        bench.api.build(model, [f"board-{number}" for number in range(BUILDING)], detach=True)
        for board in bench.store.boards.all():
            bench.lab.disconnect(board.id)
        print(f"{BOARDS} boards streaming, {BUILDING} building", flush=True)
        subprocess.run([*PROBE, "report_delays"], check=True, timeout=400)
        for host in hosts:
            host.power_off()
        # Or it would start on the page that it was left on.
        (bench.store.folder / "window.ini").unlink()
        runners = {
            "an empty pyqtgraph window": partial(run, sys.executable, "-c", EMPTY_WINDOW),
            "jetfleet": partial(run, *PROBE, "leave_once_filled"),
        }
        race(f"Starting with {BOARDS} boards offline", runners, rounds=25)


if __name__ == "__main__":
    main()
