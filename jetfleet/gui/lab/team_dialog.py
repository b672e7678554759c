"""Shares this lab with a team, joins a team's lab, or leaves the team. Afterwards jetfleet must restart."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.widgets.forms import FormDialog
from jetfleet.gui.widgets.prompts import choose_folder


class TeamDialog(FormDialog):
    def __init__(self, bridge: Bridge, parent: QWidget) -> None:
        super().__init__(bridge, parent, "team_dialog", "Team")
        self._parent = parent
        ui, store = self.ui, bridge.lab.store
        if team := store.membership:
            text = "This lab belongs to a team. If you leave the team, you get this computer's own lab back."
            if team.has_password:
                text += " Leaving also deletes the database's password from the keyring."
            ui.text.setText(text)
            ui.url.setText(team.url)
            ui.folder.setText(team.folder)
            ui.ok_button.setText("Save")
        else:
            ui.text.setText(
                "A team shares its boards, models, history and engines through a PostgreSQL database and a "
                "folder. One person shares a lab, and the others join it. If you join, your own lab is "
                "hidden until you leave the team."
            )
        ui.share_button.setVisible(team is None)
        ui.leave_button.setVisible(team is not None)
        ui.folder_button.clicked.connect(
            lambda: choose_folder(self, "Choose the shared folder", lambda path: ui.folder.setText(str(path)))
        )
        ui.share_button.clicked.connect(lambda: self._connect(bridge.api.share))
        ui.ok_button.clicked.connect(lambda: self._connect(partial(bridge.api.join_team, confirm=True)))
        ui.leave_button.clicked.connect(
            lambda: self.work(partial(bridge.api.leave_team, confirm=True), lambda _: self._finish(None))
        )

    def _connect(self, act: Callable[..., list[str] | None]) -> None:
        ui = self.ui
        if folder := ui.folder.text().strip():
            work = partial(act, ui.url.text(), folder, password=ui.password.text() or None)
            self.work(work, self._finish, "Connecting to the team's database…")
        else:
            self.show_message("Choose the team's shared folder.", Tone.BAD)

    def _finish(self, notes: list[str] | None) -> None:
        ui = self.ui
        for widget in (ui.share_button, ui.leave_button, ui.ok_button):
            widget.hide()
        for widget in (ui.url, ui.password, ui.folder, ui.folder_button):
            widget.setEnabled(False)
        ui.text.hide()
        self.show_message(
            "\n".join(["Done. Start jetfleet again to open the lab.", *(notes or ())]), Tone.GOOD
        )
        ui.cancel_button.setText("Quit")
        ui.cancel_button.clicked.connect(self._parent.close)
