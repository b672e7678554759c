"""Lays out and paints groups of horizontal bars, on the screen or into a picture. It needs no pyqtgraph."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from jetfleet.gui.theme.colours import Colour, Surface, Tone
from jetfleet.gui.theme.fonts import TextStyle
from jetfleet.gui.theme.painting import (
    RIGHT,
    chip_width,
    draw_chip,
    draw_text,
    fill_rounded,
    line_height,
    text_width,
)
from jetfleet.gui.theme.spacing import GAP, NEAR, TIGHT

# A row is higher than its text by at least the first, and at most the second number of pixels.
_ROW_PADDING = (2, 16)
_BAR_SHARE_OF_ROW, _BAR_RADIUS, _SHORTEST_BAR = 0.72, 3, 3
_MOST_LABEL_SHARE = 0.42
_PALE = 110


@dataclass(frozen=True)
class Bar:
    label: str
    value: float
    # The value as it is written after the bar.
    text: str
    hue: Colour
    # Words after the value, such as "installed", each with its colour.
    marks: Sequence[tuple[str, Colour]] = ()
    is_pale: bool = False
    tooltip: str = ""
    # The ids of what the bar stands for. A click chooses the first.
    ids: Sequence[str] = ()


@dataclass(frozen=True)
class BarGroup:
    bars: Sequence[Bar]
    title: str = ""
    subtitle: str = ""
    # A figure at the right of the title, with its colour.
    figure: tuple[str, Colour] | None = None
    # A line below the bars.
    note: str = ""
    note_ink: Tone = Tone.NEUTRAL
    # Empty rows at the end, which keep the group level with its counterpart in another chart.
    blank_rows: int = 0


@dataclass(frozen=True)
class BarChart:
    title: str
    groups: Sequence[BarGroup] = ()
    subtitle: str = ""
    legend: Sequence[tuple[str, Colour]] = ()
    when_empty: str = ""
    # Whether each group has its own scale. Otherwise all bars share one.
    scales_each_group: bool = False
    # Whether the chart is one list, the largest first. It then shows as many bars as fit, and never scrolls.
    is_ranking: bool = False

    @property
    def description(self) -> str:
        """The whole chart in words, for a screen reader."""
        return " ".join(map(_described, self.groups)) or self.when_empty

    def height(self, row_height: float) -> float:
        rows = sum(
            len(each.bars) + bool(each.title) + bool(each.note) + each.blank_rows for each in self.groups
        )
        return rows * row_height + max(0, len(self.groups) - 1) * _group_gap(row_height)

    def fitted_to(self, room: float) -> "BarChart":
        if not (self.is_ranking and self.groups):
            return self
        [group], count = self.groups, int(room // (line_height() + TIGHT))
        return replace(self, groups=[replace(group, bars=group.bars[:count])])

    def row_height_for(self, room: float) -> int:
        """Returns the highest rows that fit the room, or else the lowest that can be read."""
        lowest, highest = row_heights()
        return next((each for each in range(highest, lowest, -1) if self.height(each) <= room), lowest)

    def rows(self, width: float, row_height: float) -> Iterator[tuple[QRectF, BarGroup, Bar | str]]:
        """Yields the area of each row, its group, and its bar. Other rows have "title" or "note" instead."""
        top = 0.0
        for group in self.groups:
            parts: list[Bar | str] = [
                *["title"] * bool(group.title),
                *group.bars,
                *["note"] * bool(group.note),
            ]
            for part in parts:
                yield QRectF(0, top, width, row_height), group, part
                top += row_height
            top += group.blank_rows * row_height + _group_gap(row_height)


def row_heights() -> tuple[int, int]:
    """Returns the lowest and the highest height of a row."""
    return line_height() + _ROW_PADDING[0], line_height() + _ROW_PADDING[1]


def paint_heading(painter: QPainter, area: QRectF, chart: BarChart) -> None:
    """Paints the title, the subtitle and, if there is room for it, the legend."""
    used = draw_text(painter, area, chart.title, TextStyle.HEADING) + NEAR
    left = area.right() - sum(chip_width(text) + TIGHT for text, _ in chart.legend) + TIGHT
    has_legend = bool(chart.legend) and left >= area.left() + used
    rest = QRectF(area.adjusted(used, 1, 0, 0))
    if has_legend:
        rest.setRight(left - NEAR)
        for text, hue in chart.legend:
            left += draw_chip(painter, left, area.center().y(), text, hue) + TIGHT
    if rest.width() > 3 * GAP:
        draw_text(painter, rest, chart.subtitle, TextStyle.SMALL, Tone.NEUTRAL)


def paint_bars(
    painter: QPainter, chart: BarChart, area: QRectF, row_height: float, exposed: QRectF, chosen_id: str = ""
) -> None:
    """Paints the rows that are in `exposed`, and highlights the bar that stands for `chosen_id`."""
    bars = [bar for group in chart.groups for bar in group.bars]
    widest_label = max((text_width(bar.label, TextStyle.SMALL) for bar in bars), default=0)
    label_width = min(widest_label, area.width() * _MOST_LABEL_SHARE) + NEAR
    shared_scale = _scale(bars, area.width() - label_width)
    for row, group, part in chart.rows(area.width(), row_height):
        row.translate(area.topLeft())
        if not row.intersects(exposed):
            continue
        if isinstance(part, Bar):
            if chosen_id in part.ids:
                fill_rounded(painter, row.adjusted(-TIGHT, 0, TIGHT, 0), Surface.SELECTED, TIGHT)
            scale = (
                _scale(group.bars, area.width() - label_width) if chart.scales_each_group else shared_scale
            )
            _paint_bar(painter, row, part, label_width, scale)
        elif part == "title":
            _paint_title(painter, row, group)
        else:
            draw_text(painter, row, group.note, TextStyle.SMALL, group.note_ink)


def _scale(bars: Sequence[Bar], room: float) -> float:
    """Returns the pixels for each unit of value, such that every bar's text fits after it."""
    fits = (max(room - _after_width(bar), room / 4) / bar.value for bar in bars if bar.value > 0)
    return min(fits, default=0)


