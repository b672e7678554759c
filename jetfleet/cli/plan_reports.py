"""Assignments, the Engines grid and plans, as tables and as JSON."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from jetfleet.boards.board import Board
from jetfleet.cli.output import complain, show, show_json, show_table, tell
from jetfleet.cli.reports import BUILD_KEYS
from jetfleet.fleet.plan_wording import cell_detail, cell_text, plan_text, step_text, step_time_text
from jetfleet.models.version import ModelVersion
from jetfleet.planning.assignments import assigned_paths
from jetfleet.planning.cells import Action, Cell
from jetfleet.store.store import Store

if TYPE_CHECKING:
    from jetfleet.fleet.sync import Preview


def unmet_json(board: Board, model: ModelVersion, detail: str, cause: str) -> dict[str, Any]:
    """In the form of a build, for an engine that no build was started for."""
    about = {"board": board.name, "model": model.name, "model_version": model.number}
    return dict.fromkeys(BUILD_KEYS) | about | {"state": "failed", "cause": cause, "detail": detail}


def report_assignments(store: Store, model: str, as_json: bool) -> None:
    models, assignments = [store.models.named(model)], store.assignments.all()
    rows = [
        {"board": board.name, "model": model, "engine_path": path}
        for board in store.boards.all()
        for path in assigned_paths(board, models, assignments).values()
    ]
    if as_json:
        show_json(rows)
    elif rows:
        show_table(("Board", "Model", "Engine path"), ([*row.values()] for row in rows))
    else:
        show(f"{model} is assigned to no board.")


def report_grid(cells: Sequence[Cell], as_json: bool) -> None:
    if as_json:
        show_json([_cell_json(cell) for cell in cells])
    elif cells:
        texts = {(_row_title(cell.board), cell.model.name): cell_text(cell) for cell in cells}
        boards, models = dict.fromkeys(board for board, _ in texts), sorted({model for _, model in texts})
        show_table(
            ("Board", *models),
            ([board, *(texts.get((board, model)) for model in models)] for board in boards),
        )
    else:
        tell("No model is assigned. Say where one belongs with `jetfleet assign MODEL BOARDS`.")
    _tell_obstacles(cells)


def report_preview(preview: "Preview", as_json: bool) -> None:
    cells = [cell for cell in preview.plan.cells if cell.step or cell.obstacle]
    for board, change in preview.changes:
        show(f"{board.name} | {change.proposal}", stderr=as_json)
        if change.obstacle:
            complain(change.obstacle)
    if as_json:
        show_json([_planned_json(cell) for cell in cells])
    elif cells:
        show_table(
            ("Board", "Model", "Now", "Plan", "Time"),
            (
                (cell.board.name, cell.model.name, cell_text(cell), step_text(cell), step_time_text(cell))
                for cell in cells
            ),
        )
    show(plan_text(preview.plan), stderr=as_json)
    for cell in cells:
        if cell.step and cell.step.warning:
            tell(cell.step.warning, "yellow")
    _tell_obstacles(cells, others=preview.problems)


def _row_title(board: Board) -> str:
    return board.name if board.state == "online" else f"{board.name} ({board.state}, as last seen)"


def _tell_obstacles(cells: Sequence[Cell], others: Sequence[str] = ()) -> None:
    for problem in sorted({*others, *(cell.board.problem for cell in cells if cell.board.problem)}):
        complain(problem)
    for cell in cells:
        if not cell.board.problem and (cell.obstacle or cell.state == "failed"):
            complain(f"{cell.model.name} on {cell.board.name}: {cell_detail(cell)}")


def _cell_json(cell: Cell) -> dict[str, Any]:
    build = cell.build
    return {
        "board": cell.board.name,
        "model": cell.model.name,
        "state": cell.state,
        "reason": cell.reason,
        "cause": build.cause if build else None,
        "detail": cell_detail(cell) or None,
        "engine_path": cell.resolved_path,
        "latency_ms": build.latency_ms if build else None,
        "reduced_workspace_mb": build.reduced_workspace_mb if build else None,
        "rolled_back": cell.hold is not None,
        "build": build.id if build else None,
        "board_state": cell.board.state,
    }


def _planned_json(cell: Cell) -> dict[str, Any]:
    """In the form of a build, with no id until there is one."""
    step = cell.step
    row = unmet_json(
        cell.board, cell.model, cell_detail(cell), cell.obstacle.cause if cell.obstacle else "unknown"
    )
    row |= {"reason": cell.reason, "engine_path": cell.resolved_path}
    row |= dict.fromkeys(("action", "twin", "estimate_s", "warning"))
    if step:
        own = cell.build if step.action is Action.FOLLOW else None
        row |= {"id": own and own.id, "state": own.state if own else "queued", "cause": None}
        row["origin"] = own.origin if own else "built" if step.action is Action.BUILD else "reused"
        row |= {"action": step.action, "twin": step.twin and step.twin.name}
        row |= {"estimate_s": step.seconds, "warning": step.warning}
    return row
