"""Searches for SSH hosts. It searches only when the user presses one of its two search buttons."""

import threading
from functools import partial
from ipaddress import IPv4Interface

from PySide6.QtWidgets import QWidget

from jetfleet.fleet.boards.discovery import Find, own_networks
from jetfleet.gui.boards.add_dialog import BoardDialog
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.painting import text_width
from jetfleet.gui.widgets.forms import FormDialog
from jetfleet.gui.widgets.record_table import Column, RecordTable
from jetfleet.text import listed

_WIDEST_FINGERPRINT = "SHA256:" + "W" * 43


def _tone(find: Find) -> Tone:
    if find.board:
        return Tone.GOOD
    return Tone.WARNING if find.doubt else Tone.NEUTRAL


_COLUMNS: list[Column[Find]] = [
    Column("Address", lambda find: find.host.address.place),
    Column("Board", lambda find: find.verdict, tone=_tone),
    Column("Host key", lambda find: find.host.keys[0].fingerprint),
    Column("Server", lambda find: find.host.software),
]


class FindDialog(FormDialog):
    def __init__(self, bridge: Bridge, parent: QWidget) -> None:
        super().__init__(bridge, parent, "find_dialog", "Find boards")
        self._closed = threading.Event()
        ui = self.ui
        self._table = RecordTable(
            ui.table,
            _COLUMNS,
            key=lambda find: find.host.address.place,
            widest=text_width(_WIDEST_FINGERPRINT),
            when_empty="Search a range of addresses, or USB.",
        )
        ui.range_button.clicked.connect(lambda: self._search([ui.range.text()], usb=False))
        ui.usb_button.clicked.connect(lambda: self._search([], usb=True))
        ui.range_button.setDefault(True)
        ui.ok_button.setEnabled(False)
        ui.ok_button.clicked.connect(self._add)
        ui.table.activated.connect(ui.ok_button.click)
        ui.table.selectionModel().selectionChanged.connect(self._enable_add_button)
        self.finished.connect(self._closed.set)
        bridge.run(own_networks, self._show_networks)

    def _show_networks(self, interfaces: list[IPv4Interface]) -> None:
        if networks := [str(each.network) for each in interfaces]:
            self.ui.hint.setText(f"This computer is on {listed(networks)}. {self.ui.hint.text()}")
            self.grow_to_fit()

    def _search(self, ranges: list[str], usb: bool) -> None:
        find = partial(self.bridge.api.find_boards, ranges, usb=usb, cancelled=self._closed)
        self._table.set_records([])
        self.ask(lambda: [each.internal for each in find()], self._show, "Searching…")

    def _show(self, finds: list[Find]) -> None:
        self._table.set_records(finds)
        self._table.select_first()
        self.show_message("" if finds else "No SSH server was found.")

    def _enable_add_button(self) -> None:
        self.ui.ok_button.setEnabled(any(find.board is None for find in self._table.selected()))

    def _add(self) -> None:
        dialog = BoardDialog(self.bridge, self.parentWidget() or self)
        dialog.show()
        # This must come after `show`, which selects the text of the first field.
        dialog.propose(self._table.selected()[0].host.address.place)
