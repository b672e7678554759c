"""Names for engines and timing caches. Two with the same key can stand in for each other.

An engine's key reads RECIPE-PLATFORM-POWER. It leaves out the engine path and the automatic workspace.
"""

from dataclasses import asdict

from jetfleet.boards.board import Board
from jetfleet.models.shapes import engine_shapes
from jetfleet.models.version import ModelVersion, digest


def engine_key(model: ModelVersion, board: Board) -> str:
    return f"{recipe(model)}-{kind_of_board(board)}"


def recipe(model: ModelVersion) -> str:
    options, contents = model.options, [file.sha256 for file in model.files]
    shapes = engine_shapes(model.network, options.shapes)
    return _short(
        ["trtexec", contents, options.precision, options.extra_arguments, shapes, options.workspace_mb]
    )


def kind_of_board(board: Board) -> str:
    """The same for twins. A board whose module or TensorRT is unknown has none."""
    module = board.hardware.module if board.hardware.module and board.stack.tensorrt else board.id
    # JetPack's name may come from a table, which a later release of jetfleet may know better.
    stack = asdict(board.stack) | {"jetpack": None}
    return f"{_short([module, stack])}-{_short(board.hardware.power_mode)}"


def recipe_of(key: str) -> str:
    return key.partition("-")[0]


def platform_of(key: str) -> str:
    return key.split("-")[1]


def without_power_mode(key: str | None) -> str:
    """An engine goes on working in another power mode, though a build there might pick other kernels."""
    return (key or "").rpartition("-")[0]


def kept_key(sha256: str) -> str:
    """For an engine that was rolled back to. It may be hand-made, so it is offered to no twin."""
    return f"kept-{sha256}"


def timing_family(model: ModelVersion, key: str) -> str:
    """Any timing cache of the family is valid for a build with this key; the model's own helps most."""
    return (
        f"timing-{key.partition('-')[2]}-{_short([model.options.precision, model.options.extra_arguments])}"
    )


def timing_key(model: ModelVersion, key: str) -> str:
    return f"{timing_family(model, key)}-{_short(model.name)}"


def _short(value: object) -> str:
    return digest(value)[:20]
