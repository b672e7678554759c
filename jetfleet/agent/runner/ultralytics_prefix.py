"""Removes and adds the metadata that Ultralytics' loader expects before an engine.

Other loaders fail on it.
"""

import os
import shutil
from typing import Optional

_MAX_PREFIX_BYTES = 16 << 20


def take_prefix(path: str) -> Optional[bytes]:
    """Removes the prefix from the file and returns it. Returns None if the file has none."""
    with open(path, "rb") as file:
        length = int.from_bytes(file.read(4), "little")
        text = file.read(length) if length <= _MAX_PREFIX_BYTES else b""
    if len(text) != length or not (text.startswith(b"{") and text.endswith(b"}")):
        return None
    _rewrite(path, b"", 4 + length)
    return text


def put_prefix(path: str, text: bytes) -> None:
    _rewrite(path, len(text).to_bytes(4, "little") + text, 0)


def _rewrite(path: str, start: bytes, offset: int) -> None:
    with open(path, "rb") as source:
        os.unlink(path)
        source.seek(offset)
        with open(path, "wb") as target:
            target.write(start)
            shutil.copyfileobj(source, target)
