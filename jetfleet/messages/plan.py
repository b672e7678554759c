"""Describes the cells of the Engines grid and a sync's plan, for both the window and the commands."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from jetfleet.builders.build_record import Build, SubmitState
from jetfleet.messages.boards_and_builds import (
    UNCHECKED_MARKS,
    checks_text,
    join_sentences,
    kept_text,
    latency_text,
    reduced_text,
    summary_text,
    upload_noun,
)
from jetfleet.models.version import Role, VersionState
from jetfleet.planning.application import ApplicationState, down_problem
from jetfleet.planning.engine_status import Action, Cell, CellState, Reason
from jetfleet.planning.installed import FAILED_CHECK
from jetfleet.planning.plan import Plan
from jetfleet.planning.version_texts import promote_text, rejected_text
from jetfleet.text import counted, duration_text, listed


class _ReasonText(NamedTuple):
    # What follows `stale:` in the output of `status`.
    label: str
    # The same for the window, where it stands alone.
    headline: str
    detail: str


_REASONS = {
    Reason.UNCHECKED: _ReasonText(
        "not checked", "Not scanned yet", "This path has not been scanned on the board yet."
    ),
    Reason.NOT_BUILT: _ReasonText(
        "not built", "Not built", "The engine has not been built for this board yet."
    ),
    Reason.NEW_VERSION: _ReasonText(
        "new version", "Out of date", "The model has changed since its engine was built."
    ),
    Reason.CHANGED_STACK: _ReasonText(
        "changed stack", "Stack changed", "The board's stack has changed since its engine was built."
    ),
    Reason.MISSING: _ReasonText("file missing", "File missing", "The engine file is missing from the board."),
    Reason.ALTERED: _ReasonText(
        "file altered", "File altered", "The engine file has changed since it was installed."
    ),
    Reason.MADE_ELSEWHERE: _ReasonText(
        "not jetfleet's",
        "Not from jetfleet",
        "jetfleet did not install the file at this path. An install keeps it for a rollback.",
    ),
    Reason.OTHER_BOARD: _ReasonText(
        "from a clone",
        "From a cloned disk",
        "The engine came with a cloned disk, and has not run on this board.",
    ),
    Reason.NEW_COMPANIONS: _ReasonText(
        "new companion files",
        "New companion files",
        "The engine is up to date, but the version has other companion files.",
    ),
    Reason.NEW_SAMPLES: _ReasonText(
        "new samples",
        "To be compared",
        "The installed engine has not been compared on the model's current inputs.",
    ),
    Reason.LIBRARY_MISSING: _ReasonText(
        "library missing",
        "Library missing",
        "A plugin library or a companion file that belongs beside the engine is missing or modified.",
    ),
}
_ACTIONS = {
    Action.BUILD: "build",
    Action.COPY: "copy from the cache",
    Action.FETCH: "copy from {twin}",
    Action.WAIT: "copy after {twin} has built it",
    Action.FOLLOW: "in progress",
    Action.CHECK: "check the engine that is on the board",
}


def cell_text(cell: Cell) -> str:
    """Returns the cell's short label, such as `ready 12.30 ms` or `stale: new version`."""
    build = cell.build
    if cell.state == CellState.READY:
        return _ready_label(cell)
    if cell.is_in_place:
        return "failed: application down"
    if cell.state == CellState.FAILED and build:
        cause = build.cause if build.state == "failed" else build.state
        return f"failed: {cause}"
    if cell.state == CellState.BUILDING and build and not build.is_native:
        return "building: load test"
    if cell.reason is Reason.NEW_SAMPLES and not cell.model.file_as(Role.SAMPLES):
        return "stale: to be compared"
    if cell.reason is Reason.LIBRARY_MISSING and not cell.model.file_as(Role.PLUGIN):
        return "stale: companion file changed"
    return f"stale: {_REASONS[cell.reason].label}" if cell.reason else str(cell.state)


def reason_headline(reason: Reason) -> str:
    """Says in a few words why an engine is stale, such as `Out of date`."""
    return _REASONS[reason].headline


