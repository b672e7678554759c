"""Prints the Engines grid and a sync's plan, as tables or as JSON."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from jetfleet.api.records.lists import EngineStatus, SyncPreview
from jetfleet.boards.board import Board
from jetfleet.builders.rejection import Rejection
from jetfleet.cli.output.console import (
    NO_ASSIGNMENTS,
    show,
    show_errors,
    show_json,
    show_message,
    show_table,
    show_warnings,
)
from jetfleet.messages.plan import (
    cell_detail,
    cell_text,
    plan_text,
    step_text,
    step_time_text,
)
from jetfleet.models.version import ModelVersion
from jetfleet.planning.engine_status import Cell
from jetfleet.planning.plan import Plan
from jetfleet.planning.version_texts import promote_text, rejected_texts
from jetfleet.text import natural_order

# With more boards or models than this, a table is turned around or summarised.
_MAX_SIDE_BY_SIDE = 10
_READY_UNCHECKED = "ready, outputs not checked"
_STATES = ("ready", _READY_UNCHECKED, "building", "queued", "stale", "failed", "conflict")


def report_grid(status: EngineStatus, as_json: bool) -> None:
    if as_json:
        show_json(status)
    elif status.internal:
        _show_grid(status.internal)
    else:
        show_message(NO_ASSIGNMENTS)
    _show_problems(status.internal)
    show_rejections(status.internal)
    waiting = (cell for cell in status.internal if cell.build and cell.build.is_active and cell.build.detail)
    show_warnings(*(f"{cell.model.name} on {cell.board.name}: {cell_detail(cell)}" for cell in waiting))


def show_rejections(cells: Iterable[Cell]) -> None:
    """Says which versions the boards do not get, and why."""
    found: dict[tuple[str, int], tuple[ModelVersion, list[Rejection]]] = {}
    for cell in cells:
        if cell.choice and cell.skipped and cell.rejection and not cell.choice.is_refused:
            found.setdefault((cell.skipped.name, cell.skipped.number), (cell.skipped, []))[1].append(
                cell.rejection
            )
    for version, rejections in found.values():
        show_warnings(" ".join([*rejected_texts(version, rejections), promote_text(version)]))


def report_preview(planned: SyncPreview, as_json: bool) -> None:
    preview = planned.internal
    cells = [cell for cell in preview.plan.cells if cell.step or cell.obstacle]
    for board, change in preview.changes:
        show(f"{board.name} | {change.proposal}", stderr=as_json)
    show_errors(*dict.fromkeys(change.obstacle for _, change in preview.changes))
    for board in preview.plan.restarts:
        show(f"{board.name} | Restart the application", stderr=as_json)
    if as_json:
        show_json(planned)
    elif cells:
        show_table(("Board", "Model", "Now", "Plan", "Time"), _plan_rows(preview.plan))
    show(plan_text(preview.plan), stderr=as_json)
    show_warnings(*(cell.step.warning for cell in cells if cell.step and cell.step.warning))
    _show_problems(cells, others=preview.problems)
    show_rejections(preview.plan.cells)


def _plan_rows(plan: Plan) -> Iterator[Sequence[str | None]]:
    for row in plan.rows.values():
        skipped = [cell for cell in row if cell.obstacle and cell.board.state != "online"]
        is_summarised = len(skipped) > _MAX_SIDE_BY_SIDE
        for cell in row:
            if cell.step or (cell.obstacle and not is_summarised):
                yield cell.board.name, cell.model.name, cell_text(cell), step_text(cell), step_time_text(cell)
        if is_summarised:
            yield (
                skipped[0].board.name,
                f"({len(skipped)} models)",
                skipped[0].board.state,
                step_text(skipped[0]),
                None,
            )


def _show_grid(cells: Sequence[Cell]) -> None:
    """Prints the grid with boards or models as its columns. If there are many of both, it counts states."""
    titles = {cell.board.id: _board_title(cell.board) for cell in cells}
    models = sorted({cell.model.name for cell in cells}, key=natural_order)
    if min(len(titles), len(models)) > _MAX_SIDE_BY_SIDE:
        _show_state_counts(cells, titles)
        return
    texts = {(cell.board.id, cell.model.name): _with_version(cell) for cell in cells}
    if len(models) > _MAX_SIDE_BY_SIDE:
        rows = ([model, *(texts.get((board, model)) for board in titles)] for model in models)
        show_table(("Model", *titles.values()), rows)
    else:
        rows = ([titles[board], *(texts.get((board, model)) for model in models)] for board in titles)
        show_table(("Board", *models), rows)


def _with_version(cell: Cell) -> str:
    """Returns the cell's label, with the version that the board has."""
    version = cell.installed_version
    if cell.is_in_place or not version:
        return f"v{version} {cell_text(cell)}" if version else cell_text(cell)
    return f"{cell_text(cell)} (has v{version})"


def _show_state_counts(cells: Sequence[Cell], titles: dict[str, str]) -> None:
    counts = Counter((cell.board.id, _counted_state(cell)) for cell in cells)
    used = {state for _, state in counts}
    states = [state for state in _STATES if state in used]
    rows = ([title, *(counts[board, state] for state in states)] for board, title in titles.items())
    show_table(("Board", *map(str.capitalize, states)), rows)
    show_message(
        "Run `jetfleet status BOARD` to see each engine of one board, or add --json to see all engines."
    )


def _counted_state(cell: Cell) -> str:
    return _READY_UNCHECKED if cell.is_unchecked else cell.state


def _board_title(board: Board) -> str:
    return board.name if board.state == "online" else f"{board.name} ({board.state}, as last seen)"


def _show_problems(cells: Sequence[Cell], others: Sequence[str] = ()) -> None:
    show_errors(*sorted({*others, *(cell.board.problem for cell in cells if cell.board.problem)}))
    for cell in cells:
        if not (cell.board.problem or cell.is_in_place) and (cell.obstacle or cell.state == "failed"):
            show_errors(f"{cell.model.name} on {cell.board.name}: {cell_detail(cell)}")
