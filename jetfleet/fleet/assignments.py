"""Saying which models belong on which boards."""

from collections.abc import Sequence
from dataclasses import replace

from jetfleet.errors import InputError
from jetfleet.models.options import checked_board_path
from jetfleet.models.version import timing_only_text
from jetfleet.planning.assignments import Assignment, assigned_paths
from jetfleet.store.store import Store
from jetfleet.text import command_text


def targets_of(store: Store, names: Sequence[str], must_match: bool = True) -> list[str]:
    """A tag stays a tag, so that it also covers the boards that get it later."""
    if must_match:
        store.boards.select(names)
    return list(
        dict.fromkeys(name if name.startswith("@") else store.boards.named(name).id for name in names)
    )


def assign(store: Store, model_name: str, names: Sequence[str], engine_path: str | None = None) -> None:
    """With no `engine_path` an earlier one stays, and an empty one goes back to the model's."""
    model, targets = store.models.named(model_name), targets_of(store, names)
    if model.timing_only:
        raise InputError(timing_only_text(model))
    earlier = {(each.model, each.target): each for each in store.assignments.all()}
    added = [earlier.get((model.name, target), Assignment(model.name, target)) for target in targets]
    if engine_path is not None:
        path = checked_board_path(engine_path, "an engine path") if engine_path else None
        added = [replace(each, engine_path=path) for each in added]
    everything = [*(earlier | {(each.model, each.target): each for each in added}).values()]
    models = store.models.all()
    for board in store.boards.select(names):
        paths = assigned_paths(board, models, everything)
        for other, taken in paths.items():
            if other != model.name and taken == paths[model.name]:
                raise InputError(
                    f"On {board.name}, {other} already goes to {taken}; choose another engine path."
                )
    store.assignments.replace(model.name, targets, added)


def unassign(store: Store, model_name: str, names: Sequence[str]) -> None:
    """The engines stay on the boards. Naming a tag also frees the boards that have it."""
    model, targets = store.models.named(model_name), set(targets_of(store, names, must_match=False))
    assigned = {each.target for each in store.assignments.all() if each.model == model.name}
    store.boards.select([name for name in names if name not in assigned] or [])
    for board in store.boards.all():
        if board.id in targets and (tags := assigned.intersection(board.targets) - targets):
            raise InputError(
                f"{board.name} has {model.name} through {min(tags)}; take that tag off the board, "
                f"or run {command_text('unassign', model.name, min(tags))}."
            )
    tagged = [board.id for board in store.boards.all() if targets.intersection(board.targets)]
    store.assignments.replace(model.name, [*targets, *tagged])
