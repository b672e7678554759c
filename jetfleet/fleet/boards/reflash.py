"""Accepts a board again after a reflash.

The new machine's login is saved only after its serial is checked.
"""

from contextlib import closing
from dataclasses import dataclass, field, replace

from jetfleet.app_log import log, log_ignored
from jetfleet.boards.address import Address
from jetfleet.boards.board import NEEDS_REVIEW, Board
from jetfleet.errors import (
    DifferentBoardError,
    HostKeyChangedError,
    InputError,
    JetfleetError,
    LoginError,
    ShownKey,
    UnknownHostKeyError,
)
from jetfleet.fleet.boards.inventory import key_file_is_locked
from jetfleet.fleet.boards.manual_cleanup import warn_about_leftovers
from jetfleet.fleet.boards.reflash_forecast import Forecast
from jetfleet.fleet.connection.link import ask_inventory, different_board_error, is_different_board
from jetfleet.fleet.connection.login import Answers
from jetfleet.fleet.lab import Lab

# Accepting a board adds at most three history entries: the reflash, the stack and the power mode.
_MAX_HISTORY_ENTRIES = 3


@dataclass(frozen=True)
class Review:
    """What the user must confirm before a board is accepted. `shown` is None if the host key is unchanged."""

    board: Board
    shown: ShownKey | None = None
    # Whether a saved password, for the login or for sudo, goes to the machine once its key is accepted.
    sends_password: bool = False
    # This computer has no earlier host key for the board, so `shown` does not suggest a reflash.
    is_first: bool = False
    forecast: Forecast = field(default_factory=Forecast)
    # Why the board showed no key. Such a review cannot be accepted.
    error: JetfleetError | None = None

    @property
    def destination(self) -> str:
        """The user and the address of the login to the machine that shows the key."""
        return str(self.board.jump) if self.is_of_jump_host else self.board.display_address

    @property
    def needs_trust(self) -> bool:
        """Whether there is anything to accept: a new key, or another board with the same key."""
        return self.shown is not None or (self.board.state in NEEDS_REVIEW and not self.error)

    @property
    def suggests_reflash(self) -> bool:
        return self.shown is not None and not self.is_first and self.board.seen_at is not None

    @property
    def is_of_jump_host(self) -> bool:
        return self.shown is not None and self.shown.route != self.board.route

    @property
    def warning(self) -> str:
        if self.is_first:
            owner = f"the jump host of {self.board.name}" if self.is_of_jump_host else self.board.name
            return f"This computer has not accepted a host key for {owner} yet, so nothing was sent to it."
        if self.is_of_jump_host:
            return (
                f"The jump host of {self.board.name} has a new host key. It may be another machine. If you "
                "continue, the jump host's password will be sent to it."
            )
        if self.shown:
            return (
                f"{self.board.address.place} has a new host key. {self.board.name} may have been reflashed, "
                "or this may be another machine. If you continue, the password will be sent to it."
            )
        return (
            str(self.error or "")
            or self.board.problem
            or f"The host key of {self.board.name} has not changed."
        )


def address_with_user(board: Board, user: str | None) -> Address:
    try:
        return Address.parse(f"{user or board.address.user}@{board.address.place}")
    except InputError:
        raise InputError(
            f"{user!r} is not a user name. Give only the account's name, such as nvidia."
        ) from None


def review_board(lab: Lab, board: Board) -> Review:
    """Checks the board's host key, and returns what the user must confirm.

    It first searches for the board at the lab's other addresses. It does not log in to a host with a new key.
    """
    shown, is_first = None, False
    try:
        lab.link(board.id).scan()
    except (HostKeyChangedError, UnknownHostKeyError) as error:
        shown, is_first = error.shown, isinstance(error, UnknownHostKeyError)
    except DifferentBoardError as error:
        if isinstance(error.__cause__, HostKeyChangedError):
            raise
    except LoginError as error:
        log_ignored(error, f"looking for a reflash of {board.name}")
    log.debug("%s: new host key to review: %s", board.name, shown.fingerprint if shown else "none")
    review = Review(lab.store.boards.get(board.id), shown, is_first=is_first)
    return replace(review, sends_password=lab.authenticator.has_password(board, review.is_of_jump_host))


