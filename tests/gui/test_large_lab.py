"""Filtering and selecting in a lab with many boards and models."""

import pytest

from jetfleet.fleet.builds.earlier_engines import EarlierEngine
from jetfleet.fleet.monitoring.watcher import Watcher
from jetfleet.gui.builds.dialog import BuildDialog
from jetfleet.gui.engines.rollback_dialog import RollbackDialog
from jetfleet.gui.models.assign_dialog import AssignDialog
from tests.support.kept_engines import kept_engines
from tests.support.large_lab import fill, made_up_lab
from tests.support.user import cells


@pytest.fixture
def window(bench, open_window, qtbot, monkeypatch):
    # Without this, the watcher would mark the made-up boards as offline.
    monkeypatch.setattr(Watcher, "_start_workers", lambda *_: None)
    fill(bench.store, made_up_lab(30, 18, 200, bench.store.lab_id))
    opened = open_window(bench.lab)
    qtbot.waitUntil(lambda: bool(opened.bridge.snapshot.boards), timeout=60_000)
    return opened


def test_the_grid_is_filtered_by_boards_models_and_readiness(window, user):
    page, grid = window.engines, window.engines.grid
    user.go_to("Engines")
    user.fill(page.search, "@site-3 RESNET")
    assert [board.name for board in grid.cells.boards] == ["nano-3", "nano-15", "orin-27"]
    assert [model.name for model in grid.cells.models] == ["resnet50-1", "resnet50-7", "resnet50-13"]
    user.click_row(page.grid, 1, 1)
    assert [(cell.board.name, cell.model.name) for cell in grid.selected_cells()] == [
        ("nano-15", "resnet50-7")
    ]
    user.click(page.assign_button)
    assert user.dialog(AssignDialog).ui.model.currentText() == "resnet50-7"
    user.dialog(AssignDialog).reject()

    user.fill(page.search, "resnet50-7")
    page.only_unready.click()
    user.look("engines-filtered")
    unready = [
        cell.board.name
        for cell in window.bridge.snapshot.plan.cells
        if cell.model.name == "resnet50-7" and cell.state != "ready"
    ]
    assert [board.name for board in grid.cells.boards] == unready and 0 < len(unready) < 30

    user.fill(page.search, "nothing like it")
    assert cells(page.grid) == [] and not page.details.isVisible()
    assert page.rebuild_all_button.isEnabled()


def test_the_results_are_filtered_and_the_details_follow(window, user):
    page = window.results
    user.go_to("Results")
    user.wait(lambda: page.shown)
    page.model.setCurrentText("All models")
    user.wait(lambda: not page.shown.model)
    user.fill(page.search, "orin yolo")
    assert {(row.build.model[:4], row.build.board[:4]) for row in page.table.results.records} == {
        ("yolo", "orin")
    }
    assert page.table.results.selected() == page.table.results.records[:1]


def test_boards_are_ticked_by_tag_with_one_change_signal(window, user):
    window.builds.new_build()
    dialog, changes = user.dialog(BuildDialog), []
    dialog.ui.boards.itemChanged.connect(changes.append)
    user.choose(dialog.ui.tick_button.menu(), "None")
    assert not dialog.ui.ok_button.isEnabled()
    user.choose(dialog.ui.tick_button.menu(), "Boards with @site-3")
    assert [board.name for board in dialog._checklist.ticked()] == ["nano-3", "nano-15", "orin-27"]
    assert dialog.ui.ok_button.isEnabled() and len(changes) == 2


def test_a_long_rollback_scrolls_and_a_too_long_one_is_refused(window, user, monkeypatch):
    kept = [EarlierEngine(None, next(iter(window.bridge.snapshot.cache.values())), 0.5)]
    monkeypatch.setattr(RollbackDialog, "_kept_engines", lambda _, cell: kept_engines(cell.board, kept))
    user.go_to("Engines")
    window.engines.grid.selectColumn(0)
    user.act_on_engines("Roll back…")
    dialog = user.dialog(RollbackDialog)
    user.wait(lambda: len(dialog.choices) == 30)
    user.look("rollback-long", dialog)
    assert 400 < dialog.height() < 700 and dialog.ui.scroller.verticalScrollBar().maximum() > 0
    dialog.reject()
    window.engines.grid.selectAll()
    user.act_on_engines("Roll back…")
    assert "540 engines are selected" in user.dialog(RollbackDialog).ui.message.text()


def test_a_change_does_not_read_grid_cells_that_are_not_visible(window, monkeypatch):
    grid = window.pages.open("Engines").grid
    asked = []
    monkeypatch.setattr(grid.cells, "look_at", lambda *place: asked.append(place))
    window.grab()
    asked.clear()
    grid.show_lab(window.bridge.snapshot)
    assert 0 < len(asked) < 30 * 18 / 4
