"""Explains why a board does not get a version."""

from collections.abc import Iterable, Sequence

from jetfleet.builders.rejection import Grounds, Rejection
from jetfleet.models.version import ModelVersion, VersionState
from jetfleet.planning.application import failure_text
from jetfleet.text import command_text, listed


def rejected_text(version: ModelVersion, rejection: Rejection, other_boards: Sequence[str] = ()) -> str:
    """`other_boards` have rejected the version on the same grounds."""
    subject, boards = (
        f"Version {version.number} of {version.name}",
        listed([rejection.board or "", *other_boards]),
    )
    if rejection.grounds == Grounds.REVERT:
        return f"{subject} is rejected, because the model was reverted to an earlier version."
    if rejection.grounds == Grounds.ROLLBACK:
        scope = "those boards and their twins" if other_boards else "that board and its twins"
        return (
            f"{subject} is rejected, because the model was rolled back on {boards}. That holds for {scope}."
        )
    how = f": {failure_text(rejection.failure)}" if rejection.failure else ""
    scope = "" if rejection.platform is None else " with these options"
    return f"{subject} is rejected{scope}, because the application on {boards} failed with its files{how}."


def rejected_texts(version: ModelVersion, rejections: Iterable[Rejection]) -> list[str]:
    """Explains the version's rejections, with one text for each kind of grounds."""
    alike: dict[str, dict[str | None, Rejection]] = {}
    for each in rejections:
        alike.setdefault(each.grounds, {}).setdefault(each.board, each)
    groups = ([*by_board.values()] for by_board in alike.values())
    return [rejected_text(version, first, [each.board or "" for each in others]) for first, *others in groups]


def promote_command(version: ModelVersion) -> str:
    # In a CI job's empty data folder every model has version 1, which is another version in the real lab.
    is_default = version.number == 1 and version.state != VersionState.EARLIER
    return command_text(
        "model", "promote", version.name, *([] if is_default else ["--version", str(version.number)])
    )


def promote_text(version: ModelVersion) -> str:
    return f"Add a corrected version, or run {promote_command(version)} to try it again."


def misfit_text(version: ModelVersion, place: str, problem: str) -> str:
    return f"The options of {version.name} on {place} do not fit version {version.number}. {problem}"
