"""A made-up lab in which one model was timed in several ways. It exists only as records."""

import time
import uuid
from dataclasses import asdict, replace
from itertools import cycle

from jetfleet.boards.status import EngineFile
from jetfleet.builders.build_record import Build, Request
from jetfleet.demo.profiles import LAB
from jetfleet.diagnosis.figures import AGREES, Agreement, Figures, Report
from jetfleet.fleet.results.comparison import compare_results
from jetfleet.models.options import BuildOptions
from jetfleet.models.version import ModelFile, digest
from jetfleet.planning.lab_state import LabState
from tests.support.large_lab import fill, made_up_lab

LAYERS = [
    (f"/model.{22 - each}/cv{each % 3 + 1}/conv/Conv + PWN(Sigmoid, Mul)", 3 / (each + 1.5))
    for each in range(40)
]
_JETPACKS = {"nano": "4.6.1", "nx": "5.1.2", "agx": "4.5.1", "orin": "6.2"}
_CHANNELS = [Agreement(str(each), AGREES, 0.0001 + each / 1e5, 0.999999, 0.02) for each in range(6)]
REPORT = Report([Agreement("output0", AGREES, 0.00014, 0.971978, 0.31, None, _CHANNELS)], LAYERS)


class TimedLab:
    def __init__(self, board_count=4):
        """The boards are nano-0, nx-1, agx-2, orin-3, nano-4 and so on."""
        made_up, self.boards = made_up_lab(len(LAB), 1, 0), {}
        by_kind = {board.name.partition("-")[0]: board for board in reversed(made_up.boards)}
        for number, kind in zip(range(board_count), cycle(_JETPACKS)):
            like, name = by_kind[kind], f"{kind}-{number}"
            own = {
                "address": replace(like.address, user=name),
                "hardware": replace(like.hardware, serial=name),
            }
            self.boards[name] = replace(like, id=str(uuid.UUID(int=number)), name=name, **own)
            self.move_to(name, _JETPACKS[kind], like.stack.tensorrt)
        self._model = replace(made_up.models[0], name="yolo")
        self.versions, self.builds = [], []

    def add_version(self, precision, weights="first", name="yolo", **options):
        number = 1 + sum(each.name == name for each in self.versions)
        files = [ModelFile("yolo.onnx", digest(weights), 1000)]
        options = BuildOptions(precision, **options)
        self.versions.append(replace(self._model, name=name, number=number, files=files, options=options))

    def run(self, board_name, latency_ms, installs=True, **figures):
        """Records a run of the newest version, and returns its build."""
        board, model, count = self.boards[board_name], self.versions[-1], len(self.builds)
        usual = Figures(
            *("trtexec", model.precision, "GPU", 1, False, board.stack.jetpack, board.stack.tensorrt),
            *(board.hardware.power_mode, "scaling, up to GPU 921 MHz", "none", latency_ms * 1.06),
            *(1000 / latency_ms, 1400, 10 * latency_ms, None, AGREES, "within 0.01% on 4 samples"),
        )
        build = Build(
            *(str(uuid.UUID(int=count + 1)), board.id, board.name, board.hardware.module, model.name),
            *(model.number, "a-b-c", Request(model.engine_path if installs else None)),
            *(time.time() - 9000 + count, board.stack_id, "ready"),
            cause="none",
            latency_ms=latency_ms,
            engine_sha256=digest(count),
            figures=replace(usual, **figures),
        )
        self.builds.insert(0, build)
        if installs:
            board.status.engines[model.engine_path] = EngineFile(model.engine_path, build.engine_sha256)
        return build

    def move_to(self, board_name, jetpack, tensorrt):
        """Reflashes a board, which loses its engines."""
        board = self.boards[board_name]
        stack = replace(board.stack, jetpack=jetpack, tensorrt=tensorrt)
        status = replace(board.status, engines={})
        self.boards[board_name] = replace(board, stack=stack, stack_id=digest(asdict(stack)), status=status)

    def compared(self):
        return compare_results("yolo", self.builds, [*self.boards.values()], self.versions)

    def write_to(self, store):
        # The store knows only the stacks that the boards have now.
        stacks = {board.stack_id for board in self.boards.values()}
        builds = [each if each.stack_id in stacks else replace(each, stack_id=None) for each in self.builds]
        fill(store, LabState(boards=[*self.boards.values()], builds=builds))
        for version in self.versions:
            store.models.add(version)

    def write_report(self, store, build, report=REPORT):
        logs = store.job_logs(build.id)
        logs.log.parent.mkdir(parents=True)
        logs.save_report(report)


def usual_lab(board_count=8):
    """FP32 and INT8 were tried, two model files were installed as FP16, and the NX got a new JetPack."""
    lab = TimedLab(board_count)
    fp32_ms = {"nano": 158, "nx": 61, "agx": 34, "orin": 19}

    def run_all(share, installs, skips=()):
        for place, name in enumerate(lab.boards):
            if (kind := name.partition("-")[0]) not in skips:
                energy = {"energy_mj": None} if kind == "agx" else {}
                factor = share if kind != "nano" else share**0.5
                lab.run(name, fp32_ms[kind] * factor * (1 + place // 4 % 5 / 100), installs, **energy)

    lab.add_version("fp16", "older")
    run_all(0.48, installs=True)
    for name in lab.boards:
        if name.startswith("nx"):
            lab.move_to(name, "5.1.5", "8.5.3")
    run_all(0.44, installs=True, skips=("nano", "agx", "orin"))
    for precision, share, skips in (("fp32", 1, ()), ("int8", 0.23, ("nano",)), ("fp16", 0.39, ())):
        lab.add_version(precision)
        run_all(share, precision == "fp16", skips)
    return lab
