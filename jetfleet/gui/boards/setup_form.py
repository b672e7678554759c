"""Fills the fields of the Set-up dialog from a stored set-up, and reads the user's changes from them."""

import os
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QTableWidgetItem

from jetfleet.boards.board import Board
from jetfleet.errors import InputError
from jetfleet.fleet.setup.edit import SetupEdit
from jetfleet.gui.widgets.record_table import tidy_table
from jetfleet.messages.boards_and_builds import megabytes_text
from jetfleet.planning.setup import (
    COMMANDS,
    HEALTH_TIMEOUT_S,
    HEALTH_TIMES,
    HEALTH_WATCH_S,
    Setup,
    service_commands,
    service_of,
)

# The values of the combo boxes for the clocks and the desktop, in the order of their items.
_CHOICES = (None, True, False)
_ARCHIVES = ("oss_plugins", "cmake")
_FILE, _PATH = range(2)
_SOURCE = Qt.ItemDataRole.UserRole


class SetupForm:
    def __init__(self, ui: Any, on_change: Callable[[], None]) -> None:
        self._ui = ui
        # The commands that belong to the unit in its field.
        self._of_service: dict[str, str] = {}
        self._titles = [ui.tabs.tabText(place) for place in range(ui.tabs.count())]
        tidy_table(ui.files)
        ui.files.setColumnWidth(_FILE, 180)
        for signal in (
            *(box.currentIndexChanged for box in (ui.power_mode, ui.jetson_clocks, ui.stop_desktop)),
            *(box.valueChanged for box in (ui.swap, ui.health_timeout_s, ui.health_watch_s)),
            *(getattr(ui, name).textChanged for name in COMMANDS),
            *(ui.oss_plugins.textChanged, ui.cmake.textChanged),
            *(ui.files.itemChanged, ui.files.model().rowsRemoved),
        ):
            signal.connect(on_change)
            signal.connect(self._mark_tabs)
        ui.health_timeout_s.setSpecialValueText(f"Default ({HEALTH_TIMEOUT_S} s)")
        ui.health_watch_s.setSpecialValueText(f"Default ({HEALTH_WATCH_S} s)")
        ui.service.textEdited.connect(self._fill_from_service)
        ui.service.textEdited.connect(on_change)
        for field in (ui.stop_command, ui.start_command):
            field.textEdited.connect(self._show_service)
        ui.remove_file_button.clicked.connect(lambda: ui.files.removeRow(ui.files.currentRow()))

    def fill(self, setup: Setup, boards: Sequence[Board]) -> None:
        """Shows the set-up. Where it sets nothing and the boards agree, a field says what they have now."""
        ui, power_modes = self._ui, (mode for board in boards for mode in board.status.power_modes)
        swap_sizes = {each.hardware.swap_mb for each in boards}
        no_swap = _not_set({size and f"{megabytes_text(size)} of swap" for size in swap_sizes}, setup.swap_mb)
        ui.swap.setSpecialValueText(no_swap)
        no_mode = _not_set({each.hardware.power_mode for each in boards}, setup.power_mode)
        ui.power_mode.clear()
        for mode in dict.fromkeys([None, *power_modes, setup.power_mode]):
            ui.power_mode.addItem(mode or no_mode, mode)
        ui.power_mode.setCurrentIndex(ui.power_mode.findData(setup.power_mode) if setup.power_mode else 0)
        ui.jetson_clocks.setCurrentIndex(_CHOICES.index(setup.jetson_clocks))
        ui.stop_desktop.setCurrentIndex(_CHOICES.index(setup.stop_desktop))
        ui.swap.setValue(setup.swap_mb or 0)
        for name in COMMANDS:
            self._show_command(name, getattr(setup, name) or "")
        self._show_service()
        for name in HEALTH_TIMES:
            box, seconds = getattr(ui, name), getattr(setup, name)
            box.setValue(box.minimum() if seconds is None else seconds)
        for name in _ARCHIVES:
            getattr(ui, name).setText(_stored_text(setup, name))
        ui.files.setRowCount(0)
        for path, file in setup.files.items():
            self._add_row(file.name, path, None)

    def add_file(self, source: Path, path: str | None = None) -> None:
        self._add_row(source.name, path or f"~/{source.name}", source)

    def read(self, name: str, stored: Setup) -> SetupEdit:
        """Returns only the differences from `stored`, so that changes made elsewhere are kept."""
        if unit := self._ui.service.text().strip():
            # This raises if it is not the name of a unit.
            service_commands(unit)
        given, archives = self._changed_values(stored), {}
        for field in _ARCHIVES:
            text = getattr(self._ui, field).text().strip()
            if text == _stored_text(stored, field):
                continue
            if text:
                archives[field] = Path(os.path.expanduser(text))
            else:
                given[field] = None
        return SetupEdit([name], given, self._changed_files(stored), archives)

    def _show_command(self, name: str, command: str) -> None:
        field = getattr(self._ui, name)
        field.setText(command)
        field.setCursorPosition(0)

    def _show_service(self) -> None:
        """Names the unit that the stop and start commands are for, if there is one."""
        ui = self._ui
        unit = service_of(Setup(stop_command=ui.stop_command.text(), start_command=ui.start_command.text()))
        self._of_service = service_commands(unit) if unit else {}
        ui.service.setText(unit or "")

    def _fill_from_service(self, unit: str) -> None:
        """Replaces the commands with the unit's. A health or log command that the user wrote stays."""
        commands: dict[str, str] = {}
        with suppress(InputError):
            commands = service_commands(unit.strip())
        for name in COMMANDS:
            is_own = getattr(self._ui, name).text() not in ("", self._of_service.get(name))
            if not is_own or (commands and name in ("stop_command", "start_command")):
                self._show_command(name, commands.get(name, ""))
        self._of_service = commands

    def _mark_tabs(self) -> None:
        """Adds the number of its settings to the title of each tab, so that none of them is overlooked."""
        ui = self._ui
        boxes = (ui.power_mode, ui.jetson_clocks, ui.stop_desktop)
        counts = (
            sum(box.currentIndex() > 0 for box in boxes) + bool(ui.swap.value()),
            sum(bool(getattr(ui, name).text()) for name in COMMANDS),
            ui.files.rowCount(),
            sum(bool(getattr(ui, name).text()) for name in _ARCHIVES),
        )
        for place, (title, count) in enumerate(zip(self._titles, counts, strict=True)):
            ui.tabs.setTabText(place, f"{title} ({count})" if count else title)

    def _changed_values(self, stored: Setup) -> dict[str, Any]:
        ui = self._ui
        given = {
            "power_mode": ui.power_mode.currentData(),
            "jetson_clocks": _CHOICES[ui.jetson_clocks.currentIndex()],
            "stop_desktop": _CHOICES[ui.stop_desktop.currentIndex()],
            "swap_mb": ui.swap.value() or None,
            **{name: getattr(ui, name).text().strip() or None for name in COMMANDS},
        }
        for name in HEALTH_TIMES:
            box = getattr(ui, name)
            given[name] = None if box.value() == box.minimum() else box.value()
        # A stored 0 means "no swap file, even if a tag has one". The field shows it as not set.
        shown = asdict(stored) | {"swap_mb": stored.swap_mb or None}
        # A text field may shorten or alter a command. That must not count as typing, which would approve it.
        for field in COMMANDS:
            (untouched := QLineEdit()).setText(getattr(stored, field) or "")
            shown[field] = untouched.text().strip() or None
        return {field: value for field, value in given.items() if value != shown[field]}

    def _changed_files(self, stored: Setup) -> dict[str, Path | None]:
        ui = self._ui
        rows = [
            (ui.files.item(row, _PATH).text().strip(), ui.files.item(row, _FILE).data(_SOURCE))
            for row in range(ui.files.rowCount())
        ]
        added = [(path, Path(source)) for path, source in rows if source]
        if len(dict(added)) < len(added):
            raise InputError("Two files have the same path on the board. Change one of the paths.")
        removed: dict[str, Path | None] = dict.fromkeys(stored.files.keys() - dict(rows))
        return removed | dict(added)

    def _add_row(self, name: str, path: str, source: Path | None) -> None:
        table, file_item, path_item = self._ui.files, QTableWidgetItem(name), QTableWidgetItem(path)
        file_item.setData(_SOURCE, source and str(source))
        # The path of a stored file is read-only, because the file has no source on this computer.
        for item in [file_item] if source else [file_item, path_item]:
            item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
        row = table.rowCount()
        table.insertRow(row)
        table.setItem(row, _FILE, file_item)
        table.setItem(row, _PATH, path_item)


def _not_set(present: Collection[object], stored: object) -> str:
    now = next(iter(present)) if len(present) == 1 and not stored else None
    return f"Not set (now {now})" if now else "Not set"


def _stored_text(setup: Setup, field: str) -> str:
    archive = getattr(setup, field)
    return archive.text if archive else ""
