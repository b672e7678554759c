"""Promotes and reverts the versions of a model, and says which version is in effect."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from jetfleet.boards.board import Board
from jetfleet.builders.cache_keys import version_key
from jetfleet.builders.rejection import Grounds, Rejection, new_rejection
from jetfleet.errors import InputError
from jetfleet.fleet.models.assignments import check_assignments_fit
from jetfleet.models.assigned import with_options
from jetfleet.models.version import ModelVersion, VersionState
from jetfleet.planning.assignments import assigned_options, is_canary_on, with_assigned_variants
from jetfleet.planning.version_choice import content_key, rejected_everywhere, stand_in
from jetfleet.planning.version_texts import misfit_text
from jetfleet.store.store import Store
from jetfleet.text import command_text


@dataclass(frozen=True)
class VersionChange:
    """The result of promoting or reverting a model."""

    # The version that is current now.
    version: ModelVersion
    summary: str


def in_effect(store: Store, current: ModelVersion, rejections: Sequence[Rejection]) -> ModelVersion:
    """Returns the current version. If that is rejected, returns the one that stands in for it, if any."""
    if not rejected_everywhere(current, rejections):
        return current
    good = stand_in(
        current, store.models.versions(current.name), store.builds.passed(current.name), rejections
    )
    return (
        replace(good, state=VersionState.CURRENT) if good else replace(current, state=VersionState.REJECTED)
    )


def version_for(store: Store, model: ModelVersion, board: Board) -> ModelVersion:
    """Returns the version to build on a board, with its options there. That may be the canary."""
    version, canary = model.stored, store.models.find(model.name, VersionState.CANARY)
    is_meant = canary and version.state == VersionState.CURRENT and is_canary_on(canary, board)
    if canary and is_meant and not rejected_everywhere(canary, store.rejections.in_force(model.name)):
        version = canary
    try:
        return with_options(version, assigned_options(model.name, board, store.assignments.of(board)))
    except InputError as error:
        raise InputError(misfit_text(version, board.name, str(error))) from None


def promote(store: Store, name: str, number: int | None) -> VersionChange:
    """Makes a version current, and lifts its rejections. The default is the canary, or else the last."""
    with store.database.writing():
        current, canary = store.models.named(name), store.models.find(name, VersionState.CANARY)
        version = (canary or current) if number is None else store.models.named(name, number)
        was_rejected = _make_current(store, version, current)
    if version.number != current.number:
        lifted = " It is no longer rejected, and goes to every board." if was_rejected else ""
        return _change(version, f"Version {version.number} of {name} is now current.{lifted}")
    if was_rejected:
        return _change(version, f"Version {version.number} of {name} is current, and is no longer rejected.")
    if number is None:
        raise InputError(
            f"{name} has no canary, and its current version {current.number} is not rejected. To choose "
            "another "
            f"version, give its number (--version). {command_text('model', 'show', name)} lists them."
        )
    return _change(version, f"Nothing changed: version {version.number} of {name} is current already.")


def revert(store: Store, name: str, number: int | None) -> VersionChange:
    """Makes an earlier version current, and rejects the one that it leaves. By default it ends the canary."""
    with store.database.writing():
        current, canary = store.models.named(name), store.models.find(name, VersionState.CANARY)
        if number is not None:
            version = store.models.named(name, number)
        else:
            version = current if canary else _last_good_before(store, current)
        if version.number > current.number:
            forward = command_text("model", "promote", name, "--version", str(version.number))
            raise InputError(
                f"Version {version.number} of {name} is newer than the current version {current.number}. "
                f"To make it current, run {forward}."
            )
        left = [each for each in (current, canary) if each and each.number != version.number]
        if not left:
            return _change(
                version, f"Nothing changed: version {version.number} of {name} is current already."
            )
        if canary:
            store.models.end_canary(name)
        if version.number != current.number:
            _make_current(store, version, current)
        # A CI job that still has the newer file would otherwise install it again.
        bad = [each for each in left if content_key(each) != content_key(version)]
        store.rejections.add(
            new_rejection(
                Grounds.REVERT, each, store.database.now(), None, version_key(each) != version_key(version)
            )
            for each in bad
        )
    ending = f"The canary, version {canary.number}, has ended. " if canary else ""
    return _change(
        version,
        f"{ending}Version {version.number} of {name} is "
        f"{'still' if version.number == current.number else 'now'} current.",
    )


def _change(version: ModelVersion, summary: str) -> VersionChange:
    return VersionChange(replace(version, state=VersionState.CURRENT, canary_targets=[]), summary)


def _make_current(store: Store, version: ModelVersion, current: ModelVersion) -> bool:
    """Returns whether the version had been rejected."""
    if version.number != current.number:
        check_assignments_fit(store, version)
        store.models.set_state(version, VersionState.CURRENT)
    variants = with_assigned_variants([version], store.assignments.all())
    return bool(store.rejections.lift(version.name, lambda each: any(map(each.is_of, variants))))


def _last_good_before(store: Store, current: ModelVersion) -> ModelVersion:
    rejections = store.rejections.in_force(current.name)
    for version in reversed(store.models.versions(current.name)):
        was_current = version.number < current.number and not version.canary_targets
        if was_current and not any(each.is_of(version) for each in rejections):
            return version
    raise InputError(
        f"{current.name} has no earlier version that is not rejected. "
        f"{command_text('model', 'show', current.name)} lists the versions."
    )
