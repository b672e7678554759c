"""The row above a log: its counts of errors and warnings, Find, the filters, and Next error."""

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from jetfleet.diagnosis.logs.levels import Level
from jetfleet.gui.logs.model import LogFilter, LogModel
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.fonts import TextStyle
from jetfleet.gui.theme.icons import named_icon
from jetfleet.gui.theme.spacing import NEAR, PADDING
from jetfleet.gui.widgets.controls import Line, button, chip, filter_field, label, row
from jetfleet.text import counted

_LEVELS = {"All lines": (), "Errors and warnings": (Level.ERROR, Level.WARNING), "Errors": (Level.ERROR,)}


class LogHeader(QWidget):
    # The user has chosen other levels, or switched the folding.
    choice_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.errors, self.warnings = chip(tone=Tone.BAD), chip(tone=Tone.WARNING)
        self.lines = Line(style=TextStyle.SMALL, ink=Tone.NEUTRAL)
        self.search = filter_field("Find in the log")
        self.search.setPlaceholderText("Find")
        self.menu, self._levels = QMenu(self), QActionGroup(self)
        for text in _LEVELS:
            self._levels.addAction(text).setCheckable(True)
        self._levels.actions()[0].setChecked(True)
        self.menu.addActions(self._levels.actions())
        self.menu.addSeparator()
        self.fold = self.menu.addAction("Fold repeated and harmless lines")
        self.fold.setCheckable(True)
        self.fold.setChecked(True)
        self.key_line_action = self.menu.addAction("Go to the line with the cause")
        self.key_line_action.setVisible(False)
        self._menu_button, self.previous_button = QToolButton(), QToolButton()
        self._menu_button.setAccessibleName("Choose the lines to show")
        self._menu_button.setToolTip("Choose the lines to show")
        self._menu_button.clicked.connect(self._open_menu)
        self.next_button = button("Next error")
        self.next_button.setToolTip("F8")
        counts = row(label("Log", TextStyle.STRONG), self.errors, self.warnings, self.lines)
        counts.setStretch(3, 1)
        layout = row(
            counts, self.search, self._menu_button, self.previous_button, self.next_button, spacing=NEAR - 2
        )
        layout.setStretch(0, 1)
        layout.setContentsMargins(PADDING, NEAR - 2, NEAR, NEAR - 2)
        self.setLayout(layout)
        self._levels.triggered.connect(self._on_choice)
        self.fold.toggled.connect(self._on_choice)
        self._show_icons()

    @property
    def wanted(self) -> LogFilter:
        return LogFilter(
            self.fold.isChecked(), _LEVELS[self._levels.checkedAction().text()], self.search.text()
        )

    def clear_filters(self) -> None:
        self.search.clear()
        self._levels.actions()[0].setChecked(True)
        self._show_icons()

    def show_counts(self, model: LogModel, has_problems: bool) -> None:
        errors, warnings = (len(model.indexes_by_level[level]) for level in (Level.ERROR, Level.WARNING))
        for target, count, noun in ((self.errors, errors, "error"), (self.warnings, warnings, "warning")):
            target.setText(counted(count, noun))
            target.setVisible(bool(count))
        shown = f"{model.rowCount()} of " if model.filter.hides_lines else ""
        self.lines.setText(shown + counted(len(model.lines), "line"))
        noun = "warning" if warnings and not errors else "error"
        self.next_button.setText(f"Next {noun}")
        self.previous_button.setAccessibleName(f"Previous {noun}")
        self.previous_button.setToolTip(f"Previous {noun} (Shift+F8)")
        for each in (self.previous_button, self.next_button):
            each.setEnabled(has_problems)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._show_icons()

    def _on_choice(self) -> None:
        self._show_icons()
        self.choice_changed.emit()

    def _show_icons(self) -> None:
        is_filtered = bool(self.wanted.levels)
        self._menu_button.setIcon(
            named_icon("funnel-fill", Tone.BUSY) if is_filtered else named_icon("funnel")
        )
        self.previous_button.setIcon(named_icon("arrow-up"))

    def _open_menu(self) -> None:
        self.menu.popup(self._menu_button.mapToGlobal(self._menu_button.rect().bottomLeft()))
