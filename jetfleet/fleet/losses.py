"""Lists what a change deletes from the lab, so that the user can read the list before confirming."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from jetfleet.boards.board import Board
from jetfleet.models.network import ETLT
from jetfleet.models.option_words import options_text
from jetfleet.models.version import ModelVersion
from jetfleet.planning.assignments import Assignment
from jetfleet.planning.setup import Archive, Setup, SetupFile, setup_of
from jetfleet.store.store import Store
from jetfleet.text import counted, listed, size_text


@dataclass(frozen=True)
class Contents:
    """A snapshot of everything that users have added to a lab."""

    # By id.
    boards: Mapping[str, Board]
    # Every version, by the model's name.
    models: Mapping[str, list[ModelVersion]]
    assignments: list[Assignment]
    setups: Mapping[str, Setup]

    @classmethod
    def of(cls, store: Store) -> "Contents":
        return cls(
            {board.id: board for board in store.boards.all()},
            {model.name: store.models.versions(model.name) for model in store.models.all()},
            store.assignments.all(),
            store.setups.all(),
        )

    def without_model(self, name: str) -> "Contents":
        return replace(
            self,
            models={other: versions for other, versions in self.models.items() if other != name},
            assignments=[each for each in self.assignments if each.model != name],
        )

    def name_of(self, target: str) -> str:
        return self.boards[target].name if target in self.boards else target


def losses_between(before: Contents, after: Contents) -> list[str]:
    """Returns one line for each thing that is deleted, or replaced without keeping its old version."""
    return [
        *_board_losses(before, after),
        *_model_losses(before, after),
        *_assignment_losses(before, after),
        *_setup_losses(before, after),
    ]


def _board_losses(before: Contents, after: Contents) -> Iterator[str]:
    for old in before.boards.values():
        if (new := after.boards.get(old.id)) is None:
            yield (
                f"The board {old.name}, with its history, notes, accepted host key and saved passwords, "
                "and jetfleet's key and working files on it"
            )
            continue
        if tags := [tag for tag in old.tags if tag not in new.tags]:
            line = f"The {'tags' if len(tags) > 1 else 'tag'} {', '.join(tags)} of {old.name}"
            if also_lost := _lost_with_tags(old, new, after):
                line += f", through which it has {', '.join(also_lost)}"
            yield line
        if old.notes not in new.notes:
            yield f"The notes on {old.name}: {old.notes!r}"


def _lost_with_tags(old: Board, new: Board, lab: Contents) -> list[str]:
    """Returns the models and set-up items that the board had only through its removed tags."""

    def models(board: Board) -> set[str]:
        targets = set(board.targets)
        return {each.model for each in lab.assignments if each.target in targets}

    items = _items(setup_of(old, lab.setups)).keys() - _items(setup_of(new, lab.setups)).keys()
    return [
        *(f"the model {name}" for name in sorted(models(old) - models(new))),
        *(f"the set-up's {item}" for item in sorted(items)),
    ]


def _model_losses(before: Contents, after: Contents) -> Iterator[str]:
    kept = {file.sha256 for versions in after.models.values() for each in versions for file in each.files}
    for name, versions in before.models.items():
        if name in after.models:
            continue
        yield f"The model {name}, with {counted(len(versions), 'version')}"
        files = {file.sha256: file for each in versions for file in each.files if file.sha256 not in kept}
        if files:
            names = listed([*dict.fromkeys(file.name for file in files.values())])
            size = size_text(sum(file.size for file in files.values()))
            yield f"jetfleet's copy of {counted(len(files), 'file')} of {name} ({size}): {names}"
        if any(each.network.format == ETLT for each in versions):
            yield f"The TAO key of {name}, if the keyring has it"


def _assignment_losses(before: Contents, after: Contents) -> Iterator[str]:
    paths = {(each.model, each.target): each.engine_path for each in after.assignments}
    options = {(each.model, each.target): each.options for each in after.assignments}
    removed_targets: dict[str, list[str]] = {}
    for each in before.assignments:
        where = before.name_of(each.target)
        if (each.model, each.target) not in paths:
            removed_targets.setdefault(each.model, []).append(where)
        elif each.engine_path not in (None, paths[each.model, each.target]):
            yield f"The engine path {each.engine_path} of {each.model} on {where}"
        now = options.get((each.model, each.target), each.options)
        if lost := {name: value for name, value in each.options.items() if (name, value) not in now.items()}:
            yield f"The options of {each.model} on {where}: {options_text(lost)}"
    for model, names in removed_targets.items():
        yield f"The assignment of {model} to {', '.join(sorted(names))}; installed engines stay on the boards"


def _setup_losses(before: Contents, after: Contents) -> Iterator[str]:
    for target, setup in before.setups.items():
        new = _items(after.setups.get(target, Setup()))
        # A sync does not undo anything on a board that was removed from the lab.
        is_undone = target.startswith("@") or target in after.boards
        for item, value in _items(setup).items():
            if new.get(item) == value:
                continue
            line = f"In the set-up of {before.name_of(target)}, {_item_text(item, value)}"
            if item in new:
                line += ", which is replaced"
            elif is_undone:
                line += ", which the next sync undoes"
            yield line


def _items(setup: Setup) -> dict[str, object]:
    """Returns the set-up's values, each under the name of its field or the path of its file."""
    fields = {name: value for name, value in vars(setup).items() if name not in ("files", "unapproved")}
    return {name: value for name, value in fields.items() if value is not None} | setup.files


def _item_text(item: str, value: object) -> str:
    if isinstance(value, SetupFile):
        return f"the file {item}"
    return f"{item} = {value.text if isinstance(value, Archive) else repr(value)}"
