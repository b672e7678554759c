"""Lists a model's versions: when each was added, what changed in it, and which boards have it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from jetfleet.builders.rejection import Rejection
from jetfleet.fleet.models.versions import in_effect
from jetfleet.models.option_words import plain_changes
from jetfleet.models.version import ModelVersion, VersionState
from jetfleet.planning.engine_status import Cell
from jetfleet.planning.version_choice import rejected_everywhere
from jetfleet.store.records.model_times import version_times
from jetfleet.store.store import Store


@dataclass(frozen=True)
class PastVersion:
    model: ModelVersion
    state: VersionState
    created_at: float
    # The first version has none.
    changes: list[str]
    # Those that are in force, newest first. A current version can be rejected on some boards.
    rejections: list[Rejection]


def model_history(store: Store, name: str) -> list[PastVersion]:
    """Returns the model's versions, newest first."""
    versions, times = store.models.versions(name), version_times(store.database, name)
    rejections = store.rejections.in_force(name)
    current = next(
        (in_effect(store, each, rejections) for each in versions if each.state == VersionState.CURRENT), None
    )
    history = []
    # Someone may have removed the model between the reads.
    for earlier, version in zip([None, *versions], versions if current and times else [], strict=False):
        own = [each for each in rejections if each.is_of(version)]
        if current and version.number == current.number:
            state = current.state
        elif rejected_everywhere(version, own) or (own and version.state == VersionState.EARLIER):
            state = VersionState.REJECTED
        else:
            state = version.state
        changes = plain_changes(earlier, version) if earlier else []
        history.append(PastVersion(version, VersionState(state), times.get(version.number, 0), changes, own))
    return history[::-1]


def boards_by_version(cells: Iterable[Cell]) -> dict[int, list[str]]:
    """Takes one model's cells, and returns the names of the boards that have each version."""
    boards = defaultdict(list)
    for cell in cells:
        if (number := cell.installed_version) is not None:
            boards[number].append(cell.board.name)
    return dict(boards)
