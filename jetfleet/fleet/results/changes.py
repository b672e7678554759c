"""Finds what a new version of the model, or another JetPack, did to the latency on the same module."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

from jetfleet.diagnosis.figures import DIFFERS
from jetfleet.fleet.builds.results import number_text, precision_text
from jetfleet.fleet.results.configurations import BoardKind, Configuration
from jetfleet.fleet.results.differences import Differences
from jetfleet.fleet.results.headline import NOISE
from jetfleet.fleet.results.lineup import Lineup, stack_order, version_text

VERSION, JETPACK = "version", "jetpack"
_Pair = tuple[Configuration, Configuration]


@dataclass(frozen=True)
class Change:
    # VERSION or JETPACK.
    cause: str
    # The module, or for a version the name of the lineup.
    place: str
    before: Configuration
    after: Configuration
    # Such as "v3" and "v4", or "JetPack 4.6.1" and "JetPack 5.1.2".
    names: tuple[str, str]
    # Whatever else differed between the two runs, apart from a version's own files.
    others: Sequence[str]

    @property
    def share(self) -> float:
        """The change in latency. It is negative if the engine became faster."""
        return self.after.latency_ms / self.before.latency_ms - 1

    @property
    def is_noise(self) -> bool:
        return abs(self.share) < NOISE

    @property
    def verdict(self) -> str:
        if self.is_noise:
            return "about the same"
        return f"{abs(self.share):.0%} {'less' if self.share < 0 else 'more'} time"

    @property
    def precision(self) -> str | None:
        """The precision of both runs, if it is the same."""
        old, new = precision_text(self.before.figures), precision_text(self.after.figures)
        return new if old == new else None

    @property
    def others_text(self) -> str:
        return f"Also differs: {'; '.join(self.others)}" if self.others else ""

    @property
    def text(self) -> str:
        place = f"{self.place}, {self.precision}" if self.precision else self.place
        times = " → ".join(number_text(each.latency_ms) for each in (self.before, self.after))
        sentence = f"{place}, {' → '.join(self.names)}: {times} ms, {self.verdict}."
        return f"{sentence} {self.others_text}." if self.others else sentence


def changes(
    found: Sequence[Configuration], lineups: Sequence[Lineup], differences: Differences
) -> list[Change]:
    """Returns the latest change of version for each kind of board, and each step between two JetPacks.

    Of the runs before and after, the two that are most alike are compared.
    """
    by_kind: dict[BoardKind, list[Configuration]] = defaultdict(list)
    for each in found:
        if each.comparison != DIFFERS:
            by_kind[each.kind].append(each)
    made = [*_version_changes(by_kind, lineups, differences), *_jetpack_changes(by_kind, differences)]
    modules = [each.kind.module for each in lineups]
    return sorted(made, key=lambda change: modules.index(change.after.kind.module))


def _version_changes(
    by_kind: dict[BoardKind, list[Configuration]], lineups: Sequence[Lineup], differences: Differences
) -> Iterator[Change]:
    for lineup in lineups:
        own = [each for each in by_kind.get(lineup.kind, ()) if each.version]
        newest = max((each.version or 0 for each in own), default=0)
        earlier, later = (
            [each for each in own if (each.version == newest) is side] for side in (False, True)
        )
        if earlier and lineup.is_current:
            before, after = _most_alike(product(earlier, later), differences, counts_model=False)
            # A new model file is what a version is expected to bring.
            others = [each for each in differences.in_all(before, after) if not each.startswith("the model")]
            names = version_text(before), version_text(after)
            yield Change(
                VERSION, lineup.name, before, after, names, others + _handicaps(before, after, names)
            )


def _jetpack_changes(
    by_kind: dict[BoardKind, list[Configuration]], differences: Differences
) -> Iterator[Change]:
    for lower, higher in pairwise(sorted(by_kind, key=lambda kind: (kind.module, stack_order(kind)))):
        if lower.module == higher.module:
            is_downgrade = _has_moved(by_kind[higher], by_kind[lower])
            old, new = (higher, lower) if is_downgrade else (lower, higher)
            before, after = _most_alike(product(by_kind[old], by_kind[new]), differences, counts_model=True)
            names = (
                (old.stack, new.stack)
                if old.stack != new.stack
                else (f"TensorRT {old.tensorrt}", f"TensorRT {new.tensorrt}")
            )
            others = differences.in_all(before, after) + _handicaps(before, after, names)
            yield Change(JETPACK, new.module, before, after, names, others)


def _has_moved(origin: Sequence[Configuration], destination: Sequence[Configuration]) -> bool:
    """Returns whether, of the boards that ran on both stacks, the latest run was on the destination."""
    left, reached = ([build for each in side for build in each.builds] for side in (origin, destination))
    on_both = {build.board_id for build in left} & {build.board_id for build in reached}
    last_left, last_reached = (
        max((build.created_at for build in side if build.board_id in on_both), default=0)
        for side in (left, reached)
    )
    return last_reached > last_left


def _most_alike(pairs: Iterable[_Pair], differences: Differences, counts_model: bool) -> _Pair:
    def distance(pair: _Pair) -> tuple[float, ...]:
        before, after = pair
        settings = differences.in_choice(*pair) + differences.in_conditions(*pair)
        model = differences.in_model(*pair) if counts_model else []
        return len(settings + model), -(after.version or 0), -(before.version or 0), -after.newest.created_at

    return min(pairs, key=distance)


def _handicaps(before: Configuration, after: Configuration, names: tuple[str, str]) -> list[str]:
    """Names what slowed a run down, or made it less real."""
    return [
        f"{name} {words}"
        for each, name in zip((before, after), names, strict=True)
        for words, applies in (
            ("was throttled", each.was_throttled),
            ("had a reduced workspace", each.is_reduced),
            ("was for timing only", each.figures.timing_only),
        )
        if applies
    ]
