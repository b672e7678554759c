"""Stage 6 of a build: checks the board again, and tells it to install an engine that passed."""

from dataclasses import asdict, replace
from typing import Any

import msgspec

from jetfleet.app_log import log_ignored
from jetfleet.builders.build_record import Build
from jetfleet.diagnosis.rules import load_rules
from jetfleet.diagnosis.verdict import Verdict
from jetfleet.errors import BoardError, SudoPasswordError, UnusableBoardError
from jetfleet.fleet import sudo
from jetfleet.fleet.builds.install_checks import (
    check_path_is_free,
    has_other_stack,
    is_change_reverted,
)
from jetfleet.fleet.builds.judge import Assessment, failure_of, stack_changed_verdict
from jetfleet.fleet.builds.rejections import blocking_rejection
from jetfleet.fleet.builds.restart_app import has_application, restart_after_install
from jetfleet.fleet.lab import Lab
from jetfleet.planning.version_texts import rejected_text
from jetfleet.ssh.agent import protocol
from jetfleet.ssh.agent.errors import DamagedFileError


def install_if_passed(lab: Lab, build: Build, assessment: Assessment, may_restart: bool) -> Assessment:
    """Sends the verdict to the board, which installs an engine that passed. Returns the final verdict.

    The board keeps the first verdict that it receives, so another process may have decided already. With
    `may_restart`, the board then restarts its application, and undoes the install if the application fails.
    """
    if assessment.has_passed and (rules := load_rules()).lacks_checks:
        error = BoardError(
            f"The engine was not installed, because your own checks could not run. {rules.problem}"
        )
        assessment = Assessment(failure_of(error), assessment.figures, keeps_engine=True)
    # The board is checked last, so that as little as possible can change before the install.
    assessment = _checked_against_board(lab, build, assessment)
    is_installed = assessment.has_passed and not build.trial
    restart = restart_after_install(lab, build.board_id) if is_installed and may_restart else None
    return _send_verdict(lab, build, assessment, restart)


def _checked_against_board(lab: Lab, build: Build, assessment: Assessment) -> Assessment:
    """Scans the board, and changes the verdict if the engine must not be installed there any more."""
    if not assessment.has_passed and not assessment.keeps_engine:
        return assessment
    try:
        seen = lab.link(build.board_id).scan()
        board = replace(lab.store.boards.get(build.board_id), stack=seen.stack, status=seen.status)
        if has_other_stack(board, build.key):
            changes = board.stack.changes_from(lab.store.boards.stack(build.stack_id))
            return Assessment(stack_changed_verdict(build, changes), assessment.figures)
        if assessment.has_passed and not build.trial:
            if is_change_reverted(lab, build, board):
                detail = (
                    f"{build.model} was changed back during the build, so the installed engine is already "
                    "correct."
                )
                return Assessment(Verdict("cancelled", detail=detail), assessment.figures)
            model = lab.store.models.of_build(build)
            if rejection := blocking_rejection(lab.store, build, board):
                detail = f"The engine was not installed. {rejected_text(model, rejection)}"
                return Assessment(Verdict("cancelled", detail=detail), assessment.figures, keeps_engine=True)
            check_path_is_free(lab, build, board, model)
    except UnusableBoardError:
        raise
    except BoardError as error:
        return Assessment(failure_of(error), assessment.figures, keeps_engine=True)
    return assessment


def _send_verdict(
    lab: Lab, build: Build, assessment: Assessment, restart: dict[str, Any] | None = None
) -> Assessment:
    verdict, figures = assessment.verdict, assessment.figures
    request = protocol.Finalize(
        job_id=build.id,
        verdict=asdict(verdict)
        | {"comparison": figures.comparison, "comparison_detail": figures.comparison_detail},
        # A copied engine is still available from its source, and a trial's is not needed.
        keep_product=assessment.keeps_engine and build.is_native and not build.trial,
        has_application=has_application(lab, build.board_id),
        restart=restart,
    )
    try:
        final = sudo.call_asking_first(lab, lab.store.boards.get(build.board_id), request)
    except UnusableBoardError:
        raise
    except BoardError as error:
        if verdict.state != "ready":
            # The build has failed even if the board cannot record that, for example on a full disk.
            log_ignored(error, f"telling {build.board} that build {build.short_id} failed")
            return assessment
        if isinstance(error, DamagedFileError):
            return _send_verdict(lab, build, Assessment(failure_of(error), figures))
        if isinstance(error, SudoPasswordError):
            error = BoardError(f"The install needs root. {error}", "file-permission")
        # Keep the engine, because it may have taken an hour to build.
        fix = f"The engine passed its test and is still on the board, in ~/.jetfleet/jobs/{build.id}/."
        failure = replace(failure_of(error), fix=fix if build.is_native else None)
        return _send_verdict(lab, build, Assessment(failure, figures, keeps_engine=True))
    verdict = msgspec.convert(final, Verdict)
    if closed := final.get("closed"):
        verdict = replace(verdict, detail=_unreadable_engine_text(build.board, **closed))
    figures = replace(
        figures,
        comparison=final.get("comparison", figures.comparison),
        comparison_detail=final.get("comparison_detail", figures.comparison_detail),
    )
    is_first = final.get("is_first_install", False)
    return Assessment(verdict, figures, assessment.keeps_engine, is_first_install=is_first)


def _unreadable_engine_text(board_name: str, path: str, mode: int) -> str:
    return (
        f"On {board_name}, {path} has mode {mode:03o}, so other accounts may be unable to read the engine. "
        "If your application runs as another account, give it access, or choose another engine path."
    )
