"""Updates the store to match a lab file, and describes the changes."""

import uuid
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from jetfleet.boards.board import Board
from jetfleet.exchange.lab_file.host_keys import OfferedKey, offered_keys
from jetfleet.exchange.lab_file.merge_models import ModelMerge, WantedModel
from jetfleet.exchange.lab_file.schema import LabFile, usual_board_id
from jetfleet.exchange.lab_file.toml_reader import Table
from jetfleet.fleet.boards.inventory import remove_from_store
from jetfleet.fleet.lab import Lab
from jetfleet.fleet.losses import Contents, losses_between
from jetfleet.planning.lab_state import model_subject
from jetfleet.planning.setup import Setup, setup_of
from jetfleet.text import checked_name, did_you_mean, listed


@dataclass
class Applied:
    """The result of applying a lab file, or of a dry run."""

    changes: list[str] = field(default_factory=list)
    # What those changes delete, or replace with no earlier version kept.
    losses: list[str] = field(default_factory=list)
    removed_boards: list[Board] = field(default_factory=list)
    # What stays on those boards or in the keyring, and what has to be done there by hand.
    leftovers: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # What is in the lab but not in the file, and was not removed.
    extras: list[str] = field(default_factory=list)
    # The file's boards, as the lab has them afterwards.
    boards: list[Board] = field(default_factory=list)
    # The host keys that the file offers, unless they were accepted.
    new_keys: list[OfferedKey] = field(default_factory=list)

    @property
    def effects(self) -> list[str]:
        """Everything that the user is asked to agree to."""
        return [*self.changes, *self.losses]


