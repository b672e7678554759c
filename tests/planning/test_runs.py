"""Grouping builds by run, the titles of runs, and the time until a run is done."""

from dataclasses import replace

import pytest

from jetfleet.builders.build_record import Build, Request, Run
from jetfleet.messages.runs import sync_title, title_of
from jetfleet.planning.engine_status import Action
from jetfleet.planning.plan import make_plan
from jetfleet.planning.runs import group_by_run
from jetfleet.planning.time_left import UsualTimes, seconds_until_done
from tests.support.large_lab import made_up_lab


def build(name, at, seconds=10, **request):
    asked = Request("~/a", **request)
    return Build(name, name, name, "Nano", "yolo", 1, "key", asked, at, state="ready", duration_s=seconds)


def test_builds_are_grouped_by_their_run_or_else_by_their_time():
    run = Run("Rebuild all")
    oldest_first = [
        build("a", 0, seconds=600),
        build("b", 630),
        build("c", 640, is_rollback=True),
        build("d", 5000),
        build("e", 6000, run=run),
        build("f", 6001, run=Run("Other")),
        build("g", 9000, run=run),
    ]
    assert [(title_of(each), [b.id for b in each.builds]) for each in group_by_run(oldest_first[::-1])] == [
        ("Other", ["f"]),
        ("Rebuild all", ["e", "g"]),
        ("Build yolo on d", ["d"]),
        ("Roll back yolo", ["c"]),
        ("Build yolo on a and b", ["a", "b"]),
    ]


@pytest.mark.parametrize(
    ("arguments", "title"),
    [
        ((["a", "b"], True, None, False), "Rebuild all"),
        ((["a", "b"], False, None, False), "Rebuild a and b"),
        ((["a", "b", "c"], False, ["yolo"], False), "Rebuild yolo on 3 boards"),
        ((["a", "b"], True, ["yolo"], False), "Rebuild yolo"),
        ((["a"], False, None, True), "a after a reflash"),
    ],
)
def test_the_title_of_a_sync(arguments, title):
    assert sync_title(*arguments) == title


def test_the_usual_time_leaves_out_the_attempts_that_ran_out_of_memory():
    tries = [
        {"step": "build", "seconds": 400},
        {"step": "build", "seconds": 90},
        {"step": "run", "seconds": 10},
    ]
    times = UsualTimes([replace(build("a", 1, 500), attempts=tries), build("b", 0, 7)])
    assert (times.seconds("yolo", "Nano", True), times.seconds("yolo", "Nano", False)) == (100, None)


def test_a_planned_copy_waits_for_its_build_and_an_unknown_build_has_no_estimate():
    lab = made_up_lab(8, 1, 0)
    for board in lab.boards:
        for engine in [*board.status.engines]:
            board.status.engines[engine] = replace(board.status.engines[engine], sha256=None, key=None)
    cells = [cell for cell in make_plan(lab).cells if cell.board.name.startswith("nano")]
    assert {cell.step.action for cell in cells} == {Action.BUILD, Action.WAIT}
    native = replace(build("a", 0, 300), model=lab.models[0].name, module="Nano 4GB")
    copy = replace(native, duration_s=8, request=Request("~/a", source=object()))
    assert seconds_until_done([], cells, UsualTimes([native, copy])) == 308
    assert seconds_until_done([(replace(native, board_id="busy"), 900)], cells, UsualTimes([native])) == 900
    assert seconds_until_done([], cells, UsualTimes([copy])) is None
