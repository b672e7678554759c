"""Lists a model's versions: when each was added, what changed in it, and which boards have it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from jetfleet.models.option_words import plain_changes
from jetfleet.models.version import ModelVersion
from jetfleet.planning.engine_status import Cell
from jetfleet.store.records.model_times import version_times
from jetfleet.store.store import Store


@dataclass(frozen=True)
class PastVersion:
    model: ModelVersion
    is_current: bool
    created_at: float
    # The first version has none.
    changes: list[str]


def model_history(store: Store, name: str) -> list[PastVersion]:
    """Returns the model's versions, newest first."""
    versions, times = store.models.versions(name), version_times(store.database, name)
    history = [
        PastVersion(
            version,
            version is versions[-1],
            times[version.number],
            plain_changes(earlier, version) if earlier else [],
        )
        for earlier, version in zip([None, *versions], versions, strict=False)
        # Someone may have removed the model between the two reads.
        if version.number in times
    ]
    return history[::-1]


def boards_by_version(cells: Iterable[Cell]) -> dict[int, list[str]]:
    """Takes one model's cells, and returns the names of the boards that have each version."""
    boards = defaultdict(list)
    for cell in cells:
        if (number := cell.installed_version) is not None:
            boards[number].append(cell.board.name)
    return dict(boards)