class Merge:
    """Makes the changes of one lab file. Call `run` inside one database transaction."""

    def __init__(self, lab: Lab, described: LabFile, prune: bool, trust: bool, new_interface: bool) -> None:
        self._lab = lab
        self._store = lab.store
        self._file = described
        self._prune = prune
        self._trust = trust
        self._new_interface = new_interface
        self._lab_id = lab.store.lab_id
        self._boards: list[Board] = []
        self.applied = Applied()
        # Steps that cannot be rolled back. They run after the transaction is committed.
        self.afterwards: list[Callable[[], object]] = []

    def run(self, models: dict[str, WantedModel], setups: dict[str, Setup]) -> None:
        before = Contents.of(self._store)
        self._take_lab_id()
        self._merge_boards()
        self._boards = self._store.boards.all()
        self.applied.boards = [board for board in self._boards if board.name in self._file.boards]
        self._take_host_keys()
        ModelMerge(self._lab, self._file, self, self._new_interface).run(models)
        self._merge_setups(setups)
        if self.applied.changes:
            self.applied.losses = losses_between(before, Contents.of(self._store))

    def note_edit_times(self) -> None:
        """Records the current time as the edit time of the file's boards and models, even unchanged ones.

        Another computer may have applied a different file in the meantime, and this file must take priority.
        """
        board_ids = [board.id for board in self.applied.boards]
        self._store.edit_times.note([*board_ids, *map(model_subject, self._file.models)])

    def _take_lab_id(self) -> None:
        store, wanted = self._store, self._file.lab_id
        if wanted == store.lab_id:
            return
        is_unused = not (store.membership or store.models.all() or store.setups.all() or store.builds.all())
        if wanted and is_unused:
            store.database.change_lab_id(wanted)
            self._lab_id = wanted
            self.applied.changes.append(f"Set the lab's id to {wanted}")
        elif wanted:
            self.applied.notes.append(
                f"This lab keeps its id {store.lab_id}, but the file has the id {wanted}. "
                "To replace the engines that the file's lab installed, run `jetfleet sync --take-over`."
            )
        elif is_unused:
            self.applied.notes.append(
                f'Add the line lab = "{store.lab_id}" at the top of the file. Without it, each computer '
                "that applies the file is a separate lab, and does not replace the engines of the others."
            )

    def _merge_boards(self) -> None:
        boards, entries = self._store.boards, self._file.boards
        everyone = boards.all()
        by_name = {board.name: board for board in everyone}
        unnamed = {board.login: board for board in everyone if board.name not in entries}
        # A new name at a known address renames the board, which keeps its pinned key and its history.
        known = {
            name: by_name.get(name) or unnamed.pop(each.board.login, None) for name, each in entries.items()
        }
        kept_ids = {board.id for board in known.values() if board}
        for board in everyone:
            if board.id not in kept_ids and self.removes(f"the board {board.name}"):
                self._remove_board(board)
        # Change all addresses before checking any, because two boards may have swapped theirs.
        for name, found in known.items():
            if found and found.address != entries[name].board.address:
                boards.move(found.id, entries[name].board.address)
        logins: dict[object, str] = {}
        for name, entry in entries.items():
            if (first := logins.setdefault(entry.board.login, name)) != name:
                raise entry.place.error(
                    f"{first} has this address too. Give each board its own address.", "address"
                )
            with entry.place.locating_errors():
                if found := known[name]:
                    self._edit_board(found, entry.board)
        self._add_boards({name for name in entries if not known[name]}, {board.id for board in everyone})

    def _add_boards(self, names: set[str], used_ids: set[str]) -> None:
        boards = self._store.boards
        new_boards, taken = [], {board.login for board in boards.all()}
        for name, entry in self._file.boards.items():
            if name in names:
                board_id = entry.board.id or usual_board_id(self._lab_id, name)
                board_id = str(uuid.uuid4()) if board_id in used_ids else board_id
                used_ids.add(board_id)
                new_boards.append(replace(entry.board, id=board_id))
                if entry.board.login in taken:
                    with entry.place.locating_errors():
                        boards.check_is_new(new_boards[-1])
                self.applied.changes.append(f"Add the board {name} at {entry.board.address}")
        boards.add_unreached(new_boards)

    def _edit_board(self, board: Board, wanted: Board) -> None:
        def text(value: object) -> str:
            return (", ".join(value) if isinstance(value, tuple) else str(value or "")) or "none"

        differences = [
            f"{name}: {text(getattr(board, name))} → {text(getattr(wanted, name))}"
            for name in ("name", "address", "jump", "tags", "notes")
            if getattr(board, name) != getattr(wanted, name)
        ]
        if differences:
            self._store.boards.edit(replace(wanted, id=board.id))
            self.applied.changes.append(f"Change the board {board.name}: {'; '.join(differences)}")
        if (board.name, board.login) != (wanted.name, wanted.login):
            self.afterwards.append(partial(self._lab.disconnect, board.id))

    def _remove_board(self, board: Board) -> None:
        remove_from_store(self._store, board)
        self.applied.removed_boards.append(board)

    def _take_host_keys(self) -> None:
        offers: dict[str, OfferedKey] = {}
        for board in self.applied.boards:
            entry = self._file.boards[board.name]
            for offer in offered_keys(self._store, board, entry.host_key, entry.jump_host_key):
                offers.setdefault(offer.shown.route if offer.is_of_jump_host else board.id, offer)
        for offer in offers.values():
            if offer.pinned:
                self.applied.notes.append(offer.mismatch_text)
            elif self._trust:
                self.applied.changes.append(
                    f"Accept the host key {offer.shown.fingerprint} of {offer.subject}"
                )
                self.afterwards.append(partial(offer.pin, self._store))
            else:
                self.applied.new_keys.append(offer)

    def _merge_setups(self, by_name: dict[str, Setup]) -> None:
        stored = self._store.setups.all()
        wanted = {self.target(self._file.setups[name].place, name): setup for name, setup in by_name.items()}
        changed = {target: setup for target, setup in wanted.items() if setup != stored.get(target, Setup())}
        for target, setup in changed.items():
            items = ", ".join(_differing_items(stored.get(target, Setup()), setup))
            self.applied.changes.append(f"Change the set-up of {self.name_of(target)}: {items}")
        for target in stored:
            if target not in wanted and self.removes(f"the set-up of {self.name_of(target)}"):
                changed[target] = Setup()
        self._store.setups.propose(changed)
        setups = stored | changed
        for board in self._boards if any(each.health_command for each in wanted.values()) else []:
            if (setup := setup_of(board, setups)).health_command and not setup.start_command:
                raise self._file.place.error(
                    f"{board.name} has a health command, but no stop and start commands, so it would never "
                    "be "
                    "checked. Give them too, or give a service.",
                    "setup",
                )

    def removes(self, what: str) -> bool:
        """Records something that is not in the file, and says whether to remove it from the lab."""
        if self._prune:
            self.applied.changes.append(f"Remove {what}")
        else:
            self.applied.extras.append(what)
        return self._prune

    def target(self, place: Table, name: str, key: str | None = None) -> str:
        """Returns the board's id for a board name, or the checked @tag."""
        if name.startswith("@"):
            with place.locating_errors(key):
                tag = checked_name(name[1:], "tag")
            note = f"No board has the tag {tag!r} yet."
            if note not in self.applied.notes and not any(tag in board.tags for board in self._boards):
                self.applied.notes.append(note)
            return f"@{tag}"
        for board in self._boards:
            if board.name == name:
                return board.id
        names = [board.name for board in self._boards]
        raise place.error(
            f"There is no board {name!r}.{did_you_mean(name, names)} "
            f"The lab's boards: {listed(names) or 'none'}. A tag starts with @.",
            key,
        )

    def name_of(self, target: str) -> str:
        return next((board.name for board in self._boards if board.id == target), target)


def _differing_items(old: Setup, new: Setup) -> Iterator[str]:
    before, after = ({**vars(each), **each.files, "files": None, "unapproved": None} for each in (old, new))
    for item in before | after:
        if before.get(item) != after.get(item):
            yield f"no {item}" if after.get(item) is None else item
