"""The sidebar, the toasts, Help, the keyboard and the themes."""

import re
from pathlib import Path

import pytest
from PySide6.QtCore import QSettings, Qt, QTimer, QUrl
from PySide6.QtGui import QColor, QKeySequence
from PySide6.QtWidgets import QApplication, QFileDialog, QToolButton

import jetfleet.gui
from jetfleet import __version__
from jetfleet.fleet.events import Alert
from jetfleet.gui.boards.add_dialog import BoardDialog
from jetfleet.gui.help.about import AboutDialog
from jetfleet.gui.help.manual import ManualDialog
from jetfleet.gui.shell.messages import MessagesDialog
from jetfleet.gui.shell.pages import PAGES
from jetfleet.gui.theme.colours import Surface, Tone
from jetfleet.gui.theme.style import apply_theme


def menu_named(window, title):
    return next(each.menu() for each in window.menuBar().actions() if each.text().replace("&", "") == title)


def toast_texts(window):
    return [toast.text for toast in window.messages.toasts.shown]


def test_a_new_lab_opens_on_the_overview_and_fits_the_screen(bench, open_window):
    window = open_window(bench.lab)
    assert window.pages.current_name == "Overview"
    assert window.height() < window.screen().availableSize().height()
    assert window.minimumSizeHint().height() < 600


def test_the_page_that_the_first_release_stored_is_opened(bench, open_window):
    stored = QSettings(str(bench.store.folder / "window.ini"), QSettings.Format.IniFormat)
    stored.setValue("page", 2)
    stored.sync()
    assert open_window(bench.lab).pages.current_name == "Engines"


def test_the_pages_keep_their_shortcuts(window):
    names = []
    for digit in range(7):
        keys = QKeySequence(f"Ctrl+{digit}")
        next(each for each in menu_named(window, "Go").actions() if each.shortcut() == keys).trigger()
        names.append(window.pages.current_name)
        assert window.sidebar.pages[names[-1]].isChecked()
    assert names == ["Overview", "Boards", "Models", "Engines", "Builds", "Results", "Monitor"]


@pytest.mark.parametrize("name", [page.name for page in PAGES])
def test_an_empty_page_shows_the_three_first_steps(user, window, name):
    user.go_to(name)
    page = window.pages.get(name)
    user.wait(lambda: page.first_steps and page.first_steps.isVisible())
    user.look(f"empty-{name}")
    user.click(page.first_steps.buttons[0])
    assert user.dialog(BoardDialog)


def test_opening_the_board_menu_leaves_the_page_alone(user, window, bench, host):
    bench.add(host)
    user.wait(window.pages.selected_boards)
    user.go_to("Models")
    (menu := menu_named(window, "Board")).aboutToShow.emit()
    assert window.pages.current_name == "Models"
    assert menu.actions()[0].text() == "For nano" and all(each.isEnabled() for each in menu.actions()[1:])


def test_enter_presses_the_focused_button_in_the_window_and_in_a_dialog(user, window, qtbot):
    user.go_to("Overview")
    user.wait(lambda: window.overview.first_steps)
    (button := window.overview.first_steps.buttons[0]).setFocus()
    qtbot.keyClick(button, Qt.Key.Key_Return)
    (cancel := user.dialog(BoardDialog).ui.cancel_button).setFocus()
    qtbot.keyClick(cancel, Qt.Key.Key_Return)
    user.wait_for_dialogs_to_close(BoardDialog)


def test_toasts_neither_repeat_nor_pile_up_nor_move_the_page(user, window):
    before = window.pages.geometry()
    for text in ("Scanning…", "same", "same", "2 of 2 boards answered."):
        (window.bridge.notice if text == "same" else window.bridge.status).emit(text)
    assert toast_texts(window) == ["same", "2 of 2 boards answered."]
    for number in range(5):
        window.bridge.notice.emit(f"<b>Notice {number}</b>")
    user.look("toasts")
    assert len(toast_texts(window)) == 3 and window.pages.geometry() == before
    assert window.messages.toasts.shown[-1].label.textFormat() == Qt.TextFormat.PlainText


