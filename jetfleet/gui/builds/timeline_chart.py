"""The chart of one build, with its cursor, zoom and keys."""

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPixmap, QWheelEvent
from PySide6.QtWidgets import QApplication, QWidget

from jetfleet.boards.telemetry.channels import RAM
from jetfleet.boards.telemetry.series import Series
from jetfleet.gui.builds.timeline_painter import SWAP, Timeline, TimelinePainter, reading_text
from jetfleet.gui.theme.colours import Surface, Tone, colour, is_dark
from jetfleet.gui.theme.painting import draw_card, line_height
from jetfleet.gui.theme.spacing import GAP, NEAR
from jetfleet.text import counted

_SHORTEST_S, _ZOOM_STEP, _WHEEL_NOTCH = 2, 1.3, 120
_CLICK_TOLERANCE_PIXELS = 8
_KEY_STEPS = 50
_LEAST_LINES = 8
_KEYS = "Left and Right move the cursor. Plus and minus zoom, and 0 shows the whole build."


class TimelineChart(QWidget):
    # The chosen time, and the tolerance of the choice in seconds.
    moment_clicked = Signal(float, float)

    def __init__(self) -> None:
        super().__init__()
        self.timeline = Timeline()
        self.cursor_s: float | None = None
        self._span_s = float(_SHORTEST_S)
        self._is_live = False
        self._zoom: tuple[float, float] | None = None
        self._hovered_s: float | None = None
        self._shows_focus = False
        # The position of a press, and the view's left edge at that time.
        self._press: tuple[float, float] | None = None
        self._is_dragging = False
        # The curves are kept as a picture, so that moving the cursor is quick.
        self._picture: tuple[object, TimelinePainter, QPixmap] | None = None
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumHeight(_LEAST_LINES * line_height())
        self.setAccessibleName("Memory, GPU, heat and power during the build")

    @property
    def view_range(self) -> tuple[float, float]:
        return self._zoom or (0, self._span_s)

    @property
    def layout_now(self) -> TimelinePainter:
        return TimelinePainter(self.timeline, self._inside(), *self.view_range)

    def clear(self) -> None:
        self._zoom = self.cursor_s = self._hovered_s = None
        self.show_timeline(Timeline(), 0, is_live=False)

    def show_timeline(self, timeline: Timeline, span_s: float, is_live: bool) -> None:
        self.timeline, self._span_s, self._is_live = timeline, max(span_s, _SHORTEST_S), is_live
        self._picture = None
        self.setAccessibleDescription(f"{self._description()} {_KEYS}")
        self.update()

    def set_cursor(self, seconds: float | None) -> None:
        self.cursor_s, self._hovered_s = seconds, None
        left, right = self.view_range
        if seconds is not None and self._zoom and not left <= seconds <= right:
            self.set_range(seconds - (right - left) / 2, right - left)
        self.update()

    def set_range(self, left_s: float, length_s: float) -> None:
        length_s = max(_SHORTEST_S, length_s)
        left_s = min(max(0, left_s), self._span_s - length_s)
        self._zoom = (left_s, left_s + length_s) if length_s < self._span_s else None
        self.update()

    def in_view(self) -> Series:
        return self.timeline.series.between(*self.view_range)

    def paintEvent(self, event: QPaintEvent) -> None:
        layout, picture = self._curves()
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, picture)
            moment = self.cursor_s if self._hovered_s is None else self._hovered_s
            layout.draw_readings(painter, moment, shows_peaks=not self._is_live)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._press, self._is_dragging = (event.position().x(), self.view_range[0]), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x, plot = event.position().x(), self._curves()[0].memory
        if self._press:
            self._is_dragging |= abs(x - self._press[0]) >= QApplication.startDragDistance()
        if self._press and self._is_dragging:
            moved_s = plot.seconds_at(x) - plot.seconds_at(self._press[0])
            self.set_range(self._press[1] - moved_s, plot.right_s - plot.left_s)
        else:
            self._hovered_s = self._moment_at(x)
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        is_click, self._press = self._press and not self._is_dragging, None
        if is_click and (moment := self._moment_at(event.position().x())) is not None:
            plot = self._curves()[0].memory
            self.moment_clicked.emit(moment, plot.seconds_at(plot.x(0) + _CLICK_TOLERANCE_PIXELS))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._show_all()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if (moment := self._moment_at(event.position().x())) is not None:
            self._zoom_by(_ZOOM_STEP ** (event.angleDelta().y() / _WHEEL_NOTCH), moment)

    def leaveEvent(self, event: QEvent) -> None:
        self._hovered_s = None
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, (left, right) = event.key(), self.view_range
        at = min(self.timeline.end_s, (left + right) / 2) if self.cursor_s is None else self.cursor_s
        if key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            step_s = (right - left) / _KEY_STEPS * (1 if key == Qt.Key.Key_Right else -1)
            self.moment_clicked.emit(min(self.timeline.end_s, max(0, at + step_s)), 0)
        elif key in (Qt.Key.Key_Plus, Qt.Key.Key_Equal, Qt.Key.Key_Minus):
            self._zoom_by(1 / _ZOOM_STEP if key == Qt.Key.Key_Minus else _ZOOM_STEP, at)
        elif key in (Qt.Key.Key_0, Qt.Key.Key_Home):
            self._show_all()
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._shows_focus = event.reason() in (
            Qt.FocusReason.TabFocusReason,
            Qt.FocusReason.BacktabFocusReason,
        )
        self.update()

    def _show_all(self) -> None:
        self._zoom = None
        self.set_cursor(None)

    def _zoom_by(self, factor: float, around_s: float) -> None:
        left, right = self.view_range
        factor = min(factor, (right - left) / _SHORTEST_S)
        self.set_range(around_s - (around_s - left) / factor, (right - left) / factor)

    def _moment_at(self, x: float) -> float | None:
        plot = self._curves()[0].memory
        is_inside = plot.area.left() <= x <= plot.area.right() + _CLICK_TOLERANCE_PIXELS
        return min(plot.right_s, plot.seconds_at(x)) if is_inside else None

    def _inside(self) -> QRectF:
        return QRectF(self.rect()).adjusted(NEAR, GAP, -NEAR, -NEAR)

    def _curves(self) -> tuple[TimelinePainter, QPixmap]:
        scale, has_ring = self.devicePixelRatioF(), self._shows_focus and self.hasFocus()
        key = (self.size(), scale, self.view_range, is_dark(), has_ring)
        if self._picture is None or self._picture[0] != key:
            layout, picture = self.layout_now, QPixmap(self.size() * scale)
            picture.setDevicePixelRatio(scale)
            picture.fill(colour(Surface.PAGE))
            with QPainter(picture) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                draw_card(painter, QRectF(self.rect()), Tone.BUSY if has_ring else Surface.BORDER)
                layout.draw_curves(painter)
            self._picture = key, layout, picture
        return self._picture[1:]

    def _description(self) -> str:
        series = self.timeline.series
        if not series:
            return self.timeline.notice
        ram, swap = (reading_text(series, each, "{:.0f} MB", None, is_peak=True) for each in (RAM, SWAP))
        kills = sum(step.was_killed for step in self.timeline.steps)
        killed = f" The tool was killed {counted(kills, 'time')}." if kills else ""
        return f"Peak RAM {ram} of {series.ram_total_mb} MB. Peak swap {swap}.{killed}"
