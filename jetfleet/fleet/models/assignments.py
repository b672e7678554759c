"""Assigns models to boards and tags, and removes those assignments."""

from collections.abc import Collection, Mapping, Sequence, Set
from dataclasses import replace
from typing import Any

from jetfleet.boards.board import Board
from jetfleet.builders.registry import usual_builder
from jetfleet.errors import InputError
from jetfleet.fleet.models.calibration import with_builder_for_cache
from jetfleet.models.assigned import layered, with_options
from jetfleet.models.options import ASSIGNABLE_OPTIONS, OPTIONS
from jetfleet.models.version import ModelVersion, VersionState, timing_only_text
from jetfleet.planning.assignments import (
    Assignment,
    assigned_options,
    is_canary_on,
    path_taken_text,
    paths_by_board,
)
from jetfleet.planning.engine_paths import check_companion_names, checked_engine_path
from jetfleet.planning.version_texts import misfit_text
from jetfleet.store.store import Store
from jetfleet.text import command_text


def targets_of(store: Store, names: Sequence[str], in_use: Collection[str] = ()) -> list[str]:
    """Converts board names to ids. A tag stays a tag, so that it also covers the boards that get it later."""
    # The tags in `in_use` are accepted even if no board has them, because their entries can still be removed.
    ids = {
        board.name: board.id for board in store.boards.select([name for name in names if name not in in_use])
    }
    return list(
        dict.fromkeys(
            name if name.startswith("@") else ids.get(name) or store.boards.named(name).id for name in names
        )
    )


def assign(
    store: Store,
    model_name: str,
    names: Sequence[str],
    engine_path: str | None = None,
    options: Mapping[str, Any] | None = None,
    resets_options: bool = False,
) -> None:
    """Assigns a model to boards and tags.

    An existing assignment keeps its path if `engine_path` is None, and keeps the options that are not given.
    An empty path means the model's own path.
    """
    earlier = {each.target: each for each in store.assignments.all() if each.model == model_name}
    changed = []
    for target in targets_of(store, names):
        old = earlier.get(target, Assignment(model_name, target))
        path = old.engine_path if engine_path is None else engine_path
        kept = {} if resets_options else old.options
        changed.append(replace(old, engine_path=path, options=layered([kept, options or {}])))
    change_assignments(store, model_name, changed)


def assign_if_missing(store: Store, model: ModelVersion, boards: Sequence[Board]) -> None:
    """Assigns the model to each board that does not have it yet, either directly or through a tag."""
    paths = paths_by_board(boards, [model], store.assignments.all())
    change_assignments(
        store, model.name, [Assignment(model.name, each.id) for each in boards if not paths[each.id]]
    )


def change_assignments(
    store: Store, model_name: str, changed: Sequence[Assignment], dropped: Collection[str] = ()
) -> None:
    """Stores the model's assignments in `changed`, and unassigns it from the targets in `dropped`.

    If any of the changes is invalid, nothing is changed.
    """
    model = store.models.named(model_name)
    for each in changed:
        if not each.target.startswith("@"):
            store.boards.get(each.target)
        if name := min(each.options.keys() - ASSIGNABLE_OPTIONS.keys(), default=None):
            raise InputError(
                f"An assignment cannot have {OPTIONS[name].mention}. Give its engine path instead."
            )
    added = [
        replace(each, engine_path=checked_engine_path(each.engine_path) if each.engine_path else None)
        for each in changed
    ]
    targets = {each.target for each in added}
    replaced = {*targets, *dropped}
    kept = [
        each for each in store.assignments.all() if each.model != model.name or each.target not in replaced
    ]
    for version in filter(None, [model, store.models.find(model.name, VersionState.CANARY)]):
        _check_options_fit(store, version, targets, [*kept, *added], refuses_timing_only=True)
    _check_paths_are_free(store, model, targets, [*kept, *added])
    store.assignments.replace(model.name, [*replaced], added)


def check_assignments_fit(store: Store, version: ModelVersion) -> None:
    """Raises InputError if the model's assignments rule out this version, which is about to be used."""
    assignments = store.assignments.all()
    targets = {each.target for each in assignments if each.model == version.name}
    _check_options_fit(store, version, targets, assignments, refuses_timing_only=False)
    _check_paths_are_free(store, version, targets, assignments)


