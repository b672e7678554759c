"""Runs requests as root on a board. The password goes to sudo's standard input, and only if sudo asks."""

from collections.abc import Sequence

from msgspec.structs import replace

from jetfleet.app_log import hide_in_log
from jetfleet.boards.board import Board
from jetfleet.errors import BoardError, OfflineError, SudoPasswordError
from jetfleet.fleet.lab import Lab
from jetfleet.fleet.parallel import partition_results
from jetfleet.ssh.agent.errors import RejectedSudoPasswordError
from jetfleet.ssh.agent.protocol import Reply, Run, SudoRequest

_CHECK = Run("true", as_root=True, timeout=30)


def call(lab: Lab, board: Board, request: SudoRequest[Reply], needs_root: bool = True) -> Reply:
    """Sends the request, with the password for sudo if it needs root.

    A password that sudo has rejected is not sent again, because that can lock the account.
    """
    agent = lab.link(board.id).agent()
    while True:
        password = lab.authenticator.sudo_password(board) if needs_root else None
        try:
            return agent.call(replace(request, password=password))
        except RejectedSudoPasswordError as error:
            if password is None:
                raise
            lab.authenticator.reject_sudo_password(board, password, error)
            if lab.authenticator.sudo_password(board) is None:
                raise
        except SudoPasswordError:
            # If the user has given a password, report why sudo rejected it instead of asking for one.
            if refusal := lab.authenticator.sudo_refusals.get(board.id):
                raise SudoPasswordError(refusal) from None
            raise


def call_asking_first(lab: Lab, board: Board, request: SudoRequest[Reply]) -> Reply:
    """Sends a request that may turn out to need root. It gets the password only if sudo asks for one.

    The request must change nothing before it has started sudo.
    """
    try:
        return call(lab, board, request, needs_root=False)
    except SudoPasswordError:
        return call(lab, board, request)


def require_root(lab: Lab, board: Board) -> None:
    """Raises if jetfleet cannot run commands as root on the board."""
    call(lab, board, _CHECK)


def lacking_password(lab: Lab, boards: Sequence[Board]) -> list[Board]:
    """Returns the boards on which sudo requires a password that jetfleet does not have."""
    _, errors = partition_results(boards, lambda board: require_root(lab, board))
    return [board for board, error in errors if isinstance(error, SudoPasswordError)]


def give_password(lab: Lab, board: Board, password: str) -> None:
    """Tests a password with sudo and saves it. Raises if sudo rejects it."""
    hide_in_log(password)
    agent = lab.link(board.id).agent()
    try:
        agent.call(replace(_CHECK, password=password))
    except OfflineError:
        raise
    except BoardError as error:
        lab.authenticator.reject_sudo_password(board, password, error)
        raise
    lab.authenticator.keep_sudo_password(board, password)
