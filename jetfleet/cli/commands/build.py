"""The commands `build`, `builds`, `log` and `cancel`."""

from typing import Annotated

import typer

from jetfleet.cli.options import (
    BoardsArgument,
    DetachOption,
    IdArgument,
    JsonOption,
    KeyViewersOption,
    ModelArgument,
    ModelKeyOption,
    SudoOption,
    TakeOverOption,
    refuse_blank,
)
from jetfleet.cli.output.console import fail_if, show_errors, show_json, show_message
from jetfleet.cli.session import open_api
from jetfleet.errors import BoardError, InputError


def build(
    model: ModelArgument,
    boards: BoardsArgument,
    detach: DetachOption = False,
    trial: Annotated[
        bool, typer.Option("--trial", help="Build and time the engine, but do not install it.")
    ] = False,
    take_over: TakeOverOption = False,
    key_stdin: ModelKeyOption = False,
    show_key_to: KeyViewersOption = None,
    password_stdin: SudoOption = False,
    as_json: JsonOption = False,
) -> None:
    """Build a model's engine on each board, test it there, and install it."""
    from jetfleet.cli.output.tables import report_builds, show_interruptions, show_outcome

    refuse_blank({"--show-key-to": show_key_to})
    with open_api(sudo_stdin=password_stdin, key_stdin=key_stdin) as lab:
        results = lab.build(
            model, boards, trial=trial, detach=detach, take_over=take_over, show_key_to=show_key_to or ()
        )
        show_interruptions(results)
        report_builds(results, as_json)
        for result in results.internal:
            if not result.is_active:
                show_outcome(lab.store, result)
            elif detach and result.command:
                show_message(f"{result.board} | $ {result.command}")
    if detach and any(result.is_active for result in results.internal):
        step = "get the trial's result" if trial else "install the engine"
        show_message(f"When a build has ended, run `jetfleet builds` or open the window to {step}.")
    fail_if(not results.ok)


def builds(
    wait: Annotated[bool, typer.Option("--wait", help="Wait until every build has ended.")] = False,
    as_json: JsonOption = False,
) -> None:
    """List the builds, newest first.

    This first gets the state of active builds from the boards, and installs the engines that are ready.
    """
    from jetfleet.builders.build_record import SubmitState
    from jetfleet.cli.output.tables import report_builds, show_install_notes, show_interruptions
    from jetfleet.planning.application import ApplicationState

    with open_api() as lab:
        followed = lab.wait() if wait else lab.catch_up()
        everything = lab.builds()
    show_interruptions(followed)
    report_builds(everything, as_json)
    show_install_notes(followed.internal)
    down = [each for each in followed if each.application == ApplicationState.DOWN]
    for each in down:
        show_errors(f"{each.model} on {each.board}: {each.detail}")
    if any(each.is_active and each.handover == SubmitState.PENDING for each in everything.internal):
        show_message("A model has not been uploaded yet. Run `jetfleet builds --wait` to upload it.")
    fail_if(bool(followed.errors or (wait and down)))


def log(
    build_id: IdArgument,
    follow: Annotated[
        bool, typer.Option("--follow", "-f", help="Keep printing new lines until the build ends.")
    ] = False,
    tegrastats: Annotated[
        bool, typer.Option("--tegrastats", help="Print the build's tegrastats output instead of its log.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Print a build's log.

    On a terminal, errors and warnings are shown in colour.
    """
    from jetfleet.cli.output.log_printer import print_log

    with open_api() as lab:
        chosen = lab.store.builds.by_prefix(build_id)
        lines = lab.log(chosen, follow=follow, tegrastats=tegrastats)
        fail_if(not print_log(lab.store, lines, follow and chosen.is_active, as_json))


def cancel(
    build_id: IdArgument,
    whole_run: Annotated[
        bool, typer.Option("--all", help="Stop every build of the same run, and the sync that started them.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Stop a build and all its processes.

    The installed engine is not changed.
    """
    from jetfleet.api.records.builds import BuildInfo
    from jetfleet.cli.output.tables import report_builds, show_outcome

    with open_api() as lab:
        chosen = lab.store.builds.by_prefix(build_id)
        if whole_run:
            if not chosen.run:
                raise InputError(f"Build {chosen.short_id} is not part of a run. Cancel it without --all.")
            stopped = lab.cancel_run(chosen.run)
            show_errors(*map(str, stopped.errors))
            report_builds(stopped, as_json)
            fail_if(any(each.is_active for each in stopped.internal))
            return
        if not chosen.is_active:
            show_message(f"Build {chosen.short_id} had already ended.")
        try:
            lab.cancel(chosen)
        except BoardError as error:
            show_errors(f"{error} jetfleet will stop the build when it next connects to the board.")
        result = lab.store.builds.get(chosen.id)
        if as_json:
            show_json(BuildInfo.of(result))
        else:
            show_outcome(lab.store, result, stderr=False)
    fail_if(result.is_active)
