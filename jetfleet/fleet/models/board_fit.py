"""Finds what speaks against a version on each board, with the options that it has there."""

from collections.abc import Iterable, Sequence

from jetfleet.boards.board import Board
from jetfleet.builders.base import Finding
from jetfleet.builders.registry import Refusals
from jetfleet.errors import InputError
from jetfleet.models.assigned import with_options
from jetfleet.models.version import ModelVersion
from jetfleet.planning.assignments import Assignment, assigned_options
from jetfleet.planning.version_texts import misfit_text


def findings_by_board(
    version: ModelVersion, boards: Iterable[Board], assignments: Sequence[Assignment]
) -> dict[str, list[Finding]]:
    """Returns the findings by board name, from each board's last scan. A board without one is left out."""
    own = [each for each in assignments if each.model == version.name and each.options]
    checks, fitted, found = Refusals(), dict[str, ModelVersion](), {}
    for board in (each for each in boards if each.seen_at):
        options = assigned_options(version.name, board, own)
        try:
            if repr(options) not in fitted:
                fitted[repr(options)] = with_options(version, options)
            found[board.name] = checks.findings(fitted[repr(options)].resolve(), board.host)
        except InputError as error:
            found[board.name] = [Finding(misfit_text(version, board.name, str(error)), "bad-option")]
    return found
