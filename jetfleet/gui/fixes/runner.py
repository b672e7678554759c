"""Applies a fix from the window: asks only what it must, makes the change, and starts the builds again."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from jetfleet.builders.build_record import Build, Run
from jetfleet.errors import describe
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.core.sync_runner import start_sync
from jetfleet.gui.widgets.callout import Offer
from jetfleet.messages.plain_text import without_backticks
from jetfleet.planning.board_fixes import PLUGIN_LIBRARY, Fix
from jetfleet.planning.fixes import FixFinder
from jetfleet.planning.plan import SyncOptions

if TYPE_CHECKING:
    from jetfleet.fleet.fixes.apply import Retry

_APPLYING, _ASKING, _RETRYING = "Applying the fix…", "Waiting for your answer…", "Retrying…"


@dataclass(eq=False)
class _Work:
    """A fix that is under way."""

    fix: Fix
    text: str = _APPLYING
    # The sync that it has started.
    runs: set[Run] = field(default_factory=set)
    # The builds that it has queued itself, and that no snapshot has shown yet.
    unseen_ids: set[str] = field(default_factory=set)


class FixRunner(QObject):
    """Remembers the fixes that are under way, so that no page applies one twice. A window has one."""

    # A fix has made its change.
    applied = Signal(object)

    def __init__(self, bridge: Bridge) -> None:
        super().__init__(bridge)
        self._bridge = bridge
        self._finder = FixFinder(bridge.snapshot)
        self._works: list[_Work] = []
        bridge.lab_changed.connect(self._look)

    @classmethod
    def of(cls, bridge: Bridge) -> "FixRunner":
        return bridge.findChild(cls, options=Qt.FindChildOption.FindDirectChildrenOnly) or cls(bridge)

    def finder(self) -> FixFinder:
        """Returns the finder for the current snapshot. All pages share its index of the builds."""
        if self._finder.state is not self._bridge.snapshot:
            self._finder = FixFinder(self._bridge.snapshot)
        return self._finder

    def under_way(self, builds: Sequence[Build]) -> str | None:
        """Says what is being done about these builds, if anything."""
        ids = {build.id for build in builds}
        return next((work.text for work in self._works if ids & {each.id for each in work.fix.builds}), None)

    def _is_changing(self, fix: Fix) -> bool:
        """Returns whether the same change is being made to one of the fix's boards."""
        ids = {board.id for board in fix.boards}
        alike = (work.fix for work in self._works if work.fix.name == fix.name and work.text != _RETRYING)
        return fix.needs_root and any(board.id in ids for other in alike for board in other.boards)

    def offer(self, fix: Fix, parent: QWidget) -> Offer:
        """Returns the button for a fix. Its label ends in an ellipsis if it always asks something first."""
        label = f"{fix.label}…" if _always_asks(fix) else fix.label
        return Offer(label, partial(self.start, fix, parent), hint=fix.effect)

    def start(self, fix: Fix, parent: QWidget) -> None:
        bridge = self._bridge
        if self.under_way(fix.builds) or self._is_changing(fix):
            return
        self._works.append(work := _Work(fix))
        if _always_asks(fix):
            self._ask(work, parent)
            return
        root_boards = fix.root_boards(bridge.snapshot.boards, bridge.snapshot.setups)

        def apply() -> "Retry | None":
            return None if bridge.api.boards_without_sudo_password(root_boards) else bridge.api.apply_fix(fix)

        bridge.run(apply, partial(self._carry_on_or_ask, work, parent), partial(self._fail, work))
        self._refresh_offers()

    def _carry_on_or_ask(self, work: _Work, parent: QWidget, retry: "Retry | None") -> None:
        if retry:
            self._carry_on(work, retry)
        elif isValid(parent):
            self._ask(work, parent)
        else:
            self._end(work)

    def _ask(self, work: _Work, parent: QWidget) -> None:
        from jetfleet.gui.fixes.dialog import FixDialog
        from jetfleet.gui.fixes.plugin_dialog import PluginDialog

        kind = PluginDialog if work.fix.name == PLUGIN_LIBRARY else FixDialog
        dialog = kind(self._bridge, parent.window(), work.fix)
        dialog.applied.connect(partial(self._carry_on, work))
        # A dialog can also go without being closed, together with its parent.
        dialog.destroyed.connect(partial(self._end_if_unanswered, work))
        dialog.show()
        work.text = _ASKING
        self._refresh_offers()

    def _carry_on(self, work: _Work, retry: "Retry") -> None:
        bridge = self._bridge
        for problem in dict.fromkeys(retry.problems):
            bridge.notice.emit(without_backticks(problem))
        earlier = {*bridge.syncs}
        if retry.boards:
            start_sync(bridge, retry.boards, SyncOptions(model_names=retry.model_names))
        for build in retry.separate_builds:
            # The watcher finds these builds in the database, and runs them.
            bridge.run(partial(bridge.api.fail_if_offline, build))
        if queued := [*retry.forced_builds, *retry.separate_builds]:
            bridge.build_wanted.emit(queued[0].id)
        work.text, work.runs = _RETRYING, bridge.syncs.keys() - earlier
        work.unseen_ids = {build.id for build in queued}
        self.applied.emit(work.fix)
        self._refresh_offers()

    def _fail(self, work: _Work, error: Exception) -> None:
        self._bridge.notice.emit(f"“{work.fix.label}” did not work. {without_backticks(describe(error))}")
        self._end(work)

    def _end_if_unanswered(self, work: _Work) -> None:
        if work.text == _ASKING and isValid(self):
            self._end(work)

    def _end(self, work: _Work) -> None:
        self._works.remove(work)
        self._refresh_offers()

    def _look(self) -> None:
        """Ends each retry whose sync is over. Until then, the snapshot may still show the old failure."""
        for work in [each for each in self._works if each.text == _RETRYING]:
            if work.unseen_ids:
                work.unseen_ids -= {build.id for build in self._bridge.snapshot.builds}
            if not work.unseen_ids and work.runs.isdisjoint(self._bridge.syncs):
                self._end(work)

    def _refresh_offers(self) -> None:
        # The pages derive their buttons whenever the lab changes. This may itself run during that signal.
        self._bridge.post(lambda: self._bridge.lab_changed.emit(self._bridge.snapshot))


def _always_asks(fix: Fix) -> bool:
    return fix.name == PLUGIN_LIBRARY or bool(fix.other_boards)
