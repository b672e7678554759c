"""Turns the times of an engine's layers into a bar chart."""

from jetfleet.diagnosis.figures import Report
from jetfleet.fleet.builds.results import number_text
from jetfleet.gui.charts.bar_chart import Bar, BarChart, BarGroup
from jetfleet.gui.theme.colours import Hue, Tone

_MOST_LAYERS = 30
_NO_LAYERS = "This engine's layers were not timed. That needs TensorRT 7 or later, and a build in this lab."


def layer_chart(report: Report, subtitle: str) -> BarChart:
    total_ms, bars = sum(ms for _, ms in report.layers) or 1, []
    for name, ms in report.layers[:_MOST_LAYERS]:
        time, share = number_text(ms), f"{ms / total_ms:.0%}"
        marks = [(share, Tone.NEUTRAL), *[("on the GPU", Tone.WARNING)] * (name in report.gpu_layers)]
        tooltip = f"{name}\n{time} ms, which is {share} of the time of all layers"
        bars.append(Bar(name, ms, time, Hue.TEAL, marks, tooltip=tooltip))
    return BarChart(
        "Slowest layers, ms",
        [BarGroup(bars)] if bars else [],
        subtitle,
        when_empty=_NO_LAYERS,
        is_ranking=True,
    )
