"""The commands `setup set|clear|show|approve`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from jetfleet.cli.completion import model_names
from jetfleet.cli.options import BoardsArgument, DryRunOption, JsonOption, SudoOption, refuse_blank
from jetfleet.cli.output.console import fail_if, report_list, show_errors, show_json, show_message
from jetfleet.cli.session import open_api
from jetfleet.errors import InputError

if TYPE_CHECKING:
    from jetfleet.api.records.whole_lab import SetupResult

app = typer.Typer(
    help="Manage the boards' settings and files, which are restored after a reflash.", no_args_is_help=True
)

YesOption = Annotated[bool, typer.Option("--yes", help="Do not ask for confirmation.")]


@app.command("set")
def set_up(
    boards: BoardsArgument,
    power_mode: Annotated[
        str | None, typer.Option(metavar="NAME", help="The power mode's name in nvpmodel, such as MAXN.")
    ] = None,
    jetson_clocks: Annotated[
        bool | None, typer.Option(help="Keep the clocks at their highest speed.")
    ] = None,
    swap: Annotated[
        int | None, typer.Option(metavar="MB", help="Create the swap file /jetfleet.swap with this size.")
    ] = None,
    file: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILE=PATH", help="Copy FILE from this computer to PATH on the board. Repeatable."
        ),
    ] = None,
    stop: Annotated[
        str | None,
        typer.Option(metavar="COMMAND", help="The command that stops your application before a build."),
    ] = None,
    start: Annotated[
        str | None,
        typer.Option(
            metavar="COMMAND",
            help="The command that starts your application after a build, even if the build failed.",
        ),
    ] = None,
    health: Annotated[
        str | None,
        typer.Option(
            metavar="COMMAND",
            help="A command that exits with 0 if your application works. If it does not pass with a new "
            "engine, the board puts the earlier one back.",
        ),
    ] = None,
    health_timeout: Annotated[
        int | None,
        typer.Option(
            metavar="SECONDS", help="How soon after the start the health command has to pass. Default: 60."
        ),
    ] = None,
    health_watch: Annotated[
        int | None,
        typer.Option(
            metavar="SECONDS", help="How long it then has to keep passing with a new engine. Default: 15."
        ),
    ] = None,
    app_log: Annotated[
        str | None,
        typer.Option(
            metavar="COMMAND",
            help="A command that prints your application's log after a failure. Default: the start "
            "command's output.",
        ),
    ] = None,
    service: Annotated[
        str | None,
        typer.Option(
            metavar="UNIT",
            help="Your application's systemd unit. It gives the stop, start, health and log commands.",
        ),
    ] = None,
    stop_desktop: Annotated[bool | None, typer.Option(help="Stop the board's desktop during builds.")] = None,
    converter: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The tao-converter program to install on these boards."),
    ] = None,
    oss_plugins: Annotated[
        Path | None,
        typer.Option(
            metavar="SOURCES", help="Build TensorRT's open-source plugins from this folder or archive."
        ),
    ] = None,
    cmake: Annotated[
        Path | None,
        typer.Option(metavar="ARCHIVE", help="A CMake binary release, for building the open-source plugins."),
    ] = None,
    download_oss_plugins: Annotated[
        bool,
        typer.Option(
            "--download-oss-plugins",
            help="Download the plugins' sources and a CMake from GitHub, and build them.",
        ),
    ] = False,
    dry_run: DryRunOption = False,
    yes: YesOption = False,
    password_stdin: SudoOption = False,
    as_json: JsonOption = False,
) -> None:
    """Add to the set-up of boards or @tags, and apply it.

    jetfleet shows the changes before it makes them.
    """
    refuse_blank({"--power-mode": power_mode, "--stop": stop, "--start": start})
    refuse_blank({"--health": health, "--app-log": app_log, "--service": service})
    with open_api(sudo_stdin=password_stdin, yes=yes, as_json=as_json) as lab:
        results = lab.set_up(
            boards,
            power_mode=power_mode,
            jetson_clocks=jetson_clocks,
            swap_mb=swap,
            files=dict(map(_file_at_path, file or [])),
            stop_command=stop,
            start_command=start,
            health_command=health,
            health_timeout_s=health_timeout,
            health_watch_s=health_watch,
            log_command=app_log,
            service=service,
            stop_desktop=stop_desktop,
            converter=converter,
            oss_plugins=oss_plugins,
            cmake=cmake,
            download_oss_plugins=download_oss_plugins,
            dry_run=dry_run,
        )
    _report(results, dry_run, as_json)


@app.command()
def clear(
    boards: BoardsArgument,
    power_mode: Annotated[bool, typer.Option("--power-mode", help="Clear the power mode.")] = False,
    jetson_clocks: Annotated[bool, typer.Option("--jetson-clocks", help="Clear the clock setting.")] = False,
    swap: Annotated[bool, typer.Option("--swap", help="Clear the swap file.")] = False,
    file: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH", help="Clear the file at this path on the board. Repeatable."),
    ] = None,
    commands: Annotated[
        bool, typer.Option("--commands", help="Clear all of the application's commands.")
    ] = False,
    health: Annotated[bool, typer.Option("--health", help="Clear only the health command.")] = False,
    stop_desktop: Annotated[
        bool, typer.Option("--stop-desktop", help="Clear the setting that stops the desktop.")
    ] = False,
    converter: Annotated[bool, typer.Option("--converter", help="Clear the TAO converter.")] = False,
    oss_plugins: Annotated[
        bool, typer.Option("--oss-plugins", help="Clear the open-source plugins.")
    ] = False,
    dry_run: DryRunOption = False,
    yes: YesOption = False,
    password_stdin: SudoOption = False,
    as_json: JsonOption = False,
) -> None:
    """Remove items from the set-up of boards or @tags, and undo them.

    If you name no item, the whole set-up is cleared.
    """
    switches = {
        "power_mode": power_mode,
        "jetson_clocks": jetson_clocks,
        "swap_mb": swap,
        "health": health,
        "stop_desktop": stop_desktop,
        "commands": commands,
        "oss_plugins": oss_plugins,
        "converter": converter,
    }
    items = [item for item, is_chosen in switches.items() if is_chosen]
    with open_api(sudo_stdin=password_stdin, yes=yes, as_json=as_json) as lab:
        # `Terminal.review_setup` asks for confirmation when it shows the changes.
        results = lab.clear_setup(boards, items, files=file or (), dry_run=dry_run, confirm=True)
    _report(results, dry_run, as_json)


@app.command("show")
def show_setups(as_json: JsonOption = False) -> None:
    """List the set-up of each board and tag that has one."""
    from jetfleet.messages.boards_and_builds import setup_facts

    with open_api() as lab:
        setups = lab.setups()
    rows = ((each.target, *fact) for each in setups for fact in setup_facts(each))
    if_empty = "No board has a set-up. Create one with `jetfleet setup set BOARDS`."
    report_list(setups, as_json, ("Board or tag", "Item", "Value"), rows, if_empty)


@app.command()
def approve(
    code: Annotated[
        str | None,
        typer.Option(metavar="CODE", help="Approve the items only if they match this approval code."),
    ] = None,
    yes: Annotated[
        bool, typer.Option("--yes", help="Approve everything that is shown, without asking.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the items and their approval code without approving them.")
    ] = False,
    model: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Review only the code in this model.", autocompletion=model_names),
    ] = None,
    version: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="With --model, review this earlier version, so that you can roll back to it."
        ),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Review and approve set-ups and code from a lab file or a teammate.

    Such set-ups, and the code in such models, do not run until you approve them.
    """
    from jetfleet.cli.commands.approve import ask_for_approval, show_approval_command, show_pending

    refuse_blank({"--code": code, "--model": model})
    with open_api() as lab:
        approval = lab.pending_approval(model, version)
        show_pending(approval, on_stderr=as_json)
        if approval.lines and not dry_run:
            approval = ask_for_approval(lab, approval, yes, code)
        else:
            show_approval_command(approval)
    if as_json:
        show_json(approval)
    fail_if(not (approval.approved or dry_run))


def _file_at_path(text: str) -> tuple[str, str]:
    """Parses FILE=PATH, and returns the path on the board and the local file."""
    # Either side may contain "=", but the path on the board always starts with / or ~/.
    cut = max(text.rfind("=/"), text.rfind("=~/"))
    if cut < 1:
        raise InputError(f"{text!r} is not FILE=PATH. Examples: app.conf=/etc/app.conf, run.sh=~/run.sh.")
    return text[cut + 1 :], text[:cut]


def _report(results: list["SetupResult"], dry_run: bool, as_json: bool) -> None:
    if as_json:
        show_json(results)
    errors = [error for result in results for error in result.errors]
    if errors and not dry_run:
        show_errors(*errors)
        show_message("The set-up is saved. Run `jetfleet sync` to try again.")
    fail_if(bool(errors))
