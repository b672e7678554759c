"""Adding, scanning and removing boards."""

import uuid
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import replace

from jetfleet.boards.address import Address
from jetfleet.boards.board import Board
from jetfleet.errors import InputError, JetfleetError, LoginError
from jetfleet.fleet.lab import Lab
from jetfleet.fleet.link import ask_inventory
from jetfleet.fleet.login import Answers
from jetfleet.fleet.parallel import for_each
from jetfleet.ssh.private_keys import load_key
from jetfleet.text import checked_name, printable


def describe_board(
    address: str, name: str | None = None, jump: str | None = None, tags: Iterable[str] = ()
) -> Board:
    """A board that is not in the lab yet, from what the user typed."""
    parsed = Address.parse(address)
    name = checked_name(parsed.place if name is None else name, "board name")
    if name.startswith("@"):
        raise InputError(f"The board name {name!r} would read as a tag; leave out the @.")
    checked_tags = sorted({checked_name(tag.removeprefix("@"), "tag") for tag in tags})
    return Board(str(uuid.uuid4()), name, parsed, Address.parse(jump) if jump else None, tuple(checked_tags))


def edit_board(
    lab: Lab,
    board: Board,
    name: str | None = None,
    address: str | None = None,
    tags: Iterable[str] | None = None,
    notes: str | None = None,
) -> Board:
    """Its pinned host key goes along to a new address, so a mistyped one gets no login."""
    described = describe_board(
        str(board.address) if address is None else address,
        board.name if name is None else name,
        tags=board.tags if tags is None else tags,
    )
    text = board.notes if notes is None else printable(notes).strip()
    lab.store.boards.edit(
        replace(board, name=described.name, address=described.address, tags=described.tags, notes=text)
    )
    if (described.address, described.name) != (board.address, board.name):
        lab.disconnect(board.id)
    return lab.store.boards.get(board.id)


def key_file_is_locked(answers: Answers) -> bool:
    """Also refuses a file that is no key, before any board is contacted."""
    try:
        return answers.key_path is not None and load_key(answers.key_path) is None
    except LoginError as error:
        raise InputError(str(error)) from None


def add_board(lab: Lab, board: Board, answers: Answers) -> Board:
    """Keeps nothing unless the board could be logged in to and scanned."""
    key_file_is_locked(answers)
    lab.store.boards.check_is_new(board)
    visit = lab.doorman.enter(board, answers)
    with closing(visit.agent):
        inventory = ask_inventory(lab.store, visit.agent, board)
        lab.store.boards.check_is_new(board, inventory.hardware.serial)
        # The pin comes first: a window that sees the new board connects to it at once.
        lab.doorman.remember(board, visit)
        lab.store.boards.add(board, inventory)
    return lab.store.boards.get(board.id)


def log_in_again(lab: Lab, board: Board, answers: Answers) -> Board:
    """With a new password or key file, or with a secret that no keyring kept."""
    key_file_is_locked(answers)
    lab.link(board.id).scan(answers)
    return lab.store.boards.get(board.id)


def scan_boards(lab: Lab, boards: Sequence[Board]) -> list[Board]:
    """A board that could not be scanned comes back with a `problem`."""
    outcomes = for_each(boards, lambda board: lab.link(board.id).scan())
    scanned = {board.id: board for board in lab.store.boards.all()}
    return [
        replace(scanned[board.id], problem=str(outcome))
        if isinstance(outcome, JetfleetError)
        else scanned[board.id]
        for board, outcome in zip(boards, outcomes, strict=True)
        if board.id in scanned
    ]


def remove_board(lab: Lab, board: Board) -> None:
    """Changes nothing on the board, and keeps its past builds."""
    for build in lab.store.builds.active():
        if build.board_id == board.id:
            if board.state == "online":
                raise InputError(
                    f"{board.name} is still building {build.model}; wait, or cancel build {build.short_id}."
                )
            detail = "The board was removed from the lab while it was out of reach."
            lab.store.builds.update(build.id, state="interrupted", cause="unknown", detail=detail)
    lab.store.boards.remove(board.id)
    lab.disconnect(board.id)
    lab.doorman.forget(board)
