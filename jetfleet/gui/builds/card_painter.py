"""Paints the card of a build: its memory against its board's own RAM, and the figures around it."""

import re
from itertools import pairwise

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter

from jetfleet.diagnosis.logs.levels import Level, LogLine
from jetfleet.fleet.jobs.steps import Step
from jetfleet.gui.builds.cards import Card
from jetfleet.gui.charts.area_curve import (
    RAM_INK,
    SWAP_INK,
    Plot,
    draw_area,
    draw_ceiling,
    draw_failure_mark,
    draw_rule,
    draw_shortage,
)
from jetfleet.gui.core.shown_paths import as_on_board
from jetfleet.gui.theme.colours import Colour, Surface, Tone, colour
from jetfleet.gui.theme.fonts import TextStyle, fixed_font
from jetfleet.gui.theme.painting import (
    CENTRE,
    LEFT,
    RIGHT,
    draw_card,
    draw_dot,
    draw_progress,
    draw_text,
    line_height,
    text_width,
)
from jetfleet.gui.theme.spacing import GAP, NEAR, PADDING, TIGHT

_BAR = 5
_LINE_TONES = {Level.ERROR: Tone.BAD, Level.WARNING: Tone.WARNING}
# The time of a line, and the rows of dashes with which TensorRT decorates some lines.
_CLUTTER = re.compile(r"^\[[\d/:. -]+\] ?|-{4,} ?")
_MOST_CHARACTERS = 200
# The height of a card, in lines of text, from which it has its figures, and also its last log line.
_LINES_FOR_FIGURES, _LINES_FOR_LOG = 8, 10.5


def paint_card(painter: QPainter, area: QRectF, card: Card, edge: Colour | None) -> None:
    """`edge` marks the card that has the focus or the pointer."""
    is_short = bool(card.progress and card.progress.memory_warning)
    draw_card(painter, area, edge or (Tone.BAD if is_short else Surface.BORDER), 1.5 if is_short else 1)
    lines = area.height() / line_height()
    side, end = (PADDING, GAP) if lines >= _LINES_FOR_LOG else (GAP, NEAR)
    free = area.adjusted(side, end, -side, -end)
    _draw_heading(painter, free, card, Tone.BAD if is_short else card.tone)
    if lines >= _LINES_FOR_LOG and (card.progress or card.tone is Tone.BAD):
        _draw_log_line(
            painter, _take_bottom(free, line_height(TextStyle.SMALL), TIGHT), card.course.last_line
        )
    if lines >= _LINES_FOR_FIGURES:
        _draw_figures(painter, _take_bottom(free, line_height(TextStyle.SMALL), NEAR - 2), card)
    if card.progress:
        fraction = card.progress.fraction if card.tone is not Tone.NEUTRAL else None
        ink = Tone.NEUTRAL if card.tone is Tone.NEUTRAL else Tone.BUSY
        draw_progress(painter, _take_bottom(free, _BAR, NEAR - 2), fraction, ink)
    _draw_chart(painter, free, card)


def _take_bottom(free: QRectF, height: float, gap: float) -> QRectF:
    taken = QRectF(free.left(), free.bottom() - height, free.width(), height)
    free.setBottom(taken.top() - gap)
    return taken


def _draw_heading(painter: QPainter, free: QRectF, card: Card, tone: Tone) -> None:
    title = QRectF(free.left(), free.top(), free.width(), line_height(TextStyle.HEADING))
    status = QRectF(free.left(), title.bottom() + 1, free.width(), line_height())
    # In a narrow card, the time goes to whichever line has room for it.
    corner_width = text_width(card.corner, TextStyle.SMALL) + NEAR
    title_room = title.width() - text_width(card.title, TextStyle.HEADING)
    fits_below = title_room < corner_width <= status.width() - text_width(card.status)
    beside = status if fits_below else title
    draw_text(painter, beside, card.corner, TextStyle.SMALL, Tone.NEUTRAL, RIGHT)
    beside.setRight(beside.right() - corner_width)
    draw_text(painter, title, card.title, TextStyle.HEADING)
    draw_text(painter, status, card.status, ink=tone)
    free.setTop(status.bottom())


def _draw_log_line(painter: QPainter, area: QRectF, line: LogLine | None) -> None:
    if line and line.level is not Level.COMMAND:
        text, font = _CLUTTER.sub("", as_on_board(line.as_saved))[:_MOST_CHARACTERS], fixed_font()
        painter.setFont(font)
        painter.setPen(colour(_LINE_TONES.get(line.level, Tone.NEUTRAL)))
        shown = QFontMetrics(font).elidedText(text, Qt.TextElideMode.ElideRight, int(area.width()))
        painter.drawText(area, LEFT | Qt.TextFlag.TextSingleLine, shown)


