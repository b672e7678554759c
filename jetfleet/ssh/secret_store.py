"""Passwords and passphrases: in the system's keyring, or else in memory. Never in a file."""

import contextlib
import threading
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

_SERVICE = "jetfleet"


class SecretStore:
    """A half-working D-Bus fails with any exception at all, which is why every one is caught here."""

    def __init__(self) -> None:
        self._in_memory: dict[str, str] = {}
        self._lock = threading.Lock()

    def get(self, name: str) -> str | None:
        with self._lock:
            if name not in self._in_memory:
                with contextlib.suppress(Exception):
                    if secret := _keyring().get_password(_SERVICE, name):
                        self._in_memory[name] = secret
            return self._in_memory.get(name)

    def put(self, name: str, secret: str) -> bool:
        """False if the secret will be gone when this process ends."""
        with self._lock:
            self._in_memory[name] = secret
            with contextlib.suppress(Exception):
                _keyring().set_password(_SERVICE, name, secret)
                return True
            return False

    def forget(self, name: str) -> None:
        with self._lock:
            self._in_memory.pop(name, None)
            with contextlib.suppress(Exception):
                _keyring().delete_password(_SERVICE, name)


def _keyring() -> "KeyringBackend":
    import keyring  # Slow to import, and a login by key never needs it.

    chosen = keyring.get_keyring()
    backends: list[KeyringBackend] = getattr(chosen, "backends", [chosen])
    # Below priority 1 are the backends that write a plain file, or that drop what they are given.
    return next(backend for backend in backends if backend.priority >= 1)
