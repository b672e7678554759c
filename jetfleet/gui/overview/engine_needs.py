"""The entries of "Needs you" about engines: failed, blocked, out of date, or about to run out of memory."""

import time
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import takewhile

from PySide6.QtWidgets import QWidget

from jetfleet.boards.board import Board
from jetfleet.builders.build_record import Build
from jetfleet.gui.builds.fix_offers import fix_offers
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.core.build_progress import progress_of
from jetfleet.gui.core.words import names_of
from jetfleet.gui.fixes.runner import FixRunner
from jetfleet.gui.overview.version_needs import is_undone_version
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.versions.messages import try_again_offer
from jetfleet.gui.widgets.callout import Message, Offer
from jetfleet.messages.verdicts import verdict_of, verdict_of_obstacle
from jetfleet.messages.window_words import for_window
from jetfleet.planning.engine_status import Action, Cell, CellState
from jetfleet.text import counted, listed

# Beyond this many failed or blocked models, one entry stands for the rest.
_MAX_GROUPS = 20
_RECENT_S, _MOST_READ = 12 * 3600, 200
_Entries = Iterator[tuple[str, Message]]


def engine_needs(bridge: Bridge, parent: QWidget) -> dict[str, Message]:
    failed: dict[tuple[str, str | None], list[Cell]] = defaultdict(list)
    blocked: dict[tuple[str, str | None], list[Cell]] = defaultdict(list)
    conflicts, out_of_date = [], []
    for cell in bridge.snapshot.plan.cells:
        # A board that is not online has its own entry.
        if cell.is_in_place or cell.board.state != "online" or bridge.is_waiting(cell):
            continue
        if cell.obstacle and cell.obstacle.is_rejection and is_undone_version(cell):
            # The version has its own entry.
            continue
        if cell.state == CellState.FAILED and cell.build:
            failed[cell.model.name, cell.build.cause].append(cell)
        elif cell.conflict:
            conflicts.append(cell)
        elif cell.obstacle and not cell.obstacle.needs_consent:
            blocked[cell.model.name, cell.obstacle.cause].append(cell)
        elif cell.step and cell.step.action is not Action.FOLLOW:
            out_of_date.append(cell)
    entries = {
        f"failed {key}": _failure(bridge, parent, _builds_of(cells))
        for key, cells in [*failed.items()][:_MAX_GROUPS]
    }
    entries |= _unassigned_failures(bridge, parent)
    entries |= {
        f"blocked {key}": _blocked(bridge, parent, cells) for key, cells in [*blocked.items()][:_MAX_GROUPS]
    }
    rest = [
        cell for groups in (failed, blocked) for cells in [*groups.values()][_MAX_GROUPS:] for cell in cells
    ]
    return entries | dict([*_summaries(bridge, rest, conflicts, out_of_date), *_next_step(bridge)])


def memory_needs(bridge: Bridge) -> dict[str, Message]:
    return {
        f"memory {build.id}": Message(
            Tone.WARNING,
            f"{build.board} is about to run out of memory while it builds {build.model}",
            warning,
            [Offer("Watch the build", partial(bridge.build_wanted.emit, build.id))],
        )
        for build in bridge.active_builds
        if (warning := progress_of(bridge, build).memory_warning)
    }


def _boards_of(cells: list[Cell]) -> list[Board]:
    return [*{cell.board.id: cell.board for cell in cells}.values()]


def _builds_of(cells: list[Cell]) -> list[Build]:
    # Twins that wait for one engine share the build that failed.
    return [*{cell.build.id: cell.build for cell in cells if cell.build}.values()]


def _unassigned_failures(bridge: Bridge, parent: QWidget) -> dict[str, Message]:
    """Returns the entries for failed builds of models that have no cell on their board."""
    snapshot, groups = bridge.snapshot, defaultdict(list)
    # Nobody is obliged to fix such a build, so its entry goes after a while.
    recent = takewhile(lambda build: build.created_at > time.time() - _RECENT_S, snapshot.builds[:_MOST_READ])
    if failed := [build for build in recent if build.state == "failed" and not build.trial]:
        for build in FixRunner.of(bridge).finder().unresolved(failed):
            if all(
                cell.model.name != build.model for cell in snapshot.plan.rows.get(build.board_id or "", ())
            ):
                groups[build.model, build.cause].append(build)
    return {
        f"unassigned {key}": _failure(bridge, parent, each) for key, each in [*groups.items()][:_MAX_GROUPS]
    }


