"""The Overview, on labs that exist only as records."""

import math
import time
from dataclasses import replace
from itertools import combinations

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QScrollArea

from jetfleet.boards.telemetry.tegrastats import Sample
from jetfleet.fleet.events import Reading, Snapshot
from jetfleet.fleet.monitoring.watcher import Watcher
from jetfleet.gui.overview.twins import Twins, grid_rows
from jetfleet.planning.plan import make_plan
from tests.support.large_lab import made_up_lab


@pytest.fixture
def window(bench, open_window, monkeypatch):
    monkeypatch.setattr(Watcher, "run", lambda _: None)
    opened = open_window(bench.lab)
    opened.resize(1366, 768)
    return opened


def show(window, state):
    window.bridge.lab.publish(Snapshot(**vars(state), plan=make_plan(state)))
    window.bridge.drain()
    QApplication.processEvents()


def stream(window, boards, share=lambda number: 0.3 + number % 7 / 10):
    """Gives each board a minute of readings, which rise to the given share of its RAM."""
    for number, board in enumerate(boards):
        total = board.hardware.ram_mb
        for age in range(60, -1, -2):
            used = int(total * share(number) * (1 - 0.6 * math.exp((age - 60) / 12)))
            sample = Sample(used, total, 0, 2000, 40, None, {"GPU": 52}, {})
            window.bridge.live.add(Reading(board.id, time.time() - age, sample, False))


def with_state(state, **states):
    return replace(
        state, boards=[replace(each, state=states.get(each.name, each.state)) for each in state.boards]
    )


@pytest.mark.parametrize("count", [3, 12, 100])
def test_the_cards_fit_the_width_and_do_not_overlap(window, user, count):
    show(window, state := made_up_lab(count, 5, 3 * count))
    stream(window, state.boards)
    user.look_everywhere(f"overview-{count}")
    grid = window.overview.grid
    areas = [card.geometry() for card in grid.cards.values()]
    assert len(areas) == count and all(map(grid.rect().contains, areas))
    assert not any(one.intersects(other) for one, other in combinations(areas, 2))
    assert grid.width() <= window.overview.findChild(QScrollArea).viewport().width()
    assert {card.is_compact for card in grid.cards.values()} == {count == 100}


def test_twins_have_the_same_module_stack_and_power_mode(window):
    state = made_up_lab(1, 1, 0)
    [first] = state.boards
    slower = replace(first.hardware, power_mode="5W")
    boards = [
        *(replace(first, id=name, name=name) for name in ("n10", "n2", "n1")),
        replace(first, id="slow", name="slow", hardware=slower),
        replace(first, id="new", name="new", seen_at=None, state="unknown"),
    ]
    show(window, replace(state, boards=boards))
    twins, slow, new = window.overview.grid.groups
    assert twins.board_ids == ["n1", "n2", "n10"] and twins.stack.endswith("3 twins")
    assert slow.title == twins.title and slow.stack.endswith("5W")
    assert (new.title, new.board_ids) == ("Not reached yet", ["new"])


def test_small_groups_fill_the_gaps_but_never_the_rest_of_a_long_group():
    groups = [Twins(name, "", [name] * count) for name, count in zip("abcd", (5, 3, 2, 1), strict=True)]
    rows = [[(bool(group), "".join(ids)) for group, ids in row] for row in grid_rows(groups, 4)]
    assert rows == [[(True, "aaaa")], [(False, "a")], [(True, "bbb"), (True, "d")], [(True, "cc")]]