def version_mark(cell: Cell) -> str | None:
    """Says in a few words what is special about the version that the board has, such as `canary`."""
    if cell.is_rolled_back:
        return "rolled back"
    if cell.skipped:
        return (
            f"v{cell.skipped.number} rejected" if cell.skipped is not cell.model else "newer version rejected"
        )
    if cell.rejection:
        return f"rejected on {cell.rejection.board}" if cell.rejection.board else "rejected"
    return "canary" if cell.keeps_unknown_engine or cell.model.state == VersionState.CANARY else None


def version_detail(cell: Cell) -> str | None:
    """Explains a rejection that concerns the cell, or the canary of another computer."""
    if not cell.rejection:
        if cell.keeps_unknown_engine:
            return "Another computer is trying out a newer version here. It stays until the model changes."
        return None
    text = rejected_text(cell.skipped or cell.model, cell.rejection)
    if cell.skipped:
        return f"{text} {promote_text(cell.skipped)}"
    return f"{text} {cell.board.name} had it already, and keeps it until you roll it back."


def _ready_label(cell: Cell) -> str:
    parts = [f"ready {latency_text(cell.build)}" if cell.build else "ready"]
    if mark := UNCHECKED_MARKS.get(cell.comparison):
        parts.append(mark)
    if cell.application is ApplicationState.RESTART_NEEDED:
        parts.append("restart needed")
    if mark := version_mark(cell):
        parts.append(mark)
    if cell.build and cell.build.reduced_workspace_mb:
        parts.append("reduced")
    return ", ".join(parts)


def cell_detail(cell: Cell) -> str:
    """Explains the cell's state in sentences, including anything that blocks the cell."""
    sentences: list[str | None] = []
    if cell.is_in_place:
        sentences += [_installed_detail(cell), version_detail(cell)]
        if cell.application is ApplicationState.RESTART_NEEDED:
            sentences.append(
                "The application has not been restarted since the last install. The next sync restarts it."
            )
    elif cell.state == CellState.FAILED and cell.build:
        sentences += [summary_text(cell.build), cell.build.fix]
    elif cell.build and cell.build.is_active:
        sentences.append(cell.build.detail)
    elif cell.reason:
        sentences.append(_REASONS[cell.reason].detail)
    # An obstacle from the current sync would only repeat the failure that is described above.
    if cell.obstacle and not (cell.state == CellState.FAILED and cell.obstacle.is_from_this_sync):
        sentences.append(cell.obstacle.text)
    else:
        sentences.append(cell.board.problem)
    return join_sentences(*sentences)


def _installed_detail(cell: Cell) -> str:
    """Describes a cell whose board has the right engine."""
    if cell.state == CellState.FAILED:
        return f"The engine is installed. {down_problem(cell.board)}"
    if cell.engine and cell.engine.check == FAILED_CHECK:
        return "The outputs were wrong when they were last compared, and the comparison is now turned off."
    if cell.build:
        return _installing_build_detail(cell, cell.build)
    if cell.comparison in UNCHECKED_MARKS:
        return (
            "Another computer installed the engine, and the board has no record that all its outputs "
            "were compared."
        )
    return ""


def _installing_build_detail(cell: Cell, install: Build) -> str:
    source = install.request.source
    sentences: list[str | None] = []
    if source and cell.hold:
        sentences.append(f"Rolled back ({kept_text(source)}).")
    if source and source.built_on:
        sentences.append(f"Built on {source.built_on}, and tested on this board.")
    sentences.append(reduced_text(install))
    if cell.comparison in UNCHECKED_MARKS:
        sentences.append(checks_text(install))
    if install.state == "ready":
        sentences.append(install.detail)
    return join_sentences(*sentences)


def step_text(cell: Cell) -> str:
    """Says what a sync does for the cell, such as `copy from nano-2`."""
    step = cell.step
    if step is None:
        return "skip"
    if step.action is Action.CHECK and cell.reason is Reason.LIBRARY_MISSING:
        return f"check the engine and restore its {'library' if cell.model.file_as(Role.PLUGIN) else 'files'}"
    if step.action is Action.CHECK and cell.reason is Reason.NEW_COMPANIONS:
        return "check the engine and install its companion files"
    if step.awaits_application and step.twin:
        return f"install after {step.twin.name} has tried it"
    return _ACTIONS[step.action].format(twin=step.twin.name if step.twin else "")


