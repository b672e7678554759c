"""Logs in to a board with its known keys and passwords, and saves the login that worked."""

import os
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from jetfleet.app_log import log
from jetfleet.boards.board import Board
from jetfleet.errors import BoardError, OfflineError, ShownKey
from jetfleet.fleet.events import Event, Notice
from jetfleet.ssh.agent import protocol
from jetfleet.ssh.agent.client import AgentClient
from jetfleet.ssh.credentials import JUMP_PASSWORD, PASSWORD, Credentials
from jetfleet.ssh.host_keys import HostKeyPolicy
from jetfleet.ssh.private_keys import authorized_keys_line, key_from_text, new_private_key
from jetfleet.ssh.secret_store import SecretStore, keyring_problem
from jetfleet.store.local.logins import BoardLogin
from jetfleet.store.store import Store

if TYPE_CHECKING:
    from paramiko import PKey

_SUDO_PASSWORD = "sudo password"


@dataclass
class Answers:
    """The user's input for one login. If something is missing, the login raises an error that asks for it."""

    key_file: Path | None = None
    jump_key_file: Path | None = None
    secrets: dict[str, str] = field(default_factory=dict, repr=False)
    trust_new: bool = False
    accepted_fingerprints: set[str] = field(default_factory=set)
    # The fingerprints of changed host keys that the user has accepted, by route.
    replacements: dict[str, str] = field(default_factory=dict)
    keys_only: bool = False

    @property
    def key_path(self) -> Path | None:
        # Path.expanduser would raise for an unknown ~user. Here that is just a missing file.
        return self.key_file and Path(os.path.expanduser(self.key_file)).absolute()


@dataclass
class Session:
    """A running agent and the login that reached it.

    The login is saved only after the board is identified.
    """

    agent: AgentClient
    login: BoardLogin
    jump_pins: dict[str, str]
    used_secrets: set[str]
    typed: dict[str, str] = field(repr=False)


