"""Decides when to raise alerts. An alert is repeated only after its condition has ended and returned."""

import time
from collections.abc import Iterator, Mapping

from jetfleet.boards.board import Board
from jetfleet.boards.telemetry.tegrastats import Sample
from jetfleet.boards.throttling import throttling_text, without_spikes
from jetfleet.fleet.events import Alert
from jetfleet.messages.boards_and_builds import state_text, unchecked_mark
from jetfleet.messages.verdicts import cause_label
from jetfleet.planning.lab_state import LabState

# Memory must be full for this many samples in a row, so that one spike raises no alert.
_FULL_SAMPLES = 3
_THROTTLING_ALERT_GAP_S = 300
_STATE_TEXTS = {
    "offline": "{} stopped answering.",
    "key-changed": "{} has a new host key. Was it reflashed?",
    "different-board": "Another board answers at the address of {}.",
}


class BoardAlerts:
    """Raises the memory and throttling alerts of one board."""

    def __init__(self) -> None:
        self._full_count = 0
        self._conditions: Mapping[str, str] = {}
        self._throttled_at = -float("inf")

    def on_sample(self, board: Board, at: float, sample: Sample) -> Iterator[Alert]:
        if sample.is_ram_full:
            self._full_count += 1
            if self._full_count == _FULL_SAMPLES:
                used = f"{sample.ram_used_mb} of {sample.ram_total_mb} MB"
                yield Alert(at, f"The memory of {board.name} is nearly full: {used}.", board_id=board.id)
        elif sample.has_ram_to_spare or self._full_count < _FULL_SAMPLES:
            self._full_count = 0

    def on_conditions(self, board: Board, at: float, files: Mapping[str, str]) -> Iterator[Alert]:
        how = throttling_text(without_spikes(self._conditions or files), files)
        self._conditions = files
        if how not in (None, "none"):
            if at - self._throttled_at > _THROTTLING_ALERT_GAP_S:
                yield Alert(at, f"{board.name} is being throttled ({how}).", board_id=board.id)
            self._throttled_at = at


def alerts_between(before: LabState, after: LabState) -> Iterator[Alert]:
    """Yields an alert for each board that became unusable and each build that ended between two states."""
    now, states = time.time(), {board.id: board.state for board in before.boards}
    for board in after.boards:
        was = states.get(board.id, board.state)
        if (
            board.state != was
            and board.state in _STATE_TEXTS
            and (was == "online" or board.state != "offline")
        ):
            yield Alert(now, _STATE_TEXTS[board.state].format(board.name), board_id=board.id)
    ended = {build.id for build in before.builds if not build.is_active}
    canaries = {(each.name, each.number) for each in after.canaries}
    for build in after.builds:
        if build.id not in ended and not build.is_active and build.state != "cancelled":
            cause = f" ({cause_label(build.cause)})" if build.cause not in ("none", "unknown") else ""
            text = f"{build.model} on {build.board}: {state_text(build)}{cause}."
            if build.is_undone:
                text = f"{build.model} on {build.board}: the application failed, so the board went back."
            elif (
                build.state == "ready" and (build.model, build.engine_version) in canaries and not build.trial
            ):
                text += (
                    f" Version {build.engine_version} is a canary, and waits for you to promote or revert it."
                )
            yield Alert(
                now, text, build.state != "ready", build.board_id, build.id, bool(unchecked_mark(build))
            )
