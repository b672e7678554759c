"""When the entry of "Needs you" reads host keys, and when its button accepts them. No board is contacted."""

import time
from dataclasses import replace
from types import SimpleNamespace

import pytest
from PySide6.QtWidgets import QWidget

from jetfleet.api.records.board_admin import HostKeyReview
from jetfleet.errors import OfflineError, ShownKey
from jetfleet.fleet.boards.reflash import Review
from jetfleet.fleet.events import Snapshot
from jetfleet.gui.boards.reflash_needs import ReflashNeeds
from jetfleet.gui.core.bridge import Bridge
from tests.support.large_lab import made_up_lab

BOARDS = made_up_lab(5, 0, 0).boards


@pytest.fixture
def lab(bench, qtbot, monkeypatch):
    """Stands in for the watcher and the workers. A test ends each worker itself."""
    qtbot.addWidget(window := QWidget())
    bridge, workers = Bridge(bench.lab, window), []
    monkeypatch.setattr(bridge, "run", lambda work, on_done, on_error=None: workers.append((work, on_done)))
    needs = ReflashNeeds(bridge, window)

    def publish(*keys):
        changed = [
            replace(each, state="key-changed", problem=key) for each, key in zip(BOARDS, keys, strict=False)
        ]
        bridge.snapshot = Snapshot("lab", time.time(), boards=[*changed, *BOARDS[len(keys) :]])
        bridge.lab_changed.emit(bridge.snapshot)

    def answer():
        work, on_done = workers.pop()
        reviews = [Review(each, ShownKey(each.route, "ssh-ed25519 A", each.problem)) for each in work.args[0]]
        on_done([*map(HostKeyReview.of, reviews)])

    def trust_offer():
        return needs.messages()["reflash"].offers[-1]

    yield SimpleNamespace(needs=needs, workers=workers, publish=publish, answer=answer, offer=trust_offer)


def test_a_key_is_read_once_for_each_change_and_by_one_worker(lab):
    for _ in range(3):
        lab.publish("SHA256:a")
    lab.publish("SHA256:a", "SHA256:b")
    assert len(lab.workers) == 1 and lab.offer().act is None
    lab.answer()
    assert [[board.name for board in work.args[0]] for work, _ in lab.workers] == [[BOARDS[1].name]]
    lab.answer()
    lab.publish("SHA256:a", "SHA256:b")
    assert not lab.workers and "SHA256:b" in lab.needs.messages()["reflash"].detail
    lab.publish()
    assert not lab.needs.messages()


def test_a_board_that_was_off_only_during_its_review_is_read_again(lab):
    lab.publish("SHA256:a")
    _, on_done = lab.workers.pop()
    on_done([HostKeyReview.of(Review(replace(BOARDS[0], state="offline"), error=OfflineError("It is off.")))])
    assert not (lab.needs.messages() or lab.workers)
    lab.publish("SHA256:a")
    lab.answer()
    assert "SHA256:a" in lab.needs.messages()["reflash"].detail


def test_many_keys_are_read_only_by_the_dialog(lab):
    lab.publish(*"abcd")
    assert not lab.workers and lab.offer().label == "Review and rebuild…"


def test_a_click_that_was_on_its_way_accepts_no_key_that_has_just_appeared(lab, qtbot):
    lab.publish("SHA256:a")
    lab.answer()
    assert lab.offer().act is None
    qtbot.waitUntil(lambda: lab.offer().act is not None, timeout=60_000)
    lab.publish("SHA256:b")
    assert lab.offer().act is None and "SHA256:a" not in lab.needs.messages()["reflash"].detail
    lab.answer()
    assert lab.offer().act is None and "SHA256:b" in lab.needs.messages()["reflash"].detail
    qtbot.waitUntil(lambda: lab.offer().act is not None, timeout=60_000)
    click = lab.offer().act
    click(), click()
    assert len(lab.workers) == 1 and lab.offer().act is None
