"""Lists the commands. Only the command that the user runs is imported and built."""

from importlib import import_module
from typing import Annotated, Any, cast

import typer
from typer.core import TyperGroup, TyperOption

from jetfleet import __version__
from jetfleet.app_log import log, show_on_terminal
from jetfleet.cli.help_groups import GroupWithHeadings

# The first module contains a function with the command's name, or a group called `app`. Any other
# modules add commands to that group. `help_groups.py` gives each command its place in --help.
_MODULES = {
    "scan": ["board"],
    "push": ["model"],
    **{name: ["assign"] for name in ("assign", "unassign")},
    **{name: ["sync"] for name in ("status", "sync", "rollback", "pull")},
    **{name: ["build"] for name in ("build", "builds", "log", "cancel")},
    "results": ["results"],
    "report": ["results"],
    "run": ["board_admin"],
    "monitor": ["monitor"],
    "readings": ["monitor"],
    "metrics": ["metrics"],
    "stats": ["stats"],
    "diagnose": ["diagnose"],
    "fix": ["fix"],
    "doctor": ["doctor_and_check"],
    "check": ["doctor_and_check"],
    "selftest": ["selftest"],
    "demo": ["demo"],
    "board": ["board", "board_admin", "board_import"],
    "model": ["model"],
    "setup": ["setup"],
    "lab": ["lab_file"],
}


def run_command(arguments: list[str]) -> None:
    # If Typer read sys.argv itself, on Windows it would expand a ~ or $ that is meant for a board.
    command_line(arguments).main(arguments, prog_name="jetfleet")


def command_line(arguments: list[str]) -> TyperGroup:
    """Returns the parser for these arguments. It has only the commands that they may need."""
    words = [word for word in arguments if word != "--verbose"]
    asked = [name for name in words[:1] if name in _MODULES]
    app = typer.Typer(
        cls=GroupWithHeadings,
        add_completion=not asked,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback(invoke_without_command=True)(_jetfleet)
    for name in [] if words == ["--version"] else asked or _MODULES:
        module, *_ = [import_module(f"jetfleet.cli.commands.{each}") for each in _MODULES[name]]
        if function := getattr(module, name, None):
            app.command()(function)
        else:
            app.add_typer(module.app, name=name, cls=GroupWithHeadings)
    group = cast(TyperGroup, typer.main.get_command(app))
    _add_logging(group, "jetfleet")
    return group


def _add_logging(command: Any, name: str) -> None:
    """Gives the command and its subcommands the option --verbose, and makes them log their name."""
    option = TyperOption(
        param_decls=["--verbose"],
        is_flag=True,
        expose_value=False,
        callback=lambda context, option, is_given: show_on_terminal() if is_given else None,
        help="Show every request, step and traceback on standard error.",
    )
    command.params.append(option)
    if isinstance(command, TyperGroup):
        for word, subcommand in command.commands.items():
            _add_logging(subcommand, f"{name} {word}")
        return
    function = command.callback

    def logged(**arguments: Any) -> None:
        # The arguments are left out, because they may contain a secret.
        log.debug("Command: %s (version %s)", name, __version__)
        function(**arguments)

    command.callback = logged


def _show_version(is_asked: bool) -> None:
    if is_asked:
        print(f"jetfleet {__version__}")
        raise typer.Exit


def _jetfleet(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Build, check and install TensorRT engines on a lab of Jetson boards.

    With no command, jetfleet opens its window. Set $JETFLEET_HOME to choose the folder for its data and log.
    """
    if context.invoked_subcommand is None:
        from jetfleet.cli.window import open_window

        open_window()
