"""Shows the paths of a simulated board as the board would have them, without the demo's temporary folder."""

import re
from pathlib import Path

_roots: list[re.Pattern[str]] = []


def hide_board_roots(folder: Path) -> None:
    """Notes that each folder inside `folder` is the root of a simulated board."""
    _roots.append(re.compile(rf"{re.escape(str(folder))}/[\w-]+(?=/)"))


def as_on_board(text: str) -> str:
    for root in _roots:
        text = root.sub("", text)
    return text
