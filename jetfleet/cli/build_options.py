"""Adds a command-line option for each declared build option."""

import functools
import inspect
from collections.abc import Callable, Mapping
from typing import Annotated, Any

import typer

from jetfleet.models.option_declaration import Option
from jetfleet.models.option_kinds import Number, Switch, Text, Texts, option_text
from jetfleet.models.options import ASSIGNABLE_OPTIONS, OPTIONS


def with_build_options(command: Callable[..., None]) -> Callable[..., None]:
    return _with_options(command, OPTIONS, has_defaults=True)


def with_assignment_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options that an assignment can have. Their defaults are the model's, so --help names none."""
    return _with_options(command, ASSIGNABLE_OPTIONS, has_defaults=False)


def _with_options(
    command: Callable[..., None], options: Mapping[str, Option], has_defaults: bool
) -> Callable[..., None]:
    """Replaces the command's keyword-only parameter `options` with a parameter for each build option.

    The command receives the user's validated values in `options`, under their names in BuildOptions.
    """

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        typed = {option: arguments.pop(name) for name, option in options.items()}
        given = {option.name: _value(option, each) for option, each in typed.items() if each is not None}
        command(**arguments, options=given)

    signature = inspect.signature(command)
    parameters = [*signature.parameters.values()]
    place = [*signature.parameters].index("options")
    parameters[place : place + 1] = (_parameter(option, has_defaults) for option in options.values())
    # Typer reads a command's parameters from its signature.
    run.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    return run


def _value(option: Option, typed: Any) -> Any:
    value = option.kind.from_command_line(typed)
    option.check(value)
    return value


def _parameter(option: Option, has_default: bool) -> inspect.Parameter:
    kind, flag = option.kind, option.flag
    typed: Any = list[str] if kind.is_repeatable else str
    if isinstance(kind, Switch):
        typed, flag = bool, f"{flag}/--no-{flag.removeprefix('--')}"
    details = typer.Option(
        flag, metavar=kind.metavar or None, help=_help(option, has_default), show_default=False
    )
    return inspect.Parameter(
        option.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[typed | None, details]
    )


def _help(option: Option, has_default: bool) -> str:
    kind, sentences = option.kind, [option.help]
    if isinstance(kind, Text | Texts) and kind.example:
        sentences.append(f"Example: {kind.example}.")
    if option.trtexec:
        sentences.append("Requires TensorRT {}.{} or newer.".format(*option.trtexec.since))
    if kind.is_repeatable:
        sentences.append("Repeatable.")
    if not has_default:
        return " ".join(sentences)
    if option.if_unset:
        reset = "0" if isinstance(kind, Number) and kind.least > 0 else "''"
        sentences.append(f"Default: {option.if_unset}. Use {reset} to reset it.")
    elif option.default not in (None, [], {}):
        sentences.append(f"Default: {option_text(option.default)}.")
    return " ".join(sentences)
