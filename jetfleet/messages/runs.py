"""Gives runs their titles."""

from collections.abc import Collection, Iterable

from jetfleet.planning.runs import RunBuilds
from jetfleet.text import counted

_MOST_NAMED = 2


def sync_title(
    boards: Collection[str], is_whole_lab: bool, models: Collection[str] | None, is_after_reflash: bool
) -> str:
    if is_after_reflash:
        return f"{named(boards, 'board')} after a reflash"
    if models is None:
        return "Rebuild all" if is_whole_lab else f"Rebuild {named(boards, 'board')}"
    return f"Rebuild {named(models, 'model')}" + ("" if is_whole_lab else f" on {named(boards, 'board')}")


def build_title(models: Iterable[str], boards: Iterable[str], is_trial: bool) -> str:
    return f"{'Trial of' if is_trial else 'Build'} {named(models, 'model')} on {named(boards, 'board')}"


def rollback_title(models: Iterable[str]) -> str:
    return f"Roll back {named(models, 'model')}"


def title_of(group: RunBuilds) -> str:
    """Returns the run's title. Builds that were stored without a run are named after what they did."""
    if group.run:
        return group.run.title
    first, models = group.builds[0], [build.model for build in group.builds]
    if first.request.is_rollback:
        return rollback_title(models)
    return build_title(models, (build.board for build in group.builds), first.trial)


def named(names: Iterable[str], noun: str) -> str:
    """Returns `nano-1`, `nano-1 and nano-2`, or `3 boards`."""
    distinct = [*dict.fromkeys(names)]
    return " and ".join(distinct) if 0 < len(distinct) <= _MOST_NAMED else counted(len(distinct), noun)
