"""The menu bar, which also defines the window's keyboard shortcuts."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QActionGroup, QKeySequence
from PySide6.QtWidgets import QLineEdit, QMainWindow, QMenu

from jetfleet.gui.boards import lab_actions
from jetfleet.gui.boards.actions import BoardActions
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.core.settings import Settings
from jetfleet.gui.shell.commands import Commands
from jetfleet.gui.shell.lab_menu import choose_lab_file, export_lab_file, open_team
from jetfleet.gui.shell.messages import Messages
from jetfleet.gui.shell.pages import PAGES, Pages
from jetfleet.gui.theme.style import THEMES, apply_theme
from jetfleet.text import counted

# Each entry has a text, a shortcut and an action. None is a separator.
_Entries = list[tuple[str, str, Callable[[], object]] | None]


def add_menus(
    window: QMainWindow, bridge: Bridge, pages: Pages, commands: Commands, messages: Messages
) -> None:
    bar, export_boards = window.menuBar(), partial(lab_actions.export_boards, bridge, window)
    lab: _Entries = [
        ("Add &board…", "Ctrl+N", bridge.add_board_wanted.emit),
        ("Add &model…", "Ctrl+O", bridge.add_model_wanted.emit),
        ("&Assign a model…", "Ctrl+M", commands.offer_assignment),
        None,
        ("&Find boards…", "", bridge.find_boards_wanted.emit),
        ("&Import boards…", "Ctrl+I", bridge.import_boards_wanted.emit),
        ("Import ~/.ss&h/config…", "", partial(lab_actions.import_ssh_config, bridge, window)),
        ("&Export boards as CSV…", "", partial(export_boards, "boards.csv")),
        ("E&xport boards for Ansible…", "", partial(export_boards, "inventory.yml")),
        None,
        ("A&pply a lab file…", "", partial(choose_lab_file, bridge, window)),
        ("Export the &lab…", "", partial(export_lab_file, bridge, window)),
        ("Team…", "", partial(open_team, bridge, window)),
        None,
        ("&Rebuild all…", "Ctrl+R", lambda: commands.offer_rebuild(bridge.snapshot.boards)),
        ("B&uild…", "Ctrl+B", partial(commands.offer_build, [])),
        ("&Scan boards", "F5", partial(lab_actions.scan_boards, bridge)),
        None,
        ("D&octor…", "Ctrl+D", lambda: commands.board_actions.examine(bridge.snapshot.boards)),
        ("&Check a file…", "Ctrl+K", commands.board_actions.check_file),
        ("&Diagnose a log…", "Ctrl+L", commands.choose_log),
        ("Open a &tegrastats capture…", "Ctrl+T", commands.choose_capture),
        None,
        ("&Quit", "Ctrl+Q", window.close),
    ]
    go: _Entries = [
        *((page.menu_text, f"Ctrl+{page.digit}", partial(pages.open_with_keys, page.name)) for page in PAGES),
        ("Me&ssages", "", messages.open_list),
        None,
        ("&Find", "Ctrl+F", partial(_focus_search, window)),
        ("&Next error", "F8", lambda: pages.get("Builds").next_problem()),
        ("&Previous error", "Shift+F8", lambda: pages.get("Builds").previous_problem()),
    ]
    help_entries: _Entries = [
        ("&Manual", "F1", commands.open_manual),
        ("A &first hour", "", partial(commands.open_manual, "first-hour.md")),
        ("&Keys", "", partial(commands.open_manual, "window.md#keys")),
        None,
        ("&About jetfleet", "", commands.open_about),
    ]
    _fill(bar.addMenu("&Lab"), lab)
    _fill_board_menu(bar.addMenu("&Board"), pages, commands.board_actions)
    _fill(bar.addMenu("&Go"), go)
    _fill_view_menu(bar.addMenu("&View"), bridge.settings)
    _fill(bar.addMenu("&Help"), help_entries)


def _fill(menu: QMenu, entries: _Entries) -> None:
    for entry in entries:
        if entry:
            _add_action(menu, *entry)
        else:
            menu.addSeparator()


def _add_action(menu: QMenu, text: str, keys: str, act: Callable[[], object]) -> None:
    # Qt would pass "checked" to an action that has an optional argument.
    menu.addAction(text, QKeySequence(keys), lambda: act())


def _fill_board_menu(menu: QMenu, pages: Pages, actions: BoardActions) -> None:
    """Fills the menu for the boards that are selected on the current page. Its first line names them."""

    def name_selection() -> None:
        boards = pages.selected_boards()
        subject = boards[0].name.replace("&", "&&") if len(boards) == 1 else counted(len(boards), "board")
        heading.setText(f"For {subject}" if boards else "Select a board first")
        actions.enable()

    heading = menu.addAction("")
    heading.setEnabled(False)
    menu.addSeparator()
    menu.addActions(actions.all)
    menu.aboutToShow.connect(name_selection)


def _fill_view_menu(menu: QMenu, settings: Settings) -> None:
    def choose(name: str) -> None:
        settings.setValue("theme", name)
        apply_theme(name)

    themes = QActionGroup(menu)
    for name in THEMES:
        action = themes.addAction(menu.addAction(name, partial(choose, name)))
        action.setCheckable(True)
        action.setChecked(name == settings.value("theme", next(iter(THEMES))))
    menu.addSeparator()
    notifies = menu.addAction("Desktop &notifications")
    notifies.setCheckable(True)
    notifies.setChecked(bool(settings.number("notifies", 1)))
    notifies.toggled.connect(lambda is_on: settings.setValue("notifies", int(is_on)))


def _focus_search(window: QMainWindow) -> None:
    """Focuses the page's search field. If there are two, it starts with the log's and then alternates."""
    fields = [
        each
        for each in window.findChildren(QLineEdit, "search")
        if each.isVisible() and each.window() is window
    ]
    if unfocused := [each for each in fields if not each.hasFocus()]:
        unfocused[-1].setFocus()
        unfocused[-1].selectAll()
