"""A card that shows a bar chart, and exports it as a picture."""

import re
from dataclasses import replace

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QHelpEvent, QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QToolButton, QToolTip, QWidget

from jetfleet.gui.charts.bar_chart import Bar, BarChart, paint_bars, paint_heading, row_heights
from jetfleet.gui.charts.picture_export import blank_picture, offer_picture
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.fonts import TextStyle
from jetfleet.gui.theme.icons import draw_icon
from jetfleet.gui.theme.painting import draw_text, line_height, text_width
from jetfleet.gui.theme.spacing import GAP, ICON, MARGIN, NEAR, PADDING, TIGHT
from jetfleet.gui.theme.style import Role, set_role
from jetfleet.gui.widgets.controls import column, label, row
from jetfleet.gui.widgets.record_table import plain_tooltip

_PICTURE_WIDTH = 800


class BarCard(QFrame):
    # The id of the bar that was clicked.
    chosen = Signal(str)

    def __init__(self, bridge: Bridge, *buttons: QWidget) -> None:
        super().__init__()
        self._bridge = bridge
        self.chart = BarChart("")
        # What the chart is about, for a picture that is seen without the window.
        self._subject = ""
        self.chosen_id = ""
        self._heading, self.bars = _Heading(self), _Bars(self)
        self._notice = label(ink=Tone.NEUTRAL, wraps=True)
        self._notice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._notice.setContentsMargins(PADDING, 0, PADDING, 0)
        self.export_button = _IconButton("download-simple")
        self.export_button.setToolTip("Export this chart as PNG")
        self.export_button.clicked.connect(self.export)
        self._scroller = QScrollArea(widgetResizable=True)
        self._scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroller.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._scroller.setWidget(self.bars)
        self._scroller.setMinimumHeight(line_height())
        for each in (self.bars, self._scroller.viewport()):
            each.setAutoFillBackground(False)
        heading = row(self._heading, *buttons, self.export_button, spacing=TIGHT)
        heading.setStretch(0, 1)
        heading.setContentsMargins(PADDING, 0, NEAR, 0)
        layout = column(heading, spacing=TIGHT)
        for each in (self._scroller, self._notice):
            layout.addWidget(each, 1)
        layout.setContentsMargins(0, NEAR, 0, NEAR)
        self.setLayout(layout)
        set_role(self, Role.CARD)

    def show_chart(self, chart: BarChart, subject: str) -> None:
        self._subject = subject
        if chart != self.chart:
            self.chart = chart
            self._scroller.setAccessibleName(chart.title)
            self._scroller.setAccessibleDescription(chart.description)
            self.export_button.setAccessibleName(f"Export as PNG: {chart.title}")
            self._notice.setText(chart.when_empty)
            self._notice.setVisible(not chart.groups)
            for each in (self._scroller, self.export_button):
                each.setVisible(bool(chart.groups))
            self.bars.setMinimumHeight(0 if chart.is_ranking else round(chart.height(row_heights()[0])))
            self.update()

    def highlight(self, chosen_id: str) -> None:
        self.chosen_id = chosen_id
        self.bars.update()

    def heights(self) -> tuple[int, int]:
        """Returns the height at which all bars just fit, and the height above which they stop growing."""
        least, most = (
            self._frame_height() + max(round(self.chart.height(each)), 2 * each) for each in row_heights()
        )
        return least, most

    def height_within(self, room: int) -> int:
        """Returns the greatest height up to `room` that cuts no group in two."""
        counts = range(1, len(self.chart.groups) + 1)
        parts = (replace(self.chart, groups=self.chart.groups[:count]) for count in counts)
        heights = (self._frame_height() + round(part.height(row_heights()[0])) for part in parts)
        return max((each for each in heights if each <= room), default=room)

    def _frame_height(self) -> int:
        return self._heading.height() + 2 * NEAR + TIGHT + 2

    def picture(self) -> QImage:
        """Returns the whole chart, with its title, subject and legend."""
        chart, line, row_height = self.chart, line_height(TextStyle.HEADING) + TIGHT, line_height() + GAP
        notes = (text_width(group.note, TextStyle.SMALL) for group in chart.groups)
        heading = QRectF(MARGIN, PADDING, max(_PICTURE_WIDTH, *notes), line)
        bars = QRectF(MARGIN, heading.bottom() + line + NEAR, heading.width(), chart.height(row_height))
        picture = blank_picture(bars.right() + MARGIN, bars.bottom() + PADDING)
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_heading(painter, heading, chart)
            draw_text(painter, heading.translated(0, line), self._subject, ink=Tone.NEUTRAL)
            paint_bars(painter, chart, bars, row_height, bars)
        return picture

    def export(self) -> None:
        name = re.sub(r"\W+", "-", self.chart.title.partition(",")[0].lower())
        offer_picture(self._bridge, self, self.picture(), f"{name}.png")


class _Heading(QWidget):
    def __init__(self, card: BarCard) -> None:
        super().__init__()
        self._card = card
        self.setFixedHeight(line_height(TextStyle.HEADING) + NEAR)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_heading(painter, QRectF(self.rect()), self._card.chart)


class _Bars(QWidget):
    def __init__(self, card: BarCard) -> None:
        super().__init__(mouseTracking=True)
        self._card = card

    def rows(self) -> list[tuple[QRectF, Bar | str]]:
        """Returns the area of each row, with its bar or its text."""
        chart = self._card.chart.fitted_to(self.height())
        return [
            (area, part if isinstance(part, Bar) else group.note or f"{group.title} {group.subtitle}")
            for area, group, part in chart.rows(self.width(), chart.row_height_for(self.height()))
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        chart = self._card.chart.fitted_to(self.height())
        area = QRectF(self.rect()).adjusted(PADDING, 0, -PADDING, 0)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            row_height = chart.row_height_for(self.height())
            paint_bars(painter, chart, area, row_height, QRectF(event.rect()), self._card.chosen_id)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_link = bool(self._id_at(event.position()))
        self.setCursor(Qt.CursorShape.PointingHandCursor if is_link else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (found := self._id_at(event.position())):
            self._card.chosen.emit(found)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            part = self._part_at(QPointF(event.pos()))
            text = part.tooltip if isinstance(part, Bar) else part
            QToolTip.showText(event.globalPos(), plain_tooltip(text) if text else "", self)
            return True
        return super().event(event)

    def _part_at(self, place: QPointF) -> Bar | str:
        return next((part for area, part in self.rows() if area.contains(place)), "")

    def _id_at(self, place: QPointF) -> str:
        part = self._part_at(place)
        return part.ids[0] if isinstance(part, Bar) and part.ids else ""


class _IconButton(QToolButton):
    """A button whose icon follows the theme."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._name = name
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setFixedSize(QSize(ICON + NEAR, ICON + NEAR))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            draw_icon(painter, (self.width() - ICON) / 2, self.height() / 2, self._name, Tone.NEUTRAL)
