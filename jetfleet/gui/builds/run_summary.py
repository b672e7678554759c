"""Sums up a run: which cards it shows, the chips for the work that has no card, and its verdict."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeVar

from jetfleet.builders.build_record import Build
from jetfleet.gui.builds.cards import Placeholder, Subject
from jetfleet.gui.builds.chip_line import Chip
from jetfleet.gui.builds.run_state import RunState, build_tone
from jetfleet.gui.builds.status_text import ended_text, planned_text
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.widgets.callout import Message
from jetfleet.messages.plain_text import plain_detail
from jetfleet.messages.runs import named
from jetfleet.messages.verdicts import caveat_label, verdict_of, verdict_of_obstacle
from jetfleet.planning.engine_status import Cell
from jetfleet.text import counted, listed, lower_first, upper_first

Key = TypeVar("Key")

# Up to this many cards are all in view, so each keeps its place. Of more, the running ones come first.
_MOST_IN_PLACE = 6
_CARD_ORDER = {"running": 0, "failed": 1, "interrupted": 1, "queued": 2}


def subjects_of(bridge: Bridge, state: RunState) -> list[Subject]:
    """Returns a run's builds, or else its copies, or else the boards that it is preparing."""
    natives = [*state.natives, *(build for build in state.followed if build.is_native)]
    if natives or state.planned_builds:
        return subjects_among(state, natives, state.planned_builds)
    if subjects := subjects_among(state, [*state.copies, *state.followed], state.planned_copies):
        return subjects
    preparing = state.own.preparing if state.own else {}
    return [
        Placeholder(board.id, board.name, preparing[board.id], board)
        for board in (bridge.snapshot.boards if preparing else ())
        if board.id in preparing
    ]


def subjects_among(state: RunState, builds: Sequence[Build], cells: Sequence[Cell]) -> list[Subject]:
    """Returns the builds that have started, and the next piece of work of each board that is idle."""
    busy = {build.board_id for build in builds if build.state == "running"}
    next_up: dict[str | None, Build] = {}
    for build in sorted(builds, key=lambda each: each.created_at):
        if build.state == "queued" and build.board_id not in busy:
            next_up.setdefault(build.board_id, build)
    shown = [each for each in builds if each.state != "queued" or next_up.get(each.board_id) is each]
    if len(shown) > _MOST_IN_PLACE:
        shown.sort(key=lambda build: _CARD_ORDER.get(build.state, len(_CARD_ORDER)))
    planned: dict[str, Placeholder] = {}
    for cell in cells:
        if (board := cell.board).id not in busy and board.id not in next_up and board.id not in planned:
            status = upper_first(planned_text(state.own, cell))
            planned[board.id] = Placeholder(_key(cell), f"{cell.model.name} on {board.name}", status, board)
    return [*shown, *planned.values()]


def next_chips(bridge: Bridge, state: RunState, subjects: Sequence[Subject]) -> list[Chip]:
    """Returns the builds that wait behind another, and what is being prepared on boards with no card."""
    shown = {subject.id for subject in subjects}
    waiting = [(build.model, build.board) for build in state.natives if build.id not in shown]
    waiting += [
        (cell.model.name, cell.board.name) for cell in state.planned_builds if _key(cell) not in shown
    ]
    chips = [(f"{model} on {named(boards, 'board')}", Tone.NEUTRAL) for model, boards in _grouped(waiting)]
    if state.own and (preparing := state.own.preparing):
        with_card = {each.board.id if isinstance(each, Placeholder) else None for each in subjects}
        boards = [each for each in bridge.snapshot.boards if each.id in preparing.keys() - with_card]
        for text, names in _grouped((preparing[board.id], board.name) for board in boards):
            chips.append((f"{named(names, 'board')}: {lower_first(text)}", Tone.BUSY))
    return chips


