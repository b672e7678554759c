"""Trusts reflashed boards and starts one rebuild for them. "Needs you" and the review dialog share it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from jetfleet.boards.board import Board
from jetfleet.errors import JetfleetError
from jetfleet.gui.core.bridge import Bridge
from jetfleet.planning.plan import SyncOptions

if TYPE_CHECKING:
    from jetfleet.fleet.boards.reflash import Review
    from jetfleet.fleet.connection.login import Answers

# The error of each board that was not trusted, by board id.
Failures = dict[str, JetfleetError]


def _rebuild(bridge: Bridge, boards: Sequence[Board]) -> None:
    from jetfleet.gui.core.sync_runner import start_sync

    start_sync(bridge, boards, SyncOptions(), waits_for_tools=True)


class Restorer(QObject):
    started = Signal()
    # It gives the ids of the boards that were tried, and of those among them that are now trusted.
    ended = Signal(object, object)

    def __init__(self, bridge: Bridge) -> None:
        super().__init__(bridge)
        self._bridge = bridge
        # The reviews that are being accepted, by board id.
        self.busy: dict[str, Review] = {}

    @classmethod
    def of(cls, bridge: Bridge) -> Restorer:
        return bridge.findChild(cls) or cls(bridge)

    def begin(
        self,
        window: QWidget,
        reviews: Sequence[Review],
        answers: Mapping[str | None, Answers],
        user: str | None = None,
        adopt: bool = False,
    ) -> Callable[[], Failures]:
        """Marks the boards as busy, and returns the work, which the caller runs in a worker."""
        bridge, ids = self._bridge, [each.board.id for each in reviews]

        def work() -> Failures:
            trusted: list[Board] = []
            locked_ids: set[str] = set()
            try:
                failures = bridge.api.try_trusting(reviews, answers, user, adopt)
                trusted = [bridge.lab.store.boards.get(each) for each in ids if each not in failures]
                locked_ids = self._without_root(trusted)
                return failures
            finally:
                bridge.post(self._end, window, ids, trusted, locked_ids)

        self.busy |= dict(zip(ids, reviews, strict=True))
        self.started.emit()
        return work

    def _without_root(self, boards: list[Board]) -> set[str]:
        """Returns the ids of the boards whose rebuild needs a sudo password that jetfleet lacks."""
        api = self._bridge.api
        if not boards or not (api.store.setups.all() or any(each.power_mode_to_restore for each in boards)):
            return set()
        return {
            each.id
            for each in api.boards_without_sudo_password(api.preview_sync(boards).internal.root_boards)
        }

    def _end(self, window: QWidget, ids: list[str], trusted: list[Board], locked_ids: set[str]) -> None:
        self.busy = {key: review for key, review in self.busy.items() if key not in ids}
        self.ended.emit(set(ids), {board.id for board in trusted})
        if ready := [board for board in trusted if board.id not in locked_ids]:
            _rebuild(self._bridge, ready)
        if locked := [board for board in trusted if board.id in locked_ids]:
            from jetfleet.gui.boards.restore_sudo_dialog import RestoreSudoDialog

            RestoreSudoDialog(self._bridge, window, locked, partial(_rebuild, self._bridge, locked)).show()
