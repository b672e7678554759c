"""Assigning and syncing where there is much of it."""

import pytest

from jetfleet.errors import InputError
from jetfleet.fleet.events import Following
from jetfleet.fleet.models.assignments import assign, change_assignments
from jetfleet.fleet.sync import run
from jetfleet.planning.assignments import Assignment
from jetfleet.store.store import Store
from tests.support.counting import calls_of
from tests.support.large_lab import fill, made_up_lab


def test_a_board_gets_a_few_jobs_at_a_time_until_it_has_them_all(bench, host, monkeypatch):
    monkeypatch.setattr(run, "MOST_JOBS_ON_A_BOARD", 2)
    bench.fleet([host], "a", "b", "c")
    under_way = []

    def count(event):
        if isinstance(event, Following):
            under_way.append(len(bench.store.builds.active()))

    bench.lab.events.subscribe(count)
    outcome = bench.sync()
    assert outcome.is_complete and [build.state for build in outcome.builds] == ["ready"] * 3
    assert max(under_way) == 2


def test_assigning_to_a_tag_costs_the_same_however_many_boards_have_it(tmp_path):
    def calls(board_count):
        with Store(tmp_path / str(board_count)) as store:
            fill(store, made_up_lab(board_count, 10, 0))
            change_assignments(store, "resnet50-1", [Assignment("resnet50-1", "@fleet")])
            return calls_of(
                lambda: change_assignments(store, "resnet50-1", [Assignment("resnet50-1", "@fleet")])
            )

    assert calls(30) < calls(2) + 50


def test_a_path_is_refused_only_where_another_model_has_it(store):
    fill(store, lab := made_up_lab(3, 2, 0))
    assign(store, "yolov8s-0", ["nano-0"], "~/shared.engine")
    assign(store, "resnet50-1", ["nx-1"], "~/shared.engine")
    for path in ("~/shared.engine", lab.models[1].engine_path):
        with pytest.raises(InputError, match="yolov8s-0 already uses the engine path"):
            assign(store, "resnet50-1", ["@fleet"], path)
