"""Gets into a board with what is known of it, and remembers what worked."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

import paramiko

from jetfleet.errors import BoardError, OfflineError
from jetfleet.fleet.events import Event, Notice
from jetfleet.ssh.agent_client import AgentClient
from jetfleet.ssh.connection import Connection
from jetfleet.ssh.credentials import PASSWORD, Credentials
from jetfleet.ssh.host_keys import HostKeyPolicy
from jetfleet.ssh.private_keys import authorized_keys_line, key_from_text, new_private_key
from jetfleet.ssh.secret_store import SecretStore
from jetfleet.store.boards import Board
from jetfleet.store.logins import BoardLogin, Logins


@dataclass
class Answers:
    """What the user has said for one login. A login that lacks something raises an error that asks for it."""

    key_file: Path | None = None
    secrets: dict[str, str] = field(default_factory=dict, repr=False)
    trust_new: bool = False
    accepted_fingerprints: set[str] = field(default_factory=set)


@dataclass
class Visit:
    """A running agent, and how it was reached. Nothing of it is kept until the board is recognised."""

    agent: AgentClient
    login: BoardLogin
    pins: dict[str, str]
    used_secrets: set[str]
    typed: dict[str, str] = field(repr=False)


class Doorman:
    def __init__(self, logins: Logins, publish: Callable[[Event], None]) -> None:
        self._logins = logins
        self._publish = publish
        self._secrets = SecretStore()

    def enter(self, board: Board, answers: Answers | None = None) -> Visit:
        answers = answers or Answers()
        login = self._logins.of(board.id)
        if answers.key_file:
            login.key_file = str(answers.key_file.expanduser().absolute())
        pins = {route: key for route, key in self._logins.pins().items() if route in board.routes}
        credentials = Credentials(
            key_file=Path(login.key_file) if login.key_file else None,
            own_key=self._own_key() if login.has_own_key else None,
            typed=answers.secrets,
            recall=lambda name: self._secrets.get(_entry(board, name)) if name in login.secrets else None,
        )
        policy = HostKeyPolicy(pins, answers.trust_new, answers.accepted_fingerprints)
        connection = Connection(board.name, board.address, board.jump, policy, credentials)
        return Visit(AgentClient(connection), login, pins, connection.used_secrets, answers.secrets)

    def remember(self, board: Board, visit: Visit) -> None:
        login = replace(visit.login, secrets=dict(visit.login.secrets))
        for name in visit.used_secrets & visit.typed.keys():
            login.secrets[name] = self._secrets.put(_entry(board, name), visit.typed[name])
            if not login.secrets[name]:
                self._publish(
                    Notice(f"No keyring is available, so the {name} for {board.name} is kept in memory only.")
                )
        login.has_own_key |= PASSWORD in visit.used_secrets
        if login != self._logins.of(board.id) or not visit.pins.items() <= self._logins.pins().items():
            self._logins.save(board.id, login, visit.pins)
        if PASSWORD in visit.used_secrets:
            self._install_own_key(visit.agent)

    def forget(self, board: Board, routes: set[str]) -> None:
        for name in self._logins.of(board.id).secrets:
            self._secrets.forget(_entry(board, name))
        self._logins.forget(board.id, routes)

    def needs_typing(self, board: Board) -> bool:
        """Whether the board has used a secret that no keyring kept."""
        return not all(self._logins.of(board.id).secrets.values())

    def _install_own_key(self, agent: AgentClient) -> None:
        try:
            agent.call("authorize", line=authorized_keys_line(self._own_key()))
        except OfflineError:
            raise
        except BoardError as error:
            self._publish(Notice(f"jetfleet's key was not installed, so the password stays needed. {error}"))

    def _own_key(self) -> paramiko.PKey:
        return key_from_text(self._logins.own_key(new_private_key))


def _entry(board: Board, secret: str) -> str:
    return f"{board.id} {secret}"
