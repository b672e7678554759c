"""Which models belong on a board, and where."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from jetfleet.boards.board import Board
from jetfleet.models.version import ModelVersion


@dataclass(frozen=True)
class Assignment:
    model: str
    # A board's id, or an @tag.
    target: str
    engine_path: str | None = None


def assigned_paths(
    board: Board, models: Sequence[ModelVersion], assignments: Sequence[Assignment]
) -> dict[str, str]:
    """By model name. A path given for the board wins over one given for a tag, and that over the model's."""
    own_paths = {model.name: model.engine_path for model in models}
    paths: dict[str, str] = {}
    for target in board.targets:
        for each in assignments:
            if each.target == target and each.model in own_paths:
                paths[each.model] = each.engine_path or paths.get(each.model) or own_paths[each.model]
    return paths


def destination(model: ModelVersion, board: Board, assignments: Sequence[Assignment]) -> str:
    return assigned_paths(board, [model], assignments).get(model.name, model.engine_path)


def all_targets(boards: Sequence[Board], in_use: Iterable[str]) -> list[str]:
    """The tags, also those that are in use and on no board, and then the boards' ids."""
    targets = {*in_use, *(target for board in boards for target in board.targets)}
    return [*sorted(tag for tag in targets if tag.startswith("@")), *(board.id for board in boards)]
