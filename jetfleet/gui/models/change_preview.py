"""Tells the user what the next version of a model changes, and what it will rebuild."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer, Signal

from jetfleet.errors import describe
from jetfleet.fleet.models.edit import plan_with
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.core.model_versions import stored_canary
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.widgets.callout import Callout, Message
from jetfleet.messages.boards_and_builds import join_sentences
from jetfleet.messages.plan import rebuild_forecast
from jetfleet.messages.window_words import for_window
from jetfleet.models.option_rules import changes_between
from jetfleet.models.option_words import plain_changes
from jetfleet.models.version import ModelVersion, VersionState
from jetfleet.planning.plan import Plan
from jetfleet.planning.version_choice import rejected_everywhere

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
        # It follows the forecast.
        self._note = ""
        # Whether saving would make no new version, and store no new key.
        self.is_unchanged = False
        self._timer = QTimer(self, singleShot=True, interval=_PLAN_AFTER_MS)
        self._timer.timeout.connect(self._plan)
        self.hide()

    def clear(self) -> None:
        self._wanted, self.is_unchanged = None, False
        self.hide()

    def show_config(self, title: str) -> None:
        """What a DeepStream config changes is known only when its files are stored."""
        detail = "It keeps your own options. If the config changes nothing, no version is added."
        self._show_text(title, detail, Tone.BUSY)

    def show_invalid(self, title: str) -> None:
        self._show_text(title, "What will be rebuilt shows here once the fields are valid.", Tone.NEUTRAL)

    def show_draft(
        self, earlier: ModelVersion, draft: ModelVersion, board_ids: Collection[str], has_key: bool
    ) -> None:
        """Shows the changes at once, and what they would rebuild on these boards as soon as that is known."""
        is_canary, is_changed = draft.state == VersionState.CANARY, bool(changes_between(earlier, draft))
        title = (
            f"Version {draft.number}{', a canary' * is_canary}: {', '.join(plain_changes(earlier, draft))}"
        )
        moves_canary = earlier.state == VersionState.CANARY and earlier.canary_targets != draft.canary_targets
        self._note = self._note_about(earlier, draft, keeps_canary=moves_canary and not is_changed)
        if moves_canary and not is_changed:
            title, draft = (
                f"Other boards for the canary, version {earlier.number}",
                replace(draft, number=earlier.number),
            )
        if not (is_changed or moves_canary):
            stays = f"{earlier.name} stays at version {earlier.number}."
            stays += " A canary needs a new file or other options." * (
                is_canary and earlier.state != draft.state
            )
            self._show_text(
                "A new key" if has_key else "Nothing has changed",
                join_sentences(stays, self._rejection_note(earlier)),
                Tone.NEUTRAL,
            )
            self.is_unchanged = not has_key
        elif not board_ids:
            unticked = (
                "Tick the boards that are to try it."
                if is_canary
                else "No board is ticked, so nothing is built now."
            )
            self._show_text(title, join_sentences(unticked, self._note), Tone.BUSY)
        elif (draft, board_ids) != self._wanted:
            self._show_text(title, "Working out what will be rebuilt…", Tone.BUSY)
            self._wanted = draft, board_ids
            self._timer.start()

    def _note_about(self, earlier: ModelVersion, draft: ModelVersion, keeps_canary: bool) -> str:
        canary = None if keeps_canary else stored_canary(self._bridge.snapshot, draft.name)
        ending = f"This ends the canary, version {canary.number}." if canary else None
        return join_sentences(self._rejection_note(earlier), ending)

    def _rejection_note(self, earlier: ModelVersion) -> str | None:
        is_rejected = rejected_everywhere(earlier, self._bridge.snapshot.rejections)
        return f"The form started from version {earlier.number}, which is rejected." if is_rejected else None

    def _show_text(self, title: str, detail: str, tone: Tone) -> None:
        self._wanted, self.is_unchanged = None, False
        self._show(Message(tone, title, detail, icon=_ICON))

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
            detail = join_sentences(detail, self._note)
            self._show(Message(tone, self.message.title, detail, icon=_ICON))

    def _show(self, message: Message) -> None:
        self.show_message(message)
        self.show()
        self.changed.emit()
