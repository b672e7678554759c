"""Tells the user what the next version of a model changes, and what it will rebuild."""

from collections.abc import Collection
from functools import partial

from PySide6.QtCore import QTimer, Signal

from jetfleet.errors import describe
from jetfleet.fleet.models.edit import plan_with
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.widgets.callout import Callout, Message
from jetfleet.messages.plan import rebuild_forecast
from jetfleet.messages.window_words import for_window
from jetfleet.models.option_words import plain_changes
from jetfleet.models.version import ModelVersion
from jetfleet.planning.plan import Plan

# Planning a large lab is too slow to repeat for each key that the user types.
_PLAN_AFTER_MS = 150
_ICON = "git-commit"


class ChangePreview(Callout):
    # Its text has changed, and so may have its height.
    changed = Signal()

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self._wanted: tuple[ModelVersion, Collection[str]] | None = None
        self._timer = QTimer(self, singleShot=True, interval=_PLAN_AFTER_MS)
        self._timer.timeout.connect(self._plan)
        self.hide()

    def clear(self) -> None:
        self._wanted = None
        self.hide()

    def show_text(self, title: str, detail: str, tone: Tone = Tone.NEUTRAL) -> None:
        self._wanted = None
        self._show(Message(tone, title, detail, icon=_ICON))

    def show_draft(self, earlier: ModelVersion, draft: ModelVersion, board_ids: Collection[str]) -> None:
        """Shows the changes at once, and what they would rebuild on these boards as soon as that is known."""
        if (draft, board_ids) == self._wanted:
            return
        title = f"Version {draft.number}: {', '.join(plain_changes(earlier, draft))}"
        if not board_ids:
            self.show_text(title, "No board is ticked, so nothing is built now.", Tone.BUSY)
            return
        self.show_text(title, "Working out what will be rebuilt…", Tone.BUSY)
        self._wanted = draft, board_ids
        self._timer.start()

    def _plan(self) -> None:
        if wanted := self._wanted:
            plan = partial(plan_with, self._bridge.snapshot, *wanted)
            self._bridge.run(plan, partial(self._show_plan, wanted), partial(self._show_no_plan, wanted))

    def _show_plan(self, wanted: object, plan: Plan) -> None:
        self._complete(wanted, rebuild_forecast(plan), Tone.WARNING if plan.blocked else Tone.BUSY)

    def _show_no_plan(self, wanted: object, error: Exception) -> None:
        self._complete(
            wanted, f"jetfleet cannot tell what will be rebuilt. {for_window(describe(error))}", Tone.WARNING
        )

    def _complete(self, wanted: object, detail: str, tone: Tone) -> None:
        if wanted is self._wanted and self.message:
            self._show(Message(tone, self.message.title, detail, icon=_ICON))

    def _show(self, message: Message) -> None:
        self.show_message(message)
        self.show()
        self.changed.emit()
