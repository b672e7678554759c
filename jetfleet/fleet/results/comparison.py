"""Puts together everything that the results say about one model."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from jetfleet.boards.board import Board
from jetfleet.builders.build_record import Build
from jetfleet.fleet.results.changes import Change, changes
from jetfleet.fleet.results.configurations import BoardKind, configurations, installed_builds
from jetfleet.fleet.results.differences import Differences
from jetfleet.fleet.results.headline import Headline, Standing, headline
from jetfleet.fleet.results.lineup import Lineup, lineups
from jetfleet.models.version import ModelVersion


@dataclass(frozen=True)
class Comparison:
    model: str = ""
    lineups: Sequence[Lineup] = ()
    # The headline of each kind of board. The one that matters most comes first.
    headlines: dict[BoardKind, Headline] = field(default_factory=dict)
    changes: Sequence[Change] = ()


def compare_results(
    model: str, builds: Sequence[Build], boards: Sequence[Board], versions: Sequence[ModelVersion]
) -> Comparison:
    """Compares one model's builds, which must be newest first. A removed model has no `versions`."""
    differences = Differences(versions)
    found = configurations(builds, installed_builds(builds, boards))
    made = lineups(found, boards, differences)
    headlines = [(each, headline(each, made, differences)) for each in made]
    headlines.sort(key=lambda pair: _importance(*pair), reverse=True)
    by_kind = {lineup.kind: each for lineup, each in headlines}
    return Comparison(model, made, by_kind, changes(found, made, differences))


def _importance(lineup: Lineup, said: Headline) -> tuple[bool, ...]:
    could_be_faster = said.rival is not None and not said.subject.installed_on
    return lineup.is_current, said.standing is Standing.WRONG, could_be_faster, said.rival is not None