def test_a_notice_outlasts_its_toast_and_any_amount_of_news(user, window):
    window.bridge.notice.emit("Run this on the board:\nrm one\nrm two")
    for number in range(300):
        window.bridge.status.emit(f"News {number}")
    for toast in [*window.messages.toasts.shown]:
        toast.findChild(QTimer).start(0)
    user.wait(lambda: not toast_texts(window))
    assert window.sidebar.messages_button.badge == 1
    user.click(window.sidebar.messages_button)
    user.look("messages", dialog := user.dialog(MessagesDialog))
    assert dialog.list.texts[-1].endswith("Run this on the board:\nrm one\nrm two")
    assert window.sidebar.messages_button.badge == 0


def test_alerts_that_come_together_share_a_toast(user, window):
    for number in range(30):
        window.bridge.alert.emit(Alert(0, f"n{number} stopped answering."))
    user.wait(lambda: toast_texts(window))
    assert toast_texts(window) == ["n0 stopped answering. There are 29 more alerts."]
    user.click(window.messages.toasts.shown[0].offer_button)
    assert window.pages.current_name == "Monitor" and not toast_texts(window)


def test_the_manual_follows_its_links_and_can_be_searched(user, window):
    user.choose(window.menuBar(), "Help", "Keys")
    manual = user.dialog(ManualDialog)
    assert (
        manual.browser.toPlainText().startswith("The window") and manual.browser.verticalScrollBar().value()
    )
    user.look("manual", manual)
    manual.browser.anchorClicked.emit(QUrl("security.md"))
    assert manual.contents.currentItem().text() == "Security"
    user.fill(manual.search, "prometheus")
    assert manual.browser.textCursor().selectedText().lower() == "prometheus"
    assert 0 < sum(not manual.contents.isRowHidden(row) for row in range(manual.contents.count())) < 10
    user.click(window.sidebar.help_button)
    assert user.dialog(ManualDialog) is manual and manual.contents.currentItem().text() == "Boards"


def test_about_gives_the_versions_for_a_bug_report(user, window):
    user.choose(window.menuBar(), "Help", "About jetfleet")
    user.look("about", about := user.dialog(AboutDialog))
    user.click(about.copy_button)
    assert QApplication.clipboard().text().startswith(f"jetfleet {__version__}, Python 3.")


def test_menus_and_the_file_dialog_can_be_seen_in_the_dark(user, window):
    apply_theme("Dark")
    (menu := menu_named(window, "Lab")).popup(window.pos())
    image = user.look("dark-menu", menu)
    assert contrast(image.pixelColor(0, image.height() // 2), QColor(Surface.PAGE.value[1])) > 2
    menu.close()
    user.choose(window.menuBar(), "Lab", "Diagnose a log…")
    user.look("dark-files", chooser := user.dialog(QFileDialog))
    arrow = chooser.findChild(QToolButton, "toParentButton").icon().pixmap(16).toImage()
    pixels = [arrow.pixelColor(x, y) for x in range(16) for y in range(16)]
    assert min(each.lightness() for each in pixels if each.alpha() > 100) > 200


def contrast(one, other):
    """Returns the contrast ratio as the Web Content Accessibility Guidelines define it."""

    def luminance(colour):
        linear = [v / 12.92 if v <= 0.04045 else ((v + 0.055) / 1.055) ** 2.4 for v in colour.getRgbF()[:3]]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    return max(luminance(one) / luminance(other), luminance(other) / luminance(one))


@pytest.mark.parametrize("theme", [0, 1])
def test_text_is_readable_on_every_background(theme):
    backgrounds = (Surface.PAGE, Surface.SIDEBAR, Surface.CARD, Surface.RAISED, Surface.SELECTED)
    pairs = [(ink, paper) for ink in (*Tone, Surface.TEXT) for paper in backgrounds]
    for ink, paper in [*pairs, (Surface.ON_ACCENT, Surface.ACCENT)]:
        assert contrast(QColor(ink.value[theme]), QColor(paper.value[theme])) >= 4.5, (ink, paper)


def test_colours_and_font_sizes_are_defined_only_in_the_theme():
    folder, literal = (
        Path(jetfleet.gui.__file__).parent,
        r'"#[0-9a-fA-F]{6}"|setStyleSheet|setPointSize|<pointsize>',
    )
    files = [*folder.rglob("*.py"), *folder.parent.with_name("ui").glob("*.ui")]
    assert [
        path.name for path in files if path.parent.name != "theme" and re.search(literal, path.read_text())
    ] == []