def trust_board(
    lab: Lab, review: Review, answers: Answers, user: str | None = None, adopt: bool = False
) -> Board:
    """Accepts the reviewed host key and logs in. With `adopt`, the serial number does not have to match."""
    key_file_is_locked(answers)
    if review.error:
        raise review.error
    if review.shown and review.is_of_jump_host:
        log.debug("%s: pinning the jump host's key %s", review.board.name, review.shown.fingerprint)
        lab.authenticator.pin(review.board, review.shown)
        if not review.is_first:
            lab.store.history.add(review.board.id, "jump host", f"New host key {review.shown.fingerprint}")
        lab.link(review.board.id).scan(answers)
    else:
        address = address_with_user(review.board, user)
        replacements = {review.shown.route: review.shown.fingerprint} if review.shown else {}
        # A saved password is sent only if the review said so.
        keys_only = answers.keys_only or not review.sends_password
        answers = replace(answers, replacements=replacements, keys_only=keys_only)
        _accept_machine(lab, replace(review.board, address=address), review, answers, adopt)
        lab.link(review.board.id).scan(Answers())
    return lab.store.boards.get(review.board.id)


def _accept_machine(lab: Lab, board: Board, review: Review, answers: Answers, adopt: bool) -> None:
    log.debug("%s: logging in as %s to check the serial number", board.name, board.address.user)
    boards, session = lab.store.boards, lab.authenticator.connect(board, answers)
    with closing(session.agent):
        inventory = ask_inventory(lab.store, session.agent, board)
        known, shown = board.hardware.serial, inventory.hardware.serial
        is_other = is_different_board(board, shown)
        log.debug("%s: the serial number is %s, and the lab has %s", board.name, shown, known)
        if error := _identity_error(lab, board, review, shown, adopt):
            log.debug("%s: not accepted: %s", board.name, error)
            lab.authenticator.record_different_board(board, session.login.host_key)
            boards.record_problem(board.id, DifferentBoardError.state, str(error))
            raise error
        boards.move(board.id, board.address)
        if is_other:
            _add_history_once(lab, board, "replaced", f"Serial {shown} takes the place of {known}")
        elif review.shown and review.suggests_reflash:
            _add_history_once(lab, board, "reflashed", f"New host key {review.shown.fingerprint}")
        last_mode = board.power_mode_to_restore or board.hardware.power_mode
        is_mode_lost = (review.suggests_reflash or is_other) and last_mode != inventory.hardware.power_mode
        seen = replace(inventory, hardware=replace(inventory.hardware, serial=shown or known))
        mode_to_restore = last_mode if is_mode_lost else None
        log.debug("%s: recording the scan; power mode to restore: %s", board.name, mode_to_restore)
        boards.record_seen(board.id, seen, mode_to_restore)
        if is_other:
            warn_about_leftovers(lab, board, f"the previous {board.name} (serial {known})")
        elif board.address.user != review.board.address.user and not review.shown:
            warn_about_leftovers(lab, board, f"the account {review.board.address.user} of {board.name}")
        # The host key is pinned last. Until then the board still counts as reflashed, so an interrupted
        # attempt can be repeated.
        log.debug("%s: saving the new host key and login", board.name)
        lab.authenticator.remember(board, session, installs_key=True)


def _identity_error(
    lab: Lab, board: Board, review: Review, shown: str | None, adopt: bool
) -> Exception | None:
    """Returns the error to raise if the machine with the serial number `shown` must not be accepted."""
    for other in lab.store.boards.all():
        if shown and other.id != board.id and other.hardware.serial == shown:
            problem = f"The board at the address of {board.name} is {other.name}. Swap their addresses."
            return InputError(problem) if adopt else DifferentBoardError(problem, shown)
    known = board.hardware.serial
    is_doubtful = known != shown if known and shown else review.suggests_reflash
    return different_board_error(board, shown) if is_doubtful and not adopt else None


def _add_history_once(lab: Lab, board: Board, kind: str, text: str) -> None:
    if all(each.text != text for each in lab.store.history.of(board.id)[:_MAX_HISTORY_ENTRIES]):
        lab.store.history.add(board.id, kind, text)