def _after_width(bar: Bar) -> int:
    marks = sum(text_width(text, TextStyle.SMALL_STRONG) + NEAR for text, _ in bar.marks)
    return NEAR + text_width(bar.text) + marks


def _paint_bar(painter: QPainter, row: QRectF, bar: Bar, label_width: float, scale: float) -> None:
    label = QRectF(row.left(), row.top(), label_width - NEAR, row.height())
    draw_text(painter, label, bar.label, TextStyle.SMALL, Tone.NEUTRAL)
    thickness = round(row.height() * _BAR_SHARE_OF_ROW)
    top, length = round(row.center().y() - thickness / 2), max(_SHORTEST_BAR, bar.value * scale)
    shape = QRectF(round(row.left() + label_width), top, length, thickness)
    fill_rounded(painter, shape, bar.hue, _BAR_RADIUS, _PALE if bar.is_pale else 255)
    rest = QRectF(row)
    rest.setLeft(shape.right() + NEAR - 2)
    rest.setLeft(rest.left() + draw_text(painter, rest, bar.text) + NEAR)
    for text, ink in bar.marks:
        rest.setLeft(rest.left() + draw_text(painter, rest, text, TextStyle.SMALL_STRONG, ink) + NEAR)


def _paint_title(painter: QPainter, row: QRectF, group: BarGroup) -> None:
    if group.figure:
        text, ink = group.figure
        row = row.adjusted(0, 0, -draw_text(painter, row, text, TextStyle.STRONG, ink, RIGHT) - NEAR, 0)
    used = draw_text(painter, row, group.title, TextStyle.STRONG)
    draw_text(painter, row.adjusted(used + NEAR, 1, 0, 0), group.subtitle, TextStyle.SMALL, Tone.NEUTRAL)


def _group_gap(row_height: float) -> float:
    return TIGHT + (row_height - line_height()) // 2


def _described(group: BarGroup) -> str:
    heading = ", ".join(filter(None, [group.title, group.subtitle, group.figure and group.figure[0]]))
    bars = (" ".join([bar.label, bar.text, *(text for text, _ in bar.marks)]) for bar in group.bars)
    body = "; ".join(filter(None, [*bars, group.note]))
    return f"{heading}: {body}." if heading else f"{body}."
