"""The main window, which puts the sidebar, the pages, the menus and the toasts together."""

from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QMimeData, QSize, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QWidget

from jetfleet.fleet.events import Alert, Snapshot
from jetfleet.fleet.lab import Lab
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.shell.commands import Commands
from jetfleet.gui.shell.demo_panel import DemoControls, DemoPanel
from jetfleet.gui.shell.menus import add_menus
from jetfleet.gui.shell.messages import Messages
from jetfleet.gui.shell.notifications import Notifier
from jetfleet.gui.shell.pages import Pages
from jetfleet.gui.shell.sidebar import Sidebar
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.style import apply_theme
from jetfleet.gui.widgets.controls import press_focused_button, row
from jetfleet.gui.widgets.forms import USUAL_FRAME, abridged
from jetfleet.gui.widgets.prompts import confirm
from jetfleet.messages.plan import unfinished_texts
from jetfleet.text import counted

if TYPE_CHECKING:
    from jetfleet.gui.boards.page import BoardsPage
    from jetfleet.gui.builds.page import BuildsPage
    from jetfleet.gui.engines.page import EnginesPage
    from jetfleet.gui.models.page import ModelsPage
    from jetfleet.gui.monitor.page import MonitorPage
    from jetfleet.gui.overview.page import OverviewPage
    from jetfleet.gui.results.page import ResultsPage

_MIN_SIZE, _FIRST_SIZE = QSize(1000, 520), QSize(1366, 840)
_MAX_LINES_ON_CLOSING = 12


