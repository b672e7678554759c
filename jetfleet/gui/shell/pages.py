"""The window's pages. Each is imported and created when it is first needed, for a faster start."""

from dataclasses import dataclass
from importlib import import_module
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget

from jetfleet.boards.board import Board
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.widgets.page import Page


@dataclass(frozen=True)
class PageEntry:
    # The name, with an ampersand before the letter that opens the page from the Go menu.
    menu_text: str
    icon: str
    # The digit of its shortcut. `window.ini` stores the digit minus one.
    digit: int
    module: str
    # The part of the manual that Help opens.
    manual: str

    @property
    def name(self) -> str:
        return self.menu_text.replace("&", "")


# In the order of the sidebar.
PAGES = (
    PageEntry("O&verview", "squares-four", 0, "overview.page", "window.md"),
    PageEntry("&Boards", "cpu", 1, "boards.page", "boards.md"),
    PageEntry("&Models", "cube", 2, "models.page", "models.md"),
    PageEntry("&Engines", "grid-four", 3, "engines.page", "sync.md#the-engines-grid"),
    PageEntry("B&uilds", "wrench", 4, "builds.page", "window.md#the-builds-page"),
    PageEntry("&Results", "chart-bar", 5, "results.page", "checks.md#results"),
    PageEntry("M&onitor", "activity", 6, "monitor.page", "monitor.md"),
)
_BY_NAME = {entry.name: entry for entry in PAGES}


class Pages(QStackedWidget):
    page_changed = Signal(str)

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self._created: dict[str, Page] = {}
        self.current_name = ""

    def get(self, name: str) -> Any:
        """Returns the page with this name. Its class is named after it, as `BoardsPage` is."""
        if name not in self._created:
            module = import_module(f"jetfleet.gui.{_BY_NAME[name].module}")
            self._created[name] = getattr(module, f"{name}Page")(self._bridge)
            self.addWidget(self._created[name])
            if self._bridge.snapshot.lab_id:
                self._bridge.lab_changed.emit(self._bridge.snapshot)
        return self._created[name]

    def open(self, name: str) -> Any:
        """Shows the page with this name, and returns it."""
        self.setCurrentWidget(page := self.get(name))
        if name != self.current_name:
            self.current_name = name
            self._bridge.settings.setValue("page", _BY_NAME[name].digit - 1)
            self.page_changed.emit(name)
        return page

    def open_with_keys(self, name: str) -> None:
        """Also moves the keyboard's focus to the page, so that the arrow keys work there."""
        self.open(name).setFocus()

    @property
    def manual(self) -> str:
        return _BY_NAME[self.current_name].manual

    def selected_boards(self) -> list[Board]:
        """Returns the boards that are selected on the current page, or the lab's only board."""
        page, boards = self._created.get(self.current_name), self._bridge.snapshot.boards
        ids = page.selected_board_ids() if page else ()
        return [board for board in boards if board.id in ids or len(boards) == 1]

    def open_last_page(self) -> None:
        digit = self._bridge.settings.number("page", -1) + 1
        self.open(next((entry for entry in PAGES if entry.digit == digit), PAGES[0]).name)
