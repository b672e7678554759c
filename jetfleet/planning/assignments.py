"""Works out which models are assigned to a board, and the engine path and the options of each."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from jetfleet.boards.board import Board
from jetfleet.errors import InputError
from jetfleet.models.assigned import layered, with_options
from jetfleet.models.version import ModelVersion


@dataclass(frozen=True)
class Assignment:
    """States that a model belongs on one board, or on every board with a tag."""

    model: str
    # A board's id, or an @tag.
    target: str
    engine_path: str | None = None
    # The fields of BuildOptions that differ there from the model's.
    options: dict[str, Any] = field(default_factory=dict)


def paths_by_board(
    boards: Iterable[Board], models: Sequence[ModelVersion], assignments: Sequence[Assignment]
) -> dict[str, dict[str, str]]:
    """Returns the engine path of every assigned model, by board id and then by model name.

    The path in a board's assignment is used first, then the path in a tag's, and then the model's own path.
    """
    by_name = {model.name: model for model in models}
    own_paths = {name: model.engine_path for name, model in by_name.items()}
    by_target: dict[str, list[Assignment]] = defaultdict(list)
    for each in assignments:
        if each.model in own_paths:
            by_target[each.target].append(each)
    # The builder decides the suffix of a default path.
    with_builder = [each for each in assignments if "builder" in each.options and each.model in by_name]
    by_board: dict[str, dict[str, str]] = {}
    for board in boards:
        paths = by_board[board.id] = {}
        defaults = (
            own_paths | _paths_for_builders(board, by_name, with_builder) if with_builder else own_paths
        )
        for target in board.targets:
            for each in by_target.get(target, ()):
                paths[each.model] = each.engine_path or paths.get(each.model) or defaults[each.model]
    return by_board


def _paths_for_builders(
    board: Board, models: dict[str, ModelVersion], assignments: Sequence[Assignment]
) -> dict[str, str]:
    paths = {}
    for name in {each.model for each in assignments}:
        if own := assigned_options(name, board, assignments):
            options = replace(models[name].options, builder=own["builder"])
            paths[name] = options.engine_path_for(name, models[name].network.format)
    return paths


def assigned_options(model_name: str, board: Board, assignments: Iterable[Assignment]) -> dict[str, Any]:
    """Returns the options that the model's assignments set on the board. The board's win over its tags'."""
    by_target = {each.target: each.options for each in assignments if each.model == model_name}
    return layered(by_target[target] for target in board.targets if target in by_target)


def with_assigned_variants(
    versions: Sequence[ModelVersion], assignments: Iterable[Assignment]
) -> list[ModelVersion]:
    """Returns the versions, and each of them with the options of each assignment that fit it."""
    variants = []
    for assignment in (each for each in assignments if each.options):
        for version in (each for each in versions if each.name == assignment.model):
            with suppress(InputError):
                variants.append(with_options(version, assignment.options))
    return [*versions, *variants]


def is_canary_on(version: ModelVersion, board: Board) -> bool:
    return any(target in version.canary_targets for target in board.targets)


def assigned_paths(
    board: Board, models: Sequence[ModelVersion], assignments: Sequence[Assignment]
) -> dict[str, str]:
    """Returns the engine path of each model that is assigned to the board, by model name."""
    return paths_by_board([board], models, assignments)[board.id]


def destination(model: ModelVersion, board: Board, assignments: Sequence[Assignment]) -> str:
    """Returns the path where the model's engine is installed on the board, whether it is assigned or not."""
    return assigned_paths(board, [model], assignments).get(model.name, model.engine_path)


def path_taken_text(board_name: str, other_model: str, path: str) -> str:
    return f"On {board_name}, {other_model} already uses the engine path {path}. Choose another engine path."


def names_of_targets(boards: Iterable[Board], targets: Iterable[str]) -> list[str]:
    """Replaces each board id with the board's name, and drops a removed board. An @tag stays as it is."""
    names = {board.id: board.name for board in boards}
    return [names.get(each, each) for each in targets if each in names or each.startswith("@")]


def all_targets(boards: Sequence[Board], in_use: Iterable[str]) -> list[str]:
    """Returns all tags and then all board ids. A tag in `in_use` is included even if no board has it."""
    targets = {*in_use, *(target for board in boards for target in board.targets)}
    return [*sorted(tag for tag in targets if tag.startswith("@")), *(board.id for board in boards)]
