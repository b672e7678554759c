"""Reports what a sync or a rollback did, and what it could not do."""

from collections.abc import Sequence
from datetime import datetime
from typing import TYPE_CHECKING

from jetfleet.api.records.lists import KeptEngines, RollbackResult, SyncResult
from jetfleet.cli.output.console import NO_ASSIGNMENTS, show, show_errors, show_json, show_message, show_table
from jetfleet.cli.output.plan_tables import show_rejections
from jetfleet.cli.output.tables import (
    show_builds,
    show_install_notes,
    show_interruptions,
    show_outcome,
    show_outcomes,
)
from jetfleet.messages.boards_and_builds import kept_text, latency_text
from jetfleet.messages.plan import cell_detail, in_place_text
from jetfleet.store.store import Store
from jetfleet.text import counted, size_text

if TYPE_CHECKING:
    from jetfleet.api.records.engines import KeptEngine

_STILL_IN_PROGRESS = "The build is still in progress. Run `jetfleet sync` again to finish it."


def report_sync(store: Store, result: SyncResult, detach: bool, as_json: bool) -> None:
    outcome = result.internal
    if as_json:
        show_json(result)
    elif outcome.builds:
        show_builds(outcome.builds)
    elif outcome.is_complete:
        show(in_place_text(outcome.cells) if outcome.cells else NO_ASSIGNMENTS)
    _show_sync_problems(store, result)
    # A build that was undone has just said why its version is rejected.
    show_rejections(
        cell
        for cell in outcome.cells
        if not any(each.is_undone and each.model == cell.model.name for each in outcome.builds)
    )
    if detach and (outcome.waiting or any(build.is_active for build in outcome.builds)):
        copies = f" and copy {counted(len(outcome.waiting), 'engine')} to twins" if outcome.waiting else ""
        show_message(
            f"The builds continue on their boards. Run `jetfleet sync` again to install the engines{copies}."
        )


def _show_sync_problems(store: Store, result: SyncResult) -> None:
    outcome = result.internal
    notable = [
        build
        for build in outcome.builds
        if not build.is_active and (build.state != "ready" or build.reduced_workspace_mb)
    ]
    show_outcomes(store, notable)
    show_install_notes(outcome.builds)
    unreached = {cell.board.problem for cell in outcome.unmet if cell.board.problem}
    for cell in result.cells_without_build:
        if not cell.board.problem:
            show_errors(f"{cell.model.name} on {cell.board.name}: {cell_detail(cell) or _STILL_IN_PROGRESS}")
    # A problem that a build's outcome has just shown is not repeated.
    shown = {f"{build.detail} {build.fix}" for build in notable}
    show_errors(*sorted({*unreached, *outcome.problems} - shown))


def report_rollback(store: Store, result: RollbackResult, as_json: bool) -> None:
    show_interruptions(result)
    if as_json:
        show_json(result)
    elif result.internal:
        show_builds(result.internal)
    for build in result.internal:
        show_outcome(store, build)
    for note in result.notes:
        show_message(note)
    show_errors(*(refused.detail for refused in result.refused))


def report_kept(kept: KeptEngines, as_json: bool) -> None:
    if as_json:
        show_json(kept)
    elif kept:
        show_table(
            ("Board", "Engine", "Precision", "Latency", "Installed", "From", "Hash", "Size"),
            map(_choice_row, kept),
        )
    elif kept.internal:
        show("There is no earlier engine to roll back to.")
    show_errors(*map(str, kept.errors))


def _choice_row(engine: "KeptEngine") -> Sequence[object]:
    choice = engine.internal
    mark = " (default)" if engine.default else " (rejected)" if engine.rejected else ""
    return (
        engine.board,
        (kept_text(choice.source) if choice.source else f"version {engine.model_version}") + mark,
        (engine.precision or "").upper() or None,
        choice.install and latency_text(choice.install),
        choice.install and f"{datetime.fromtimestamp(choice.install.created_at):%Y-%m-%d %H:%M}",
        choice.twin.name
        if choice.twin
        else "a new build"
        if engine.source == "build"
        else f"the {engine.source}",
        engine.sha256 and engine.sha256[:12],
        None if engine.size is None else size_text(engine.size),
    )
