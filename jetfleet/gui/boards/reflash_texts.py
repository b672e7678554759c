"""The words of a review of new host keys, for "Needs you" and for the dialog."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from operator import add
from typing import TYPE_CHECKING

from jetfleet.boards.board import Board
from jetfleet.gui.core.words import names_of

if TYPE_CHECKING:
    from jetfleet.fleet.boards.reflash import Review


def question(boards: Sequence[Board]) -> str:
    if len(boards) == 1:
        return f"{boards[0].name} has a new host key. Was it reflashed?"
    return f"{names_of(boards)} have new host keys. Were they reflashed?"


def headline(reviews: Sequence[Review]) -> str:
    boards = [each.board for each in reviews]
    if all(each.is_of_jump_host for each in reviews):
        return f"The jump host of {names_of(boards)} has a new host key. Was it reinstalled?"
    return question(boards)


def destination_text(review: Review) -> str:
    """Says where the login goes, and whether a saved password goes with it."""
    if review.is_of_jump_host:
        what = "The jump host's saved password" if review.sends_password else "The login to the jump host"
        return f"{what} will go to {review.destination}."
    if review.sends_password:
        return f"Its saved password will go to {review.destination}."
    return f"No password is saved, so jetfleet will try your SSH keys at {review.destination}."


def restores_text(reviews: Sequence[Review]) -> str:
    return reduce(add, (each.forecast for each in reviews)).text


def shown_keys(reviews: Sequence[Review]) -> set[tuple[str, str]]:
    return {(each.shown.fingerprint, each.destination) for each in reviews if each.shown}