class MainWindow(QMainWindow):
    """The application's main window. If `demo` is given, it also shows the demo's controls."""

    def __init__(self, lab: Lab, demo: DemoControls | None = None) -> None:
        super().__init__()
        self._may_close = demo is not None
        self.bridge = bridge = Bridge(lab, self)
        bridge.run(bridge.watcher.run)
        self._apply_theme()
        QApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self.pages = Pages(bridge)
        # The badge counts these on every page, so the Overview exists from the start.
        self.needs = self.overview.needs
        self.demo_panel = DemoPanel(bridge, demo) if demo else None
        self.sidebar = Sidebar(self.demo_panel)
        centre = QWidget()
        centre.setLayout(row(self.sidebar, self.pages, spacing=0))
        # Without a fixed minimum, a long name could make the window exceed the screen.
        centre.setMinimumSize(_MIN_SIZE.expandedTo(self.sidebar.sizeHint()))
        self.setCentralWidget(centre)
        self.messages = Messages(bridge, centre)
        self.commands = Commands(bridge, self, self.pages)
        add_menus(self, bridge, self.pages, self.commands, self.messages)
        self._notifier = Notifier(self)
        self._unseen_alerts = 0
        self._connect_sidebar()
        self.pages.open_last_page()
        # Otherwise the first button would start with a focus ring.
        self.pages.setFocus()
        self.setWindowTitle("jetfleet (simulated lab)" if demo else "jetfleet")
        self.setAcceptDrops(True)
        self.resize(_FIRST_SIZE.boundedTo(self.screen().availableSize() - QSize(0, USUAL_FRAME)))
        self.restoreGeometry(bridge.settings.state("geometry"))
        # The first snapshot has usually arrived by this time, so the window does not paint an empty page.
        QTimer.singleShot(0, bridge, bridge.drain)

    @property
    def overview(self) -> "OverviewPage":
        return cast("OverviewPage", self.pages.get("Overview"))

    @property
    def boards(self) -> "BoardsPage":
        return cast("BoardsPage", self.pages.get("Boards"))

    @property
    def models(self) -> "ModelsPage":
        return cast("ModelsPage", self.pages.get("Models"))

    @property
    def engines(self) -> "EnginesPage":
        return cast("EnginesPage", self.pages.get("Engines"))

    @property
    def builds(self) -> "BuildsPage":
        return cast("BuildsPage", self.pages.get("Builds"))

    @property
    def results(self) -> "ResultsPage":
        return cast("ResultsPage", self.pages.get("Results"))

    @property
    def monitor(self) -> "MonitorPage":
        return cast("MonitorPage", self.pages.get("Monitor"))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not press_focused_button(self, event):
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_files(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        self.commands.open_files(_dropped_files(event.mimeData()))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.bridge.settings.setValue("geometry", self.saveGeometry())
        snapshot = self.bridge.snapshot
        waiting = [cell for cell in snapshot.plan.cells if self.bridge.is_waiting(cell)]
        lines = unfinished_texts(snapshot.builds, waiting)
        if lines and not self._may_close:
            until = "the next Rebuild" if waiting else "you start jetfleet again"
            note = f"Nothing is lost. Builds continue on the boards, and the other steps wait until {until}."
            listing = "\n".join(f"• {line}" for line in abridged(lines, _MAX_LINES_ON_CLOSING))
            event.ignore()
            confirm(
                self,
                "Close the window? This work still needs this computer:",
                f"{listing}\n\n{note}",
                "Close",
                self._close_anyway,
            )

    def _close_anyway(self) -> None:
        self._may_close = True
        self.close()

    def _apply_theme(self) -> None:
        apply_theme(str(self.bridge.settings.value("theme", "")))

    def _connect_sidebar(self) -> None:
        self.sidebar.page_chosen.connect(self.pages.open)
        self.sidebar.help_button.clicked.connect(lambda: self.commands.open_manual())
        self.sidebar.messages_button.clicked.connect(self.messages.open_list)
        self.pages.page_changed.connect(self.sidebar.mark_current)
        self.pages.page_changed.connect(self._count_alerts)
        self.messages.changed.connect(self._count_messages)
        self.needs.changed.connect(self._count_needs)
        self.bridge.lab_changed.connect(self._count_boards_and_builds)
        self.bridge.alert.connect(self._on_alert)

    def _on_alert(self, alert: Alert) -> None:
        if alert.is_trouble:
            self.messages.add_alert(alert, shows_toast=not self._is_in_view(alert))
            # What is left of a build's trouble is counted under "Needs you", until it has been solved.
            self._unseen_alerts += not self._is_about_build(alert)
            self._count_alerts()
        if self.bridge.settings.number("notifies", 1) and not (self.isActiveWindow() or self.demo_panel):
            self._notifier.add(alert)

    def _is_in_view(self, alert: Alert) -> bool:
        """Returns whether the page already shows what the alert says. A toast would only cover it."""
        # The Overview shows a build only while it runs.
        has_ended = alert.build_id and all(alert.build_id != each.id for each in self.bridge.active_builds)
        pages = ("Builds",) if has_ended else ("Overview", "Builds")
        return self._is_about_build(alert) and self.pages.current_name in pages

    def _is_about_build(self, alert: Alert) -> bool:
        return bool(alert.build_id) or alert.board_id in self.bridge.snapshot.queues

    def _count_alerts(self) -> None:
        if self.pages.current_name == "Monitor":
            self._unseen_alerts = 0
        count = self._unseen_alerts
        self.sidebar.pages["Monitor"].set_badge(count, Tone.WARNING, counted(count, "new alert"))

    def _count_messages(self) -> None:
        count = self.messages.unread_count
        self.sidebar.messages_button.set_badge(count, Tone.WARNING, counted(count, "unread message"))

    def _count_needs(self) -> None:
        tones = [message.tone for message in self.needs.messages.values()]
        worst = next((tone for tone in (Tone.BAD, Tone.WARNING) if tone in tones), Tone.BUSY)
        self.sidebar.pages["Overview"].set_badge(len(tones), worst, f"Needs you: {len(tones)}")

    def _count_boards_and_builds(self, snapshot: Snapshot) -> None:
        online = sum(board.state == "online" for board in snapshot.boards)
        total = counted(len(snapshot.boards), "board")
        self.sidebar.online.setText(f"{online} of {total} online" if snapshot.boards else "No boards yet")
        active = len(self.bridge.active_builds)
        self.sidebar.pages["Builds"].set_badge(active, Tone.BUSY, f"{counted(active, 'build')} in progress")


def _dropped_files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