def copy_chips(state: RunState) -> list[Chip]:
    """Returns chips such as `6 ready` and `yolo → nano-2 and nano-4: waiting for nano-1`."""
    ready = Counter((ended_text(each), build_tone(each)) for each in state.copies if each.state == "ready")
    doing = {"running": "testing", "queued": "waiting"}
    others = [
        ((build.model, doing.get(build.state) or ended_text(build), build_tone(build)), build.board)
        for build in state.copies
        if build.state != "ready"
    ]
    others += [
        ((cell.model.name, planned_text(state.own, cell), Tone.NEUTRAL), cell.board.name)
        for cell in state.planned_copies
    ]
    chips = [(f"{count} {text}", tone) for (text, tone), count in ready.items()]
    chips += [
        (f"{model} → {named(to, 'board')}: {text}", tone) for (model, text, tone), to in _grouped(others)
    ]
    return sorted(chips, key=lambda chip: chip[1] is not Tone.BAD)


def skipped_chips(state: RunState) -> list[Chip]:
    cells = state.own.skipped if state.own and not state.own.is_cancelled else ()
    groups = _grouped(((cell.model.name, why_skipped(cell)), cell.board.name) for cell in cells)
    return [(f"{model} on {named(boards, 'board')}: {why}", Tone.WARNING) for (model, why), boards in groups]


def why_skipped(cell: Cell) -> str:
    if cell.board.state != "online":
        return "board is offline" if cell.board.state == "offline" else "board needs you"
    return lower_first(verdict_of_obstacle(cell.obstacle).headline) if cell.obstacle else "not started"


def first_failures(state: RunState) -> list[Build]:
    """Returns the run's first failed build, and the builds of the same model that failed the same way."""
    failed = [each for each in (*state.natives, *state.copies) if each.state in ("failed", "interrupted")]
    return [each for each in failed if (each.model, each.cause) == (failed[0].model, failed[0].cause)]


def run_verdict(state: RunState) -> Message:
    """Describes a run that has ended, or that has nothing to show yet."""
    builds, own = state.group.builds, state.own
    ready = [build for build in builds if build.state == "ready"]
    ready_text = "1 engine is ready" if len(ready) == 1 else f"{len(ready)} engines are ready"
    problem = plain_detail(own.problems[0]) if own and own.problems else ""
    if state.is_active:
        return Message(Tone.BUSY, "Preparing", "The builds appear here as soon as they are planned.")
    if failures := first_failures(state):
        verdict, boards = verdict_of(failures[0]), named((build.board for build in failures), "board")
        more = sum(build.state in ("failed", "interrupted") for build in builds) - len(failures)
        rest = [
            f"{counted(more, 'other build')} failed too." if more else "",
            f"{ready_text}." if ready else "",
        ]
        title = f"{failures[0].model} on {boards}: {lower_first(verdict.headline)}"
        return Message(state.tone, title, " ".join(filter(None, [verdict.detail, *rest])))
    if (own and own.is_cancelled) or any(build.state == "cancelled" for build in builds):
        return Message(Tone.NEUTRAL, "Cancelled", f"{ready_text}." if ready else "No engine was changed.")
    if not ready:
        is_blocked = state.tone is not Tone.GOOD
        detail = "The engines below were skipped." if is_blocked else "Every engine was in place already."
        return Message(
            state.tone, "Nothing was built" if is_blocked else "Nothing to build", problem or detail
        )
    caveats = _grouped((caveat, each.board) for each in ready if (caveat := caveat_label(each)))
    detail = " ".join(f"{upper_first(caveat)}: {listed([*dict.fromkeys(on)])}." for caveat, on in caveats[:2])
    if all(build.trial for build in ready):
        ready_text = f"{counted(len(ready), 'trial')} passed"
    return Message(state.tone, ready_text, problem or detail)


def _key(cell: Cell) -> str:
    return f"{cell.board.id} {cell.model.name}"


def _grouped(pairs: Iterable[tuple[Key, str]]) -> list[tuple[Key, list[str]]]:
    groups: dict[Key, list[str]] = {}
    for key, name in pairs:
        groups.setdefault(key, []).append(name)
    return [*groups.items()]
