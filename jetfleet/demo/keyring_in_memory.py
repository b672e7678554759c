"""The simulated boards' password has no business in the user's keyring."""

from keyring.backend import KeyringBackend


class KeyringInMemory(KeyringBackend):
    priority = 1
    # Never chosen unasked.
    viable = False

    def __init__(self) -> None:
        self._secrets: dict[tuple[str, str], str] = {}

    def get_password(self, service: str, username: str) -> str | None:
        return self._secrets.get((service, username))

    def set_password(self, service: str, username: str, password: str) -> None:
        self._secrets[service, username] = password

    def delete_password(self, service: str, username: str) -> None:
        self._secrets.pop((service, username), None)
