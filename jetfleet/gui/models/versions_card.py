"""The card that lists a model's versions, and promotes or reverts the selected one."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import QPoint, Qt

from jetfleet.fleet.models.history import PastVersion
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.core.cell_look import joined
from jetfleet.gui.core.model_versions import CANARY_ICON, rejection_words, target_names
from jetfleet.gui.core.words import when_text
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.spacing import GAP
from jetfleet.gui.theme.style import Role
from jetfleet.gui.versions.actions import offer_promote, offer_revert, offer_to_keep_current
from jetfleet.gui.widgets.callout import Offer, menu_of
from jetfleet.gui.widgets.controls import button
from jetfleet.gui.widgets.row_list import Row, RowCard
from jetfleet.models.version import VersionState
from jetfleet.text import counted, listed, upper_first

_LOOKS = {
    VersionState.CURRENT: ("git-commit", Tone.BUSY),
    VersionState.CANARY: (CANARY_ICON, Tone.BUSY),
    VersionState.REJECTED: ("prohibit", Tone.WARNING),
    VersionState.EARLIER: ("git-commit", Tone.NEUTRAL),
}
_REVERT, _PROMOTE = "Revert…", "Promote…"


class VersionsCard(RowCard):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__("Versions", keeps_selection=True)
        self._bridge = bridge
        # Newest first, by model name and number.
        self._versions: dict[str, PastVersion] = {}
        self.revert_button = button(_REVERT, partial(self._press, 0), Role.LINK)
        self.promote_button = button(_PROMOTE, partial(self._press, 1), Role.LINK)
        self.heading.setSpacing(GAP)
        for each in (self.revert_button, self.promote_button):
            self.heading.addWidget(each)
        self.list.selectionModel().currentChanged.connect(self._show_buttons)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.customContextMenuRequested.connect(self._open_menu)

    def show_versions(self, versions: Sequence[PastVersion], boards: Mapping[int, list[str]]) -> None:
        """`boards` has the names of the boards that run each version."""
        earlier_keys = [*self._versions]
        self._versions = {f"{each.model.name} {each.model.number}": each for each in versions}
        rows = {
            key: self._row(each, boards.get(each.model.number, [])) for key, each in self._versions.items()
        }
        self.list.show_rows([*rows], rows.__getitem__)
        if rows and [*rows] != earlier_keys:
            self.list.select(next(iter(rows)))
        self._show_buttons()

    def _row(self, past: PastVersion, boards: list[str]) -> Row:
        model, (icon, tone) = past.model, _LOOKS[past.state]
        changes = ", ".join(past.changes) or ("First version" if model.number == 1 else "No visible change")
        where = f"on {boards[0]}" if len(boards) == 1 else f"on {counted(len(boards), 'board')}"
        reason = upper_first(rejection_words(*past.rejections)) if past.rejections else None
        chip = "" if past.state == VersionState.EARLIER else str(past.state)
        if past.state == VersionState.CANARY:
            names = target_names(self._bridge.snapshot, model.canary_targets)
            reason = reason or f"For {listed(names) or 'no board'}"
        return Row(
            f"Version {model.number}",
            when_text(past.created_at),
            joined(reason, changes),
            where if boards else "",
            icon,
            tone,
            chip,
            Tone.WARNING if past.rejections else Tone.NEUTRAL,
        )

    def _offers(self) -> list[Offer]:
        """Returns Revert and Promote for the selected version."""
        if not (past := self._versions.get(self.list.current_key or "")):
            return [Offer(_REVERT), Offer(_PROMOTE)]
        return [self._revert_offer(past), self._promote_offer(past)]

    def _revert_offer(self, past: PastVersion) -> Offer:
        name, number, versions = past.model.name, past.model.number, self._versions.values()
        current = next((each for each in versions if each.state == VersionState.CURRENT), None)
        if past.model.state != VersionState.EARLIER and current and past is not current:
            keep = partial(offer_to_keep_current, self._bridge, self, name)
            return Offer(
                _REVERT, keep, hint=f"Give up version {number}, and keep version {current.model.number}"
            )
        target: PastVersion | None = past
        if past is current:
            good = (each for each in versions if each.model.number < number and not each.rejections)
            # A version that was only ever a canary has not proved itself.
            target = next((each for each in good if not each.model.canary_targets), None)
        if not target:
            return Offer(_REVERT, hint="There is no earlier version that is not rejected")
        if not current or target.model.number > current.model.number:
            return Offer(_REVERT, hint="Revert only goes back. Use Promote")
        revert = partial(offer_revert, self._bridge, self, name, target.model.number)
        return Offer(_REVERT, revert, hint=f"Make version {target.model.number} current again")

    def _promote_offer(self, past: PastVersion) -> Offer:
        number = past.model.number
        current = next((each for each in self._versions.values() if each.state == VersionState.CURRENT), past)
        if past.rejections or number > current.model.number:
            promote = partial(offer_promote, self._bridge, self, past.model)
            return Offer(_PROMOTE, promote, hint=f"Make version {number} current for every board")
        why = "is current already" if past is current else "is earlier than the current one. Use Revert"
        return Offer(_PROMOTE, hint=f"Version {number} {why}")

    def _show_buttons(self) -> None:
        is_any_use = len(self._versions) > 1 or any(each.rejections for each in self._versions.values())
        for each, offer in zip((self.revert_button, self.promote_button), self._offers(), strict=True):
            each.setVisible(is_any_use)
            each.setEnabled(offer.act is not None)
            each.setToolTip(offer.hint)

    def _press(self, place: int) -> None:
        if act := self._offers()[place].act:
            act()

    def _open_menu(self, place: QPoint) -> None:
        menu = menu_of(self._offers(), self.list)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(self.list.viewport().mapToGlobal(place))
