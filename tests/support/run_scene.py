"""Runs in a lab that exists only as records, for tests of the Builds page."""

import time
from dataclasses import replace

from jetfleet.builders.build_record import ExistingEngine, Request
from jetfleet.diagnosis.figures import AGREES, Figures
from tests.support.job_records import append, attempts, climb
from tests.support.large_lab import fill, made_up_lab


class Scene:
    """The boards are nano-0, nx-1, orin-2, nano-3, agx-4, nano-5 and so on. No board has an engine."""

    def __init__(self, store, board_count):
        self.store, lab = store, made_up_lab(board_count, 3, 0, store.lab_id)
        names = ("yolo", "lanes", "pose")
        models = [replace(model, name=name) for model, name in zip(lab.models, names, strict=True)]
        fill(store, replace(lab, models=models, assignments=[]))
        self.boards, self.models = lab.boards, {model.name: model for model in models}

    def queued(self, run, model, board, is_copy=False):
        source = ExistingEngine("0" * 64, 1000, "key", "nano-0", 2) if is_copy else None
        request = Request(f"~/{model}.engine", source=source, run=run)
        build = self.store.builds.open(self.boards[board], self.models[model], request)
        return self.update(build, handover="accepted", figures=Figures("trtexec", "fp16"))

    def update(self, build, **fields):
        self.store.builds.update(build.id, **fields)
        return self.store.builds.get(build.id)

    def running(self, run, model, board, seconds, share=0.7, kills=0, is_copy=False):
        """A build whose current attempt has run for `seconds`, and uses `share` of its board's RAM."""
        build, ram_mb = self.queued(run, model, board, is_copy), self.boards[board].hardware.ram_mb
        tops = [ram_mb * 1.55] * kills + [ram_mb * share]
        readings = "".join(
            climb(number * seconds, seconds, top, ram_mb, ram_mb // 2) for number, top in enumerate(tops)
        )
        append(self.store, build, attempts([960, 240, 64][: kills + 1], seconds, False), readings)
        return self.update(build, state="running", started_at=time.time() - seconds * (kills + 1))

    def ready(self, run, model, board, seconds, share=0.7, is_copy=False, **fields):
        build = self.running(run, model, board, seconds, share, is_copy=is_copy)
        if not is_copy:
            append(self.store, build, f"{seconds * 0.9:.3f} $ trtexec --loadEngine=candidate.engine\n")
        figures = replace(build.figures, comparison=AGREES, comparison_detail="within 0.1%")
        ended = {"state": "ready", "cause": "none", "latency_ms": 12.3, "figures": figures}
        return self.update(build, duration_s=seconds, **ended | fields)

    def killed(self, run, model, board, each_s=120):
        """A build that was killed for memory at each of its three attempts."""
        build, sizes = self.queued(run, model, board), [960, 240, 64]
        readings = "".join(climb(number * each_s, each_s, 6200) for number in range(3))
        append(self.store, build, log := attempts(sizes, each_s), readings)
        return self.update(
            build,
            state="failed",
            cause="out-of-memory",
            detail="The process was killed. Xorg uses 610 MB.",
            remedies=["swap", "stop-desktop"],
            line=log.count("\n"),
            duration_s=3 * each_s,
            attempts=[{"step": "build", "status": -9, "seconds": each_s, "workspace_mb": mb} for mb in sizes],
        )
