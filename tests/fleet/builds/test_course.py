"""The course of a job, read from the desktop's copy of its files."""

import pytest

from jetfleet.builders.build_record import Request
from jetfleet.cli.output.progress import ProgressDisplay
from jetfleet.diagnosis.logs.levels import Level
from jetfleet.fleet.events import Alert, Notice
from jetfleet.fleet.jobs.course import CourseReader
from jetfleet.fleet.jobs.steps import StepScanner
from jetfleet.fleet.monitoring.build_tracker import BuildTracker
from tests.support.job_records import append, attempts, climb, reading
from tests.support.large_lab import fill, made_up_lab

STARTED = "0.0 $ trtexec --workspace=960\n"
CLIMBING = "".join(reading(half / 2, 900 + 20 * half) for half in range(200))


@pytest.fixture
def build(bench):
    fill(bench.store, lab := made_up_lab(1, 1, 0))
    return bench.store.builds.open(lab.boards[0], lab.models[0], Request("~/a"))


def steps_of(log, is_native=True):
    scanner = StepScanner(is_native)
    for line in log.encode().splitlines():
        scanner.add(line)
    whole = StepScanner(is_native)
    whole.add(log.encode())
    assert whole.steps == scanner.steps
    return whole.steps


def test_attempts_kills_and_tests_are_told_apart():
    tests = "25.0 | echo $ # 3.0 $ no command\n30.0 $ trtexec --loadEngine=a\n33.0 $ trtexec --loadEngine=a\n"
    steps = steps_of(attempts([960, 240], 10, last_is_killed=False) + tests)
    assert [
        (each.is_building, each.attempt, each.workspace_mb, each.start_s, each.end_s) for each in steps
    ] == [
        (True, 1, 960, 0, 10),
        (True, 2, 240, 10, 30),
        (False, 1, None, 30, 33),
        (False, 1, None, 33, None),
    ]
    assert [each.was_killed and each.ran_out_of_memory for each in steps] == [True, False, False, False]


def test_a_repeat_without_the_cache_is_the_same_attempt_and_a_copy_only_tests():
    log = STARTED + "1.0 # Exited with status 1.\n1.0 # Trying again without the cache.\n1.0 $ trtexec\n"
    first, second = steps_of(log + "2.0 # Cancelled.\n")
    assert first.has_failed and not first.ran_out_of_memory
    assert (second.attempt, second.is_building, second.has_failed, second.end_s) == (1, True, False, 2)
    assert not steps_of(STARTED, is_native=False)[0].is_building


def test_a_long_course_keeps_its_peak_and_its_last_line(bench, build):
    reader = CourseReader(bench.store.job_logs(build.id), is_native=True)
    append(bench.store, build, attempts([960], 900), climb(0, 400, 2000) + reading(400, 3500))
    reader.update()
    append(bench.store, build, readings=climb(401, 499, 2000))
    course = reader.update()
    assert len(course.memory) <= 360 and course.memory[-1].seconds == 899.5
    assert max(point.ram_mb for point in course.memory) == course.peak_ram_mb == 3500
    assert course.last_line.level is Level.ERROR and reader.update() is course


def test_each_attempt_raises_one_alert_and_a_kill_ends_the_warning(bench, build):
    tracker = BuildTracker(bench.lab)
    tracker.builds = [build]
    retry = "100.0 # Ended by signal 9.\n100.0 # Trying again: attempt 2 of 3.\n100.0 $ trtexec\n"
    again = "".join(reading(101 + half / 2, 900 + 20 * half) for half in range(200))
    seen = []
    for log, readings in ((STARTED, CLIMBING), ("", reading(100, 4900)), (retry, ""), ("", again)):
        append(bench.store, build, log, readings)
        tracker.look()
        alerts = [each for each in bench.events if isinstance(each, Alert)]
        seen.append((bool(tracker.courses[build.id].shortage), len(alerts)))
    assert seen == [(True, 1), (True, 1), (False, 1), (True, 2)]
    assert alerts[0].build_id == build.id and alerts[0].text == (
        "yolov8s-0 on nano-0: Memory is climbing by 40 MB a second, and may run out in about 30 s."
    )


def test_the_commands_that_follow_a_build_warn_too(bench, build, capsys, monkeypatch):
    append(bench.store, build, STARTED, CLIMBING)
    with ProgressDisplay(bench.lab, [build]):
        pass
    assert capsys.readouterr().err.count("Memory is climbing") == 1
    monkeypatch.setattr("jetfleet.fleet.builds.lifecycle.advance", lambda *_: build)
    assert len([*bench.api.log(build, follow=True)]) == 1
    assert ["Memory is climbing" in each.text for each in bench.events if isinstance(each, Notice)] == [True]
