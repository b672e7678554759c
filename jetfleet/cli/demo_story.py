"""The demo on a terminal: the main job from start to end, with a lost link in the middle."""

import time

from jetfleet.cli.build_runs import resume_builds, run_builds
from jetfleet.cli.output import finish, show
from jetfleet.cli.reports import report_boards, report_builds, report_models, tell_outcome
from jetfleet.cli.session import open_lab
from jetfleet.demo.session import SIMULATED, DemoSession
from jetfleet.fleet.boards import scan_boards
from jetfleet.fleet.builds import Until
from jetfleet.fleet.lab import Lab
from jetfleet.store.builds import Build

_SLEEP_S = 2


def play_story(session: DemoSession) -> None:
    show(SIMULATED, "bold yellow")
    with open_lab(session.data_folder) as lab:
        _chapter("The boards, and what is installed on them", "scan")
        boards = scan_boards(lab, lab.store.boards.all())
        report_boards(boards, as_json=False)
        _chapter("The models", "model list")
        report_models(lab.store.models.all(), as_json=False)

        _chapter("A build on every board", "build classifier @simulated --detach")
        builds, _ = run_builds(lab, lab.store.models.named("classifier"), boards, False, Until.HANDED_OVER)
        report_builds(builds, as_json=False)
        _chapter(
            f"The laptop sleeps for {_SLEEP_S} seconds. The builds go on, and nothing is missed",
            "builds --wait",
        )
        session.cut_links(_SLEEP_S)
        time.sleep(_SLEEP_S / 2)
        resume_builds(lab, builds, Until.ENDED)
        ready = _report(lab, builds)

        _chapter("A model that this board's TensorRT cannot take", f"build camera-uint8 {boards[0].name}")
        builds, _ = run_builds(lab, lab.store.models.named("camera-uint8"), boards[:1], False, Until.ENDED)
        _report(lab, builds)
    show(f"\n{SIMULATED}\nTo add a real board: jetfleet board add USER@HOST", "bold yellow")
    finish(failed=not ready)


def _chapter(title: str, command: str) -> None:
    show(f"\n{title}:", "bold")
    show(f"$ jetfleet {command}", "dim")


def _report(lab: Lab, builds: list[Build]) -> bool:
    ended = [lab.store.builds.get(build.id) for build in builds]
    report_builds(ended, as_json=False)
    for build in ended:
        tell_outcome(build, stderr=False)
    return all(build.state == "ready" for build in ended)
