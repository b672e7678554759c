"""The commands `assign` and `unassign`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from jetfleet.cli.build_options import with_assignment_options
from jetfleet.cli.options import BoardsArgument, JsonOption, ModelArgument, refuse_blank
from jetfleet.cli.output.console import show, show_json, show_message, show_table
from jetfleet.cli.session import open_api
from jetfleet.messages.boards_and_builds import findings_texts
from jetfleet.models.option_words import options_text

if TYPE_CHECKING:
    from jetfleet.api.records.models import AssignmentInfo


@with_assignment_options
def assign(
    model: ModelArgument,
    boards: BoardsArgument,
    engine_path: Annotated[
        str | None,
        typer.Option(
            metavar="PATH",
            help="Where to install the engine on these boards. Default: the model's engine path. "
            "Use '' to reset it.",
        ),
    ] = None,
    *,
    options: dict[str, Any],
    calibration: Annotated[
        str | None,
        typer.Option(
            metavar="PATH",
            help="For INT8 on these boards: a calibration cache, or a folder of images or arrays. It is "
            "added to the model.",
        ),
    ] = None,
    reset_options: Annotated[
        bool, typer.Option("--reset-options", help="Drop the options that these assignments had.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Assign a model to boards, so that `sync` installs its engine there.

    An @tag also includes the boards that get the tag later. A build option applies to these boards only. An
    option of a board wins over that of its tag, and that wins over the model's.
    """
    refuse_blank({"--calibration": calibration})
    with open_api() as lab:
        assignments = lab.assign(
            model,
            boards,
            engine_path=engine_path,
            calibration=calibration,
            reset_options=reset_options,
            **options,
        )
        named = {board.name for board in lab.store.boards.select(boards)}
    _report(model, assignments, as_json)
    for text, refuses in findings_texts(
        {each.board: each.findings for each in assignments if each.board in named}
    ):
        show_message(text, "red" if refuses else "yellow")
    show_message("Run `jetfleet sync` to install the engines.")


def unassign(model: ModelArgument, boards: BoardsArgument, as_json: JsonOption = False) -> None:
    """Remove a model's assignment to boards.

    The installed engines stay on the boards.
    """
    with open_api() as lab:
        _report(model, lab.unassign(model, boards), as_json)


def _report(model: str, assignments: list["AssignmentInfo"], as_json: bool) -> None:
    if as_json:
        show_json(assignments)
    elif assignments:
        columns = 4 if any(each.options for each in assignments) else 3
        show_table(
            ("Board", "Model", "Engine path", "Options")[:columns],
            (
                (each.board, each.model, each.engine_path, options_text(each.options) or None)[:columns]
                for each in assignments
            ),
        )
    else:
        show(f"{model} is not assigned to any board.")
