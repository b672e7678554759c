"""Turns the comparison of a model's results into bar charts."""

from collections.abc import Callable, Sequence

from jetfleet.diagnosis.figures import AGREES, DIFFERS
from jetfleet.fleet.builds.results import number_text, precision_text
from jetfleet.fleet.results.changes import VERSION, Change
from jetfleet.fleet.results.comparison import Comparison
from jetfleet.fleet.results.configurations import Configuration
from jetfleet.fleet.results.lineup import Lineup
from jetfleet.gui.charts.bar_chart import Bar, BarChart, BarGroup
from jetfleet.gui.theme.colours import Colour, Hue, Tone
from jetfleet.gui.widgets.page import dotted
from jetfleet.messages.boards_and_builds import UNCHECKED_MARKS
from jetfleet.text import listed, natural_order

_HUES: dict[str | None, Hue] = {"FP32": Hue.GREY, "FP16": Hue.BLUE, "INT8": Hue.PURPLE}
_OTHER_HUE = Hue.ORANGE
_NO_POWER = "No reading of the total power"
_NO_ENERGY = "These boards reported no total power. Some have no such rail, and some show it only to root."


def latency_chart(comparison: Comparison) -> BarChart:
    lineups = _current(comparison)
    groups = [_group(each, lambda found: found.latency_ms, "ms") for each in lineups]
    return BarChart("Latency, ms", groups, legend=_legend(lineups), when_empty="No engine was timed.")


def energy_chart(comparison: Comparison) -> BarChart:
    lineups = _current(comparison)
    groups = [_group(each, lambda found: found.energy_mj, "mJ") for each in lineups]
    title = "Energy per inference, mJ"
    if not any(group.bars for group in groups):
        return BarChart(title, when_empty=_NO_ENERGY)
    return BarChart(title, groups, legend=_legend(lineups))


def changes_chart(comparison: Comparison, module: str) -> BarChart:
    """The changes on `module` come first."""
    changes = sorted(comparison.changes, key=lambda change: change.after.kind.module != module)
    return BarChart("What changed, ms", [*map(_change_group, changes)], scales_each_group=True)


def _current(comparison: Comparison) -> list[Lineup]:
    return [each for each in comparison.lineups if each.is_current]


def _hue(found: Configuration) -> Hue:
    return _HUES.get(precision_text(found.figures), _OTHER_HUE)


def _legend(lineups: Sequence[Lineup]) -> list[tuple[str, Colour]]:
    names = {precision_text(found.figures): _hue(found) for each in lineups for found in each.labels}
    # The grey of the bars is too pale for text.
    inks = {name: Tone.NEUTRAL if hue is Hue.GREY else hue for name, hue in names.items()}
    return [(name, inks[name]) for name in dict.fromkeys([*_HUES, *names]) if name and name in names]


def _group(lineup: Lineup, read: Callable[[Configuration], float | None], unit: str) -> BarGroup:
    bars = [_bar(found, name, value, unit) for found, name in lineup.labels.items() if (value := read(found))]
    missing = [name for found, name in lineup.labels.items() if not read(found)]
    note = (f"Not measured: {listed(missing)}" if missing else "") if bars else _NO_POWER
    return BarGroup(
        bars, lineup.kind.module, dotted(*lineup.shared), note=note, blank_rows=max(0, len(missing) - 1)
    )


def _bar(found: Configuration, name: str, value: float, unit: str) -> Bar:
    marks: list[tuple[str, Colour]] = []
    is_checked = found.comparison == AGREES
    if found.installed_on:
        marks.append(("installed", Tone.GOOD if is_checked and not found.is_reduced else Tone.WARNING))
    if found.comparison == DIFFERS:
        marks.append(("wrong", Tone.BAD))
    elif not (is_checked or found.installed_on):
        marks.append(("timing only" if found.figures.timing_only else "not checked", Tone.WARNING))
    boards = sorted((build.board for build in found.builds), key=natural_order)
    lines = (
        f"{name}: {number_text(value)} {unit}",
        f"{'The median of' if len(boards) > 1 else 'Measured on'} {listed(boards)}",
        f"Installed on {listed(found.installed_on)}" if found.installed_on else "",
        UNCHECKED_MARKS.get(found.comparison, "").capitalize(),
        "Throttled while it was timed" if found.was_throttled else "",
        "Built with a reduced workspace" if found.is_reduced else "",
    )
    tooltip = "\n".join(filter(None, lines))
    return Bar(name, value, number_text(value), _hue(found), marks, tooltip=tooltip, ids=_ids(found))


def _ids(found: Configuration) -> list[str]:
    return [build.id for build in sorted(found.builds, key=lambda build: natural_order(build.board))]


def _change_group(change: Change) -> BarGroup:
    bars = [
        Bar(
            name,
            each.latency_ms,
            number_text(each.latency_ms),
            _hue(each),
            (),
            is_before,
            change.text,
            _ids(each),
        )
        for each, name, is_before in zip(
            (change.before, change.after), change.names, (True, False), strict=True
        )
    ]
    if change.is_noise:
        figure, tone = change.verdict, Tone.NEUTRAL
    else:
        is_well = change.share < 0 and not change.others and change.after.comparison == AGREES
        figure = f"{change.share:+.0%}".replace("-", "\N{MINUS SIGN}")
        tone = Tone.GOOD if is_well else Tone.WARNING
    cause = "new version" if change.cause == VERSION else "other JetPack"
    subtitle = dotted(cause, change.precision)
    return BarGroup(bars, change.place, subtitle, (figure, tone), change.others_text, Tone.WARNING)
