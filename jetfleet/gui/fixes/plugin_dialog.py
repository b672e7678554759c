"""Guides the user to the sources of the plugin library: a download, or their own folder or archive."""

from collections.abc import Callable
from functools import partial
from urllib.parse import urlsplit

from PySide6.QtWidgets import QFormLayout, QLineEdit, QRadioButton, QWidget

from jetfleet.api.setups import local_paths
from jetfleet.errors import InputError, describe
from jetfleet.fleet.fixes.apply import Retry
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.fixes.dialog import FixDialog
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.spacing import GAP, NEAR
from jetfleet.gui.widgets.controls import button, card, label, row
from jetfleet.gui.widgets.prompts import choose_folder
from jetfleet.gui.widgets.record_table import plain_tooltip
from jetfleet.messages.plain_text import plain_sentences, without_backticks
from jetfleet.planning.board_fixes import Fix
from jetfleet.planning.plugin_downloads import PluginDownloads, plugin_downloads
from jetfleet.planning.plugin_library import release_of


class PluginDialog(FixDialog):
    def __init__(self, bridge: Bridge, parent: QWidget, fix: Fix) -> None:
        super().__init__(bridge, parent, fix, asks_at_once=False)
        self._downloads: PluginDownloads | None = None
        self.download = QRadioButton("&Download the sources to this computer")
        self.own_files = QRadioButton("&Use files that I have")
        try:
            self._downloads = plugin_downloads(fix.boards, bridge.snapshot.setups)
        except InputError as error:
            self.download.setEnabled(False)
            self.show_message(str(error))
        self._addresses, self._fields = card(self._address_list()), card(self._file_fields())
        for widget in (self.download, self._addresses, self.own_files, self._fields):
            self.ui.content.addWidget(widget)
        (self.download if self._downloads else self.own_files).setChecked(True)
        self.download.toggled.connect(self._show_choice)
        self.sources.textChanged.connect(self._show_choice)
        self.set_width(characters=88)
        self._show_choice()

    def on_failure(self, error: Exception) -> None:
        # The download in this dialog takes the place of the commands that these errors suggest.
        text = describe(error)
        self.show_message(
            " ".join(plain_sentences(text)) if "git clone" in text else without_backticks(text), Tone.BAD
        )

    def change(self) -> tuple[Callable[[], Retry], str]:
        apply = partial(self.bridge.api.apply_fix, self.fix)
        if self.download.isChecked():
            return partial(apply, downloads=self._downloads), "Downloading and checking the sources…"
        files = local_paths({"oss_plugins": self.sources.text().strip(), "cmake": self.cmake.text().strip()})
        return partial(apply, files), "Checking the sources…"

    def _address_list(self) -> QFormLayout:
        form = QFormLayout(horizontalSpacing=GAP, verticalSpacing=NEAR)
        for each in self._downloads.all if self._downloads else ():
            parts = urlsplit(each.url)
            repository = label(parts.netloc + "/".join(parts.path.split("/")[:3]), ink=Tone.NEUTRAL)
            repository.setToolTip(plain_tooltip(each.url))
            form.addRow(label(each.title), repository)
        return form

    def _file_fields(self) -> QFormLayout:
        release = release_of(self.fix.boards[0])
        self.sources = QLineEdit(placeholderText=f"NVIDIA’s TensorRT {release}, with its submodules")
        self.cmake = QLineEdit(placeholderText="A binary release, if the board’s is older than 3.13")
        self.sources.setAccessibleName("Sources")
        self.cmake.setAccessibleName("CMake")
        title = "Choose TensorRT’s sources"
        folder = partial(choose_folder, self, title, lambda path: self.sources.setText(str(path)))
        archive = button("Archive…", partial(self.browse, self.sources, title))
        browse = button("Browse…", partial(self.browse, self.cmake, "Choose a CMake archive"))
        form = QFormLayout(horizontalSpacing=GAP, verticalSpacing=NEAR)
        form.addRow(label("Sources"), row(self.sources, button("Folder…", folder), archive))
        form.addRow(label("CMake"), row(self.cmake, browse))
        return form

    def _show_choice(self) -> None:
        downloads = self.download.isChecked()
        self._addresses.setVisible(downloads)
        self._fields.setVisible(not downloads)
        verb = "Download, rebuild" if downloads else "Rebuild"
        plain = "Download and rebuild" if downloads else verb
        self.ui.ok_button.setText(f"{verb} and retry" if self.fix.builds else plain)
        self.ui.ok_button.setEnabled(downloads or bool(self.sources.text().strip()))
        self.fit_height()
