"""A board's card: its memory against its own RAM, what it is doing, and its engines."""

from collections.abc import Sequence
from functools import cached_property

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QToolTip, QWidget

from jetfleet.boards.board import Board
from jetfleet.boards.telemetry.tegrastats import Sample
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.core.recent_readings import GAUGES
from jetfleet.gui.core.words import memory_text
from jetfleet.gui.overview.board_state import Doing, EngineMark, absence_of, doing_of, engine_mark
from jetfleet.gui.theme.colours import Colour, Hue, Surface, Tone, colour, state_tone
from jetfleet.gui.theme.fonts import TextStyle
from jetfleet.gui.theme.icons import draw_icon
from jetfleet.gui.theme.painting import (
    CENTRE,
    RIGHT,
    draw_card,
    draw_dot,
    draw_progress,
    draw_text,
    line_height,
    text_width,
)
from jetfleet.gui.theme.spacing import GAP, ICON, NEAR, PADDING, TIGHT
from jetfleet.gui.widgets.forms import abridged
from jetfleet.gui.widgets.record_table import plain_tooltip
from jetfleet.planning.engine_status import Cell

_BAR_HEIGHT, _MIN_CHART_HEIGHT, _COMPACT_CHART_HEIGHT, _LARGE_ICON = 5, 44, 22, 26
# While there are few readings, the chart spreads them over at least this time.
_MIN_SPAN_S = 20
_MAX_TOOLTIP_LINES = 16


def card_size(is_compact: bool) -> tuple[int, int]:
    """Returns the smallest width and height of a card."""
    line = line_height()
    if is_compact:
        return 11 * line, 2 * line + _COMPACT_CHART_HEIGHT + 3 * NEAR + TIGHT
    return 16 * line, 4 * line + _MIN_CHART_HEIGHT + _BAR_HEIGHT + 2 * PADDING + 4 * NEAR


