"""Shows labs that exist only as records in the window, and changes single engines in them."""

from dataclasses import replace

from PySide6.QtWidgets import QApplication

from jetfleet.boards.status import EngineFile
from jetfleet.builders.build_record import Build, Request, SubmitState
from jetfleet.builders.cache_keys import engine_key
from jetfleet.builders.rejection import Grounds, new_rejection
from jetfleet.diagnosis.figures import AGREES, Figures
from jetfleet.fleet.events import Snapshot
from jetfleet.models.version import digest
from jetfleet.planning.plan import make_plan
from tests.support.large_lab import made_up_lab


def show(window, state):
    window.bridge.lab.publish(Snapshot(**vars(state), plan=make_plan(state)))
    window.bridge.drain()
    QApplication.processEvents()


class RecordedLab:
    """Every model is at version 2 and is assigned to every board. No engine is built at first."""

    def __init__(self, board_count, model_count):
        self.state = made_up_lab(board_count, model_count, 0)
        self.boards, self.models = self.state.boards, self.state.models
        for board in self.boards:
            board.status.engines.update({path: EngineFile(path) for path in board.status.engines})

    def first_version(self, column):
        model = self.models[column]
        options = replace(model.options, precision="fp32", workspace_mb=256)
        return replace(model, number=1, options=options, state="earlier")

    def reject(self, row, column, grounds=Grounds.ROLLBACK, failure=None):
        """Rejects version 2 on a board and its twins, or after a failure of the application everywhere."""
        model = self.models[column]
        rejection = new_rejection(grounds, model, self.state.now, self.boards[row], False, bool(failure))
        self.state.rejections.insert(0, replace(rejection, failure=failure))
        self.state.versions[model.name] = [self.first_version(column), model]

    def add_canary(self, column, *rows):
        """Adds version 3 as a canary for these boards."""
        model, targets = self.models[column], [self.boards[row].id for row in rows]
        options = replace(model.options, workspace_mb=64)
        self.state.canaries.append(
            replace(model, number=3, options=options, state="canary", canary_targets=targets)
        )
        return self.state.canaries[-1]

    def build(self, row, column, model=None, source=None, **fields):
        """Records a build of the model, by default of its newest version."""
        board, model = self.boards[row], model or self.models[column]
        request = Request(model.engine_path, source=source, is_rollback=bool(source))
        build = Build(
            *(digest(len(self.state.builds))[:32], board.id, board.name, board.hardware.module),
            *(model.name, model.number, engine_key(model.resolve(), board.host), request),
            created_at=self.state.now - 9000 + 60 * len(self.state.builds),
            handover=SubmitState.ACCEPTED,
            **fields,
        )
        self.state.builds.insert(0, build)
        return build

    def install(self, row, column, model=None, source=None, comparison=AGREES, latency_ms=12.34, **fields):
        """Records a build that passed, and its engine. With `source`, it is a rollback to version 1."""
        board, model = self.boards[row], model or self.models[column]
        precision = (self.first_version(column) if source else model).precision
        sha256 = source.sha256 if source else digest([model.name, model.number, board.name])
        build = self.build(
            *(row, column, model, source),
            **{"state": "ready", "cause": "none", "duration_s": 600, "latency_ms": latency_ms, **fields},
            figures=Figures(precision=precision, comparison=comparison, comparison_detail="to within 0.1%"),
            engine_sha256=sha256,
        )
        about = (build.engine_key, build.id, self.state.lab_id, "me", board.hardware.serial)
        engine = EngineFile(model.engine_path, sha256, 2 << 20, True, *about, comparison=comparison)
        board.status.engines[model.engine_path] = engine
        return build