def step_time_text(cell: Cell) -> str | None:
    return None if cell.step is None or cell.step.seconds is None else _rounded_up(cell.step.seconds)


def unfinished_texts(builds: Sequence[Build], waiting: Sequence[Cell]) -> list[str]:
    """Describes the work that still needs this computer.

    `waiting` contains the cells that a running sync has not started yet.
    """
    texts = [
        f"{build.model} on {build.board}: {_remaining_work(build)}" for build in builds if build.is_active
    ]
    return texts + [f"{cell.model.name} on {cell.board.name}: {step_text(cell)}" for cell in waiting]


def _remaining_work(build: Build) -> str:
    if build.handover != SubmitState.ACCEPTED:
        return f"the {upload_noun(build)} is still being uploaded"
    if build.trial:
        return "continues on the board, and its result is downloaded later"
    return "continues on the board, and the engine is installed later"


def step_counts(plan: Plan) -> list[str]:
    """Counts the steps that have not started, such as `2 builds` and `1 copy`."""
    counts, parts = plan.actions, []
    if builds := counts[Action.BUILD]:
        parts.append(counted(builds, "build"))
    if copies := counts[Action.COPY] + counts[Action.FETCH] + counts[Action.WAIT]:
        parts.append("1 copy" if copies == 1 else f"{copies} copies")
    if checks := counts[Action.CHECK]:
        parts.append(counted(checks, "check"))
    if plan.restarts:
        parts.append(counted(len(plan.restarts), "application restart"))
    return parts


def plan_text(plan: Plan) -> str:
    """Summarises a plan: how many steps of each kind it has, and how long they are expected to take."""
    counts, parts = plan.actions, step_counts(plan)
    if active := counts[Action.FOLLOW]:
        parts.append(f"{active} in progress")
    if plan.blocked:
        parts.append(f"{counted(plan.blocked, 'engine')} blocked")
    if not parts:
        return in_place_text(plan.cells) if plan.cells else "No model is assigned."
    summary = f"{', '.join(parts)}."
    return f"{summary} {_estimate_text(plan)}" if counts else summary


def rebuild_forecast(plan: Plan) -> str:
    """Says which boards a plan for one model would build on, copy to, check and leave out."""

    def sentence(text: str, cells: Sequence[Cell]) -> str:
        return text.format(listed([cell.board.name for cell in cells])) if cells else ""

    builds, minutes = plan.doing(Action.BUILD, Action.FOLLOW), max(1, round(plan.estimate.seconds / 60))
    return join_sentences(
        sentence("The engine is built on {}.", builds) or "No engine has to be built.",
        sentence("It is copied to {}.", plan.doing(Action.COPY, Action.FETCH, Action.WAIT)),
        sentence("The installed engine is checked again on {}.", plan.doing(Action.CHECK)),
        f"That takes about {minutes} min." if builds and not plan.estimate.unknown_builds else None,
        sentence("It cannot be installed on {}.", [cell for cell in plan.cells if cell.obstacle]),
    )


def in_place_text(cells: Sequence[Cell]) -> str:
    """Summarises cells that all have the right engine."""
    if unchecked := sum(cell.is_unchecked for cell in cells):
        return f"Every assigned engine is in place, {unchecked} with outputs not checked."
    return "Every assigned engine is in place."


def _estimate_text(plan: Plan) -> str:
    duration = _rounded_up(plan.estimate.seconds)
    if not plan.estimate.unknown_builds:
        return f"About {duration}, based on earlier builds, plus transfer time."
    untimed = f"{counted(plan.estimate.unknown_builds, 'build')} with no earlier timing on this type of board"
    if plan.estimate.seconds >= 1:
        return f"About {duration}, plus {untimed}."
    return f"No estimate: {untimed}."


def _rounded_up(seconds: float) -> str:
    return duration_text(math.ceil(seconds))