class BoardCard(QAbstractButton):
    def __init__(self, bridge: Bridge, board: Board, parent: QWidget) -> None:
        super().__init__(parent)
        self._bridge = bridge
        self.board = board
        self.is_compact = False
        self._cells: Sequence[Cell] = ()
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_board(self, board: Board, cells: Sequence[Cell]) -> None:
        self.board, self._cells = board, cells
        vars(self).pop("engines", None)
        self.setAccessibleName(board.name)

    @cached_property
    def engines(self) -> list[EngineMark]:
        return [engine_mark(self._bridge, cell) for cell in self._cells]

    @property
    def doing(self) -> Doing:
        return doing_of(self._bridge, self.board, self._cells)

    @property
    def description(self) -> str:
        """Everything that the card shows, in words."""
        sample = self._sample()
        reading = (
            f"Memory {memory_text(sample)}  {_load_text(sample)}" if sample else absence_of(self.board)[1]
        )
        engines = [
            f"{each.text}: {each.state}" for each in sorted(self.engines, key=lambda each: each.urgency)
        ]
        return "\n".join(abridged([*filter(None, [reading, self.doing.text]), *engines], _MAX_TOOLTIP_LINES))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(
                event.globalPos(), plain_tooltip(f"{self.board.name}\n{self.description}"), self
            )
            return True
        if event.type() == QEvent.Type.FocusIn:
            self.setAccessibleDescription(self.description)
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        doing, sample, area = self.doing, self._sample(), QRectF(self.rect())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.hasFocus():
                draw_card(painter, area, Surface.TEXT, 2)
            elif doing.tone is not Tone.NEUTRAL:
                draw_card(painter, area, doing.tone)
            else:
                draw_card(painter, area, Tone.NEUTRAL if self.underMouse() else Surface.BORDER)
            if self.is_compact:
                self._paint_compact(painter, area.adjusted(NEAR + 2, NEAR, -NEAR - 2, -NEAR), doing, sample)
            else:
                self._paint_large(painter, area.adjusted(PADDING, GAP, -PADDING, -GAP), doing, sample)

    def _sample(self) -> Sample | None:
        return self._bridge.live.sample(self.board.id) if self.board.state == "online" else None

    def _paint_large(self, painter: QPainter, area: QRectF, doing: Doing, sample: Sample | None) -> None:
        line = line_height()
        heading = QRectF(area.left(), area.top(), area.width(), line + TIGHT)
        engines_top = self._paint_engines(painter, area)
        bar = QRectF(area.left(), engines_top - GAP - _BAR_HEIGHT, area.width(), _BAR_HEIGHT)
        activity = QRectF(area.left(), bar.top() - TIGHT - line, area.width(), line)
        memory = QRectF(area.left(), heading.bottom() + TIGHT + 2, area.width(), line)
        chart = QRectF(QPointF(area.left(), memory.bottom() + TIGHT), activity.topRight() - QPointF(0, NEAR))
        used = draw_text(painter, heading, _load_text(sample), ink=Tone.NEUTRAL, side=RIGHT) if sample else 0
        self._paint_name(painter, heading.adjusted(0, 0, -used - NEAR, 0), TextStyle.HEADING)
        if sample:
            is_short = sample.is_ram_full or doing.is_memory_short
            ink = Tone.WARNING if is_short else Surface.TEXT
            used = draw_text(painter, memory, memory_text(sample), TextStyle.STRONG, ink, RIGHT)
            # Once the RAM is full, only the swap shows how near the end is.
            name = f"RAM ({_swap_text(sample)})" if is_short and sample.swap_used_mb else "Memory"
            draw_text(painter, memory.adjusted(0, 0, -used - NEAR, 0), name, ink=Tone.NEUTRAL)
            self._paint_memory(painter, chart, is_short)
        else:
            icon, words = absence_of(self.board)
            middle, tone = (memory.top() + chart.bottom()) / 2, self._absence_tone()
            draw_icon(painter, area.center().x() - _LARGE_ICON / 2, middle - GAP, icon, tone, _LARGE_ICON)
            words_area = QRectF(area.left(), middle + NEAR, area.width(), line)
            draw_text(painter, words_area, words, ink=Tone.NEUTRAL, side=CENTRE)
        style = TextStyle.BODY if doing.tone is Tone.NEUTRAL else TextStyle.STRONG
        draw_text(painter, activity, doing.text, style, doing.tone)
        if doing.build:
            draw_progress(painter, bar, doing.fraction, doing.tone)

    def _paint_compact(self, painter: QPainter, area: QRectF, doing: Doing, sample: Sample | None) -> None:
        line = line_height()
        heading = QRectF(area.left(), area.top(), area.width(), line)
        footer = QRectF(area.left(), area.bottom() - line + 2, area.width(), line)
        chart = QRectF(QPointF(area.left(), heading.bottom() + TIGHT), footer.topRight() - QPointF(0, TIGHT))
        used = 0
        if sample:
            is_short = sample.is_ram_full or doing.is_memory_short
            ink = Tone.WARNING if is_short else Tone.NEUTRAL
            used = draw_text(painter, heading, GAUGES[0].text(sample), TextStyle.SMALL, ink, RIGHT)
            self._paint_memory(painter, chart, is_short)
        else:
            icon, words = absence_of(self.board)
            draw_icon(painter, chart.left(), chart.center().y(), icon, self._absence_tone())
            draw_text(painter, chart.adjusted(ICON + TIGHT, 0, 0, 0), words, TextStyle.SMALL, Tone.NEUTRAL)
        self._paint_name(painter, heading.adjusted(0, 0, -used - TIGHT, 0), TextStyle.STRONG)
        used = self._paint_engine_count(painter, footer) if self.engines and sample and not doing.build else 0
        style = TextStyle.SMALL if doing.tone is Tone.NEUTRAL else TextStyle.SMALL_STRONG
        draw_text(painter, footer.adjusted(0, 0, -used, 0), doing.short_text or doing.text, style, doing.tone)

    def _absence_tone(self) -> Tone:
        return Tone.NEUTRAL if self.board.state == "online" else state_tone(self.board.state)

    def _paint_name(self, painter: QPainter, area: QRectF, style: TextStyle) -> None:
        draw_dot(painter, QPointF(area.left() + TIGHT, area.center().y()), state_tone(self.board.state))
        draw_text(painter, area.adjusted(PADDING + 1, 0, 0, 0), self.board.name, style)

    def _paint_memory(self, painter: QPainter, area: QRectF, is_short: bool) -> None:
        """Draws the recent memory. The top of the area is the board's RAM."""
        ink: Colour = Tone.WARNING if is_short else Hue.BLUE
        painter.setPen(QPen(colour(Tone.NEUTRAL, 170), 1, Qt.PenStyle.DotLine))
        ceiling = round(area.top()) + 0.5
        painter.drawLine(QPointF(area.left(), ceiling), QPointF(area.right(), ceiling))
        runs = self._bridge.live.history(self.board.id, GAUGES[0])
        if not runs:
            return
        newest_s = runs[-1][-1][0]
        per_second = area.width() / max(_MIN_SPAN_S, runs[0][0][0] - newest_s)
        right, bottom, height = area.right(), area.bottom(), area.height()
        for run in runs:
            points = [
                QPointF(right - (age - newest_s) * per_second, bottom - share * height) for age, share in run
            ]
            if len(points) == 1:
                points.insert(0, points[0] - QPointF(TIGHT, 0))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour(ink, 42))
            painter.drawPolygon([*points, QPointF(points[-1].x(), bottom), QPointF(points[0].x(), bottom)])
            # A pen of one pixel is several times faster to draw, which counts when there are many cards.
            painter.setPen(QPen(colour(ink), 1 if self.is_compact else 1.6))
            painter.drawPolyline(points)

    def _engine_rows(self, width: float) -> tuple[list[list[EngineMark]], int]:
        """Returns the engines that fit, in rows, and how many are left out. A tall card has more rows."""
        spare = self.height() - card_size(is_compact=False)[1]
        most_rows = 1 + max(0, spare // (2 * (line_height() + TIGHT)))
        if len(rows := _in_rows(self.engines, width)) <= most_rows:
            return rows, 0
        # Not all fit, so those that need attention come first.
        urgent = sorted(self.engines, key=lambda mark: mark.urgency)
        rows = _in_rows(urgent, width - text_width(f"+{len(urgent)}", TextStyle.SMALL))[:most_rows]
        return rows, len(urgent) - sum(map(len, rows))

    def _paint_engines(self, painter: QPainter, area: QRectF) -> float:
        """Draws the engines at the bottom of the area, and returns the height at which they start."""
        (rows, left_out), step = self._engine_rows(area.width()), line_height() + TIGHT
        line = QRectF(area.left(), area.bottom() - line_height(), area.width(), line_height())
        if not rows:
            draw_text(painter, line, "No model is assigned", TextStyle.SMALL, Tone.NEUTRAL)
        elif left_out:
            draw_text(painter, line, f"+{left_out}", TextStyle.SMALL, Tone.NEUTRAL, RIGHT)
        for above, marks in enumerate(reversed(rows)):
            place = line.translated(0, -above * step)
            for mark in marks:
                draw_icon(painter, place.left() - 1, place.center().y(), mark.icon, mark.tone, ICON - 1)
                draw_text(painter, place.adjusted(ICON + 1, 0, 0, 0), mark.text, TextStyle.SMALL)
                place.setLeft(place.left() + _mark_width(mark))
        return line.top() - max(0, len(rows) - 1) * step

    def _paint_engine_count(self, painter: QPainter, area: QRectF) -> int:
        worst = min(self.engines, key=lambda mark: mark.urgency)
        text = f"{self._bridge.snapshot.plan.ready_by_board[self.board.id]}/{len(self.engines)}"
        width = draw_text(painter, area, text, TextStyle.SMALL, side=RIGHT) + ICON + 1
        draw_icon(painter, area.right() - width, area.center().y(), worst.icon, worst.tone, ICON - 2)
        return width + TIGHT


def _in_rows(marks: list[EngineMark], width: float) -> list[list[EngineMark]]:
    rows: list[list[EngineMark]] = []
    used = width
    for mark in marks:
        if used + _mark_width(mark) - NEAR > width:
            rows.append([])
            used = 0
        rows[-1].append(mark)
        used += _mark_width(mark)
    return rows


def _mark_width(mark: EngineMark) -> int:
    return ICON + 1 + text_width(mark.text, TextStyle.SMALL) + NEAR


def _swap_text(sample: Sample) -> str:
    return f"swap {(sample.swap_used_mb or 0) / max(1, sample.swap_total_mb or 0):.0%} full"


def _load_text(sample: Sample) -> str:
    gpu = "" if sample.gpu_percent is None else f"GPU {sample.gpu_percent}%"
    return gpu if sample.hottest_c is None else f"{gpu}   {sample.hottest_c:.0f} °C".strip()
