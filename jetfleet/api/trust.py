"""Accepting the new host keys of reflashed boards."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from typing import TYPE_CHECKING

from jetfleet.api.session import Boards, OneBoard, Session, as_list
from jetfleet.app_log import hide_in_log
from jetfleet.errors import (
    HostKeyChangedError,
    InputError,
    JetfleetError,
    SecretNeededError,
    UnknownHostKeyError,
    UnusableBoardError,
)

if TYPE_CHECKING:
    from jetfleet.api.consent import Login
    from jetfleet.api.records.board_admin import HostKeyReview, TrustedBoard
    from jetfleet.boards.board import Board
    from jetfleet.fleet.boards.reflash import Review
    from jetfleet.fleet.connection.login import Answers

    # The error of each board that was not trusted, by board id.
    _Failures = dict[str, JetfleetError]


class TrustMethods(Session):
    def review_host_key(self, board: OneBoard) -> HostKeyReview:
        """Returns the host key that a board shows. No login is tried if that key is new."""
        [review] = self.review_host_keys([self._board(board)])
        if review.internal.error:
            raise review.internal.error
        return review

    def review_host_keys(self, boards: Boards | None = None) -> list[HostKeyReview]:
        """Returns the host keys that boards show. By default, it returns those that have changed.

        The review of a board that did not answer has an `error`.
        """
        from jetfleet.api.records.board_admin import HostKeyReview
        from jetfleet.fleet.boards.bulk_reflash import review_boards

        reviews = review_boards(self.core, self._boards(boards))
        if boards is None:
            reviews = [each for each in reviews if each.shown and not each.is_first]
        return [*map(HostKeyReview.of, reviews)]

    def trust_board(
        self,
        board: OneBoard | HostKeyReview,
        *,
        fingerprint: str | None = None,
        user: str | None = None,
        adopt: bool = False,
        login: Login | Answers | None = None,
        apply_setup: bool = True,
    ) -> TrustedBoard:
        """Logs in to a board again after a reflash. A new host key requires its `fingerprint`.

        `adopt` accepts a board with a different serial number. If no keyring can store the password,
        `apply_setup` applies the board's set-up immediately, because a later process could not use sudo.
        """
        from jetfleet.api.records.board_admin import HostKeyReview

        chosen = [board] if isinstance(board, HostKeyReview) else self._board(board)
        fingerprints = [] if fingerprint is None else [fingerprint]
        [(found, error)] = self._trust(chosen, fingerprints, user, adopt, login, is_one=True)
        if error:
            raise error
        return self._trusted(found, None, apply_setup)

    def trust_boards(
        self,
        boards: Boards | Iterable[HostKeyReview] | None = None,
        *,
        fingerprints: str | Iterable[str] = (),
        user: str | None = None,
        adopt: bool = False,
        login: Login | Answers | None = None,
        apply_setup: bool = True,
    ) -> list[TrustedBoard]:
        """Does `trust_board` for several boards at once. By default, for each that has a new host key.

        Only the keys in `fingerprints` are accepted, and a board whose key has not changed is left as it is.
        The record of a board that was not trusted has an `error`.
        """
        from jetfleet.fleet.parallel import in_background

        is_one = isinstance(boards, str) and not boards.startswith("@")
        outcomes = self._trust(boards, as_list(fingerprints), user, adopt, login, is_one)
        if is_one and (error := outcomes[0][1]) and not isinstance(error, UnusableBoardError):
            raise error
        records = [in_background(self._trusted, board, error, apply_setup) for board, error in outcomes]
        return [each.result() for each in records]

    def try_trusting(
        self,
        reviews: Sequence[Review],
        answers: Mapping[str | None, Answers],
        user: str | None = None,
        adopt: bool = False,
    ) -> _Failures:
        """Accepts keys that the user has seen, and returns the errors by board id. This is internal."""
        from jetfleet.fleet.boards.bulk_reflash import trust_boards

        for given in answers.values():
            for secret in given.secrets.values():
                hide_in_log(secret)
        return trust_boards(self.core, reviews, answers, user, adopt)

    def _trust(
        self,
        boards: Boards | Iterable[HostKeyReview] | None,
        fingerprints: Sequence[str],
        user: str | None,
        adopt: bool,
        login: Login | Answers | None,
        is_one: bool,
    ) -> list[tuple[Board, JetfleetError | None]]:
        """With `is_one`, it logs in again even if the board's key has not changed."""
        from jetfleet.api.consent import answers_for
        from jetfleet.fleet.boards.bulk_reflash import review_boards

        answers = answers_for(login)
        reviews = self._reviews(boards, user, adopt)
        failures: _Failures = {}
        for review in reviews:
            if review.error or not (is_one or review.needs_trust or review.board.state == "online"):
                failures[review.board.id] = review.error or UnusableBoardError(review.warning)
        due = [each for each in reviews if not each.error and (is_one or each.needs_trust)]
        failures |= self._accept(due, fingerprints, answers, user, adopt)
        # A board's own key can be read only after the key of its jump host has been accepted.
        behind = [each.board for each in due if _hides_new_key(each, failures.get(each.board.id))]
        if again := [each for each in review_boards(self.core, behind) if each.shown]:
            for review in again:
                del failures[review.board.id]
            failures |= self._accept(again, fingerprints, answers, user, adopt)
        return [(each.board, failures.get(each.board.id)) for each in reviews]

    def _reviews(
        self, boards: Boards | Iterable[HostKeyReview] | None, user: str | None, adopt: bool
    ) -> list[Review]:
        """Checks the arguments before any board is contacted, and reviews the boards that need it."""
        from jetfleet.api.records.board_admin import HostKeyReview
        from jetfleet.fleet.boards.reflash import address_with_user

        given = [*boards] if isinstance(boards, Iterable) and not isinstance(boards, str) else [boards]
        reviews = [each.internal for each in given if isinstance(each, HostKeyReview)]
        named = [each for each in given if each is not None and not isinstance(each, HostKeyReview)]
        chosen = self._boards(None if boards is None else named)
        for board in [*chosen, *(each.board for each in reviews)]:
            address_with_user(board, user)
        if adopt and (boards is None or len(chosen) + len(reviews) > 1):
            raise InputError(
                f"{self._argument_name('--adopt', '`adopt`')} is for one board. Name that board."
            )
        return reviews + [each.internal for each in self.review_host_keys(None if boards is None else chosen)]

    def _accept(
        self,
        reviews: list[Review],
        fingerprints: Sequence[str],
        answers: Answers,
        user: str | None,
        adopt: bool,
    ) -> _Failures:
        from jetfleet.fleet.boards.bulk_reflash import by_jump_host

        failures = self._unaccepted(reviews, fingerprints)
        for group in by_jump_host([each for each in reviews if each.board.id not in failures]).values():
            failures |= self._log_in_together(group, deepcopy(answers), user, adopt)
        return failures

    def _log_in_together(
        self, reviews: list[Review], answers: Answers, user: str | None, adopt: bool
    ) -> _Failures:
        """Logs in to boards that share a jump host, or have none. One answer serves all that need it."""
        from jetfleet.ssh.credentials import PASSWORD
        from jetfleet.text import listed

        failures: _Failures = {}
        waiting = [*reviews]

        def attempt() -> None:
            errors = self.try_trusting(waiting, {waiting[0].board.jump_route: answers}, user, adopt)
            for review in waiting:
                failures.pop(review.board.id, None)
            failures.update(errors)
            questions = {
                key: each
                for key, each in errors.items()
                if isinstance(each, SecretNeededError | UnknownHostKeyError)
            }
            waiting[:] = [each for each in waiting if each.board.id in questions]
            for question in questions.values():
                if (
                    len(waiting) > 1
                    and isinstance(question, SecretNeededError)
                    and question.secret == PASSWORD
                ):
                    names = listed([each.board.name for each in waiting])
                    raise SecretNeededError(str(question), PASSWORD, f"Password for {names}")
                raise question

        # If the user gives up, `failures` has each board's own error.
        with suppress(UnusableBoardError):
            self._front_end.with_login_prompts(attempt, answers)
        return failures

    def _unaccepted(self, reviews: Sequence[Review], fingerprints: Sequence[str]) -> _Failures:
        """Returns an error for each key that the user accepts neither by its fingerprint nor at a prompt."""
        if fingerprints:
            mismatches = {each.board.id: self._mismatch(each, fingerprints) for each in reviews}
            return {board_id: error for board_id, error in mismatches.items() if error}
        new = [each for each in reviews if each.shown]
        try:
            if not new or self._front_end.confirm_host_keys(new):
                return {}
        except UnusableBoardError as refusal:
            return {each.board.id: refusal for each in new}
        return {each.board.id: self._missing_fingerprint(each) for each in new}

    def _mismatch(self, review: Review, fingerprints: Sequence[str]) -> JetfleetError | None:
        from jetfleet.ssh.host_keys import shown_key

        board, pin = review.board, self.store.logins.of(review.board.id).host_key
        if not (shown := review.shown or (shown_key(board.route, pin) if pin else None)):
            argument = self._argument_name("--fingerprint", "`fingerprint`")
            return InputError(
                f"The host key of {board.name} is already in your known_hosts file. Leave out {argument}."
            )
        # The user may paste the whole line that ssh-keygen prints, or leave out the prefix.
        if {shown.fingerprint, shown.fingerprint.removeprefix("SHA256:")} & set(
            " ".join(fingerprints).split()
        ):
            return None
        given = fingerprints[0] if len(fingerprints) == 1 else "one of those that you gave"
        return HostKeyChangedError(
            f"{_owner(review)} shows the host key {shown.fingerprint}, not {given}, so nothing was trusted "
            f"there. To check the key, run `{shown.check_command}` on that machine's console.",
            shown,
        )

    def _missing_fingerprint(self, review: Review) -> JetfleetError:
        shown = review.shown
        assert shown
        argument = self._argument_name(
            f"--fingerprint {shown.fingerprint}", f'fingerprint="{shown.fingerprint}"'
        )
        return HostKeyChangedError(
            f"{_owner(review)} shows the host key {shown.fingerprint}, which you have not accepted, so no "
            f"login was tried. Run `{shown.check_command}` on that machine's console. If it prints the same "
            f"fingerprint, add {argument}.",
            shown,
        )

    def _trusted(self, board: Board, error: JetfleetError | None, apply_setup: bool) -> TrustedBoard:
        from jetfleet.api.records.board_admin import TrustedBoard
        from jetfleet.fleet.setup import apply
        from jetfleet.ssh.credentials import PASSWORD

        problems = []
        if not error and apply_setup and self.core.authenticator.forgets_password(board):
            try:
                problems = apply.apply_setup(self.core, board.id)
            except UnusableBoardError as lost:
                problems = [str(lost)]
        now = self.store.boards.get(board.id)
        return TrustedBoard.of(
            replace(now, problem=str(error)) if error else now,
            setup_errors=problems,
            needs_password=isinstance(error, SecretNeededError) and error.secret == PASSWORD,
        )


def _owner(review: Review) -> str:
    return f"The jump host of {review.board.name}" if review.is_of_jump_host else review.board.name


def _hides_new_key(review: Review, error: JetfleetError | None) -> bool:
    """Returns whether the board showed a new key of its own after its jump host was accepted."""
    return (
        review.is_of_jump_host
        and isinstance(error, HostKeyChangedError)
        and error.shown.route == review.board.route
    )
