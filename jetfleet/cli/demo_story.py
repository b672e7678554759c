"""The demo on a terminal: the main job from start to end, with a lost link in the middle."""

import time

from jetfleet.cli.build_runs import run_builds
from jetfleet.cli.output import finish, show
from jetfleet.cli.reports import report_boards, report_builds, report_models, tell_outcome
from jetfleet.cli.session import open_lab
from jetfleet.demo.session import SIMULATED, DemoSession
from jetfleet.fleet.boards import scan_boards
from jetfleet.fleet.builds import Until, record_builds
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
        builds = record_builds(lab, lab.store.models.named("classifier"), boards, trial=False)
        builds, _ = run_builds(lab, builds, Until.HANDED_OVER, just_asked=True)
        report_builds(builds, as_json=False)
        _chapter(
            f"The laptop sleeps for {_SLEEP_S} seconds. The builds go on, and nothing is missed",
            "builds --wait",
        )
        session.cut_links(_SLEEP_S)
        time.sleep(_SLEEP_S / 2)
        ready = _finish(lab, builds)

        _chapter("A model that this board's TensorRT cannot take", f"build uint8-camera {boards[0].name}")
        _finish(lab, record_builds(lab, lab.store.models.named("uint8-camera"), boards[:1], trial=False))
    show(f"\n{SIMULATED}\nTo add a real board: jetfleet board add USER@HOST", "bold yellow")
    finish(failed=not ready)


def _chapter(title: str, command: str) -> None:
    show(f"\n{title}:", "bold")
    show(f"$ jetfleet {command}", "dim")


def _finish(lab: Lab, builds: list[Build]) -> bool:
    ended, _ = run_builds(lab, builds, Until.ENDED, just_asked=False)
    report_builds(ended, as_json=False)
    for build in ended:
        tell_outcome(build, stderr=False)
    return all(build.state == "ready" for build in ended)
