"""Saves a new version of a model: as its current version, or as a canary for some boards."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from jetfleet.errors import InputError
from jetfleet.fleet.models.assignments import check_assignments_fit
from jetfleet.fleet.models.interface_changes import NewInterfaceError, interface_changes
from jetfleet.models.option_kinds import option_text
from jetfleet.models.option_rules import changes_between
from jetfleet.models.version import ModelVersion, VersionState
from jetfleet.planning.assignments import assigned_paths, is_canary_on
from jetfleet.planning.version_choice import rejected_everywhere
from jetfleet.planning.version_texts import promote_command, rejected_text
from jetfleet.store.store import Store
from jetfleet.text import command_text, listed


@dataclass(frozen=True)
class Release:
    """Says who gets a new version, and what the user has agreed to."""

    # Board ids and @tags. If there are any, the version is a canary for them.
    only: Sequence[str] = ()
    allows_new_interface: bool = False


@dataclass(frozen=True)
class Saved:
    version: ModelVersion
    is_new: bool
    # What differs from the version that it follows.
    changes: list[str]
    notes: list[str]


def version_to_follow(store: Store, name: str, release: Release) -> ModelVersion | None:
    """Returns the version that a new one inherits from. A canary follows the canary before it."""
    return (store.models.find(name, VersionState.CANARY) if release.only else None) or store.models.find(name)


def check_may_add_calibration(store: Store, name: str) -> None:
    """Raises if the version that an assignment's calibration makes would change more than is expected."""
    opening, current = f"A calibration makes a new version of {name}, which would", store.models.named(name)
    if canary := store.models.find(name, VersionState.CANARY):
        raise InputError(
            f"{opening} end its canary, version {canary.number}. Promote or revert the canary first."
        )
    if rejected_everywhere(current, store.rejections.in_force(name)):
        raise InputError(
            f"{opening} have the files of the rejected version {current.number}. First add a corrected "
            f"version, or run {command_text('model', 'revert', name)}."
        )


def save_version(store: Store, version: ModelVersion, given: Mapping[str, Any], release: Release) -> Saved:
    """Adds the version, unless the current version or the canary has the same files and options."""
    name = version.name
    with store.database.writing():
        current, canary = store.models.find(name), store.models.find(name, VersionState.CANARY)
        version = replace(version, number=store.models.next_number(name))
        if release.only:
            version = replace(version, state=VersionState.CANARY, canary_targets=[*release.only])
            _check_canary(store, version, current)
        if current and not (release.only or _changes(current, version)):
            if current.options.config_values != version.options.config_values:
                store.models.remember_config(current, version.options.config_values)
            return Saved(current, False, [], _rejection_notes(store, current))
        if canary and not _changes(canary, version):
            return _keep_canary(store, canary, version, current)
        if current and not release.allows_new_interface:
            # The user has agreed to the canary's inputs and outputs already.
            found = [
                interface_changes(store.blobs, each, version, given) for each in (current, canary) if each
            ]
            if all(found):
                raise NewInterfaceError(name, found[0])
        check_assignments_fit(store, version)
        store.models.add(version)
    earlier = canary if canary and release.only else current
    notes = [f"This ends the canary, version {canary.number}."] if canary else []
    return Saved(
        version, True, _changes(earlier, version) if earlier else [], notes + _rejection_notes(store, version)
    )


def _keep_canary(
    store: Store, canary: ModelVersion, wanted: ModelVersion, current: ModelVersion | None
) -> Saved:
    """Promotes the canary, or gives it other boards, because the new version is the same."""
    kept = replace(canary, state=wanted.state, canary_targets=wanted.canary_targets)
    if is_new := kept != canary:
        check_assignments_fit(store, kept)
        store.models.set_state(canary, VersionState(kept.state), kept.canary_targets)
    return Saved(
        kept, is_new, _changes(current, kept) if current and is_new else [], _rejection_notes(store, kept)
    )


def _changes(earlier: ModelVersion, version: ModelVersion) -> list[str]:
    changes = changes_between(earlier, version)
    if not changes and version.shapes != earlier.shapes:
        # An earlier jetfleet did not know which sizes share a name.
        return [f"shapes: {option_text(earlier.shapes)} → {option_text(version.shapes)}"]
    return changes


def _check_canary(store: Store, canary: ModelVersion, current: ModelVersion | None) -> None:
    name = canary.name
    if current is None:
        raise InputError(
            f"{name} has no version yet, so there is nothing to try a canary against. Add it without --only, "
            "and assign it to those boards."
        )
    if not _changes(current, canary):
        raise InputError(
            f"This is the same as version {current.number} of {name}, which is current. A canary needs a new "
            "file or other options."
        )
    if canary.engine_path != current.engine_path:
        raise InputError(
            f"A canary is installed at the current version's engine path, {current.engine_path}. To use "
            "another "
            "path on some boards, give it in their assignment."
        )


def unassigned_canary_note(store: Store, version: ModelVersion) -> str | None:
    """Names the boards of a canary that will not get it, because the model is not assigned to them."""
    if version.state != VersionState.CANARY:
        return None
    assignments = [each for each in store.assignments.all() if each.model == version.name]
    boards = (board for board in store.boards.all() if is_canary_on(version, board))
    names = [board.name for board in boards if not assigned_paths(board, [version], assignments)]
    return (
        f"{version.name} is not assigned to {listed(names)}. Assign it, or a sync does not install the "
        "canary there."
        if names
        else None
    )


def _rejection_notes(store: Store, version: ModelVersion) -> list[str]:
    rejections = [each for each in store.rejections.in_force(version.name) if each.is_of(version)]
    if not rejections:
        return []
    widest = min(rejections, key=lambda each: each.platform is not None)
    again = promote_command(version)
    return [
        f"{rejected_text(version, widest)} Adding the same files does not change that. To try it again, run "
        f"{again}."
    ]