def _failure(bridge: Bridge, parent: QWidget, builds: list[Build]) -> Message:
    verdict, boards = verdict_of(builds[0]), listed([*dict.fromkeys(build.board for build in builds)])
    details = Offer("Details", partial(bridge.build_wanted.emit, builds[0].id))
    offers = [details, *fix_offers(bridge, parent, builds)[-1:]]
    return Message(Tone.BAD, f"{builds[0].model} on {boards}: {verdict.headline}", verdict.detail, offers)


def _blocked(bridge: Bridge, parent: QWidget, cells: list[Cell]) -> Message:
    model, obstacle = cells[0].model.name, cells[0].obstacle
    assert obstacle
    if obstacle.is_rejection:
        offer = try_again_offer(bridge, parent, cells[0].model)
    elif obstacle.cause == "tool-missing":
        offer = Offer("Show the board", partial(bridge.board_wanted.emit, cells[0].board.id))
    else:
        offer = Offer("Edit the model…", partial(bridge.edit_model_wanted.emit, model))
    title = f"{model} cannot be built for {names_of(_boards_of(cells))}"
    return Message(Tone.WARNING, title, verdict_of_obstacle(obstacle).detail, [offer])


def _summaries(bridge: Bridge, rest: list[Cell], conflicts: list[Cell], out_of_date: list[Cell]) -> _Entries:
    def rebuild(text: str, boards: list[Board]) -> list[Offer]:
        return [Offer(text, partial(bridge.rebuild_wanted.emit, boards))]

    if rest:
        offer = Offer("Show the engines", bridge.engines_wanted.emit)
        yield (
            "rest",
            Message(Tone.BAD, f"Failed or blocked: {counted(len(rest), 'more engine')}", "", [offer]),
        )
    if conflicts:
        boards = _boards_of(conflicts)
        title = f"Someone else's engine is in the way on {names_of(boards)}"
        yield (
            "conflict",
            Message(Tone.WARNING, title, for_window(conflicts[0].conflict or ""), rebuild("Review…", boards)),
        )
    if exposed := [*{each.board.id: each.board for each in bridge.snapshot.plan.key_exposures}.values()]:
        title = f"Other accounts on {names_of(exposed)} could see a model's key during its build"
        detail = "The build waits for your decision."
        yield "key", Message(Tone.WARNING, title, detail, rebuild("Review…", exposed), "key")
    if out_of_date:
        boards, count = _boards_of(out_of_date), len(out_of_date)
        title = f"{counted(count, 'engine')} {'is' if count == 1 else 'are'} not built or out of date"
        detail = f"{listed([*dict.fromkeys(cell.model.name for cell in out_of_date)])} on {names_of(boards)}."
        yield "out of date", Message(Tone.WARNING, title, detail, rebuild("Rebuild…", boards), "clock")


def _next_step(bridge: Bridge) -> _Entries:
    """Leads a new lab on from its first board to its first engine."""
    snapshot = bridge.snapshot
    if not snapshot.boards or snapshot.assignments or snapshot.builds:
        return
    if snapshot.models:
        detail = "Rebuild then keeps an engine of that model on each of those boards."
        offer = Offer("Assign a model…", bridge.assign_wanted.emit)
        yield (
            "assign",
            Message(Tone.BUSY, "Choose the boards that need each model", detail, [offer], "grid-four"),
        )
    else:
        detail = "Choose an ONNX file or a DeepStream config, or drop it on this window."
        offer = Offer("Add model…", bridge.add_model_wanted.emit)
        yield "model", Message(Tone.BUSY, "Add a model", detail, [offer], "cube")