def _check_options_fit(
    store: Store,
    version: ModelVersion,
    targets: set[str],
    assignments: Sequence[Assignment],
    refuses_timing_only: bool,
) -> None:
    """Raises InputError if the options or the path on one of these targets do not suit the version."""
    own = [each for each in assignments if each.model == version.name]
    for each in own:
        check_companion_names(version, each.engine_path or version.engine_path)
    # Each different set of options is checked once, under the name of the first place that has it.
    cases: dict[str, tuple[str, Mapping[str, Any]]] = {}
    if not any(each.options for each in own):
        cases |= {"": ("", {})} if targets else {}
    else:
        boards = [board for board in store.boards.all() if targets.intersection(board.targets)]
        unused_tags = targets.difference(*(board.targets for board in boards))
        places = [(each.target, each.options) for each in own if each.target in unused_tags]
        for board in boards:
            if version.state != VersionState.CANARY or is_canary_on(version, board):
                places.append((board.name, assigned_options(version.name, board, own)))
        cases = {repr(options): (place, options) for place, options in reversed(places)}
    for place, options in cases.values():
        if options:
            try:
                _check_fits(store, with_options(version, options))
            except InputError as error:
                advice = (
                    "To change an assignment's options, assign the model again (--reset-options drops them)."
                )
                raise InputError(f"{misfit_text(version, place, str(error))} {advice}") from None
        elif version.timing_only and refuses_timing_only:
            raise InputError(timing_only_text(version))


def _check_fits(store: Store, model: ModelVersion) -> None:
    usual_builder(model.resolve()).check_options(model.resolve())
    if model.timing_only:
        raise InputError(timing_only_text(model))
    if with_builder_for_cache(store.blobs, model) is not model:
        raise InputError(
            "Only the python builder reads this calibration cache. Choose it (--builder python)."
        )


def check_build_paths_are_free(store: Store, model: ModelVersion, boards: Sequence[Board]) -> None:
    """Raises if a build would put the model's engine at a path that another model is assigned to."""
    as_if_assigned = [Assignment(model.name, board.id) for board in boards]
    # These come first, so that an engine path that was given for the board overrides them.
    _check_paths_are_free(
        store, model, {board.id for board in boards}, [*as_if_assigned, *store.assignments.all()]
    )


def _check_paths_are_free(
    store: Store, model: ModelVersion, targets: Set[str], assignments: Sequence[Assignment]
) -> None:
    """Raises if, on a board of these targets, the model has the same engine path as another model."""
    own_paths = {each.engine_path for each in assignments if each.model == model.name and each.engine_path}
    own_paths.add(model.engine_path)
    assigned_there = {each.model for each in assignments if each.engine_path in own_paths}
    rivals = [
        other
        for other in store.models.all()
        if other.name != model.name and (other.name in assigned_there or other.engine_path in own_paths)
    ]
    # This is the usual case, and returning here saves reading every board.
    if not rivals:
        return
    boards = [board for board in store.boards.all() if targets & {*board.targets}]
    paths_of = paths_by_board(boards, [model, *rivals], assignments)
    for board in boards:
        on_board = paths_of[board.id]
        for other, taken in on_board.items():
            if other != model.name and taken == on_board[model.name]:
                raise InputError(path_taken_text(board.name, other, taken))


def unassign(store: Store, model_name: str, names: Sequence[str]) -> None:
    """Removes the model's assignments to these boards and tags. The engines stay on the boards.

    Unassigning a tag also removes the direct assignments of the boards that have the tag.
    """
    model = store.models.named(model_name)
    assigned = {each.target for each in store.assignments.all() if each.model == model.name}
    targets = set(targets_of(store, names, assigned))
    for board in store.boards.all():
        if board.id in targets and (tags := assigned.intersection(board.targets) - targets):
            raise InputError(
                f"{model.name} is assigned to {board.name} through {min(tags)}. "
                f"Remove that tag from the board, or run {command_text('unassign', model.name, min(tags))}."
            )
    tagged = [board.id for board in store.boards.all() if targets.intersection(board.targets)]
    store.assignments.replace(model.name, [*targets, *tagged])
