"""The first rows of the model dialog, which choose a file and its networks, and read them."""

import os
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QFormLayout

from jetfleet.fleet.models.applications import all_sources, remembered_gie
from jetfleet.fleet.models.model_source import ModelSource
from jetfleet.fleet.models.sources import NoModelFileError, SourceFile, open_file
from jetfleet.gui.core.bridge import Bridge
from jetfleet.messages.boards_and_builds import network_text
from jetfleet.messages.window_words import for_window
from jetfleet.models.version import ModelVersion
from jetfleet.text import listed


class SourcePicker:
    def __init__(
        self,
        bridge: Bridge,
        ui: Any,
        on_reading: Callable[[], None],
        on_read: Callable[[list[ModelSource]], None],
        on_error: Callable[[Exception], None],
        stored: ModelVersion | None = None,
    ) -> None:
        """With `stored`, an empty path stands for the file of that version."""
        self._bridge, self._ui, self._stored = bridge, ui, stored
        self._on_reading, self._on_read, self._on_error = on_reading, on_read, on_error
        self._downloads = ExitStack()
        # The texts of the fields when they were last read.
        self._path: str | None = None
        self._model_path = ""
        self._file: SourceFile | None = None
        self._earlier: ModelVersion | None = None
        # Counts the readings, so that the result of an outdated one is dropped.
        self._reading = 0
        ui.file.editingFinished.connect(self.open)
        ui.gie.activated.connect(self._on_network_chosen)
        ui.model_file.editingFinished.connect(self._on_model_file_edited)

    def close(self) -> None:
        """Deletes the files that were downloaded from a board."""
        self._downloads.close()

    def open(self) -> None:
        """Reads the file whose path is in the form, unless it has been read already."""
        path, ui = self._ui.file.text(), self._ui
        if path == self._path:
            return
        self._path, self._file, self._model_path = path, None, ""
        ui.model_file.clear()
        self._show_row(ui.gie, False)
        self._show_row(ui.model_file_row, False)
        if self._stored and not path.strip():
            self._reading += 1
            self._on_reading()
            self._show([ModelSource.stored(self._stored)])
        elif path.endswith(":"):
            self._reading += 1
            self._on_reading()
            ui.summary.setText(
                "After the board’s name, type the path of a DeepStream config on that board, and press Enter."
            )
        else:
            self._run(
                partial(self._downloads.enter_context, open_file(self._bridge.lab, path)), self._on_opened
            )

    def use_stored(self, stored: ModelVersion) -> None:
        """Makes an empty path stand for the file of this version instead."""
        self._stored = stored
        if not self._ui.file.text().strip():
            self._path = None
            self.open()

    def use_model_file(self, path: Path) -> None:
        self._ui.model_file.setText(str(path))
        self._on_model_file_edited()

    def follow(self, earlier: ModelVersion | None) -> None:
        """Chooses the network that `earlier` came from, unless the user has chosen a single network."""
        self._earlier = earlier
        if self._choose_remembered():
            self._on_network_chosen()

    def _choose_remembered(self) -> bool:
        group = self._file and remembered_gie(self._file, self._earlier)
        index = self._ui.gie.findData(group) if group and not self._ui.gie.currentData() else -1
        if index >= 0:
            self._ui.gie.setCurrentIndex(index)
        return index >= 0

    def _on_opened(self, file: SourceFile) -> None:
        self._file, choices = file, self._ui.gie
        choices.clear()
        if len(file.gies) > 1:
            choices.addItem(f"All {len(file.gies)} networks, each as a model")
            for group in file.gies:
                choices.addItem(f"Only {group}", group)
        self._show_row(choices, len(file.gies) > 1)
        self._choose_remembered()
        self._read()

    def _on_network_chosen(self) -> None:
        self._model_path = ""
        self._ui.model_file.clear()
        self._read()

    def _on_model_file_edited(self) -> None:
        if (text := self._ui.model_file.text().strip()) != self._model_path:
            self._model_path = text
            self._read()

    def _read(self) -> None:
        if file := self._file:
            group = self._ui.gie.currentData()
            model = Path(os.path.expanduser(self._model_path)) if self._model_path else None

            def read() -> list[ModelSource]:
                sources = [file.source(group, model)] if group else all_sources(file, model)
                return [each.hashed() for each in sources]

            self._run(read, self._show)

    def _show(self, sources: list[ModelSource]) -> None:
        first = sources[0]
        lines = [(f"{first.path.name}: " if first.config else "") + network_text(first.network)]
        if others := [f"{each.path.name} ({each.gie})" for each in sources[1:]]:
            lines.append(
                f"The fields below are for {first.gie}. jetfleet also adds {listed(others)}, with the "
                "config’s settings."
            )
        self._ui.summary.setText("\n".join([*lines, *map(for_window, first.notes)]))
        self._show_row(self._ui.model_file_row, bool(self._model_path))
        self._on_read(sources)

    def _run(self, work: Callable[[], Any], then: Callable[[Any], None]) -> None:
        self._reading = reading = self._reading + 1

        def if_current(handler: Callable[[Any], None], outcome: object) -> None:
            if reading == self._reading:
                handler(outcome)

        self._on_reading()
        self._ui.summary.setText("Reading the file…")
        self._bridge.run(work, partial(if_current, then), partial(if_current, self._on_unreadable))

    def _on_unreadable(self, error: Exception) -> None:
        if isinstance(error, NoModelFileError):
            self._show_row(self._ui.model_file_row, True)
        elif not (self._model_path or self._ui.gie.currentData()):
            # The user may repair the file, and then press Enter to read it again.
            self._path = None
        self._ui.summary.clear()
        self._on_error(error)

    def _show_row(self, widget: Any, is_shown: bool) -> None:
        self._ui.findChild(QFormLayout).setRowVisible(widget, is_shown)
