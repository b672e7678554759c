"""Logs in to many boards at once, mainly those whose host key this computer has not accepted yet.

Examples are a board that was switched off when it was imported, and a board that a teammate added.
"""

from collections.abc import Mapping
from dataclasses import replace

from jetfleet.errors import JetfleetError, SecretNeededError
from jetfleet.fleet.boards.inventory import log_in_again
from jetfleet.fleet.connection.login import Answers
from jetfleet.fleet.lab import Lab
from jetfleet.fleet.parallel import partition_results
from jetfleet.ssh.credentials import PASSWORD


def log_in_to_all(
    lab: Lab, answers: Mapping[str, Answers], spare_passwords: Mapping[str, str] | None = None
) -> dict[str, JetfleetError]:
    """Logs in to each board in `answers`, and returns the errors.

    Both arguments and the result are keyed by board id. A spare password is sent only to a board that accepts
    no key.
    """

    def log_in(board_id: str) -> None:
        board, given = lab.store.boards.get(board_id), answers[board_id]
        try:
            log_in_again(lab, board, given)
        except SecretNeededError as error:
            spare = (spare_passwords or {}).get(board_id)
            if not spare or error.secret != PASSWORD or PASSWORD in given.secrets:
                raise
            log_in_again(lab, board, replace(given, secrets=given.secrets | {PASSWORD: spare}))

    return dict(partition_results(list(answers), log_in)[1])
