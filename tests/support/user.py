"""Operates the window with the mouse and the keyboard.

It saves screenshots in the folder $SCREENSHOTS, and waits for up to $WAIT_S seconds for each step.
"""

import os
from pathlib import Path

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox

from jetfleet.gui.theme.style import apply_theme
from tests.support.accessibility import unnamed_controls, unreachable_controls

_LEFT, _PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class User:
    def __init__(self, qtbot, window):
        self._qtbot = qtbot
        self._window = window

    def wait(self, condition):
        self._qtbot.waitUntil(lambda: bool(condition()), timeout=int(os.environ.get("WAIT_S", 60)) * 1000)

    def click(self, button):
        self.wait(lambda: button.isVisible() and button.isEnabled())
        self._qtbot.mouseClick(button, _LEFT)

    def choose(self, menu, *path):
        """Triggers an item of a menu. Give several texts for an item of a submenu."""
        for text in path:
            [action] = [each for each in menu.actions() if each.text().replace("&", "") == text]
            self.wait(action.isEnabled)
            menu = action.menu() if text != path[-1] else action.trigger()

    def answering(self, answer, act):
        """Calls `act`, answers the message box that it opens, and returns the text of that box."""
        act()
        box = self.dialog(QMessageBox)
        assert not box.isModal()
        asked = box.text()
        self.look("question", box)
        next(each for each in box.buttons() if each.text() == answer).click()
        return asked

    def pick_file(self, path):
        chooser = self.dialog(QFileDialog)
        assert not chooser.isModal()
        chooser.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        chooser.accept()

    def click_and_answer(self, button, answer):
        return self.answering(answer, lambda: self.click(button))

    def fill(self, field, text):
        self.wait(lambda: field.isVisible() and field.isEnabled())
        field.selectAll()
        field.insert(text)

    def go_to(self, page):
        self.click(self._window.sidebar.pages[page])

    def is_told(self, text):
        """Waits for a toast that contains the text, and returns the whole message."""

        def found():
            return [each.text for each in self._window.messages.kept if text in each.text]

        self.wait(found)
        return found()[0]

    def is_needed_for(self, title):
        """Goes to the Overview, waits for the entry of "Needs you" with this in its title, and returns it."""

        def found():
            entries = self._window.overview.needs_list.entries.values()
            return [each for each in entries if title in each.title.text()]

        self.go_to("Overview")
        self.wait(found)
        return found()[0]

    def solve(self, title, verb):
        """Clicks a button of an entry of "Needs you"."""
        self.click(self.is_needed_for(title).buttons.by_label[verb])

    def needs(self):
        """Returns the titles of all entries of "Needs you"."""
        return [message.title for message in self._window.needs.messages.values()]

    def click_row(self, view, row, column=0):
        index = view.model().index(row, column)
        view.scrollTo(index)
        self._qtbot.mouseClick(view.viewport(), _LEFT, pos=view.visualRect(index).center())

    def engines(self):
        """Goes to the Engines page, and returns the label of each cell."""
        grid = self._window.pages.open("Engines").grid
        return [[text.partition(" · ")[0] for text in row] for row in cells(grid)]

    def act_on_engines(self, verb):
        """Clicks a button for the cells that are selected on the Engines page."""
        buttons = self._window.engines.details.buttons
        self.wait(lambda: verb in buttons.by_label)
        self.click(buttons.by_label[verb])

    def click_chart(self, seconds):
        chart = self._window.builds.view.chart
        plot = chart.layout_now.memory
        self._qtbot.mouseClick(chart, _LEFT, pos=QPointF(plot.x(seconds), plot.area.center().y()).toPoint())

    def drop(self, path):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path))])
        for kind in (QDragEnterEvent, QDropEvent):
            QApplication.sendEvent(
                self._window, kind(QPointF(400, 300), Qt.DropAction.CopyAction, data, _LEFT, _PLAIN)
            )

    def dialog(self, kind):
        [found] = [each for each in self._window.findChildren(kind) if each.isVisible()]
        _check_accessibility(found)
        return found

    def finish(self, dialog):
        """Clicks the dialog's main button, and waits until the dialog closes."""
        self.click(dialog.ui.ok_button)
        self.wait_for_dialogs_to_close(type(dialog))

    def wait_for_dialogs_to_close(self, kind):
        self.wait(lambda: not self._window.findChildren(kind))

    def look(self, name, widget=None):
        self._qtbot.wait(60)
        _check_accessibility(widget or self._window)
        image = (widget or self._window).grab().toImage()
        if folder := os.environ.get("SCREENSHOTS"):
            image.save(str(Path(folder) / f"{name}.png"))
        return image

    def look_in_both_themes(self, name, widget=None):
        """Changing the theme is slow, so the dark one is only for screenshots."""
        if os.environ.get("SCREENSHOTS"):
            apply_theme("Dark")
            self.look(f"{name}-dark", widget)
            apply_theme("Light")
        self.look(name, widget)

    def look_everywhere(self, name):
        """Looks at the window in both themes, on a laptop's screen and on a large one."""
        size = self._window.size()
        for theme in ("Dark", "Light"):
            apply_theme(theme)
            for width, height in ((1920, 1080), (1366, 768)):
                self._window.resize(width, height)
                self.look(f"{name}-{theme.lower()}-{width}")
        self._window.resize(size)


def _check_accessibility(widget):
    # The file dialog is Qt's own.
    if not isinstance(widget, QFileDialog):
        faults = [f"{each} has no name" for each in unnamed_controls(widget)]
        faults += [f"Tab skips {each}" for each in unreachable_controls(widget)]
        assert not faults


def cells(view):
    model = view.model()
    return [
        [model.index(row, column).data() for column in range(model.columnCount())]
        for row in range(model.rowCount())
    ]
