"""A list of results, each marked as passed, failed or unknown. The texts wrap, and can be copied."""

from collections.abc import Iterable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QListWidget, QListWidgetItem

from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.icons import icon

_TONES = {True: Tone.GOOD, False: Tone.BAD, None: Tone.NEUTRAL}


class StatusList:
    def __init__(self, view: QListWidget) -> None:
        self._view = view
        view.setWordWrap(True)
        view.setSpacing(3)
        view.setIconSize(QSize(16, 16))
        view.setTextElideMode(Qt.TextElideMode.ElideNone)
        view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        view.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        view.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        QShortcut(QKeySequence.StandardKey.Copy, view, self._copy, context=Qt.ShortcutContext.WidgetShortcut)

    @property
    def texts(self) -> list[str]:
        return [self._view.item(row).text() for row in range(self._view.count())]

    def fill(self, remarks: Iterable[tuple[bool | None, str]]) -> None:
        self.fill_with_tones((_TONES[ok], text) for ok, text in remarks)

    def fill_with_tones(self, remarks: Iterable[tuple[Tone, str]]) -> None:
        self._view.clear()
        for tone, text in remarks:
            self._view.addItem(QListWidgetItem(icon(tone), text))

    def copy_all(self) -> None:
        QApplication.clipboard().setText("\n".join(self.texts))

    def _copy(self) -> None:
        QApplication.clipboard().setText("\n".join(item.text() for item in self._view.selectedItems()))
