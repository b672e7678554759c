"""The commands `lab export|apply`, which keep the whole lab in one file."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from jetfleet.cli.commands import team as team_commands
from jetfleet.cli.commands.restore import restore
from jetfleet.cli.confirmation import YesOption, confirmation
from jetfleet.cli.options import DryRunOption, JsonOption, KeyFileOption, PasswordOption, TrustOption
from jetfleet.cli.output.console import fail_if, show, show_errors, show_json, show_warnings
from jetfleet.cli.session import open_api

app = typer.Typer(
    help="Keep the whole lab in a file, share it with a team, or restore it.", no_args_is_help=True
)
app.add_typer(team_commands.app)
app.command()(restore)

FileArgument = Annotated[Path, typer.Argument(metavar="FILE", help="A lab file, such as lab.toml.")]


@app.command()
def export(file: FileArgument, yes: YesOption = False, as_json: JsonOption = False) -> None:
    """Write the boards, models, assignments and set-ups to a TOML file.

    The files that they need are copied into a folder beside it.
    """
    with open_api() as lab:
        exported = lab.export_lab(file, confirm=confirmation(f"The export overwrites this in {file}:", yes))
    show_warnings(*exported.notes)
    if as_json:
        show_json(exported)
    else:
        show(f"Exported the lab to {file}.")


@app.command()
def apply(
    file: FileArgument,
    dry_run: DryRunOption = False,
    prune: Annotated[
        bool, typer.Option("--prune", help="Also remove from the lab everything that is not in the file.")
    ] = False,
    trust: TrustOption = False,
    new_interface: Annotated[
        bool, typer.Option("--new-interface", help="Accept model files with other inputs or outputs.")
    ] = False,
    key: KeyFileOption = None,
    password_stdin: PasswordOption = False,
    yes: YesOption = False,
    as_json: JsonOption = False,
) -> None:
    """Change the lab to match a lab file.

    Either all the changes are made, or none. Then run `jetfleet sync` to update the boards.
    """
    from jetfleet.cli.commands.approve import ask_for_approval, show_pending
    from jetfleet.cli.prompts import login_answers

    answers = login_answers(key, trust, password_stdin) if trust or key or password_stdin else None
    confirm = confirmation(f"Applying {file} deletes or replaces:", yes)
    with open_api(as_json=as_json) as lab:
        applied = lab.apply_lab_file(
            file,
            dry_run=dry_run,
            prune=prune,
            trust=trust,
            new_interface=new_interface,
            login=answers,
            confirm=confirm,
        )
        show_errors(*applied.errors)
        if applied.awaits_approval and not dry_run:
            show_pending(pending := lab.pending_approval(), on_stderr=as_json)
            applied = replace(applied, awaits_approval=not ask_for_approval(lab, pending).approved)
    if as_json:
        show_json(applied)
    # A board that is switched off is not a failure here. `sync` reports it, after it has updated the others.
    fail_if(not applied.ok)
