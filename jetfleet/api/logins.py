"""Logging in to boards, and passing the sudo password."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from copy import deepcopy
from functools import partial
from typing import TYPE_CHECKING

from jetfleet.api.session import Boards
from jetfleet.api.trust import TrustMethods
from jetfleet.app_log import hide_in_log
from jetfleet.errors import (
    JetfleetError,
    SecretNeededError,
    UnknownHostKeyError,
)

if TYPE_CHECKING:
    from jetfleet.api.consent import Login
    from jetfleet.api.records.boards import BoardInfo
    from jetfleet.boards.board import Board
    from jetfleet.fleet.connection.login import Answers


class LoginMethods(TrustMethods):
    def log_in(
        self, boards: Boards | None = None, *, login: Login | Answers | None = None
    ) -> list[BoardInfo]:
        """Logs in for the first time from this computer, or with a new password or key file.

        The record of a board that refused the login has an `error`.
        """
        from jetfleet.api.consent import answers_for
        from jetfleet.api.records.boards import BoardInfo

        answers = answers_for(login)
        return [*map(BoardInfo.of, self._log_in(self._boards(boards), answers))]

    def give_sudo_password(self, boards: Boards, password: str) -> dict[str, str]:
        """Tests a sudo password on boards, and saves it where it works. Returns the errors by board name."""
        from jetfleet.fleet import sudo
        from jetfleet.fleet.parallel import partition_results

        hide_in_log(password)
        lab = self.core
        _, errors = partition_results(
            self._boards(boards), lambda each: sudo.give_password(lab, each, password)
        )
        return {board.name: str(error) for board, error in errors}

    def boards_without_sudo_password(self, boards: Boards | None = None) -> list[BoardInfo]:
        """Returns the boards on which sudo requires a password that jetfleet does not have."""
        from jetfleet.api.records.boards import BoardInfo
        from jetfleet.fleet import sudo

        return [*map(BoardInfo.of, sudo.lacking_password(self.core, self._boards(boards)))]

    def try_logins(
        self, answers: Mapping[str, Answers], fallback_passwords: Mapping[str, str] | None = None
    ) -> dict[str, JetfleetError]:
        """Logs in to boards in parallel, and returns the errors. This is internal.

        All three mappings are by board id. A fallback password is sent only if the board accepts no key.
        """
        from jetfleet.fleet.boards.bulk_login import log_in_to_all

        for given in answers.values():
            for secret in given.secrets.values():
                hide_in_log(secret)
        return log_in_to_all(self.core, answers, fallback_passwords)

    def log_in_or_raise(
        self, board_id: str, answers: Answers, fallback_passwords: Mapping[str, str] | None = None
    ) -> Board:
        """Logs in to one board, and raises the error if that fails. This is internal."""
        if error := self.try_logins({board_id: answers}, fallback_passwords).get(board_id):
            raise error
        return self.store.boards.get(board_id)

    def _log_in(
        self, boards: Sequence[Board], answers: Answers, fallback_passwords: Mapping[str, str] | None = None
    ) -> list[Board]:
        """Logs in to all boards at once, and then one by one to those that need an answer from the user."""
        from jetfleet.fleet.boards.inventory import reload_boards

        given = {board.id: deepcopy(answers) for board in boards}
        failures = self.try_logins(given, fallback_passwords)
        for board_id, failure in list(failures.items()):
            if isinstance(failure, UnknownHostKeyError | SecretNeededError) and self._front_end.can_ask():
                log_in = partial(self.log_in_or_raise, board_id, given[board_id], fallback_passwords)
                try:
                    self._front_end.with_login_prompts(log_in, given[board_id])
                    del failures[board_id]
                except JetfleetError as error:
                    failures[board_id] = error
        return reload_boards(self.core, boards, failures)
