"""The records of what a model's results say."""

from dataclasses import dataclass
from typing import Self

from jetfleet.fleet.results.changes import Change
from jetfleet.fleet.results.comparison import Comparison
from jetfleet.fleet.results.headline import Headline, Standing


@dataclass(frozen=True, kw_only=True)
class ResultHeadline:
    """Which configuration one kind of board should run."""

    module: str
    jetpack: str | None
    text: str
    detail: str
    # These four describe the configuration that the text is about. `build` is the id of its newest run.
    build: str
    precision: str | None
    latency_ms: float
    installed_on: list[str]
    # The latency of the configuration that it was compared with, if there is one.
    rival_ms: float | None
    # Whether it is unchecked, reduced or throttled, or was compared with something unlike.
    has_caveat: bool
    # Whether its outputs are wrong.
    is_wrong: bool

    @classmethod
    def of(cls, headline: Headline) -> Self:
        subject = headline.subject
        return cls(
            module=subject.kind.module,
            jetpack=subject.kind.jetpack,
            text=headline.text,
            detail=headline.detail,
            build=subject.newest.id,
            precision=subject.figures.precision,
            latency_ms=subject.latency_ms,
            installed_on=[*subject.installed_on],
            rival_ms=headline.rival.latency_ms if headline.rival else None,
            has_caveat=headline.standing is Standing.CAVEAT,
            is_wrong=headline.standing is Standing.WRONG,
        )


@dataclass(frozen=True, kw_only=True)
class ResultChange:
    """The latency on one module, before and after a new version or another JetPack."""

    module: str
    # "version" or "jetpack".
    cause: str
    before: str
    after: str
    before_ms: float
    after_ms: float
    # The change in latency. It is negative if the engine became faster.
    percent: float
    also_differs: list[str]
    text: str

    @classmethod
    def of(cls, change: Change) -> Self:
        return cls(
            module=change.after.kind.module,
            cause=change.cause,
            before=change.names[0],
            after=change.names[1],
            before_ms=change.before.latency_ms,
            after_ms=change.after.latency_ms,
            percent=100 * change.share,
            also_differs=[*change.others],
            text=change.text,
        )


@dataclass(frozen=True)
class ResultComparison:
    model: str
    # One for each kind of board. The one that matters most comes first.
    headlines: list[ResultHeadline]
    changes: list[ResultChange]

    @classmethod
    def of(cls, comparison: Comparison) -> Self:
        current = {each.kind for each in comparison.lineups if each.is_current}
        headlines = [
            ResultHeadline.of(each) for kind, each in comparison.headlines.items() if kind in current
        ]
        return cls(comparison.model, headlines, [*map(ResultChange.of, comparison.changes)])