def test_each_card_measures_memory_against_its_own_ram(window, user):
    show(window, state := made_up_lab(24, 1, 0))
    small, *_, large = sorted(state.boards, key=lambda board: board.hardware.ram_mb)
    show(window, replace(state, boards=[small, large]))
    stream(window, [small, large], share=lambda _: 0.5)
    assert small.hardware.ram_mb < large.hardware.ram_mb
    columns = []
    for card in window.overview.grid.cards.values():
        assert f"of {card.board.hardware.ram_mb / 1024:.1f} GB" in card.description
        image = user.look("card", card)
        # The middle of the chart's newer half has no text above it.
        x = card.width() * 6 // 10
        columns.append(
            [image.pixelColor(x, y).name() for y in range(card.height() // 3, card.height() * 2 // 3)]
        )
    filled = [column.count(column[-1]) for column in columns]
    assert filled[0] == pytest.approx(filled[1], abs=2) and 0 < filled[0] < len(columns[0])


def test_an_entry_goes_when_its_cause_does_and_the_badge_counts_on_every_page(window, user):
    state = made_up_lab(3, 1, 3)
    first, second = (board.name for board in state.boards[:2])
    show(window, state)
    usual = user.needs()
    user.go_to("Models")
    show(window, with_state(state, **{first: "offline", second: "auth-failed"}))
    assert {f"jetfleet cannot log in to {second}", f"{first} does not answer"} <= set(user.needs())
    assert window.sidebar.pages["Overview"].badge == len(user.needs())
    user.is_needed_for("does not answer")
    card = window.overview.grid.cards[state.boards[0].id]
    assert "Does not answer" in card.description and "last seen: not built" in card.description
    user.look("overview-needs")
    user.solve("does not answer", "Details")
    assert window.pages.current_name == "Boards"
    show(window, state)
    assert user.needs() == usual


def test_a_spare_board_that_is_off_needs_nobody(window, user):
    state = replace(made_up_lab(2, 1, 0), assignments=[])
    show(window, with_state(state, **{state.boards[0].name: "offline"}))
    assert not any("answer" in title for title in user.needs())


def test_only_the_first_entries_take_room_from_the_cards(window, user):
    state = made_up_lab(12, 8, 96)
    failed = [replace(each, state="failed", cause="out-of-memory") for each in state.builds]
    boards = [replace(each, status=replace(each.status, engines={})) for each in state.boards]
    show(window, replace(state, builds=failed, boards=boards))
    needs = window.overview.needs_list
    assert len(needs.entries) == 3 < len(user.needs())
    assert "nothing needs you" not in window.overview.summary.text()
    user.click(needs.more_button)
    assert len(needs.entries) == len(user.needs())


def test_the_keyboard_moves_between_cards_and_opens_one(window, user, qtbot):
    show(window, made_up_lab(12, 1, 12))
    window.activateWindow()
    user.wait(window.isActiveWindow)
    cards = [*window.overview.grid.cards.values()]
    assert sum(card.focusPolicy() != Qt.FocusPolicy.NoFocus for card in cards) == 1
    cards[0].setFocus()
    qtbot.keyClick(cards[0], Qt.Key.Key_Right)
    assert window.focusWidget() is cards[1] and window.pages.selected_boards() == [cards[1].board]
    assert cards[1].accessibleName() == cards[1].board.name and cards[1].accessibleDescription()
    qtbot.keyClick(cards[1], Qt.Key.Key_Down)
    assert window.focusWidget().y() > cards[1].y()
    qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Return)
    assert window.pages.current_name == "Monitor"


def test_a_card_has_the_board_menu_and_the_filter_finds_cards(window, user):
    show(window, state := made_up_lab(12, 1, 12))
    user.fill(window.overview.search, state.boards[11].name.upper())
    [card] = window.overview.grid.cards.values()
    card.customContextMenuRequested.emit(QPoint(5, 5))
    menu = QApplication.activePopupWidget()
    assert {"Details", "&Rebuild…", "&Doctor…"} <= {each.text() for each in menu.actions()}
    assert window.pages.selected_boards() == [state.boards[11]]
    menu.close()


def test_the_first_steps_follow_the_lab(window, user):
    state = made_up_lab(1, 1, 0)
    show(window, replace(state, boards=[], models=[], assignments=[]))
    user.look_everywhere("overview-empty")
    steps = window.overview.first_steps
    assert [each.property("role") for each in steps.buttons] == ["primary", None, None]
    assert not steps.buttons[2].isEnabled()
    show(window, replace(state, models=[], assignments=[]))
    assert not steps.isVisible() and user.needs() == [
        "Add a model",
        f"Check that jetfleet works with {state.boards[0].name}",
    ]
    show(window, replace(state, assignments=[]))
    assert user.needs()[0] == "Choose the boards that need each model"
