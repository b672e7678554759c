"""Lets jetfleet's own key log in."""

import os

from .disk import read_text


def authorize(line: str) -> None:
    folder = os.path.expanduser("~/.ssh")
    os.makedirs(folder, mode=0o700, exist_ok=True)
    path = os.path.join(folder, "authorized_keys")
    present = read_text(path) or ""
    if line not in present.splitlines():
        # Appended in one write, so that the user's own keys are never at risk.
        with open(os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600), "w") as file:
            file.write(("\n" if present and not present.endswith("\n") else "") + line + "\n")
