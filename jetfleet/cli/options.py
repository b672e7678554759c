"""Declares the arguments and options that several commands share."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from jetfleet.cli.completion import board_names, boards_and_tags, model_names
from jetfleet.errors import InputError

JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
BoardsArgument = Annotated[
    list[str], typer.Argument(metavar="BOARDS", help="Board names or @tags.", autocompletion=boards_and_tags)
]
AllBoardsArgument = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[BOARDS]...",
        help="Board names or @tags. Default: all boards.",
        autocompletion=boards_and_tags,
    ),
]
SudoOption = Annotated[
    bool, typer.Option("--password-stdin", help="Read the sudo password from standard input.")
]
ModelKeyOption = Annotated[
    bool,
    typer.Option(
        "--key-stdin",
        help="Read a TAO model's key from the first line of standard input. Use this if there is no keyring.",
    ),
]
KeyViewersOption = Annotated[
    list[str] | None,
    typer.Option(
        "--show-key-to",
        metavar="ACCOUNT",
        help="Build a TAO model even though this account on the board can see the model's key with ps. "
        "Repeatable.",
    ),
]
TakeOverOption = Annotated[
    bool,
    typer.Option(
        "--take-over",
        help="Also replace an engine that another lab installed, or that is newer than this lab's version.",
    ),
]
ModelArgument = Annotated[
    str, typer.Argument(metavar="MODEL", help="The model's name.", autocompletion=model_names)
]
BoardArgument = Annotated[
    str, typer.Argument(metavar="NAME", help="The board's name.", autocompletion=board_names)
]
KeyFileOption = Annotated[
    Path | None, typer.Option("--key", metavar="FILE", help="The SSH private key to log in with.")
]
PasswordOption = Annotated[
    bool,
    typer.Option(
        "--password-stdin", help="Read the login password, or the key file's passphrase, from standard input."
    ),
]
TrustOption = Annotated[
    bool,
    typer.Option(
        "--trust", help="Accept an unknown host key without asking. A changed host key is still refused."
    ),
]
DetachOption = Annotated[bool, typer.Option("--detach", help="Start the builds, and do not wait for them.")]
DryRunOption = Annotated[bool, typer.Option("--dry-run", help="Show the changes without making them.")]
IdArgument = Annotated[str, typer.Argument(metavar="ID", help="A build's ID, or its first characters.")]
AsRootOption = Annotated[bool, typer.Option("--sudo", help="Also take the readings that need root.")]


def refuse_blank(options: Mapping[str, object]) -> None:
    """Raises if an option's value is empty. That usually comes from a shell variable that is not set."""
    for option, value in options.items():
        values = value if isinstance(value, list) else [value]
        if any(isinstance(each, str) and not each.strip() for each in values):
            raise InputError(f"{option} is empty. Give it a value, or leave it out.")


VersionOption = Annotated[
    int | None,
    typer.Option(
        "--version",
        metavar="N",
        help="The number of the version, as `model show` lists it.",
        show_default=False,
    ),
]
