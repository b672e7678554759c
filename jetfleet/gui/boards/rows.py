"""The rows and columns of the table of boards."""

from dataclasses import dataclass
from functools import partial

from jetfleet.boards.board import NEEDS_REVIEW, Board
from jetfleet.fleet.events import Snapshot
from jetfleet.gui.core.recent_readings import RecentReadings
from jetfleet.gui.core.words import state_words
from jetfleet.gui.theme.colours import Tone, state_tone
from jetfleet.gui.widgets.record_table import Column
from jetfleet.messages import boards_and_builds as wording
from jetfleet.planning.engine_status import CellState
from jetfleet.planning.plan import Plan

NAME, STATE, MEMORY, LOAD, ENGINES, TAGS = "Name", "State", "Memory", "GPU and heat", "Engines", "Tags"
# The columns of each view, the most important first. The table shows as many as fit.
VIEWS = {
    "Columns: status": (
        *(NAME, STATE, MEMORY, ENGINES, "Module", "JetPack", "TensorRT", TAGS),
        *(LOAD, "CUDA", "L4T", "cuDNN", "Power mode", "Free disk", "Address"),
    ),
    "Columns: software stack": (
        NAME,
        "JetPack",
        "L4T",
        "CUDA",
        "cuDNN",
        "TensorRT",
        "Module",
        STATE,
        ENGINES,
        TAGS,
    ),
    "Columns: hardware": (NAME, "Address", "Module", "Power mode", "Free disk", STATE, LOAD, MEMORY, TAGS),
}


@dataclass(frozen=True)
class Row:
    board: Board
    # The job that the board is running, and whose it is.
    running: str
    engines: str | None
    engines_tone: Tone

    @property
    def state(self) -> str:
        if self.running and self.board.state == "online":
            return f"Building {self.running.removesuffix(' (this lab)')}"
        return state_words(self.board.state)

    @property
    def tone(self) -> Tone:
        return Tone.BUSY if self.running and self.board.state == "online" else state_tone(self.board.state)


def rows_of(snapshot: Snapshot) -> list[Row]:
    running = [build for build in snapshot.builds if build.state == "running"]
    return [
        Row(board, wording.occupant_text(board, running, snapshot.lab_id), *_engines(board, snapshot.plan))
        for board in snapshot.boards
    ]


def columns_of(live: RecentReadings) -> list[Column[Row]]:
    """Returns all columns. The filter also searches those that are hidden."""

    def memory_share(row: Row) -> float | None:
        sample = live.sample(row.board.id)
        return sample.ram_used_mb / (sample.ram_total_mb or 1) if sample else None

    def gpu_percent(row: Row) -> float | None:
        sample = live.sample(row.board.id)
        return sample.gpu_percent if sample else None

    column = partial(Column[Row], is_painted=True)
    return [
        column(NAME, lambda row: row.board.name),
        column(STATE, lambda row: row.state),
        column(MEMORY, lambda row: "", order=memory_share),
        column("Module", lambda row: wording.module_text(row.board)),
        column("JetPack", lambda row: wording.jetpack_text(row.board)),
        column("L4T", lambda row: row.board.stack.l4t),
        column("CUDA", lambda row: row.board.stack.cuda),
        column("cuDNN", lambda row: row.board.stack.cudnn),
        column("TensorRT", lambda row: row.board.stack.tensorrt),
        column(ENGINES, lambda row: row.engines),
        column(LOAD, lambda row: "", order=gpu_percent),
        column("Power mode", lambda row: row.board.hardware.power_mode),
        column(
            "Free disk",
            lambda row: wording.megabytes_text(row.board.hardware.disk_free_mb),
            is_number=True,
            order=lambda row: row.board.hardware.disk_free_mb,
        ),
        column(TAGS, lambda row: " ".join(f"@{tag}" for tag in row.board.tags)),
        column("Address", lambda row: row.board.address),
        # No view shows this column. It lets the filter find a state by the name that the commands print.
        column("", lambda row: f"{row.board.state} {row.running}"),
    ]


def _engines(board: Board, plan: Plan) -> tuple[str | None, Tone]:
    # After a reflash, the stored states of the board's engines are out of date.
    if not (cells := plan.rows.get(board.id)) or board.state in NEEDS_REVIEW:
        return None, Tone.NEUTRAL
    ready, unchecked = plan.ready_by_board[board.id], plan.unchecked_by_board[board.id]
    text = f"{ready}/{len(cells)} ready" + (f", {unchecked} not checked" if unchecked else "")
    if board.state != "online":
        return text, Tone.NEUTRAL
    if ready == len(cells):
        return text, Tone.WARNING if unchecked or any(cell.has_caveat for cell in cells) else Tone.GOOD
    states = {cell.state for cell in cells}
    if CellState.FAILED in states:
        return text, Tone.BAD
    return text, Tone.BUSY if states & {CellState.BUILDING, CellState.QUEUED} else Tone.WARNING
