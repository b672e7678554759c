"""The demo's panel in the sidebar, which says that the lab is simulated and suggests what to try."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import ClassVar, Protocol

from PySide6.QtWidgets import QFrame, QMenu

from jetfleet.builders.build_record import Build
from jetfleet.fleet.lab import Lab
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.core.shown_paths import hide_board_roots
from jetfleet.gui.core.sync_runner import start_sync
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.fonts import TextStyle
from jetfleet.gui.theme.spacing import NEAR, TIGHT
from jetfleet.gui.theme.style import Role, set_role
from jetfleet.gui.widgets.controls import button, column, label
from jetfleet.gui.widgets.prompts import confirm
from jetfleet.planning.plan import SyncOptions
from jetfleet.text import listed, natural_order

_SLEEP_S = 5


class DemoControls(Protocol):
    """The part of a demo session that the window uses."""

    label: ClassVar[str]

    @property
    def board_names(self) -> list[str]: ...
    @property
    def boards_folder(self) -> Path: ...
    @property
    def boards_with_application(self) -> list[str]: ...
    def add_history(self, lab: Lab, report: Callable[[str, float], None]) -> None: ...
    def cut_links(self, seconds: float) -> None: ...
    def reflash(self, name: str, other_jetpack: bool) -> None: ...
    def replay_misleading_failure(self, lab: Lab, name: str) -> list[Build]: ...
    def add_crashing_version(self, lab: Lab) -> str: ...


class DemoPanel(QFrame):
    def __init__(self, bridge: Bridge, demo: DemoControls) -> None:
        super().__init__()
        self._bridge, self._demo = bridge, demo
        hide_board_roots(demo.boards_folder)
        set_role(self, Role.CARD)
        self.setToolTip(f"{demo.label} Everything is deleted when you close the window.")
        self.reflash_button = button("Reflash a board", self._open_reflash_menu, Role.LINK)
        self.reflash_button.setToolTip("Gives a simulated board a new host key and an empty home folder")
        self.reflash_menu = QMenu(self)
        for name in sorted(demo.board_names, key=natural_order):
            choices = self.reflash_menu.addMenu(name)
            for text, is_other in (("With the same JetPack", False), ("With another JetPack", True)):
                choices.addAction(text, partial(self._reflash, name, is_other))
        self.replay_button = button("Diagnose a failure", self._replay_failure, Role.LINK)
        self.replay_button.setToolTip(
            "Runs a build whose log reports a memory error, although the board has enough memory"
        )
        self.crash_button = button("Try a bad version", self._offer_crash, Role.LINK)
        self.crash_button.setToolTip(
            "Adds a version that crashes the application. The board undoes it by itself."
        )
        self.sleep_button = button(
            f"Disconnect for {_SLEEP_S} s", partial(demo.cut_links, _SLEEP_S), Role.LINK
        )
        self.sleep_button.setToolTip(
            "Simulates a laptop that sleeps. Builds continue, and their logs are downloaded afterwards."
        )
        layout = column(
            label("Simulated lab", TextStyle.STRONG),
            label("No board here is real. Things to try:", TextStyle.SMALL, Tone.NEUTRAL, True),
            self.reflash_button,
            self.replay_button,
            self.crash_button,
            self.sleep_button,
            spacing=TIGHT,
        )
        layout.setContentsMargins(NEAR + 2, NEAR, NEAR, NEAR)
        self.setLayout(layout)

    def _open_reflash_menu(self) -> None:
        self.reflash_menu.popup(self.reflash_button.mapToGlobal(self.reflash_button.rect().bottomLeft()))

    def _reflash(self, name: str, other_jetpack: bool) -> None:
        self._bridge.run(partial(self._demo.reflash, name, other_jetpack))
        self._bridge.page_wanted.emit("Overview")

    def _replay_failure(self) -> None:
        # The fix needs JetPack 4. The Nano has that too, but it is busy for longest and has a twin.
        names = self._demo.board_names
        name = "agx-1" if "agx-1" in names else names[0]
        consequence = (
            f"{name} gets a plugin library for another GPU, and builds a model that needs it. The log "
            "will blame the memory, and jetfleet has to find the real cause.\n\n"
            f"The other engines on {name} then need a rebuild. A reflash puts its library back."
        )
        replay = partial(self._demo.replay_misleading_failure, self._bridge.lab, name)
        start = partial(self._bridge.run, replay, self._show_first)
        confirm(self, f"Break the plugin library of {name}?", consequence, "Break it and build", start)

    def _offer_crash(self) -> None:
        consequence = (
            f"A camera application runs on {listed(self._demo.boards_with_application)}. The classifier "
            "gets a "
            "new version that passes its tests, but makes that application run out of memory.\n\n"
            "One board tries it, after the builds that it has already. That board then goes back to the "
            "earlier "
            "version, and no other board gets the new one."
        )
        confirm(
            self,
            "Add a version that crashes the application?",
            consequence,
            "Add it and rebuild",
            self._crash,
        )

    def _crash(self) -> None:
        self._bridge.status.emit("Adding a bad version, as soon as the boards have one that works…")
        self._bridge.run(partial(self._demo.add_crashing_version, self._bridge.lab), self._rebuild)

    def _rebuild(self, model: str) -> None:
        names = self._demo.boards_with_application
        boards = [board for board in self._bridge.snapshot.boards if board.name in names]
        start_sync(self._bridge, boards, SyncOptions(model_names=[model]))

    def _show_first(self, builds: list[Build]) -> None:
        self._bridge.build_wanted.emit(builds[0].id)
