"""Boards, models and results are listed in the natural order of their names."""

from dataclasses import replace

from jetfleet.fleet.boards.inventory import describe_board
from jetfleet.fleet.builds.results import results
from tests.support.large_lab import made_up_lab

NAMES = ["agx", "line2-cam9", "line2-cam10", "line10-cam1", "nano-1", "Nano-2", "nano-10"]


def test_the_store_lists_boards_and_models_in_natural_order(store):
    [model] = made_up_lab(1, 1, 0).models
    for port, name in enumerate(sorted(NAMES), 1):
        store.boards.add_unreached([describe_board(f"a@127.0.0.1:{port}", name)])
        store.models.add(replace(model, name=name))
    assert [each.name for each in store.boards.all()] == [each.name for each in store.models.all()] == NAMES


def test_results_are_in_natural_order():
    build = next(each for each in made_up_lab(1, 1, 5).builds if each.has_passed)
    builds = [replace(build, model=model, board=board) for board in sorted(NAMES) for model in ("m10", "m9")]
    found = [(each.model, each.board) for each in results(builds)]
    assert found == [(model, board) for model in ("m9", "m10") for board in NAMES]
