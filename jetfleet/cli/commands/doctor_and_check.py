"""The commands `doctor` and `check`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from jetfleet.cli.completion import board_names
from jetfleet.cli.options import AllBoardsArgument, JsonOption, SudoOption, refuse_blank
from jetfleet.cli.output.console import NO_BOARDS, fail_if, show, show_json, show_message
from jetfleet.cli.session import open_api
from jetfleet.text import counted, listed

if TYPE_CHECKING:
    from jetfleet.api.records.diagnostics import DoctorResult

_MARKS = {True: ("ok", None), False: ("FIX", "red"), None: ("?", "yellow")}


def doctor(
    boards: AllBoardsArgument = None,
    account: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Also check that this account, such as ggc_user, can open the GPU."
        ),
    ] = None,
    every_check: Annotated[
        bool, typer.Option("--all", help="Also show the checks that found no problem.")
    ] = False,
    password_stdin: SudoOption = False,
    as_json: JsonOption = False,
) -> None:
    """Check boards for problems that would make builds or engines fail.

    This also compares the boards with each other. It changes nothing.
    """
    refuse_blank({"--account": account})
    with open_api(sudo_stdin=password_stdin) as lab:
        results = lab.doctor(boards or None, account=account)
    if as_json:
        show_json(results)
    elif results:
        show_doctor_results(results, every_check)
    else:
        show_message(NO_BOARDS)
    fail_if(any(each.internal.outcome.fails for each in results))


def show_doctor_results(results: "list[DoctorResult]", every_check: bool = False) -> None:
    """Prints each finding once, with the boards that have it."""
    from jetfleet.fleet.boards.doctor_findings import findings_of, findings_summary, report_lines

    findings, boards = findings_of([each.internal for each in results]), {each.board for each in results}
    subject = results[0].board if len(boards) == 1 else counted(len(boards), "board")
    show(f"{subject}: {findings_summary(findings)}", "green" if all(each.ok for each in results) else "bold")
    for finding in (each for each in findings if every_check or each.is_worth_showing):
        is_everywhere, lines = len(finding.boards) == len(boards), report_lines(finding)
        if len(boards) == 1:
            heading = f"{finding.check}: {lines.pop(0)}"
        else:
            heading = f"{finding.check}, on {'all boards' if is_everywhere else listed(finding.boards)}:"
            lines = report_lines(finding, names_boards=not is_everywhere)
        _show_marked(finding.outcome.mark, heading)
        for line in lines:
            show(f"      {line}")


def check(
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE",
            help="A model, engine, library, program, or TVM or Neo export. "
            "If this computer has no such file, jetfleet looks on the board.",
        ),
    ],
    board: Annotated[
        str, typer.Argument(metavar="BOARD", help="The board's name.", autocompletion=board_names)
    ],
    app: Annotated[
        str | None, typer.Option(metavar="PATH", help="The program on the board that will load the file.")
    ] = None,
    plugin: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="A plugin library that the file needs. Repeatable."),
    ] = None,
    dla: Annotated[
        int | None, typer.Option(metavar="CORE", min=0, help="The DLA core to load an engine on.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Check whether a file that was made elsewhere can work on a board."""
    refuse_blank({"FILE": file, "--app": app})
    with open_api() as lab:
        result = lab.check(file, board, app=app, plugins=plugin or (), dla_core=dla)
    if as_json:
        show_json(result)
    else:
        answer = result.internal
        style = "bold yellow" if answer.has_doubts else "bold green"
        show(answer.summary(board), style if answer.compatible else "bold red")
        for ok, text in answer.lines():
            _show_marked(ok, text)
    fail_if(not result.compatible)


def _show_marked(ok: bool | None, text: str) -> None:
    mark, style = _MARKS[ok]
    show(f"  {mark:<4}{text}", style)
