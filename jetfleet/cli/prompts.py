"""Gets passwords, passphrases and host key confirmations from a terminal or from standard input."""

import sys
from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from jetfleet.app_log import hide_in_log, ignoring, log_ignored
from jetfleet.boards.board import Board
from jetfleet.cli.confirmation import ask_secret, ask_yes_or_no, can_ask
from jetfleet.cli.output.console import show_message, show_warnings
from jetfleet.errors import (
    BoardError,
    InputError,
    JetfleetError,
    SecretNeededError,
    SudoPasswordError,
    UnknownHostKeyError,
    UnusableBoardError,
)
from jetfleet.fleet import sudo
from jetfleet.fleet.boards.inventory import key_file_is_locked, log_in_again
from jetfleet.fleet.boards.reflash import Review
from jetfleet.fleet.connection.login import Answers
from jetfleet.fleet.lab import Lab
from jetfleet.fleet.parallel import for_each
from jetfleet.ssh.credentials import PASSPHRASE, PASSWORD

Value = TypeVar("Value")

_MAX_TRIES = 3


def login_answers(key: Path | None, trust: bool = False, password_stdin: bool = False) -> Answers:
    """Returns the login options. The piped secret is the password, or a locked key file's passphrase."""
    answers = Answers(key_file=key, trust_new=trust)
    name = PASSPHRASE if key_file_is_locked(answers) else PASSWORD
    if password_stdin:
        answers.secrets[name] = read_piped(name)
    return answers


def read_model_key(model: str, from_stdin: bool, is_needed: bool) -> str | None:
    if from_stdin:
        return read_piped("key", "--key-stdin")
    return ask_secret(f"Key of {model}") if is_needed and can_ask() else None


def read_piped(name: str, option: str = "--password-stdin") -> str:
    """Reads a secret from the first line of standard input, or asks for it if that is a terminal."""
    if sys.stdin.isatty():
        secret = ask_secret(name.capitalize())
    else:
        secret = sys.stdin.buffer.readline().decode("utf-8-sig", errors="replace").rstrip("\r\n")
    if not secret:
        raise InputError(f"Standard input contained no {name}. Pipe it in, or leave out {option}.")
    hide_in_log(secret)
    return secret


def retry_with_prompts(log_in: Callable[[], Value], answers: Answers) -> Value:
    """Calls `log_in`. If a host key or secret is needed, asks the user, updates `answers` and retries."""
    asked: list[str] = []
    while True:
        try:
            return log_in()
        except (UnknownHostKeyError, SecretNeededError) as error:
            if not can_ask():
                raise
            if isinstance(error, UnknownHostKeyError):
                opening = f"{error.host} is a new host. The fingerprint of its host key is"
                _confirm_host_key(opening, error.host, error.fingerprint, error.check_command)
                answers.accepted_fingerprints.add(error.fingerprint)
                continue
            if asked.count(error.secret) >= _MAX_TRIES:
                raise
            if error.secret in answers.secrets:
                show_message(str(error))
            asked.append(error.secret)
            answers.secrets[error.secret] = ask_secret(error.prompt)


def prompt_login(lab: Lab, board_ids: Collection[str | None]) -> None:
    """Asks for the login secrets that are not in the keyring, before the boards are contacted in parallel."""
    for board in lab.store.boards.all() if can_ask() else ():
        if board.id in board_ids and lab.authenticator.needs_typing(board) and not lab.is_connected(board.id):
            answers = Answers()
            # The command gets the same error later, and reports it then.
            with ignoring(JetfleetError, doing=f"logging in to {board.name}"):
                retry_with_prompts(partial(log_in_again, lab, board, answers), answers)


def prompt_sudo(lab: Lab, boards: Sequence[Board], from_stdin: bool) -> None:
    """Gets the sudo password for these boards. The command reports a missing or wrong password later."""
    if from_stdin:
        password = read_piped(PASSWORD)
        for_each(boards, lambda board: sudo.give_password(lab, board, password))
    elif can_ask():
        for board in sudo.lacking_password(lab, boards):
            for _ in range(_MAX_TRIES):
                try:
                    sudo.give_password(lab, board, ask_secret(f"Password for sudo on {board.name}"))
                    break
                except SudoPasswordError as error:
                    show_message(str(error))
                except BoardError as error:
                    log_ignored(error, f"checking the sudo password on {board.name}")
                    break


def confirm_changed_keys(reviews: Sequence[Review]) -> bool:
    """Asks once whether to accept these keys. Returns False if it cannot ask, and raises after a no."""
    keys = [(review, review.shown) for review in reviews if review.shown]
    if not (keys and can_ask()):
        return False
    if len(keys) == 1:
        review, shown = keys[0]
        show_warnings(review.warning)
        _confirm_host_key("Its fingerprint is", shown.route, shown.fingerprint, shown.check_command)
        return True
    show_warnings(
        f"{len(keys)} boards show a new host key. They may have been reflashed, or these may be other "
        "machines. If you continue, each login and its password go to the address beside the key."
    )
    width = max(len(review.board.name) for review, _ in keys)
    for review, shown in keys:
        owner = " (its jump host)" if review.is_of_jump_host else ""
        show_message(f"  {review.board.name:{width}}  {shown.fingerprint}  {review.destination}{owner}")
    show_message("To check a key, run this on the host's own console:")
    for command in sorted({shown.check_command for _, shown in keys}):
        show_message(f"  {command}")
    if not ask_yes_or_no("Trust these keys?"):
        raise UnusableBoardError("The host keys were not accepted, so jetfleet did not log in.")
    return True


def _confirm_host_key(opening: str, host: str, fingerprint: str, check_command: str) -> None:
    show_message(f"{opening}\n  {fingerprint}")
    show_message(f"To check it, run this on the host's own console:\n  {check_command}")
    if not ask_yes_or_no("Trust this key?"):
        raise UnusableBoardError(f"The host key of {host} was not accepted, so jetfleet did not log in.")
