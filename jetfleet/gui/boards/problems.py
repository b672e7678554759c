"""Pairs a board's problem with the button that solves it."""

from functools import partial

from PySide6.QtWidgets import QWidget

from jetfleet.boards.board import Board, awaits_first_login
from jetfleet.errors import DifferentBoardError, HostKeyChangedError, LoginError
from jetfleet.gui.boards.actions import edit_board, log_in, review_host_keys
from jetfleet.gui.boards.lab_actions import scan_boards
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.widgets.callout import Message, Offer
from jetfleet.messages.plain_text import without_commands


def problem_of(bridge: Bridge, parent: QWidget, board: Board) -> Message | None:
    """Returns why jetfleet cannot use the board, or None if it can."""
    if not board.problem:
        return None
    name, why = board.name, without_commands(board.problem)
    edit = Offer("Edit the address…", partial(edit_board, bridge, parent, board))
    review = partial(review_host_keys, bridge, parent, [board])
    if board.state == HostKeyChangedError.state:
        title = f"{name} has a new host key. Was it reflashed?"
        return Message(Tone.WARNING, title, why, [Offer("Review and rebuild…", review)], "key")
    if board.state == DifferentBoardError.state:
        title = f"A different board may have the address of {name}"
        return Message(Tone.BAD, title, why, [edit, Offer("Review…", review)])
    if awaits_first_login(board):
        title = f"{name} needs a first login from this computer"
        offer = Offer("Log in…", partial(log_in, bridge, parent, [board], together=True))
        return Message(
            Tone.WARNING, title, "You will see its host key before any password is sent.", [offer], "key"
        )
    if board.state == LoginError.state:
        offer = Offer("Log in…", partial(log_in, bridge, parent, [board]))
        return Message(Tone.BAD, f"jetfleet cannot log in to {name}", why, [offer], "lock")
    offers = [edit, Offer("Try now", partial(scan_boards, bridge, [board]))]
    return Message(Tone.WARNING, f"{name} is offline", why, offers, "wifi-slash")
