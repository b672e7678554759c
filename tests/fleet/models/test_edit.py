"""What an edit of a model gives as options, and the forecast of what it rebuilds."""

from dataclasses import replace

import pytest

from jetfleet.fleet.models.edit import edited_options, plan_with
from jetfleet.messages.plan import rebuild_forecast
from jetfleet.models.network import ONNX, Network
from jetfleet.models.options import OPTION_NAMES
from jetfleet.models.shapes import parse_shapes
from jetfleet.models.version import ModelFile, Role
from jetfleet.planning.model_cells import ModelCells
from jetfleet.planning.plan import make_plan
from tests.support.recorded_lab import RecordedLab
from tests.support.records import model_of

NETWORK = Network(ONNX, {"images": [None, 3, 8, 8]})


def edited(model, **changes):
    """Enters what a form does: every option, and the shapes that the model implies."""
    entered = {name: getattr(model.options, name) for name in OPTION_NAMES} | {"shapes": model.shapes}
    return edited_options(NETWORK, model, entered | changes)


def test_only_what_the_user_changed_is_given():
    model = model_of(NETWORK, batch=4, workspace_mb=64)
    assert edited(model) == {}
    assert edited(model, workspace_mb=None) == {"workspace_mb": None}


def test_a_new_shape_replaces_the_batch_option():
    shapes = parse_shapes(["images=2x3x8x8"])
    assert edited(model_of(NETWORK, batch=4), shapes=shapes) == {"shapes": shapes, "batch": None}


@pytest.mark.parametrize(
    ("options", "role", "expected"),
    [
        ({"cuda_graph": True}, None, "No engine has to be built."),
        (
            {},
            Role.SAMPLES,
            "No engine has to be built. The installed engine is checked again on nano-0, nx-1",
        ),
        ({"precision": "fp16"}, None, "The engine is built on nano-0 and nx-1. It is copied to nano-3. That"),
        (
            {"precision": "int8"},
            None,
            "No engine has to be built. It cannot be installed on nano-0, nx-1 and",
        ),
    ],
)
def test_the_forecast_names_the_boards(options, role, expected):
    lab = RecordedLab(4, 1)
    for row in range(4):
        lab.install(row, 0)
    [model], board_ids = lab.models, {lab.boards[row].id for row in (0, 1, 3)}
    files = [*model.files, *([ModelFile("samples.zip", "3" * 64, 1, role)] if role else [])]
    draft = replace(model, number=3, files=files, options=replace(model.options, **options))
    assert rebuild_forecast(plan_with(lab.state, draft, board_ids)).startswith(expected)


def test_a_models_cells_are_found_when_boards_have_different_models():
    lab = RecordedLab(12, 7)
    lab.state.assignments[:] = [
        replace(lab.state.assignments[0], model=model.name, target=board.id)
        for row, board in enumerate(lab.boards)
        for column, model in enumerate(lab.models)
        if row % (column + 2) == 0
    ]
    plan = make_plan(lab.state)
    for model in lab.models:
        expected = [cell for cell in plan.cells if cell.model is model]
        assert ModelCells(plan, lab.models).of(model.name) == expected != []
