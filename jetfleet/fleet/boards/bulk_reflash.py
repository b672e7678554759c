"""Reviews and accepts several reflashed boards together. A failure on one board does not stop the others."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import replace

from jetfleet.boards.board import Board
from jetfleet.errors import DifferentBoardError, JetfleetError
from jetfleet.fleet.boards.reflash import Review, review_board, trust_board
from jetfleet.fleet.boards.reflash_forecast import forecasts
from jetfleet.fleet.connection.login import Answers
from jetfleet.fleet.lab import Lab
from jetfleet.fleet.parallel import for_each, partition_results
from jetfleet.ssh.credentials import PASSWORD

# Each review looks for its board at all other addresses of the lab, with a thread for each address.
_REVIEWS_AT_ONCE = 16


def review_boards(lab: Lab, boards: Sequence[Board]) -> list[Review]:
    """Returns a review of each board, with its forecast. That of a board that gave no key has an `error`."""
    slots = threading.Semaphore(_REVIEWS_AT_ONCE)

    def review(board: Board) -> Review:
        with slots:
            return review_board(lab, board)

    reviews = [
        Review(lab.store.boards.get(board.id), error=found) if isinstance(found, JetfleetError) else found
        for board, found in zip(boards, for_each(boards, review), strict=True)
    ]
    wiped_ids = {each.board.id for each in reviews if each.suggests_reflash and not each.is_of_jump_host}
    expected = forecasts(lab.store.state(), wiped_ids) if wiped_ids else {}
    return [replace(each, forecast=expected.get(each.board.id, each.forecast)) for each in reviews]


def by_jump_host(reviews: Sequence[Review]) -> dict[str | None, list[Review]]:
    """Groups reviews by their jump host's route, because a jump host's password must go to no other one."""
    groups: dict[str | None, list[Review]] = {}
    for review in reviews:
        groups.setdefault(review.board.jump_route, []).append(review)
    return groups


def trust_boards(
    lab: Lab,
    reviews: Sequence[Review],
    answers: Mapping[str | None, Answers],
    user: str | None = None,
    adopt: bool = False,
) -> dict[str, JetfleetError]:
    """Accepts the reviewed keys in parallel, and returns the errors by board id.

    `answers` has the login for each key of `by_jump_host`.
    """

    def trust(review: Review) -> None:
        trust_board(lab, review, answers[review.board.jump_route], user, adopt)

    _, failed = partition_results(reviews, trust)
    failures = {review.board.id: error for review, error in failed}
    # New images get new DHCP leases, so the boards of one review may have taken each other's addresses.
    absent = {(each.board.jump_route, each.board.hardware.serial): each.board for each, _ in failed}
    moves = [
        (review, owner)
        for review, error in failed
        if isinstance(error, DifferentBoardError) and error.serial and review.shown
        if (owner := absent.pop((review.board.jump_route, error.serial), None))
        and owner.id != review.board.id
    ]
    moved, _ = partition_results(moves, lambda move: _trust_as(lab, *move, answers[move[1].jump_route], user))
    for (_, owner), _ in moved:
        del failures[owner.id]
    return failures


def _trust_as(lab: Lab, review: Review, owner: Board, answers: Answers, user: str | None) -> None:
    """Accepts the reviewed machine as `owner`. It gets only the password that it has already been sent."""
    sent = lab.authenticator.password(review.board) if review.sends_password else None
    secrets = ({PASSWORD: sent} if sent else {}) | answers.secrets
    moved = replace(review, board=replace(owner, address=review.board.address), sends_password=False)
    trust_board(lab, moved, replace(answers, secrets=secrets), user)
