"""Explains why an application failed with a new engine, from the application's own log."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from jetfleet.boards.board import Board
from jetfleet.boards.replies.jobs import Undone
from jetfleet.builders.build_record import Build
from jetfleet.diagnosis.context import FailureContext
from jetfleet.diagnosis.evidence import LogSection
from jetfleet.diagnosis.logs.levels import Level, LogLine
from jetfleet.diagnosis.root_cause import diagnose_failure
from jetfleet.diagnosis.rules import load_rules
from jetfleet.messages.boards_and_builds import join_sentences
from jetfleet.models.version import ModelVersion
from jetfleet.planning.application import failure_text
from jetfleet.planning.version_texts import promote_command
from jetfleet.text import printable

# The runner writes this remark before the application's log.
_LOG_FOLLOWS = "The application has failed."
_LONGEST_QUOTE = 200
# The journal has systemd's own lines among those of the application.
_OF_SYSTEMD = re.compile(r"\S+\.service: |(Started|Starting|Stopped|Stopping|Failed to start) ")
_PROCESS_ENDED = ": Main process exited"


def undone_fields(
    build: Build, model: ModelVersion, board: Board, undone: Undone, still_down: str | None
) -> dict[str, Any]:
    """Returns the detail and the fix of a build whose install the board has undone."""
    version = build.engine_version
    subject = f"version {version} of {build.model}" if version else f"the earlier engine of {build.model}"
    opening = f"The application on {board.name} failed with {subject}: {failure_text(undone['failure'])}."
    if still_down:
        outcome = (
            "The engine that it had before is back, but does not help, so the cause may lie elsewhere. "
            f"{still_down}"
        )
    else:
        outcome = "The engine that it had before is back, and the application is running again."
    fix = f"Add a corrected version. To try this one again, run {promote_command(model)} and sync."
    return {
        "detail": f"{opening} {outcome}",
        "fix": "Choose another version." if build.request.is_rollback else fix,
    }


def with_diagnosis(fields: dict[str, Any], board: Board, log: Sequence[LogLine]) -> dict[str, Any]:
    """Adds what the application's log shows to a build's detail and fix, with the number of that line."""
    if not (lines := _application_log(log)):
        return fields
    found = diagnose_failure(LogSection(lines, load_rules()), FailureContext(board))
    number = found.line or lines[-1][0]
    if found.cause == "unknown":
        number = _last_words(lines)
        quote = printable(log[number - 1].text).strip()[:_LONGEST_QUOTE]
        detail, fix = f"jetfleet does not know the cause. The application's log says “{quote}”.", None
    else:
        detail, fix = f"The application's log shows the cause ({found.cause}). {found.explanation}", found.fix
    return fields | {
        "detail": join_sentences(fields["detail"], detail),
        "fix": join_sentences(fix, fields["fix"]),
        "line": number,
    }


def is_application_failure(line: LogLine) -> bool:
    return line.level is Level.NOTE and line.text.startswith(_LOG_FOLLOWS)


def _last_words(lines: Sequence[tuple[int, LogLine]]) -> int:
    """Returns the number of the application's first error, or else of its last line before it first died."""
    first_run = [*takewhile(lambda each: _PROCESS_ENDED not in each[1].text, lines)]
    own = [(number, line) for number, line in first_run if not _OF_SYSTEMD.match(line.text)]
    # A traceback ends with its error.
    errors = [number for number, line in own if line.level is Level.ERROR and "Traceback" not in line.text]
    return errors[0] if errors else (own or lines[: len(first_run) + 1])[-1][0]


def _application_log(log: Sequence[LogLine]) -> list[tuple[int, LogLine]]:
    """Returns the lines of the application's last failure, each with its number."""
    for number, line in reversed([*enumerate(log, start=1)]):
        if is_application_failure(line):
            following = enumerate(log[number:], start=number + 1)
            lines = takewhile(lambda each: each[1].level is not Level.NOTE, following)
            return [each for each in lines if each[1].text.strip()]
    return []
