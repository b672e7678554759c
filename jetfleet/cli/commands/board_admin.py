"""The commands `board trust|edit|history|reboot|terminal` and `run`."""

from dataclasses import replace
from datetime import datetime
from typing import Annotated

import typer

from jetfleet.cli.commands.board import app
from jetfleet.cli.completion import boards_and_tags, tag_names
from jetfleet.cli.confirmation import YesOption, confirmation
from jetfleet.cli.options import (
    BoardArgument,
    BoardsArgument,
    JsonOption,
    KeyFileOption,
    PasswordOption,
    SudoOption,
    refuse_blank,
)
from jetfleet.cli.output.console import fail_if, report_list, show, show_errors, show_json, show_message
from jetfleet.cli.session import open_api
from jetfleet.text import command_text


@app.command()
def trust(
    boards: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[BOARDS]...",
            help="Board names or @tags. Default: every board that has a new host key.",
            autocompletion=boards_and_tags,
        ),
    ] = None,
    fingerprint: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SHA256:…",
            help="Accept only the host key with this fingerprint. Read it on the board's console. "
            "Repeatable. Required if there is no terminal.",
        ),
    ] = None,
    user: Annotated[
        str | None,
        typer.Option("--user", metavar="USER", help="The new user name, if the reflash changed it."),
    ] = None,
    key: KeyFileOption = None,
    password_stdin: PasswordOption = False,
    adopt: Annotated[
        bool,
        typer.Option(
            "--adopt", help="Continue even if the serial number is different or missing. For one board only."
        ),
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Accept the new host keys of boards after a reflash.

    jetfleet then logs in, checks each serial number and installs its own SSH key.
    """
    from jetfleet.cli.output.tables import report_boards
    from jetfleet.cli.prompts import login_answers

    refuse_blank({"--fingerprint": fingerprint, "--user": user})
    # One name gives one JSON object. Anything that can select several boards gives a list.
    name = boards[0] if boards and len(boards) == 1 and not boards[0].startswith("@") else None
    with open_api() as lab:
        # A mistyped name is refused before standard input is read.
        lab.boards(boards or [])
        answers = login_answers(key, password_stdin=password_stdin)
        tried = lab.trust_boards(
            name or boards or None, fingerprints=fingerprint or (), user=user, adopt=adopt, login=answers
        )
    trusted = [board for board in tried if not board.error]
    if as_json:
        show_json(tried[0] if name else tried)
    elif trusted:
        report_boards([board.internal for board in trusted], as_json)
    problems = [text for board in tried for text in (board.error, *board.setup_errors) if text]
    if any(board.needs_password for board in tried):
        problems.append("Give the password with --password-stdin. If the user name has changed, add --user.")
    show_errors(*dict.fromkeys(problems))
    if trusted:
        sync = command_text("sync", *(board.name for board in trusted))
        show_message(f"Run {sync} to restore the set-up and the engines.")
    elif not tried:
        show_message("No board has a new host key.")
    fail_if(bool(problems))


@app.command()
def edit(
    name: BoardArgument,
    new_name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="The new name.")] = None,
    address: Annotated[
        str | None, typer.Option(metavar="USER@HOST[:PORT]", help="The new SSH address.")
    ] = None,
    tag: Annotated[
        list[str] | None,
        typer.Option(
            "--tag",
            metavar="TAG",
            help="Replace all the board's tags. Repeatable. Use '' to remove them all.",
            autocompletion=tag_names,
        ),
    ] = None,
    add_tag: Annotated[
        list[str] | None, typer.Option(metavar="TAG", help="Add a tag. Repeatable.", autocompletion=tag_names)
    ] = None,
    remove_tag: Annotated[
        list[str] | None,
        typer.Option(metavar="TAG", help="Remove a tag. Repeatable.", autocompletion=tag_names),
    ] = None,
    notes: Annotated[str | None, typer.Option(metavar="TEXT", help="Your notes about the board.")] = None,
    yes: YesOption = False,
    as_json: JsonOption = False,
) -> None:
    """Change a board's name, address, tags or notes.

    If the board would lose a tag, a model or a part of its set-up, jetfleet shows that first.
    """
    from jetfleet.cli.output.tables import report_boards

    with open_api() as lab:
        board = lab.edit_board(
            name,
            name=new_name,
            address=address,
            tags=[*filter(None, tag)] if tag else None,
            add_tags=add_tag or (),
            remove_tags=remove_tag or (),
            notes=notes,
            confirm=confirmation(f"With this edit, {name} loses:", yes),
        )
    if as_json:
        show_json(board)
    else:
        report_boards([replace(board.internal, problem=None)], as_json)


@app.command()
def history(name: BoardArgument, as_json: JsonOption = False) -> None:
    """List the changes to a board, newest first.

    The list contains reflashes, and changes of address, software versions, set-up and latency.
    """
    with open_api() as lab:
        changes = lab.history(name)
    rows = (
        (f"{datetime.fromisoformat(each.at).astimezone():%Y-%m-%d %H:%M}", each.kind, each.text)
        for each in changes
    )
    if_empty = f"Nothing has changed on {name} since it was added."
    report_list(changes, as_json, ("Time", "Type", "Change"), rows, if_empty)


@app.command()
def reboot(
    boards: BoardsArgument,
    force: Annotated[bool, typer.Option("--force", help="Reboot even if a build is running.")] = False,
    password_stdin: SudoOption = False,
    as_json: JsonOption = False,
) -> None:
    """Reboot boards.

    This also applies any change of power mode that needs a reboot.
    """
    with open_api(sudo_stdin=password_stdin) as lab:
        results = lab.reboot(boards, force=force)
    if as_json:
        show_json(results)
    for result in results:
        if result.error:
            show_errors(result.error)
        elif not as_json:
            show(f"{result.board} is rebooting.")
    fail_if(any(result.error for result in results))


@app.command()
def terminal(name: BoardArgument) -> None:
    """Open a shell on a board.

    This runs ssh, and accepts only the host key that jetfleet has saved for the board.
    """
    from jetfleet.fleet.boards.terminal import locate, run_shell

    with open_api() as lab:
        board = locate(lab.core, lab.store.boards.named(name))
    # The lab is opened again, so that jetfleet's own connection is closed while the shell runs.
    with open_api() as lab:
        raise typer.Exit(run_shell(lab.store, board))


def run(
    command: Annotated[
        str,
        typer.Argument(
            metavar="COMMAND", help="A bash command, in quotes. If it starts with sudo, it runs as root."
        ),
    ],
    boards: BoardsArgument,
    timeout: Annotated[
        int, typer.Option(min=1, max=840, metavar="SECONDS", help="Stop the command after this time.")
    ] = 60,
    password_stdin: SudoOption = False,
    as_json: JsonOption = False,
) -> None:
    """Run a shell command on boards in parallel, and show its output."""
    with open_api(sudo_stdin=password_stdin) as lab:
        results = lab.run(command, boards, timeout_s=timeout)
    if as_json:
        show_json(results)
    for result in results:
        if result.output and not as_json:
            show("\n".join(f"{result.board} | {line}" for line in result.output.splitlines()))
        show_errors(result.failure)
    fail_if(any(result.failure for result in results))
