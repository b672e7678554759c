"""Chooses the configurations that stand side by side for each kind of board, and gives each a short name."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from jetfleet.boards.board import Board
from jetfleet.boards.stack import version_key
from jetfleet.fleet.builds.results import conditions_of, device_text, power_mode_text, precision_text
from jetfleet.fleet.results.configurations import BoardKind, Configuration
from jetfleet.fleet.results.differences import Differences, clock_mode
from jetfleet.text import natural_order

_WIDEST_FIRST = ("fp32", "tf32", "bf16", "fp16", "fp8", "int8")


@dataclass(frozen=True)
class Lineup:
    """The configurations that one kind of board could run."""

    kind: BoardKind
    # The module, with its JetPack if the same module has results under another one too.
    name: str
    # The short name of each, such as "INT8 (DLA 0)". It has whatever sets that configuration apart.
    labels: dict[Configuration, str]
    # What all of them share: the JetPack, and the power mode if there is only one.
    shared: Sequence[str]
    # False if the lab's boards of this module all have another JetPack now.
    is_current: bool

    @property
    def reference(self) -> Configuration:
        """The configuration that most boards run, or else the newest."""
        return max(self.labels, key=lambda each: (len(each.installed_on), each.newest.created_at))


def lineups(
    found: Sequence[Configuration], boards: Sequence[Board], differences: Differences
) -> list[Lineup]:
    """Returns a lineup for each kind of board, the slowest module first."""
    by_kind: dict[BoardKind, list[Configuration]] = defaultdict(list)
    for each in sorted(found, key=lambda each: -(each.version or 0)):
        by_kind[each.kind].append(each)
    in_lab = {
        (board.hardware.module or board.name, board.stack.jetpack, board.stack.tensorrt) for board in boards
    }
    modules_in_lab = {kind.module for kind in by_kind if kind in in_lab}
    current = {kind for kind in by_kind if kind in in_lab or kind.module not in modules_in_lab}
    counts, made = Counter(kind.module for kind in current), []
    latest = max(found, key=lambda each: each.version or 0, default=None)
    slowest: dict[str, float] = defaultdict(float)
    for kind, own in by_kind.items():
        assert latest
        shown = sorted(_newest_and_installed(own), key=_place)
        slowest[kind.module] = max(slowest[kind.module], *(each.latency_ms for each in shown))
        [mode, *other_modes] = {power_mode_text(each.figures) for each in shown}
        shared = [kind.stack, mode] if mode and not other_modes else [kind.stack]
        is_alone = kind in current and counts[kind.module] == 1
        name = kind.module if is_alone else f"{kind.module} with {kind.stack}"
        made.append(Lineup(kind, name, _labels(shown, latest, differences), shared, kind in current))
    return sorted(
        made, key=lambda each: (-slowest[each.kind.module], each.kind.module, stack_order(each.kind))
    )


def stack_order(kind: BoardKind) -> tuple[object, ...]:
    return version_key(kind.tensorrt or ""), version_key(kind.jetpack or "")


def _newest_and_installed(by_version: Sequence[Configuration]) -> list[Configuration]:
    newest: dict[object, Configuration] = {}
    return [
        each
        for each in by_version
        if newest.setdefault(conditions_of(each.figures), each) is each or each.installed_on
    ]


def _place(each: Configuration) -> tuple[object, ...]:
    precision = each.figures.precision
    rank = _WIDEST_FIRST.index(precision) if precision in _WIDEST_FIRST else len(_WIDEST_FIRST)
    return (
        rank,
        each.figures.device != "GPU",
        natural_order(str(conditions_of(each.figures))),
        each.version or 0,
    )


def _labels(
    shown: Sequence[Configuration], latest: Configuration, differences: Differences
) -> dict[Configuration, str]:
    has_modes = len({each.figures.power_mode for each in shown}) > 1
    has_batches = len({each.figures.batch for each in shown}) > 1
    clocks: dict[str | None, set[str | None]] = defaultdict(set)
    for each in shown:
        clocks[each.figures.power_mode].add(each.figures.clocks)
    has_clock_modes = len({clock_mode(each.figures) for each in shown}) > 1
    remarks: dict[Configuration, list[str]] = {}
    for each in shown:
        figures, device = each.figures, device_text(each.figures)
        own_clocks = figures.clocks if len(clocks[figures.power_mode]) > 1 else None
        parts = (
            device if device != "GPU" else None,
            f"batch {figures.batch}" if figures.batch and (has_batches or figures.batch > 1) else None,
            power_mode_text(figures) if has_modes else None,
            clock_mode(figures) if has_clock_modes else own_clocks,
        )
        remarks[each] = [*filter(None, parts)]
    counts = Counter(_label(each, remarks[each]) for each in shown)
    for each in shown:
        if counts[_label(each, remarks[each])] > 1 or differences.in_model(each, latest):
            remarks[each].append(version_text(each))
    return {each: _label(each, remarks[each]) for each in shown}


def _label(each: Configuration, remarks: Sequence[str]) -> str:
    name = precision_text(each.figures) or "Engine"
    return f"{name} ({', '.join(remarks)})" if remarks else name


def version_text(each: Configuration) -> str:
    return f"v{each.version}" if each.version else "unknown version"
