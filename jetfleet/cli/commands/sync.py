"""The commands `status`, `sync`, `rollback` and `pull`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from jetfleet.cli.completion import board_names, model_names
from jetfleet.cli.options import (
    AllBoardsArgument,
    BoardsArgument,
    DetachOption,
    JsonOption,
    KeyViewersOption,
    ModelArgument,
    ModelKeyOption,
    SudoOption,
    TakeOverOption,
    VersionOption,
    refuse_blank,
)
from jetfleet.cli.output.console import fail_if, show, show_errors, show_json
from jetfleet.cli.session import open_api
from jetfleet.errors import InputError
from jetfleet.text import command_text, size_text

if TYPE_CHECKING:
    from jetfleet.api.lab_api import LabApi


def status(
    boards: AllBoardsArgument = None,
    check: Annotated[
        bool, typer.Option("--check", help="Exit with status 1 unless there are engines and all are ready.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Show the state of each assigned engine on each board.

    This contacts the boards. The table is the same as the window's Engines grid.
    """
    from jetfleet.cli.output.plan_tables import report_grid
    from jetfleet.cli.output.tables import show_install_notes, show_outcomes

    with open_api() as lab:
        cells = lab.status(boards or None)
        report_grid(cells, as_json)
        # `status` also installs the engines that have finished building. No later command would report them.
        followed, shown = cells.followed.internal, {cell.build.id for cell in cells.internal if cell.build}
        show_install_notes(followed)
        show_outcomes(
            lab.store,
            [each for each in followed if not (each.is_active or each.has_passed or each.id in shown)],
        )
    show_errors(*cells.stopped_applications)
    fail_if(not (cells.ok if check else cells.all_answered))


def sync(
    boards: AllBoardsArgument = None,
    model: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="Sync only this model's engines. Repeatable.", autocompletion=model_names
        ),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the plan without changing anything.")
    ] = False,
    native: Annotated[
        bool, typer.Option("--native", help="Build on each board instead of copying engines between boards.")
    ] = False,
    detach: DetachOption = False,
    take_over: TakeOverOption = False,
    key_stdin: ModelKeyOption = False,
    show_key_to: KeyViewersOption = None,
    password_stdin: SudoOption = False,
    as_json: JsonOption = False,
) -> None:
    """Apply the boards' set-ups, and build or copy the assigned engines.

    An engine that is already installed and up to date is skipped.
    """
    from jetfleet.cli.output.plan_tables import report_preview
    from jetfleet.cli.output.sync_report import report_sync

    refuse_blank({"--show-key-to": show_key_to})
    options: dict[str, Any] = {
        "models": model or None,
        "native": native,
        "take_over": take_over,
        "show_key_to": show_key_to or (),
    }
    with open_api(sudo_stdin=password_stdin, key_stdin=key_stdin) as lab:
        _refuse_models_as_boards(lab, boards or [], model or [])
        if dry_run:
            preview = lab.preview_sync(boards or None, **options)
            report_preview(preview, as_json)
            fail_if(not preview.ok)
        else:
            result = lab.sync(boards or None, detach=detach, **options)
            report_sync(lab.store, result, detach, as_json)
            fail_if(not result.ok)


def rollback(
    model: ModelArgument,
    boards: BoardsArgument,
    version: VersionOption = None,
    to: Annotated[
        str | None,
        typer.Option(
            metavar="HASH",
            help="The hash of an engine from --list, such as a hand-made one.",
        ),
    ] = None,
    only_list: Annotated[
        bool, typer.Option("--list", help="Only list the earlier engines that are available.")
    ] = False,
    take_over: TakeOverOption = False,
    key_stdin: ModelKeyOption = False,
    password_stdin: SudoOption = False,
    as_json: JsonOption = False,
) -> None:
    """Test and install an earlier version, by default the last good one that the board had.

    The version that this replaces is rejected on these boards and their twins, until you promote it.
    """
    from jetfleet.cli.output.sync_report import report_kept, report_rollback

    refuse_blank({"--to": to})
    with open_api(sudo_stdin=password_stdin, key_stdin=key_stdin) as lab:
        if only_list:
            report_kept(kept := lab.kept_engines(model, boards), as_json)
            fail_if(bool(kept.errors))
        else:
            result = lab.rollback(model, boards, version=version, to=to, take_over=take_over)
            report_rollback(lab.store, result, as_json)
            fail_if(not result.ok)


def pull(
    model: ModelArgument,
    board: Annotated[
        str, typer.Argument(metavar="BOARD", help="The board's name.", autocompletion=board_names)
    ],
    file: Annotated[str, typer.Argument(metavar="FILE", help="The file to write, or a folder for it.")],
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace FILE if it exists.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Download the engine that is installed on a board."""
    refuse_blank({"FILE": file})
    with open_api() as lab:
        pulled = lab.pull(model, board, file, overwrite=overwrite)
    if as_json:
        show_json(pulled)
    else:
        what = (
            f"version {pulled.version} of {pulled.model}"
            if pulled.version
            else f"the engine of {pulled.model}"
        )
        show(f"Downloaded {what} from {pulled.board} to {pulled.file} ({size_text(pulled.size)}).")


def _refuse_models_as_boards(lab: "LabApi", names: list[str], models: list[str]) -> None:
    """Raises if a model's name was given as a board, and suggests the right command."""
    # Other commands take a model as their first argument, so users expect that of `sync` too.
    if not names:
        return
    boards = {board.name for board in lab.store.boards.all()}
    if mistaken := [name for name in names if name not in boards and lab.store.models.find(name)]:
        words = [name for name in names if name not in mistaken]
        for model in [*models, *mistaken]:
            words += ["--model", model]
        raise InputError(
            f"{mistaken[0]} is a model, not a board. Did you mean {command_text('sync', *words)}?"
        )
