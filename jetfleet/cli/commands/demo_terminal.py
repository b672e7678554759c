"""Runs the demo on a terminal: a sync, a lost connection, a reflash, a bad version and failed builds."""

import time

from jetfleet.api.lab_api import LabApi
from jetfleet.api.records.lists import BuildList
from jetfleet.cli.commands.doctor_and_check import show_doctor_results
from jetfleet.cli.output.console import fail_if, show
from jetfleet.cli.output.plan_tables import report_grid
from jetfleet.cli.output.sync_report import report_sync
from jetfleet.cli.output.tables import (
    report_boards,
    report_builds,
    report_models,
    show_interruptions,
    show_outcome,
)
from jetfleet.cli.session import open_api
from jetfleet.demo.sample_models import MODEL_WITH_PLUGIN
from jetfleet.demo.session import DemoSession

_SLEEP_S = 2
_LINES_BEFORE_CAUSE = 3


def run_terminal_demo(session: DemoSession) -> None:
    show(session.label, "bold yellow")
    with open_api(session.data_folder) as lab:
        _show_step("The boards, and what is installed on them", "scan")
        boards = [board.internal for board in lab.scan()]
        report_boards(boards, as_json=False)
        _show_step("The models", "model list")
        report_models(lab.store.models.all(), as_json=False)

        _show_step("One build for each kind of board", "sync --detach")
        _sync(lab, detach=True)
        _show_step(
            f"The laptop sleeps for {_SLEEP_S} seconds. The builds continue, and twins get copies", "sync"
        )
        session.cut_links(_SLEEP_S)
        time.sleep(_SLEEP_S + 0.5)
        ready = _sync(lab)

        board = boards[min(1, len(boards) - 1)]
        _show_step(f"{board.name} is reflashed with the same JetPack", f"scan {board.name}")
        session.reflash(board.name, other_jetpack=False)
        report_boards([each.internal for each in lab.scan(board.name)], as_json=False)
        review = lab.review_host_key(board.name)
        accepting = f" --fingerprint {review.fingerprint}" if review.fingerprint else ""
        _show_step(
            "Its engines are restored without a new build",
            f"board trust {board.name}{accepting} && jetfleet sync {board.name}",
        )
        lab.trust_board(review, fingerprint=review.fingerprint)
        ready &= _sync(lab, board.name)
        _try_bad_version(lab, session)
        _show_step("Every engine on every board", "status")
        report_grid(lab.status(), as_json=False)

        _show_step(
            "A model that this board's TensorRT does not support", f"build uint8-camera {boards[0].name}"
        )
        _show_builds(lab, lab.build("uint8-camera", boards[0].name))
        _show_step(
            "A log that wrongly reports a memory error", f"build {MODEL_WITH_PLUGIN} {session.board_names[0]}"
        )
        _show_builds(lab, lab.wait(session.replay_misleading_failure(lab.core, session.board_names[0])))
        _show_step("The problems in the lab", "doctor")
        show_doctor_results(lab.doctor())
    show(f"\n{session.label}\nTo add a real board: jetfleet board add USER@HOST", "bold yellow")
    fail_if(not ready)


def _try_bad_version(lab: LabApi, session: DemoSession) -> None:
    _show_step(
        "A new version crashes the application. One board tries it, and goes back by itself",
        "model add classifier.onnx --with labels.txt --with camera.cfg --only @camera && jetfleet sync",
    )
    session.add_crashing_version(lab.core)
    report_sync(lab.store, result := lab.sync(), detach=False, as_json=False)
    for build in result.internal.builds:
        _show_step("The end of its log", f"log {build.short_id}")
        lines = [line.text for line in lab.log(build.id)]
        show("\n".join(lines[max(0, (build.line or len(lines)) - _LINES_BEFORE_CAUSE) :]))


def _show_step(title: str, command: str) -> None:
    show(f"\n{title}:", "bold")
    show(f"$ jetfleet {command}", "dim")


def _sync(lab: LabApi, board: str | None = None, detach: bool = False) -> bool:
    report_sync(lab.store, result := lab.sync(board, detach=detach), detach, as_json=False)
    return result.ok


def _show_builds(lab: LabApi, builds: BuildList) -> None:
    show_interruptions(builds)
    report_builds(builds, as_json=False)
    for build in builds.internal:
        show_outcome(lab.store, build, stderr=False)