class Authenticator:
    """Logs in to boards, and manages their pinned host keys and saved passwords."""

    def __init__(self, store: Store, publish: Callable[[Event], None]) -> None:
        self._store = store
        self._logins = store.logins
        self._publish = publish
        self._secrets = SecretStore()
        # Passwords that the user typed in this process, by board id. A login that succeeded with a key has
        # not tested them.
        self._typed_passwords: dict[str, str] = {}
        self._rejected_by_sudo: set[tuple[str, str | None]] = set()
        # The error that sudo gave for the latest password, by board id.
        self.sudo_refusals: dict[str, str] = {}

    def connect(self, board: Board, answers: Answers | None = None) -> Session:
        """Logs in and starts the agent. Nothing is saved until `remember` is called."""
        from jetfleet.ssh.connection import Connection

        answers = answers or Answers()
        login = self._logins.of(board.id)
        if answers.key_path:
            login.key_file = str(answers.key_path)
        if answers.jump_key_file:
            login.jump_key_file = str(answers.jump_key_file)
        pins = {route: key for route, key in self._logins.jump_pins().items() if route == board.jump_route}
        if pin := login.host_key or self._pin_of_another_account(board):
            pins[board.route] = pin

        def recall(name: str) -> str | None:
            """Returns a saved secret. A password is sent only to a host whose key the user has accepted."""
            if name == PASSWORD and (answers.keys_only or not login.host_key):
                return None
            # When this is called, `pins` contains the key that the jump host presented.
            if name == JUMP_PASSWORD and pins.get(board.jump_route or "") not in login.jump_password_keys:
                return None
            return self._saved_secret(board, name)

        credentials = Credentials(
            key_file=Path(login.key_file) if login.key_file else None,
            jump_key_file=Path(login.jump_key_file) if login.jump_key_file else None,
            own_key=self._own_key() if login.has_own_key else None,
            typed=answers.secrets,
            recall=recall,
        )
        policy = HostKeyPolicy(
            board.name, pins, answers.trust_new, answers.accepted_fingerprints, answers.replacements
        )
        connection = Connection(board.name, board.address, board.jump, policy, credentials)
        login.host_key = pins.pop(board.route)
        return Session(AgentClient(connection), login, pins, connection.used_secrets, answers.secrets)

    def remember(self, board: Board, session: Session, installs_key: bool = False) -> None:
        """Saves the session's host keys and secrets. After a password login, it installs jetfleet's key."""
        installs_key |= PASSWORD in session.used_secrets
        # The key is installed before the host key is pinned. Otherwise a crash could leave a pinned board
        # without jetfleet's key, and without a keyring no later command could log in.
        if installs_key:
            self._install_own_key(board, session.agent)
        saved = self._logins.of(board.id)
        # If the host key has changed, an account with the same name may belong to somebody else.
        key_viewers = saved.key_viewers if saved.host_key in (None, session.login.host_key) else []
        login = replace(session.login, secrets=saved.secrets, key_viewers=key_viewers)
        for name in session.used_secrets & session.typed.keys():
            login.secrets[name] = self._save_secret(board, name, session.typed[name])
        if JUMP_PASSWORD in session.used_secrets:
            login.jump_password_keys = [*session.jump_pins.values()]
        if PASSWORD in session.typed:
            self._typed_passwords[board.id] = session.typed[PASSWORD]
        login.has_own_key |= installs_key
        if (
            login != self._logins.of(board.id)
            or not session.jump_pins.items() <= self._logins.jump_pins().items()
        ):
            self._logins.save(board.id, login, session.jump_pins)

    def pin(self, board: Board, shown: ShownKey) -> None:
        """Saves a host key that the user has accepted, for the board or for its jump host."""
        if shown.route != board.route:
            self._logins.pin_jump_host(shown.route, shown.key)
        elif shown.key != self._logins.of(board.id).host_key:
            self.unpin(board)
            self._logins.save(board.id, replace(self._logins.of(board.id), host_key=shown.key), {})

    def unpin(self, board: Board) -> None:
        """Deletes the board's pinned host key, and the passwords and consents for that machine."""
        login = self._logins.of(board.id)
        self._forget_secrets(board, [PASSWORD, _SUDO_PASSWORD])
        secrets = {
            name: kept for name, kept in login.secrets.items() if name not in (PASSWORD, _SUDO_PASSWORD)
        }
        self._logins.save(board.id, replace(login, host_key=None, secrets=secrets, key_viewers=[]), {})

    def own_key_line(self) -> str | None:
        """Returns this computer's line for authorized_keys, or None if it has never made a key."""
        return authorized_keys_line(self._own_key()) if self._logins.key_path.exists() else None

    def record_different_board(self, board: Board, key: str | None) -> None:
        """Records that the machine with this host key is not the board."""
        self._logins.save(board.id, replace(self._logins.of(board.id), strangers_key=key), {})

    def is_key_of_different_board(self, board: Board, shown: ShownKey) -> bool:
        return shown.key == self._logins.of(board.id).strangers_key

    def forget(self, board: Board) -> None:
        """Deletes the login and the secrets of a board that was removed from the lab."""
        self._forget_secrets(board, self._logins.of(board.id).secrets)
        is_shared = any(other.jump_route == board.jump_route for other in self._store.boards.all())
        self._logins.forget(board.id, None if is_shared else board.jump_route)

    def password(self, board: Board) -> str | None:
        return self._saved_secret(board, PASSWORD)

    def has_password(self, board: Board, of_jump_host: bool = False) -> bool:
        """Returns whether a password is saved for the board or its jump host. This opens no keyring."""
        login = self._logins.of(board.id)
        if of_jump_host:
            return JUMP_PASSWORD in login.secrets
        is_in_keyring = login.secrets.get(PASSWORD) or login.secrets.get(_SUDO_PASSWORD)
        return bool(login.host_key and (is_in_keyring or board.id in self._typed_passwords))

    def sudo_password(self, board: Board) -> str | None:
        """Returns the first known password that sudo has not rejected, or None."""
        known = (
            self._typed_passwords.get(board.id),
            self._saved_secret(board, _SUDO_PASSWORD),
            self.password(board),
        )
        return next((each for each in known if each and (board.id, each) not in self._rejected_by_sudo), None)

    def reject_sudo_password(self, board: Board, password: str | None, refusal: BoardError) -> None:
        self._rejected_by_sudo.add((board.id, password))
        self.sudo_refusals[board.id] = str(refusal)

    def keep_sudo_password(self, board: Board, password: str) -> None:
        self.sudo_refusals.pop(board.id, None)
        self._rejected_by_sudo.discard((board.id, password))
        self._typed_passwords[board.id] = password
        if self._save_secret(board, _SUDO_PASSWORD, password):
            login = self._logins.of(board.id)
            self._logins.save(board.id, replace(login, secrets=login.secrets | {_SUDO_PASSWORD: True}), {})

    def forgets_password(self, board: Board) -> bool:
        """Returns whether the password that the user typed will be lost when this process ends."""
        return board.id in self._typed_passwords and not self._logins.of(board.id).secrets.get(PASSWORD)

    def needs_typing(self, board: Board) -> bool:
        """Returns whether the board's login used a secret that is not saved in a keyring."""
        return not all(self._logins.of(board.id).secrets.values())

    def _saved_secret(self, board: Board, name: str) -> str | None:
        return self._secrets.get(_entry(board, name)) if name in self._logins.of(board.id).secrets else None

    def _forget_secrets(self, board: Board, names: Collection[str]) -> None:
        self._typed_passwords.pop(board.id, None)
        for name, is_in_keyring in self._logins.of(board.id).secrets.items():
            if name in names and not self._secrets.forget(_entry(board, name)) and is_in_keyring:
                self._publish(
                    Notice(
                        f"The keyring is locked, so it still contains the {name} for {board.name}. Delete "
                        f"the entry “{_entry(board, name)}” from the keyring."
                    )
                )

    def _save_secret(self, board: Board, name: str, secret: str) -> bool:
        is_saved = self._secrets.put(_entry(board, name), secret)
        if not is_saved:
            self._publish(
                Notice(f"{keyring_problem()}, so the {name} for {board.name} is kept in memory only.")
            )
        return is_saved

    def _pin_of_another_account(self, board: Board) -> str | None:
        """Returns the host key that is pinned for another account on the same machine, if any."""
        pins = self._logins.board_pins()
        same_machine = self._store.boards.ids_on_route(board.route)
        return next((pins[each] for each in same_machine if each in pins), None)

    def _install_own_key(self, board: Board, agent: AgentClient) -> None:
        try:
            log.debug("%s: installing jetfleet's key", board.name)
            if agent.call(protocol.Authorize(line=authorized_keys_line(self._own_key()))):
                self._publish(
                    Notice(
                        f"jetfleet added its own key to ~/.ssh/authorized_keys on {board.name}, so that it "
                        "can log in without a password. Removing the board from the lab deletes the key."
                    )
                )
        except OfflineError:
            raise
        except BoardError as error:
            self._publish(
                Notice(
                    f"jetfleet could not install its key on {board.name}, so the password is still required. "
                    f"{error}"
                )
            )

    def _own_key(self) -> "PKey":
        return key_from_text(self._logins.own_key(new_private_key))


def _entry(board: Board, secret: str) -> str:
    return f"{board.id} {secret}"