def _draw_figures(painter: QPainter, area: QRectF, card: Card) -> None:
    figures = [*card.figures]
    if sum(text_width(each, TextStyle.SMALL) + GAP for each in figures) - GAP > area.width():
        # The chart shows the swap too.
        figures = [each for each in figures if not each.startswith("Swap")]
    for text in figures:
        if text_width(text, TextStyle.SMALL) <= area.width():
            ink = SWAP_INK if text.startswith("Swap") else Tone.NEUTRAL
            area.setLeft(area.left() + draw_text(painter, area, text, TextStyle.SMALL, ink) + GAP)


def _draw_chart(painter: QPainter, area: QRectF, card: Card) -> None:
    labels = QRectF(area.left(), area.top() + 2, area.width(), line_height(TextStyle.SMALL))
    area = area.adjusted(0, labels.height() + TIGHT, 0, 0)
    course, plot = card.course, Plot(area, 0, card.span_s, max(1, card.ram_mb or 1))
    draw_rule(painter, QLineF(area.bottomLeft(), area.bottomRight()), Surface.BORDER)
    is_tight = card.tone is Tone.WARNING or (course.latest and course.latest.is_ram_full)
    ink: Colour = Tone.WARNING if is_tight and card.progress else RAM_INK
    draw_area(painter, plot, ((point.seconds, point.ram_mb) for point in course.memory), ink)
    if any(point.swap_mb for point in course.memory):
        draw_area(painter, plot, ((point.seconds, point.swap_mb) for point in course.memory), SWAP_INK)
    if not course.memory:
        draw_text(painter, area, card.notice, TextStyle.SMALL, Tone.NEUTRAL, CENTRE)
    failures = [step for step in course.steps if step.has_failed]
    if card.ram_mb:
        draw_ceiling(painter, plot, card.ram_mb)
        _draw_ram_label(painter, labels, card.ram_mb, [plot.x(step.end_s or 0) for step in failures])
    if card.progress and card.progress.memory_warning and course.shortage:
        draw_shortage(painter, plot, course.end_s, course.shortage.seconds_left)
    _draw_failures(painter, plot, labels, failures, card)
    if course.memory and card.progress:
        _draw_latest(painter, plot, course.memory[-1].seconds, course.memory[-1].ram_mb, ink)


def _draw_ram_label(painter: QPainter, free: QRectF, ram_mb: int, marks: list[float]) -> None:
    """Draws the size of the RAM as far to the right as the failure marks leave room for it."""
    edges = [free.left() - GAP, *marks, free.right() + GAP]
    for left, right in reversed([*pairwise(edges)]):
        for text in (f"{ram_mb} MB of RAM", f"{ram_mb} MB"):
            if (width := text_width(text, TextStyle.SMALL)) <= right - left - 2 * GAP:
                free.setRight(right - GAP)
                draw_text(painter, free, text, TextStyle.SMALL, Tone.NEUTRAL, RIGHT)
                free.setRight(free.right() - width - NEAR)
                return


def _draw_failures(painter: QPainter, plot: Plot, labels: QRectF, failures: list[Step], card: Card) -> None:
    places = [min(plot.x(step.end_s or 0), plot.area.right() - TIGHT) for step in failures]
    for x in places:
        draw_failure_mark(painter, QPointF(x, plot.area.top()))
    if not failures:
        return
    first = failures[0]
    if first.ran_out_of_memory or card.ran_out_of_memory:
        text = "killed for memory" if first.was_killed else "out of memory"
    else:
        text = "killed" if first.was_killed else "failed"
    # The words go after the first mark, or before it if there is no room.
    width, limit = text_width(text, TextStyle.SMALL), min([labels.right(), *places[1:]])
    for left in (places[0] + GAP, min(places[0] - GAP, labels.right()) - width):
        if labels.left() <= left <= limit - width:
            draw_text(
                painter, QRectF(left, labels.top(), width, labels.height()), text, TextStyle.SMALL, Tone.BAD
            )
            return


def _draw_latest(painter: QPainter, plot: Plot, seconds: float, ram_mb: float, ink: Colour) -> None:
    area, text, height = plot.area, f"{ram_mb:.0f} MB", line_height(TextStyle.SMALL_STRONG)
    x, y, width = min(plot.x(seconds), area.right()), plot.y(ram_mb), text_width(text, TextStyle.SMALL_STRONG)
    draw_dot(painter, QPointF(x, y), ink, 3.5)
    if x + NEAR + width <= area.right():
        label = QRectF(x + NEAR, max(area.top() + 1, y - height / 2), width, height)
    else:
        has_room_above = y - height - TIGHT > area.top()
        label = QRectF(x - TIGHT - width, y - height - TIGHT if has_room_above else y + TIGHT, width, height)
    draw_text(painter, label, text, TextStyle.SMALL_STRONG, ink)
