"""Shows the manual that ships with jetfleet, so it needs no internet and matches this release."""

import re
from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QTextBlock, QTextCursor, QTextFrameFormat, QTextTable
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QTextBrowser, QWidget

from jetfleet.gui.theme.colours import Surface, colour
from jetfleet.gui.theme.spacing import GAP, MARGIN, NEAR, PADDING, TIGHT
from jetfleet.gui.widgets.controls import column, filter_field, row
from jetfleet.gui.widgets.empty_state import NO_MATCH, EmptyState
from jetfleet.gui.widgets.forms import USUAL_FRAME, Dialog

_FIRST_PAGES = ("first-hour.md", "window.md")
# The pictures show the window, which the reader is already looking at.
_PICTURE = re.compile(r"^!\[.*\)$", re.MULTILINE)
_LIST_WIDTH = 230


def open_manual(window: QWidget, link: str) -> None:
    """Opens a page, given as its file name and optionally `#section`."""
    dialog = window.findChild(ManualDialog) or ManualDialog(window)
    dialog.show()
    dialog.activateWindow()
    dialog.follow(QUrl(link))


class ManualDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "jetfleet manual")
        paths = Path(str(files("jetfleet.manual"))).glob("*.md")
        texts = {path.name: _PICTURE.sub("", path.read_text(encoding="utf-8")) for path in paths}
        order = sorted(texts, key=lambda name: (name not in _FIRST_PAGES, _title(texts[name])))
        self._texts = {name: texts[name] for name in order}
        self.search = filter_field("Search the manual")
        self.search.setPlaceholderText("Search")
        self.search.setMaximumWidth(_LIST_WIDTH)
        self.contents = QListWidget()
        self.contents.setAccessibleName("Pages of the manual")
        self.contents.setSpacing(2)
        self.contents.setWordWrap(True)
        self.contents.setFixedWidth(_LIST_WIDTH)
        self._no_match = EmptyState(self.contents)
        for text in self._texts.values():
            self.contents.addItem(QListWidgetItem(_title(text)))
        self.browser = QTextBrowser(openLinks=False)
        self.browser.setAccessibleName("Text of the page")
        self.browser.document().setDocumentMargin(MARGIN)
        layout = row(column(self.search, self.contents), self.browser, spacing=GAP)
        layout.setContentsMargins(PADDING, PADDING, PADDING, PADDING)
        self.setLayout(layout)
        self.resize(1060, min(760, self.screen().availableSize().height() - USUAL_FRAME))
        self.contents.currentRowChanged.connect(self._show_page)
        self.browser.anchorClicked.connect(self.follow)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._find_next)

    def follow(self, link: QUrl) -> None:
        if link.scheme() == "https":
            QDesktopServices.openUrl(link)
        elif link.path() in self._texts or not link.path():
            self.search.clear()
            if link.path():
                self.contents.setCurrentRow([*self._texts].index(link.path()))
            self._scroll_to(link.fragment())

    def _show_page(self, place: int) -> None:
        if place >= 0:
            self.browser.setMarkdown([*self._texts.values()][place])
            self._space_out()
            self._find_next()

    def _space_out(self) -> None:
        """Gives tables and headings the room and the lines that Qt's Markdown reader leaves out."""
        for table in self.browser.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                _rule_rows(table)
        for heading in self._headings():
            spacing = heading.blockFormat()
            spacing.setTopMargin(MARGIN)
            spacing.setBottomMargin(NEAR)
            QTextCursor(heading).setBlockFormat(spacing)

    def _headings(self) -> list[QTextBlock]:
        document = self.browser.document()
        blocks = map(document.findBlockByNumber, range(document.blockCount()))
        return [block for block in blocks if block.blockFormat().headingLevel()]

    def _scroll_to(self, anchor: str) -> None:
        heading = next((each for each in self._headings() if _anchor(each.text()) == anchor), None)
        layout = self.browser.document().documentLayout()
        self.browser.verticalScrollBar().setValue(
            int(layout.blockBoundingRect(heading).top()) if heading else 0
        )

    def _filter(self) -> None:
        wanted = self.search.text().strip().casefold()
        found = [place for place, text in enumerate(self._texts.values()) if wanted in text.casefold()]
        for place in range(self.contents.count()):
            self.contents.setRowHidden(place, place not in found)
        self._no_match.show("" if found else NO_MATCH)
        if found and self.contents.currentRow() not in found:
            self.contents.setCurrentRow(found[0])
        elif wanted:
            self.browser.moveCursor(QTextCursor.MoveOperation.Start)
            self._find_next()

    def _find_next(self) -> None:
        if (wanted := self.search.text().strip()) and not self.browser.find(wanted):
            self.browser.moveCursor(QTextCursor.MoveOperation.Start)
            self.browser.find(wanted)


def _rule_rows(table: QTextTable) -> None:
    look = table.format()
    look.setBorder(0)
    look.setBorderCollapse(True)
    look.setCellPadding(TIGHT + 2)
    look.setTopMargin(NEAR)
    look.setBottomMargin(NEAR)
    table.setFormat(look)
    for place in range(table.rows() * table.columns()):
        cell = table.cellAt(*divmod(place, table.columns()))
        lines = cell.format().toTableCellFormat()
        lines.setBottomBorder(1)
        lines.setBottomBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
        lines.setBottomBorderBrush(colour(Surface.BORDER))
        cell.setFormat(lines)


def _title(text: str) -> str:
    return text.partition("\n")[0].removeprefix("# ").replace("`", "")


def _anchor(heading: str) -> str:
    """Returns the name that the manual's links use for a heading."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
