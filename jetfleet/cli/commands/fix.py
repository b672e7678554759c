"""The command `fix`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from jetfleet.cli.confirmation import YesOption, confirmation
from jetfleet.cli.front_end import Terminal
from jetfleet.cli.options import DetachOption, JsonOption, ModelKeyOption, SudoOption, refuse_blank
from jetfleet.cli.output.console import fail_if, report_list, show_errors, show_json, show_message

if TYPE_CHECKING:
    from jetfleet.api.records.fixes import FixResult
    from jetfleet.boards.board import Board
    from jetfleet.fleet.lab import Lab
    from jetfleet.store.store import Store


class _ReadingOnce(Terminal):
    """Reads standard input only for the fix. The sync after it uses the same key and password."""

    def before_sudo(self, lab: "Lab", boards: Sequence["Board"]) -> None:
        super().before_sudo(lab, boards)
        self._sudo_stdin = self._key_stdin = False


def fix(
    build_ids: Annotated[
        list[str], typer.Argument(metavar="IDS", help="Builds of one model that failed with the same cause.")
    ],
    name: Annotated[
        str | None, typer.Option("--with", metavar="NAME", help="A fix from --list. Default: the first.")
    ] = None,
    only_list: Annotated[bool, typer.Option("--list", help="Only list the fixes, the best first.")] = False,
    oss_plugins: Annotated[
        Path | None,
        typer.Option(
            metavar="SOURCES", help="For rebuild-plugin: use this folder or archive, and no download."
        ),
    ] = None,
    cmake: Annotated[
        Path | None, typer.Option(metavar="ARCHIVE", help="For rebuild-plugin: a CMake binary release.")
    ] = None,
    detach: DetachOption = False,
    yes: YesOption = False,
    key_stdin: ModelKeyOption = False,
    password_stdin: SudoOption = False,
    as_json: JsonOption = False,
) -> None:
    """Apply the fix for a failed build, and build again."""
    from jetfleet.api.lab_api import LabApi

    refuse_blank({"IDS": build_ids, "--with": name})
    with LabApi(None, _ReadingOnce(sudo_stdin=password_stdin, key_stdin=key_stdin)) as lab:
        if only_list:
            fixes = lab.fixes(build_ids)
            rows = ((each.name, each.label, each.effect) for each in fixes)
            report_list(fixes, as_json, ("Name", "Fix", "Effect"), rows, "jetfleet has no fix to apply.")
            return
        confirm = confirmation("This fix replaces:", yes)
        result = lab.fix(
            build_ids, name, oss_plugins=oss_plugins, cmake=cmake, detach=detach, confirm=confirm
        )
        _report(lab.store, result, detach, as_json)
    fail_if(not result.ok)


def _report(store: "Store", result: "FixResult", detach: bool, as_json: bool) -> None:
    from jetfleet.cli.output.sync_report import report_sync
    from jetfleet.cli.output.tables import show_builds, show_interruptions, show_outcomes

    show_message(f"Applied: {result.fix.label}.")
    if as_json:
        show_json(result)
    elif result.synced is not None:
        report_sync(store, result.synced, detach, as_json=False)
    if result.separate.internal and not as_json:
        show_builds(result.separate.internal)
        show_outcomes(store, [build for build in result.separate.internal if not build.is_active])
    show_interruptions(result.separate)
    show_errors(*result.problems, *(result.synced.problems if as_json and result.synced is not None else ()))
