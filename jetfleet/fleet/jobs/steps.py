"""Finds the phases and attempts of a job in its log, from the lines that the runner wrote."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from jetfleet.builders.workspace import workspace_of
from jetfleet.text import printable

_OWN_LINE = re.compile(rb"(\d{1,9}\.\d+) ([$#]) ([^\n]*)")
_RETRY = re.compile(r"Trying again: attempt (\d{1,3}) of")
_FAILURE = re.compile(r"Ended by signal \d+\.|Exited with status \d+\.")
_KILLS = ("Ended by signal 9.", "Exited with status 137.")
_CANCELLED, _HEALTHY = "Cancelled.", "The application is healthy."
_HEALTH_CHECK = re.compile(r"Waiting up to \d+ s for the health command")


@dataclass(frozen=True)
class Step:
    """One command of a job. A step that does not build tests the engine."""

    command: str
    is_building: bool
    start_s: float
    attempt: int = 1
    # None while the command runs. A command that passed ends when the next one starts.
    end_s: float | None = None
    # The runner's note on a command that did not pass.
    ending: str = ""
    is_retried: bool = False
    # The application's health check is running after this command.
    is_checking_health: bool = False

    @cached_property
    def workspace_mb(self) -> int | None:
        return workspace_of(self.command.split()) if self.is_building else None

    @property
    def has_failed(self) -> bool:
        return self.ending not in ("", _CANCELLED)

    @property
    def was_killed(self) -> bool:
        return self.ending in _KILLS

    @property
    def ran_out_of_memory(self) -> bool:
        """Whether the runner took the failure for a lack of memory, its only reason to build again."""
        return self.is_building and self.is_retried


def is_death_note(text: str) -> bool:
    """Returns whether a note of the runner says that a signal ended a command."""
    return text in _KILLS or text.startswith("Ended by signal ")


class StepScanner:
    """Takes a log in blocks of whole lines. `steps` is replaced, never changed, so threads can share it."""

    def __init__(self, is_native: bool) -> None:
        self.steps: tuple[Step, ...] = ()
        self._is_native = is_native
        self._attempt = 1

    def add(self, block: bytes) -> None:
        for _, seconds, kind, text in sorted([*_own_lines(block, b" $ "), *_own_lines(block, b" # ")]):
            if kind == b"$":
                self._start(seconds, text)
            elif self.steps and (retry := _RETRY.match(text)):
                self._attempt = int(retry[1])
                self._change_last(is_retried=True)
            elif self.steps and _HEALTH_CHECK.match(text):
                self._change_last(is_checking_health=True)
            elif self.steps and text == _HEALTHY:
                self._change_last(is_checking_health=False)
            elif self.steps and not self.steps[-1].ending and (text == _CANCELLED or _FAILURE.match(text)):
                self._change_last(end_s=seconds, ending=text)

    def _start(self, seconds: float, command: str) -> None:
        is_building = self._is_native
        if self.steps and self.steps[-1].ending:
            is_building = self.steps[-1].is_building
        elif self.steps:
            # Only a job's first step builds.
            is_building, self._attempt = False, 1
            self._change_last(end_s=seconds)
        self.steps += (Step(command, is_building, seconds, self._attempt),)

    def _change_last(self, **fields: object) -> None:
        self.steps = (*self.steps[:-1], replace(self.steps[-1], **fields))  # type: ignore[arg-type]


def _own_lines(block: bytes, marker: bytes) -> Iterator[tuple[int, float, bytes, str]]:
    """Yields the offset, time, kind and text of the lines of one kind, without splitting the other lines."""
    at = block.find(marker)
    while at >= 0:
        start, end = block.rfind(b"\n", 0, at) + 1, block.find(b"\n", at)
        if (found := _OWN_LINE.match(block, start)) and found.start(2) == at + 1:
            yield start, float(found[1]), found[2], printable(found[3].decode(errors="replace"))
        at = block.find(marker, end) if end >= 0 else -1
