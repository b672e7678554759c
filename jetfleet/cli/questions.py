"""Asks what a login lacks, but only on a terminal."""

import contextlib
import sys
from collections.abc import Callable, Collection
from functools import partial
from typing import TypeVar

import typer

from jetfleet.cli.output import tell
from jetfleet.errors import (
    InputError,
    JetfleetError,
    SecretNeededError,
    UnknownHostKeyError,
    UnusableBoardError,
)
from jetfleet.fleet.boards import key_file_is_locked, log_in_again
from jetfleet.fleet.lab import Lab
from jetfleet.fleet.login import Answers
from jetfleet.ssh.credentials import PASSPHRASE, PASSWORD
from jetfleet.text import printable

Value = TypeVar("Value")

_MOST_TRIES = 3


def read_secret(answers: Answers) -> None:
    """For --password-stdin: the key file's passphrase if it has one, or else the board's password."""
    name = PASSPHRASE if key_file_is_locked(answers) else PASSWORD
    if sys.stdin.isatty():
        secret = _ask_secret(name.capitalize())
    else:
        secret = sys.stdin.buffer.readline().decode("utf-8-sig", errors="replace").rstrip("\r\n")
    if not secret:
        raise InputError(f"Standard input held no {name}; pipe it in, or leave out --password-stdin.")
    answers.secrets[name] = secret


def asking(log_in: Callable[[], Value], answers: Answers) -> Value:
    """Tries `log_in`, adding to `answers` each time that it asks for something."""
    asked: list[str] = []
    while True:
        try:
            return log_in()
        except (UnknownHostKeyError, SecretNeededError) as error:
            if not _can_ask():
                raise
            if isinstance(error, UnknownHostKeyError):
                _confirm_host_key(error)
                answers.accepted_fingerprints.add(error.fingerprint)
                continue
            if asked.count(error.secret) >= _MOST_TRIES:
                raise
            if error.secret in answers.secrets:
                tell(str(error))
            asked.append(error.secret)
            answers.secrets[error.secret] = _ask_secret(error.prompt)


def unlock(lab: Lab, board_ids: Collection[str | None]) -> None:
    """Asks for the secrets that no keyring kept, before work starts on all boards at once."""
    for board in lab.store.boards.all() if _can_ask() else ():
        if board.id in board_ids and lab.doorman.needs_typing(board):
            answers = Answers()
            # The work itself will meet the same failure, and report it.
            with contextlib.suppress(JetfleetError):
                asking(partial(log_in_again, lab, board, answers), answers)


def _can_ask() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def _ask_secret(prompt: str) -> str:
    return str(typer.prompt(printable(prompt), hide_input=True, err=True))


def _confirm_host_key(error: UnknownHostKeyError) -> None:
    tell(f"{error.host} is new. Its host key's fingerprint is\n  {error.fingerprint}")
    tell(f"On its own console, this prints the same:\n  {error.check_command}")
    if not typer.confirm("Trust this key?", err=True):
        raise UnusableBoardError(f"The host key of {error.host} was not accepted, so no login was tried.")
