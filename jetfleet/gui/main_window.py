"""The frame around the pages: navigation, menus, notices and dropped files."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QSize
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QLabel, QMainWindow, QWidget

from jetfleet.builders.build import Handover
from jetfleet.fleet.events import Snapshot, Transfer
from jetfleet.fleet.lab import Lab
from jetfleet.fleet.watch import Watcher
from jetfleet.gui.boards_page import BoardsPage
from jetfleet.gui.bridge import Bridge
from jetfleet.gui.builds_page import BuildsPage
from jetfleet.gui.forms import confirm, fill_with_form
from jetfleet.gui.models_page import ModelsPage
from jetfleet.gui.theme import Tone, tint
from jetfleet.text import counted, size_text

_MOST_NOTICES = 3
_DEMO_SLEEP_S = 5


@dataclass(frozen=True)
class DemoControls:
    label: str
    cut_links: Callable[[float], None]
    board_names: list[str]
    reflash: Callable[[str, bool], None]


class MainWindow(QMainWindow):
    def __init__(self, lab: Lab, demo: DemoControls | None = None) -> None:
        super().__init__()
        self._demo = demo
        self._notices: list[str] = []
        self.bridge = Bridge(lab, self)
        centre = QWidget()
        self.setCentralWidget(centre)
        self.ui = fill_with_form(centre, "main_window")
        self.boards = BoardsPage(self.bridge)
        self.models = ModelsPage(self.bridge)
        self.builds = BuildsPage(self.bridge)
        self._add_pages()
        self._add_menus()
        self._set_up_banners()
        self._summary = QLabel()
        self.statusBar().addPermanentWidget(self._summary)
        self.bridge.lab_changed.connect(self._summarise)
        self.bridge.transfer.connect(self._show_transfer)
        self.bridge.status.connect(self._show_status)
        self.bridge.model_added.connect(partial(self._turn_to, self.models))
        self.bridge.build_started.connect(self._show_build)
        self.setWindowTitle("jetfleet (simulated lab)" if demo else "jetfleet")
        self.setAcceptDrops(True)
        self.resize(QSize(1320, 840).boundedTo(self.screen().availableSize()))
        self.bridge.run(Watcher(lab).run)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_files(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        paths = _dropped_files(event.mimeData())
        # A model dropped together with its external data is one model.
        for path in [path for path in paths if path.suffix.lower() == ".onnx"] or paths[:1]:
            self.models.add_model(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        active = [build for build in self.bridge.snapshot.builds if build.is_active]
        if active and not self._demo:
            consequence = (
                "Builds go on without this window. Their engines are installed when jetfleet next runs."
            )
            if any(build.handover != Handover.ACCEPTED for build in active):
                consequence += " A model that is still being sent has to wait until then."
            event.setAccepted(
                confirm(self, f"Close with {counted(len(active), 'build')} under way?", consequence, "Close")
            )

    def _add_pages(self) -> None:
        for row, page in enumerate((self.boards, self.models, self.builds)):
            self.ui.pages.addWidget(page)
            self.ui.navigation.item(row).setSizeHint(QSize(0, 34))
        self.ui.navigation.setStyleSheet("QListWidget { background: transparent; padding-right: 4px; }")
        self.ui.navigation.currentRowChanged.connect(self.ui.pages.setCurrentIndex)
        self.ui.navigation.setCurrentRow(0)

    def _add_menus(self) -> None:
        menus: dict[str, list[tuple[str, str, Callable[[], object]]]] = {
            "&Lab": [
                ("Add &board…", "Ctrl+N", self.boards.add_board),
                ("Add &model…", "Ctrl+O", self.models.choose_model),
                ("B&uild…", "Ctrl+B", self.builds.new_build),
                ("&Scan boards", "F5", self.boards.scan),
                ("&Quit", "Ctrl+Q", self.close),
            ],
            "&Go": [
                ("&Boards", "Ctrl+1", partial(self._turn_to, self.boards)),
                ("&Models", "Ctrl+2", partial(self._turn_to, self.models)),
                ("B&uilds", "Ctrl+3", partial(self._turn_to, self.builds)),
                ("&Next error", "F8", self.builds.view.log.next_problem),
                ("&Previous error", "Shift+F8", self.builds.view.log.previous_problem),
            ],
        }
        for title, entries in menus.items():
            menu = self.menuBar().addMenu(title)
            for text, keys, handler in entries:
                menu.addAction(text, QKeySequence(keys), handler)

    def _set_up_banners(self) -> None:
        tint(self.ui.notice, Tone.WARNING)
        self.bridge.notice.connect(self._show_notice)
        self.ui.dismiss_button.clicked.connect(self._dismiss_notices)
        if self._demo:
            tint(self.ui.demo_banner, Tone.WARNING)
            self.ui.demo_text.setText(f"{self._demo.label} Nothing is kept after closing.")
            self.ui.sleep_button.clicked.connect(partial(self._demo.cut_links, _DEMO_SLEEP_S))
            self.ui.demo_banner.show()

    def _show_notice(self, text: str) -> None:
        self._notices = [*(notice for notice in self._notices if notice != text), text][-_MOST_NOTICES:]
        self.ui.notice_text.setText("\n".join(self._notices))
        self.ui.notice.show()

    def _dismiss_notices(self) -> None:
        self._notices = []
        self.ui.notice.hide()

    def _show_status(self, text: str) -> None:
        self.statusBar().showMessage(text, 10_000)

    def _show_transfer(self, transfer: Transfer) -> None:
        amount = f"{size_text(transfer.sent)} of {size_text(transfer.total)}"
        self.statusBar().showMessage(f"Sending {transfer.model} to {transfer.board}: {amount}", 2000)

    def _turn_to(self, page: QWidget) -> None:
        self.ui.navigation.setCurrentRow(self.ui.pages.indexOf(page))

    def _show_build(self, build_id: str) -> None:
        self._turn_to(self.builds)
        self.builds.show_build(build_id)

    def _summarise(self, snapshot: Snapshot) -> None:
        online = sum(board.state == "online" for board in snapshot.boards)
        active = sum(build.is_active for build in snapshot.builds)
        self._summary.setVisible(bool(snapshot.boards))
        parts = [f"{online} of {counted(len(snapshot.boards), 'board')} online"]
        self._summary.setText(
            "  ·  ".join([*parts, f"{counted(active, 'build')} under way"] if active else parts)
        )


def _dropped_files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
