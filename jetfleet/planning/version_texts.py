"""Explains why a board does not get a version."""

from jetfleet.builders.rejection import Grounds, Rejection
from jetfleet.models.version import ModelVersion
from jetfleet.planning.application import failure_text
from jetfleet.text import command_text


def rejected_text(version: ModelVersion, rejection: Rejection) -> str:
    subject = f"Version {version.number} of {version.name}"
    if rejection.grounds == Grounds.REVERT:
        return f"{subject} is rejected, because the model was reverted to an earlier version."
    if rejection.grounds == Grounds.ROLLBACK:
        return f"{subject} was rolled back on {rejection.board}, so that board and its twins do not get it."
    how = f": {failure_text(rejection.failure)}" if rejection.failure else ""
    scope = "" if rejection.platform is None else " with this board's options"
    return f"{subject} is rejected{scope}, because the application on {rejection.board} failed with it{how}."


def promote_text(version: ModelVersion) -> str:
    command = command_text("model", "promote", version.name, "--version", str(version.number))
    return f"Add a corrected version, or run {command} to try it again."


def misfit_text(version: ModelVersion, place: str, problem: str) -> str:
    return f"The options of {version.name} on {place} do not fit version {version.number}. {problem}"
