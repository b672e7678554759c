"""The input of the planner."""

from dataclasses import dataclass, field

from jetfleet.boards.board import Board
from jetfleet.builders.build_record import Build, ExistingEngine
from jetfleet.builders.rejection import Rejection
from jetfleet.models.version import ModelVersion
from jetfleet.planning.approved_code import ApprovedCode
from jetfleet.planning.assignments import Assignment
from jetfleet.planning.setup import Setup


@dataclass(frozen=True)
class LabState:
    """A read-only copy of everything in a lab that a plan depends on."""

    lab_id: str = ""
    now: float = 0
    boards: list[Board] = field(default_factory=list)
    # The current version of each.
    models: list[ModelVersion] = field(default_factory=list)
    # Newest first.
    builds: list[Build] = field(default_factory=list)
    assignments: list[Assignment] = field(default_factory=list)
    # By target: a board's id, or an @tag.
    setups: dict[str, Setup] = field(default_factory=dict)
    # The engine cache, by key.
    cache: dict[str, ExistingEngine] = field(default_factory=dict)
    # When each item was last edited, by board id, `model_subject` or `options_subject`.
    # These times show whether a board has something newer than the database.
    edit_times: dict[str, float] = field(default_factory=dict)
    canaries: list[ModelVersion] = field(default_factory=list)
    # Those that are in force, newest first.
    rejections: list[Rejection] = field(default_factory=list)
    # Every version of the models that have a rejection, by name.
    versions: dict[str, list[ModelVersion]] = field(default_factory=dict)
    approved_code: ApprovedCode = field(default_factory=ApprovedCode)
    # The accounts that this computer's user allows to see a TAO model's key, by board id.
    key_viewers: dict[str, list[str]] = field(default_factory=dict)


def model_subject(name: str) -> str:
    """Returns the key in `edit_times` for the time when the user last gave the model's file."""
    return f"model {name}"


def options_subject(name: str) -> str:
    """Returns the key in `edit_times` for the model's newest version, even if only an option changed."""
    return f"options {name}"
