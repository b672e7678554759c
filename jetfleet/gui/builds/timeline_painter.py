"""Paints one build along its time axis: phases, memory, and strips for the GPU, the heat and the power."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from jetfleet.boards.telemetry.channels import LOAD, MEMORY, POWER, RAM, TEMPERATURE, Channel
from jetfleet.boards.telemetry.forecast import Shortage
from jetfleet.boards.telemetry.series import Series, Values
from jetfleet.fleet.jobs.steps import Step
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
from jetfleet.gui.charts.ticks import ticks
from jetfleet.gui.theme.colours import TINT, Colour, Hue, Surface, Tone
from jetfleet.gui.theme.fonts import TextStyle
from jetfleet.gui.theme.painting import CENTRE, RIGHT, draw_text, fill_rounded, line_height, text_width
from jetfleet.gui.theme.spacing import GAP, ICON, NEAR, TIGHT
from jetfleet.messages.boards_and_builds import ABSENT

SWAP = (MEMORY, "Swap")
_SMALL, _STRONG = TextStyle.SMALL, TextStyle.SMALL_STRONG
_PIXELS_PER_COLUMN = 3
# The strips get this share of the height, and are left out below the second height, in lines of text.
_STRIPS_SHARE, _LINES_FOR_STRIPS = 0.2, 13


@dataclass(frozen=True)
class Timeline:
    """What the chart of one build shows."""

    series: Series = field(default_factory=Series)
    steps: Sequence[Step] = ()
    error_seconds: Sequence[float] = ()
    # The time of the last line or reading.
    end_s: float = 0
    shortage: Shortage | None = None
    # It is shown while there are no readings.
    notice: str = ""


@dataclass(frozen=True)
class Strip:
    name: str
    channel: Channel | None
    ink: Colour
    value_format: str
    when_missing: str


def strips_of(series: Series) -> list[Strip]:
    # A board's total power comes first, if it reports one.
    power = next((channel for channel in series.values if channel[0] == POWER), None)
    no_power = "No power readings. On some JetPack releases, tegrastats shows them to root only."
    return [
        Strip("GPU", (LOAD, "GPU"), Hue.TEAL, "{:.0f}%", "This board's tegrastats reports no GPU load."),
        Strip("Heat", (TEMPERATURE, "Hottest"), Hue.ORANGE, "{:.0f} °C", "No temperature readings."),
        Strip("Power", power, Hue.GREEN, "{:.1f} W", no_power),
    ]


class TimelinePainter:
    """Lays out a timeline in an area, for the times from `left_s` to `right_s`."""

    def __init__(self, timeline: Timeline, area: QRectF, left_s: float, right_s: float) -> None:
        self._timeline, self._area = timeline, area
        series, line = timeline.series, line_height(_SMALL)
        left = area.left() + max(text_width(each, _SMALL) for each in ("Power", "000000")) + NEAR
        width = area.right() - left - text_width("00000 MB", _STRONG) - GAP
        self._band = QRectF(left, area.top(), width, line + TIGHT + 2)
        self._axis = QRectF(left, area.bottom() - line, width, line)
        self._marks_y = self._band.bottom() + ICON / 2 + 2
        strips = strips_of(series) if series and area.height() >= _LINES_FOR_STRIPS * line_height() else []
        strip_height = max(line + TIGHT, area.height() * _STRIPS_SHARE / 3)
        top, bottom = self._marks_y + ICON / 2 + 2, self._axis.top() - TIGHT - len(strips) * strip_height
        self._ram_mb = series.ram_total_mb
        highest = max(1, self._ram_mb, *(_highest(series.values.get(each)) for each in (RAM, SWAP)))
        self.memory = Plot(QRectF(left, top, width, max(1, bottom - top)), left_s, right_s, highest)
        self._strips = [
            (
                strip,
                self._strip_plot(strip, bottom + place * strip_height + TIGHT + 2, strip_height - TIGHT - 2),
            )
            for place, strip in enumerate(strips)
        ]

    def draw_curves(self, painter: QPainter) -> None:
        """Draws everything that does not depend on the cursor."""
        timeline, plot = self._timeline, self.memory
        self._draw_band(painter)
        self._draw_axes(painter)
        if not timeline.series:
            draw_text(painter, plot.area, timeline.notice, ink=Tone.NEUTRAL, side=CENTRE)
        draw_area(painter, plot, self._points(RAM), RAM_INK)
        if _highest(timeline.series.values.get(SWAP)):
            draw_area(painter, plot, self._points(SWAP), SWAP_INK)
        if self._ram_mb:
            draw_ceiling(painter, plot, self._ram_mb)
        if timeline.shortage:
            draw_shortage(painter, plot, timeline.end_s, timeline.shortage.seconds_left)
        for strip, strip_plot in self._strips:
            self._draw_left_label(painter, strip_plot.area.center().y(), strip.name)
            if strip.channel in timeline.series.values:
                draw_area(painter, strip_plot, self._points(strip.channel), strip.ink)
            else:
                draw_text(painter, strip_plot.area, strip.when_missing, _SMALL, Tone.NEUTRAL)
        self._draw_failures(painter)

    def draw_readings(self, painter: QPainter, moment: float | None, shows_peaks: bool) -> None:
        """Draws the cursor, and the values at its time. With no cursor, they are the latest or the peaks."""
        plot, line = self.memory, line_height(_SMALL)
        if moment is not None and plot.left_s <= moment <= plot.right_s:
            x = plot.x(moment)
            draw_rule(painter, QLineF(x, plot.area.top(), x, self._axis.top() - TIGHT), Surface.TEXT)
        if not self._timeline.series:
            return
        left = plot.area.right() + GAP
        place = QRectF(left, plot.area.top() - line / 2, self._area.right() - left, line)
        at_peak = moment is None and shows_peaks
        rows = [("Peak" if at_peak else "RAM", RAM, RAM_INK, at_peak), ("Swap", SWAP, SWAP_INK, at_peak)]
        if not at_peak:
            rows.append(("Peak", RAM, Hue.GREY, True))
        for name, channel, ink, is_peak in rows:
            if channel in self._timeline.series.values and place.bottom() + line <= plot.area.bottom():
                draw_text(painter, place, name, _SMALL, Tone.NEUTRAL)
                text = reading_text(self._timeline.series, channel, "{:.0f} MB", moment, is_peak)
                draw_text(
                    painter,
                    place.translated(0, line),
                    text,
                    _STRONG,
                    Tone.NEUTRAL if ink is Hue.GREY else ink,
                )
                place.translate(0, 2 * line + NEAR)
        for strip, strip_plot in self._strips:
            place.moveCenter(QPointF(place.center().x(), strip_plot.area.center().y()))
            text = reading_text(self._timeline.series, strip.channel, strip.value_format, moment, at_peak)
            draw_text(painter, place, text, _STRONG, strip.ink)

    def _strip_plot(self, strip: Strip, top: float, height: float) -> Plot:
        memory, values = self.memory, self._timeline.series.values.get(strip.channel or ("", ""))
        area = QRectF(memory.area.left(), top, memory.area.width(), height)
        highest, lowest = max(1, _highest(values)), 0.0
        if strip.name == "GPU":
            highest = max(100, highest)
        elif strip.name == "Heat" and values is not None:
            lowest = min(highest - 20, float(np.fmin.reduce(values)) - 2)
        return Plot(area, memory.left_s, memory.right_s, highest, lowest)

    def _points(self, channel: Channel | None) -> list[tuple[float, float]]:
        """Returns the curve's points in view. Of many, it keeps each column's lowest and highest."""
        series, plot = self._timeline.series, self.memory
        if channel not in series.values:
            return []
        first, end = series.seconds.searchsorted((plot.left_s, plot.right_s))
        shown = slice(max(0, first - 1), end + 1)
        is_known = ~np.isnan(values := series.values[channel][shown])
        seconds, values = series.seconds[shown][is_known], values[is_known]
        count = max(1, int(plot.area.width() / _PIXELS_PER_COLUMN))
        if len(seconds) > 2 * count:
            columns = ((seconds - plot.left_s) / (plot.right_s - plot.left_s) * count).astype(np.intp)
            starts = np.flatnonzero(np.diff(columns, prepend=columns[0] - 1))
            ends = np.append(starts[1:], len(seconds)) - 1
            low, high = np.minimum.reduceat(values, starts), np.maximum.reduceat(values, starts)
            rises = values[starts] <= values[ends]
            seconds = np.stack([seconds[starts], seconds[ends]], 1).ravel()
            values = np.stack([np.where(rises, low, high), np.where(rises, high, low)], 1).ravel()
        return [*zip(seconds.tolist(), values.tolist(), strict=True)]

    def _draw_band(self, painter: QPainter) -> None:
        band, plot = self._band, self.memory
        fill_rounded(painter, band, Surface.TRACK, TIGHT, 3 * TINT)
        for start_s, end_s, ink, names in phases_of(self._timeline.steps, self._timeline.end_s):
            left, right = max(band.left(), plot.x(start_s)), min(band.right(), plot.x(end_s))
            if right > left:
                area = QRectF(left, band.top(), max(2, right - left - 2), band.height())
                fill_rounded(painter, area, ink, TIGHT, TINT * 3 // 2)
                area.adjust(NEAR - 2, 0, -2, 0)
                name = next((each for each in names if text_width(each, _STRONG) <= area.width()), "")
                draw_text(painter, area, name, _STRONG, ink)

    def _draw_axes(self, painter: QPainter) -> None:
        plot, label_width = self.memory, text_width("00:00:00", _SMALL)
        draw_rule(painter, QLineF(plot.area.bottomLeft(), plot.area.bottomRight()), Surface.BORDER)
        if self._ram_mb:
            self._draw_left_label(painter, plot.y(self._ram_mb), str(self._ram_mb))
            self._draw_left_label(painter, plot.y(0) - TIGHT, "0 MB")
            if plot.area.height() > 5 * line_height():
                y = plot.y(half := round(self._ram_mb / 2, -2))
                self._draw_left_label(painter, y, f"{half:.0f}")
                draw_rule(painter, QLineF(plot.area.left(), y, plot.area.right(), y), Surface.BORDER)
        for at, text in ticks(plot.left_s, plot.right_s, plot.area.width() / label_width / 1.6, False):
            area = QRectF(plot.x(at) - label_width / 2, self._axis.top(), label_width, self._axis.height())
            draw_text(painter, area, text, _SMALL, Tone.NEUTRAL, CENTRE)

    def _draw_left_label(self, painter: QPainter, middle: float, text: str) -> None:
        left, line = self._area.left(), line_height(_SMALL)
        area = QRectF(left, middle - line / 2, self.memory.area.left() - NEAR - left, line)
        draw_text(painter, area, text, _SMALL, Tone.NEUTRAL, RIGHT)

    def _draw_failures(self, painter: QPainter) -> None:
        """Marks each error of the log. A line goes down from the end of each command that failed."""
        plot = self.memory
        ends = [step.end_s or 0 for step in self._timeline.steps if step.has_failed]
        for x in (plot.x(at) for at in ends if plot.left_s <= at <= plot.right_s):
            draw_rule(
                painter, QLineF(x, self._marks_y, x, self._axis.top() - TIGHT), Tone.BAD, Qt.PenStyle.DotLine
            )
        moments = np.array([*ends, *self._timeline.error_seconds])
        moments = moments[(moments >= plot.left_s) & (moments <= plot.right_s)]
        # One mark stands for all the errors that it would cover.
        slots = (moments - plot.left_s) / (plot.right_s - plot.left_s) * plot.area.width() // ICON
        for at in moments[np.unique(slots, return_index=True)[1]]:
            draw_failure_mark(painter, QPointF(plot.x(at), self._marks_y))


def phases_of(steps: Sequence[Step], end_s: float) -> Iterator[tuple[float, float, Colour, list[str]]]:
    """Yields the start, end, colour and names of each phase. The names go from long to short."""
    if steps and steps[0].start_s > 0:
        yield 0, steps[0].start_s, Tone.NEUTRAL, ["Prepare"]
    for attempt, group in groupby(steps, lambda step: step.attempt if step.is_building else None):
        first, *_, last = [*group] * 2
        times, size = (first.start_s, end_s if last.end_s is None else last.end_s), first.workspace_mb
        if attempt is None:
            yield *times, Hue.TEAL, ["Test"]
        elif attempt == 1:
            yield (
                *times,
                Tone.BUSY,
                [f"Build, workspace {size} MB", f"Build, {size} MB", "Build"][0 if size else 2 :],
            )
        else:
            names = [f"Attempt {attempt}, {size} MB", f"Attempt {attempt}", str(attempt)]
            yield *times, Tone.WARNING, names[0 if size else 1 :]


def reading_text(
    series: Series, channel: Channel | None, value_format: str, moment: float | None, is_peak: bool = False
) -> str:
    """Returns a channel's peak, or its value at a moment. With no moment, it is the latest value."""
    if channel not in series.values:
        return ABSENT
    index = len(series) - 1 if moment is None else series.nearest(moment)
    values = series.values[channel]
    value = _highest(values) if is_peak else np.nan if index is None else values[index]
    return ABSENT if np.isnan(value) else value_format.format(value)


def _highest(values: Values | None) -> float:
    return 0 if values is None else float(np.fmax.reduce(values, initial=0))
