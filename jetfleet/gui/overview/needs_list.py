"""The "Needs you" list. It shows the most urgent entries, and the others on request."""

from PySide6.QtWidgets import QWidget

from jetfleet.gui.overview.needs import Needs
from jetfleet.gui.theme.fonts import TextStyle
from jetfleet.gui.theme.spacing import TIGHT
from jetfleet.gui.theme.style import Role
from jetfleet.gui.widgets.callout import Callout
from jetfleet.gui.widgets.controls import STRETCH, button, card, column, label, row, rule

_SHOWN_AT_FIRST = 3


class NeedsList(QWidget):
    def __init__(self, needs: Needs) -> None:
        super().__init__()
        self._needs, self._shows_all = needs, False
        # An entry keeps its widgets, so a button cannot turn into another entry's between press and release.
        self.entries: dict[str, Callout] = {}
        self._rules: dict[str, QWidget] = {}
        self._rows = column(spacing=0)
        self.more_button = button("", self._toggle, Role.LINK)
        heading = row(label("Needs you", TextStyle.HEADING), STRETCH, self.more_button)
        self.setLayout(column(heading, card(self._rows, padding=0), spacing=TIGHT + 2))

    def refresh(self) -> None:
        messages = self._needs.messages
        keys = [*messages] if self._shows_all else [*messages][:_SHOWN_AT_FIRST]
        if keys != [*self.entries]:
            self._arrange(keys)
        for key, entry in self.entries.items():
            entry.show_message(messages[key])
        hidden = len(messages) - len(keys)
        self.more_button.setText(f"Show {hidden} more" if hidden else "Show fewer")
        self.more_button.setVisible(len(messages) > _SHOWN_AT_FIRST)
        self.setVisible(bool(messages))

    def buttons(self) -> list[QWidget]:
        return [
            self.more_button,
            *(each for entry in self.entries.values() for each in entry.buttons.by_label.values()),
        ]

    def _arrange(self, keys: list[str]) -> None:
        for key, entry in self.entries.items():
            for widget in (entry, self._rules[key]):
                self._rows.removeWidget(widget)
                if key not in keys:
                    widget.hide()
                    widget.deleteLater()
        self.entries = {key: self.entries.get(key) or Callout(False, fills_main_button=False) for key in keys}
        self._rules = {key: self._rules.get(key) or rule() for key in keys}
        for key in keys:
            self._rows.addWidget(self._rules[key])
            self._rows.addWidget(self.entries[key])
            self._rules[key].setVisible(key != keys[0])

    def _toggle(self) -> None:
        self._shows_all = not self._shows_all
        self.refresh()
