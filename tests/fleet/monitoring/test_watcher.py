"""When the watcher plans again."""

from dataclasses import replace

import pytest

from jetfleet.boards.facts import Inventory
from jetfleet.fleet.events import Snapshot
from jetfleet.fleet.lab import Lab
from jetfleet.fleet.monitoring import watcher as watch
from jetfleet.fleet.parallel import in_background
from tests.support.large_lab import fill, made_up_lab
from tests.support.waiting import wait_until


@pytest.fixture
def lab(store):
    fill(store, made_up_lab(2, 2, 0, store.lab_id))
    events = []
    with Lab(store) as opened, opened.events.subscribe(events.append):
        opened.snapshots = lambda: [event for event in events if isinstance(event, Snapshot)]
        yield opened


def rescan(store, **found):
    board = store.boards.all()[0]
    store.boards.record_seen(board.id, Inventory(board.hardware, board.stack, replace(board.status, **found)))


def test_where_plans_are_dear_a_routine_scan_waits_and_news_does_not(lab, monkeypatch):
    monkeypatch.setattr(watch, "_cpu_time_since", lambda _: 100)
    watcher = watch.Watcher(lab)
    watcher.look()
    rescan(lab.store, ram_available_mb=123)
    watcher.look()
    assert len(lab.snapshots()) == 1
    rescan(lab.store, engines={})
    watcher.look()
    assert lab.snapshots()[1].plan.cells[0].reason == "unchecked"
    rescan(lab.store, ram_available_mb=456)
    watcher.look()
    later = watch.time.monotonic() + 3001
    monkeypatch.setattr(watch.time, "monotonic", lambda: later)
    watcher.look()
    assert [each.boards[0].status.ram_available_mb for each in lab.snapshots()[1:]] == [123, 456]


def test_it_looks_at_once_when_work_has_ended(lab, monkeypatch):
    monkeypatch.setattr(watch, "_LOOK_EVERY_S", 3600)
    monkeypatch.setattr(watch.Watcher, "_start_workers", lambda *_: None)
    watcher = watch.Watcher(lab)
    running = in_background(watcher.run)
    wait_until(lab.snapshots)
    lab.store.models.remove(lab.store.models.all()[0].name)
    watcher.work_ended.set()
    wait_until(lambda: len(lab.snapshots()[-1].models) == 1)
    lab.closing.set()
    watcher.work_ended.set()
    running.result(60)


def test_routine_scans_are_gathered_unless_the_user_waits_for_them(lab, monkeypatch):
    monkeypatch.setattr(watch, "_GATHERING_S", 3600)
    monkeypatch.setattr(watch, "_cpu_time_since", lambda _: 0)
    watcher = watch.Watcher(lab)
    watcher.look()
    rescan(lab.store, ram_available_mb=123)
    watcher.look()
    assert len(lab.snapshots()) == 1
    watcher.publish_scans()
    watcher.look()
    assert lab.snapshots()[1].boards[0].status.ram_available_mb == 123
