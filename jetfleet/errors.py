"""Failures that are the user's to read. Each message names the board or file, and the next step."""

import logging


class JetfleetError(Exception):
    """Shown as a sentence, never as a traceback."""


class InputError(JetfleetError):
    """What the user typed or handed over cannot be used."""


class BoardError(JetfleetError):
    """A board cannot do what was asked. `cause` is one of the causes that a build can have."""

    def __init__(self, message: str, cause: str = "unknown") -> None:
        super().__init__(message)
        self.cause = cause


class UnusableBoardError(BoardError):
    """No work can be done on the board. `state` is what the board list then says of it."""

    state = "offline"


class OfflineError(UnusableBoardError):
    """The link is down, so trying again later may work."""


class LoginError(UnusableBoardError):
    state = "auth-failed"


class HostKeyChangedError(UnusableBoardError):
    state = "key-changed"


class DifferentBoardError(UnusableBoardError):
    state = "different-board"


class UnknownHostKeyError(UnusableBoardError):
    """Ask the user, then try again with `fingerprint` among the accepted ones."""

    state = "unknown"

    def __init__(self, host: str, fingerprint: str, key_type: str) -> None:
        super().__init__(
            f"{host} shows a host key that is not known yet ({key_type} {fingerprint}); "
            "if that is the right fingerprint, add the board with --trust."
        )
        self.host = host
        self.fingerprint = fingerprint
        kind = key_type.removeprefix("ssh-").partition("-")[0]
        self.check_command = f"ssh-keygen -lf /etc/ssh/ssh_host_{kind}_key.pub"


class SecretNeededError(LoginError):
    """Ask the user `prompt`, then try again with the answer under the name `secret`."""

    def __init__(self, message: str, secret: str, prompt: str) -> None:
        super().__init__(message)
        self.secret = secret
        self.prompt = prompt


def describe(error: Exception) -> str:
    """The sentence to show for any failure."""
    if isinstance(error, JetfleetError):
        return str(error)
    if isinstance(error, OSError):
        subject = f"{error.filename}: " if error.filename else "On this computer: "
        return f"{subject}{error.strerror or error}; check the path, its permissions and the free disk space."
    logging.getLogger("jetfleet").error("Unexpected failure", exc_info=error)
    return f"jetfleet met a fault of its own ({error!r}); please report it."
