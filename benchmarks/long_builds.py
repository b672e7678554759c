"""Opening a past build in the window and on the command line. There is no peer for this; needs a display."""

import gc
import time
from functools import partial

from PySide6.QtWidgets import QApplication

from benchmarks.harness import JETFLEET, lab_of, run
from jetfleet.builders.build_record import Request
from jetfleet.demo.sample_models import write_samples
from jetfleet.gui.shell.main_window import MainWindow

SAMPLE = (
    "RAM {}/7620MB (lfb 8x2MB) SWAP 851/3810MB (cached 1MB) "
    "CPU [15%@729,11%@729,14%@729,13%@729,11%@729,8%@729] "
    "GR3D_FREQ {}% cpu@53.9C soc2@52.4C soc0@50.7C gpu@53.3C tj@53.9C soc1@51.6C "
    "VDD_IN 12479mW/12479mW VDD_CPU_GPU_CV 4667mW/4667mW VDD_SOC 2817mW/2817mW"
)


def past_build(bench, model, line_count, seconds):
    build = bench.store.builds.open(bench.store.boards.all()[0], model, Request("~/net.engine"))
    bench.store.builds.update(build.id, state="failed", line=line_count)
    lines = [
        f"[01/19/2022-18:47:41] [V] [TRT] Tactic: {n * 7919} Time: {n % 97 / 7}"
        for n in range(line_count - 1)
    ]
    lines.append("[01/19/2022-18:47:41] [E] Engine set up failed")
    log = "".join(f"{seconds * n / line_count:.3f} | {line}\n" for n, line in enumerate(lines))
    samples = "".join(
        f"{n / 2} | {SAMPLE.format(2000 + n * 37 % 900, n * 13 % 100)}\n" for n in range(2 * seconds)
    )
    bench.store.job_logs(build.id).append([0, 0], [log.encode(), samples.encode()])
    return build


def timed(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def main():
    application = QApplication([])
    gc.disable()  # As in the app, where only a timer collects.
    with lab_of(1) as (workshop, bench, _):
        model = bench.model(path=write_samples(workshop.folder / "models")["classifier"])
        window = MainWindow(bench.lab)
        window.show()
        view = window.builds.view

        def open_in_window(build, line_count):
            window.bridge.build_wanted.emit(build.id)
            while not (view.build and view.build.id == build.id and view.log.current_line == line_count - 1):
                application.processEvents()
                time.sleep(0.002)
            window.grab()

        def redraw():
            view.refresh()
            view.chart.grab()

        for line_count, seconds in ((2_000, 600), (1_000_000, 6 * 3600)):
            build = past_build(bench, model, line_count, seconds)
            capture = bench.store.job_logs(build.id).telemetry
            print(f"{line_count} lines, {seconds // 60} minutes of telemetry")
            for name, work in {
                "window, to the error": partial(open_in_window, build, line_count),
                "window, one redraw": redraw,
                "jetfleet log": partial(run, JETFLEET, "log", build.id),
                "jetfleet stats": partial(run, JETFLEET, "stats", capture),
            }.items():
                print(f"  {name:<24}{timed(work):7.2f} s", flush=True)


if __name__ == "__main__":
    main()
