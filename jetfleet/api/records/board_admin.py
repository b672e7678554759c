"""The records of finding, importing, trusting, rebooting and removing boards."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Self

from jetfleet.api.records.base import time_text
from jetfleet.api.records.boards import BoardInfo

if TYPE_CHECKING:
    from jetfleet.exchange.boards.importer import Listing
    from jetfleet.fleet.boards.discovery import Find
    from jetfleet.fleet.boards.reflash import Review
    from jetfleet.fleet.boards.removal import RemovalPlan
    from jetfleet.fleet.boards.removal_report import ManualStep, Removal
    from jetfleet.store.records.history import HistoryEntry


@dataclass(frozen=True, kw_only=True)
class BoardDetails(BoardInfo):
    running: str | None


@dataclass(frozen=True, kw_only=True)
class TrustedBoard(BoardInfo):
    setup_errors: list[str] = field(repr=False)
    # Whether the login failed for want of the right password.
    needs_password: bool = field(default=False, repr=False)


@dataclass(frozen=True)
class HostKeyReview:
    """The host key that a board shows. `fingerprint` is None if it is the key that you accepted earlier."""

    board: str
    fingerprint: str | None
    # The command that prints the fingerprint on the board's console.
    check_command: str | None
    warning: str
    # The user and the address that the login goes to.
    destination: str
    # What a sync would bring back, in words.
    restores: str
    # Why the board showed no key.
    error: str | None
    internal: Review = field(repr=False)

    @classmethod
    def of(cls, review: Review) -> Self:
        shown = review.shown
        fingerprint, command = (shown.fingerprint, shown.check_command) if shown else (None, None)
        error = str(review.error) if review.error else None
        texts = review.warning, review.destination, review.forecast.text
        return cls(review.board.name, fingerprint, command, *texts, error, review)


@dataclass(frozen=True)
class BoardChange:
    at: str
    kind: str
    text: str

    @classmethod
    def of(cls, entry: HistoryEntry) -> Self:
        return cls(time_text(entry.at), entry.kind, entry.text)


@dataclass(frozen=True)
class RebootResult:
    board: str
    error: str | None


@dataclass(frozen=True)
class RemovalInfo:
    """What the removal of a board has done, or would do."""

    removed: str
    gone: list[str]
    stays: list[str]
    by_hand: list[ManualStep]
    out_of_reach: str | None
    errors: list[str]
    internal: Removal = field(repr=False)
    plan: RemovalPlan = field(repr=False)

    @classmethod
    def of(cls, removal: Removal, plan: RemovalPlan) -> Self:
        return cls(
            removed=removal.board,
            gone=removal.goes,
            stays=removal.stays,
            by_hand=removal.by_hand,
            out_of_reach=removal.out_of_reach,
            errors=removal.problems,
            internal=removal,
            plan=plan,
        )


@dataclass(frozen=True)
class FoundHost:
    """An SSH server. If it is a board of the lab, `board` is that board's name."""

    host: str
    port: int
    fingerprint: str
    software: str
    board: str | None
    moved_from: str | None
    detail: str
    internal: Find = field(repr=False)

    @classmethod
    def of(cls, find: Find) -> Self:
        return cls(
            host=find.host.address.host,
            port=find.host.address.port,
            fingerprint=find.host.keys[0].fingerprint,
            software=find.host.software,
            board=find.board.name if find.board else None,
            moved_from=find.moved_from.place if find.moved_from else None,
            detail=find.verdict,
            internal=find,
        )


@dataclass(frozen=True)
class ImportEntry:
    """One entry of a list of boards. `place` is its position in the file, such as a line number."""

    place: str
    name: str
    address: str | None
    jump: str | None
    tags: list[str]
    detail: str
    error: str | None = field(repr=False)
    internal: Listing = field(repr=False)

    @classmethod
    def of(cls, listing: Listing) -> Self:
        board = listing.resolved.board if listing.resolved else None
        return cls(
            place=listing.place,
            name=listing.name,
            address=str(board.address) if board else None,
            jump=str(board.jump) if board and board.jump else None,
            tags=[*board.tags] if board else [],
            detail=listing.verdict,
            error=listing.problem,
            internal=listing,
        )
